"""Files of either kind."""

from . import _files
from .approximator import AnyApproximator
from .model import Model
from .plan import Plan


def load(source: _files.Source, approximator: AnyApproximator | None = None) -> Model | Plan:
    """A model or a plan, from a path or a file's bytes."""
    return (Plan if _files.holds_plan(source) else Model).load(source, approximator)
