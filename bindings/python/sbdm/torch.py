"""The Sinkhorn divergence as a PyTorch loss, and a PyTorch module as an approximator."""

from __future__ import annotations

import copy
import io
import math
import threading
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
import torch

from ._arrays import Array
from ._structs import Struct
from .approximator import Batch
from .errors import InvalidArgumentError, UnsupportedError
from .sinkhorn import Argument, Sinkhorn, solve_batch
from .types import Shape, SinkhornOptions, SinkhornSide

__all__ = ["SinkhornLoss", "TorchApproximator", "sinkhorn_divergence"]

_INPUTS: list[tuple[SinkhornSide, Argument]] = [
    ("source", "points"),
    ("target", "points"),
    ("source", "weights"),
    ("target", "weights"),
]


def _wide(dtype: torch.dtype) -> torch.dtype:
    return torch.promote_types(dtype, torch.float32)


def _array(tensor: torch.Tensor) -> Array:
    wide = tensor if tensor.dtype == torch.float32 else tensor.double()
    return wide.numpy(force=True)


def _weights(tensors: tuple[Any, ...], balanced: bool) -> tuple[Array | None, Array | None]:
    """A softmax in half precision misses its total by its rounding, which is taken out here."""
    arrays = [None if t is None else _array(t) for t in tensors]
    for side, (tensor, array) in enumerate(zip(tensors, arrays, strict=True)):
        if balanced and array is not None and tensor.dtype in (torch.float16, torch.bfloat16):
            own, other = (
                1 if a is None else a.sum(1, keepdims=True) for a in (array, arrays[~side])
            )
            if np.allclose(own, other, rtol=2 * torch.finfo(tensor.dtype).eps, atol=0):
                arrays[side] = array * (other / own)
    return arrays[0], arrays[1]


