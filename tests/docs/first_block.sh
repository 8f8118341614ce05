#!/usr/bin/env bash
# Copies the first C block of a page into a file: first_block.sh PAGE FILE
set -euo pipefail
awk '/^```/ && inside { exit } inside { print } /^```c$/ { inside = 1 }' "$1" >"$2"
[[ -s $2 ]]
