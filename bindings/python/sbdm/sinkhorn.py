"""Entropic optimal transport."""

import contextlib
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from . import types
from ._arrays import (
    Array,
    check_aligned,
    check_same_columns,
    column_names,
    copy_of_view,
    matrix,
    numbers,
    output,
    positive,
    real,
    view,
    views,
    write_to_view,
)
from ._call import Names, call, callback, create, result, scalar
from ._library import ffi, lib
from ._structs import Struct, number, read, seed_number, word
from .errors import (
    BusyError,
    InvalidArgumentError,
    NotConvergedError,
    NotReadyError,
    UnsupportedError,
)
from .types import SinkhornSide as Side

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# An entry under this share of its row is left out of a sparse plan. So a row has at most a million.
NEGLIGIBLE_SHARE = 1e-6
_MOST_AXES = 3
_SIDES = "source", "target"
Argument = Literal["points", "weights"]


class AlignOptions(types.SinkhornOptions, types.SinkhornAlignOptions, total=False):
    """Those of the solves, and those of the descent that makes them."""


@dataclass(frozen=True)
class Cost:
    """`tile(x, y)` gives the cost of each row of x to each of y.

    `gradient(side, x, y, plan)` gives that of sum(plan * cost) in the points of that side.
    """

    tile: Callable[[Array, Array], ArrayLike]
    gradient: Callable[[Side, Array, Array, Array], ArrayLike] | None = None


def _tile(user: Any, source: Any, target: Any, costs: Any) -> None:
    tile = ffi.from_handle(user).tile(copy_of_view(source), copy_of_view(target))
    write_to_view(costs, tile, "the cost")


def _tile_gradient(user: Any, side: int, source: Any, target: Any, plan: Any, into: Any) -> None:
    arrays = map(copy_of_view, (source, target, plan))
    gradient = ffi.from_handle(user).gradient(word("sinkhorn_side_t", side), *arrays)
    write_to_view(into, gradient, "the cost's gradient")


_TILE = callback("sinkhorn_tile_fn", _tile)
_TILE_GRADIENT = callback("sinkhorn_tile_gradient_fn", _tile_gradient)


def _side(side: Side) -> int:
    return number("sinkhorn_side_t", "side", side)


def _grid(shape: tuple[int, ...], spacings: Sequence[float] | None) -> Struct:
    if not 1 <= len(shape) <= _MOST_AXES or (
        spacings is not None and np.shape(spacings) != (len(shape),)
    ):
        raise InvalidArgumentError("a grid has 1 to 3 axes, and a spacing for each or for none")
    steps = None if spacings is None else list(spacings)
    return Struct("sinkhorn_grid_t", axes=len(shape), cells=list(shape), spacings=steps)


def _own(values: ArrayLike | None, name: str) -> Array | None:
    return None if values is None else numbers(values, name).copy()


@dataclass(frozen=True)
class _Problem:
    """Enough to solve again, which is how a solver is copied. A cost matrix is too large to keep."""

    points: tuple[Array, Array] | None
    grid: tuple[tuple[int, ...], Sequence[float] | None] | None
    weights: tuple[Array | None, Array | None]
    epsilon: float
    options: types.SinkhornOptions
    cost: Cost | None = None
    names: Sequence[Hashable] = ()


