#!/usr/bin/env bash
# On Debian, builds a wheel that carries the library and its BLAS: build_wheel.sh FOLDER
# It needs micromamba, auditwheel, patchelf and wheel on the PATH.
set -euo pipefail
folder=$(realpath -m "${1:?usage: build_wheel.sh FOLDER}")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# conda-forge builds against an old glibc. This one is RHEL 8's.
glibc=2.28
conda=$work/conda
micromamba create -y -q -p "$conda" -c conda-forge python=3.12 pip pkg-config 'gcc_linux-64=13' \
    "sysroot_linux-64=$glibc" 'openblas=*=*pthreads*' zlib >/dev/null

# It has no cJSON, so Debian's source is compiled in.
# shellcheck source=.ci/tools.sh
source "$root/.ci/tools.sh"
fetch_sources
cjson=$(echo "$tools"/sources/cjson-*/)
"$conda"/bin/x86_64-conda-linux-gnu-gcc -O2 -fPIC -c "$cjson/cJSON.c"
ar rcs "$conda/lib/libcjson.a" cJSON.o
printf 'Name: cJSON\nDescription: JSON\nVersion: %s\nCflags: -I%s\nLibs: -L%s -lcjson\n' \
    "$(basename "${cjson##*cjson-}")" "$cjson" "$conda/lib" >"$conda/lib/pkgconfig/libcjson.pc"

PKG_CONFIG_LIBDIR=$conda/lib/pkgconfig micromamba run -p "$conda" \
    python -m pip wheel -q --disable-pip-version-check --no-deps -w plain "$root"
LD_LIBRARY_PATH=$conda/lib auditwheel repair --plat "manylinux_${glibc/./_}_x86_64" -w repaired plain/*.whl 2>log ||
    { cat log && exit 1; }
wheel unpack -d unpacked repaired/*.whl >/dev/null

# The licences of what it carries ask for their notices to go along.
licences=$(echo unpacked/*/*.dist-info)/licenses
cp "$cjson/LICENSE" "$licences/cjson"
source=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"])' \
    <"$(echo "$conda"/conda-meta/libopenblas-*.json)")
cp -r "$source/info/licenses" "$licences/openblas"
cp "$conda"/share/licenses/libgfortran*/RUNTIME.LIBRARY.EXCEPTION /usr/share/common-licenses/{GPL-3,LGPL-2.1} "$licences"

# Nothing in it is compiled against Python, so it serves every version.
mkdir -p packed "$folder"
wheel pack -d packed unpacked/* >/dev/null
wheel tags --remove --python-tag py3 --abi-tag none packed/*.whl >/dev/null
mv packed/*.whl "$folder"
