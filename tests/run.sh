#!/usr/bin/env bash
# Installs what the tests need, and runs them. Arguments go to `cargo test`, so a word picks tests by name.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/setup.sh"

prepare_tests
run_cargo test --release --locked --no-fail-fast "$@"
