import pickle

import numpy as np
import pandas as pd
import pytest
import sbdm


def test_a_shift_is_transported_both_ways(rng, tmp_path):
    x, y = rng.normal(size=(2, 1000, 2))
    plan = sbdm.Plan(method="gaussian", sigma=0.3).fit(x, y + 5)
    assert np.allclose(plan.transport(x, seed=0).mean(0), 5, atol=0.15)
    assert np.allclose(plan.transport(y + 5, [1, 0], seed=0).mean(0), 0, atol=0.15)
    assert np.allclose(plan.drift(x, 0.0).mean(0), 5, atol=0.15)
    moved = plan.transport_in_full(x[:7], [0, 0.5, 1], draws=4, keep="path", seed=0)
    assert np.allclose(moved.points[:, 3, 0], x[:7], atol=1e-5)
    assert np.array_equal(moved.weights, np.ones((7, 4, 3)))
    assert moved.energy.mean() == pytest.approx(50, rel=0.1)
    plan.save(tmp_path / "plan")
    for clone in sbdm.load(tmp_path / "plan"), pickle.loads(pickle.dumps(plan)):
        assert np.array_equal(clone.transport(x[0], seed=1), plan.transport(x[0], seed=1))
        assert clone.fit(x, y).report.sigma == 0.3


def test_a_course_keeps_text_labels_apart(rng):
    times, labels = np.repeat([0, 2, 5], 200), np.tile(["up", "down"], 300)
    points = rng.normal(np.where(labels == "up", times, -times), 0.3)
    plan = sbdm.Plan().fit_course(points, times, labels=labels, steps=10)
    assert list(plan.times) == [0, 2, 5]
    assert plan.transport(points[:200], labels="down", seed=0).mean() == pytest.approx(-5, abs=0.3)
    with pytest.raises(sbdm.InvalidArgumentError, match="label 'flat'"):
        plan.transport([0], labels="flat")
    assert plan.training().steps <= 10 < plan.quality().rows
    assert plan.refine(steps=5).target_distance < 0.2


def test_drawn_pairs(rng):
    def draw(first, count):
        x = rng.normal(size=(count, 1))
        return x, x + 4

    plan = sbdm.Plan(sigma=0.1).fit_drawn(draw, 1, steps=10)
    assert np.allclose(plan.transport([-1, 1], deterministic=True)[:, 0], [3, 5], atol=0.2)


class Annotated:
    """What a plan reads of an AnnData."""

    def __init__(self, obs, points):
        self.obs, self.obsm, self.obs_names = obs, {"X_pca": points}, obs.index

    def __getitem__(self, mask):
        return Annotated(self.obs[mask], self.obsm["X_pca"][mask.to_numpy()])


def test_fates_of_annotated_cells(rng):
    days, sides = np.repeat([0, 2, 5], 300), np.tile([-1, 1], 450)
    obs = pd.DataFrame(
        {"day": pd.Categorical(days.astype(str)), "kind": np.where(sides > 0, "b", "a")}
    )
    cells = Annotated(obs, (3 * sides + days + 0.3 * rng.normal(size=900))[:, None])
    plan = sbdm.Plan(method="gaussian", sigma=0.1).fit_course(cells, "day")
    first, second = cells[obs.day == "0"], cells[obs.day == "2"]
    assert plan.transport(second, seed=0).mean() == pytest.approx(5, abs=0.1)
    fates = pickle.loads(pickle.dumps(plan)).fates(first, second, "kind", types="kind", draws=5)
    assert list(fates.states) == list(fates.types) == ["a", "b"]
    assert np.array_equal(fates.transitions, np.eye(2))
    assert np.array_equal(fates.probabilities[:, 1], sides[:300] > 0)
    assert np.allclose(fates.ancestors, fates.probabilities / 150)
    with pytest.raises(sbdm.InvalidArgumentError, match=r"times \[0.0, 2.0, 5.0\]"):
        plan.transport(cells)
    with pytest.raises(sbdm.InvalidArgumentError, match="obs has only the columns"):
        plan.fit_course(cells, "hour")
    with pytest.raises(sbdm.InvalidArgumentError, match="obsm has only"):
        plan.fit_course(cells, "day", embedding="X_umap")


def test_a_label_shares_the_past_of_its_parent(rng):
    labels = np.repeat(["x", "y", "x", "y", "treated y"], 200)
    times, means = np.repeat([0, 0, 1, 1, 1], 200), np.repeat([0, 5, 0, 5, 7], 200)
    arguments = {"points": rng.normal(means, 0.3), "times": times, "labels": labels, "steps": 10}
    with pytest.raises(sbdm.InvalidArgumentError, match="name its parent"):
        sbdm.Plan().fit_course(**arguments)
    plan = sbdm.Plan().fit_course(**arguments, parents={"treated y": "y"})
    moved = plan.transport(rng.normal(5, 0.3, 500), labels="treated y", seed=0)
    assert moved.mean() == pytest.approx(7, abs=0.1)


def test_guessed_rates_set_the_growth(rng):
    times = np.repeat([0, 2], 300)
    plan = sbdm.Plan(growth=True)
    plan.fit_course(rng.normal(size=600), times, growth_rates=np.full(600, 0.5), steps=10)
    weights = plan.transport_in_full(rng.normal(size=1000), seed=0).weights
    assert weights.mean() == pytest.approx(np.e, rel=0.05)


def test_a_shuffled_index_or_a_mask_is_refused(rng):
    x = pd.DataFrame(rng.normal(size=(50, 2)))
    weights, times = pd.Series(rng.random(50))[::-1], np.arange(50) % 2
    for call in (
        lambda: sbdm.Plan().fit(x, x, target_weights=weights),
        lambda: sbdm.Plan(coupling="paired").fit(x, x[::-1]),
        lambda: sbdm.Plan().fit_course(x, times, conditions=weights),
        lambda: sbdm.Sinkhorn().solve(x, x, 1, source_weights=weights),
        lambda: sbdm.Sinkhorn().solve_cost(x @ x.T, 1, target_weights=weights),
        lambda: sbdm.Sinkhorn().align(x, x, 1, source_weights=weights),
    ):
        with pytest.raises(sbdm.InvalidArgumentError, match="another order"):
            call()
    for name in "labels", "weights":
        with pytest.raises(sbdm.InvalidArgumentError, match="has gaps"):
            sbdm.Plan().fit_course(x, times, **{name: np.ma.masked_equal(times + 1, 1)})
