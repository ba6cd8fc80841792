#!/usr/bin/env bash
# Checks from Linux what can be checked of other systems and drivers. It is too slow for CI.
#   tests/platforms/run.sh [types] [metal] [shims] [opengl] [wine] [packages]
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
# shellcheck source=scripts/cross.sh
. "$root/scripts/cross.sh"
# shellcheck source=scripts/shims.sh
. "$root/scripts/shims.sh"

check_types() {
    type_check x86_64-pc-windows-msvc
    type_check aarch64-apple-darwin
}

# Debian's is too old. This one's source comes as a crate.
require_spirv_cross() {
    local sources
    [[ ! -x $cache/spirv-cross ]] || return 0
    (cd -- "$scratch" && cargo info --quiet spirv-cross-sys@0.7.4 >/dev/null)
    sources=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/spirv-cross-sys-0.7.4*/native/SPIRV-Cross)
    (cd -- "${sources[0]}" && c++ -w -std=c++14 main.cpp spirv_{cfg,cpp,cross,cross_parsed_ir,cross_util,glsl,hlsl,msl,parser,reflect}.cpp \
        -o "$cache/spirv-cross")
}

# MoltenVK has neither ray tracing nor 64-bit atomics, and so never gets those shaders.
check_metal() {
    local shader count=0 folder
    require_spirv_cross
    folder=$(run_cargo build --release --locked --lib --message-format json | sed -n 's/.*"out_dir":"\([^"]*build\/fra-[^"]*\)".*/\1/p')
    for shader in "$folder"/*.spv; do
        case $shader in *_RGEN.spv | *_R[AC]HIT.spv | *_RMISS.spv | *_CAMERA_SMALL_* | *_CAMERA_LARGE_*) continue ;; esac
        "$cache/spirv-cross" "$shader" --msl --msl-version 30100 --msl-argument-buffers --msl-argument-buffer-tier 1 \
            --msl-device-argument-buffer 0 >/dev/null || die "$shader does not translate to Metal"
        count=$((count + 1))
    done
    say "$count shaders translate to Metal"
}

# Every listed pipeline is compiled while statistics are asked for, and the gallery has every feature.
check_shims() {
    local device name driver chip pictures
    # These two need answers from the GPU, and a shim runs nothing.
    mapfile -t pictures < <(basename -s .jpg "$root"/docs/images/gallery/*.jpg | grep -vxE 'rays|picking')
    run_cargo build --release --locked --bins --example gallery
    require_shims
    for device in "${shimmed_devices[@]}"; do
        read -r name driver chip <<<"$device"
        say "running every feature on $name"
        {
            FRA_PIPELINE_STATISTICS=1 on_shim "$driver" "$chip" \
                "$CARGO_TARGET_DIR/release/examples/gallery" --validate "$scratch/blank" "${pictures[@]}" &&
                on_shim "$driver" "$chip" "$fra" render builtin:showcase --renderer rt --frames 2 --validate -o "$scratch/blank.png"
        } &>"$scratch/log" || { grep -v '^statistics' "$scratch/log" | tail -n 20 >&2 && die "$name failed"; }
    done
    "$root/scripts/registers.sh"
}

# Memory is shared only within one build of Mesa, so both halves come from Debian's backports.
check_opengl() (
    download_backports "$scratch/mesa" mesa-vulkan-drivers libegl-mesa0 mesa-libgallium || die "this check needs Debian"
    cd -- "$scratch"
    cc "$root/examples/c/opengl.c" -I"$root/include" -L"${fra%/*}" -Wl,-rpath,"${fra%/*}" -lfra -lEGL -lOpenGL -lm -o opengl
    LD_LIBRARY_PATH=$(echo mesa/tree/usr/lib/*-gnu) VK_DRIVER_FILES=$(echo "$PWD"/mesa/tree/usr/share/vulkan/icd.d/lvp_icd*.json) \
        ./opengl "$root/examples/models/robot.gltf"
    cmp host.ppm fra.ppm
)

# The first example from the Linux archive, with a path on which there is no Rust.
check_packages() {
    local tree
    tar -xf "$("$root/scripts/package.sh" linux)" -C "$scratch"
    tree=("$scratch"/fra-*-linux-*)
    (
        cd -- "${tree[0]}" && PATH=/usr/bin:/bin
        cc share/doc/fra/examples/c/first.c -Iinclude -Llib -Wl,-rpath,lib -lfra -o first
        ./first share/doc/fra/examples/models/robot.gltf
        [[ -s first.ppm ]]
        bin/fra render share/doc/fra/examples/models/robot.gltf --size 64x64 --frames 1 -o robot.png
    )
}

check_wine() {
    local archive
    archive=$("$root/scripts/package.sh" windows)
    run_cargo build --release --locked
    require_python PIL=pillow
    xvfb-run --auto-servernum --server-args '-screen 0 1280x720x24' "$root/tests/platforms/wine.sh" "$archive" "$scratch"
}

require_build_tools
require_test_tools
[[ -x $fra ]] || run_cargo build --release --locked
require_vulkan_for_tests
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
(($#)) || set -- types metal shims opengl wine packages
for name; do
    [[ $(type -t "check_$name") == function ]] || die "there is no check $name"
    "check_$name"
    say "ok: $name"
done
