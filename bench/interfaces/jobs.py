"""The jobs of compare.py, in Python."""

import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import sbdm
from scipy.spatial.distance import cdist

folder, n, d = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
FEW, STEPS, EPSILON, GRID_EPSILON = min(n, 1000), 200, 0.05 * d, 0.002
PART = 30  # points in each of many problems


def load(name: str, *shape: int) -> np.ndarray:
    return np.fromfile(f"{folder}/{name}").reshape(shape)


x, y, holes = load("x", n, d), load("y", n, d), load("holes", n, d)
times, cost, blurred = load("times", n), load("cost", n, FEW), load("blurred", n, d)
parts = [[cloud[k : k + PART] for k in range(0, n - PART + 1, PART)] for cloud in (x, y)]
images = load("images", 2, math.isqrt(n), -1)
model, plan, solver = sbdm.Model(), sbdm.Plan(), sbdm.Sinkhorn()
posterior = sbdm.Posterior(route="likelihood")
normal = sbdm.Model.pretrained(lambda batch: -batch.inputs, d, form="score")
kept: dict[str, Any] = {}


def keep(name: str, value: Any) -> Any:
    kept[name] = value
    return value


JOBS: dict[str, Callable[[], Any]] = {
    "fit": lambda: model.fit(x, steps=STEPS).training.best_loss,
    "sample": lambda: model.sample(n, seed=0),
    "sample_one": lambda: model.sample(1, seed=0),
    "log_density": lambda: model.log_density(x),
    "score": lambda: model.score(x, time=0.1),
    "encode": lambda: model.encode(x),
    "decode": lambda: model.decode(y),
    "budget": lambda: model.error_budget(x, [3, 1, 0.3, 0.1, 0]).known_total,
    "to_bytes": lambda: keep("bytes", model.to_bytes())[0],
    "from_bytes": lambda: sbdm.Model.load(kept["bytes"]).dimension,
    "fit_given": lambda: model.fit(x, y, steps=STEPS).training.best_loss,
    "sample_given": lambda: model.sample(given=y, seed=0),
    "calibration": lambda: model.calibration(x, y, draws=10, seed=0).worst_distance,
    "fit_posterior": lambda: posterior.fit(x, blurred, steps=STEPS).report.prior_components,
    "infer": lambda: posterior.sample(n, blurred[:1], seed=0),
    "fit_imputer": lambda: model.fit(holes, imputer=True, steps=STEPS).training.best_loss,
    "impute": lambda: model.impute(holes, seed=0),
    "solve": lambda: solver.solve(x, y, EPSILON).result.objective,
    "dense_plan": lambda: solver.plan(0, FEW),
    "entries": lambda: solver.sparse_plan(0.001).nnz,
    "best_partners": lambda: solver.best_partners(3)[1],
    "apply": lambda: solver.apply(y),
    "draw_pairs": lambda: solver.draw_pairs(n, seed=0)[1],
    "map": lambda: solver.map(y),
    "gradient": lambda: solver.gradient(),
    "divergence": lambda: sbdm.Sinkhorn().solve(x, y, EPSILON).divergence(),
    "solve_cost": lambda: solver.solve_cost(cost, EPSILON).result.objective,
    "own_cost": lambda: (
        (
            solver.solve(x, y[:FEW], EPSILON, cost=lambda a, b: cdist(a, b, "chebyshev"))
        ).result.objective
    ),
    "exact": lambda: solver.solve(x, y, 0, gap=0.001).result.upper_bound,
    "partial": lambda: solver.solve(x, y, EPSILON, mass=0.7).result.objective,
    "many": lambda: sbdm.solve_many(parts[0], parts[1], EPSILON)[0].objective,
    "align": lambda: solver.align(x[:FEW], y[:FEW], 0).result.transport_cost,
    "grid": lambda: solver.solve_grid(images[0], images[1], GRID_EPSILON).result.objective,
    "barycentre": lambda: sbdm.barycentre(images, GRID_EPSILON),
    "fit_plan": lambda: plan.fit(x, y, steps=STEPS).report.partners,
    "transport": lambda: plan.transport(x, seed=0),
    "drift": lambda: plan.drift(x, 0.5),
    "fates": lambda: plan.fates(x, y, times, draws=10, seed=0).probabilities,
    "refine": lambda: plan.refine(steps=STEPS) and plan.report.rounds,
    "fit_course": lambda: plan.fit_course(x, times, steps=STEPS).report.partners,
    "fit_mixture": lambda: keep("mixture", sbdm.Mixture.fit(x, components=5)).components,
    "mixture_density": lambda: kept["mixture"].log_density(x),
    "own_score": lambda: normal.sample(n, seed=0),
    "langevin": lambda: (
        (
            sbdm.langevin(
                lambda p: (np.einsum("ij,ij->i", p, p) / 2, p), x, 10, warm_up=100, seed=0
            )
        ).step_size
    ),
    "tempering": lambda: (
        sbdm.tempering(lambda p: np.einsum("ij,ij->i", p, p) / 2, x, n, seed=0).log_evidence
    ),
    "paths": lambda: sbdm.ornstein_uhlenbeck(x, np.arange(10.0), keep="path", seed=0),
    "noise": lambda: sbdm.normal_noise((n, d), seed=0),
    "energy": lambda: sbdm.energy_distance(x, y),
    "sliced": lambda: sbdm.sliced_wasserstein(x, y),
    "compare": lambda: sbdm.compare(x, blurred).detection_auc,
}

for line in sys.stdin:
    name, repeats = line.split()
    start = time.perf_counter()
    for _ in range(int(repeats)):
        result = JOBS[name]()
    print((time.perf_counter() - start) / int(repeats), np.ravel(result)[0], flush=True)
