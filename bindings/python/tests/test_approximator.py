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


def mixed_table():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=600)
    return np.c_[kind, (kind + (rng.random(600) < 0.2)) % 3, rng.normal(kind, 0.3)]


def test_the_network_gives_the_same_bits_as_an_approximator():
    options, columns = {"width": 32, "blocks": 2}, {0: "category", 1: "category"}
    network = sbdm.Network(sbdm.Shape(1, 0, 1, 256, 0, 0, 0, 0), **options)
    ours, theirs = (
        sbdm.Model(columns=columns, **learner).fit(mixed_table(), steps=50).sample(100, seed=1)
        for learner in ({"network": options}, {"approximator": network})
    )
    assert np.array_equal(ours, theirs)


def test_a_row_loss_can_be_called_and_an_unknown_ability_is_refused():
    slopes = []

    class Curious(sbdm.Network):
        def train_step(self, batch):
            outputs = self.evaluate(batch)
            loss, gradients = batch.row_loss(outputs)
            fall = loss - batch.row_loss(outputs - 1e-2 * gradients)[0]
            slopes.append(fall / (1e-2 * (gradients**2).sum(axis=1).mean()))
            return super().train_step(batch)

    network = Curious(sbdm.Shape(1, 0, 1, 256, 0, 0, 0, 0))
    sbdm.Model(columns={0: "category", 1: "category"}, approximator=network).fit(
        mixed_table()[:, :2], steps=2
    )
    assert slopes == pytest.approx([1, 1], rel=0.05)

    class Boastful(sbdm.Network):
        abilities = ("flying",)

    with pytest.raises(sbdm.InvalidArgumentError, match="flying"):
        sbdm.Model(approximator=Boastful(network.shape)).fit(mixed_table())


def test_the_network_refuses_a_batch_of_another_shape():
    network = sbdm.Network(sbdm.Shape(2, 1, 2, 8, 0, 0, 0, 0))
    with pytest.raises(sbdm.InvalidArgumentError, match="inputs"):
        network.evaluate(sbdm.Batch(np.zeros(4), np.zeros((4, 1))))
    with pytest.raises(sbdm.InvalidArgumentError):
        network.evaluate(sbdm.Batch(np.zeros(4), np.zeros((4, 2))))
