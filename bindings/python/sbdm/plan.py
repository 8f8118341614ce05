"""Schrödinger bridges between populations, and time courses."""

import contextlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _files, reports, types
from ._annotated import Keys, required_column, times_of
from ._arrays import (
    Array,
    check_aligned,
    check_same_columns,
    column_names,
    gapless,
    matrix,
    output,
    pair,
    positive,
    real,
    time_fields,
    view,
    write_to_view,
)
from ._call import Handle, call, callback, create, result
from ._library import ffi, lib
from ._structs import Struct, number, read, read_options, refuse_training_options
from ._table import row_options
from .approximator import AnyApproximator, table_of
from .errors import InvalidArgumentError, NotConvergedError, NotReadyError
from .types import PlanTransportOptions

_DEFAULT_KEYS = Keys()


@dataclass(frozen=True)
class Moved:
    """`weights` and `growth_rates` have the axes of `points` but the last. `energy` is by draw."""

    points: Array
    weights: Array
    growth_rates: Array
    energy: Array


@dataclass(frozen=True)
class Fates:
    """Each table has a column for each of `states`.

    Attributes:
        states: The distinct end states, sorted.
        probabilities: By point, the share of its mass that ends in each state.
        ancestors: By point, the share of each state's mass that comes from it.
        types: The distinct types of the points, sorted. Without types there is one, None.
        transitions: By type, the share of its mass that ends in each state.
    """

    states: Array
    probabilities: Array
    ancestors: Array
    types: Array
    transitions: Array


@dataclass(frozen=True)
class _Fit(_files.Fit):
    names: list[Hashable]
    labels: Array | None = None  # sorted, if they were no numbers
    condition_names: Sequence[Hashable] = ()
    keys: Keys = _DEFAULT_KEYS

    @property
    def lost_in_a_file(self) -> str:
        return "" if self.labels is None else "text labels"

    def call(self, function: Any, *arguments: Any, changes: bool = False) -> None:
        names = dict.fromkeys(("source", "target", "points", "sigma"), self.names)
        call(function, self.handle, *arguments, changes=changes, names=names)

    def label_view(self, labels: Any, rows: int) -> Struct | None:
        if labels is None:
            return None
        labels = np.full(rows, labels) if np.ndim(labels) == 0 else gapless(labels, "labels")
        if self.labels is None:
            return view(labels, "labels")
        if (unseen := ~np.isin(labels, self.labels)).any():
            raise InvalidArgumentError(f"the fit never saw the label {str(labels[unseen][0])!r}")
        return view(np.searchsorted(self.labels, labels), "labels")


def _codes(values: ArrayLike, name: str) -> tuple[Array, Struct | None]:
    distinct, codes = np.unique(gapless(values, name), return_inverse=True)
    return distinct, view(codes, name)


def _draw_pairs(user: Any, first: int, source: Any, target: Any) -> None:
    sources, targets = pair(
        ffi.from_handle(user)(first, source.rows), "draw", "sources and targets"
    )
    write_to_view(source, sources, "draw")
    write_to_view(target, targets, "draw")


_DRAW_PAIRS = callback("dfm_draw_fn", _draw_pairs)


def _direction(direction: types.PlanDirection) -> int:
    return number("dfm_direction_t", "direction", direction)


