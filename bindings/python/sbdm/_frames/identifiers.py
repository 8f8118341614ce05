"""Columns that say who a row is. A model could only repeat their values, so it makes new ones."""

import os
import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._arrays import Array
from ..errors import IdentifierError
from .cells import MANY_VALUES

RARE_ROWS = 5  # as the library asks of a label; fewer rows may be one person's
FEW_VALUES = 8  # a small frame may have so many categories, and each of them rare
# In fewer rows, distinct neighbouring integers are as likely to be ages or scores as ids.
SERIAL_ROWS = 50
FEW_NOTES = 2  # a survey's long answers may be chosen once each
YEARS = range(1500, 2201)
# Numbers this long and this far apart, that still repeat, are no measurements and no times.
LONG_NUMBER, SPARSE = 10**9, 10**6
_NAMED_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid))$|[a-z]I[Dd]$")
_EMAIL = re.compile(r"\w@[\w-]+\.[^\W\d]{2}")
_TOKEN = re.compile(r"[\w#-]*\d[\w-]*")
_LONG_TOKEN = re.compile(r"(\d-?){9}|[\da-f-]{16}")
_SENTENCE_OR_LONG_NUMBER = re.compile(r"\S(\s+\S+){4}|\d([ ()-]{0,2}\d){6}")


def _is_named_id(name: Hashable, distinct: int) -> bool:
    return distinct > MANY_VALUES and bool(_NAMED_ID.search(str(name)))


def _is_mostly_rare(counts: Array) -> bool:
    rare = counts[counts < RARE_ROWS]
    return len(rare) > FEW_VALUES and 2 * rare.sum() > counts.sum()


def text_pattern(
    name: Hashable, indices: Array, levels: Sequence[Any]
) -> tuple[str, int, str] | None:
    """For ids: what new ones start with, their first number, and what they end with."""
    texts = [str(level) for level in levels]
    if 2 * sum(bool(_EMAIL.search(text)) for text in texts[:MANY_VALUES]) > len(
        texts[:MANY_VALUES]
    ):
        return "person", 1, "@example.invalid"
    are_tokens = all(_TOKEN.fullmatch(text) for text in texts)
    are_long = len(texts) > MANY_VALUES and all(_LONG_TOKEN.search(text) for text in texts)
    if not _is_named_id(name, len(texts)) and not (
        are_tokens and (are_long or _is_mostly_rare(np.bincount(indices)))
    ):
        return None
    start = re.sub(r"\d.*", "", os.path.commonprefix(texts))
    rests = [text[len(start) :] for text in texts]
    if all(rest.isdecimal() for rest in rests) and (digits := max(map(len, rests))) < 18:
        return start, max(next_number(max(map(int, rests))), 10 ** (digits - 1)), ""
    return f"{start}new-", 1, ""


def next_number(most: int) -> int:
    """Beyond every real id, and round, so that it does not give the last one away."""
    step = 10 ** max(len(str(abs(most))) - 2, 1)
    return int((most // step + 1) * step)


def are_numeric_ids(name: Hashable, values: Array) -> bool:
    """Floats count too, since one gap makes pandas read integers as floats."""
    rows, least, most = len(values), values.min().item(), values.max().item()
    is_serial = rows >= SERIAL_ROWS and rows - 1 <= most - least < 2 * rows
    is_serial &= not (least in YEARS and most in YEARS)
    if not (is_serial or least >= LONG_NUMBER or _NAMED_ID.search(str(name))):
        return False
    if values.dtype.kind == "f" and not (np.isfinite(values) & (values == np.rint(values))).all():
        return False
    distinct = np.unique(values)
    are_long = least >= LONG_NUMBER and most - least > SPARSE * len(distinct)
    are_long &= 2 * len(distinct) <= rows and (distinct % 10 != 0).mean() > 0.5
    return (is_serial and len(distinct) == rows) or (
        len(distinct) > MANY_VALUES and (are_long or _is_named_id(name, len(distinct)))
    )


def check_text(name: Hashable, indices: Array, levels: Sequence[Any]) -> None:
    """A long tail of rare labels is no reason, since the library pools them."""
    counts = np.bincount(indices)
    texts = [(v, n) for v, n in zip(levels, counts, strict=True) if isinstance(v, str)]
    if _is_mostly_rare(counts):
        evidence = f"most of its values are in fewer than {RARE_ROWS} rows"
    elif any(_EMAIL.search(text) for text, _ in texts):
        evidence = "it has email addresses"
    elif sum(n == 1 and bool(_SENTENCE_OR_LONG_NUMBER.search(t)) for t, n in texts) > FEW_NOTES:
        evidence = "it has sentences or long numbers that are in one row each"
    else:
        return
    raise IdentifierError(evidence, name)


def refusal(found: Sequence[IdentifierError]) -> IdentifierError:
    """One error for all such columns of a frame."""
    names = [error.column for error in found]
    reasons = "".join(f"\n  {error.column!r}: {error}" for error in found)
    return IdentifierError(
        f"these columns look like names or free text, which cannot be modelled:{reasons}\n"
        f"Drop {names}, or parse any that hold numbers or times. If one says whose row it is, pass "
        f"it to fit as groups. To model one anyway, use Model(columns={{{names[0]!r}: 'category'}})",
        names[0],
    )
