"""The posterior of a simulator's parameters."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _files, _headings, reports, types
from ._arrays import Array, copy_of, output, positive, view, write_to
from ._call import Handle, call, create, result, slot
from ._frames.schema import with_index_of
from ._library import ffi, lib
from ._structs import Struct, refuse_training_options
from ._table import Declarations, Table, declarations_of, learn_table
from .approximator import AnyApproximator, table_of
from .errors import InvalidArgumentError, UnsupportedError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Prior = Callable[[Array], ArrayLike] | Any  # or a distribution of SciPy's or PyTorch's


def _log_prior(prior: Any, rows: Array) -> ArrayLike:
    if hasattr(prior, "log_prob"):
        tensor = sys.modules["torch"].as_tensor(rows, dtype=prior.mean.dtype)
        inside = prior.support.check(tensor).reshape(len(rows), -1).all(1)
        values = np.full(len(rows), -np.inf)
        if inside.any():
            logs = prior.log_prob(tensor[inside]).reshape(int(inside.sum()), -1)
            values[inside.numpy()] = logs.sum(1).numpy(force=True)
        return values
    logs = prior.logpdf(rows) if hasattr(prior, "logpdf") else prior(rows)
    return np.asarray(np.reshape(logs, (len(rows), -1)).sum(1))


def _prior_potential(user: Any, batch: Any) -> None:
    logs = _log_prior(ffi.from_handle(user), copy_of(batch.points, (batch.rows, batch.columns)))
    write_to(batch.potentials, (batch.rows,), np.negative(logs), "the prior")


_PRIOR = slot("sbdm_potential_t", "evaluate", _prior_potential)


def _potential_of(prior: Prior | None) -> Struct | None:
    if prior is None:
        return None
    if not (callable(prior) or hasattr(prior, "logpdf") or hasattr(prior, "log_prob")):
        raise InvalidArgumentError("prior must be a log-density, or have logpdf or log_prob")
    return Struct("sbdm_potential_t", evaluate=_PRIOR, user=ffi.new_handle(prior))


def _untensored(values: Any) -> Any:
    return values.numpy(force=True) if hasattr(values, "detach") else values


def _diffusion(posterior: Handle) -> Handle:
    return Handle(lib.sbdm_posterior_model(posterior.pointer), lambda _: None, posterior)


@dataclass(frozen=True)
class _Fit(_files.Fit):
    table: Table
    simulations: tuple[Array, Array] | None = None  # encoded; a file holds none
    prior_rows: int = 0

    @property
    def lost_in_a_file(self) -> str:
        return _headings.lost_in_a_file(self.table)

    def call(self, function: Any, *arguments: Any) -> None:
        outputs = dict.fromkeys(("outputs", "observations"), self.table.names["condition"])
        call(function, self.handle, *arguments, names=self.table.names | outputs)

    def observed(
        self, given: Any, trials: Any, options: types.InferenceOptions, **fields: Any
    ) -> tuple[Array, int, Struct]:
        """The rows, how many observations they make, and the options."""
        if (given is None) == (trials is None):
            raise InvalidArgumentError("give either given, for separate observations, or trials")
        rows = self.table.condition(_untensored(trials if given is None else given))
        assert rows is not None
        each = 1 if trials is None else len(rows)
        return (
            rows,
            len(rows) // max(each, 1),
            Struct("sbdm_inference_options_t", options, trials=each, **fields),
        )


class Posterior(_files.Savable[_Fit]):
    """Learns the law of a simulator's parameters given its outputs, for any observation.

    Args:
        prior: The log-density of rows of parameters, up to a constant, or a distribution of SciPy's
            or PyTorch's. The simulations may then come from any law that covers it. By default the
            prior is the law of their parameters.
        columns: Declarations about the parameters, such as their bounds.
        given_columns: The same about the outputs.
        network: Options for the built-in network.
        approximator: Your own, in place of that.
        **options: The `route`, which the fit chooses by default.
    """

    _C_NAME = "sbdm_posterior"

    def __init__(
        self,
        prior: Prior | None = None,
        *,
        columns: Declarations | None = None,
        given_columns: Declarations | None = None,
        network: types.NetworkOptions | None = None,
        approximator: AnyApproximator | None = None,
        **options: Unpack[types.PosteriorOptions],
    ) -> None:
        refuse_training_options(options)
        self._prior, self._network, self._approximator = prior, network, approximator
        self._columns = declarations_of(columns, "columns")
        self._given_columns = declarations_of(given_columns, "given_columns")
        self._options = options
        self._create()  # a bad option fails here

    def _create(self, **declared: Any) -> Handle:
        borrowed = table_of(self._approximator), _potential_of(self._prior)
        network = Struct("sbdm_network_options_t", self._network) if self._network else None
        model = Struct(
            "sbdm_model_options_t", network=network, approximator=borrowed[0], **declared
        )
        raw = Struct("sbdm_posterior_options_t", self._options, model=model, prior=borrowed[1])
        return create("sbdm_posterior", lib.sbdm_posterior_create, raw, borrowed=borrowed)

    def _train(
        self, table: Table, theta: Array, x: Array, prior_rows: int, options: types.TrainingOptions
    ) -> Self:
        assert table.given is not None
        declared: dict[str, Any] = {}
        for name, side, columns in (
            ("column", table.data, self._columns),
            ("condition_column", table.given, self._given_columns),
        ):
            if len(array := side.declare(columns)):
                declared |= {f"{name}s": array, f"{name}_count": len(array)}
        fit = _Fit(self._create(**declared), table, (theta.copy(), x.copy()), prior_rows)
        arguments = view(theta, "theta"), view(x, "x"), prior_rows
        try:
            fit.call(lib.sbdm_posterior_fit, *arguments, Struct("sbdm_training_options_t", options))
        finally:
            if lib.sbdm_posterior_model(fit.handle.pointer):
                self._fit = replace(
                    fit, table=_headings.attach(_diffusion(fit.handle), table, False)
                )
        return self

    def fit(
        self,
        theta: Any,
        x: Any,
        *,
        prior_rows: int | None = None,
        **options: Unpack[types.TrainingOptions],
    ) -> Self:
        """Learns from simulations, in place of any earlier fit.

        Args:
            theta: A row of parameters for each simulation, as an array, a frame or a tensor.
            x: Its outputs. A row with NaN or infinity is a simulation that failed.
            prior_rows: How many of the first rows were drawn from the prior; by default, all. The
                rest may come from any law.
            **options: For the training. A budget in seconds covers the whole fit.
        """
        if x is None:
            raise InvalidArgumentError("x is needed: a row of outputs for each row of theta")
        table, rows, outputs = learn_table(
            _untensored(theta), _untensored(x), [], self._columns, self._given_columns
        )
        assert outputs is not None
        first = len(rows) if prior_rows is None else positive(prior_rows, "prior_rows")
        return self._train(table, rows, outputs, first, options)

    def resume(self, theta: Any, x: Any, **options: Unpack[types.TrainingOptions]) -> Self:
        """Adds a round of simulations, whose parameters may come from any law, and fits again."""
        fit = self._fitted
        if fit.simulations is None:
            raise UnsupportedError(
                "a file holds no simulations; give fit all the rounds, and prior_rows"
            )
        new: tuple[Any, Any] = (
            fit.table.data.encode(_untensored(theta), "theta"),
            fit.table.condition(_untensored(x), theta),
        )
        for name, old, more in zip(("theta", "x"), fit.simulations, new, strict=True):
            if np.shape(more) != (len(new[0]), old.shape[1]):
                raise InvalidArgumentError(
                    f"{name} has the shape {np.shape(more)}, but needs {(len(new[0]), old.shape[1])}"
                )
        joined = [np.concatenate(pair) for pair in zip(fit.simulations, new, strict=True)]
        return self._train(fit.table, joined[0], joined[1], fit.prior_rows, options)

    def _draw(
        self, n: int, given: Any, trials: Any, options: types.InferenceOptions, **fields: Any
    ) -> Any:
        fit = self._fitted
        rows, count, raw = fit.observed(given, trials, options, **fields)
        samples = fit.table.data.empty(positive(n, "n") * count)
        fit.call(lib.sbdm_posterior_sample, view(rows, "given"), raw, output(samples))
        by_row = hasattr(given, "index") and len(given) == count
        return with_index_of(given if by_row else None, fit.table.decode(samples))

    def sample(
        self,
        n: int = 1,
        given: Any = None,
        *,
        trials: Any = None,
        **options: Unpack[types.InferenceOptions],
    ) -> Any:
        """Draws `n` rows of parameters for each row of `given`, one run after another.

        With `trials` in its place, it draws `n` given all those rows, as independent outcomes at the
        same parameters.
        """
        return self._draw(n, given, trials, options)

    def propose(
        self,
        n: int,
        given: Any = None,
        *,
        trials: Any = None,
        **options: Unpack[types.InferenceOptions],
    ) -> Any:
        """Parameters to simulate next, for `resume`: about twice as wide as the posterior."""
        return self._draw(n, given, trials, options, proposal=True)

    def log_density(
        self,
        theta: Any,
        given: Any = None,
        *,
        trials: Any = None,
        **options: Unpack[types.InferenceOptions],
    ) -> Array:
        """Of an equal run of rows for each observation."""
        fit = self._fitted
        rows, _, raw = fit.observed(given, trials, options)
        points = fit.table.data.encode(_untensored(theta), "theta")
        values = np.empty(len(points))
        fit.call(
            lib.sbdm_posterior_log_density,
            view(points, "theta"),
            view(rows, "given"),
            raw,
            output(values),
        )
        return values

    def log_evidence(
        self, given: Any = None, *, trials: Any = None, **options: Unpack[types.InferenceOptions]
    ) -> Array:
        """Each observation's log-density under the prior and the simulator, to compare models by."""
        values = np.empty(self._fitted.observed(given, trials, options)[1])
        self._draw(1, given, trials, options, log_evidence=output(values))
        return values

    def calibration(
        self,
        truths: Any,
        given: Any,
        *,
        draws: int = 100,
        **options: Unpack[types.InferenceOptions],
    ) -> reports.Calibration:
        """Ranks fresh simulations' true parameters among the posterior's draws."""
        fit, report = self._fitted, Struct("sbdm_calibration_t")
        rows, _, raw = fit.observed(given, None, options)
        points = fit.table.data.encode(_untensored(truths), "truths")
        ranks, arguments = np.empty(points.shape), (view(points, "truths"), view(rows, "given"))
        fit.call(
            lib.sbdm_posterior_calibration,
            *arguments,
            positive(draws, "draws"),
            raw,
            output(ranks),
            report,
        )
        return reports.read_calibration(report, list(fit.table.data.names), ranks)

    def plot(
        self,
        given: Any = None,
        *,
        trials: Any = None,
        truth: ArrayLike | None = None,
        n: int = 4000,
        **options: Unpack[types.InferenceOptions],
    ) -> "Figure":
        """A corner plot of `n` draws for one observation, with any `truth` marked."""
        fit = self._fitted
        if fit.observed(given, trials, options)[1] != 1:
            raise InvalidArgumentError("a plot is of one observation")
        draws = fit.table.data.encode(self._draw(n, given, trials, options), "draws")
        marked = None if truth is None else fit.table.data.encode(_untensored(truth), "truth")
        return reports.corner_plot(draws, fit.table.data.names, marked)

    @property
    def report(self) -> types.PosteriorReport:
        """Which route the fit took, and why."""
        figures = result("sbdm_posterior_report_t", lib.sbdm_posterior_report, self._fitted.handle)
        return types.PosteriorReport(**figures)

    @classmethod
    def _read(
        cls, source: _files.Source, approximator: AnyApproximator | None, prior: Prior | None
    ) -> Handle:
        return cls._open(source, approximator, _potential_of(prior))

    def _reopen(self, data: bytes) -> Handle:
        return self._read(data, self._approximator, self._prior)

    @classmethod
    def load(
        cls,
        source: _files.Source,
        approximator: AnyApproximator | None = None,
        prior: Prior | None = None,
    ) -> Self:
        """From a path, or a file's bytes. Give back any approximator or prior of your own."""
        handle, posterior = (
            cls._read(source, approximator, prior),
            cls(prior, approximator=approximator),
        )
        posterior._fit = _Fit(handle, _headings.read(_diffusion(handle))[0])
        return posterior

    def __repr__(self) -> str:
        if self._fit is None:
            return "<Posterior: not fitted>"
        report = self.report
        why = report.reason.replace("_", " ")
        if report.reason == "held_out":
            why = f"the likelihood gains {report.gain:.2f} ± {report.gain_error:.2f} nats"
        return f"<Posterior from {report.simulations} simulations, by the {report.route}: {why}>"
