"""Writes robot.gltf: a figure of boxes that faces +Z, with the clips Idle, Walk, Run and Aim."""

import base64
import itertools
import json
import math
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Vector = Sequence[float]
# A joint's name, and for a share of the clip its turn around X.
Pose = Callable[[float], dict[str, float]]

KEYS = 12
RED, STEEL, VISOR = range(3)
data = bytearray()
file: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}]}
joints: dict[str, int] = {}


def push(name: str, entry: dict[str, Any]) -> int:
    file.setdefault(name, []).append(entry)
    return len(file[name]) - 1


def accessor(rows: Sequence[Vector]) -> int:
    packed = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
    view = push("bufferViews", {"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed)
    kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(rows[0])]
    bounds = {"min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))} if kind != "VEC4" else {}
    return push("accessors", {"bufferView": view, "componentType": 5126, "type": kind, "count": len(rows), **bounds})


def cube() -> list[Vector]:
    corners: list[Vector] = []
    for axis, side in itertools.product(range(3), (-0.5, 0.5)):
        for u, v in [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]:
            corner = [side, u * side, v * 0.5]
            corners.append(corner[axis:] + corner[:axis])
    return corners


def child(parent: str, node: dict[str, Any]) -> int:
    index = push("nodes", node)
    if parent:
        file["nodes"][joints[parent]].setdefault("children", []).append(index)
    return index


def joint(name: str, parent: str, place: Vector, centre: Vector, size: Vector, material: int) -> None:
    joints[name] = child(parent, {"name": name, "translation": place})
    child(name, {"mesh": material, "translation": centre, "scale": size})


def gait(swing: float, elbow: float) -> Pose:
    def pose(share: float) -> dict[str, float]:
        turns = {"Chest": 0.2 * swing}
        for side, phase in [("Left", math.tau * share), ("Right", math.tau * share + math.pi)]:
            turns |= {f"{side}Thigh": swing * (math.sin(phase) - 0.2), f"{side}Shin": swing * (1 - math.cos(phase - 0.6))}
            turns |= {f"{side}Arm": -swing * math.sin(phase), f"{side}Forearm": -elbow}
        return turns

    return pose


def clip(name: str, seconds: float, metres: float, pose: Pose) -> None:
    shares = [key / KEYS for key in range(KEYS + 1)]
    times = accessor([[seconds * share] for share in shares])
    tracks: list[tuple[str, str, list[Vector]]] = [("Hips", "translation", [[0, 0.95, metres * share] for share in shares])]
    for part in pose(0):
        halves = [pose(share)[part] / 2 for share in shares]
        tracks.append((part, "rotation", [[math.sin(half), 0, 0, math.cos(half)] for half in halves]))
    samplers = [{"input": times, "output": accessor(values)} for _, _, values in tracks]
    channels = [{"sampler": at, "target": {"node": joints[it[0]], "path": it[1]}} for at, it in enumerate(tracks)]
    push("animations", {"name": name, "samplers": samplers, "channels": channels})


positions = accessor(cube())
paints: list[tuple[Vector, Vector]] = [([0.8, 0.05, 0.03], [0, 0, 0]), ([0.35, 0.37, 0.4], [0, 0, 0]), ([0, 0, 0], [0, 1, 1])]
for color, glow in paints:
    paint = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": 0.5}
    material = push("materials", {"pbrMetallicRoughness": paint, "emissiveFactor": glow})
    push("meshes", {"primitives": [{"attributes": {"POSITION": positions}, "material": material}]})

joint("Hips", "", [0, 0.95, 0], [0, 0.02, 0], [0.34, 0.2, 0.22], STEEL)
joint("Chest", "Hips", [0, 0.12, 0], [0, 0.23, 0], [0.44, 0.44, 0.28], RED)
joint("Head", "Chest", [0, 0.48, 0], [0, 0.125, 0], [0.26, 0.25, 0.26], RED)
child("Head", {"mesh": VISOR, "translation": [0, 0.14, 0.13], "scale": [0.2, 0.06, 0.03]})
for name, x in [("Left", 1), ("Right", -1)]:
    joint(f"{name}Arm", "Chest", [0.29 * x, 0.38, 0], [0, -0.12, 0], [0.12, 0.34, 0.13], STEEL)
    joint(f"{name}Forearm", f"{name}Arm", [0, -0.3, 0], [0, -0.14, 0], [0.11, 0.28, 0.11], RED)
    joint(f"{name}Hand", f"{name}Forearm", [0, -0.28, 0], [0, -0.05, 0], [0.08, 0.1, 0.08], STEEL)
    joint(f"{name}Thigh", "Hips", [0.1 * x, -0.05, 0], [0, -0.21, 0], [0.15, 0.42, 0.16], STEEL)
    joint(f"{name}Shin", f"{name}Thigh", [0, -0.42, 0], [0, -0.2, 0], [0.14, 0.4, 0.15], RED)
    joint(f"{name}Foot", f"{name}Shin", [0, -0.4, 0], [0, -0.04, 0.05], [0.15, 0.08, 0.27], STEEL)

clip("Idle", 1, 0, gait(0.02, 0.15))
clip("Walk", 1, 1.5, gait(0.45, 0.4))
clip("Run", 0.625, 2.5, gait(0.85, 1.4))
clip("Aim", 1, 0, lambda _: {"RightArm": -1.55, "RightForearm": -0.1})
push("buffers", {"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()})
Path(__file__).with_name("robot.gltf").write_text(json.dumps(file, separators=(",", ":")) + "\n", encoding="utf-8")
