"""Score-based diffusion on tables, Schrödinger bridges and entropic optimal transport."""

from ._call import runtime
from ._library import lib as _lib
from ._library import text as _text
from ._settings import Ranks, configure, settings
from ._table import Column
from .approximator import Approximator, Batch
from .errors import (
    BadFileError,
    BusyError,
    CancelledError,
    Error,
    IdentifierError,
    InfeasibleError,
    InvalidArgumentError,
    NotConvergedError,
    NotFiniteError,
    NotReadyError,
    OutOfMemoryError,
    SystemCallError,
    UnsupportedError,
)
from .loading import load
from .metrics import compare, energy_distance, sliced_wasserstein
from .mixture import Mixture
from .model import Model
from .network import Network
from .plan import Fates, Moved, Plan
from .posterior import Posterior
from .processes import brownian_bridge, interpolant, normal_noise, ornstein_uhlenbeck, uniform_noise
from .rules import Rule
from .samplers import drift_steps, integrate, langevin, score_steps, tempering, time_grid
from .sinkhorn import Cost, Sinkhorn, barycentre, solve_many
from .types import Progress, Shape

__version__ = _text(_lib.sbdm_version())
__all__ = [
    "Approximator",
    "BadFileError",
    "Batch",
    "BusyError",
    "CancelledError",
    "Column",
    "Cost",
    "Error",
    "Fates",
    "IdentifierError",
    "InfeasibleError",
    "InvalidArgumentError",
    "Mixture",
    "Model",
    "Moved",
    "Network",
    "NotConvergedError",
    "NotFiniteError",
    "NotReadyError",
    "OutOfMemoryError",
    "Plan",
    "Posterior",
    "Progress",
    "Ranks",
    "Rule",
    "Shape",
    "Sinkhorn",
    "SystemCallError",
    "UnsupportedError",
    "barycentre",
    "brownian_bridge",
    "compare",
    "configure",
    "drift_steps",
    "energy_distance",
    "integrate",
    "interpolant",
    "langevin",
    "load",
    "normal_noise",
    "ornstein_uhlenbeck",
    "runtime",
    "score_steps",
    "settings",
    "sliced_wasserstein",
    "solve_many",
    "tempering",
    "time_grid",
    "uniform_noise",
]
