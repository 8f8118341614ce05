#!/usr/bin/env bash
# From a release tarball and from a git URL, outside the checkout, builds and runs the README's
# program in every way that the manual offers. It tests the last commit.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(git -C "$here" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone -q "file://$root" from-git
meson setup from-git/build from-git -Dprograms=disabled >/dev/null
meson dist -C from-git/build --no-tests --formats gztar >/dev/null
mkdir from-tarball
tar -xf from-git/build/meson-dist/*.tar.gz -C from-tarball --strip-components 1
rm -rf from-git/build

for source in from-git from-tarball; do
    echo "-- $source"
    prefix=$work/$source-prefix
    meson setup "$source-build" "$source" --prefix "$prefix" --libdir lib -Dprograms=disabled >/dev/null
    meson install -C "$source-build" >/dev/null
    app=$source-app
    mkdir -p "$app/subprojects"
    cp "$here/CMakeLists.txt" "$here/meson.build" "$app"
    "$here/../docs/first_block.sh" "$source/README.md" "$app/main.c"

    read -ra shared < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs sbdm)
    read -ra static < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --static --cflags --libs sbdm)
    cc "$app/main.c" "${shared[@]}" -o "$app/shared"
    LD_LIBRARY_PATH=$prefix/lib "$app/shared"
    cc "$app/main.c" "${static[@]/#-lsbdm/-l:libsbdm.a}" -o "$app/static"
    "$app/static"

    cmake -S "$app" -B "$app/by-cmake" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build "$app/by-cmake" >/dev/null
    "$app/by-cmake/main"

    cp -r "$source" "$app/subprojects/libsbdm"
    meson setup "$app/by-meson" "$app" >/dev/null
    meson compile -C "$app/by-meson" main >/dev/null
    "$app/by-meson/main"
done
