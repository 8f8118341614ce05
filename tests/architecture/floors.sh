#!/usr/bin/env bash
# No folder of lib/ includes another that is not on a lower floor, as docs/architecture.md has them.
set -euo pipefail
cd "$(dirname "$0")/../.."
grep -ro '^#include "[a-z]*/' lib | sed 's|^lib/\([a-z]*\)/\(.*\):#include "\(.*\)/|\1 \3 \2|' |
    awk -F '[ |`/,]+' '
        NR == FNR { if ($2 ~ /^[0-9]$/) for (i = 3; index($0, "`" $i "/`"); i++) floor[$i] = $2; next }
        $1 != $2 && !($2 in floor && floor[$2] < floor[$1]) { print "lib/" $1 "/" $3 " includes " $2; bad = 1 }
        END { exit bad }' docs/architecture.md -

# tsort fails on a circle of includes, and names it.
grep -ro '^#include "[a-z_0-9/]*\.h"' lib | sed 's|^lib/\(.*\):#include "\(.*\)"|\1 \2|' | tsort >/dev/null

# Outside lib/core/os/, every header is ISO C's, a compiler's, a dependency's or our own.
iso='assert|ctype|errno|fenv|float|inttypes|limits|math|std[a-z]*|string'
if grep -rn --include='*.[ch]' '^#include <' lib |
    grep -Ev "^lib/core/os/|<($iso|immintrin|arm_neon|cblas|cJSON|zlib|sbdm/[a-z_]*)\.h>"; then
    echo "Only lib/core/os/ may call the operating system." && exit 1
fi
