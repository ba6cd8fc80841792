"""Reads include/fra.h, in the regular form that cbindgen gives it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CURRENT = ROOT / "include/fra.h"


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
        return [it for it in self.fields if it.name not in ("size", "reserved")]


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


def prose(comment: str) -> str:
    return " ".join(word for line in comment.splitlines() for word in line.strip().removeprefix("//").split())


def variable(text: str, doc: str = "") -> Variable:
    match = re.fullmatch(r"\s*(.*?)\s*(\**)(\w+)(?:\[(\d+)\])?", text.replace("struct ", ""), re.S)
    assert match, f"cannot read the declaration {text!r}"
    return Variable(match[3], match[1] + match[2], int(match[4]) if match[4] else None, doc)


def members(body: str, end: str) -> list[tuple[str, str]]:
    """Each line of an enum or a struct, with the comment above it."""
    return [(text, prose(comment)) for comment, text in re.findall(rf"((?: +//.*\n)*) +(\w.*){end}\n", body)]


def read(path: Path = CURRENT) -> Header:
    text = path.read_text(encoding="utf-8")
    preamble, text = text.split("*/", 1)
    limits = re.findall(r"/\* (.*) \*/\n#define (FRA_MAX_\w+) (\d+)", text)
    header = Header(preamble, [Constant(name, int(value), doc) for doc, name, value in limits])
    # What is left is the header as C99 sees it.
    text = re.sub(r"#if defined\(__cplusplus\).*?#endif.*?\n|#ifn?def __cplusplus.*?// __cplusplus\n", "", text, flags=re.S)
    for paragraph in re.sub(r"(?m)^(#|/\*).*", "", text).split("\n\n"):
        comment = re.match(r"\s*(//.*\n)*", paragraph)
        assert comment
        doc, code = prose(comment[0]), paragraph[comment.end() :].strip()
        if match := re.fullmatch(r"enum (\w+)\s*\{\n(.*)\};", code, re.S):
            pairs = [(line.split(" = "), about) for line, about in members(match[2], ",")]
            header.enums[match[1]] = Enum(match[1], doc, [Constant(it[0], int(it[1]), about) for it, about in pairs])
        elif match := re.fullmatch(r"typedef struct (\w+) \{\n(.*)\} \w+;", code, re.S):
            header.structs[match[1]] = Struct(match[1], doc, [variable(*it) for it in members(match[2], ";")])
        elif match := re.fullmatch(r"typedef struct (\w+) \w+;", code):
            header.objects[match[1]] = Typedef(match[1], doc, code)
        elif match := re.fullmatch(r"typedef uint64_t (\w+);", code):
            header.ids[match[1]] = Typedef(match[1], doc, code)
        elif match := re.match(r"typedef \w+ \(\*(\w+)\)", code):
            header.callbacks[match[1]] = Typedef(match[1], doc, " ".join(code.split()))
        elif match := re.fullmatch(r"([^(]+)\((.*)\);", code, re.S):
            result = variable(match[1])
            parameters = [variable(it) for it in match[2].split(",") if it != "void"]
            header.functions[result.name] = Function(result.name, doc, result.type, parameters)
        else:
            assert not code, f"cannot read this part of fra.h:\n{code}"
    return header
