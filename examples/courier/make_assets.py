"""Writes Courier's levels, pictures and sounds, and copies its robot from ../models."""

import base64
import itertools
import json
import math
import random
import shutil
import struct
import wave
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

Vector = Sequence[float]
Json = dict[str, Any]

HERE = Path(__file__).parent
RATE = 11025
GREEN = [0.1, 1, 0.25]
PAINTS: dict[str, Json] = {
    "ground": {"baseColorFactor": [0.22, 0.22, 0.21, 1]},
    "brick": {"baseColorFactor": [0.45, 0.2, 0.12, 1]},
    "plaster": {"baseColorFactor": [0.7, 0.68, 0.62, 1]},
    "steel": {"baseColorFactor": [0.08, 0.18, 0.35, 1], "roughnessFactor": 0.4},
    "crate": {"baseColorTexture": {"index": 0}},
    "parcel": {"baseColorTexture": {"index": 1}},
    "lamp": {},
    "goal": {"baseColorFactor": [0, 0, 0, 1]},
}
GLOWS: dict[str, Vector] = {"lamp": [1, 0.85, 0.6], "goal": GREEN}


def place(name: str) -> Path:
    (HERE / name).parent.mkdir(exist_ok=True)
    return HERE / name


def sound(name: str, seconds: float, sample: Callable[[float], float]) -> None:
    with wave.open(str(place(f"sounds/{name}.wav")), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample(at / RATE) * 30000)) for at in range(int(seconds * RATE))))


def pluck(semitones: float, age: float, decay: float) -> float:
    return math.sin(math.tau * 220 * 2 ** (semitones / 12) * age) * math.exp(-age * decay) * min(1, age * 200) if age > 0 else 0


def tune(time: float) -> float:
    root, step = [0, -4, 3, -2][int(time / 1.6) % 4], int(time / 0.2)
    return 0.3 * pluck(root + [0, 7, 12, 7, 14, 12, 7, 12][step % 8], time % 0.2, 22) + 0.4 * pluck(root - 12, time % 0.8, 6)


def write_sounds() -> None:
    noise = random.Random(1)
    sound("music", 6.4, tune)
    sound("chime", 0.6, lambda time: sum(0.4 * pluck(note, time - 0.07 * at, 10) for at, note in enumerate([19, 24, 31])))
    sound("jump", 0.15, lambda time: 0.5 * math.sin(math.tau * (250 + 1200 * time) * time) * (1 - time / 0.15))
    sound("thud", 0.25, lambda time: 0.7 * pluck(-15, time, 25) + 0.25 * noise.uniform(-1, 1) * math.exp(-time * 60))
    sound("hum", 0.5, lambda time: 0.3 * math.sin(math.tau * 100 * time) + 0.1 * math.sin(math.tau * 300 * time))


def write_pictures() -> None:
    crate = Image.new("RGB", (128, 128), (176, 128, 72))
    pen = ImageDraw.Draw(crate)
    for y in range(0, 128, 26):
        pen.line((0, y, 128, y), (120, 82, 44), 2)
    pen.line((0, 128, 128, 0), (140, 96, 52), 16)
    pen.rectangle((0, 0, 127, 127), None, (128, 86, 46), 14)
    crate.save(place("pictures/crate.png"))

    parcel = Image.new("RGB", (128, 128), (250, 190, 70))
    for band in [(52, 0, 75, 127), (0, 52, 127, 75)]:
        ImageDraw.Draw(parcel).rectangle(band, (200, 40, 30))
    parcel.save(place("pictures/parcel.png"))

    arrow = Image.new("RGBA", (128, 128), (255, 255, 255, 0))
    ImageDraw.Draw(arrow).polygon([(64, 6), (112, 62), (80, 62), (80, 122), (48, 122), (48, 62), (16, 62)], "white")
    arrow.save(place("pictures/arrow.png"))


def cube() -> bytes:
    corners = bytearray()
    for axis, side in itertools.product(range(3), (-1, 1)):
        for u, v in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]:
            corner = [0.0] * 3
            corner[axis], corner[(axis + 1) % 3], corner[(axis + 2) % 3] = side / 2, (u - 0.5) * side, v - 0.5
            corners += struct.pack("<5f", *corner, u, v)
    return bytes(corners)