class _Divergence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, loss: SinkhornLoss, learns: bool, *tensors: Any) -> torch.Tensor:
        solvers, values = loss._solve(*tensors)
        # They are taken now, since the solvers may have moved on by the backward pass. They stay
        # wide until a loss scale has been applied.
        context.gradients = [
            torch.from_numpy(np.stack([s.divergence_gradient(*of) for s in solvers]))
            .reshape(t.shape)
            .to(t.device, _wide(t.dtype))
            if learns and wanted
            else None
            for wanted, t, of in zip(context.needs_input_grad[2:], tensors, _INPUTS, strict=True)
        ]
        return torch.from_numpy(values).to(
            tensors[0].device, _wide(torch.result_type(*tensors[:2]))
        )

    @staticmethod
    def backward(context: Any, *upstream: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise UnsupportedError("the divergence has first derivatives only, so no create_graph")
        return (
            None,
            None,
            *(
                None if g is None else g * upstream[0].reshape(-1, *[1] * (g.ndim - 1))
                for g in context.gradients
            ),
        )


class _Solvers(threading.local):
    def __init__(self) -> None:
        self.kept: list[Sinkhorn] = []


class SinkhornLoss(torch.nn.Module):
    """Differentiable in points and weights. It runs on the CPU, and starts from its last solution.

    Clouds of N x D give one loss, and a batch of B x N x D gives B. An argument without the batch's
    axis serves for all. Balanced weights must have equal totals, so take learned ones from a softmax.
    """

    def __init__(self, epsilon: float, **options: Unpack[SinkhornOptions]) -> None:
        super().__init__()
        Struct("sinkhorn_options_t", options)  # a misspelt option fails here
        if options.get("relative_epsilon"):
            raise InvalidArgumentError("a loss needs a fixed epsilon, as its gradient assumes one")
        self.epsilon = epsilon
        self.options = SinkhornOptions(warm_start=True) | options
        self._solvers = _Solvers()

    def _solve(
        self, source: torch.Tensor, target: torch.Tensor, *weights: Any
    ) -> tuple[list[Sinkhorn], Array]:
        kept, values = self._solvers.kept, np.empty(len(source))
        kept += (Sinkhorn() for _ in range(len(source) - len(kept)))
        solvers = kept[: len(source)]
        penalties = self.options.get("source_penalty"), self.options.get("target_penalty")
        given = _weights(weights, all(penalty in (None, math.inf) for penalty in penalties))
        solve_batch(
            _array(source), _array(target), given, self.epsilon, self.options, solvers, values
        )
        return solvers, values

    def forward(
        self,
        source: torch.Tensor,
        target: torch.Tensor,
        source_weights: torch.Tensor | None = None,
        target_weights: torch.Tensor | None = None,
    ) -> torch.Tensor:
        given = source, target, source_weights, target_weights
        for tensor in (*given[:2], *(w for w in given[2:] if w is not None)):
            if not isinstance(tensor, torch.Tensor):
                raise InvalidArgumentError(f"the loss takes tensors, not {type(tensor).__name__}")
        batches = [cloud.shape[0] for cloud in (source, target) if cloud.ndim > 2]
        count = batches[0] if batches else 1
        tensors = [
            t if t is None or (batches and t.ndim > axes) else t.expand(count, *t.shape)
            for t, axes in zip(given, (2, 2, 1, 1), strict=True)
        ]
        losses: torch.Tensor = _Divergence.apply(self, torch.is_grad_enabled(), *tensors)  # type: ignore[no-untyped-call]
        return losses if batches else losses[0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_solvers": _Solvers()})  # type: ignore[no-untyped-call]

    def __getstate__(self) -> dict[str, Any]:
        """A checkpoint must not hold the last batch."""
        return vars(self) | {"_solvers": None}

    def extra_repr(self) -> str:
        return f"epsilon={self.epsilon}"


def sinkhorn_divergence(
    source: torch.Tensor,
    target: torch.Tensor,
    epsilon: float,
    source_weights: torch.Tensor | None = None,
    target_weights: torch.Tensor | None = None,
    **options: Unpack[SinkhornOptions],
) -> torch.Tensor:
    """One evaluation of a `SinkhornLoss`."""
    return SinkhornLoss(epsilon, **options).forward(source, target, source_weights, target_weights)


class TorchApproximator:
    """A module as an approximator. It is called as `module(times, inputs, conditions)`.

    Each argument is a float32 tensor with a row for each point, and `conditions` may be None.

    Args:
        module: A trained module, or one to train, or a function that makes one for a `Shape`. Only
            with a function can a fit choose the widths, as raw tables need.
        optimizer: Makes the optimiser for its parameters. The rate falls to 0 over the budget.
    """

    def __init__(
        self,
        module: torch.nn.Module | Callable[[Shape], torch.nn.Module],
        optimizer: Callable[[Any], torch.optim.Optimizer] = torch.optim.AdamW,
    ) -> None:
        self.module, self._make_optimizer = module, optimizer
        self.abilities = [] if isinstance(module, torch.nn.Module) else ["any_shape"]
        self._optimizer: torch.optim.Optimizer | None = None

    def create(self, shape: Shape) -> TorchApproximator:
        if isinstance(self.module, torch.nn.Module):
            return TorchApproximator(copy.deepcopy(self.module), self._make_optimizer)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(shape.seed)
            return TorchApproximator(self.module(shape), self._make_optimizer)

    @property
    def _network(self) -> torch.nn.Module:
        assert isinstance(self.module, torch.nn.Module)
        return self.module

    def _run(self, batch: Batch, training: bool = False) -> tuple[torch.Tensor, torch.Tensor]:
        network = self._network.train(training)
        device = next((weight.device for weight in network.parameters()), None)
        times, inputs = (torch.as_tensor(a, device=device) for a in (batch.times, batch.inputs))
        given = (
            None if batch.conditions is None else torch.as_tensor(batch.conditions, device=device)
        )
        return inputs, network(times, inputs.requires_grad_(batch.cotangents is not None), given)

    def evaluate(self, batch: Batch) -> Array:
        with torch.no_grad():
            return _array(self._run(batch)[1])

    def input_gradient(self, batch: Batch) -> Array:
        with torch.enable_grad():
            inputs, outputs = self._run(batch)
            return _array(
                torch.autograd.grad(outputs, inputs, outputs.new_tensor(batch.cotangents))[0]
            )

    def train_step(self, batch: Batch) -> float:
        optimizer = self._optimizer = self._optimizer or self._make_optimizer(
            self._network.parameters()
        )
        for group in optimizer.param_groups:
            group["lr"] = group.setdefault("initial_lr", group["lr"]) * (1 - batch.budget_spent)
        with torch.enable_grad():
            outputs = self._run(batch, training=True)[1]
            weights = 1 if batch.weights is None else outputs.new_tensor(batch.weights)
            loss = (weights * (outputs - outputs.new_tensor(batch.targets)) ** 2).mean()
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        return float(loss.detach())

    def state(self) -> bytes:
        torch.save(self._network.state_dict(), file := io.BytesIO())
        return file.getvalue()

    def restore(self, state: bytes) -> None:
        self._network.load_state_dict(torch.load(io.BytesIO(state), weights_only=True))