class Sinkhorn:
    """Minimises <P, C> + epsilon KL(P | a x b). With epsilon 0 and a `gap`, it finds the exact plan.

    In a loop, keep one solver and pass warm_start=True. After NotConvergedError or Ctrl-C, the
    last iterate can be read.
    """

    def __init__(self) -> None:
        self._handle = create("sinkhorn", lib.sinkhorn_create)
        self._problem: _Problem | None = None
        self._borrowed: list[Struct] = []

    def _solve(
        self, problem: _Problem, start: ArrayLike | None, costs: Struct | None = None
    ) -> Self:
        own, epsilon = None, real(problem.epsilon, "epsilon")
        if problem.cost:
            gradient = _TILE_GRADIENT if problem.cost.gradient else None
            user = ffi.new_handle(problem.cost)
            own = Struct("sinkhorn_cost_t", tile=_TILE, gradient=gradient, user=user)
            # A failed solve leaves the solution before it, and that may still call its cost.
            self._borrowed.append(own)
        initial = view(start, "initial_target_potential")
        raw = Struct(
            "sinkhorn_options_t", problem.options, cost=own, initial_target_potential=initial
        )
        names: dict[str, Sequence[Hashable]] = {"source": problem.names, "target": problem.names}
        if problem.points:
            function, given = lib.sinkhorn_solve_points, [view(p, "points") for p in problem.points]
        elif problem.grid:
            function, given = lib.sinkhorn_solve_grid, [_grid(*problem.grid)]
        else:
            function, given = lib.sinkhorn_solve_cost, [costs]
        given += [view(weights, "weights") for weights in problem.weights]
        self._run(function, *given, epsilon, raw, names=names)
        self._problem, self._borrowed = problem, [own] if own else []
        return self

    def _run(self, function: Any, *arguments: Any, names: Names | None = None) -> None:
        try:
            call(function, self._handle, *arguments, changes=True, names=names)
        except BaseException as error:
            if isinstance(error, NotConvergedError):
                error.partial = self
            if not isinstance(error, InvalidArgumentError | BusyError):
                # It may now hold either solution, so neither problem can stand for it.
                self._problem = None
            raise

    def solve(
        self,
        source: ArrayLike,
        target: ArrayLike,
        epsilon: float,
        *,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        cost: Cost | Callable[[Array, Array], ArrayLike] | None = None,
        initial_target_potential: ArrayLike | None = None,
        **options: Unpack[types.SinkhornOptions],
    ) -> Self:
        """Between two clouds of points. The cost is the squared distance, unless `metric` or `cost` says."""
        names = column_names(source)
        check_same_columns(names, target, "target")
        check_aligned(source, source_weights=source_weights)
        check_aligned(
            target, target_weights=target_weights, initial_target_potential=initial_target_potential
        )
        points = matrix(source, "source").copy(), matrix(target, "target").copy()
        weights = _own(source_weights, "source_weights"), _own(target_weights, "target_weights")
        if not (isinstance(cost, Cost | None) or callable(cost)):
            raise InvalidArgumentError(
                "cost must be a function. Name a distance in metric, or give solve_cost a matrix"
            )
        own = cost if cost is None or isinstance(cost, Cost) else Cost(cost)
        problem = _Problem(points, None, weights, epsilon, options, own, names)
        return self._solve(problem, initial_target_potential)

    def solve_cost(
        self,
        cost: ArrayLike,
        epsilon: float,
        *,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        initial_target_potential: ArrayLike | None = None,
        **options: Unpack[types.SinkhornOptions],
    ) -> Self:
        """For a matrix with a row for each source point. An infinite cost forbids a pair."""
        check_aligned(cost, source_weights=source_weights)
        if column_names(cost):
            check_aligned(cast(Any, cost).T, target_weights=target_weights)
        weights = _own(source_weights, "source_weights"), _own(target_weights, "target_weights")
        problem = _Problem(None, None, weights, epsilon, options)
        return self._solve(problem, initial_target_potential, view(matrix(cost, "cost"), "cost"))

    def solve_grid(
        self,
        source: ArrayLike,
        target: ArrayLike,
        epsilon: float,
        *,
        spacings: Sequence[float] | None = None,
        initial_target_potential: ArrayLike | None = None,
        **options: Unpack[types.SinkhornOptions],
    ) -> Self:
        """Between histograms of one shape. Without `spacings`, each axis runs from 0 to 1."""
        a, b = numbers(source, "source"), numbers(target, "target")
        if a.shape != b.shape:
            raise InvalidArgumentError(f"source has the shape {a.shape}, but target {b.shape}")
        problem = _Problem(None, (a.shape, spacings), (a.flatten(), b.flatten()), epsilon, options)
        return self._solve(problem, initial_target_potential)

    def _align(
        self,
        function: Any,
        spaces: tuple[ArrayLike, ArrayLike],
        weights: tuple[ArrayLike | None, ArrayLike | None],
        epsilon: float,
        features: tuple[ArrayLike, ArrayLike] | None,
        options: AlignOptions,
    ) -> Self:
        own = {k: v for k, v in options.items() if k in types.SinkhornAlignOptions.__annotations__}
        if features is None and "alpha" in own:
            raise InvalidArgumentError("alpha weighs the structure against features, so give those")
        if features is not None:
            if not isinstance(features, tuple | list) or len(features) != 2:
                raise InvalidArgumentError("features must be a pair: the source's and the target's")
            check_same_columns(column_names(features[0]), features[1], "the target's features")
        for space, weight, own_features in zip(
            spaces, weights, features or (None, None), strict=True
        ):
            check_aligned(space, weights=weight, features=own_features)
        u, v = (view(side, "features") for side in features or (None, None))
        self._run(
            function,
            *(view(matrix(space, name), name) for space, name in zip(spaces, _SIDES, strict=True)),
            *(view(side, "weights") for side in weights),
            real(epsilon, "epsilon"),
            Struct("sinkhorn_options_t", {k: v for k, v in options.items() if k not in own}),
            Struct("sinkhorn_align_options_t", own, source_features=u, target_features=v),
        )
        self._problem, self._borrowed = None, []
        return self

    def align(
        self,
        source: ArrayLike,
        target: ArrayLike,
        epsilon: float,
        *,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        features: tuple[ArrayLike, ArrayLike] | None = None,
        **options: Unpack[AlignOptions],
    ) -> Self:
        """Gromov-Wasserstein: the plan that best keeps the squared distances within two clouds.

        They need not share a space, and epsilon may be 0. With `features`, the distortion has the
        weight `alpha`, and the squared distance between features the rest.
        """
        weights = source_weights, target_weights
        function = lib.sinkhorn_align_points
        return self._align(function, (source, target), weights, epsilon, features, options)

    def align_costs(
        self,
        source: ArrayLike,
        target: ArrayLike,
        epsilon: float,
        *,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        features: tuple[ArrayLike, ArrayLike] | None = None,
        **options: Unpack[AlignOptions],
    ) -> Self:
        """The same for any two symmetric matrices, such as distances along graphs."""
        weights = source_weights, target_weights
        function = lib.sinkhorn_align_costs
        return self._align(function, (source, target), weights, epsilon, features, options)

    @property
    def result(self) -> types.SinkhornResult:
        return types.SinkhornResult(
            **result("sinkhorn_result_t", lib.sinkhorn_result, self._handle)
        )

    def _shape(self, side: Side) -> tuple[int, int]:
        figures = Struct("sinkhorn_result_t")
        call(lib.sinkhorn_result, self._handle, figures)
        raw = figures.pointer
        return raw.target_count if _side(side) else raw.source_count, raw.columns

    def potential(self, side: Side = "source") -> Array:
        values = np.empty(self._shape(side)[0])
        call(lib.sinkhorn_potential, self._handle, _side(side), output(values))
        return values

    def plan(self, start: int = 0, stop: int | None = None) -> Array:
        """The dense plan, or that slice of its rows."""
        figures = self.result
        wanted = range(figures.source_count)[start:stop]
        rows = np.empty((len(wanted), figures.target_count))
        if wanted:
            call(lib.sinkhorn_plan, self._handle, wanted.start, output(rows))
        return rows

    def sparse_plan(self, share: float | None = None) -> "csr_array":
        """The entries with at least `share` of their row: 1e-6, or all in the exact limit."""
        from scipy.sparse import csr_array

        figures = self.result
        if share is None:
            share = NEGLIGIBLE_SHARE if figures.epsilon > 0 else 0.0
        count = scalar("int64_t", lib.sinkhorn_entries, self._handle, share, 0, None, None, None)
        rows, columns, masses = (np.zeros(count, kind) for kind in (np.int64, np.int64, np.float64))
        scalar("int64_t", lib.sinkhorn_entries, self._handle, share, count, rows, columns, masses)
        firsts = np.searchsorted(rows, np.arange(figures.source_count + 1))
        return csr_array((masses, columns, firsts), (figures.source_count, figures.target_count))

    def best_partners(self, count: int = 1, side: Side = "source") -> tuple[Array, Array]:
        """Each point's partners, best first, and their shares. Past the last they are -1 and 0."""
        shape = self._shape(side)[0], positive(count, "count")
        partners, shares = np.empty(shape, np.int64), np.empty(shape)
        call(lib.sinkhorn_best_partners, self._handle, _side(side), count, partners, output(shares))
        return partners, shares

    def apply(self, values: ArrayLike, side: Side = "source") -> Array:
        """P @ values, or P.T @ values for the target."""
        values = numbers(values, "values")
        product = np.empty((self._shape(side)[0], *values.shape[1:]))
        call(lib.sinkhorn_apply, self._handle, _side(side), view(values, "values"), output(product))
        return product

    def draw_pairs(self, count: int, *, seed: types.Seed = None) -> tuple[Array, Array]:
        """The indices of sources and of targets, drawn from the plan."""
        sources, targets = np.empty((2, positive(count, "count")), np.int64)
        call(lib.sinkhorn_draw_pairs, self._handle, seed_number(seed), count, sources, targets)
        return sources, targets

    def draw_partners(
        self, count: int = 1, side: Side = "source", *, seed: types.Seed = None
    ) -> Array:
        partners = np.empty((self._shape(side)[0], positive(count, "count")), np.int64)
        arguments = _side(side), seed_number(seed), count, partners
        call(lib.sinkhorn_draw_partners, self._handle, *arguments)
        return partners

    def extend(self, points: ArrayLike | None = None, side: Side = "source") -> tuple[Array, Array]:
        """The potential, and the mean partner, at new points or at the side's own."""
        count, width = self._shape(side)
        if points is not None:
            check_same_columns(list(self._problem.names) if self._problem else [], points, "points")
            points = matrix(points, "points", width)
            count = len(points)
        results = np.empty(count), np.empty((count, width))
        given = view(points, "points")
        call(lib.sinkhorn_extend, self._handle, _side(side), given, *map(output, results))
        return results

    def map(self, points: ArrayLike | None = None, side: Side = "source") -> Array:
        """The barycentric map."""
        return self.extend(points, side)[1]

    def _gradient(self, function: Any, side: Side, wrt: Argument, changes: bool) -> Array:
        if wrt not in ("points", "weights"):
            raise InvalidArgumentError(f"wrt is {wrt!r}, but must be 'points' or 'weights'")
        shape = self._shape(side)
        gradient = np.empty(shape if wrt == "points" else shape[0])
        outputs = (output(gradient), None) if wrt == "points" else (None, output(gradient))
        call(function, self._handle, _side(side), *outputs, changes=changes)
        return gradient

    def gradient(self, side: Side = "source", wrt: Argument = "points") -> Array:
        """Of the objective. In balanced weights, it is defined up to a constant."""
        return self._gradient(lib.sinkhorn_gradient, side, wrt, changes=False)

    def divergence(self) -> float:
        """The debiased objective, which is 0 between a cloud and itself."""
        return float(scalar("double", lib.sinkhorn_divergence, self._handle, changes=True))

    def divergence_gradient(self, side: Side = "source", wrt: Argument = "points") -> Array:
        return self._gradient(lib.sinkhorn_divergence_gradient, side, wrt, changes=True)

    def __getstate__(self) -> tuple[_Problem | None, Array | None]:
        try:
            potential = self.potential("target")
        except NotReadyError:
            return None, None
        if self._problem is None or not (self._problem.points or self._problem.grid):
            raise UnsupportedError(
                "a solver is copied by solving again, which needs points or a grid and a solve "
                "that ended well. Keep potential('target') instead, as a start for another solve"
            )
        return self._problem, potential

    def __setstate__(self, state: tuple[_Problem | None, Array | None]) -> None:
        Sinkhorn.__init__(self)
        problem, potential = state
        if problem:
            exact = problem.epsilon == 0
            cold = replace(problem, options=problem.options | {"warm_start": False})
            self._solve(cold, None if exact else potential)

    def __repr__(self) -> str:
        with contextlib.suppress(NotReadyError):
            r = self.result
            return (
                f"<Sinkhorn: {r.source_count} to {r.target_count} points, epsilon {r.epsilon:.3g}, "
                f"cost {r.transport_cost:.6g}, marginal error {r.marginal_error:.1e}>"
            )
        return "<Sinkhorn: not solved>"


