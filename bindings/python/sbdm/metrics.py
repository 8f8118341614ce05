"""Distances between two sets of samples."""

from numpy.typing import ArrayLike

from ._arrays import check_same_columns, column_names, matrix, positive, view
from ._call import scalar
from ._library import lib
from ._structs import seed_number
from .types import Seed


def _distance(function: object, x: ArrayLike, y: ArrayLike, *rest: int) -> float:
    check_same_columns(column_names(x), y, "y")
    names = {"x": column_names(x), "y": column_names(y)}
    sets = view(matrix(x, "x"), "x"), view(matrix(y, "y"), "y")
    return float(scalar("double", function, *sets, *rest, names=names))


def energy_distance(x: ArrayLike, y: ArrayLike) -> float:
    """Unbiased, so for samples of one law it can be slightly negative."""
    return _distance(lib.sbdm_energy_distance, x, y)


def sliced_wasserstein(
    x: ArrayLike, y: ArrayLike, directions: int = 128, *, seed: Seed = 0
) -> float:
    return _distance(
        lib.sbdm_sliced_wasserstein, x, y, positive(directions, "directions"), seed_number(seed)
    )
