"""The Sinkhorn divergence as a PyTorch loss."""

from typing import Any, Unpack

import torch

from ._arrays import Array
from ._structs import Struct
from .errors import InvalidArgumentError, UnsupportedError
from .sinkhorn import Argument, Sinkhorn
from .types import SinkhornOptions, SinkhornSide

__all__ = ["SinkhornLoss", "sinkhorn_divergence"]

_INPUTS: list[tuple[SinkhornSide, Argument]] = [
    ("source", "points"),
    ("target", "points"),
    ("source", "weights"),
    ("target", "weights"),
]


def _array(tensor: torch.Tensor) -> Array:
    if not isinstance(tensor, torch.Tensor):
        raise InvalidArgumentError(f"the loss takes tensors, not {type(tensor).__name__}")
    wide = tensor if tensor.dtype == torch.float32 else tensor.double()
    return wide.numpy(force=True)


class _Divergence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, solver: Sinkhorn, wanted: list[bool], *tensors: Any) -> torch.Tensor:
        value = solver.divergence()
        # They are taken now, since the solver may have moved on by the backward pass.
        context.gradients = [
            torch.from_numpy(solver.divergence_gradient(*of)).reshape(t.shape).to(t)
            if want
            else None
            for want, t, of in zip(wanted, tensors, _INPUTS, strict=True)
        ]
        dtype = torch.promote_types(torch.result_type(*tensors[:2]), torch.float32)
        return torch.tensor(value, dtype=dtype, device=tensors[0].device)

    @staticmethod
    def backward(context: Any, *upstream: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise UnsupportedError("the divergence has first derivatives only, so no create_graph")
        return None, None, *(None if g is None else g * upstream[0] for g in context.gradients)


class SinkhornLoss(torch.nn.Module):
    """Differentiable in points and weights. It runs on the CPU, and starts from its last solution.

    Balanced weights must have equal totals, so take learned ones from a softmax.
    """

    def __init__(self, epsilon: float, **options: Unpack[SinkhornOptions]) -> None:
        super().__init__()
        Struct("sinkhorn_options_t", options)  # a misspelt option fails here
        if options.get("relative_epsilon"):
            raise InvalidArgumentError("a loss needs a fixed epsilon, as its gradient assumes one")
        self.epsilon = epsilon
        self.options = SinkhornOptions(warm_start=True) | options
        self._solver = Sinkhorn()

    def forward(
        self,
        source: torch.Tensor,
        target: torch.Tensor,
        source_weights: torch.Tensor | None = None,
        target_weights: torch.Tensor | None = None,
    ) -> torch.Tensor:
        self._solver.solve(
            _array(source),
            _array(target),
            self.epsilon,
            source_weights=None if source_weights is None else _array(source_weights),
            target_weights=None if target_weights is None else _array(target_weights),
            **self.options,
        )
        tensors = source, target, source_weights, target_weights
        wanted = [torch.is_grad_enabled() and t is not None and t.requires_grad for t in tensors]
        loss: torch.Tensor = _Divergence.apply(self._solver, wanted, *tensors)  # type: ignore[no-untyped-call]
        return loss

    def __getstate__(self) -> dict[str, Any]:
        """A checkpoint must not hold the last batch."""
        return vars(self) | {"_solver": Sinkhorn()}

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
