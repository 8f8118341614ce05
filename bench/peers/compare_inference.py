"""Posteriors beside sbi's default estimator, on simulators whose likelihood is known.

The reference is importance resampling from the prior with that likelihood. C2ST is the accuracy of a
classifier that tells draws from the reference's, so 0.5 is perfect.
"""

import contextlib
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sbdm
import torch
from numpy.typing import NDArray
from sbi.inference import NPE
from sbi.utils import BoxUniform
from scipy.special import softmax
from sklearn.neural_network import MLPClassifier

Array = NDArray[Any]
Sampler = Callable[[Array], Array]
SIMULATIONS, DRAWS, OBSERVATIONS, CANDIDATES = 10_000, 2000, 3, 10_000_000


@dataclass(frozen=True)
class Task:
    """The prior is uniform on [-1, 1] in each parameter, and the outputs are normal."""

    name: str
    width: int
    law: Callable[[Array], tuple[Array, Array | float]]  # the outputs' means and deviations

    def prior(self, rng: np.random.Generator, count: int) -> Array:
        return rng.uniform(-1, 1, (count, self.width))

    def simulate(self, rng: np.random.Generator, theta: Array) -> Array:
        return np.asarray(rng.normal(*self.law(theta)))

    def reference(self, rng: np.random.Generator, seen: Array) -> Array:
        theta = self.prior(rng, CANDIDATES)
        mean, deviation = self.law(theta)
        logs = (-(((seen - mean) / deviation) ** 2) / 2 - np.log(deviation)).sum(1)
        return theta[rng.choice(CANDIDATES, DRAWS, p=softmax(logs))]


def arm(theta: Array) -> tuple[Array, float]:
    angles = 3 * theta.cumsum(1)
    return np.c_[np.cos(angles) @ [1, 0.7], np.sin(angles) @ [1, 0.7]], 0.04


def oscillator(theta: Array) -> tuple[Array, float]:
    times, (frequency, damping, phase) = np.linspace(0, 1, 10), theta.T[:, :, None]
    return np.exp(-(damping + 1) * times) * np.cos((8 + 4 * frequency) * times + phase), 0.15


def spreads(theta: Array) -> tuple[Array, Array]:
    return np.tile(theta[:, :2], 4), np.tile(0.05 + theta[:, 2:] ** 2, 4)


TASKS = (
    Task("a two-link arm", 2, arm),
    Task("a damped oscillator", 3, oscillator),
    Task("means and squared spreads", 4, spreads),
)


def ours(theta: Array, x: Array) -> Sampler:
    posterior = sbdm.Posterior().fit(theta, x)
    return lambda seen: np.asarray(posterior.sample(DRAWS, seen[None]))


def peer(theta: Array, x: Array) -> Sampler:
    ones = torch.ones(theta.shape[1])
    # It prints, and writes logs into the current folder.
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(sys.stderr),
    ):
        inference = NPE(BoxUniform(-ones, ones), show_progress_bars=False)
        inference.append_simulations(torch.tensor(theta).float(), torch.tensor(x).float()).train()
    posterior = inference.build_posterior()
    return lambda seen: np.asarray(
        posterior.sample((DRAWS,), x=torch.tensor(seen).float(), show_progress_bars=False)
    )


def c2st(rng: np.random.Generator, reference: Array, drawn: Array) -> float:
    rows = (np.r_[reference, drawn] - reference.mean(0)) / reference.std(0)
    labels, held = np.arange(len(rows)) >= len(reference), rng.random(len(rows)) < 0.25
    classifier = MLPClassifier((10 * rows.shape[1],) * 2, max_iter=100, random_state=0)
    return float(classifier.fit(rows[~held], labels[~held]).score(rows[held], labels[held]))


def main() -> None:
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    print(
        "| Simulator | Library | C2ST | Fit, s | An observation, s |\n| --- | --- | --- | --- | --- |"
    )
    for task in TASKS:
        theta = task.prior(rng, SIMULATIONS)
        x, observed = task.simulate(rng, theta), task.simulate(rng, task.prior(rng, OBSERVATIONS))
        references = [task.reference(rng, seen) for seen in observed]
        for library, fit in ("libsbdm", ours), ("sbi", peer):
            start = time.perf_counter()
            sampler, fitted = fit(theta, x), time.perf_counter()
            drawn = [sampler(seen) for seen in observed]
            each = (time.perf_counter() - fitted) / OBSERVATIONS
            score = np.mean([c2st(rng, *pair) for pair in zip(references, drawn, strict=True)])
            print(
                f"| {task.name} | {library} | {score:.2f} | {fitted - start:.0f} | {each:.2g} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
