#!/usr/bin/env python3
"""Writes what follows from include/fra.h: the C++ types, most of the Lua binding, and docs/api.md.

Then it lists what the handwritten parts of the bindings lack.
"""

import argparse
import sys

import cpp
import drift
import header
import lua
import reference


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check: bool = parser.parse_args().check

    api, problems = header.read(), []
    for name, lines in (cpp.files(api) | lua.files(api) | reference.files(api)).items():
        path, text = header.ROOT / name, "\n".join(lines) + "\n"
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            problems.append(f"{name} is stale: run tools/bindings/generate.py")
    problems += drift.problems(api)
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
