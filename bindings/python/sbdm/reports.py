"""Reports. Their figures are described in the C headers, and `plot` needs Matplotlib."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from . import types
from ._arrays import Array, output
from ._call import call, result
from ._structs import Struct, read

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CORNER_BINS = 40
RANK_BINS = 10  # few enough that a few hundred simulations show a shape


def _axes(given: "Axes | None", x: str, y: str) -> "Axes":
    if given is None:
        from matplotlib import pyplot

        given = pyplot.subplots(layout="constrained")[1]
    given.set(xlabel=x, ylabel=y)
    return given


@dataclass(frozen=True)
class Training(types.TrainingReport):
    """Each row of `curve` is a step, the training loss and the validation loss."""

    curve: Array = field(repr=False, compare=False)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        axes = _axes(axes, "step", "loss")
        axes.plot(self.curve[:, 0], self.curve[:, 1], label="training")
        axes.plot(self.curve[:, 0], self.curve[:, 2], label="validation")
        axes.axvline(self.best_step, color="grey", linestyle=":", label="kept")
        axes.legend()
        return axes


def read_training(report: Any, loss_curve: Any, *arguments: Any) -> Training:
    figures = result("sbdm_training_report_t", report, *arguments)
    curve = np.empty((figures["checkpoints"], 3))
    if len(curve):
        call(loss_curve, *arguments, output(curve))
    return Training(**figures, curve=curve)


@dataclass(frozen=True)
class Quality(types.Quality):
    """Generated rows against held-out ones. Each `real_` figure is as good as a model can be."""

    worst_name: Hashable = field(kw_only=True)
    giveaway: str = field(default="", kw_only=True)  # the clue, in words

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        axes = _axes(axes, "", "less is better")
        figures = "worst_distance", "dependence_error", "near_copies"
        places = np.arange(len(figures))
        for shift, prefix, label in (-0.2, "", "generated"), (0.2, "real_", "real"):
            axes.bar(places + shift, [getattr(self, prefix + f) for f in figures], 0.4, label=label)
        axes.set_xticks(places, [f"worst column ({self.worst_name})", "dependence", "near-copies"])
        axes.legend()
        return axes


def read_quality(figures: dict[str, Any], names: Sequence[Hashable]) -> Quality:
    places = dict.fromkeys((figures["clue_column"], figures["clue_other"]))
    columns = " and ".join(repr(names[place]) for place in places)
    giveaway = f"the {figures['clue'].replace('_', ' ')} of {columns}"
    return Quality(
        **figures,
        worst_name=names[figures["worst_column"]] if figures["rows"] else None,
        giveaway="" if figures["clue"] == "none" else giveaway,
    )


@dataclass(frozen=True)
class Calibration(types.Calibration):
    """`ranks` has a column for each of `names`, and is uniform for a right model."""

    worst_name: Hashable
    names: list[Hashable] = field(repr=False)
    ranks: Array = field(repr=False, compare=False)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        axes = _axes(axes, "rank of the truth", "density")
        for name, ranks in zip(self.names, self.ranks.T, strict=True):
            axes.hist(
                ranks, RANK_BINS, range=(0, 1), density=True, histtype="step", label=str(name)
            )
        axes.axhline(1, color="grey", linestyle=":")
        axes.legend()
        return axes


def read_calibration(report: Struct, names: list[Hashable], ranks: Array) -> Calibration:
    worst = names[report.pointer.worst_column]
    return Calibration(**read(report.pointer), worst_name=worst, names=names, ranks=ranks)


def corner_plot(draws: Array, names: Sequence[Hashable], truth: Array | None) -> "Figure":
    from matplotlib import pyplot

    size, side = len(names), max(3.0, 1.6 * len(names))
    figure, grid = pyplot.subplots(
        size, size, figsize=(side, side), sharex="col", squeeze=False, layout="constrained"
    )
    for (row, column), axes in np.ndenumerate(grid):
        if column > row:
            axes.remove()
            continue
        if column == row:
            axes.hist(draws[:, row], CORNER_BINS, histtype="stepfilled")
        else:
            axes.hist2d(draws[:, column], draws[:, row], CORNER_BINS, cmap="Blues")
        if truth is not None:
            axes.axvline(truth[0, column], color="C1", linewidth=1)
            if column < row:
                axes.axhline(truth[0, row], color="C1", linewidth=1)
        if column > 0 or row == 0:
            axes.set_yticks([])
        else:
            axes.set_ylabel(str(names[row]))
        axes.set_xlabel(str(names[column]) if row == size - 1 else "")
    return figure


@dataclass(frozen=True)
class Tempered(types.TemperingReport):
    """`draws` has a row for each."""

    draws: Array = field(repr=False, compare=False)

    def plot(self) -> "Figure":
        return corner_plot(self.draws, range(self.draws.shape[1]), None)


@dataclass(frozen=True)
class Budget(types.Budget):
    """It covers `model.sample(n, scheme="exponential", times=budget.times)`."""

    times: Array = field(repr=False, compare=False)
    energies: Array | None = field(default=None, repr=False, compare=False)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        axes = _axes(axes, "", "bound on KL, in nats")
        score = "score (unknown)" if np.isnan(self.score_term) else "score"
        terms = np.nan_to_num([self.start_term, self.score_term, self.steps_term])
        axes.bar(["start", score, "time steps"], terms)
        return axes


@dataclass(frozen=True)
class Chains(types.LangevinReport):
    """`draws` goes by chain, draw and column."""

    draws: Array = field(repr=False, compare=False)

    def plot(self, axes: "Axes | None" = None, column: int = 0) -> "Axes":
        axes = _axes(axes, "draw", f"column {column}")
        axes.plot(self.draws[:, :, column].T, linewidth=0.5)
        return axes
