#!/usr/bin/env bash
# Gives each fuzzer a seeded run: run.sh BUILD RUNS
# BUILD is a static one by Clang, with the address and undefined-behaviour sanitizers, and with
# -fsanitize=fuzzer-no-link -fsanitize-coverage-allowlist=readers.txt.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=$1
ninja --quiet -C "$build" lib/libsbdm.a tests/libfuzz_{model,npy}_file.a
read -ra libraries < <(pkg-config --libs openblas libcjson zlib)

fuzz() {
    clang -fsanitize=fuzzer,address,undefined "$build/tests/libfuzz_$1.a" "$build/lib/libsbdm.a" \
        "${libraries[@]}" -lm -o "$build/$1"
    mkdir -p "$build/$1-corpus"
    "$build/$1" -seed=1 -runs="$2" -malloc_limit_mb=64 -timeout=20 -artifact_prefix="$build/" \
        "$build/$1-corpus" "$3" 2>&1 | tail -n 40 | grep -v '^#\|^"'
}
fuzz model_file "$2" tests/store/fixtures
fuzz npy_file "$2" tests/sinkhorn/cases/single_point
