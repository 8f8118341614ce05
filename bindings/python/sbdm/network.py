"""The built-in network alone, to train step by step on any regression."""

from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, matrix
from ._call import Handle, call, scalar
from ._library import ffi, lib
from ._structs import Struct
from .approximator import Batch
from .errors import InvalidArgumentError
from .types import ENUMS, NetworkOptions, Shape

_SCRATCH_ALIGNMENT = 64


class Network:
    """It expects times, inputs and targets of order 1, and has every method of an approximator."""

    def __init__(self, shape: Shape, **options: Unpack[NetworkOptions]) -> None:
        self.shape, self._options = shape, options
        borrowed, table = Struct("sbdm_network_options_t", options), Struct("sbdm_approximator_t")
        call(lib.sbdm_network_approximator, borrowed, table)
        self._slots = table.pointer
        raw_shape = Struct("sbdm_shape_t", **vars(shape))
        instance = scalar("void *", self._slots.create, self._slots.user, raw_shape)
        self._handle = Handle(instance, self._slots.destroy, borrowed)

    @property
    def abilities(self) -> list[str]:
        """The C class's, but for one that needs the caller's scratch."""
        flags = self._slots.abilities & ~lib.SBDM_ABILITY_SAME_INPUTS
        return [word for word, flag in ENUMS["sbdm_ability_t"].items() if flags & flag]

    def create(self, shape: Shape) -> Self:
        return type(self)(shape, **self._options)

    def _use(self, slot: str, *arguments: Any, changes: bool = False) -> None:
        function = getattr(self._slots, slot)
        call(lambda _context, *rest: function(*rest), self._handle, *arguments, changes=changes)

    def _batch(self, batch: Batch, **fields: Any) -> Struct:
        rows, shape = len(batch.inputs), self.shape

        def checked(name: str, values: ArrayLike | None, *widths: int) -> Array | None:
            if values is None:
                return None
            array = np.ascontiguousarray(matrix(values, name), np.float32)
            if len(array) != rows or array.shape[1] not in widths:
                raise InvalidArgumentError(f"{name} is {array.shape}, not {(rows, widths[0])}")
            return array

        weights = checked("weights", batch.weights, 1, shape.outputs)
        size = ffi.new("size_t *")
        self._use("scratch_size", rows, size)
        scratch = np.empty(size[0] + _SCRATCH_ALIGNMENT, np.uint8)
        return Struct(
            "sbdm_batch_t",
            rows=rows,
            input_columns=shape.inputs,
            condition_columns=shape.conditions,
            output_columns=shape.outputs,
            times=checked("times", batch.times, 1),
            inputs=checked("inputs", batch.inputs, shape.inputs),
            conditions=checked("conditions", batch.conditions, shape.conditions),
            targets=checked("targets", batch.targets, shape.outputs),
            cotangents=checked("cotangents", batch.cotangents, shape.outputs),
            weights=weights,
            weight_columns=0 if weights is None else weights.shape[1],
            budget_spent=batch.budget_spent,
            rough=int(batch.rough),
            scratch=scratch[-scratch.ctypes.data % _SCRATCH_ALIGNMENT :],
            **fields,
        )

    def evaluate(self, batch: Batch) -> Array:
        outputs = np.empty((len(batch.inputs), self.shape.outputs), np.float32)
        self._use("evaluate", self._batch(batch, outputs=outputs))
        return outputs

    def input_gradient(self, batch: Batch) -> Array:
        outputs = np.empty((len(batch.inputs), self.shape.outputs), np.float32)
        gradients = np.empty((len(batch.inputs), self.shape.inputs), np.float32)
        self._use("input_gradient", self._batch(batch, outputs=outputs, input_gradients=gradients))
        return gradients

    def train_step(self, batch: Batch) -> float:
        """Returns the loss from before the update. The rate follows `batch.budget_spent`."""
        raw = self._batch(batch, **(batch.row_loss._fields() if batch.row_loss else {}))
        return float(scalar("double", self._slots.train_step, self._handle, raw, changes=True))

    def state(self) -> bytes:
        size = ffi.new("size_t *")
        self._use("state_size", size)
        state = np.empty(size[0], np.uint8)
        self._use("save", state, size[0])
        return state.tobytes()

    def restore(self, state: bytes) -> None:
        self._use("load", ffi.from_buffer(state), len(state), changes=True)

    def __getstate__(self) -> tuple[Shape, NetworkOptions, bytes]:
        return self.shape, self._options, self.state()

    def __setstate__(self, state: tuple[Shape, NetworkOptions, bytes]) -> None:
        Network.__init__(self, state[0], **state[1])
        self.restore(state[2])

    def __repr__(self) -> str:
        return f"<Network: {self.shape.inputs} inputs, {self.shape.outputs} outputs>"
