#!/usr/bin/env bash
# Trains and runs the ONNX example against the libsbdm that is installed in PREFIX.
# ONNX_PREFIX is a conda environment with onnxruntime-cpp, pytorch-cpu, onnx and onnxscript.
set -euo pipefail
prefix=$(realpath "${1:?usage: onnx.sh PREFIX}")
example=$(realpath "$(dirname "$0")/../../docs/examples/onnx")
compiler=${CXX:-c++}

if [[ ! -x ${ONNX_PREFIX:-}/bin/python || ! -e ${ONNX_PREFIX:-}/lib/libonnxruntime.so ]] ||
    ! command -v "$compiler" >/dev/null; then
    echo "Skipped: this needs a C++ compiler, and ONNX Runtime and PyTorch in ONNX_PREFIX."
    exit 77
fi
onnx=$(realpath "$ONNX_PREFIX")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

read -ra sbdm < <(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs sbdm)
"$compiler" -std=c++17 -Wall -Wextra -Wshadow -Wpedantic -Werror "$example/sample.cpp" -o sample \
    -isystem "$onnx/include/onnxruntime/core/session" "${sbdm[@]}" -L"$onnx/lib" -lonnxruntime \
    -Wl,-rpath,"$prefix/lib:$onnx/lib"

TMPDIR=$work "$onnx/bin/python" -I "$example/train.py" score.onnx
./sample score.onnx
