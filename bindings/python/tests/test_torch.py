import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sbdm
import torch
from sbdm.torch import SinkhornLoss, TorchApproximator, sinkhorn_divergence


def test_the_loss_has_the_gradient_of_its_value(clouds):
    x, y = (torch.tensor(c[:4], requires_grad=True) for c in clouds)
    logits = torch.linspace(0, 1, 4, dtype=torch.float64, requires_grad=True)
    loss = SinkhornLoss(1.0, tolerance=1e-11)
    assert torch.autograd.gradcheck(
        lambda x, y, logits: 3 * loss(x, y, logits.softmax(0)), (x, y, logits), eps=1e-4
    )


def test_a_shift_costs_its_square(clouds):
    x, shift = torch.tensor(clouds[0]).float(), torch.tensor([1.0, 2.0], requires_grad=True)
    value = sinkhorn_divergence(x + shift, x, 0.5)
    value.backward()
    assert value.item() == pytest.approx(5, rel=1e-3)
    assert torch.allclose(shift.grad, 2 * shift, atol=1e-3)


def test_a_batch_has_the_losses_and_gradients_of_its_members(rng):
    x = torch.tensor(rng.normal(size=(3, 6, 2)), requires_grad=True)
    y = torch.tensor(rng.normal(size=(5, 2)), requires_grad=True)
    loss, factors = SinkhornLoss(1.0, tolerance=1e-11), torch.tensor([1.0, 2.0, 3.0])
    together, apart = loss(x, y), torch.stack([loss(one, y) for one in x])
    assert torch.allclose(together, apart)
    gradients = (torch.autograd.grad((factors * v).sum(), (x, y)) for v in (together, apart))
    assert all(map(torch.allclose, *gradients))


def test_the_loss_serves_in_half_precision(clouds):
    x = torch.tensor(1e-4 * clouds[0], dtype=torch.float16, requires_grad=True)
    weights = torch.linspace(0, 1, 30).bfloat16().softmax(0)
    (
        2.0**14 * SinkhornLoss(1e-8)(x, x.detach().double() - 2e-7, weights, weights.clone())
    ).backward()
    assert torch.allclose(x.grad[:, 0].float(), 2.0**14 * 4e-7 * weights.float(), rtol=0.05)
    assert SinkhornLoss(1.0)(x, x, weights) >= 0


@pytest.mark.filterwarnings("ignore")
def test_the_loss_can_be_traced_shared_and_saved(clouds):
    x, loss = torch.tensor(clouds[0]), SinkhornLoss(0.5)
    assert torch.jit.trace(loss, (x, x), check_trace=False)(x + 1, x) == pytest.approx(2, rel=1e-3)
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda shift: loss(x + shift, x).item(), range(1, 41)))
    assert values == pytest.approx([2 * shift**2 for shift in range(1, 41)], rel=1e-3)
    assert pickle.loads(pickle.dumps(loss))(x + 1, x) == pytest.approx(2, rel=1e-3)


def test_a_torch_module_learns_and_is_saved(rng):
    class Network(torch.nn.Sequential):
        def __init__(self, shape):
            linear = torch.nn.Linear
            super().__init__(
                linear(shape.inputs + 1, 64), torch.nn.SiLU(), linear(64, shape.outputs)
            )

        def forward(self, times, inputs, conditions):
            return super().forward(torch.cat([times, inputs], 1))

    x = rng.uniform(-1, 1, 2000)
    data = np.c_[x, x**2 + 0.05 * rng.normal(size=2000)]
    mine = TorchApproximator(Network, lambda weights: torch.optim.Adam(weights, 0.02))
    model = sbdm.Model(approximator=mine).fit(data, steps=600)
    drawn = sbdm.load(model.to_bytes(), mine).sample(500, seed=0)
    assert np.array_equal(drawn, model.sample(500, seed=0))
    assert np.corrcoef(drawn[:, 0] ** 2, drawn[:, 1])[0, 1] > 0.8
    assert np.subtract(*model.log_density([[0.5, 0.25], [0.5, 0.8]])) > 2
