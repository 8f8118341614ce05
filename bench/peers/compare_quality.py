"""The time to equal quality, beside a diffusion model in JAX with the usual recipe: a residual MLP
on standardised data, AdamW with a warm-up and cosine decay, and averaged weights. Quality is the
AUC of boosted trees that tell samples from held-out rows."""

import gzip
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from compare_network import BLOCKS, network
from harness import BUILD, bench
from matplotlib.figure import Figure
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score

IMAGES = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")
ROWS, HELD_OUT, COLUMNS, JUDGED_SETS = 24000, 6000, 32, 2
WIDTH, BATCH, RATE, DECAY, WARM_UP, OCTAVES, SAMPLER_STEPS = 128, 256, 3e-3, 0.05, 100, 4, 64
OUR_SECONDS, PEER_STEPS = (1, 2, 4, 8), (2000, 8000, 32000)


def garments() -> Any:
    """Fashion-MNIST's leading principal components."""
    pixels = np.frombuffer(gzip.decompress(IMAGES.read_bytes()), np.uint8, offset=16)
    images = pixels.reshape(-1, 784)[-(ROWS + HELD_OUT) :] / np.float32(255)
    return (images @ np.linalg.eigh(np.cov(images.T))[1][:, -COLUMNS:]).astype(np.float32)


def auc(real: Any, samples: Any) -> float:
    trees = HistGradientBoostingClassifier(early_stopping=False, random_state=0)
    labels = np.repeat([0, 1], len(real))
    scores = [
        cross_val_score(trees, np.vstack([real, part]), labels, cv=3, scoring="roc_auc")
        for part in np.split(samples, JUDGED_SETS)
    ]
    return float(np.mean(scores))


def velocity(weights: list[Any], x: Any, level: Any) -> Any:
    u = jnp.log(level) / 4
    waves = u * 2.0 ** jnp.arange(OCTAVES)
    features = jnp.hstack([x, jnp.ones_like(u), u, jnp.sin(waves), jnp.cos(waves)])
    return network(weights, features, jax.nn.silu)


def fit_in_jax(rows: Any, steps: int) -> tuple[float, list[Any]]:
    """The seconds, without compiling, and the averaged weights."""
    sizes = [COLUMNS + 2 + 2 * OCTAVES, *[WIDTH] * (2 * BLOCKS + 1), COLUMNS]
    rng, each = np.random.default_rng(0), jax.tree.map
    start = [jnp.array(rng.normal(0, n**-0.5, (n, m))) for n, m in pairwise(sizes)]
    start[-1] *= 0

    def step(state: Any, k: Any) -> tuple[Any, None]:
        weights, first, second, average = state
        keys = jax.random.split(jax.random.fold_in(jax.random.key(0), k), 3)
        x = rows[jax.random.randint(keys[0], (BATCH,), 0, len(rows))]
        level = jnp.exp(-0.5 + 1.1 * jax.random.normal(keys[1], (BATCH, 1)))
        z, a = jax.random.normal(keys[2], x.shape), (1 + level**2) ** -0.5
        noised, target = a * (x + level * z), a * (level * x - z)
        g = jax.grad(lambda w: ((velocity(w, noised, level) - target) ** 2).mean())(weights)
        first = each(lambda m, g: 0.9 * m + 0.1 * g, first, g)
        second = each(lambda v, g: 0.99 * v + 0.01 * g * g, second, g)
        rate = RATE * jnp.minimum(1, k / WARM_UP) * (1 + jnp.cos(jnp.pi * k / steps)) / 2
        weights = each(
            lambda w, m, v: w - rate * (m / (v**0.5 + 1e-8) + DECAY * w), weights, first, second
        )
        average = each(lambda a, w: w + (1 - 1 / k) ** 17 * (a - w), average, weights)
        return (weights, first, second, average), None

    zeros, counts = each(jnp.zeros_like, start), jnp.arange(1, steps + 1)
    train = jax.jit(lambda w: jax.lax.scan(step, (w, zeros, zeros, w), counts)[0][3])
    compiled = train.lower(start).compile()
    begun = time.perf_counter()
    average = jax.block_until_ready(compiled(start))
    return time.perf_counter() - begun, average


def sample_in_jax(weights: list[Any], count: int) -> Any:
    """Heun's method on the probability flow."""
    levels = np.linspace(20 ** (1 / 7), 0.01 ** (1 / 7), SAMPLER_STEPS // 2 + 1) ** 7
    field = jax.jit(lambda x, level: velocity(weights, x, jnp.full((count, 1), level)))
    x = jax.random.normal(jax.random.key(1), (count, COLUMNS))
    for level, after in pairwise(levels):
        angle, slope = np.arctan(level) - np.arctan(after), field(x, level)
        x += angle * (slope + field(x + angle * slope, after)) / 2
    return np.asarray(x)


def main() -> None:
    rows, real = np.split(garments(), [ROWS])
    count, mean, spread = JUDGED_SETS * HELD_OUT, rows.mean(axis=0), rows.std(axis=0)
    curves: dict[str, list[tuple[float, float]]] = {"libsbdm": [], "JAX": []}
    for limit in [{"train-seconds": seconds} for seconds in OUR_SECONDS] + [{}]:
        ours = bench("generate", data=rows, count=count, **limit)
        curves["libsbdm"].append((ours["fit_seconds"], auc(real, ours["samples"])))
    for steps in PEER_STEPS:
        seconds, weights = fit_in_jax(jnp.asarray((rows - mean) / spread), steps)
        curves["JAX"].append((seconds, auc(real, mean + spread * sample_in_jax(weights, count))))

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds to fit", ylabel="AUC (0.5 is perfect)")
    print("| Library | Seconds | AUC |\n| --- | --- | --- |")
    for library, points in curves.items():
        axes.plot(*zip(*points), "o-", label=library)
        print(
            *(f"| {library} | {seconds:.3g} | {score:.3f} |" for seconds, score in points), sep="\n"
        )
    axes.grid(color="0.9", which="both")
    axes.legend(frameon=False)
    figure.savefig(path := BUILD / "peers-quality.png", dpi=100)
    print(f"\nThe plot is {path}\n")


if __name__ == "__main__":
    main()