def _views(arrays: Iterable[ArrayLike] | None, name: str, count: int) -> Struct | None:
    if arrays is None:
        return None
    listed = views(arrays, name)
    if len(listed.pointer) != count:
        raise InvalidArgumentError(f"there are {count} sources, but {len(listed.pointer)} {name}")
    return listed


def solve_batch(
    sources: Iterable[ArrayLike],
    targets: Iterable[ArrayLike],
    weights: tuple[Iterable[ArrayLike] | None, Iterable[ArrayLike] | None],
    epsilon: float,
    options: types.SinkhornOptions,
    solvers: Sequence[Sinkhorn] | None = None,
    divergences: Array | None = None,
) -> list[types.SinkhornResult]:
    """No other thread may use the solvers meanwhile."""
    listed = views(sources, "sources")
    count = len(listed.pointer)
    handles = [solver._handle.pointer for solver in solvers or ()]
    batch = Struct(
        "sinkhorn_batch_t",
        count=count,
        sources=listed,
        targets=_views(targets, "targets", count),
        source_weights=_views(weights[0], "source_weights", count),
        target_weights=_views(weights[1], "target_weights", count),
        solvers=ffi.new("sinkhorn_t *[]", handles) if handles else None,
    )
    results = ffi.new("sinkhorn_result_t[]", count or 1)
    results[0].size = ffi.sizeof("sinkhorn_result_t")
    raw = Struct("sinkhorn_options_t", options)

    def read_all() -> list[types.SinkhornResult]:
        return [types.SinkhornResult(**read(results + k)) for k in range(count)]

    try:
        call(lib.sinkhorn_solve_many, batch, real(epsilon, "epsilon"), raw, results, divergences)
    except NotConvergedError as error:
        error.partial = read_all()
        raise
    return read_all()


