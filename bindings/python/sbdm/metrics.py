"""Distances between two sets of samples."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from ._arrays import check_same_columns, column_names, matrix, positive, view
from ._call import result, scalar
from ._frames.codes import Category, Code, Identifier, Integer, choose
from ._frames.schema import Schema, framed, library_of, read
from ._library import lib
from ._structs import seed_number
from ._table import Column, Declarations, Side, Table, declarations_of
from .errors import IdentifierError, InvalidArgumentError
from .reports import Quality, read_quality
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


def _comparable(real: Any, declared: dict[Any, Column]) -> Side:
    library = library_of(real)
    if library is None:
        return Side(matrix(real, "real").shape[1])
    codes: list[Code] = []
    for name, cells in read(real, library.names(real)).items():
        column = declared.get(name, Column())
        with suppress(IdentifierError):
            code = choose(name, cells, library, codes, column.kind, column.spelling)
            if isinstance(code, Category):
                code = replace(code, pooled=True)  # so that it takes any label
            if isinstance(code, Integer) and not code.origin:
                code = Code(name, code.dtype, code.numpy_dtype)  # and any number
            codes += [] if isinstance(code, Identifier) else [code]
    if not codes:
        raise InvalidArgumentError("real has no columns to compare")
    return Side(len(codes), Schema(library, codes))


def compare(real: Any, synthetic: Any, *, columns: Declarations | None = None) -> Quality:
    """A model's report on quality, for any two frames or arrays. Ids and free text are left out."""
    declared, real = declarations_of(columns, "columns"), framed(real)
    side = _comparable(real, declared)
    Table.check_known(declared, side.names)
    if side.schema is None:
        check_same_columns(column_names(real), synthetic, "synthetic")
    tables = (
        view(side.encode(real, "real"), "real"),
        view(side.encode(synthetic, "synthetic"), "synthetic"),
    )
    kinds = side.declare(declared)
    figures = result(
        "sbdm_quality_t", lib.sbdm_compare, *tables, kinds, len(kinds), names={"": side.names}
    )
    return read_quality(figures, side.names)
