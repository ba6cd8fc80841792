#!/usr/bin/env bash
# Prints the registers and the spills of the heavier compute pipelines on AMD's and Intel's drivers, as a table. It fails
# if the common material's pipeline of a pass over all pixels spills, or takes too many registers.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
# shellcheck source=scripts/shims.sh
. "$root/scripts/shims.sh"

require_build_tools
run_cargo build --release --locked >&2
require_shims
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT

logs=()
for device in "${shimmed_devices[@]}"; do
    read -r name driver chip <<<"$device"
    logs+=("$work/$name")
    # With an empty cache, since a driver keeps no statistics in it.
    FRA_PIPELINE_STATISTICS=1 FRA_VERBOSE=1 XDG_CACHE_HOME=$work/cache MESA_SHADER_CACHE_DISABLE=true \
        on_shim "$driver" "$chip" "$fra" render builtin:showcase --size 64x64 --frames 1 -o "$work/blank.png" 2>"$work/$name"
done
python3 "$root/scripts/register_table.py" "${logs[@]}"
