#!/usr/bin/env bash
# Builds a wheel that carries the library and its BLAS: build_wheel.sh FOLDER
# It needs micromamba, auditwheel, patchelf and wheel on the PATH.
set -euo pipefail
folder=$(realpath -m "${1:?usage: build_wheel.sh FOLDER}")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# conda-forge builds against an old glibc. This one is RHEL 8's.
glibc=2.28
tools=$work/tools
micromamba create -y -q -p "$tools" -c conda-forge python=3.12 pip pkg-config 'gcc_linux-64=13' \
    "sysroot_linux-64=$glibc" 'openblas=*=*pthreads*' cjson zlib >/dev/null
PKG_CONFIG_LIBDIR=$tools/lib/pkgconfig micromamba run -p "$tools" \
    python -m pip wheel -q --disable-pip-version-check --no-deps -w plain "$root"
LD_LIBRARY_PATH=$tools/lib auditwheel repair --plat "manylinux_${glibc/./_}_x86_64" -w repaired plain/*.whl 2>log ||
    { cat log && exit 1; }
wheel unpack -d unpacked repaired/*.whl >/dev/null

# The licences of what it carries ask for their notices to go along.
licences=$(echo unpacked/*/*.dist-info)/licenses
for package in libopenblas cjson libgfortran5; do
    source=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"])' \
        <"$(echo "$tools/conda-meta/$package"-[0-9]*.json)")
    cp -r "$source/info/licenses" "$licences/$package"
done

# Nothing in it is compiled against Python, so it serves every version.
mkdir -p packed "$folder"
wheel pack -d packed unpacked/* >/dev/null
wheel tags --remove --python-tag py3 --abi-tag none packed/*.whl >/dev/null
mv packed/*.whl "$folder"
