#!/usr/bin/env bash
# The default frame of two real scenes against their converged pictures, with and without ray-tracing extensions.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

require_vulkan
require_python numpy=numpy OpenEXR=OpenEXR PIL=pillow flip_evaluator=flip-evaluator
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

cc -O2 "$1/realtime/walk.c" -Iinclude "$CARGO_TARGET_DIR/release/libfra.a" -lstdc++ -lpthread -ldl -lm -o "$scratch/walk"
score=(python3 "$1/realtime/score.py" --walk "$scratch/walk" --scenes "$scratch" --size 320x180 --json)
"${score[@]}" --mode raster white_room | tee "$scratch/scores"
"${score[@]}" --mode no-rays staircase | tee -a "$scratch/scores"

python3 - "$scratch/scores" <<'END'
import json
import sys

MOST = {"cut": 0.16, "moving": 0.12, "rest": 0.12, "relit": 0.14}
with open(sys.argv[1]) as file:
    runs = [json.loads(line) for line in file if line.startswith("{")]
missed = [f"{run['case']} {name}: {run[name]:.3f} > {most}" for run in runs for name, most in MOST.items() if not run[name] <= most]
sys.exit("\n".join(missed) or len(runs) != 2)
END
