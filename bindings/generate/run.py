"""Writes the bindings' raw layers from the public headers. With --check, fails if one is stale instead.

Each `for_*.py` here has `files(api)`, which gives the text of each file by its path from the top.
"""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

from api import ROOT, read_api


def main(arguments: list[str]) -> int:
    api, stale = read_api(), []
    for writer in sorted(Path(__file__).parent.glob("for_*.py")):
        for name, text in importlib.import_module(writer.stem).files(api).items():
            path = ROOT / name
            if path.exists() and path.read_text(encoding="utf-8") == text:
                continue
            stale.append(name)
            if "--check" not in arguments:
                path.write_text(text, encoding="utf-8")
    if stale and "--check" in arguments:
        print(f"Run bindings/generate/run.py. These are stale: {', '.join(stale)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
