import copy
import pickle

import numpy as np
import pytest
import sbdm
from matplotlib.figure import Figure
from scipy import stats

MEAN, COVARIANCE = np.array([1.0, -2.0]), np.array([[1.0, 0.6], [0.6, 0.5]])
TRUTH = stats.multivariate_normal(MEAN, COVARIANCE)


@pytest.fixture(scope="module")
def data():
    return TRUTH.rvs(3000, random_state=0)


@pytest.fixture(scope="module")
def model(data):
    return sbdm.Model().fit(data, steps=30)


@pytest.fixture(scope="module")
def mixture():
    return sbdm.Mixture([MEAN], [COVARIANCE])


def test_samples_and_densities_are_those_of_the_law(model, data):
    drawn = model.sample(5000, seed=0)
    assert np.allclose(drawn.mean(0), MEAN, atol=0.1)
    assert np.allclose(np.cov(drawn.T), COVARIANCE, atol=0.1)
    assert np.abs(model.log_density(data[:50]) - TRUTH.logpdf(data[:50])).mean() < 0.1
    assert np.allclose(model.decode(model.encode(data[:9])), data[:9], atol=0.01)


def test_seeds(model):
    assert not np.array_equal(model.sample(3), model.sample(3))
    assert np.array_equal(model.sample(5, seed=0)[2:], model.sample(3, seed=0, first_sample=2))
    assert np.array_equal(*(model.sample(3, seed=np.random.default_rng(1)) for _ in range(2)))


def test_a_path_ends_on_the_sample(model):
    path = model.sample(4, keep="path", seed=0)
    assert np.allclose(path[:, -1], model.sample(4, steps=64, seed=0))
    assert model.sample(4, keep="path", times=[2, 1, 0]).shape == (4, 3, 2)


@pytest.mark.parametrize(
    "clone",
    [
        copy.copy,
        copy.deepcopy,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: sbdm.load(model.to_bytes()),
    ],
)
def test_a_copy_is_equal_and_apart(model, data, clone):
    before, other = model.sample(5, seed=1), clone(model)
    assert np.array_equal(other.sample(5, seed=1), before)
    other.resume(data, steps=5).fit(data + 9, steps=5)
    assert other.sample(5, seed=1).min() > 3
    assert np.array_equal(model.sample(5, seed=1), before)


def test_a_failed_fit_keeps_the_last(model):
    other = copy.copy(model)
    with pytest.raises(sbdm.InvalidArgumentError, match="NaN at row 1, column 0"):
        other.fit([[1, 2], [np.nan, 3], [4, 5]])
    assert np.array_equal(other.sample(seed=1), model.sample(seed=1))


def test_a_loaded_model_keeps_its_declarations(rng):
    columns = {0: sbdm.Column(lower=0), 1: "category"}
    data = np.c_[rng.random(200), rng.integers(0, 3, 200)]
    model = sbdm.Model(columns=columns, network={"width": 16}).fit(data, steps=5)
    again = sbdm.load(model.to_bytes()).fit(data, steps=5)
    assert np.array_equal(again.sample(9, seed=0), model.sample(9, seed=0))
    assert again.columns[1].kind == "category"


def test_errors_are_typed(model, tmp_path):
    with pytest.raises(sbdm.NotReadyError):
        sbdm.Model().sample()
    with pytest.raises(TypeError, match="'stpes' is no option"):
        model.sample(stpes=3)
    with pytest.raises(ValueError, match="scheme is 'fast'"):
        model.sample(scheme="fast")
    with pytest.raises(OSError):
        sbdm.load(tmp_path / "absent")
    with pytest.raises(sbdm.BadFileError):
        sbdm.load(model.to_bytes()[:-1])


def test_a_posterior_is_right_and_calibrated(rng):
    theta = rng.normal(size=3300)
    x = theta + rng.normal(size=3300)
    model = sbdm.Model().fit(theta[300:], x[300:], steps=400)
    drawn = model.sample(3000, given=2.0, seed=0)
    assert (drawn.mean(), drawn.var()) == pytest.approx((1, 0.5), abs=0.1)
    report = model.calibration(theta[:300], x[:300], draws=50, seed=0)
    assert report.coverage_90 == pytest.approx(0.9, abs=0.06)
    assert report.plot(Figure().subplots()).patches


def test_weights_tilt_the_law(data):
    model = sbdm.Model().fit(data, weights=data[:, 0] > 1, held_out=np.arange(3000) < 400, steps=5)
    assert np.mean(model.sample(500, seed=0)[:, 0] > 1) > 0.97
    assert model.training.validation_rows == (data[:400, 0] > 1).sum()


def test_reports_plot_their_figures(model):
    assert np.array_equal(
        model.training.plot(Figure().subplots()).lines[1].get_ydata(), model.training.curve[:, 2]
    )
    bars = model.quality.plot(Figure().subplots()).patches
    assert bars[0].get_height() == model.quality.worst_distance
    assert repr(model) == "<Model of 2 columns>"


def test_a_mixture_has_its_exact_density_and_score(mixture, data):
    assert np.allclose(pickle.loads(pickle.dumps(mixture)).log_density(data), TRUTH.logpdf(data))
    exact = np.linalg.solve(COVARIANCE, (MEAN - data[:9]).T).T
    model = pickle.loads(pickle.dumps(sbdm.Model.pretrained(mixture)))
    assert np.allclose(model.score(data[:9]), exact, atol=0.02)
    assert np.allclose(sbdm.Mixture.fit(data, components=1).means, data.mean(0))


def test_a_planned_grid_meets_its_budget(mixture, data):
    model, few = sbdm.Model.pretrained(mixture), {"draws": 500, "reference": mixture}
    planned = model.plan_grid(data[:500], 0.2, **few)
    checked = model.error_budget(data[:500], planned.times, **few)
    assert checked.total == pytest.approx(0.2, rel=0.3)
    assert checked.score_term == pytest.approx(0, abs=1e-6)
    assert checked.plot(Figure().subplots()).patches[2].get_height() == checked.steps_term
    assert (np.diff(model.energy_grid(data[:500], 8, draws=500)) < 0).all()
    with pytest.raises(sbdm.NotConvergedError) as caught:
        model.plan_grid(data[:500], 0.2, draws=500)
    assert caught.value.partial.known_total <= 0.2
