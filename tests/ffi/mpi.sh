#!/usr/bin/env bash
# Builds the MPI examples against the libsbdm that is installed under PREFIX, and runs them.
set -euo pipefail
prefix=$(cd "${1:?usage: mpi.sh PREFIX}" && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)

if ! command -v mpicc >/dev/null || [[ $(mpirun --version 2>&1) != *"Open MPI"* ]]; then
    echo "skipped: Open MPI's mpicc and mpirun are not on PATH"
    exit 77
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# xargs undoes pkg-config's quoting.
for example in mpi mpi_transport; do
    pkg-config --cflags --libs sbdm |
        xargs mpicc -std=c11 -Wall -Wextra -Wpedantic -Werror -o "$work/$example" \
            "$root/docs/examples/$example.c"
done

# This machine alone: data goes through shared memory, control over loopback, and no ssh is needed.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
launch() {
    TMPDIR=$work mpirun -n "$1" --host localhost --oversubscribe --bind-to none --timeout 300 \
        --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
        --mca btl_vader_single_copy_mechanism none "$work/$2" "${@:3}"
}
launch 3 mpi
for ranks in 1 2 3; do
    launch "$ranks" mpi_transport
done
launch 3 mpi_transport cancel
launch 3 mpi_transport fail
