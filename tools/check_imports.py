#!/usr/bin/env python3
"""Fails if the files of a folder under src/ import each other in a circle. A subfolder counts as one file."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]
SOURCE = Path(__file__).resolve().parent.parent / "src"


def code_of(file: Path) -> str:
    """Without comments, and without the tests at its end, which may use anything."""
    code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text(encoding="utf-8"))[0]
    # Within a file's own `api` module, `super` is that file.
    code = re.sub(r"mod api \{.*?\n\}", lambda api: api[0].replace("super::", "self::"), code, flags=re.DOTALL)
    return re.sub(r"//.*|pub\(in [\w:]+\)", "", code)


def flattened(tree: str) -> Iterator[Module]:
    """The paths of `a::{b, c::{d, e}}`."""
    inner = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if inner:
        leaves = ",".join(inner[1] + leaf.strip() for leaf in inner[2].split(",") if leaf.strip())
        yield from flattened(tree[: inner.start()] + leaves + tree[inner.end() :])
    else:
        yield from (tuple(path.split()[0].split("::")) for path in tree.split(",") if path.strip())


class Crate:
    def __init__(self, root: Path) -> None:
        files = [file for file in root.rglob("*.rs") if "bin" not in file.relative_to(root).parts]
        names = {file: file.relative_to(root).with_suffix("").parts for file in files if file.stem != "tests"}
        self.code = {name[:-1] if name[-1] in ("mod", "lib", "main") else name: code_of(file) for file, name in names.items()}
        self.uses = {module: list(self.used_by(module)) for module in self.code}

    def used_by(self, module: Module) -> Iterator[Module]:
        trees = re.findall(r"\buse ([^;]+);", self.code[module])
        for path in (path for tree in trees for path in flattened(tree)):
            yield from self.absolute(module, path)

    def absolute(self, module: Module, path: Module) -> Iterator[Module]:
        """Nothing for a path into another crate."""
        if path[0] == "crate":
            yield path[1:]
        elif path[0] == "super":
            ups = path.count("super")
            yield module[: max(len(module) - ups, 0)] + path[ups:]
        elif path[0] == "self" or (*module, path[0]) in self.code:
            yield module + path[path[0] == "self" :]

    def definer(self, path: Module, seen: frozenset[Module] = frozenset()) -> Module | None:
        """The file that defines what a path names, through any number of re-exports."""
        length = max(length for length in range(len(path) + 1) if path[:length] in self.code)
        module, rest = path[:length], [name for name in path[length:] if name not in ("api", "self")]
        if not rest or rest[0] == "*" or re.search(rf"\b(struct|enum|trait|type|fn|const|static|macro_rules!) {rest[0]}\b", self.code[module]):
            return module
        sources = [use[:-1] + (rest[0],) for use in self.uses[module] if use[-1] in (rest[0], "*")]
        found = (self.definer(source, seen | {path}) for source in sources if source not in seen and source != path)
        return next(filter(None, found), module if path[-1] != rest[0] or not seen else None)

    def circles(self) -> Iterator[tuple[Module, list[str]]]:
        folders: defaultdict[Module, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for module, code in self.code.items():
            inline = re.findall(r"(?<![\w:$])(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;", "", code))
            paths = [found for path in inline for found in self.absolute(module, tuple(path.split("::")))]
            for other in {self.definer(path) for path in self.uses[module] + paths} - {module}:
                if other is not None:
                    shared = next(at for at, (a, b) in enumerate(zip((*module, ""), (*other, "?"))) if a != b)
                    folders[module[:shared]][(*module, "mod")[shared]].add((*other, "mod")[shared])
        for folder, imports in folders.items():
            try:
                TopologicalSorter(imports).prepare()
            except CycleError as error:
                yield folder, error.args[1][::-1]


def main() -> int:
    found = [(root.joinpath(*folder), circle) for root in (SOURCE, SOURCE / "bin/fra") for folder, circle in Crate(root).circles()]
    for folder, circle in sorted(found):
        print(f"{folder.relative_to(SOURCE.parent)}: {' imports '.join(circle)}")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
