#!/usr/bin/env bash
# Every model of the corpus renders with a silent validation layer. The contact sheet is left in the target folder.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

require_vulkan_for_tests
require_python numpy=numpy PIL=pillow
python3 scripts/check_pictures.py "$fra" "$1/corpus" "$CARGO_TARGET_DIR/corpus.png"
