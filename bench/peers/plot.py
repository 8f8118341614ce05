"""Draws a comparison: a row for each case, and a mark for each library's time."""

from pathlib import Path

from matplotlib.figure import Figure

Times = dict[str, dict[str, float]]  # seconds, by case and then by library
OURS = "libsbdm"


def plot(times: Times, title: str, path: Path) -> None:
    figure = Figure(figsize=(8, 1.3 + 0.36 * len(times)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds (less is better)", title=title)
    libraries = [OURS, *sorted({name for case in times.values() for name in case} - {OURS})]
    for library, marker in zip(libraries, "os^Dv"):
        marks = [(case[library], row) for row, case in enumerate(times.values()) if library in case]
        axes.scatter(*zip(*marks), label=library, marker=marker, zorder=2)
    axes.set_yticks(range(len(times)), list(times))
    axes.set_ylim(len(times) - 0.5, -0.5)
    axes.grid(color="0.9")
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=100)
    print(f"\nThe plot is {path}\n")
