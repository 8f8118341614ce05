# shellcheck shell=bash
# The tools of CI, beyond what ./run installs. Those that apt-get does not install are kept between runs.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/sbdm-ci
export PATH=$tools/python/bin:$PATH:$tools/julia/bin:$tools/rust/bin
export ONNX_PREFIX=$tools/onnx SBDM_PYTHON=$tools/python-package/bin/python

from_conda_forge() {
    [[ -f $tools/$1/installed ]] && return
    micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}" >/dev/null
    touch "$tools/$1/installed"
}

# NAME, and then arguments for pip.
from_pypi() {
    [[ -f $tools/$1/installed ]] && return
    "$tools/cross/bin/pip" install -q --disable-pip-version-check --only-binary :all: "${@:2}"
    touch "$tools/$1/installed"
}

# Debian builds neither cJSON nor cmocka for the other platforms, but has their sources.
fetch_sources() (
    [[ -f $tools/sources/installed ]] && exit
    rm -rf "$tools/sources"
    mkdir -p "$tools/sources/lists/partial"
    cd "$tools/sources" || exit
    # shellcheck disable=SC2016  # apt-get expands these
    apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
        'Label: Debian' 'Codename: bookworm' | sort -u >debian.list
    options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD" -o "Dir::State::Lists=$PWD/lists"
        -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
    apt-get "${options[@]}" update
    apt-get "${options[@]}" source cjson cmocka >/dev/null
    touch installed
)

install_cross_tools() {
    fetch_sources
    [[ -f $tools/cross/installed ]] || "$tools/python/bin/python" -m venv "$tools/cross"
    from_pypi cross ziglang==0.13.0 meson==1.13.1 # Debian's Meson does not know Zig's linker
    for platform in windows:win_amd64 macos:macosx_14_0_arm64 musl:musllinux_1_2_x86_64; do
        from_pypi "openblas-${platform%:*}" --target "$tools/openblas-${platform%:*}" --platform "${platform#*:}" \
            'scipy-openblas32==0.3.*'
    done
    from_conda_forge zlib-macos --platform osx-arm64 zlib
}

install_wheel_tools() {
    [[ -f $tools/wheel/installed ]] && return
    "$tools/python/bin/python" -m venv "$tools/wheel"
    "$tools/wheel/bin/pip" install -q --disable-pip-version-check auditwheel patchelf wheel
    touch "$tools/wheel/installed"
}

install_tools() {
    dpkg --add-architecture arm64
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        git g++ cmake clang clang-format clang-tidy libclang-rt-dev shellcheck abigail-tools \
        locales libopenblas0-pthread libopenblas0-serial libopenmpi-dev openmpi-bin \
        libjansson-dev libjson-c-dev libopenblas64-pthread-dev \
        dpkg-dev gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev wine wine64 \
        qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
        {libopenblas-serial-dev,libcmocka-dev,libcjson-dev,zlib1g-dev,libpng-dev}:arm64 >/dev/null
    localedef -i de_DE -f UTF-8 de_DE.UTF-8
    from_conda_forge python python=3.12 numpy pytest safetensors ruff mypy
    from_conda_forge rust rust
    from_conda_forge julia julia=1.12
    from_conda_forge julia-lts julia=1.10
    from_conda_forge onnx python=3.12 "onnxruntime-cpp=1.24.2=*cpu*" pytorch-cpu=2.10 onnx=1.21 onnxscript=0.5
    from_conda_forge python-package python=3.12 pytorch-cpu=2.10 numpy cffi narwhals tqdm pandas polars pyarrow \
        scipy matplotlib-base pytest safetensors mypy
    install_wheel_tools
    install_cross_tools
}