def solve_many(
    sources: Iterable[ArrayLike],
    targets: Iterable[ArrayLike],
    epsilon: float,
    *,
    source_weights: Iterable[ArrayLike] | None = None,
    target_weights: Iterable[ArrayLike] | None = None,
    **options: Unpack[types.SinkhornOptions],
) -> list[types.SinkhornResult]:
    """The result of `Sinkhorn.solve` for each pair of clouds, which may differ in size.

    The problems are spread over the threads.
    """
    sources, targets = list(sources), list(targets)
    for source, target in zip(sources, targets, strict=False):
        if type(source) is not np.ndarray:
            check_same_columns(column_names(source), target, "target")
    return solve_batch(sources, targets, (source_weights, target_weights), epsilon, options)


def barycentre(
    histograms: ArrayLike,
    epsilon: float,
    *,
    weights: ArrayLike | None = None,
    spacings: Sequence[float] | None = None,
    cost: ArrayLike | None = None,
    **options: Unpack[types.SinkhornBarycentreOptions],
) -> Array:
    """Of histograms along the first axis: on the grid of the other axes, or on the rows of `cost`."""
    stack = numbers(histograms, "histograms")
    if stack.ndim < 2 or (cost is not None and spacings is not None):
        raise InvalidArgumentError(
            "give a stack of histograms, and spacings or a cost but not both"
        )
    costs = None if cost is None else matrix(cost, "cost")
    grid = _grid(stack.shape[1:], spacings) if costs is None else None
    centre = np.empty(stack.shape[1:] if costs is None else costs.shape[1])
    rows = view(stack.reshape(len(stack), math.prod(stack.shape[1:])), "histograms")
    raw = Struct("sinkhorn_barycentre_options_t", options, weights=view(weights, "weights"))
    arguments = (
        grid,
        view(costs, "cost"),
        rows,
        real(epsilon, "epsilon"),
        raw,
        output(centre.reshape(-1)),
    )
    try:
        call(lib.sinkhorn_barycentre, *arguments)
    except NotConvergedError as error:
        error.partial = centre
        raise
    return centre
