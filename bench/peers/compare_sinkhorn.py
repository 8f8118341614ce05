"""Time to one marginal error, which is measured the same way for every solver: in double precision,
on the plan that its potentials give. A solver that misses it is shown with the error it reached."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import jax
import numpy as np
import ot
import regot
import torch
from geomloss import SamplesLoss
from harness import BUILD, bench, best_time
from numpy.typing import NDArray
from ott.geometry.pointcloud import PointCloud
from ott.problems.linear.linear_problem import LinearProblem
from ott.solvers.linear import acceleration, sinkhorn
from plot import OURS, Times, plot
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

Array = NDArray[Any]
Timed = tuple[float, Array]  # seconds, and the target's potential
SLACK = 2  # a peer's own stopping rule is in another norm or precision


@dataclass(frozen=True)
class Problem:
    name: str
    x: Array
    y: Array
    eps: float
    tolerance: float


def problem(rows: int, columns: int, relative_eps: float, tolerance: float) -> Problem:
    """A Gaussian cloud against a uniform box."""
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(rows, columns)), rng.uniform(-1, 2, (rows, columns))
    mean_cost = x.var(0).sum() + y.var(0).sum() + ((x.mean(0) - y.mean(0)) ** 2).sum()
    name = f"{rows:,} points, {columns}-D, ε {100 * relative_eps:g}%"
    kind = np.float32 if tolerance >= 1e-5 else np.float64
    return Problem(name, x.astype(kind), y.astype(kind), float(relative_eps * mean_cost), tolerance)


def marginal_error(p: Problem, g: Array) -> float:
    """Of the columns, once the rows are made exact."""
    sums = np.zeros(len(p.y))
    for first in range(0, len(p.x), 256):
        z = (g.astype(float) - cdist(p.x[first : first + 256], p.y, "sqeuclidean")) / p.eps
        sums += np.exp(z - logsumexp(z, axis=1, keepdims=True)).sum(0) / len(p.x)
    return float(np.abs(sums - 1 / len(p.y)).sum())


def ours(p: Problem) -> Timed:
    runs = [bench("sinkhorn", x=p.x, y=p.y, eps=p.eps, tol=p.tolerance) for _ in range(3)]
    return min(run["seconds"] for run in runs), runs[0]["g"]


def pot_in(p: Problem, kind: torch.dtype) -> Timed:
    x, y = torch.tensor(p.x, dtype=kind), torch.tensor(p.y, dtype=kind)
    a = torch.full((len(x),), 1 / len(x), dtype=kind)
    stop = p.tolerance / len(x) ** 0.5
    seconds, (_, log) = best_time(
        lambda: ot.sinkhorn(a, a, ot.dist(x, y), p.eps, numItermax=3000, stopThr=stop, log=True)
    )
    return seconds, p.eps * np.log(log["v"].numpy().astype(float))


def pot(p: Problem) -> Timed:
    """In single precision where that does not underflow."""
    single = pot_in(p, torch.float32)
    works = marginal_error(p, single[1]) <= SLACK * p.tolerance
    return single if works else pot_in(p, torch.float64)


def ott(p: Problem) -> Timed:
    momentum = acceleration.Momentum(start=20)
    solver = sinkhorn.Sinkhorn(threshold=p.tolerance, max_iterations=3000, momentum=momentum)
    solve = jax.jit(lambda x, y: solver(LinearProblem(PointCloud(x, y, epsilon=p.eps))).g)
    compiled = solve.lower(p.x, p.y).compile()
    return best_time(lambda: np.asarray(compiled(p.x, p.y)))


def regot_solver(p: Problem) -> Timed:
    """By its sparse Newton method: its two quasi-Newton ones stop short of the tolerance here."""
    a = np.full(len(p.x), 1 / len(p.x))

    def solve() -> Array:
        cost = np.asfortranarray(cdist(p.x, p.y, "sqeuclidean"))
        stop = p.tolerance / (2 * len(a)) ** 0.5
        result = regot.sinkhorn_ssns(cost, a, a, p.eps, tol=stop)
        column = result.plan.argmax(axis=0), np.arange(len(a))
        # It returns a plan, so g comes from each column's largest entry and that row's potential.
        f = p.eps * np.log(result.plan[:, 0]) + cost[:, 0]
        return np.asarray(p.eps * np.log(result.plan[column]) + cost[column] - f[column[0]])

    return best_time(solve)


def geomloss(p: Problem) -> Timed:
    """It has no tolerance, so libsbdm is asked for the error that it reaches."""
    x, y = torch.from_numpy(p.x), torch.from_numpy(p.y)
    loss = SamplesLoss(
        blur=(p.eps / 2) ** 0.5, scaling=0.9, backend="multiscale", potentials=True, debias=False
    )
    loss(x[:500], y[:500])  # compiles its kernels
    return best_time(lambda: 2 * loss(x, y)[1].numpy().ravel())


def report(times: Times, p: Problem, solver: str, timed: Timed) -> float:
    """Prints a row of the table, and gives the error reached."""
    times.setdefault(p.name, {})[solver] = timed[0]
    error = marginal_error(p, timed[1])
    verdict = "" if error <= SLACK * p.tolerance else " (missed)"
    print(f"| {p.name} | {solver} | {timed[0]:.3g} | {error:.1e}{verdict} |", flush=True)
    return error


def main() -> None:
    warnings.simplefilter("ignore")
    times: Times = {}
    print("| Problem | Solver | Seconds | Error |\n| --- | --- | --- | --- |")
    for shape in (256, 2, 0.01), (4096, 2, 0.01), (4096, 50, 0.01), (4096, 784, 0.05):
        p = problem(*shape, tolerance=1e-4)
        for solver, solve in (OURS, ours), ("POT", pot), ("OTT-JAX", ott):
            report(times, p, solver, solve(p))

    p = problem(1000, 2, 0.01, tolerance=1e-8)
    report(times, p, OURS, ours(p))
    report(times, p, "RegOT", regot_solver(p))

    p = problem(20000, 3, 0.01, tolerance=1)
    p = replace(p, tolerance=report(times, p, "GeomLoss", geomloss(p)))
    report(times, p, OURS, ours(p))
    plot(times, "Entropic transport", BUILD / "peers-sinkhorn.png")


if __name__ == "__main__":
    main()
