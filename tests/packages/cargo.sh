#!/bin/sh
# Stands in for cargo, so that no test compiles the crate again: it hands CMake the files that were built with the
# tests, and notes what it was asked for. Its last argument is the target folder. Other commands are passed on.
set -eu

test -f Cargo.toml
[ "$1" = build ] || exec "$REAL_CARGO" "$@" --offline
for target; do :; done
mkdir -p "$target/release"
echo "$*" >"$target/arguments"
ln -sf "$BUILT_ARCHIVE" "$target/release/libfra.a"
ln -sf "$BUILT_PROGRAM" "$target/release/fra"
