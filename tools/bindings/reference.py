"""Writes docs/api.md from the header's comments."""

import re

from cpp import PLAIN
from header import Function, Header
from names import NOT_IN_LUA, is_lifetime, method_of, type_name

# The sections, and the classes whose functions they hold. Other classes get a section of their own, at the end.
SECTIONS = {
    "Library": [""],
    "Engine and pools": ["Engine", "MeshPool", "TexturePool", "MaterialPool"],
    "Renderer": ["Renderer", "RendererAdvanced"],
    "Camera": ["Camera"],
    "Lights and environment": ["LightService", "IBLService"],
    "Scene": ["Scene"],
    "Model": ["Model"],
    "Placement": ["Placement"],
    "Node tree": ["NodeTree"],
    "Billboards and overlay": ["BillboardDraw", "OverlayDraw"],
    "Custom stages": ["PostProcessBuilder", "PostProcess"],
    "Window": ["Window"],
    "Culler": ["Culler", "ViewFrustum"],
}

# Where the bindings' fields are more than C's in camelCase.
NOTES = {"FraLight": "In C++ and Lua, `kind` is `type`, and an area light's `half_width` is its `outerCutoff`."}


def cell(text: str) -> str:
    return text.replace("|", "\\|")


def function_lines(function: Function) -> list[str]:
    declaration = function.declaration()
    if len(declaration) > 100:
        declaration = declaration.replace("(", "(\n    ").replace(", ", ",\n    ")
    lines = [f"### {function.name}", "", "```c", declaration, "```", "", function.doc, ""]
    if not (found := method_of(function.name)):
        return lines
    owner, method = found
    if is_lifetime(function.name):
        cpp, lua = (f"{owner}(…)", f"{owner}.new") if method == "Create" else (f"~{owner}", f"{owner}:Destroy")
        return [*lines, f"C++: `{cpp}`. Lua: `{lua}`.", ""]
    languages = "C++" if function.name in NOT_IN_LUA else "C++ and Lua"
    return [*lines, f"{languages}: `{owner or 'fra'}::{method}`.", ""]


def type_heading(name: str, doc: str) -> list[str]:
    renamed = name not in PLAIN and type_name(name) != name.removeprefix("Fra")
    return [f"### {name}", "", doc + (f" In C++ and Lua it is `{type_name(name)}`." if renamed else ""), ""]


def files(header: Header) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {title: [] for title in SECTIONS}
    for function in header.functions.values():
        if not function.name.endswith("_init"):
            owner = (method_of(function.name) or ("", ""))[0]
            title = next((title for title, owners in SECTIONS.items() if owner in owners), owner)
            sections.setdefault(title, []).extend(function_lines(function))

    sections["Objects, ids and callbacks"] = ["| Type | Meaning |", "|---|---|"]
    for typedef in (it for group in (header.objects, header.ids, header.callbacks) for it in group.values()):
        shown = typedef.declaration if typedef.name in header.callbacks else typedef.name
        sections["Objects, ids and callbacks"].append(f"| `{shown}` | {cell(typedef.doc)} |")
    sections["Objects, ids and callbacks"].append("")

    sections["Structs"], sections["Enums"] = [], []
    for name, struct in sorted(header.structs.items()):
        sections["Structs"] += type_heading(name, struct.doc)
        sections["Structs"] += [NOTES[name], ""] if name in NOTES else []
        if init := header.init_of(name):
            sections["Structs"] += [f"Start with `{init}(&value, sizeof value)`.", ""]
        rows = (f"| `{it.declaration()}` | {cell(it.doc)} |" for it in struct.public_fields)
        sections["Structs"] += ["| Field | Meaning |", "|---|---|", *rows, ""]
    for name, enum in sorted(header.enums.items()):
        rows = (f"| `{it.name}` | {it.value} | {cell(it.doc)} |" for it in enum.constants)
        sections["Enums"] += [*type_heading(name, enum.doc), "| Name | Value | Meaning |", "|---|---|---|", *rows, ""]

    sections["Limits"] = ["In Lua, `FRA_MAX_LIGHTS` is `fra.Limits.MaxLights`. [Limits](limits.md) has more.", ""]
    sections["Limits"] += ["| Name | Value | Meaning |", "|---|---|---|"]
    sections["Limits"] += [*(f"| `{it.name}` | {it.value:,} | {cell(it.doc)} |" for it in header.limits), ""]

    links = (f"[{title}](#{title.lower().replace(',', '').replace(' ', '-')})" for title in sections)
    lines = ["# API reference", "", "<!-- Generated from include/fra.h by tools/bindings/generate.py: do not edit. -->", ""]
    lines += ["Every function, struct and enum of `fra.h`, with its name in [C++](cpp.md) and [Lua](lua.md).", ""]
    lines += [" · ".join(links), "", "| Topic | Rule |", "|---|---|"]
    for topic, rule in re.findall(r"^ \* (\w+) +(.*(?:\n \*  .*)*)", header.preamble, re.M):
        lines.append(f"| {topic} | {' '.join(word for word in rule.split() if word != '*')} |")
    lines.append("")
    for title, body in sections.items():
        lines += [f"## {title}", "", *body]
    return {"docs/api.md": lines[:-1]}
