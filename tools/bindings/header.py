"""Reads include/fra.h with the C preprocessor and a C parser. A declaration's comment is the lines above it."""

import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pycparser import CParser, c_ast

ROOT = Path(__file__).resolve().parents[2]
CURRENT = ROOT / "include/fra.h"
# The parser needs only to know that these are types. The system's own headers are full of extensions.
STANDARD_HEADERS = {
    "stdbool.h": ["bool"],
    "stddef.h": ["size_t"],
    "stdint.h": [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)],
}


@dataclass
class Variable:
    """A field or a parameter. `type` has no `struct`, and no space before a star."""

    name: str
    type: str
    length: int | None = None
    doc: str = ""

    @property
    def base(self) -> str:
        return self.type.removeprefix("const ").rstrip("*")

    def declaration(self) -> str:
        kind = self.type.rstrip("*")
        return f"{kind} {self.type[len(kind):]}{self.name}" + (f"[{self.length}]" if self.length else "")


@dataclass
class Constant:
    name: str
    value: int
    doc: str


@dataclass
class Enum:
    name: str
    doc: str
    constants: list[Constant]


@dataclass
class Struct:
    name: str
    doc: str
    fields: list[Variable]

    @property
    def public_fields(self) -> list[Variable]:
        return [it for it in self.fields if it.name != "size" and not it.name.startswith("reserved")]


@dataclass
class Function:
    name: str
    doc: str
    result: str
    parameters: list[Variable]

    def declaration(self) -> str:
        parameters = ", ".join(it.declaration() for it in self.parameters) or "void"
        return f"{Variable(self.name, self.result).declaration()}({parameters});"


@dataclass
class Typedef:
    name: str
    doc: str
    declaration: str


@dataclass
class Header:
    preamble: str = ""
    limits: list[Constant] = field(default_factory=list)
    enums: dict[str, Enum] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    objects: dict[str, Typedef] = field(default_factory=dict)
    ids: dict[str, Typedef] = field(default_factory=dict)
    callbacks: dict[str, Typedef] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)

    def init_of(self, struct: str) -> str | None:
        inits = (it for it in self.functions.values() if it.name.endswith("_init"))
        return next((it.name for it in inits if it.parameters[0].base == struct), None)


def preprocessed(path: Path) -> list[str]:
    """The header as C99 sees it, with its `#define`s and the numbers of its lines."""
    with tempfile.TemporaryDirectory() as folder:
        for name, types in STANDARD_HEADERS.items():
            Path(folder, name).write_text("".join(f"typedef int {it};\n" for it in types), encoding="utf-8")
        command = ["cc", "-E", "-dD", "-std=c99", "-nostdinc", "-I", folder, "-"]
        done = subprocess.run(command, input=path.read_bytes(), stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().splitlines()


def type_of(node: Any) -> str:
    if isinstance(node, c_ast.PtrDecl):
        return type_of(node.type) + "*"
    name = node.type.name if isinstance(node.type, c_ast.Struct) else " ".join(node.type.names)
    return " ".join([*node.quals, name])


def variable(node: Any, doc: str = "") -> Variable:
    if isinstance(node.type, c_ast.ArrayDecl):
        return Variable(node.name, type_of(node.type.type), int(node.type.dim.value, 0), doc)
    return Variable(node.name, type_of(node.type), None, doc)


def function(name: str, doc: str, node: Any) -> Function:
    return Function(name, doc, type_of(node.type), [variable(it) for it in node.args.params if it.name])


@cache
def read(path: Path = CURRENT) -> Header:
    text = path.read_text(encoding="utf-8")
    header, source, lines = Header(text.partition("*/")[0]), text.splitlines(), preprocessed(path)

    def doc_of(node: Any) -> str:
        above = (source[number].strip() for number in range(node.coord.line - 2, -1, -1))
        comment = list(takewhile(lambda line: line.startswith("//"), above))
        return " ".join(word for line in reversed(comment) for word in line.removeprefix("//").split())

    for line in lines:
        if line.startswith("#define FRA_MAX_"):
            _, name, value = line.split()
            header.limits.append(Constant(name, int(value), source[source.index(line) - 1].strip("/* ")))

    code = "\n".join("" if line.startswith(("#define", "#undef")) else line for line in lines)
    for node in (it for it in CParser().parse(code).ext if it.coord.file == "<stdin>"):
        kind, name = node.type, node.name
        if isinstance(kind, c_ast.Enum):
            constants = [Constant(it.name, int(it.value.value, 0), doc_of(it)) for it in kind.values.enumerators]
            header.enums[kind.name] = Enum(kind.name, doc_of(kind), constants)
        elif isinstance(kind, c_ast.FuncDecl):
            header.functions[name] = function(name, doc_of(node), kind)
        elif isinstance(kind, c_ast.PtrDecl):
            declaration = function(f"(*{name})", "", kind.type).declaration()
            header.callbacks[name] = Typedef(name, doc_of(node), f"typedef {declaration}")
        elif isinstance(kind.type, c_ast.Struct) and kind.type.decls:
            header.structs[name] = Struct(name, doc_of(kind.type), [variable(it, doc_of(it)) for it in kind.type.decls])
        elif isinstance(kind.type, c_ast.Struct):
            header.objects[name] = Typedef(name, doc_of(node), f"typedef struct {name} {name};")
        elif type_of(kind) == "uint64_t":
            header.ids[name] = Typedef(name, doc_of(node), f"typedef uint64_t {name};")
        elif name not in header.enums:
            raise SystemExit(f"{path}:{node.coord.line}: the bindings have no place for {name}")
    return header
