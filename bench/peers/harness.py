"""Runs sbdm-bench, and times a peer."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

BUILD = Path(__file__).parents[2] / "build"
PROGRAM = BUILD / "bench/sbdm-bench"


def bench(command: str, **options: Any) -> dict[str, Any]:
    """The figures and arrays of one run. Options that are arrays go through files."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        words = [str(PROGRAM), command, f"--out={out}"]
        for name, value in options.items():
            if isinstance(value, np.ndarray):
                np.save(path := Path(folder, f"{name}.npy"), value)
            words.append(f"--{name}={path if isinstance(value, np.ndarray) else value}")
        printed = subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout
        return {**json.loads(printed), **{p.stem: np.load(p) for p in out.glob("*.npy")}}


def best_time[T](job: Callable[[], T], repeats: int = 4) -> tuple[float, T]:
    """The least seconds of a few runs, and a result. A slow job runs only once."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        if len(times) == repeats or sum(times) > 3:
            return min(times), result
