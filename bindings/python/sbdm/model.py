"""A score-based diffusion model of a table."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _files, _headings, _impute, reports, rules, types
from ._arrays import Array, doubles, matrix, output, positive, real, time_fields, view
from ._call import Handle, call, create, result
from ._frames.codes import Identifier, Time
from ._frames.schema import with_index_of
from ._library import ffi, lib
from ._structs import Struct, read, read_options, refuse_training_options
from ._table import (
    Column,
    Declarations,
    Side,
    Table,
    declarations_of,
    is_column,
    learn_table,
    row_options,
)
from .approximator import AnyApproximator, table_of
from .errors import InvalidArgumentError, NotConvergedError, UnsupportedError
from .mixture import Mixture
from .rules import Forbidden, Rule

_PATH_STEPS = 64  # the library's, for a path that names neither steps nor times
_NAMES_SHOWN = 8  # so that a repr fits on a line


@dataclass(frozen=True)
class _Fit(_files.Fit):
    table: Table
    imputer: bool | None  # a file does not say

    @property
    def lost_in_a_file(self) -> str:
        return _headings.lost_in_a_file(self.table)

    def call(self, function: Any, *arguments: Any, changes: bool = False) -> None:
        try:
            call(function, self.handle, *arguments, changes=changes, names=self.table.names)
        except InvalidArgumentError as error:
            if units := self.table.units(error.column):
                error.add_note(f"The figures for this column are {units}.")
            raise

    def rows(self, data: Any, given: Any, name: str) -> tuple[Array, Struct | None]:
        return self.table.data.encode(data, name), view(self.table.condition(given, data), "given")


def _budget_options(options: types.BudgetOptions, reference: AnyApproximator | None) -> Struct:
    return Struct("sbdm_budget_options_t", options, reference=table_of(reference))


class Model(_files.Savable[_Fit]):
    """Learns the law of a table's rows: a pandas or Polars frame, or an array.

    `columns` declares columns by name, or an array's by index, and `given_columns` those of a
    condition that is passed apart from the data. `rules` are kept whatever their score.
    `forbidden` has rules, lists of columns that no rule may join, or columns that none may have.
    """

    _C_NAME = "sbdm_model"
    _rules: tuple[Rule, ...] = ()
    _forbidden: tuple[Forbidden, ...] = ()

    def __init__(
        self,
        *,
        columns: Declarations | None = None,
        given_columns: Declarations | None = None,
        rules: Iterable[Rule] = (),
        forbidden: Iterable[Forbidden] = (),
        network: types.NetworkOptions | None = None,
        approximator: AnyApproximator | None = None,
        training_times: ArrayLike | None = None,
        **options: Unpack[types.ModelOptions],
    ) -> None:
        refuse_training_options(options)
        self._columns = declarations_of(columns, "columns")
        self._given_columns = declarations_of(given_columns, "given_columns")
        self._network, self._approximator, self._options = network, approximator, options
        self._training_times = training_times
        self._rules, self._forbidden = tuple(rules), tuple(forbidden)
        self._raw_options()  # a misspelt option fails here, and not after the data is read

    def _raw_options(self, columns: Any = (), given: Any = (), **fields: Any) -> Struct:
        if self._network is not None:
            fields["network"] = Struct("sbdm_network_options_t", self._network)
        if self._training_times is not None:
            times = doubles(self._training_times, "training_times")
            fields |= {"training_times": times, "training_time_count": len(times)}
        if len(columns):
            fields |= {"columns": columns, "column_count": len(columns)}
        if len(given):
            fields |= {"condition_columns": given, "condition_column_count": len(given)}
        return Struct("sbdm_model_options_t", self._options, **fields)

    @classmethod
    def pretrained(
        cls,
        approximator: AnyApproximator,
        width: int | None = None,
        given_width: int = 0,
        *,
        columns: Declarations | None = None,
        given_columns: Declarations | None = None,
        **options: Unpack[types.ModelOptions],
    ) -> Self:
        """Around a known score, in the `form` that it has. A mixture needs no `width`."""
        if width is None and isinstance(approximator, Mixture):
            width = approximator.width
        data, given = Side(positive(width or 0, "width")), Side(given_width)
        model = cls(
            columns=columns, given_columns=given_columns, approximator=approximator, **options
        )
        Table.check_known(model._columns, data.names)
        Table.check_known(model._given_columns, given.names)
        raw = model._raw_options(data.declare(model._columns), given.declare(model._given_columns))
        slots, function = table_of(approximator), lib.sbdm_model_create_pretrained
        handle = create("sbdm_model", function, slots, width, given_width, raw, borrowed=slots)
        model._fit = _Fit(handle, Table(data, given if given_width else None), imputer=False)
        return model

    def fit(
        self,
        data: Any,
        given: Any = None,
        *,
        imputer: bool = False,
        weights: Any = None,
        groups: Any = None,
        held_out: Any = None,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """Learns `data`, in place of any earlier fit. After Ctrl-C, it has the best checkpoint.

        `given` is a condition: names among the frame's columns, or a frame or array of its own.
        `weights`, `groups` and `held_out` have a value for each row, or name a column, which is
        then not modelled. An `imputer` takes gaps as unknown, and its samples have none.
        """
        aside = [value for value in (weights, groups, held_out) if is_column(data, value)]
        table, rows, condition = learn_table(data, given, aside, self._columns, self._given_columns)
        declared = table.data.declare(self._columns, None if imputer else rows)
        declared_given = ()
        if table.given:
            declarations = self._columns if table.order else {}
            declared_given = table.given.declare(declarations | self._given_columns, condition)
        slots = table_of(self._approximator)
        declared_rules = rules.declare(table, self._rules, self._forbidden)
        array = ffi.new("sbdm_rule_t[]", [rule.pointer[0] for rule in declared_rules])
        raw = self._raw_options(
            declared, declared_given, approximator=slots, rules=array, rule_count=len(array)
        )
        groups = table.groups_in(data) if groups is None else groups
        fit = _Fit(create("sbdm_model", lib.sbdm_model_create, raw, borrowed=slots), table, imputer)
        about_rows = row_options(data, len(rows), weights, groups, held_out)
        rest = view(condition, "given"), Struct("sbdm_training_options_t", options, rows=about_rows)
        try:
            if imputer:
                unknown = _impute.unknown(fit.handle, rows)
                fit.call(lib.sbdm_model_fit_imputer, view(rows, "data"), unknown, *rest)
            else:
                fit.call(lib.sbdm_model_fit, view(rows, "data"), *rest)
        finally:
            if lib.sbdm_model_columns(fit.handle.pointer):
                self._fit = replace(fit, table=_headings.attach(fit.handle, table, imputer))
        return self

    def resume(
        self,
        data: Any,
        given: Any = None,
        *,
        weights: Any = None,
        groups: Any = None,
        held_out: Any = None,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """Trains further, from the same weights and in the same units."""
        fit = self._fitted
        rows, condition = fit.rows(data, given, "data")
        unknown = None if fit.imputer is False else _impute.unknown(fit.handle, rows)
        groups = fit.table.groups_in(data) if groups is None else groups
        about_rows = row_options(data, len(rows), weights, groups, held_out)
        raw = Struct("sbdm_training_options_t", options, rows=about_rows)
        mask = unknown if unknown is not None and unknown.any() else None
        fit.call(lib.sbdm_model_resume, view(rows, "data"), mask, condition, raw, changes=True)
        return self

    def sample(
        self,
        n: int = 1,
        given: Any = None,
        *,
        times: ArrayLike | None = None,
        start: Any = None,
        **options: Unpack[types.SampleOptions],
    ) -> Any:
        """Draws `n` rows like the data, or `n` for each row of `given`, one run after another.

        `given` is a frame, whose index the draws keep, an array, or a dict of values or lists.
        With keep="path", an array of numbers goes by sample, time and column.
        """
        fit = self._fitted
        table, schema, n = fit.table, fit.table.data.schema, positive(n, "n")
        if given is not None and table.given is None and fit.imputer and schema and start is None:
            return _impute.complete(fit.handle, table, given, n, _sampling(options, times))
        condition = table.condition(given)
        rows = n * (1 if condition is None else len(condition))
        first = None if start is None else view(table.data.encode(start, "start"), "start")
        raw = _sampling(options, times, start=first)
        is_path = options.get("keep") == "path"
        if is_path:
            steps = positive(raw.pointer.steps or _PATH_STEPS, "steps")
            samples = np.empty((rows, raw.pointer.time_count or steps + 1, table.data.width))
        else:
            samples = table.data.empty(rows)
        fit.call(lib.sbdm_model_sample, view(condition, "given"), raw, output(samples))
        if is_path:
            return samples
        for index, code in enumerate(schema.codes if schema else ()):
            if isinstance(code, Identifier):
                samples[:, index] = raw.pointer.first_sample
        by_row = condition is not None and hasattr(given, "index") and len(given) == len(condition)
        return with_index_of(given if by_row else None, table.decode(samples, given))

    def impute(
        self,
        rows: Any,
        given: Any = None,
        *,
        draws: int = 1,
        times: ArrayLike | None = None,
        **options: Unpack[types.SampleOptions],
    ) -> Any:
        """A copy of `rows` with its gaps drawn, each row `draws` times. It needs imputer=True.

        With `best_of=21` or so, each gap gets its best single value in place of a draw.
        """
        fit = self._fitted
        if fit.imputer is False:
            raise UnsupportedError("the model cannot impute; fit it with imputer=True")
        return _impute.fill(fit.handle, fit.table, rows, given, draws, _sampling(options, times))

    def log_density(
        self, rows: Any, given: Any = None, **options: Unpack[types.FlowOptions]
    ) -> Array:
        """Of each row, in the data's units. Times count in seconds."""
        return self.log_density_and_error(rows, given, **options)[0]

    def log_density_and_error(
        self, rows: Any, given: Any = None, **options: Unpack[types.FlowOptions]
    ) -> tuple[Array, Array]:
        """Also the standard error from random probes, which is 0 up to 16 dimensions."""
        fit = self._fitted
        points, condition = fit.rows(rows, given, "rows")
        results = np.empty(len(points)), np.empty(len(points))
        raw = Struct("sbdm_flow_options_t", options)
        function = lib.sbdm_model_log_density
        fit.call(function, view(points, "rows"), condition, raw, *map(output, results))
        return results

    def score(self, rows: Any, given: Any = None, *, time: float = 0.0) -> Array:
        """The gradient of the log-density at each row, for the data noised to `time`."""
        fit = self._fitted
        points, condition = fit.rows(rows, given, "rows")
        scores, time = np.empty(points.shape), real(time, "time")
        fit.call(lib.sbdm_model_score, view(points, "rows"), condition, time, output(scores))
        return scores

    def encode(self, rows: Any, given: Any = None, **options: Unpack[types.FlowOptions]) -> Array:
        """Maps rows to standard normal noise."""
        fit = self._fitted
        points, condition = fit.rows(rows, given, "rows")
        noise, raw = np.empty((len(points), self.dimension)), Struct("sbdm_flow_options_t", options)
        fit.call(lib.sbdm_model_encode, view(points, "rows"), condition, raw, output(noise))
        return noise

    def decode(
        self, noise: ArrayLike, given: Any = None, **options: Unpack[types.FlowOptions]
    ) -> Any:
        """Maps noise back to rows."""
        fit, noise = self._fitted, matrix(noise, "noise", self.dimension)
        condition = view(fit.table.condition(given), "given")
        points, raw = fit.table.data.empty(len(noise)), Struct("sbdm_flow_options_t", options)
        fit.call(lib.sbdm_model_decode, view(noise, "noise"), condition, raw, output(points))
        return fit.table.decode(points, given)

    def calibration(
        self,
        truths: Any,
        given: Any = None,
        *,
        draws: int = 100,
        times: ArrayLike | None = None,
        **options: Unpack[types.SampleOptions],
    ) -> reports.Calibration:
        """Ranks held-out simulations' true parameters among the model's draws."""
        fit, report = self._fitted, Struct("sbdm_calibration_t")
        rows, condition = fit.rows(truths, given, "truths")
        ranks, raw = np.empty(rows.shape), _sampling(options, times)
        function, draws = lib.sbdm_model_calibration, positive(draws, "draws")
        fit.call(function, view(rows, "truths"), condition, draws, raw, output(ranks), report)
        return reports.read_calibration(report, list(fit.table.data.names), ranks)

    def error_budget(
        self,
        data: Any,
        times: ArrayLike,
        given: Any = None,
        *,
        reference: AnyApproximator | None = None,
        **options: Unpack[types.BudgetOptions],
    ) -> reports.Budget:
        """Bounds the exponential scheme's KL from held-out `data`, on decreasing `times`."""
        fit, report, grid = self._fitted, Struct("sbdm_budget_t"), doubles(times, "times").copy()
        rows, condition = fit.rows(data, given, "data")
        energies, raw = np.empty(len(grid)), _budget_options(options, reference)
        arguments = view(rows, "data"), condition, grid, len(grid), raw, output(energies), report
        fit.call(lib.sbdm_model_error_budget, *arguments)
        return reports.Budget(**read(report.pointer), times=grid, energies=energies)

    def energy_grid(
        self,
        data: Any,
        steps: int,
        given: Any = None,
        *,
        reference: AnyApproximator | None = None,
        **options: Unpack[types.BudgetOptions],
    ) -> Array:
        """The times for so many steps that make the budget least."""
        fit, grid = self._fitted, np.empty(positive(steps, "steps") + 1)
        rows, condition = fit.rows(data, given, "data")
        raw = _budget_options(options, reference)
        fit.call(lib.sbdm_model_energy_grid, view(rows, "data"), condition, steps, raw, grid)
        return grid

    def plan_grid(
        self,
        data: Any,
        target_kl: float,
        given: Any = None,
        *,
        max_steps: int = 10_000,
        reference: AnyApproximator | None = None,
        **options: Unpack[types.BudgetOptions],
    ) -> reports.Budget:
        """The fewest steps whose bound meets the target. It needs `reference` or `score_error`."""
        fit, report = self._fitted, Struct("sbdm_budget_t")
        rows, condition = fit.rows(data, given, "data")
        grid, raw = (
            np.empty(positive(max_steps, "max_steps") + 1),
            _budget_options(options, reference),
        )

        def planned() -> reports.Budget:
            return reports.Budget(**read(report.pointer), times=grid[: report.pointer.steps + 1])

        arguments = (
            view(rows, "data"),
            condition,
            real(target_kl, "target_kl"),
            max_steps,
            raw,
            grid,
            report,
        )
        try:
            fit.call(lib.sbdm_model_plan_grid, *arguments)
        except NotConvergedError as error:
            error.partial = planned()
            raise
        return planned()

    @property
    def quality(self) -> reports.Quality:
        fit = self._fitted
        figures = result("sbdm_quality_t", lib.sbdm_model_quality, fit.handle)
        names = [*fit.table.data.names, *fit.table.names["condition"]]
        return reports.read_quality(figures, names)

    @property
    def rules(self) -> list[Rule]:
        """Those that every sample keeps, as often as the data does. Print one for its words."""
        return rules.found(self._fitted.handle, self._fitted.table)

    @property
    def training(self) -> reports.Training:
        functions = lib.sbdm_model_training_report, lib.sbdm_model_loss_curve
        return reports.read_training(*functions, self._fitted.handle)

    @property
    def columns(self) -> dict[Hashable, types.ColumnReport]:
        """What the fit made of each column."""
        fit, function = self._fitted, lib.sbdm_model_column_report
        return {
            name: types.ColumnReport(**result("sbdm_column_report_t", function, fit.handle, index))
            for index, name in enumerate(fit.table.data.names)
        }

    @property
    def dimension(self) -> int:
        """The width of the noise that `encode` gives."""
        return int(lib.sbdm_model_dimension(self._fitted.handle.pointer))

    @property
    def default_steps(self) -> int:
        return int(lib.sbdm_model_default_steps(self._fitted.handle.pointer))

    @property
    def options(self) -> dict[str, Any]:
        """Those of the fit, with defaults resolved."""
        raw = Struct("sbdm_model_options_t")
        self._fitted.call(lib.sbdm_model_get_options, raw)
        return dict(read_options("sbdm_model_options_t", raw.pointer))

    @classmethod
    def load(cls, source: _files.Source, approximator: AnyApproximator | None = None) -> Self:
        """From a path, or a file's bytes."""
        handle = cls._open(source, approximator)
        raw = Struct("sbdm_model_options_t")
        call(lib.sbdm_model_get_options, handle, raw)
        saved = raw.pointer
        times = (
            ffi.unpack(saved.training_times, saved.training_time_count)
            if saved.training_times
            else None
        )
        table, imputer = _headings.read(handle)
        model = cls(
            columns=_declarations(saved.columns, saved.column_count, table.data),
            given_columns=_declarations(
                saved.condition_columns, saved.condition_column_count, table.given
            ),
            network=read_options("sbdm_network_options_t", saved.network)
            if approximator is None
            else None,
            approximator=approximator,
            training_times=times,
            **read_options("sbdm_model_options_t", raw.pointer),
        )
        model._fit = _Fit(handle, table, imputer)
        return model

    def _savable(self, as_numbers: bool) -> Handle:
        handle, fit = super()._savable(as_numbers), self._fitted
        if as_numbers and fit.table.schemas:
            handle = self._reopen(self._serialize(handle))
            _headings.write(handle, fit.table, fit.imputer, with_types=False)
        return handle

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self._fit and self._fit.table.schemas:  # an older pickle's model has no headings
            _headings.write(self._fit.handle, self._fit.table, self._fit.imputer)

    def __repr__(self) -> str:
        if self._fit is None:
            return "<Model: not fitted>"
        table = self._fit.table
        given = f" given {_describe(table.given)}" if table.given else ""
        return (
            f"<Model of {_describe(table.data)}{given}{', imputer' if self._fit.imputer else ''}>"
        )


def _sampling(options: types.SampleOptions, times: ArrayLike | None, **fields: Any) -> Struct:
    return Struct("sbdm_sample_options_t", options, **time_fields(times), **fields)


def _declarations(columns: Any, count: int, side: Side | None) -> dict[Hashable, Column]:
    """Bounds that are in a code's own units are left out."""
    declared = {}
    for fields in (read(columns + k) for k in range(count)):
        index = fields.pop("index")
        code = side.schema.codes[index] if side and side.schema else None
        if code and (isinstance(code, Time) or code.units):
            fields |= {"lower": None, "upper": None, "spelling": getattr(code, "spelling", None)}
        declared[code.name if code else index] = Column(**fields)
    return declared


def _describe(side: Side) -> str:
    if side.schema is None or side.width > _NAMES_SHOWN:
        return f"{side.width} column{'s' * (side.width > 1)}"
    return str(side.names)
