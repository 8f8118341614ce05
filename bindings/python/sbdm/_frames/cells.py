"""A column in NumPy's terms, and what a library of frames must do to get there and back."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .._arrays import Array

# So many values that are rare, or unused, are a list of individuals and no longer a vocabulary.
MANY_VALUES = 20
_EXACT_DIGITS = 15  # of float64


def within_digits(values: Array, precision: int, scale: int) -> Array:
    """A sample may lie beyond the data, but must fit its decimal type."""
    limit = 10.0 ** (precision - scale) - 10.0 ** max(-scale, precision - scale - _EXACT_DIGITS)
    return values.clip(-limit, limit)


@dataclass(frozen=True)
class Cells:
    """`values` are numbers, flags, instants in UTC, durations, or indices into `levels`.

    Those in `gaps` are valid, but mean nothing.
    """

    values: Array
    gaps: Array
    dtype: Any  # whatever the library needs to write such a column
    levels: Sequence[Any] | None = None
    zoned: bool = False


class Library(Protocol):
    def names(self, frame: Any) -> list[Hashable]: ...

    def read(self, frame: Any, name: Hashable) -> Cells: ...

    def from_lists(self, columns: Mapping[Hashable, Any]) -> Any: ...

    def write(self, columns: Mapping[Hashable, Cells]) -> Any: ...

    def fill(self, frame: Any, rows: Array, drawn: Any, gaps: Mapping[Hashable, Array]) -> Any:
        """Those rows of `frame`, with the cells in `gaps` taken from `drawn`."""
