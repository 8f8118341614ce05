import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import sbdm
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def squared(x, y):
    return cdist(x, y, "sqeuclidean")


def test_the_plan_has_its_closed_form_and_marginals(clouds):
    x, y = clouds
    solver = sbdm.Sinkhorn().solve(x, y, 0.5, tolerance=1e-10)
    plan, f, g = solver.plan(), solver.potential(), solver.potential("target")
    assert np.allclose(plan, np.exp((f[:, None] + g - squared(x, y)) / 0.5) / 600)
    assert np.allclose(plan.sum(0), 1 / 20)
    assert np.allclose(solver.plan(-3), plan[-3:])
    assert np.allclose(solver.sparse_plan().toarray(), plan, atol=1e-7)
    assert np.allclose(solver.apply(x, "target"), plan.T @ x)
    assert np.allclose(solver.map(x[0]), 30 * plan[:1] @ y)
    assert np.allclose(solver.gradient(), 2 * (x / 30 - plan @ y))
    assert np.array_equal(solver.best_partners()[0][:, 0], plan.argmax(1))
    i, j = solver.draw_pairs(20_000, seed=0)
    assert squared(x, y)[i, j].mean() == pytest.approx(solver.result.transport_cost, rel=0.03)
    assert np.allclose(y[solver.draw_partners(4000, seed=0)].mean(1), solver.map(), atol=0.1)
    for clone in copy.copy(solver), pickle.loads(pickle.dumps(solver)):
        assert np.allclose(clone.plan(), plan)


def test_a_matrix_and_a_function_give_the_same_plan(clouds):
    plan = sbdm.Sinkhorn().solve(*clouds, 0.5).plan()
    assert np.allclose(sbdm.Sinkhorn().solve_cost(squared(*clouds), 0.5).plan(), plan, atol=1e-5)
    cost = sbdm.Cost(squared, lambda side, x, y, p: 2 * (p.sum(1)[:, None] * x - p @ y))
    solver = sbdm.Sinkhorn().solve(*clouds, 0.5, cost=cost)
    with pytest.raises(sbdm.InvalidArgumentError):
        solver.solve(*clouds, -1)
    assert np.allclose(solver.gradient(), 2 * (clouds[0] / 30 - plan @ clouds[1]), atol=1e-4)


def test_the_exact_limit_is_the_best_assignment(clouds):
    x, y = clouds[0][:20], clouds[1]
    solver = sbdm.Sinkhorn().solve(x, y, 0, gap=1e-9)
    assert np.array_equal(solver.sparse_plan().indices, linear_sum_assignment(squared(x, y))[1])


def test_the_last_iterate_is_readable(clouds):
    with pytest.raises(sbdm.NotConvergedError) as caught:
        sbdm.Sinkhorn().solve(*clouds, 1e-3, max_iterations=2)
    assert caught.value.partial.result.marginal_error > 1e-5


def test_grids_and_barycentres():
    axis = np.linspace(0, 1, 50)
    a, b, middle = (
        bump / bump.sum() for bump in np.exp(-200 * (axis - [[0.3], [0.7], [0.5]]) ** 2)
    )
    assert sbdm.Sinkhorn().solve_grid(a, b, 1e-3).divergence() == pytest.approx(0.16, rel=0.01)
    assert np.abs(sbdm.barycentre([a, b], 2e-3, debias=True) - middle).sum() < 0.03
    cost = (axis[:, None] - axis) ** 2
    assert sbdm.barycentre([a, b], 2e-3, cost=cost, weights=[3, 1]) @ axis == pytest.approx(
        0.4, abs=0.01
    )


def test_frames_in_another_order_are_refused(clouds):
    x = pd.DataFrame(clouds[0], columns=["u", "v"])
    with pytest.raises(sbdm.InvalidArgumentError, match="columns"):
        sbdm.Sinkhorn().solve(x, x[["v", "u"]], 1)


def test_ranks_sum_through_the_callback(rng):
    x, sums = rng.normal(size=(40, 5)), []
    with sbdm.settings(ranks=sbdm.Ranks(0, 2, lambda values: sums.append(values) or 1 / 0)):
        pytest.raises(ZeroDivisionError, sbdm.Sinkhorn().solve, x, x + 1, 1)
    assert sums


def test_many_problems_have_the_results_of_each(rng):
    xs, ys = ([rng.normal(size=(n, 3)) for n in sizes] for sizes in ((5, 40, 9), (7, 30, 9)))
    weights = [np.arange(len(x)) / np.arange(len(x)).sum() for x in xs]
    results = sbdm.solve_many([x[::-1] for x in xs], ys, 0.5, source_weights=weights)
    for x, y, a, result in zip(xs, ys, weights, results, strict=True):
        assert result == sbdm.Sinkhorn().solve(x[::-1], y, 0.5, source_weights=a).result
    assert sbdm.solve_many([], [], 1) == []
    with pytest.raises(sbdm.InvalidArgumentError, match="3 sources, but 2 targets"):
        sbdm.solve_many(xs, ys[:2], 1)
    with pytest.raises(sbdm.NotConvergedError, match="problem 0") as caught:
        sbdm.solve_many(xs, ys, 1e-3, max_iterations=2)
    assert len(caught.value.partial) == 3


def test_a_turned_copy_is_aligned(clouds, rng):
    x, order = clouds[0], rng.permutation(30)
    y = x[order] @ [[0.6, 0, 0.8], [0.8, 0, -0.6]]
    by_costs = sbdm.Sinkhorn().align_costs(squared(x, x) ** 0.5, squared(y, y) ** 0.5, 0)
    for solver in sbdm.Sinkhorn().align(x, y, 0), by_costs:
        assert np.array_equal(solver.sparse_plan().indices, order.argsort())
    fused = sbdm.Sinkhorn().align(x, y, 0, features=(x, x[order] + 1), alpha=0.25)
    assert fused.result.transport_cost == pytest.approx(1.5)
    with pytest.raises(sbdm.InvalidArgumentError, match="features"):
        sbdm.Sinkhorn().align(x, y, 0, alpha=0.5)
