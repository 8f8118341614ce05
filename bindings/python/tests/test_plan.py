import pickle

import numpy as np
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
