"""AnnData, known by its attributes so that it is no dependency."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import Array, gapless
from .errors import InvalidArgumentError


def is_annotated(data: object) -> bool:
    return hasattr(data, "obs") and hasattr(data, "obsm")


def _names_columns(data: Any, value: object) -> bool:
    names = value if isinstance(value, list) and value else [value]
    return is_annotated(data) and all(isinstance(n, str) and n in data.obs for n in names)


def column(data: Any, value: Any) -> Any:
    """The columns of `data.obs` that `value` names, or else `value` itself."""
    return data.obs[value] if _names_columns(data, value) else value


def required_column(data: Any, value: Any, argument: str) -> Any:
    """For an argument where text can only be a column's name."""
    if isinstance(value, str) and is_annotated(data) and value not in data.obs:
        raise InvalidArgumentError(
            f"{argument} is {value!r}, but obs has only the columns {list(data.obs.columns)}"
        )
    return column(data, value)


def times_of(data: Any, name: str) -> Array:
    """Times are often kept as categories, and those as text."""
    values = gapless(required_column(data, name, "times"), "times")
    try:
        return values.astype(np.float64) if values.dtype.kind in "OU" else values
    except ValueError as error:
        raise InvalidArgumentError(f"column {name!r} must hold numbers: {error}", name) from None


@dataclass(frozen=True)
class Keys:
    """Where a fit found its arguments, so that later calls can find them too."""

    embedding: str = "X_pca"
    times: str | None = None
    labels: str | None = None
    conditions: str | list[str] | None = None

    @classmethod
    def of(cls, data: Any, embedding: str, **given: Any) -> "Keys":
        return cls(embedding, **{k: v for k, v in given.items() if _names_columns(data, v)})

    def points(self, data: Any) -> Any:
        if not is_annotated(data):
            return data
        if self.embedding not in data.obsm:
            raise InvalidArgumentError(
                f"the embedding is {self.embedding!r}, but obsm has only {list(data.obsm)}"
            )
        return data.obsm[self.embedding]

    def covariates(self, data: Any, labels: Any, conditions: Any) -> tuple[Any, Any]:
        if labels is None and _names_columns(data, self.labels):
            labels = self.labels
        if conditions is None and _names_columns(data, self.conditions):
            conditions = self.conditions
        return column(data, labels), column(data, conditions)

    def time(self, data: Any, argument: str, otherwise: float) -> float:
        """The one time of all the cells, if they say."""
        if self.times is None or not _names_columns(data, self.times):
            return otherwise
        found = np.unique(times_of(data, self.times))
        if len(found) != 1:
            raise InvalidArgumentError(
                f"{argument} has cells at the times {found.tolist()}. Choose those of one, or give "
                "times"
            )
        return float(found[0])
