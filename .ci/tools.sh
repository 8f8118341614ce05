# shellcheck shell=bash
# The tools of CI, beyond what ./run installs. Those from conda-forge are kept between runs.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/sbdm-ci
export PATH=$tools/python/bin:$PATH:$tools/julia/bin:$tools/rust/bin
export ONNX_PREFIX=$tools/onnx

from_conda_forge() {
    [[ -f $tools/$1/installed ]] && return
    micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}" >/dev/null
    touch "$tools/$1/installed"
}

install_tools() {
    dpkg --add-architecture arm64
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        git g++ cmake clang clang-format clang-tidy libclang-rt-dev shellcheck abigail-tools \
        locales libopenblas0-pthread libopenblas0-serial libopenmpi-dev openmpi-bin \
        qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
        {libopenblas-serial-dev,libcmocka-dev,libcjson-dev,zlib1g-dev,libpng-dev}:arm64 >/dev/null
    localedef -i de_DE -f UTF-8 de_DE.UTF-8
    from_conda_forge python python=3.12 numpy pytest safetensors ruff mypy
    from_conda_forge rust rust
    from_conda_forge julia julia=1.12
    from_conda_forge onnx python=3.12 "onnxruntime-cpp=1.24.2=*cpu*" pytorch-cpu=2.10 onnx=1.21 onnxscript=0.5
}
