#!/usr/bin/env bash
# Times the loop that moves 10,000 instances, from C, C++ and LuaJIT.
#
#   benches/bindings/run.sh [FOLDER with an optimized libfra.so, by default target/release]
set -euo pipefail

here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
root=$here/../..
libraries=$(realpath -- "${1:-${CARGO_TARGET_DIR:-$root/target}/release}")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

flags=(-O2 -I"$root/include" -I"$root/bindings/cpp" -L"$libraries" -lfra)
cc "$here/moving.c" "${flags[@]}" -o "$scratch/c"
c++ -std=c++20 "$here/moving.cpp" "${flags[@]}" -o "$scratch/cpp"
export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} FRA_LIBRARY=$libraries/libfra.so
export LUA_PATH="$root/bindings/lua/?.lua;$root/bindings/lua/?/init.lua"

# The languages take turns, so that a busy moment of the machine does not fall on one of them.
for _ in {1..9}; do
    "$scratch/c"
    "$scratch/cpp"
    luajit "$here/moving.lua"
done | awk '
    { row = (NR - 1) % 3; for (way = 1; way <= 2; way++) if (NR <= 3 || $way < best[row, way]) best[row, way] = $way }
    END {
        split("C C++ LuaJIT", names)
        printf "%-8s%19s%19s\n", "", "a call for each", "one for all"
        for (row = 0; row < 3; row++) {
            printf "%-8s", names[row + 1]
            for (way = 1; way <= 2; way++) printf "%9d us  %4.2fx", best[row, way], best[row, way] / best[0, way]
            print ""
        }
    }'
