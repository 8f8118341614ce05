#!/usr/bin/env bash
# Runs the Rust crate's tests against the libsbdm that is installed under PREFIX.
set -euo pipefail
prefix=$(cd "${1:?usage: rust.sh PREFIX}" && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)

if ! command -v cargo >/dev/null; then
    echo "skipped: cargo is not on PATH"
    exit 77
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

CARGO_TARGET_DIR=$work RUSTFLAGS="-D warnings" RUSTDOCFLAGS="-D warnings" \
    cargo test --quiet --locked --offline --manifest-path "$root/bindings/rust/Cargo.toml"
