#!/usr/bin/env bash
# Installs the Python package in clean environments outside the checkout, from its wheel and from a
# git URL, and runs the manual's first example. The URL has the last commit.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset SBDM_LIBRARY PYTHONPATH LD_LIBRARY_PATH
awk '/^```python$/ { inside = 1; next } inside && /^```$/ { exit } inside' "$root/docs/python.md" >example.py
grep -q sbdm example.py

# A name for the environment, and what to install.
install_and_run() {
    python3 -m venv "$1"
    "$1/bin/pip" install -q --disable-pip-version-check "$2" pandas
    "$1/bin/python" -I -W error example.py
}

echo "-- The wheel, built from the checkout"
"$root/bindings/python/build_wheel.sh" dist
install_and_run from-wheel dist/*.whl

echo "-- It takes only the C runtime and zlib from the machine"
ldd from-wheel/lib/python*/site-packages/sbdm/libsbdm.so >needed
grep -q 'from-wheel/.*libopenblas' needed
if grep -Ev 'from-wheel/|linux-vdso|ld-linux|lib(c|m|z|dl|pthread|gcc_s)\.so' needed; then
    exit 1
fi

echo "-- An editable install"
python3 -m venv editable
git clone -q "$root" source
editable/bin/pip install -q --disable-pip-version-check meson-python ninja
PATH=$PWD/editable/bin:$PATH editable/bin/pip install -q --disable-pip-version-check --no-build-isolation -e source
PATH=$PWD/editable/bin:$PATH editable/bin/python -I -c 'import sbdm; assert sbdm.energy_distance([0, 1], [5, 6]) > 1'

echo "-- A git URL"
install_and_run from-git "git+file://$root"
