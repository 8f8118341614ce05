"""The exact limit and Gromov-Wasserstein, through Python. Each row has the value that the solver
minimises, recomputed from its plan."""

import warnings
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import ot
import sbdm
from harness import best_time
from numpy.typing import NDArray
from ott.geometry.geometry import Geometry
from ott.problems.quadratic.quadratic_problem import QuadraticProblem
from ott.solvers.linear.sinkhorn import Sinkhorn
from ott.solvers.quadratic.gromov_wasserstein import GromovWasserstein
from plot import OURS
from scipy.sparse.csgraph import dijkstra
from sklearn.neighbors import kneighbors_graph

Array = NDArray[Any]
GAP = 1e-6


def report(
    name: str, value: Callable[[Array], float], solves: dict[str, Callable[[], Any]]
) -> None:
    for solver, solve in solves.items():
        seconds, solved = best_time(solve)
        plan = solved.plan() if isinstance(solved, sbdm.Sinkhorn) else np.asarray(solved, float)
        print(f"| {name} | {solver} | {seconds:.3g} | {value(plan):.6g} |", flush=True)


def distortion(first: Array, second: Array, plan: Array) -> float:
    a, b = plan.sum(1), plan.sum(0)
    return float(a @ first**2 @ a + b @ second**2 @ b - 2 * (first @ plan @ second * plan).sum())


def spiral(rng: np.random.Generator, count: int, columns: int) -> Array:
    """A rolled sheet, turned at random into that many columns."""
    angle, height = 3 + 6 * rng.random(count), 10 * rng.random(count)
    turn = np.linalg.qr(rng.normal(size=(columns, 3)))[0]
    return np.asarray(np.c_[angle * np.cos(angle), angle * np.sin(angle), height] @ turn.T / 7)


def exact(rng: np.random.Generator, count: int, columns: int, mass: float) -> None:
    x, y = rng.normal(size=(count, columns)), rng.uniform(-1, 2, (count, columns))
    a = np.full(count, 1 / count)

    def theirs() -> Any:
        if mass:
            return ot.partial.partial_wasserstein(a, a, ot.dist(x, y), mass, numItermax=10**9)
        return ot.emd(a, a, ot.dist(x, y), numItermax=10**9)

    report(
        f"exact, {count:,} points in {columns}-D, mass {mass or 1}",
        lambda plan: float((plan * ot.dist(x, y)).sum()),
        {OURS: lambda: sbdm.Sinkhorn().solve(x, y, 0, gap=GAP, mass=mass), "POT": theirs},
    )


def shapes(rng: np.random.Generator, count: int) -> None:
    x, y = spiral(rng, count, 3), spiral(rng, count, 6)
    report(
        f"Gromov-Wasserstein, {count:,} points, ε = 0",
        lambda plan: distortion(ot.dist(x), ot.dist(y), plan),
        {
            OURS: lambda: sbdm.Sinkhorn().align(x, y, 0),
            "POT": lambda: ot.gromov.gromov_wasserstein(ot.dist(x), ot.dist(y)),
        },
    )


def graphs(rng: np.random.Generator, count: int, epsilon: float) -> None:
    hops = [dijkstra(kneighbors_graph(spiral(rng, count, 3), 12), directed=False) for _ in "ab"]
    first, second = (h / h.max() for h in hops)
    solver = GromovWasserstein(Sinkhorn(), epsilon=epsilon / 2)  # its cost is half the gradient
    solve = jax.jit(lambda a, b: solver(QuadraticProblem(Geometry(a), Geometry(b))).matrix)
    compiled = solve.lower(first, second).compile()
    report(
        f"Gromov-Wasserstein, graphs of {count:,} nodes, ε = {epsilon}",
        lambda plan: distortion(first, second, plan),
        {
            OURS: lambda: sbdm.Sinkhorn().align_costs(first, second, epsilon),
            "OTT-JAX": lambda: np.asarray(compiled(first, second)),
        },
    )


def main() -> None:
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    print("| Problem | Solver | Seconds | Value |\n| --- | --- | --- | --- |")
    for problem in (
        (30, 50, 0),
        (256, 2, 0),
        (256, 3000, 0),
        (4000, 2, 0),
        (4000, 50, 0),
        (1000, 2, 0.7),
    ):
        exact(rng, *problem)
    for count in 100, 2000:
        shapes(rng, count)
    graphs(rng, 1000, 2e-3)


if __name__ == "__main__":
    main()
