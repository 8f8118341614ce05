#!/usr/bin/env bash
# Compares a shared library that was built with debug information against the baseline.
#   compare.sh LIBRARY [--update]
# Any difference fails. After adding a function or appending a field, read the report, and update.
set -euo pipefail
here=$(dirname "$0")
# abidw tells private types by the name of their header alone, hence the _private ones in lib/.
describe=(abidw --headers-dir "$here/../../include/sbdm" --drop-private-types --exported-interfaces-only
    --drop-undefined-syms --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed
    --short-locs --type-id-style hash)
if [[ ${2:-} == --update ]]; then
    "${describe[@]}" "$1" >"$here/baseline.xml"
    exit
fi
current=$(mktemp)
trap 'rm -f "$current"' EXIT
"${describe[@]}" "$1" >"$current"
abidiff "$here/baseline.xml" "$current"
