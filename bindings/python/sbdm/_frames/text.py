"""What a column of text really holds: dates, or numbers with a stray cell."""

import re
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np

from .._arrays import Array
from ..errors import InvalidArgumentError
from .cells import MANY_VALUES, Cells, Library

_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m"),
    *("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y"),
    *("%d.%m.%y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_TIMES = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")
_ISO_TIMES = tuple(f"%Y-%m-%dT{clock}{end}" for clock in _TIMES[:3] for end in ("", "Z"))
_SPELLINGS = (*_DAYS, *(f"{day} {clock}" for day in _DAYS for clock in _TIMES), *_ISO_TIMES)
_MAY_BE_DATE = re.compile(r"\d{4}-\d\d|\w+[-/. ]\w+[-/., ]+\d\d")
_LEADING_ZERO = re.compile(r"(?<![\d:])(?<!:\d\d\.)0(?=\d[-/., :])")
_NEARLY_ALL = 0.9  # of the rows; the rest are then mistakes, and no labels


def without_leading_zeros(text: str) -> str:
    """As spreadsheets write 3/7/2021 9:05."""
    return _LEADING_ZERO.sub("", text)


def _parses(parser: Callable[[str], object], text: str) -> bool:
    try:
        parser(text)
    except ValueError:
        return False
    return True


def _date_in(spelling: str, text: str) -> time.struct_time:
    return time.strptime(text, spelling)


def _mostly(parser: Callable[[str], object], levels: Sequence[str]) -> bool:
    some = levels[:MANY_VALUES]
    return 2 * sum(_parses(parser, text) for text in some) > len(some)


def refuse_strays(name: Hashable, cells: Cells, parsed: Array, what: str) -> None:
    """`parsed` has a flag for each level."""
    assert cells.levels is not None
    strays = ~parsed[cells.values] & ~cells.gaps
    if strays.any():
        row = int(strays.argmax())
        raise InvalidArgumentError(
            f"column {name!r} holds {what}, but is {cells.levels[cells.values[row]]!r} at row "
            f"{row}. Correct such cells, of which it has {strays.sum()}, or read them as gaps",
            name,
        )


def _share(cells: Cells, parsed: Array) -> float:
    return float(parsed[cells.values[~cells.gaps]].mean())


def check_numbers(name: Hashable, cells: Cells) -> None:
    """One cell such as "n.a." makes a reader of files take a whole column as text."""
    levels = cells.levels or ()
    if len(levels) > MANY_VALUES and _mostly(float, levels):
        parsed = np.array([_parses(float, text) for text in levels])
        if _share(cells, parsed) >= _NEARLY_ALL:
            refuse_strays(name, cells, parsed, "numbers")


def find_spelling(name: Hashable, cells: Cells, library: Library) -> str | None:
    """The format of a column of dates, or None if it holds none."""
    levels = cells.levels or ()
    if not any(_MAY_BE_DATE.match(text) for text in levels[:MANY_VALUES]):
        return None
    likely = [s for s in _SPELLINGS if any(_parses(partial(_date_in, s), t) for t in levels[:3])]
    readings = {spelling: library.parse_dates(levels, spelling) for spelling in likely}
    shares = {spelling: _share(cells, ~np.isnat(dates)) for spelling, dates in readings.items()}
    if not shares or max(shares.values()) < _NEARLY_ALL:
        return None
    best, *others = (s for s in likely if shares[s] == max(shares.values()))
    refuse_strays(name, cells, ~np.isnat(readings[best]), "dates")
    for other in others:
        if best.find("%d") != other.find("%d") and (readings[best] != readings[other]).any():
            raise InvalidArgumentError(
                f"column {name!r} holds dates such as {levels[0]!r}, whose day and month could be "
                f"either way round. Say which, as in Model(columns={{{name!r}: "
                f"Column('date', spelling={other!r})}})",
                name,
            )
    return best