def turned(yaw: float, pitch: float) -> Vector:
    (sy, cy), (sp, cp) = ((math.sin(angle / 2), math.cos(angle / 2)) for angle in (yaw, pitch))
    return [round(part, 6) for part in (cy * sp, sy * cp, -sy * sp, cy * cp)]


def box(name: str, paint: str, at: Vector, size: Vector, **more: Any) -> Json:
    return {"name": name, "mesh": list(PAINTS).index(paint), "translation": at, "scale": size, **more}


def thing(name: str, at: Vector, **more: Any) -> Json:
    return {"name": name, "translation": at, **more}


def physics(**parts: Json) -> Json:
    return {"KHR_physics_rigid_bodies": parts}


TRIGGER = physics(trigger={"geometry": {"shape": 0}})


def light(name: str, index: int, at: Vector) -> Json:
    return thing(name, at, extensions={"KHR_lights_punctual": {"light": index}})


def parcels(*places: Vector) -> list[Json]:
    return [box(f"parcel_{n}", "parcel", at, [0.5] * 3, extensions=TRIGGER, extras={"ra_group": "parcels"}) for n, at in enumerate(places)]


def pyramid(x: float, z: float, rows: int) -> list[Json]:
    body = physics(motion={"mass": 4}, collider={"geometry": {"shape": 0}, "collisionFilter": 0})
    places = [[round(x + (at - (rows - row - 1) / 2) * 0.8, 2), 0.35 + 0.7 * row, z] for row in range(rows) for at in range(rows - row)]
    return [box(f"crate_{n}", "crate", at, [0.7] * 3, extensions=body, extras={"ra_group": "crates"}) for n, at in enumerate(places)]


def arrow(x: float, z: float) -> Json:
    paint = {"texture": "../pictures/arrow.png", "color": [0.9, 0.7, 0.1]}
    return thing("arrow", [x, 0, z], rotation=turned(0, -math.pi / 2), scale=[1.6, 2, 0.1], extras={"fra_decal": paint})


def walls(paint: str, width: float, depth: float, height: float) -> list[Json]:
    return [box("floor", "ground", [0, -0.25, 0], [width + 1, 0.5, depth + 1])] + [
        wall
        for side in (-1, 1)
        for wall in (
            box("wall", paint, [side * width / 2, height / 2, 0], [0.5, height, depth + 0.5]),
            box("wall", paint, [0, height / 2, side * depth / 2], [width - 0.5, height, 0.5]),
        )
    ]


def write_level(name: str, nodes: list[Json], look: Json) -> None:
    data, bright = cube(), {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}
    materials = [
        {"name": paint, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8, **given}}
        | ({"emissiveFactor": GLOWS[paint], "extensions": bright} if paint in GLOWS else {})
        for paint, given in PAINTS.items()
    ]
    lights = [{"type": "point", "color": [1, 0.85, 0.6], "intensity": 22}, {"type": "point", "color": GREEN, "intensity": 5}]
    extensions = {
        "KHR_lights_punctual": {"lights": lights},
        "KHR_implicit_shapes": {"shapes": [{"type": "box", "box": {"size": [1, 1, 1]}}]},
        "KHR_physics_rigid_bodies": {"collisionFilters": [{"collisionSystems": ["crates"]}]},
    }
    corners = {"bufferView": 0, "componentType": 5126, "count": 36}
    file = {
        "asset": {"version": "2.0"},
        "extras": {"fra_look": look},
        "extensionsUsed": [*extensions, "KHR_materials_emissive_strength"],
        "extensions": extensions,
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": at}]} for at in range(len(PAINTS))],
        "materials": materials,
        "textures": [{"source": 0}, {"source": 1}],
        "images": [{"uri": "../pictures/crate.png"}, {"uri": "../pictures/parcel.png"}],
        "accessors": [corners | {"type": "VEC3", "min": [-0.5] * 3, "max": [0.5] * 3}, corners | {"type": "VEC2", "byteOffset": 12}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20, "target": 34962}],
        "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
    }
    place(f"levels/{name}.gltf").write_text(json.dumps(file, separators=(",", ":")) + "\n", encoding="utf-8")


