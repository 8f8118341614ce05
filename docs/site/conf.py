"""Sphinx's settings, for `./run docs`."""

import subprocess
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
subprocess.run(["doxygen", "docs/site/Doxyfile"], cwd=_ROOT, check=True)

project = html_title = "libsbdm"
extensions = ["breathe", "myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["examples", "site"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3

autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_mock_imports = ["torch"]
autodoc_preserve_defaults = True
default_role = "literal"
napoleon_use_ivar = True

breathe_projects = {project: str(_ROOT / "build/doxygen")}
breathe_default_project = project
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False
