#!/usr/bin/env bash
# The C viewer, linked with each library, renders a real model.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

require_vulkan
require_python numpy=numpy PIL=pillow
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

libraries=$CARGO_TARGET_DIR/release
ln -s "$libraries/libfra.so" "$scratch/libfra.so.0"
gcc examples/c/viewer.c -Iinclude -L"$libraries" -lfra -lm -Wl,-rpath,"$scratch:$libraries" -o "$scratch/shared"
gcc examples/c/viewer.c -Iinclude "$libraries/libfra.a" -lstdc++ -lpthread -ldl -lm -o "$scratch/static"
for program in shared static; do
    "$scratch/$program" "$1/corpus/animated/fox/Fox.glb" "$scratch/$program.ppm"
done
cmp "$scratch/shared.ppm" "$scratch/static.ppm"

python3 - "$scratch/shared.ppm" <<'END'
import sys
import numpy
from PIL import Image

red, green, blue = numpy.asarray(Image.open(sys.argv[1]), float).transpose(2, 0, 1)
orange = ((red > green) & (red > 1.6 * blue + 20)).mean()
print(f"{orange:.1%} of the picture is the fox's orange")
sys.exit(not 0.01 < orange < 0.3)
END
