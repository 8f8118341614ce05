"""Your own approximator, as the library's table of functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, copy_of, write_to
from ._call import slot
from ._library import ffi
from ._structs import Struct, read
from .errors import InvalidArgumentError
from .mixture import Mixture
from .types import ENUMS, Shape


class RowLoss:
    """A loss in place of squares, for a class with the ability "row_loss". Valid in its step only."""

    def __init__(self, raw: Any) -> None:
        self._raw = raw

    def __call__(self, outputs: ArrayLike) -> tuple[float, Array]:
        """The mean loss of the batch's outputs, and each row's gradient of its own loss."""
        raw = self._raw
        gradients = np.empty((raw.rows, raw.output_columns), np.float32)
        start = ffi.from_buffer("float[]", gradients)
        write_to(start, gradients.shape, outputs, "outputs")
        losses = [
            raw.row_loss(
                raw.loss_user,
                raw.targets + row * raw.output_columns,
                raw.weights + row * raw.weight_columns,
                start + row * raw.output_columns,
            )
            for row in range(raw.rows)
        ]
        return float(np.mean(losses)), gradients

    def _fields(self) -> dict[str, Any]:
        return {"row_loss": self._raw.row_loss, "loss_user": self._raw.loss_user}


@dataclass(frozen=True)
class Batch:
    """Rows of float32. `times` is a column, so that it broadcasts against `inputs`."""

    times: Array
    inputs: Array
    conditions: Array | None = None
    targets: Array | None = None  # for train_step
    weights: Array | None = None  # likewise, by row or by element
    budget_spent: float = 0.0
    cotangents: Array | None = None  # for input_gradient
    row_loss: RowLoss | None = None  # for train_step
    rough: bool = False  # whether products may be in bfloat16


class Approximator(Protocol):
    """Only `evaluate` is required. All methods run on the calling thread. The others are:

    - `create(shape)` gives a new instance, of the same class, for a `Shape`.
    - `train_step(batch)` makes one update on the weighted mean squared error, and returns that.
    - `input_gradient(batch)` gives each row's cotangents times the Jacobian in its inputs.
    - `state()` gives bytes for `restore(state)`, for checkpoints, files and pickles.

    An attribute `abilities` may list words of `sbdm.types.Ability`, which the manual explains.
    """

    def evaluate(self, batch: Batch, /) -> ArrayLike: ...


AnyApproximator = Approximator | Mixture | Callable[[Batch], ArrayLike]
_instances: set[Any] = set()  # the handles of those that the library has created


def _batch(raw: Any) -> Batch:
    def rows(pointer: Any, columns: int) -> Array | None:
        return copy_of(pointer, (raw.rows, columns)) if pointer and columns else None

    return Batch(
        copy_of(raw.times, (raw.rows, 1)),
        copy_of(raw.inputs, (raw.rows, raw.input_columns)),
        rows(raw.conditions, raw.condition_columns),
        rows(raw.targets, raw.output_columns),
        rows(raw.weights, raw.weight_columns),
        raw.budget_spent,
        rows(raw.cotangents, raw.output_columns),
        RowLoss(raw) if raw.row_loss else None,
        bool(raw.rough),
    )


def _evaluate(instance: Any, raw: Any) -> None:
    own = ffi.from_handle(instance)
    outputs = getattr(own, "evaluate", own)(_batch(raw))
    write_to(raw.outputs, (raw.rows, raw.output_columns), outputs, "evaluate")


def _create(_context: Any, user: Any, shape: Any, instance: Any) -> None:
    instance[0] = handle = ffi.new_handle(ffi.from_handle(user).create(Shape(**read(shape))))
    _instances.add(handle)


def _train_step(_context: Any, instance: Any, raw: Any, loss: Any) -> None:
    loss[0] = float(ffi.from_handle(instance).train_step(_batch(raw)))


def _input_gradient(instance: Any, raw: Any) -> None:
    gradients = ffi.from_handle(instance).input_gradient(_batch(raw))
    write_to(raw.input_gradients, (raw.rows, raw.input_columns), gradients, "input_gradient")
    if raw.outputs and not raw.same_inputs:
        _evaluate(instance, raw)


def _state_size(instance: Any, size: Any) -> None:
    size[0] = len(ffi.from_handle(instance).state())


def _save(instance: Any, state: Any, size: int) -> None:
    ffi.buffer(state, size)[:] = ffi.from_handle(instance).state()


def _load(instance: Any, state: Any, size: int) -> None:
    ffi.from_handle(instance).restore(ffi.buffer(state, size)[:])


def _slots(**functions: Callable[..., None]) -> dict[str, Any]:
    return {name: slot("sbdm_approximator_t", name, f) for name, f in functions.items()}


_EVALUATE = _slots(evaluate=_evaluate)
_SLOTS_BY_METHOD = {
    "create": _slots(create=_create) | {"destroy": ffi.callback("void(void *)", _instances.remove)},
    "train_step": _slots(train_step=_train_step),
    "input_gradient": _slots(input_gradient=_input_gradient),
    "state": _slots(state_size=_state_size, save=_save, load=_load),
}


def table_of(approximator: AnyApproximator | None) -> Struct | None:
    """An sbdm_approximator_t, which must outlive whatever it is given to."""
    if approximator is None:
        return None
    if isinstance(approximator, Mixture):
        return approximator._approximator()
    if not hasattr(approximator, "evaluate") and not callable(approximator):
        raise InvalidArgumentError("an approximator must have evaluate(batch), or be a function")
    if hasattr(approximator, "state") != hasattr(approximator, "restore"):
        raise InvalidArgumentError("an approximator must have both state and restore, or neither")
    slots = dict(_EVALUATE)
    for method, more in _SLOTS_BY_METHOD.items():
        if hasattr(approximator, method):
            slots |= more
    known, abilities = ENUMS["sbdm_ability_t"], set(getattr(approximator, "abilities", ()))
    if unknown := abilities - known.keys():
        raise InvalidArgumentError(
            f"abilities has {unknown.pop()!r}, which is not in {list(known)}"
        )
    return Struct(
        "sbdm_approximator_t",
        user=ffi.new_handle(approximator),
        abilities=sum(known[word] for word in abilities),
        **slots,
    )
