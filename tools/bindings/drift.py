"""Finds where the handwritten parts of the bindings have fallen behind the header, or behind each other."""

import re
from collections.abc import Iterator

import cpp
from header import ROOT, Header
from names import NOT_IN_LUA, is_lifetime, method_of

# What C++ needs for its own lifetimes and templates, and Lua does without.
ONLY_IN_CPP = {"Error", "FreyaExtension", "Handle", "IPlatform"}


def sources(pattern: str) -> str:
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted((ROOT / "bindings").glob(pattern)))
    return re.sub(r"(?m)^\s*(//|--).*", "", text)


def cpp_methods(code: str) -> dict[str, set[str]]:
    """The public methods of each class, and under "" the free functions."""
    code = re.sub(r"(?ms)^namespace (\w+::)?(detail|skr|Math) \{$.*?^\}  // namespace (\w+::)?\2$", "", code)
    methods = {"": set(re.findall(r"(?m)^inline [^(=]* (\w+)\(", code))}
    for name, body in re.findall(r"(?ms)^(?:class|struct) (\w+)(?: [^;\n]*)? \{$(.*?)^\};", code):
        found = re.findall(r"(?m)^    \w[^(=\n]* ([A-Z]\w*)\(", re.split(r"\n(?:private|protected):", body)[0])
        methods[name] = set(found) - {name, "GetHandle"}
    return methods


def lua_methods(code: str) -> set[tuple[str, str]]:
    found = re.findall(r"(?m)^function (\w+)[:.]([A-Z]\w*)\(", code)
    found += [("FreyaOptionsBuilder", name) for name in re.findall(r'(?m)^    (Set\w+) = "', code)]
    return {("" if owner == "functions" else owner, method) for owner, method in found}


def problems(header: Header) -> Iterator[str]:
    code = {"C++": sources("cpp/*/*.hpp"), "Lua": sources("lua/fra/*.lua")}
    declared = (ROOT / "bindings/lua/fra/declarations.lua").read_text(encoding="utf-8")
    calls = {"C++": code["C++"], "Lua": code["Lua"].replace(declared[declared.index("require") :], "")}
    for language, text in calls.items():
        called = set(re.findall(r"\bfra_\w+", text))
        for name in sorted(header.functions.keys() - called - (NOT_IN_LUA if language == "Lua" else set())):
            yield f"the {language} binding does not call {name}"
        for name in sorted(called - header.functions.keys()):
            yield f"the {language} binding calls {name}, which fra.h lacks"

    rockspec = sources("lua/*.rockspec")
    for path in sorted((ROOT / "bindings/lua/fra").glob("*.lua")):
        if f'"bindings/lua/fra/{path.name}"' not in rockspec:
            yield f"the rockspec does not list {path.name}"

    for struct in sorted(cpp.HANDWRITTEN):
        for field in header.structs[struct].public_fields:
            uses = code["C++"].split(struct)[1:]
            if not any(re.search(rf"\.{field.name}\b", use.split("\n};")[0]) for use in uses):
                yield f"the C++ binding does not convert {struct}.{field.name}"

    in_cpp, in_lua = cpp_methods(code["C++"]), lua_methods(code["Lua"])
    for name in header.functions:
        method = method_of(name)
        if method and not is_lifetime(name) and method[1] not in in_cpp.get(method[0], set()):
            yield f"C++ has no {method[0] or 'fra'}::{method[1]} for {name}: add it, or see tools/bindings/names.py"
    exempt = {method_of(name) for name in NOT_IN_LUA}
    for owner in sorted(in_cpp.keys() - ONLY_IN_CPP):
        for name in sorted(in_cpp[owner]):
            # Lua's CullingSystem forwards every method of a Culler.
            if not {(owner, name), (owner.replace("CullingSystem", "Culler"), name)} & (in_lua | exempt):
                yield f"Lua has no {owner or 'fra'}:{name}, which C++ has"
