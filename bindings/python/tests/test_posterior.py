import pickle

import numpy as np
import pandas as pd
import pytest
import sbdm
from scipy import stats


def test_frames_keep_their_names_through_a_file_and_a_second_round(rng, tmp_path):
    def simulate(theta):
        seen = theta.rate + 0.5 * rng.normal(size=len(theta))
        return pd.DataFrame({"seen": seen.where(rng.random(len(theta)) > 0.05)})

    theta, seen = pd.DataFrame({"rate": rng.normal(size=3000)}), pd.DataFrame({"seen": [1.0]})
    posterior = sbdm.Posterior().fit(theta, simulate(theta), steps=100)
    more = posterior.propose(1000, seen, seed=0).reset_index(drop=True)
    posterior.resume(more, simulate(more), steps=100)
    assert posterior.report.simulations == 4000
    assert posterior.report.failed == pytest.approx(200, abs=50)
    drawn = posterior.sample(3000, seen, seed=0)
    assert (drawn.rate.mean(), drawn.rate.std()) == pytest.approx((0.8, 0.447), abs=0.07)
    posterior.save(tmp_path / "posterior")
    loaded = sbdm.load(tmp_path / "posterior")
    assert loaded.sample(3000, {"seen": 1.0}, seed=0).rate.tolist() == drawn.rate.tolist()
    with pytest.raises(sbdm.UnsupportedError, match="prior_rows"):
        loaded.resume(more, simulate(more))
    assert (
        posterior.calibration(theta[:50], theta[:50].rename(columns={"rate": "seen"})).worst_name
        == "rate"
    )
    assert posterior.plot(seen, truth={"rate": 1.0}, n=100).axes[0].get_xlabel() == "rate"


@pytest.mark.parametrize("library", ["scipy", "torch"])
def test_a_prior_of_the_users_with_tensors_and_trials(rng, library):
    torch = pytest.importorskip("torch")
    prior = stats.uniform(0, 1) if library == "scipy" else torch.distributions.Uniform(0.0, 1.0)
    theta = torch.tensor(rng.uniform(-1, 2, (3000, 1)), requires_grad=True)
    x = theta + torch.tensor(rng.normal(size=(3000, 1)))
    posterior = pickle.loads(pickle.dumps(sbdm.Posterior(prior).fit(theta, x, steps=50)))
    trials, truth = torch.zeros(16, 1), stats.truncnorm(0, 4, scale=0.25)
    drawn = posterior.sample(2000, trials=trials, seed=0)
    assert drawn.min() >= 0
    assert drawn.mean() == pytest.approx(truth.mean(), abs=0.04)
    densities = posterior.log_density([0.2, -0.2], trials=trials, seed=0)
    assert densities == pytest.approx([truth.logpdf(0.2), -np.inf], abs=0.2)
    assert posterior.log_evidence([0.5], seed=0)[0] == pytest.approx(np.log(0.383), abs=0.1)
    with pytest.raises(sbdm.InvalidArgumentError, match="either given"):
        posterior.sample(5)


def test_tempering_weighs_two_modes(rng):
    def potential(x):
        return -np.logaddexp(-8 * (x[:, 0] - 3) ** 2, np.log(3) - 8 * (x[:, 0] + 3) ** 2)

    found = sbdm.tempering(potential, rng.normal(0, 4, 100), 3000, seed=0)
    assert (found.draws > 0).mean() == pytest.approx(0.25, abs=0.04)
    assert found.log_evidence == pytest.approx(np.log(4 * np.sqrt(np.pi / 8)), abs=0.15)