def write_levels() -> None:
    smoke = {"rate": 12, "lifetime": [3, 5], "width": [0.4, 0.7], "growth": 4, "opacity": 0.4, "gravity": [0.3, 0, 0], "warm_up": 5}
    yard = [
        thing("start", [0, 0, 6], extras={"fra_start": {}, "screen": "title"}),
        thing("title_camera", [-4.5, 2.2, 10.5], rotation=turned(-0.2, -0.08), camera=0),
        *walls("brick", 20, 24, 2.5),
        box("depot", "plaster", [0, 3, -15.5], [14, 6, 8]),
        box("chimney", "brick", [4, 7, -14], [1, 2, 1]),
        thing("smoke", [4, 8, -14], extras={"fra_emitter": smoke}),
        box("door", "steel", [0, 1.4, -11.45], [2.6, 2.8, 0.2]),
        box("sign", "goal", [0, 3.1, -11.4], [1.2, 0.25, 0.2]),
        light("sign_light", 1, [0, 3.1, -10.9]),
        thing("exit", [0, 1, -10.6], scale=[2.4, 2, 1.2], extensions=TRIGGER, extras={"leads_to": "levels/depot.gltf"}),
        *[box("container", "steel", [x, 1.2, z], [2.4, 2.4, 6]) for x, z in [(-8, -6), (8, 3)]],
        box("step", "plaster", [5, 0.15, -4], [3, 0.3, 3]),
        *pyramid(0, 0, 4),
        arrow(0, 3),
        arrow(0, -8),
        *parcels([0, 0.8, -3], [5, 1.1, -4], [-4.5, 0.8, -6]),
    ]
    write_level("yard", yard, {"environment": "atmosphere", "to_sun": [-0.6, 0.45, 0.65], "saturation": 1.1})

    sparks = {"rate": 60, "spread": 1.2, "gravity": [0, -9, 0], "width": [0.02, 0.03], "color": [1, 0.5, 0.1], "glow": 15, "stretch": 0.03}
    depot = [
        thing("start", [0, 0, 5], extras={"fra_start": {}, "screen": "play"}),
        thing("camera", [0, 3, 9], rotation=turned(0, -0.25), camera=0),
        *walls("plaster", 12, 22, 4.5),
        box("roof", "plaster", [0, 4.75, 0], [13, 0.5, 23]),
        *[part for z in (6, 0, -6) for part in (box("lamp", "lamp", [0, 4.45, z], [2, 0.1, 0.4]), light("light", 0, [0, 3.7, z]))],
        *[box("shelf", "steel", [side * 5.2, y, 0], [1.1, 0.1, 14]) for side in (-1, 1) for y in (1, 2.2, 3.4)],
        *[box("stock", "crate", [side * 5.2, 1.4 + 1.2 * (z % 3), z], [0.7] * 3) for side in (-1, 1) for z in range(-6, 7, 2)],
        box("machine", "brick", [-3, 0.8, -9.5], [1.6, 1.6, 1.6]),
        thing("welding", [-3, 1.7, -9.2], extras={"fra_emitter": sparks, "fra_sound": {"file": "../sounds/hum.wav", "range": 25}}),
        thing("mist", [0, 0.4, -8], scale=[11, 1.6, 6], extras={"fra_fog": {"density": 0.2}}),
        *pyramid(0, -1, 3),
        *parcels([3, 0.8, 2], [0, 0.8, -4]),
        box("pad", "goal", [2, 0.03, -8.5], [2, 0.06, 2]),
        light("pad_light", 1, [2, 1, -8.5]),
        thing("exit", [2, 1, -8.5], scale=[1.4, 2, 1.4], extensions=TRIGGER),
    ]
    write_level("depot", depot, {"environment": "none", "exposure": 0.55, "white_temperature": 5500})


write_sounds()
write_pictures()
write_levels()
shutil.copyfile(HERE / "../models/robot.gltf", place("models/robot.gltf"))
