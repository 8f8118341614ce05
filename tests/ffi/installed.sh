#!/usr/bin/env bash
# Installs a build in a temporary folder, and runs one of the scripts here against it.
#   installed.sh BUILD PREFIX LIBDIR NAME
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
DESTDIR=$root meson install -C "$1" --no-rebuild --quiet
prefix=$root$2
[[ $3 == lib ]] || { mv "$prefix/$3" "$root/lib" && rm -rf "${prefix:?}/lib" && mv "$root/lib" "$prefix/lib"; }
sed -i "s|^prefix=.*|prefix=$prefix|; s|^libdir=.*|libdir=$prefix/lib|" "$prefix/lib/pkgconfig/sbdm.pc"
"$(dirname "$0")/$4.sh" "$prefix"
