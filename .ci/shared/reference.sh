#!/usr/bin/env bash
# Both renderers against path-traced reference pictures.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

require_vulkan
require_python numpy=numpy OpenEXR=OpenEXR
python3 "$1/reference/compare.py" --fra "$fra" "${@:2}"
