#!/usr/bin/env python3
"""Writes the large models of docs/performance.md.

They are bumpy balls, each with a JPEG for its colour and a PNG for its normals. Needs numpy and Pillow.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

FLOAT, UNSIGNED_INT = 5126, 5125


def write_picture(path: Path, size: int, seed: int, mean: tuple[int, int, int], spread: int) -> None:
    """Blotches with grain, which compress about as badly as a photograph."""
    random = np.random.default_rng(seed)
    blotches = (mean + random.integers(-spread, spread, (64, 64, 3))).astype(np.uint8)
    smooth = np.asarray(Image.fromarray(blotches).resize((size, size), Image.Resampling.BILINEAR))
    grain = random.integers(0, 4, smooth.shape, np.uint8)
    Image.fromarray(smooth + grain).save(path, quality=92, compress_level=1)


def ball(seed: int, rows: int, columns: int) -> dict[str, NDArray[Any]]:
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    around, down = u * 2 * np.pi, v * np.pi
    normals = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1)
    radius = 1 + 0.03 * np.sin(around * (9 + seed)) * np.sin(down * (14 + seed)) * np.sin(down)
    corner = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return {
        "POSITION": (normals * radius[..., None]).reshape(-1, 3).astype("<f4"),
        "NORMAL": normals.reshape(-1, 3).astype("<f4"),
        "TEXCOORD_0": np.stack([u, v], -1).reshape(-1, 2).astype("<f4"),
        "indices": (corner + [0, 1, columns + 1, 1, columns + 2, columns + 1]).reshape(-1, 1).astype("<u4"),
    }


def write_gltf(folder: Path, balls: int, grid: tuple[int, int], pictures: list[str]) -> None:
    data = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def add(values: NDArray[Any]) -> int:
        count, width = values.shape
        accessors.append({
            "bufferView": len(views),
            "componentType": UNSIGNED_INT if width == 1 else FLOAT,
            "count": count,
            "type": "SCALAR" if width == 1 else f"VEC{width}",
            "min": values.min(0).tolist(),
            "max": values.max(0).tolist(),
        })
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data.extend(values.tobytes())
        return len(accessors) - 1

    def mesh(index: int) -> dict[str, Any]:
        streams = {name: add(values) for name, values in ball(index, *grid).items()}
        return {"primitives": [{"indices": streams.pop("indices"), "attributes": streams, "material": index}]}

    def material(index: int) -> dict[str, Any]:
        surface = {"baseColorTexture": {"index": 2 * index}, "metallicFactor": 0, "roughnessFactor": 0.5}
        return {"pbrMetallicRoughness": surface, "normalTexture": {"index": 2 * index + 1}}

    meshes = [mesh(index) for index in range(balls)]
    (folder / "large.bin").write_bytes(data)
    (folder / "large.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(balls))}],
        "nodes": [{"mesh": index, "translation": [index % 4 * 2.2, index // 4 * 2.2, 0]} for index in range(balls)],
        "meshes": meshes,
        "materials": [material(index) for index in range(balls)],
        "textures": [{"source": index} for index in range(len(pictures))],
        "images": [{"uri": name} for name in pictures],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"uri": "large.bin", "byteLength": len(data)}],
    }))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--texture-size", type=int, default=2048)
    parser.add_argument("--balls", type=int, default=8)
    parser.add_argument("--grid", type=int, nargs=2, default=(250, 450), help="a ball's rows and columns of quads")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    pictures = [name for index in range(arguments.balls) for name in (f"color{index}.jpg", f"normal{index}.png")]

    def write(index: int) -> None:
        mean, spread = ((128, 128, 230), 20) if index % 2 else ((128, 128, 128), 100)
        write_picture(arguments.folder / pictures[index], arguments.texture_size, index, mean, spread)

    with ThreadPoolExecutor() as threads:
        list(threads.map(write, range(len(pictures))))
    write_gltf(arguments.folder, arguments.balls, arguments.grid, pictures)


if __name__ == "__main__":
    main()
