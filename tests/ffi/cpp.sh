#!/usr/bin/env bash
# Builds and runs the C++ example against the libsbdm that is installed under PREFIX.
set -euo pipefail
prefix=$(cd "${1:?usage: cpp.sh PREFIX}" && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)

if ! command -v c++ >/dev/null; then
    echo "skipped: c++ is not on PATH"
    exit 77
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# xargs undoes pkg-config's quoting.
pkg-config --cflags --libs sbdm |
    xargs c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -o "$work/raii" \
        "$root/docs/examples/raii.cpp"
"$work/raii"
