"""Writes the Lua method of a C function, from the types and names of its parameters."""

import re
from dataclasses import dataclass, field

from header import Function, Header, Variable
from lua_types import NOT_TABLES, SHAPES, annotation, field_kind
from names import camel, comment, method_of, type_name

# How many floats a `float *` parameter points at, or each entry of an array has, by the end of its name.
FLOAT_COUNTS = {
    **dict.fromkeys(["weights", "emissions", "values"], 1),
    **dict.fromkeys(["position", "positions", "direction", "min", "max", "from", "to", "points", "vertices"], 3),
    **dict.fromkeys(["color", "colors", "plane", "rect", "tints", "vector"], 4),
    "records": 8,
    **dict.fromkeys(["bounds", "boxes"], 6),
    **dict.fromkeys(["transform", "transforms", "matrix", "matrices", "projection", "inverse_bind"], 16),
}
# As in C++.
DEFAULTS = {("fra_placement_play", "looping"): "true", ("fra_culler_set_adaptive", "probe_interval"): "20"}
DEFAULTS |= {("fra_engine_create_texture_from_file", "color_space"): "enums.ColorSpace.Srgb"}
DEFAULTS |= {("fra_engine_create_material", "material"): "{}", ("fra_placement_set_layer_mask", "weight"): "1"}
DEFAULTS |= {("fra_placement_set_root_motion", "node"): "-1", ("fra_placement_set_root_motion", "turns"): "false"}
DEFAULTS |= {(f"fra_node_tree_{name}", "parent"): "-1" for name in ("add", "add_model", "set_parent", "get_first_child")}
# These lay their table over what the getter gives, so a field that it lacks stays as it is.
GETTERS = {
    "fra_culler_set_settings": "fra_culler_get_settings",
    "fra_engine_update_material": "fra_engine_get_material",
    "fra_renderer_set_settings": "fra_renderer_get_settings",
    "fra_renderer_set_view_camera": "fra_renderer_get_view_camera",
    "fra_renderer_set_view_settings": "fra_renderer_get_view_settings",
    "fra_renderer_update_view": "fra_renderer_get_view",
    "fra_renderer_update_decal": "fra_renderer_get_decal",
    "fra_renderer_update_emitter": "fra_renderer_get_emitter",
    "fra_renderer_update_fog_volume": "fra_renderer_get_fog_volume",
    "fra_renderer_update_light": "fra_renderer_get_light",
    "fra_scene_update": "fra_scene_get",
}
# What a comment of the header says that does not hold in Lua.
PHRASES = [
    ("or -1", "or nil"),
    ("may be null", "may be nil"),
    (r"^Writes the ids of up to `count` (.*), and how many that was", r"The ids of all \1"),
    (r" `(\*out_)?count`(?= \w)| The array is valid until [^.]*\.", ""),
]


def is_count(parameter: Variable) -> bool:
    return parameter.type == "size_t" and parameter.name.endswith("count")


def floats_in(parameter: Variable) -> int | None:
    return next((count for end, count in FLOAT_COUNTS.items() if f"_{parameter.name}".endswith(f"_{end}")), None)


def leading_arrays(parameters: list[Variable]) -> list[Variable]:
    """Input arrays are pointers with plural names, and their count follows the last of them."""
    for index, it in enumerate(parameters):
        if is_count(it):
            return parameters[:index]
        if not (it.type == f"const {it.base}*" and it.name.endswith("s") and it.name not in ("settings", "bounds")):
            break
    return []


