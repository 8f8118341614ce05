#!/usr/bin/env bash
# From a release tarball, outside the checkout, builds and runs the manual's program in every way
# that the manual offers, and the library in awkward hosts. It tests the last commit.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(git -C "$here" rev-parse --show-toplevel)
model=$root/tests/store/fixtures/v1/model.safetensors
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# WORDS, and then a command that must fail with them.
refuses() {
    if "${@:2}" >refusal 2>&1 || ! grep -q "$1" refusal; then
        cat refusal && echo "Expected a failure with '$1' from: ${*:2}" && exit 1
    fi
}

lacks_shared_library() {
    [[ $(readelf --dynamic "$1") != *libsbdm* ]] || { echo "$1 needs the shared library" && exit 1; }
}

echo "-- The tarball has what a clone has"
git clone -q "file://$root" clone
meson setup clone-build clone -Dprograms=disabled >/dev/null
meson dist -C clone-build --no-tests --formats gztar >/dev/null
mkdir -p app/subprojects/libsbdm
source=$work/app/subprojects/libsbdm
tar -xf clone-build/meson-dist/*.tar.gz -C "$source" --strip-components 1
diff -r -x .git clone "$source"
cp "$here/CMakeLists.txt" "$here/meson.build" app
"$here/../docs/first_block.sh" "$source/docs/embedding.md" app/main.c

echo "-- pkg-config"
meson setup build "$source" --prefix "$work/prefix" --libdir lib/deeper -Dprograms=disabled >/dev/null
meson install -C build >/dev/null
libdir=$work/prefix/lib/deeper
version=$(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --modversion sbdm)
read -ra shared < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs sbdm)
read -ra static < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs sbdm-static)
cc app/main.c "${shared[@]}" "-Wl,-rpath,$libdir" -o shared
./shared
cc app/main.c "${static[@]}" -o static
./static
lacks_shared_library static

echo "-- Hosts with Jansson or json-c linked in"
for json in "-DWITH_JANSSON -l:libjansson.a" -l:libjson-c.a; do
    for ours in "${shared[*]} -Wl,-rpath,$libdir" "${static[*]}"; do
        read -ra flags <<<"$json $ours"
        cc "$here/guest.c" "${flags[@]}" -lm -o guest
        ./guest "$model"
    done
done

echo "-- CMake, after the installation has moved"
mv prefix moved
cmake=(cmake -S app "-DCMAKE_PREFIX_PATH=$work/moved/lib/deeper/cmake" "-DVERSION=$version")
without_packages=(env PKG_CONFIG_PATH= "PKG_CONFIG_LIBDIR=$work/absent")
"${without_packages[@]}" "${cmake[@]}" -B cmake-shared -DTARGET=sbdm::sbdm >/dev/null
"${cmake[@]}" -B cmake-static -DTARGET=sbdm::static -DCOMPONENTS=static >/dev/null
for kind in shared static; do
    cmake --build "cmake-$kind" >/dev/null
    "cmake-$kind/main"
done
lacks_shared_library cmake-static/main
refuses "needs pkg-config" "${without_packages[@]}" "${cmake[@]}" -B cmake-bare -DTARGET=sbdm::static -DCOMPONENTS=static

echo "-- A Meson parent that asks for fast math"
fast="-Ofast -ffast-math -funsafe-math-optimizations -ffinite-math-only -ffp-contract=fast"
meson setup by-meson app "-Dc_args=$fast" "-Dc_link_args=$fast" >/dev/null
meson compile -C by-meson main >/dev/null
by-meson/main
built=$work/by-meson/subprojects/libsbdm/lib
cc "$here/guest.c" "-I$source/include" "-L$built" "-Wl,-rpath,$built" -lsbdm -ljson-c -lm -o guest
./guest "$model"

echo "-- A BLAS with 64-bit integers, behind its own header and behind another"
refuses "has 64-bit integers" meson setup wide "$source" -Dblas=openblas64
printf 'Name: masked\nDescription:\nVersion: 1\nCflags: %s\nLibs: %s\n' \
    "$(pkg-config --cflags openblas)" "$(pkg-config --libs openblas64)" >masked.pc
refuses "has 64-bit integers" meson setup masked "$source" -Dblas=masked "-Dpkg_config_path=$work"
