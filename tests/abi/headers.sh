#!/usr/bin/env bash
# Compiles each public header alone, as C99 and as C++11. With `msvc`, as clang-cl does for Windows.
set -euo pipefail
include=$(dirname "$0")/../../include
flags=(-Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only)
languages=("cc -x c -std=c99" "c++ -x c++ -std=c++11")
if [[ ${1:-} == msvc ]]; then
    # Clang takes GNU attributes even in this mode, and MSVC does not.
    flags=(--driver-mode=cl --target=x86_64-pc-windows-msvc /W4 /WX /Zs /clang:-ffreestanding /clang:-pedantic
        "-D__attribute__(x)=@")
    languages=("clang /TC" "clang /TP")
fi
command -v "${languages[1]%% *}" >/dev/null || { echo "no C++ compiler" && exit 77; }
for header in "$include"/sbdm/*.h; do
    for language in "${languages[@]}"; do
        printf '#include <sbdm/%s>\ntypedef int not_empty;\n' "${header##*/}" | $language -I "$include" "${flags[@]}" -
    done
done
