#!/usr/bin/env bash
# `fra info --json` against the facts that another program found in real glTF files.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. scripts/setup.sh

python3 scripts/check_facts.py "$fra" "$1/corpus"
