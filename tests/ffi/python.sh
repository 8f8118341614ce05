#!/usr/bin/env bash
# Runs the Python package's tests against the libsbdm that is installed in PREFIX: python.sh PREFIX
# SBDM_PYTHON names an interpreter other than python3.
set -euo pipefail
prefix=$(realpath "${1:?usage: python.sh PREFIX}")
root=$(realpath "$(dirname "$0")/../..")
python=${SBDM_PYTHON:-python3}

modules=(cffi matplotlib narwhals numpy pandas polars pyarrow pytest safetensors scipy tqdm)
if ! "$python" -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' \
    "${modules[@]}" 2>/dev/null; then
    echo "Skipped: this needs Python with ${modules[*]}."
    exit 77
fi

export SBDM_LIBRARY=$prefix/lib/libsbdm.so PYTHONPATH=$root/bindings/python PYTHONDONTWRITEBYTECODE=1
"$python" -m pytest -q -p no:cacheprovider -W error "$root/bindings/python/tests" "$root/tests/ffi/test_safetensors.py" "${@:2}"
