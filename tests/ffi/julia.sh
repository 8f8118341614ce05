#!/usr/bin/env bash
# Runs the Julia package's tests against the libsbdm that is installed in PREFIX.
set -euo pipefail
prefix=$(realpath "${1:?usage: julia.sh PREFIX}")
root=$(realpath "$(dirname "$0")/../..")

if ! command -v "${JULIA:=julia}" >/dev/null; then
    echo "Skipped: $JULIA is not on the PATH."
    exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bindings" "$work/docs"
cp -r "$root/bindings/julia" "$work/bindings"
cp "$root/docs/julia.md" "$work/docs"
cd "$work"

export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
# The trailing colon keeps Julia's precompiled standard library, and leaves out the user's depot.
export JULIA_DEPOT_PATH="$work/depot:" JULIA_LOAD_PATH="$work/bindings/julia:@stdlib"
julia=("$JULIA" --startup-file=no --depwarn=error --warn-overwrite=yes --optimize=0 --threads=2)

SBDM_LIBRARY="$prefix/lib/libsbdm.so" "${julia[@]}" bindings/julia/test/runtests.jl
env -u SBDM_LIBRARY LD_LIBRARY_PATH="$prefix/lib" "${julia[@]}" \
    -e 'using SBDM; println("Found libsbdm ", SBDM.version(), " by its soname.")'
