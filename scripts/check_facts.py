"""Compares `fra info --json` with a corpus's manifest.json: check_facts.py FRA CORPUS"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Facts = dict[str, Any]

EXACT = (
    "generator", "extensions_used", "extensions_required",
    "triangles", "mesh_instances", "materials", "lights", "cameras", "animations", "skins",
)


def same_bounds(found: Facts | None, expected: Facts | None) -> bool:
    """To 1e-4 of the largest coordinate."""
    if found is None or expected is None:
        return found is expected
    pairs = list(zip(found["min"] + found["max"], expected["min"] + expected["max"], strict=True))
    tolerance = 1e-4 * max(abs(value) for _, value in pairs)
    return all(abs(a - b) <= tolerance for a, b in pairs)


def differences(fra: str, path: Path, expected: Facts) -> list[str]:
    result = subprocess.run([fra, "info", path, "--json"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return [result.stderr.strip()]
    found = json.loads(result.stdout)
    wrong = [key for key in EXACT if found[key] != expected[key]]
    if not same_bounds(found["bounds"], expected["bounds"]):
        wrong.append("bounds")
    return [f"{key} is {found[key]}, not {expected[key]}" for key in wrong]


def main(fra: str, corpus: Path) -> int:
    models = [entry for entry in json.loads((corpus / "manifest.json").read_bytes()) if entry["kind"] == "model"]
    passed = 0
    for entry in models:
        wrong = differences(fra, corpus / entry["path"], entry)
        passed += not wrong
        for line in wrong:
            print(f"{entry['path']}: {line}")
    print(f"{passed} of {len(models)} models have the manifest's facts")
    return 0 if models and passed == len(models) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
