#!/usr/bin/env bash
# The culler's false culls and shares on the workloads, through batch and plain calls, on every SIMD path.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

run_cargo bench --locked --profile release --bench culling -- "$(realpath -- "$1")/culling" "${2:-2}"
