#!/usr/bin/env bash
# Builds the archives that users download, in target/packages: scripts/package.sh [linux] [windows]
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
# shellcheck source=scripts/cross.sh
. "$root/scripts/cross.sh"

require_build_tools
require 'program:cmake cmake cmake cmake cmake
         program:make make make make make
         program:zip zip zip zip zip'
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
folder=$CARGO_TARGET_DIR/packages
(($#)) || set -- linux windows

for system; do
    name=fra-$version-$system-x86_64 options=(-DCMAKE_INSTALL_LIBDIR=lib) strip=strip
    case $system in
    linux) ;;
    windows) require_mingw && options+=(--toolchain "$root/cmake/mingw.cmake") strip=$mingw-strip ;;
    *) die "$system is not linux or windows" ;;
    esac
    tree=$folder/$name
    rm -rf -- "$tree" "$tree".{zip,tar.gz}
    cmake -S "$root" -B "$folder/build-$system" "${options[@]}" >&2
    cmake --build "$folder/build-$system" >&2
    cmake --install "$folder/build-$system" --prefix "$tree" --strip >&2
    "$strip" "$tree"/bin/*
    # MinGW's strip refuses an archive that has split debug information, and Rust's for Windows may.
    [[ $system == windows ]] || strip --strip-debug "$tree/lib/libfra.a"
    cp -r -- "$root"/{README.md,CHANGELOG.md,docs,examples} "$tree/share/doc/fra"

    case $system in
    linux) tar -C "$folder" --owner 0 --group 0 -czf "$tree.tar.gz" "$name" && echo "$tree.tar.gz" ;;
    windows) (cd -- "$folder" && zip -qr "$name.zip" "$name") && echo "$tree.zip" ;;
    esac
done
