import numpy as np
import pytest
import sbdm
from matplotlib.figure import Figure


def test_langevin_draws_a_normal():
    chains = sbdm.langevin(
        lambda x: (((x - 2) ** 2).sum(1) / 2, x - 2), np.zeros((32, 2)), 300, warm_up=200, seed=0
    )
    assert (chains.draws.mean(), chains.draws.var()) == pytest.approx((2, 1), abs=0.1)
    assert len(chains.plot(Figure().subplots()).lines) == 32


def test_integrators():
    steps = sbdm.drift_steps(np.linspace(0, 1, 11), 0)
    assert sbdm.integrate(lambda t, x: x, steps, [1.0]) == pytest.approx(1.1**10)
    steps = sbdm.score_steps(sbdm.time_grid(32, 5, 1e-4))
    drawn = sbdm.integrate(
        lambda t, x: np.full_like(x, 6 * np.exp(-t)), steps, shape=(4000, 1), seed=0
    )
    assert (drawn.mean(), drawn.std()) == pytest.approx((3, 1), abs=0.1)


def test_processes_have_their_moments():
    zeros = np.zeros(5000)
    ends = sbdm.ornstein_uhlenbeck(zeros + 2, [0, 1], seed=0)
    assert (ends.mean(), ends.var()) == pytest.approx((2 / np.e, 1 - np.e**-2), abs=0.06)
    paths = sbdm.brownian_bridge(zeros, zeros + 1, 2, [0, 0.5, 1], keep="path", seed=0)
    assert np.allclose(paths.var(0)[:, 0], [0, 1, 0], atol=0.06)
    points, drifts = sbdm.interpolant(zeros, zeros + 1, 1, 0.25, seed=0)
    assert np.allclose(points + 0.75 * drifts, 1)
    assert sbdm.normal_noise((5000, 2), seed=0).var() == pytest.approx(1, abs=0.06)
    assert sbdm.uniform_noise((5000, 2), seed=0).var() == pytest.approx(1 / 12, abs=0.01)


def test_distances():
    assert sbdm.energy_distance([0, 0], [3, 3]) == pytest.approx(6)
    assert sbdm.sliced_wasserstein([0, 1], [3, 4]) == pytest.approx(3)
