#!/usr/bin/env bash
# Runs the Rust crate's tests against the libsbdm that is installed under PREFIX, and fails if they
# leave an exported function uncalled.
set -euo pipefail
prefix=$(cd "${1:?usage: rust.sh PREFIX}" && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)

uncalled_on_purpose=(
    # Matrix and MatrixMut build the view, with any stride.
    sbdm_{input,output}_{f32,f64,column_major}
    # These only set the size, as the struct's Default does.
    sbdm_{approximator,batch,column,field,potential,rows,shape}_init
    # dfm_plan_field does all that it does.
    dfm_plan_drift
    # A callback returns its error, even from a slot with no context.
    sbdm_context_fail
)

if ! command -v cargo >/dev/null; then
    echo "skipped: cargo is not on PATH"
    exit 77
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0
export RUSTFLAGS="-D warnings" RUSTDOCFLAGS="-D warnings"

cargo_test() {
    cargo test --quiet --locked --offline --manifest-path "$root/bindings/rust/Cargo.toml" "$@"
}

if ! getconf GNU_LIBC_VERSION &>/dev/null || [[ $(rustc -C help) != *relro-level* ]]; then
    echo "calls are not traced: that needs glibc, and Rust 1.79 or later"
    cargo_test
    exit
fi

# With partial RELRO, the dynamic linker binds a function at its first call, and can log that.
RUSTFLAGS+=" -C relro-level=partial"

# NAME, and then arguments for the tests. Lists the functions that they bind in $work/NAME.
trace() {
    local runner="['env', 'LD_DEBUG=bindings', 'LD_DEBUG_OUTPUT=$work/$1.log']"
    cargo_test --tests --config "target.'cfg(all())'.runner = $runner" -- "${@:2}"
    # Threads may share a line of the log. The library's calls to itself do not count.
    grep -ho "/deps/[^/ ]* \[0\] to [^\`]*/libsbdm\.[^\`]*\`[^']*" "$work/$1".log.* |
        cut -d '`' -f 2 | sort -u >"$work/$1" || true
}

failures=0
complain() {
    [[ -z $2 ]] && return
    printf '%s:\n%s\n' "$1" "$2" >&2
    failures=1
}

trace called
trace listed --list >/dev/null
cargo_test --doc

nm -D --defined-only "$prefix/lib/libsbdm.so" | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }' |
    sort | comm -23 - "$work/called" >"$work/uncalled"
printf '%s\n' "${uncalled_on_purpose[@]}" | sort >"$work/excused"
complain "No test calls" "$(comm -23 "$work/uncalled" "$work/excused")"
complain "These need no exception" "$(comm -13 "$work/uncalled" "$work/excused")"
complain "These are bound with no call, as when an address is taken, so the trace cannot judge them" \
    "$(cat "$work/listed")"
exit $failures
