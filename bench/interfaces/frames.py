"""Times the Python package on a large frame, and says how much of that is spent outside C."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import sbdm
from sbdm import _call


def customers(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    age = rng.integers(18, 80, rows)
    joined = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 999, rows), "D")
    towns = np.array([f"town {k}" for k in range(300)], object)
    return pd.DataFrame(
        {
            "age": age,
            "plan": np.where(age > 65, "senior", rng.choice(["basic", "plus"], rows)),
            "town": pd.Series(towns[rng.zipf(1.3, rows) % len(towns)], dtype=object),
            "tier": pd.Categorical(rng.choice(["gold", "silver", "bronze"], rows)),
            "active": rng.random(rows) < age / 100,
            "visits": pd.Series(rng.poisson(3, rows), dtype="Int64").mask(rng.random(rows) < 0.1),
            "joined": joined,
            "seen": (joined + pd.to_timedelta(rng.integers(0, 10**7, rows), "s")).tz_localize(
                "UTC"
            ),
            "spent": pd.Series(rng.gamma(2, age).round(2)).mask(rng.random(rows) < 0.1),
            "score": rng.normal(age / 20),
        }
    )


def report(name: str, job: Callable[[], Any]) -> None:
    run, inside = _call._run, 0.0

    def timed(*arguments: Any) -> None:
        nonlocal inside
        start = time.perf_counter()
        run(*arguments)
        inside += time.perf_counter() - start

    _call._run = timed  # type: ignore[assignment]
    start = time.perf_counter()
    job()
    whole = time.perf_counter() - start
    _call._run = run
    print(f"| {name} | {whole:.2f} | {whole - inside:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--steps", type=int, default=1000, help="of training; 0 is the default")
    arguments = parser.parse_args()
    rows, steps, made = arguments.rows, arguments.steps, customers(arguments.rows)
    print("| Job | Seconds | Outside C |\n| --- | --- | --- |")
    for library, frame in ("pandas", made), ("Polars", pl.from_pandas(made)):
        model = sbdm.Model()
        report(f"{library}: fit", partial(model.fit, frame, steps=steps))
        report(f"{library}: sample", partial(model.sample, rows))
        model.fit(frame, given=["plan", "joined"], steps=steps)
        report(f"{library}: sample, given", partial(model.sample, given=frame))
        model.fit(frame, imputer=True, steps=steps)
        report(f"{library}: impute", partial(model.impute, frame))


if __name__ == "__main__":
    main()
