"""Times every job through C, Python, Rust and Julia, on the same arrays.

Each language has a program here that takes a folder of arrays, and their rows and columns. For
each line "JOB REPEATS" that it reads, it prints the mean seconds and the first value of the result.
The languages take turns, so that a busy host slows all alike. A row says so if their values
differ, as a plan's may where Python has loaded another BLAS.
"""

import argparse
import contextlib
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build"
SIZES = ["60x3", "3000x7", "30000x7"]
FEW = 1000  # the rows of one side, where a job holds or calls back for every pair
TURN_SECONDS = 0.1  # a quick job is repeated for so long, which hides the clock and the pipe
JOB_SECONDS = 4.0  # for each language, after which it takes no more turns
MOST_TURNS = 5
# Each group's first job makes what the others read.
GROUPS = {
    "model": "fit sample sample_one log_density score encode decode budget to_bytes from_bytes",
    "conditional": "fit_given sample_given calibration",
    "posterior": "fit_posterior infer",
    "imputer": "fit_imputer impute",
    "sinkhorn": "solve dense_plan entries best_partners apply draw_pairs map gradient divergence",
    "costs": "solve_cost own_cost exact partial many align grid barycentre",
    "plan": "fit_plan transport drift fates refine fit_course",
    "mixture": "fit_mixture mixture_density",
    "parts": "own_score langevin tempering paths noise energy sliced compare",
}


def write_arrays(folder: Path, rows: int, columns: int, seed: int) -> None:
    """Skewed, correlated clusters, as contiguous float64."""
    rng = np.random.default_rng(seed)

    def cloud() -> np.ndarray:
        mixing = np.eye(columns) + rng.normal(size=(columns, columns)) / (2 * columns**0.5)
        centres = rng.normal(size=(5, columns))[rng.integers(5, size=rows)]
        return np.asarray(centres + (rng.gamma(4, 0.25, (rows, columns)) - 1) @ mixing)

    x, y, side = cloud(), cloud(), math.isqrt(rows)
    axis = np.linspace(0, 1, side)
    images = np.stack([np.exp(-np.hypot(axis - c, axis[:, None] - c) / 0.1) for c in (0.3, 0.6)])
    arrays = {
        "x": x,
        "y": y,
        "times": np.arange(rows) % 3.0,
        "holes": np.where(rng.random(x.shape) < 0.15, np.nan, x),
        "blurred": x + 0.3 * rng.normal(size=x.shape),
        "cost": (x**2).sum(1)[:, None] + (y[:FEW] ** 2).sum(1) - 2 * x @ y[:FEW].T,
        "images": images / images.sum((1, 2), keepdims=True),
    }
    for name, array in arrays.items():
        array.tofile(folder / name)


def build() -> dict[str, list[str | Path]]:
    os.environ |= {
        "SBDM_LIBRARY": str(BUILD / "lib/libsbdm.so"),
        "LD_LIBRARY_PATH": str(BUILD / "lib"),
        "PKG_CONFIG_PATH": str(BUILD / "meson-uninstalled"),
        "PYTHONPATH": str(ROOT / "bindings/python"),
        "CARGO_TARGET_DIR": str(BUILD / "cargo"),
        "JULIA_LOAD_PATH": f"{ROOT / 'bindings/julia'}:@stdlib",
    }
    subprocess.run(["ninja", "--quiet", "-C", BUILD, "bench/interface-jobs"], check=True)
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=HERE, check=True)
    return {
        "C": [BUILD / "bench/interface-jobs"],
        "Python": [sys.executable, "-B", HERE / "jobs.py"],
        "Rust": [BUILD / "cargo/release/jobs"],
        "Julia": ["julia", "--startup-file=no", HERE / "jobs.jl"],
    }


def ask(program: "subprocess.Popen[str]", job: str, repeats: int) -> tuple[float, float]:
    assert program.stdin and program.stdout
    print(job, repeats, file=program.stdin, flush=True)
    seconds, value = map(float, program.stdout.readline().split())
    return seconds, value


def compare(programs: dict[str, "subprocess.Popen[str]"], job: str) -> str:
    first = {name: ask(program, job, 1) for name, program in programs.items()}
    agree = np.allclose(
        [value for _, value in first.values()], first["C"][1], rtol=1e-3, atol=0, equal_nan=True
    )
    least = {name: seconds for name, (seconds, _) in first.items()}
    for _ in range(max(1, min(MOST_TURNS, int(JOB_SECONDS / least["C"])))):
        for name, program in programs.items():
            repeats = math.ceil(TURN_SECONDS / max(least.values()))
            least[name] = min(least[name], ask(program, job, repeats)[0])
    own, *others = least.values()
    ratios = " | ".join(f"{seconds / own:.2f}" for seconds in others)
    return f"| {job}{'' if agree else ' (values differ)'} | {1e3 * own:.4g} | {ratios} |"


def table(
    commands: dict[str, list[str | Path]], size: str, groups: list[str], seed: int
) -> Iterator[str]:
    rows, columns = size.split("x")
    yield f"\n| {rows} × {columns} | C, in ms | {' | '.join(list(commands)[1:])} |"
    yield "| --- " * (len(commands) + 1) + "|"
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        write_arrays(Path(folder), int(rows), int(columns), seed)
        programs = {}
        for name, command in commands.items():
            words, pipe = [*command, folder, rows, columns], subprocess.PIPE
            program = subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True)
            programs[name] = stack.enter_context(program)
        for job in " ".join(GROUPS[group] for group in groups).split():
            yield compare(programs, job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, metavar="ROWSxCOLUMNS")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--seed", type=int, default=0)
    arguments, commands = parser.parse_args(), build()
    for size in arguments.sizes:
        for line in table(commands, size, arguments.groups, arguments.seed):
            print(line, flush=True)


if __name__ == "__main__":
    main()
