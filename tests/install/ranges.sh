#!/usr/bin/env bash
# Runs the Python tests with the oldest and with the newest dependencies that the package declares,
# from PyPI: ranges.sh LIBRARY
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SBDM_LIBRARY=${1:?usage: ranges.sh LIBRARY} PYTHONPATH=$root/bindings/python
read -ra declared < <(python3 -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"])' <"$root/pyproject.toml")

for relation in '==' '>='; do
    python3 -m venv --clear "$work"
    "$work/bin/pip" install -q --disable-pip-version-check "${declared[@]/>=/$relation}" \
        matplotlib pandas polars pyarrow pytest safetensors scipy
    "$work/bin/python" -B -m pytest -q -p no:cacheprovider "$root/bindings/python/tests"
done