@dataclass
class Method:
    """A function's wrapper, as it is put together."""

    header: Header
    function: Function
    scratch: dict[str, str]
    annotations: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    # The counts of arrays, which are optional and so come last.
    counts: list[str] = field(default_factory=list)
    returns: list[str] = field(default_factory=list)

    def take(self, kind: str, value: str) -> str:
        """A variable of the module that no other argument of this call has."""
        self.used.append(kind)
        name = f"{kind}{self.used.count(kind)}"
        self.scratch[name] = value
        return name

    def refuse(self, parameter: Variable) -> SystemExit:
        return SystemExit(f"{self.function.name}: `{parameter.declaration()}` needs a method written by hand in Lua")

    def float_count(self, parameter: Variable) -> int:
        count = floats_in(parameter)
        if count is None:
            raise SystemExit(f"{self.function.name}: add `{parameter.name}` to FLOAT_COUNTS in {__file__}")
        return count

    def add_arrays(self, arrays: list[Variable], count: Variable) -> None:
        given, first = camel(count.name), f"{camel(arrays[0].name)}_count"
        for array in arrays:
            name = camel(array.name)
            if array.base in self.header.structs and array.base not in NOT_TABLES:
                kind, converted = f"fra.{type_name(array.base)}[]", f"structs.{type_name(array.base)}:to_c_array({name})"
            else:
                kind, store = ("string|ffi.cdata*", "arrays.bytes") if array.base == "void" else ("fra.Array", self.store(array))
                converted = f'{store}({name}, "{name}", {given})'
                self.counts += [given] if given not in self.counts else []
            self.before.append(f"local c_{name}, {name}_count = {converted}")
            self.before += [f"arrays.match({first}, {name}_count)"] if array is not arrays[0] else []
            self.annotations.append(f"---@param {name} {kind}")
            self.parameters.append(name)
            self.arguments.append(f"c_{name}")
        self.arguments.append(first)

    def store(self, array: Variable) -> str:
        """The function that turns an fra.Array into C data."""
        if array.base == "float" and (floats := self.float_count(array)) > 1:
            return self.take(f"{SHAPES[floats].lower()}s_in", f'arrays.argument("float", shapes.{SHAPES[floats]})')
        element = "uint64_t" if array.base in self.header.ids else array.base
        return self.take(f"{element.removesuffix('_t').lower()}s_in", f'arrays.argument("{element}")')

    def give(self, parameter: Variable, kind: str, result: str) -> None:
        self.returns.append(f"---@return {kind} {camel(parameter.name.removeprefix('out_'))}")
        self.results.append(result)

    def add_borrowed(self, array: Variable) -> None:
        """An array that the object keeps, with its count. Lua gets a copy."""
        self.before.append(f'local values, length = ffi.new("const {array.base} *[1]"), ffi.new("size_t[1]")')
        self.arguments += ["values", "length"]
        if array.base == "uint8_t":
            self.give(array, "string", "ffi.string(values[0], length[0])")
        else:
            self.give(array, annotation(Variable("", array.base), None, False) + "[]", "arrays.list(values[0], length[0])")

    def add_new_ids(self, ids: Variable) -> None:
        """One for each entry of the arrays before."""
        count = self.arguments[-1]
        self.before.append(f'local ids = ffi.new("uint64_t[?]", {count})')
        self.arguments.append("ids")
        self.give(ids, f"fra.{type_name(ids.base)}[]", f"arrays.list(ids, {count})")

    def add_listed_ids(self, ids: Variable) -> None:
        """As many as the function of the same name with `count` for `ids` says."""
        counter = self.function.name.removesuffix("ids") + "count"
        if counter not in self.header.functions:
            raise self.refuse(ids)
        self.before += ['local length = ffi.new("size_t[1]")', f"check(C.{counter}({', '.join([*self.arguments, 'length'])}))"]
        self.before.append('local ids = ffi.new("uint64_t[?]", length[0])')
        self.arguments += ["ids", "length[0]", "length"]
        self.give(ids, f"fra.{type_name(ids.base)}[]", "arrays.list(ids, length[0])")

    def add_object(self, made: Variable) -> None:
        functions = self.header.functions.values()
        destroy = next(it.name for it in functions if it.name.endswith("_destroy") and it.parameters[0].base == made.base)
        owner, _ = method_of(destroy) or ("", "")
        self.before.append(f'local made = object.new({owner}, "{made.base}", C.{destroy})')
        self.arguments.append("made._box")
        self.give(made, f"fra.{owner}", "made")

    def add_next(self, rest: list[Variable]) -> int:
        """Adds the first parameter with those that belong to it, and says how many they are."""
        first, following = rest[0], [it.type for it in rest[1:3]]
        if arrays := leading_arrays(rest):
            self.add_arrays(arrays, rest[len(arrays)])
            return len(arrays) + 1
        if not first.name.startswith("out_"):
            self.add_input(first)
        elif first.type.endswith("**") and following[:1] == ["size_t*"] and first.base not in ("char", *self.header.structs):
            self.add_borrowed(first)
            return 2
        elif first.base in self.header.ids and following == ["size_t", "size_t*"]:
            self.add_listed_ids(first)
            return 3
        elif first.base in self.header.ids and first.name.endswith("s") and self.arguments[-1].endswith("_count"):
            self.add_new_ids(first)
        elif first.base in self.header.objects:
            self.add_object(first)
        elif rest[1:] and is_count(rest[1]):
            raise self.refuse(first)
        else:
            self.add_output(first)
        return 1

    def add_input(self, parameter: Variable) -> None:
        name = argument = "text" if parameter.name == "string" else camel(parameter.name)
        floats, optional = None, (self.function.name, parameter.name) in DEFAULTS
        nullable = parameter.base in (*self.header.structs, "char") and f"`{parameter.name}` may be null" in self.function.doc
        if optional:
            self.before.append(f"if {name} == nil then {name} = {DEFAULTS[self.function.name, parameter.name]} end")
        if parameter.base in self.header.objects:
            argument = f'handle({name}, "{name}")'
        elif parameter.base in self.header.structs and self.function.name in GETTERS:
            argument, struct = f"c_{name}", f"structs.{type_name(parameter.base)}"
            get = f"C.{GETTERS[self.function.name]}({', '.join([*self.arguments, argument])})"
            self.before += [f"local {argument} = {struct}:blank()", f"check({get})"]
            self.before.append(f"{struct}:write({argument}, {name}{' or {}' * nullable})")
        elif parameter.base in self.header.structs and parameter.type.startswith("const "):
            argument = f"structs.{type_name(parameter.base)}:to_c({name})"
        elif parameter.type == "const float*":
            floats = self.float_count(parameter)
            store = self.take(f"{SHAPES[floats].lower()}_in", f"shapes.{SHAPES[floats]}:argument()")
            # Before the call's other arguments: a pointer that is live across a branch may have to be allocated.
            argument = f"c_{name}"
            self.before.append(f'local {argument} = {store}({name}, "{name}")')
        elif parameter.type.endswith("*") and parameter.type != "const char*":
            raise self.refuse(parameter)
        if nullable:
            argument, optional = argument if argument == name else f"{name} and {argument}", True
        self.annotations.append(f"---@param {name}{'?' * optional} {annotation(parameter, floats, True)}")
        self.parameters.append(name)
        self.arguments.append(argument)

    def add_output(self, parameter: Variable) -> None:
        value, floats, optional = Variable(parameter.name, parameter.type[:-1]), None, False
        if value.type in self.header.structs:
            argument, struct = "result", f"structs.{type_name(value.type)}"
            self.before.append(f"local result = {struct}:blank()")
            lends = any(field_kind(self.header, it) == '"pointer"' for it in self.header.structs[value.type].public_fields)
            result = f"{struct}:borrow(result, self)" if lends else f"{struct}:from_c(result)"
        elif value.type == "float" and floats_in(parameter):
            floats = self.float_count(parameter)
            argument = self.take("floats_out", 'ffi.new("float[16]")')
            result = f"shapes.{SHAPES[floats]}:load({argument})"
        elif value.type == "const char*":
            argument = self.take("text_out", 'ffi.new("const char *[1]")')
            result = f"ffi.string({argument}[0])"
        elif value.type.endswith("*"):
            raise self.refuse(parameter)
        else:
            kind = "uint64_t" if value.type in self.header.ids else "uint32_t" if value.type in self.header.enums else value.type
            argument = self.take(f"{kind.removesuffix('_t')}_out", f'ffi.new("{kind}[1]")')
            result, optional = f"{argument}[0]", kind == "int32_t"
            if kind in ("uint64_t", "size_t"):
                result = f"tonumber({result})"
            elif optional:
                result = f"{result} >= 0 and {result} or nil"
        self.arguments.append(argument)
        self.give(parameter, annotation(value, floats, False) + "?" * optional, result)

    def doc(self) -> str:
        doc = self.function.doc
        for in_c, in_lua in PHRASES:
            doc = re.sub(in_c, in_lua, doc)
        if self.function.name in GETTERS:
            doc = re.sub("^Replaces( every field of)?", "Changes", doc.replace("every setting", "the settings"))
            doc += " A field that the table lacks stays as it is."
        return doc

    def lines(self, owner: str, name: str) -> list[str]:
        if self.function.result == "void" and name == "Destroy":
            return [*comment("--- ", self.doc()), f"function {owner}:Destroy()", "    object.destroy(self)", "end", ""]
        is_constructor = name == "Create" and self.function.parameters[-1].base in self.header.objects
        has_self = bool(owner) and not is_constructor
        self.arguments += ["self._box[0]"] if has_self else []
        rest = self.function.parameters[has_self:]
        while rest:
            rest = rest[self.add_next(rest) :]
        self.annotations += [*(f"---@param {count}? integer # All by default." for count in self.counts), *self.returns]
        body = [*self.before, f"check(C.{self.function.name}({', '.join(self.arguments)}))"]
        body += [f"return {', '.join(self.results)}"] if self.results else []
        title = f"{owner}:{name}" if has_self else f"{owner}.new" if owner else f"functions.{name}"
        start = f"function {title}({', '.join(self.parameters + self.counts)})"
        return [*comment("--- ", self.doc()), *self.annotations, start, *(f"    {line}" for line in body), "end", ""]
