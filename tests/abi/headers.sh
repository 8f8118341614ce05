#!/usr/bin/env bash
# Compiles each public header alone, as C99 and as C++11.
set -euo pipefail
include=$(dirname "$0")/../../include
command -v c++ >/dev/null || { echo "no C++ compiler" && exit 77; }
for header in "$include"/sbdm/*.h; do
    for language in "cc -x c -std=c99" "c++ -x c++ -std=c++11"; do
        printf '#include <sbdm/%s>\ntypedef int not_empty;\n' "${header##*/}" |
            $language -I "$include" -Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only -
    done
done
