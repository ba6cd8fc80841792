# shellcheck shell=bash disable=SC2154 # $cache and $root come from setup.sh
# Builds and type-checks for other systems, and runs Windows programs under Wine.

windows=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32

# build_standard_library TARGET build|check SYSROOT: from conda-forge's copy of its source, in about a minute.
build_standard_library() (
    version=$(rustc --version | cut -d ' ' -f 2) folder=$3/lib/rustlib/$1/lib
    library=$cache/rust-src-$version/lib/rustlib/src/rust/library
    [[ -d $library ]] || install_from_conda "$cache/rust-src-$version" --no-deps "rust-src=$version" || exit 1
    say "building Rust's standard library for $1"
    work=$(mktemp -d) && mkdir "$work/lib" || exit 1
    trap 'rm -rf -- "$work"' EXIT
    export RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked --cap-lints allow' CARGO_PROFILE_RELEASE_DEBUG=0
    cargo "$2" --quiet --release --manifest-path "$library/sysroot/Cargo.toml" --target "$1" --target-dir "$work" \
        --features panic-unwind,backtrace -p std -p panic_unwind || exit 1
    find "$work/$1/release/deps" \( -name '*.rlib' -o -name '*.rmeta' \) -exec mv -t "$work/lib" {} +
    if [[ $1 == "$windows" ]]; then
        for name in rsbegin rsend; do
            rustc --target "$1" --emit=obj -O -Cpanic=abort "$library/rtstartup/$name.rs" -o "$work/lib/$name.o" || exit 1
        done
    fi
    mkdir -p "${folder%/*}" && mv -- "$work/lib" "$folder"
)

# require_rust_target TARGET build|check: from rustup where that can fetch it.
require_rust_target() {
    local sysroot variable=${1^^}
    sysroot=$cache/sysroot-$(rustc --version | cut -d ' ' -f 2)
    if [[ ! -d $sysroot/lib/rustlib/$1/lib ]]; then
        [[ ! -d $(rustc --print target-libdir --target "$1") ]] || return 0
        if have rustup && rustup target add "$1" &>/dev/null; then return 0; fi
        build_standard_library "$1" "$2" "$sysroot" || die "please install Rust's target $1"
    fi
    export "CARGO_TARGET_${variable//-/_}_RUSTFLAGS=--sysroot=$sysroot"
}

# The posix flavour, since the other has no std::mutex.
require_mingw() {
    require "program:$mingw-gcc gcc-mingw-w64-x86-64-posix mingw64-gcc mingw-w64-gcc -
             program:$mingw-g++ g++-mingw-w64-x86-64-posix mingw64-gcc-c++ mingw-w64-gcc -" || exit 1
    require_rust_target "$windows" build
}

# type_check TARGET: needs none of that system's tools, since the C and C++ of the crates is left uncompiled.
type_check() {
    local stand_in=$root/scripts/no_compiler.sh name=${1//-/_}
    require_rust_target "$1" check
    (
        export "CC_$name=$stand_in" "CXX_$name=$stand_in" "AR_$name=$stand_in"
        run_cargo clippy --release --locked --lib --bins --target "$1" -- -D warnings
    )
}

# Wine 8 lacks a DLL that Rust's standard library imports, and that Windows has had since version 10.
add_random_numbers_to_wine() {
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $dll ]] || "$mingw-gcc" -shared -x c - -ladvapi32 -o "$dll" <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
}

# It needs a display, even for Vulkan without a window.
require_wine() {
    require 'program:wine wine wine wine -' || exit 1
    export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
    [[ -d $WINEPREFIX/drive_c ]] || wineboot --init &>/dev/null
    add_random_numbers_to_wine
}
