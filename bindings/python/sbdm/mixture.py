"""Gaussian mixtures, whose density and score are known exactly."""

from collections.abc import Hashable, Sequence
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, check_same_columns, column_names, matrix, numbers, output, view
from ._call import call, create
from ._library import lib
from ._structs import Struct
from .errors import InvalidArgumentError
from .types import MixtureOptions


class Mixture:
    """`means` is (k, d) and `covariances` (k, d, d). `Model.pretrained(mixture)` samples it."""

    _names: Sequence[Hashable] = ()

    def __init__(self, means: ArrayLike, covariances: ArrayLike, weights: ArrayLike | None = None):
        means, covariances = matrix(means, "means"), numbers(covariances, "covariances")
        count, width = means.shape
        if covariances.size != count * width * width:
            raise InvalidArgumentError(f"covariances must have the shape {(count, width, width)}")
        stacked = view(covariances.reshape(count * width, width), "covariances")
        parameters = view(weights, "weights"), view(means, "means"), stacked
        self._handle = create("sbdm_mixture", lib.sbdm_mixture_create, *parameters)

    @classmethod
    def fit(cls, data: ArrayLike, **options: Unpack[MixtureOptions]) -> Self:
        """By EM. Without `components`, held-out rows choose their number."""
        mixture, raw = cls.__new__(cls), Struct("sbdm_mixture_options_t", options)
        mixture._names, rows = column_names(data), view(data, "data")
        names = {"": mixture._names}
        mixture._handle = create("sbdm_mixture", lib.sbdm_mixture_fit, rows, raw, names=names)
        return mixture

    @property
    def components(self) -> int:
        return int(lib.sbdm_mixture_components(self._handle.pointer))

    @property
    def width(self) -> int:
        return int(lib.sbdm_mixture_columns(self._handle.pointer))

    def _parameters(self) -> tuple[Array, Array, Array]:
        k, d = self.components, self.width
        means, covariances, weights = np.empty((k, d)), np.empty((k, d, d)), np.empty(k)
        call(lib.sbdm_mixture_parameters, self._handle, *map(output, (weights, means, covariances)))
        return means, covariances, weights

    @property
    def means(self) -> Array:
        return self._parameters()[0]

    @property
    def covariances(self) -> Array:
        return self._parameters()[1]

    @property
    def weights(self) -> Array:
        return self._parameters()[2]

    def log_density(self, points: ArrayLike) -> Array:
        check_same_columns(list(self._names), points, "points")
        rows = matrix(points, "points", self.width)
        densities = np.empty(len(rows))
        call(lib.sbdm_mixture_log_density, self._handle, view(rows, "points"), output(densities))
        return densities

    def _approximator(self) -> Struct:
        table = Struct("sbdm_approximator_t")
        table.keep(self._handle)
        call(lib.sbdm_mixture_approximator, self._handle, table)
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parameters(), {"_names": self._names}

    def __repr__(self) -> str:
        return f"<Mixture: {self.components} components in {self.width} dimensions>"
