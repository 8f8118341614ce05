#!/usr/bin/env bash
# On Debian, builds a wheel that carries the library and its BLAS: build_wheel.sh FOLDER
# It needs auditwheel, patchelf and wheel on the PATH.
set -euo pipefail
folder=$(realpath -m "${1:?usage: build_wheel.sh FOLDER}")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m pip wheel -q --disable-pip-version-check --no-deps -w plain "$root"
auditwheel repair -w repaired plain/*.whl 2>log || { cat log && exit 1; }
wheel unpack -d unpacked repaired/*.whl >/dev/null

# The licences of what it carries ask for their notices to go along.
licences=$(echo unpacked/*/*.dist-info)/licenses
for package in libopenblas0-pthread libcjson1 libgfortran5; do
    cp "/usr/share/doc/$package/copyright" "$licences/$package"
done
cp /usr/share/common-licenses/{GPL-3,LGPL-2.1} "$licences"

# Nothing in it is compiled against Python, so it serves every version.
mkdir -p packed "$folder"
wheel pack -d packed unpacked/* >/dev/null
wheel tags --remove --python-tag py3 --abi-tag none packed/*.whl >/dev/null
mv packed/*.whl "$folder"
