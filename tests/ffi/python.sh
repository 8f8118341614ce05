#!/usr/bin/env bash
# Reads model files from Python, beside the library that is installed in PREFIX: python.sh PREFIX
set -euo pipefail
python3 -c 'import numpy, pytest, safetensors' 2>/dev/null ||
    { echo "Python with numpy, pytest and safetensors is absent" && exit 77; }
SBDM_LIBRARY=$1/lib/libsbdm.so python3 -B -m pytest -q -p no:cacheprovider "$(dirname "$0")/test_safetensors.py"
