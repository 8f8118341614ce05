"""The progress bar."""

import sys
import time
from typing import Any

from ._structs import word

QUIET_SECONDS = 2.0  # a bar on shorter work only flickers


class Bar:
    def __init__(self, anywhere: bool) -> None:
        self._anywhere = anywhere
        self._due = time.monotonic() + QUIET_SECONDS
        self._bar: Any = None

    def show(self, progress: Any) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None:
            from tqdm.auto import tqdm

            self._bar = tqdm(
                total=1.0,
                leave=False,
                miniters=0,
                disable=False if self._anywhere or "ipykernel" in sys.modules else None,
                bar_format="{l_bar}{bar}| {elapsed}",
            )
        if not self._bar.disable:
            self._bar.set_description(word("sbdm_stage_t", progress.stage), refresh=False)
            self._bar.update(progress.fraction - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
