"""Renders a corpus's models under the validation layer, onto one sheet: check_pictures.py FRA CORPUS SHEET.png"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
from PIL import Image, ImageDraw

Entry = dict[str, Any]

WIDTH, HEIGHT, COLUMNS = 192, 120, 8
# Animated models are shown at this time.
SECONDS = 0.3


def render(fra: str, path: Path) -> Image.Image | str:
    """The picture, or why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.png")
        options = f"--size {WIDTH}x{HEIGHT} --frames 1 --time {SECONDS} --validate".split()
        command = [fra, "render", str(path), "-o", str(output), *options]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            return f"status {result.returncode}: {result.stderr.strip()}"
        return Image.open(output).convert("RGB")


def fault(entry: Entry, pictures: dict[str, Image.Image | str]) -> str | None:
    picture = pictures[entry["path"]]
    if isinstance(picture, str):
        return picture
    pixels = numpy.asarray(picture, float)
    # The sky changes only slowly from side to side.
    if (numpy.abs(numpy.diff(pixels, axis=1)).max(axis=2) > 12).sum() < 20:
        return "it shows nothing but the sky"
    if entry["derived"] and not isinstance(original := pictures[entry["derived"]["from"]], str):
        if (numpy.abs(pixels - numpy.asarray(original, float)).max(axis=2) > 24).mean() > 0.002:
            return "it does not look like the model that it was made from"
    return None


def main(fra: str, corpus: Path, sheet_path: Path) -> int:
    models = [entry for entry in json.loads((corpus / "manifest.json").read_bytes()) if entry["kind"] == "model"]
    paths = [entry["path"] for entry in models]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pictures = dict(zip(paths, pool.map(lambda path: render(fra, corpus / path), paths), strict=True))

    sheet = Image.new("RGB", (COLUMNS * WIDTH, -(-len(models) // COLUMNS) * HEIGHT))
    passed = 0
    for index, entry in enumerate(models):
        x, y = index % COLUMNS * WIDTH, index // COLUMNS * HEIGHT
        if not isinstance(picture := pictures[entry["path"]], str):
            sheet.paste(picture, (x, y))
        ImageDraw.Draw(sheet).text((x + 3, y + 2), Path(entry["path"]).stem, stroke_width=1, stroke_fill="black")
        if wrong := fault(entry, pictures):
            print(f"{entry['path']}: {wrong}")
        else:
            passed += 1
    sheet.save(sheet_path)
    print(f"{passed} of {len(models)} models render; see {sheet_path}")
    return 0 if models and passed == len(models) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
