"""Trains a small score network on two Gaussian clusters, and exports it to ONNX.

python train.py score.onnx
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

# The law, which sample.cpp checks its samples against.
CENTRES = torch.tensor([[-1.5, -0.5], [1.0, 0.5]])
SHARES = torch.tensor([0.3, 0.7])
SPREAD = 0.3

STEPS = 2000
BATCH_ROWS = 512
WIDTH = 64


def signal_and_noise(times: Tensor) -> tuple[Tensor, Tensor]:
    """The columns a and s of libsbdm's noising, X_t = a X_0 + s Z."""
    signal = torch.exp(-times).unsqueeze(1)
    return signal, torch.sqrt(1 - signal**2)


class Velocity(nn.Module):  # type: ignore[misc, unused-ignore]
    """The score as SBDM_FORM_VELOCITY, which is of order 1 at every time."""

    def __init__(self) -> None:
        super().__init__()
        columns = CENTRES.shape[1]
        self.layers = nn.Sequential(
            nn.Linear(columns + 2, WIDTH),
            nn.SiLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.SiLU(),
            nn.Linear(WIDTH, columns),
        )

    def forward(self, times: Tensor, points: Tensor) -> Tensor:
        features = torch.cat([points, *signal_and_noise(times)], dim=1)
        velocities: Tensor = self.layers(features)
        return velocities


def draw_batch() -> tuple[Tensor, Tensor, Tensor]:
    """Times, noised points, and the targets whose conditional mean is the velocity."""
    centres = CENTRES[torch.multinomial(SHARES, BATCH_ROWS, replacement=True)]
    data = centres + SPREAD * torch.randn_like(centres)
    # With a = cos(angle), even angles cover every time from 0 to infinity.
    times = -torch.log(torch.cos(torch.rand(BATCH_ROWS) * 1.57))
    signal, noise = signal_and_noise(times)
    normal = torch.randn_like(data)
    return times, signal * data + noise * normal, noise * data - signal * normal


def train(network: Velocity) -> None:
    optimiser = torch.optim.Adam(network.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        times, points, targets = draw_batch()
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.mse_loss(network(times, points), targets))
        optimiser.step()
        schedule.step()


def export(network: Velocity, path: Path) -> None:
    times, points, _ = draw_batch()
    any_rows = {0: torch.export.Dim.DYNAMIC}  # the library chooses the size of a batch
    torch.onnx.export(
        network.eval(),
        (times, points),
        path,
        input_names=["times", "points"],
        output_names=["velocities"],
        dynamic_shapes=(any_rows, any_rows),
        external_data=False,
        verbose=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the ONNX file to write")
    path = parser.parse_args().path
    torch.manual_seed(0)
    torch.set_num_threads(1)
    network = Velocity()
    train(network)
    export(network, path)


if __name__ == "__main__":
    main()
