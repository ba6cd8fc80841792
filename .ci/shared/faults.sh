#!/usr/bin/env bash
# Runs the small inputs on which a release was wrong. Those that compare times are benchmarks, and are left out.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

require_vulkan_for_tests
require_python numpy=numpy OpenEXR=OpenEXR PIL=pillow
FRA=$fra FRA_LIB=$CARGO_TARGET_DIR/release python3 "$1/faults/run.py" saving files picture lighting detail extensions