class Plan(_files.Savable[_Fit]):
    """A stochastic map dX = b dt + sigma dB between populations. Give columns comparable units."""

    _C_NAME = "dfm_plan"

    def __init__(
        self,
        *,
        sigma: float | None = None,
        network: types.NetworkOptions | None = None,
        approximator: AnyApproximator | None = None,
        sinkhorn: types.SinkhornOptions | None = None,
        **options: Unpack[types.PlanOptions],
    ) -> None:
        refuse_training_options(options)
        self._sigma = None if sigma is None else real(sigma, "sigma")
        self._network, self._sinkhorn = network, sinkhorn
        self._approximator, self._options = approximator, options
        self._create()  # a bad option fails here

    def _create(self) -> Handle:
        slots = table_of(self._approximator)
        raw = Struct(
            "dfm_plan_options_t",
            self._options,
            sigma=None if self._sigma is None else ffi.new("double *", self._sigma),
            network=Struct("sbdm_network_options_t", self._network) if self._network else None,
            sinkhorn=Struct("sinkhorn_options_t", self._sinkhorn) if self._sinkhorn else None,
            approximator=slots,
        )
        return create("dfm_plan", lib.dfm_plan_create, raw, borrowed=slots)

    def _train(self, fit: _Fit, function: Any, *arguments: Any) -> Self:
        try:
            fit.call(function, *arguments)
        except NotConvergedError as error:
            error.partial = self
            raise
        finally:
            # A cancelled fit may have left a checkpoint.
            with contextlib.suppress(NotReadyError):
                fit.call(lib.dfm_plan_report, Struct("dfm_report_t"))
                self._fit = fit
        return self

    def fit(
        self,
        source: ArrayLike,
        target: ArrayLike,
        *,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """From `source` at time 0 to `target` at time 1, in place of any earlier fit."""
        check_same_columns(column_names(source), target, "target")
        check_aligned(source, source_weights=source_weights)
        check_aligned(target, target_weights=target_weights)
        if self._options.get("coupling") == "paired":
            check_aligned(source, target=target)
        return self._train(
            _Fit(self._create(), column_names(source)),
            lib.dfm_plan_fit,
            view(source, "source"),
            view(target, "target"),
            view(source_weights, "source_weights"),
            view(target_weights, "target_weights"),
            Struct("sbdm_training_options_t", options),
        )

    def fit_course(
        self,
        points: ArrayLike,
        times: ArrayLike,
        *,
        embedding: str = Keys.embedding,
        labels: ArrayLike | None = None,
        parents: Mapping[Any, Any] | None = None,
        conditions: ArrayLike | None = None,
        totals: ArrayLike | None = None,
        growth_rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        held_out: ArrayLike | None = None,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """Through snapshots, in place of any earlier fit.

        Args:
            points: The rows of all the snapshots, or an AnnData. With that, any argument with a
                value for each point may name a column of `obs`, and later calls take an AnnData too.
            times: One for each point.
            embedding: The entry of an AnnData's `obsm` that holds the points.
            labels: A number or a text for each point. Points are coupled only within a label.
            parents: For each label that is first seen late, the label whose past it shares. By
                default that is the first time's label, if it has only one.
            conditions: Quantities for each point, such as a dose.
            totals: With growth, the whole population's size at each distinct time.
            growth_rates: With growth, a guess for each point at the rate of its log-mass in time.
            weights: How much each point counts.
            groups: Points of one group are held out together.
            held_out: Marks the points to validate on.
            **options: For the training.
        """
        keys = Keys.of(points, embedding, times=times, labels=labels, conditions=conditions)
        if keys.times:
            times = times_of(points, keys.times)
        given = {
            "times": times,
            "labels": labels,
            "conditions": conditions,
            "growth_rates": growth_rates,
        }
        given |= {"weights": weights, "groups": groups, "held_out": held_out}
        by_point = {name: required_column(points, value, name) for name, value in given.items()}
        check_aligned(points, **by_point)
        labels, points = by_point["labels"], keys.points(points)
        rows = matrix(points, "points")
        is_text = labels is not None and gapless(labels, "labels").dtype.kind in "OSU"
        words = np.unique(np.asarray(labels)) if is_text else None
        names = column_names(by_point["conditions"])
        fit = _Fit(self._create(), column_names(points), words, names, keys)
        course = Struct(
            "dfm_course_t",
            points=view(rows, "points"),
            labels=fit.label_view(labels, len(rows)),
            parents=fit.label_view(list(dict(parents).items()), 0) if parents else None,
            totals=view(totals, "totals"),
            **{k: view(by_point[k], k) for k in ("times", "conditions", "growth_rates")},
        )
        about = (by_point[name] for name in ("weights", "groups", "held_out"))
        raw = Struct(
            "sbdm_training_options_t", options, rows=row_options(points, len(rows), *about)
        )
        return self._train(fit, lib.dfm_plan_fit_course, course, raw)

    def fit_drawn(
        self,
        draw: Callable[[int, int], tuple[ArrayLike, ArrayLike]],
        width: int,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """From your own coupling: `draw(first, count)` gives that many sources and targets."""
        arguments = positive(width, "width"), _DRAW_PAIRS, ffi.new_handle(draw)
        raw = Struct("sbdm_training_options_t", options)
        return self._train(_Fit(self._create(), []), lib.dfm_plan_fit_drawn, *arguments, raw)

    def refine(
        self, round: types.PlanRound = "alternating", **options: Unpack[types.TrainingOptions]
    ) -> types.PlanRoundReport:
        """One round towards the Schrödinger bridge. A copy or a pickle needs `save_points`."""
        report, raw = Struct("dfm_round_report_t"), Struct("sbdm_training_options_t", options)
        kind = number("dfm_round_t", "round", round)
        self._fitted.call(lib.dfm_plan_refine, kind, raw, report, changes=True)
        return types.PlanRoundReport(**read(report.pointer))

    def _inputs(self, points: ArrayLike, labels: Any, conditions: Any) -> tuple[Array, Any, Any]:
        fit, report = self._fitted, self.report
        labels, conditions = fit.keys.covariates(points, labels, conditions)
        check_aligned(points, labels=labels, conditions=conditions)
        points = fit.keys.points(points)
        check_same_columns(fit.names, points, "points")
        rows = matrix(points, "points", report.columns)
        if conditions is not None:
            check_same_columns(list(fit.condition_names), conditions, "conditions")
            conditions = matrix(conditions, "conditions", report.condition_columns)
            if len(conditions) == 1:
                conditions = conditions.repeat(len(rows), 0)
        return rows, fit.label_view(labels, len(rows)), view(conditions, "conditions")

    def _way(self, times: ArrayLike | None, points: Any, ends: Any = None) -> dict[str, Any]:
        """By default, from the cells' own time to that of the ends, where those are known."""
        keys = self._fitted.keys
        if times is None and keys.times:
            known = self.times
            times = keys.time(points, "points", known[0]), keys.time(ends, "ends", known[-1])
        return time_fields(times)

    def _move(
        self,
        inputs: tuple[Array, Any, Any],
        fields: dict[str, Any],
        options: types.PlanTransportOptions,
        in_full: bool,
    ) -> tuple[Array, dict[str, Array]]:
        rows, labels, conditions = inputs
        draws = options.get("draws")
        by_draw = [len(rows)] if draws is None else [len(rows), positive(draws, "draws")]
        is_path = options.get("keep") == "path"
        axes = by_draw + [fields.get("time_count", 2)] * is_path
        points = np.empty((*axes, rows.shape[1]), rows.dtype)
        shapes = {"weights": axes, "growth_rates": axes, "energy": by_draw} if in_full else {}
        extras = {name: np.empty(shape) for name, shape in shapes.items()}
        fields |= {name: output(array.reshape(-1)) for name, array in extras.items()}
        raw = Struct(
            "dfm_transport_options_t", options, labels=labels, conditions=conditions, **fields
        )
        self._fitted.call(lib.dfm_plan_transport, view(rows, "points"), raw, output(points))
        return points, extras

    def transport(
        self,
        points: ArrayLike,
        times: ArrayLike | None = None,
        *,
        labels: ArrayLike | None = None,
        conditions: ArrayLike | None = None,
        **options: Unpack[types.PlanTransportOptions],
    ) -> Array:
        """Moves points through `times`, which fall to go backward. By default, from first to last.

        The result goes by point, by draw if `draws` is given, by time with keep="path", and by
        column.
        """
        inputs = self._inputs(points, labels, conditions)
        return self._move(inputs, self._way(times, points), options, False)[0]

    def transport_in_full(
        self,
        points: ArrayLike,
        times: ArrayLike | None = None,
        *,
        labels: ArrayLike | None = None,
        conditions: ArrayLike | None = None,
        **options: Unpack[types.PlanTransportOptions],
    ) -> Moved:
        """Also each path's energy and weight. With growth, the population is the weighted one."""
        inputs = self._inputs(points, labels, conditions)
        moved, extras = self._move(inputs, self._way(times, points), options, True)
        return Moved(moved, **extras)

    def fates(
        self,
        points: ArrayLike,
        ends: ArrayLike,
        states: ArrayLike,
        times: ArrayLike | None = None,
        *,
        types: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        conditions: ArrayLike | None = None,
        **options: Unpack[PlanTransportOptions],
    ) -> Fates:
        """Where points end, which types become which, and where each state comes from.

        Args:
            points: Those to follow.
            ends: Points that were seen at the end of the way. A path takes the nearest one's state.
            states: A number or a text for each of `ends`.
            times: The start and the end. By default they are the first and the last, or the cells'
                own in an AnnData.
            types: A number or a text for each of `points`.
            labels: As in `transport`.
            conditions: As in `transport`.
            **options: As in `transport`, with 100 `draws` by default.
        """
        fit, way = self._fitted, self._way(times, points, ends)
        rows, labels_view, given = self._inputs(points, labels, conditions)
        states, types = (
            required_column(ends, states, "states"),
            required_column(points, types, "types"),
        )
        check_aligned(ends, states=states)
        check_aligned(points, types=types)
        ends = fit.keys.points(ends)
        check_same_columns(fit.names, ends, "ends")
        names, state_codes = _codes(states, "states")
        kinds, type_codes = _codes(np.zeros(len(rows)) if types is None else types, "types")
        probabilities, ancestors = np.empty((2, len(rows), len(names)))
        transitions, draws = np.empty((len(kinds), len(names))), options.pop("draws", None)
        wanted = Struct(
            "dfm_fates_t",
            ends=view(ends, "ends", rows.shape[1]),
            states=state_codes,
            types=type_codes,
            draws=None if draws is None else positive(draws, "draws"),
            probabilities=output(probabilities),
            ancestors=output(ancestors),
            transitions=output(transitions),
        )
        raw = Struct(
            "dfm_transport_options_t", options, labels=labels_view, conditions=given, **way
        )
        fit.call(lib.dfm_plan_fates, view(rows, "points"), raw, wanted)
        kinds = np.array([None]) if types is None else kinds
        return Fates(names, probabilities, ancestors, kinds, transitions)

    def field(
        self,
        points: ArrayLike,
        time: float,
        direction: types.PlanDirection = "forward",
        *,
        labels: ArrayLike | None = None,
        conditions: ArrayLike | None = None,
    ) -> tuple[Array, Array]:
        """The drift and the growth rate at each point."""
        rows, *given = self._inputs(points, labels, conditions)
        results = np.empty(rows.shape, rows.dtype), np.empty(len(rows))
        arguments = _direction(direction), real(time, "time"), view(rows, "points"), *given
        self._fitted.call(lib.dfm_plan_field, *arguments, *map(output, results))
        return results

    def drift(
        self,
        points: ArrayLike,
        time: float,
        direction: types.PlanDirection = "forward",
        *,
        labels: ArrayLike | None = None,
        conditions: ArrayLike | None = None,
    ) -> Array:
        return self.field(points, time, direction, labels=labels, conditions=conditions)[0]

    @property
    def report(self) -> types.PlanReport:
        return types.PlanReport(**result("dfm_report_t", lib.dfm_plan_report, self._fitted.handle))

    @property
    def times(self) -> Array:
        times = np.empty(self.report.times)
        self._fitted.call(lib.dfm_plan_times, output(times))
        return times

    @property
    def options(self) -> dict[str, Any]:
        raw = Struct("dfm_plan_options_t")
        self._fitted.call(lib.dfm_plan_get_options, raw)
        return dict(read_options("dfm_plan_options_t", raw.pointer))

    def quality(self, segment: int | None = None) -> reports.Quality:
        """Moved points against held-out ones; by default, in the worst segment."""
        fit, segment = self._fitted, self.report.worst_segment if segment is None else segment
        figures = result("sbdm_quality_t", lib.dfm_plan_quality, fit.handle, segment)
        report = self.report
        given = ["a condition or the label"] * (report.condition_columns + 1)
        names = [*(fit.names or range(report.columns)), *given]
        return reports.read_quality(figures, names)

    def training(self, direction: types.PlanDirection = "forward") -> reports.Training:
        functions = lib.dfm_plan_training_report, lib.dfm_plan_loss_curve
        return reports.read_training(*functions, self._fitted.handle, _direction(direction))

    @classmethod
    def load(cls, source: _files.Source, approximator: AnyApproximator | None = None) -> Self:
        """From a path, or a file's bytes."""
        handle = cls._open(source, approximator)
        raw = Struct("dfm_plan_options_t")
        call(lib.dfm_plan_get_options, handle, raw)
        saved = raw.pointer
        plan = cls(
            sigma=saved.sigma[0] if saved.sigma else None,
            network=None if approximator else read_options("sbdm_network_options_t", saved.network),
            approximator=approximator,
            sinkhorn=read_options("sinkhorn_options_t", saved.sinkhorn),
            **read_options("dfm_plan_options_t", raw.pointer),
        )
        plan._fit = _Fit(handle, [])
        return plan

    def __repr__(self) -> str:
        if self._fit is None:
            return "<Plan: not fitted>"
        report, times = self.report, self.times
        return (
            f"<Plan in {report.columns} dimensions: {report.times} times from {times[0]:g} to "
            f"{times[-1]:g}, sigma {report.sigma:.3g}>"
        )
