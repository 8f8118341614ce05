"""Noise, and simulators of the reference processes. A path goes by sample, time and column."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, check_same_columns, column_names, doubles, matrix, output, real, view
from ._call import call
from ._library import lib
from ._structs import Struct
from .types import NoiseOptions, ProcessOptions


def _noise(function: Any, shape: tuple[int, int], options: NoiseOptions) -> Array:
    noise = np.empty(shape)
    call(function, Struct("sbdm_noise_options_t", options), output(noise))
    return noise


def normal_noise(shape: tuple[int, int], **options: Unpack[NoiseOptions]) -> Array:
    """A pure function of the seed, stream, step and row, with the precision of float32."""
    return _noise(lib.sbdm_noise_normal, shape, options)


def uniform_noise(shape: tuple[int, int], **options: Unpack[NoiseOptions]) -> Array:
    return _noise(lib.sbdm_noise_uniform, shape, options)


def _simulate(
    function: Any, start: ArrayLike, times: ArrayLike, options: ProcessOptions, *between: Any
) -> Array:
    first, grid = matrix(start, "start"), doubles(times, "times")
    path = [len(grid)] * (options.get("keep") == "path")
    ends = np.empty((len(first), *path, first.shape[1]), first.dtype)
    raw = Struct("sbdm_process_options_t", options)
    call(function, view(first, "start"), *between, grid, len(grid), raw, output(ends))
    return ends


def ornstein_uhlenbeck(
    start: ArrayLike, times: ArrayLike, **options: Unpack[ProcessOptions]
) -> Array:
    """dX = -X dt + sqrt(2) dB, from `start` at the first of the rising times."""
    return _simulate(lib.sbdm_ou_simulate, start, times, options)


def brownian_bridge(
    start: ArrayLike,
    end: ArrayLike,
    sigma: float,
    times: ArrayLike,
    **options: Unpack[ProcessOptions],
) -> Array:
    """Reaches each row of `end` at time 1."""
    check_same_columns(column_names(start), end, "end")
    function = lib.sbdm_brownian_bridge_simulate
    return _simulate(function, start, times, options, view(end, "end"), real(sigma, "sigma"))


def interpolant(
    source: ArrayLike,
    target: ArrayLike,
    sigma: float,
    times: ArrayLike,
    **options: Unpack[ProcessOptions],
) -> tuple[Array, Array]:
    """A point on each pair's bridge, and the drift there. `times` has one for each pair, or one."""
    check_same_columns(column_names(source), target, "target")
    first, sigma = matrix(source, "source"), real(sigma, "sigma")
    results = np.empty(first.shape, first.dtype), np.empty(first.shape, first.dtype)
    given = view(first, "source"), view(target, "target"), sigma, view(times, "times")
    call(
        lib.sbdm_interpolant,
        *given,
        Struct("sbdm_process_options_t", options),
        *map(output, results),
    )
    return results
