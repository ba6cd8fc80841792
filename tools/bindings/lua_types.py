"""How the types of fra.h appear in Lua."""

from header import Header, Variable
from names import type_name

SHAPES = {2: "vec2", 3: "vec3", 4: "vec4", 6: "AABB", 8: "record", 16: "mat4"}
# These go to C as arrays, or are filled by hand.
NOT_TABLES = {"FraOverlayVertex", "FraMorphTargetDesc", "FraMeshLodDesc", "FraCustomStageDesc", "FraMorphAttributesDesc"}
NOT_TABLES |= {"FraParticle"}


def is_bytes(variable: Variable) -> bool:
    return bool(variable.length) and variable.base == "uint8_t"


def annotation(variable: Variable, floats: int | None, is_input: bool) -> str:
    if variable.base == "char" or is_bytes(variable):
        return "string"
    if floats:
        return f"fra.{SHAPES[floats]}" + ("|number[]" if is_input else "")
    if variable.base.endswith("Callback"):
        return "fun(share: number)" if "Progress" in variable.base else "fun(path: string): string?"
    if variable.base.startswith("Fra") and variable.base not in NOT_TABLES:
        return f"fra.{type_name(variable.base)}"
    if variable.type.endswith("*"):
        return "fra.Array" if is_input and variable.base != "void" else "ffi.cdata*"
    return {"bool": "boolean", "float": "number"}.get(variable.type, "integer")


def field_kind(header: Header, variable: Variable) -> str:
    if variable.base == "char":
        return '"text"'
    if is_bytes(variable):
        return '"bytes"'
    if variable.length:
        return f"shapes.{SHAPES[variable.length]}"
    if variable.type in header.structs:
        return f"structs.{type_name(variable.type)}"
    if variable.type.endswith("*") or variable.type in header.callbacks:
        return '"pointer"'
    return '"boolean"' if variable.type == "bool" else '"number"'
