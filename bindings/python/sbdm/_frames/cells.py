"""A column in NumPy's terms, and what a library of frames must do to get there and back."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .._arrays import Array

# So many values that are rare, or unused, are a list of individuals and no longer a vocabulary.
MANY_VALUES = 20
OTHER = "(other)"  # the label that stands for all rare ones
_EXACT_DIGITS = 15  # of float64


def within_digits(values: Array, precision: int, scale: int) -> Array:
    """A sample may lie beyond the data, but must fit its decimal type."""
    limit = 10.0 ** (precision - scale) - 10.0 ** max(-scale, precision - scale - _EXACT_DIGITS)
    return values.clip(-limit, limit)


class Zone(Protocol):
    def local(self, instants: Array) -> Array:
        """What its clocks show at instants in UTC."""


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
    is_text: bool = False  # and of no type of category


class Library(Protocol):
    def names(self, frame: Any) -> list[Hashable]: ...

    def read(self, frame: Any, name: Hashable) -> Cells: ...

    def from_lists(self, columns: Mapping[Hashable, Any]) -> Any: ...

    def write(self, columns: Mapping[Hashable, Cells]) -> Any: ...

    def fill(self, frame: Any, rows: Array, drawn: Any, gaps: Mapping[Hashable, Array]) -> Any:
        """Those rows of `frame`, with the cells in `gaps` taken from `drawn`."""

    def text_type(self) -> Any: ...

    def zone(self, dtype: Any) -> Zone | None: ...

    def parse_dates(self, texts: Sequence[str], spelling: str) -> Array:
        """In microseconds, with NaT for a text that is no date."""

    def spell_dates(self, dates: Array, spelling: str) -> list[str]: ...

    def pool(self, dtype: Any, rare: Sequence[Any]) -> Any:
        """A type without those labels, that can hold OTHER."""

    def type_to_json(self, dtype: Any) -> Any:
        """Raises TypeError if that would lose anything."""

    def type_from_json(self, saved: Any) -> Any: ...
