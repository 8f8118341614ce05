"""Files of any kind."""

from . import _files
from .approximator import AnyApproximator
from .model import Model
from .plan import Plan
from .posterior import Posterior

_KINDS: dict[str, type[Model | Plan | Posterior]] = {
    "model": Model,
    "plan": Plan,
    "posterior": Posterior,
}


def load(
    source: _files.Source, approximator: AnyApproximator | None = None
) -> Model | Plan | Posterior:
    """A model, a plan or a posterior, from a path or a file's bytes."""
    return _KINDS[_files.kind_of(source)].load(source, approximator)
