"""Python's safetensors opens our files, and the documented layout is enough to evaluate the network."""

import ctypes
import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/store/fixtures/v1"


class View(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("rows", ctypes.c_int64),
        ("columns", ctypes.c_int64),
        ("stride", ctypes.c_int64),
        ("type", ctypes.c_int64),
    )


class SampleOptions(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("seed_and_first_sample", ctypes.c_int64 * 2),
        ("steps", ctypes.c_int64),
        ("scheme_and_grid", ctypes.c_int32 * 2),
        ("times", ctypes.c_void_p),
        ("keep", ctypes.c_int64),
    )


def view(array):
    return ctypes.byref(View(array.ctypes.data, *array.shape, array.shape[1], 2))


def documented():
    """The functions that the manual's page on files defines."""
    names = {}
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/files.md").read_text(), re.DOTALL)
    exec(code.group(1), names)  # noqa: S102
    return names


@pytest.mark.parametrize("name", ["model", "imputer", "plan", "potentials"])
def test_the_metadata_is_as_documented(name):
    path = FIXTURES / f"{name}.safetensors"
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
    image = path.read_bytes()
    data = image[8 + int.from_bytes(image[:8], "little") :]
    assert metadata == {
        "format": "sbdm",
        "kind": "model" if name in ("model", "imputer") else "plan",
        "version": "1",
        "crc32": f"{zlib.crc32(data):08x}",
    }
    assert sum(tensor.nbytes for tensor in load_file(path).values()) == len(data)


def test_numpy_takes_the_same_step_as_the_library():
    """One step to time 0 denoises: it ends on a x + s F(x)."""
    library = ctypes.CDLL(os.environ["SBDM_LIBRARY"])
    path = FIXTURES / "model.safetensors"
    context, model = ctypes.c_void_p(), ctypes.c_void_p()
    assert library.sbdm_context_create(None, ctypes.byref(context)) == 0
    assert library.sbdm_model_load(context, bytes(path), None, ctypes.byref(model)) == 0
    times, condition, paths = np.array([0.3, 0]), np.arange(50.0)[:, None] % 2, np.empty((100, 4))
    options = SampleOptions(ctypes.sizeof(SampleOptions), steps=1, times=times.ctypes.data, keep=1)
    status = library.sbdm_model_sample(
        context, model, view(condition), ctypes.byref(options), view(paths)
    )
    library.sbdm_model_destroy(model)
    library.sbdm_context_destroy(context)
    assert status == 0

    page, tensors = documented(), load_file(path)
    c = page["encode"](tensors, "condition", condition)
    start, end = (page["encode"](tensors, "data", paths[k::2], c) for k in range(2))
    a, s = np.exp(-0.3), np.sqrt(1 - np.exp(-0.6))
    velocity = page["network"](tensors, "score", np.log(s / a) / 4, start, c)
    assert np.abs(velocity).max() > 1e-3
    np.testing.assert_allclose((end - a * start) / s, velocity, atol=3e-6)
