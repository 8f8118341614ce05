"""Each page's Python blocks run, one after another."""

import re
import runpy
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = "approximators", "bridges", "inference", "python", "score-model", "sinkhorn", "tables"


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.DOTALL)
    assert blocks
    (tmp_path / "page.py").write_text("\n".join(blocks))
    runpy.run_path(str(tmp_path / "page.py"))
