import importlib.util

import numpy as np
import pandas as pd
import polars as pl
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])
def make(request):
    return request.param


@pytest.fixture
def clouds(rng):
    return rng.normal(size=(30, 2)), rng.normal(1, size=(20, 2))


# PyTorch is too large to install for a first run of the tests. CI has it.
collect_ignore = [] if importlib.util.find_spec("torch") else ["test_torch.py"]
