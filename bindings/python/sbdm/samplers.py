"""Samplers over your own functions: Langevin's, tempering, and integrators of any field."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import types
from ._arrays import Array, copy_of, doubles, matrix, output, pair, positive, real, view, write_to
from ._call import call, result, slot
from ._library import ffi, lib
from ._structs import Struct, number
from .errors import InvalidArgumentError
from .reports import Chains, Tempered

_STEP_FIELDS = len(ffi.typeof("sbdm_step_t").fields)


def _potential(user: Any, batch: Any) -> None:
    shape = batch.rows, batch.columns
    results = ffi.from_handle(user)(copy_of(batch.points, shape))
    values, gradients = pair(results, "the potential", "its values and its gradients")
    write_to(batch.potentials, (batch.rows,), values, "the potential")
    write_to(batch.gradients, shape, gradients, "the potential's gradient")


def _value(user: Any, batch: Any) -> None:
    values = ffi.from_handle(user)(copy_of(batch.points, (batch.rows, batch.columns)))
    write_to(batch.potentials, (batch.rows,), values, "the potential")


def _field(user: Any, batch: Any) -> None:
    shape = batch.rows, batch.columns
    values = ffi.from_handle(user)(batch.time, copy_of(batch.points, shape))
    write_to(batch.values, shape, values, "the field")


_POTENTIAL = slot("sbdm_potential_t", "evaluate", _potential)
_VALUE = slot("sbdm_potential_t", "evaluate", _value)
_FIELD = slot("sbdm_field_t", "evaluate", _field)


def langevin(
    potential: Callable[[Array], tuple[ArrayLike, ArrayLike]],
    start: ArrayLike,
    draws: int,
    **options: Unpack[types.LangevinOptions],
) -> Chains:
    """Draws from exp(-U), in a chain from each row of `start`.

    `potential(points)` gives U and its gradient at each row.
    """
    first = matrix(start, "start")
    drawn = np.empty((len(first), positive(draws, "draws"), first.shape[1]))
    own = Struct("sbdm_potential_t", evaluate=_POTENTIAL, user=ffi.new_handle(potential))
    arguments = own, view(first, "start"), Struct("sbdm_langevin_options_t", options), output(drawn)
    return Chains(
        **result("sbdm_langevin_report_t", lib.sbdm_langevin_run, *arguments), draws=drawn
    )


def tempering(
    potential: Callable[[Array], ArrayLike],
    start: ArrayLike,
    draws: int,
    *,
    reference: Callable[[Array], ArrayLike] | None = None,
    **options: Unpack[types.TemperingOptions],
) -> Tempered:
    """Draws from exp(-U), across separate modes, and estimates its integral.

    Args:
        potential: Gives U at each of some rows.
        start: Rows that cover the target, such as a prior's draws.
        draws: How many to return.
        reference: Minus the normalised log-density of the law of `start`. By default, particles are
            drawn afresh from the normal law with its moments.
        **options: The `seed`.
    """
    first = matrix(start, "start")
    drawn = np.empty((positive(draws, "draws"), first.shape[1]))
    own, other = (
        None if f is None else Struct("sbdm_potential_t", evaluate=_VALUE, user=ffi.new_handle(f))
        for f in (potential, reference)
    )
    raw = Struct("sbdm_tempering_options_t", options, reference=other)
    arguments = own, view(first, "start"), raw, output(drawn)
    return Tempered(
        **result("sbdm_tempering_report_t", lib.sbdm_tempering_run, *arguments), draws=drawn
    )


def time_grid(
    steps: int, horizon: float, last_time: float, grid: types.Grid = "noise_level"
) -> Array:
    """Noising times, from the horizon down to 0."""
    times = np.empty(positive(steps, "steps") + 1)
    ends = real(horizon, "horizon"), real(last_time, "last_time")
    call(lib.sbdm_time_grid, number("sbdm_grid_t", "grid", grid), *ends, steps, times)
    return times


def _steps(function: Any, how: float, times: ArrayLike) -> Array:
    grid = doubles(times, "times")
    steps = np.empty((max(len(grid) - 1, 1), _STEP_FIELDS))
    call(function, how, grid, len(grid), steps)
    return steps


def score_steps(times: ArrayLike, scheme: types.Scheme = "second_order_sde") -> Array:
    """Steps that undo the noising, for a field that is the relative score."""
    return _steps(lib.sbdm_score_steps, number("sbdm_scheme_t", "scheme", scheme), times)


def drift_steps(times: ArrayLike, sigma: float) -> Array:
    """Euler-Maruyama steps of dX = v dt + sigma dB."""
    return _steps(lib.sbdm_drift_steps, real(sigma, "sigma"), times)


def integrate(
    field: Callable[[float, Array], ArrayLike],
    steps: ArrayLike,
    start: ArrayLike | None = None,
    *,
    shape: tuple[int, int] | None = None,
    **options: Unpack[types.SamplerOptions],
) -> Array:
    """Takes the steps over `field(time, points)`, from `start` or from normal noise of `shape`.

    A step is a row: its time, and the factors of the state, field, previous field and noise.
    """
    table = np.ascontiguousarray(matrix(steps, "steps", _STEP_FIELDS), np.float64)
    if table.shape[1] != _STEP_FIELDS or (start is None) == (shape is None):
        raise InvalidArgumentError(f"give steps of {_STEP_FIELDS} columns, and a start or a shape")
    first = None if start is None else matrix(start, "start")
    rows, width = shape or np.shape(first)  # type: ignore[arg-type]
    path = [len(table) + 1] * (options.get("keep") == "path")
    ends = np.empty((rows, *path, width), np.float32)
    own = Struct("sbdm_field_t", evaluate=_FIELD, user=ffi.new_handle(field))
    raw = Struct("sbdm_sampler_options_t", options)
    call(lib.sbdm_sampler_run, own, table, len(table), view(first, "start"), raw, output(ends))
    return ends
