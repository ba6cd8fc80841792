#!/usr/bin/env bash
# Edits and saves every model of the corpus, and checks the results with the Khronos validator.
set -euo pipefail

target=$(realpath "${CARGO_TARGET_DIR:-target}")
validator=$target/gltf-validator
[[ -d $validator/node_modules/gltf-validator ]] ||
    npm install --silent --no-audit --no-fund --prefix "$validator" gltf-validator@2.0.0-dev.3.10
NODE_PATH=$validator/node_modules node scripts/check_saves.js "$target/release/fra" "$1/corpus" "${@:2}"
