"""A training step and a batch of samples, on the same residual network in JAX and in PyTorch.
The peers take time as one more input, which is slightly less work than our time features."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
from harness import BUILD, bench, best_time
from plot import OURS, Times, plot

BATCH, BLOCKS, STEPS, LAPS = 256, 2, 50, 20
SIZES = ((2, 64, 4096), (50, 256, 4096), (784, 1024, 512))  # columns, width, samples


def matrices(columns: int, width: int) -> list[Any]:
    sizes = [columns + 1, *[width] * (2 * BLOCKS + 1), columns]
    rng = np.random.default_rng(0)
    return [rng.normal(0, n**-0.5, (n, m)).astype(np.float32) for n, m in pairwise(sizes)]


def network(weights: list[Any], x_and_time: Any, silu: Callable[[Any], Any]) -> Any:
    def rms(h: Any) -> Any:
        return h * ((h * h).mean(-1)[:, None] + 1e-6) ** -0.5

    h = x_and_time @ weights[0]
    for block in range(BLOCKS):
        h = h + silu(rms(h) @ weights[2 * block + 1]) @ weights[2 * block + 2]
    return rms(h) @ weights[-1]


def in_jax(columns: int, width: int, count: int) -> tuple[float, float]:
    weights, each = [jnp.asarray(w) for w in matrices(columns, width)], jax.tree.map
    data = jax.random.uniform(jax.random.key(0), (10000, columns))

    def train(state: Any, key: Any) -> tuple[Any, None]:
        w, first, second, average = state
        keys = jax.random.split(key, 3)
        x = data[jax.random.randint(keys[0], (BATCH,), 0, len(data))]
        t, z = jax.random.uniform(keys[1], (BATCH, 1)), jax.random.normal(keys[2], x.shape)
        noised = jnp.hstack([t * x + (1 - t) * z, t])
        g = jax.grad(lambda w: ((network(w, noised, jax.nn.silu) - z) ** 2).mean())(w)
        first = each(lambda m, g: 0.9 * m + 0.1 * g, first, g)
        second = each(lambda v, g: 0.99 * v + 0.01 * g * g, second, g)
        w = each(lambda w, m, v: w - 1e-3 * m / (v**0.5 + 1e-8), w, first, second)
        return (w, first, second, each(lambda a, w: a + 0.01 * (w - a), average, w)), None

    def sample(w: Any, keys: Any) -> Any:
        def step(x: Any, key: Any) -> tuple[Any, None]:
            drift = network(w, jnp.hstack([x, jnp.ones((count, 1))]), jax.nn.silu)
            return x + 0.02 * drift + 0.1 * jax.random.normal(key, x.shape), None

        return jax.lax.scan(step, jax.random.normal(keys[0], (count, columns)), keys)[0]

    def seconds(function: Callable[[Any, Any], Any], state: Any, steps: int) -> float:
        keys = jax.random.split(jax.random.key(1), steps)
        compiled = jax.jit(function).lower(state, keys).compile()
        return best_time(lambda: jax.block_until_ready(compiled(state, keys)))[0]

    zeros = each(jnp.zeros_like, weights)
    laps = seconds(
        lambda s, k: jax.lax.scan(train, s, k)[0], (weights, zeros, zeros, weights), LAPS
    )
    return laps / LAPS, seconds(sample, weights, STEPS)


def in_torch(columns: int, width: int, count: int) -> tuple[float, float]:
    weights = [torch.tensor(w, requires_grad=True) for w in matrices(columns, width)]
    average, data = [w.detach().clone() for w in weights], torch.rand(10000, columns)
    optimiser, silu = torch.optim.AdamW(weights, fused=True), torch.nn.functional.silu

    def train() -> None:
        for _ in range(LAPS):
            x, t = data[torch.randint(len(data), (BATCH,))], torch.rand(BATCH, 1)
            z = torch.randn_like(x)
            optimiser.zero_grad()
            noised = torch.hstack([t * x + (1 - t) * z, t])
            ((network(weights, noised, silu) - z) ** 2).mean().backward()
            optimiser.step()
            for kept, w in zip(average, weights):
                kept.lerp_(w.detach(), 0.01)

    def sample() -> None:
        x = torch.randn(count, columns)
        for _ in range(STEPS):
            drift = network(average, torch.hstack([x, torch.ones(count, 1)]), silu)
            x = x + 0.02 * drift + 0.1 * torch.randn_like(x)

    return best_time(train)[0] / LAPS, best_time(sample)[0]


def main() -> None:
    plotted: Times = {}
    print("| Columns, width | Milliseconds for | libsbdm | JAX | PyTorch |")
    print("| --- | --- | --- | --- | --- |")
    for columns, width, count in SIZES:
        shape = {"dim": columns, "width": width, "blocks": BLOCKS, "batch": BATCH}
        figures = bench("network", **shape, count=count, steps=STEPS)
        ours = figures["train_step_seconds"], figures["sample_seconds"]
        times = zip(ours, in_jax(columns, width, count), in_torch(columns, width, count))
        for job, row in zip(("a training step", f"{count} samples"), times):
            cells = " | ".join(f"{1000 * seconds:.4g}" for seconds in row)
            print(f"| {columns}, {width} | {job} | {cells} |", flush=True)
            plotted[f"width {width}: {job}"] = dict(zip((OURS, "JAX", "PyTorch"), row))
    plot(plotted, "The network", BUILD / "peers-network.png")


if __name__ == "__main__":
    main()
