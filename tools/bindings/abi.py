#!/usr/bin/env python3
"""Checks the binary interface: include/fra.h against a library, against LuaJIT, and against each frozen header.

Layouts are asked of the C compiler and of LuaJIT, and not worked out here.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import header
from header import CURRENT, ROOT, Header

# For each struct, its size and alignment; for each `Struct.field`, its size and offset.
Layout = dict[str, tuple[int, int]]


def output(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def parse(lines: str) -> Layout:
    return {name: (int(size), int(place)) for name, size, place in map(str.split, lines.splitlines())}


def layout_in_c(path: Path, api: Header) -> Layout:
    lines = ["#include <stdio.h>", "#include <fra.h>", "int main(void) {"]
    for name, struct in api.structs.items():
        lines.append(f'printf("{name} %zu %zu\\n", sizeof({name}), _Alignof({name}));')
        for field in (it.name for it in struct.fields):
            lines.append(f'printf("{name}.{field} %zu %zu\\n", sizeof((({name} *)0)->{field}), offsetof({name}, {field}));')
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "layout")
        output("cc", "-I", path.parent, "-o", program, "-x", "c", "-", text="\n".join([*lines, "}"]))
        return parse(output(program))


def layout_in_lua(api: Header) -> Layout:
    lines = ['local ffi = require("ffi")', "dofile(arg[1])"]
    for name, struct in api.structs.items():
        lines.append(f'print("{name}", ffi.sizeof("{name}") or 0, ffi.alignof("{name}"))')
        for it in struct.fields:
            size = f'ffi.sizeof("{it.type}") * {it.length or 1}'
            lines.append(f'print("{name}.{it.name}", {size}, ffi.offsetof("{name}", "{it.name}") or -1)')
    return parse(output("luajit", "-", ROOT / "bindings/lua/fra/declarations.lua", text="\n".join(lines)))


def export_problems(api: Header, library: Path) -> Iterator[str]:
    exported = {line.split()[-1] for line in output("nm", "--dynamic", "--defined-only", library).splitlines()}
    yield from (f"the library does not export {name}" for name in sorted(api.functions.keys() - exported))
    yield from (f"the library exports {name}, which fra.h lacks" for name in sorted(exported - api.functions.keys()))


def layout_problems(api: Header, layout: Layout) -> Iterator[str]:
    in_lua = layout_in_lua(api)
    yield from (f"LuaJIT lays out {name} otherwise than C" for name in layout if in_lua[name] != layout[name])
    for name, struct in api.structs.items():
        # A field that is added later would land there, in bytes that older programs leave unset.
        if sum(layout[f"{name}.{it.name}"][0] for it in struct.fields) != layout[name][0]:
            yield f"{name} has hidden padding"


def promises(api: Header, layout: Layout) -> set[str]:
    """All that a compiled program relies on."""
    made = {f"{it.name} is {it.value}" for enum in api.enums.values() for it in enum.constants}
    made |= {it.declaration for group in (api.objects, api.ids, api.callbacks) for it in group.values()}
    for function in api.functions.values():
        made.add(f"{function.result} {function.name}({', '.join(it.type for it in function.parameters)})")
    grows = {name for name, struct in api.structs.items() if struct.fields[0].name == "size"}
    for name, struct in api.structs.items():
        made |= {f"{name} has `{it.declaration()}` at {layout[f'{name}.{it.name}'][1]}" for it in struct.public_fields}
        made.add(f"{name} starts with its size" if name in grows else f"{name} has {layout[name][0]} bytes")
    return made


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the shared library")
    library: Path = parser.parse_args().library

    api = header.read()
    layout = layout_in_c(CURRENT, api)
    problems = [*export_problems(api, library), *layout_problems(api, layout)]
    for path in sorted(ROOT.glob("tests/frozen/*/fra.h")):
        old = header.read(path)
        broken = promises(old, layout_in_c(path, old)) - promises(api, layout)
        problems += (f"release {path.parent.name} promised: {promise}" for promise in sorted(broken))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
