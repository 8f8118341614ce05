"""Columns that say who a row is. A model could only repeat their values."""

import datetime as dt
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .._arrays import Array
from ..errors import IdentifierError
from .cells import MANY_VALUES

RARE_ROWS = 5  # as the library asks of a point mass; fewer rows may be one person's
FEW_VALUES = 8  # a small frame may have so many categories, and each of them rare
# In fewer rows, distinct neighbouring integers are as likely to be ages or scores as ids.
SERIAL_ROWS = 50
FEW_NOTES = 2  # a survey's long answers may be chosen once each
_EMAIL = re.compile(r"\w@[\w-]+\.[^\W\d]{2}")
_SENTENCE_OR_LONG_NUMBER = re.compile(r"\S(\s+\S+){4}|\d([ ()-]{0,2}\d){6}")
_PARSERS: dict[str, Callable[[str], object]] = {
    "numbers": float,
    "dates": dt.datetime.fromisoformat,
}


def _refusal(name: Hashable, evidence: str, kind: str, advice: str = "") -> IdentifierError:
    return IdentifierError(
        f"column {name!r} looks like ids or free text, which samples would copy: {evidence}. "
        f"{advice}Drop it, and make new ids afterwards. If it says whose row it is, pass "
        f"groups={name!r} to fit. To model it anyway, use Model(columns={{{name!r}: {kind!r}}})",
        name,
    )


def _parses(parser: Callable[[str], object], level: Any) -> bool:
    try:
        parser(str(level))
    except ValueError:
        return False
    return True


def _advice(levels: Sequence[Any]) -> str:
    some = levels[:MANY_VALUES]
    for what, parser in _PARSERS.items():
        if 2 * sum(_parses(parser, level) for level in some) > len(some):
            return f"If these are {what}, parse them first. "
    return ""


def check_text(name: Hashable, indices: Array, levels: Sequence[Any]) -> None:
    counts = np.bincount(indices)
    rare = counts[counts < RARE_ROWS]
    texts = [(v, n) for v, n in zip(levels, counts, strict=True) if isinstance(v, str)]
    if (
        2 * len(counts) > len(indices)
        or len(rare) > max(MANY_VALUES, len(counts) / 2)
        or (len(rare) > FEW_VALUES and 2 * rare.sum() > len(indices))
    ):
        evidence = f"{len(rare)} of its {len(counts)} values are in fewer than {RARE_ROWS} rows"
    elif any(_EMAIL.search(text) for text, _ in texts):
        evidence = "it has email addresses"
    elif sum(n == 1 and bool(_SENTENCE_OR_LONG_NUMBER.search(t)) for t, n in texts) > FEW_NOTES:
        evidence = "it has sentences or long numbers that are in one row each"
    else:
        return
    raise _refusal(name, evidence, "category", _advice(levels))


def check_numbers(name: Hashable, values: Array) -> None:
    """Floats count too, since one gap makes pandas read integers as floats."""
    rows = len(values)
    if rows < SERIAL_ROWS or not rows - 1 <= values.max().item() - values.min().item() < 2 * rows:
        return
    is_whole = values.dtype.kind != "f" or (values == np.rint(values)).all()
    if is_whole and len(np.unique(values)) == rows:
        raise _refusal(name, "each row has a serial number of its own", "integer")
