import pickle

import numpy as np
import pytest
import sbdm
from scipy import stats


def normal_score(batch):
    """Of N(3, 1/4)."""
    a = np.exp(-batch.times)
    return (3 * a - batch.inputs) / (1 - 0.75 * a * a)


def test_a_function_is_a_pretrained_score():
    model = sbdm.Model.pretrained(normal_score, 1, form="score")
    drawn = model.sample(4000, seed=0)
    assert (drawn.mean(), drawn.std()) == pytest.approx((3, 0.5), abs=0.04)
    assert np.allclose(model.log_density([2.5, 3]), stats.norm(3, 0.5).logpdf([2.5, 3]), atol=0.02)


def test_its_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        sbdm.Model.pretrained(lambda batch: 1 / 0, 1).sample()
    with pytest.raises(sbdm.InvalidArgumentError, match="evaluate returned the shape"):
        sbdm.Model.pretrained(lambda batch: batch.times, 2).sample()


def test_every_slot_works_through_python(rng):
    data = rng.choice([-3, 3], (1000, 1)) + rng.normal(size=(1000, 1))
    network = sbdm.Network(sbdm.Shape(1, 0, 1, 256, 0, 0, 0, 0), width=32, blocks=2)
    model = sbdm.Model(approximator=network, scaling="none").fit(data, steps=300)
    drawn = model.sample(500, seed=0)
    assert np.abs(drawn).mean() == pytest.approx(3, abs=0.3)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).sample(500, seed=0), drawn)
    assert model.log_density([3]) == pytest.approx(np.log(stats.norm.pdf(0) / 2), abs=0.3)


def test_the_network_refuses_a_batch_of_another_shape():
    network = sbdm.Network(sbdm.Shape(2, 1, 2, 8, 0, 0, 0, 0))
    with pytest.raises(sbdm.InvalidArgumentError, match="inputs"):
        network.evaluate(sbdm.Batch(np.zeros(4), np.zeros((4, 1))))
    with pytest.raises(sbdm.InvalidArgumentError):
        network.evaluate(sbdm.Batch(np.zeros(4), np.zeros((4, 2))))
