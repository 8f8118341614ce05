"""Python's safetensors opens our files, and the documented layout is enough to evaluate the network."""

import ctypes
import json
import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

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


def saved_again(kind, source, target):
    """The library loads one file and saves it as another. Gives the status of loading."""
    library = ctypes.CDLL(os.environ["SBDM_LIBRARY"])
    prefix = {"model": "sbdm_model", "plan": "dfm_plan"}[kind]
    context, handle = ctypes.c_void_p(), ctypes.c_void_p()
    assert library.sbdm_context_create(None, ctypes.byref(context)) == 0
    status = library[f"{prefix}_load"](context, bytes(source), None, ctypes.byref(handle))
    assert status != 0 or library[f"{prefix}_save"](context, handle, bytes(target)) == 0
    library[f"{prefix}_destroy"](handle)
    library.sbdm_context_destroy(context)
    return status


def metadata_of(path):
    with safe_open(path, "numpy") as file:
        return file.metadata()


def data_of(path):
    image = path.read_bytes()
    return image[8 + int.from_bytes(image[:8], "little") :]


@pytest.fixture(params=["model", "imputer", "plan", "potentials"])
def written(request, tmp_path):
    """The kind and path of a file in the current format."""
    kind = "model" if request.param in ("model", "imputer") else "plan"
    assert saved_again(kind, FIXTURES / f"{request.param}.safetensors", tmp_path / "ours") == 0
    return kind, tmp_path / "ours"


def test_the_metadata_is_as_documented(written):
    kind, path = written
    checksum = 0
    for name, tensor in sorted(load_file(path).items()):
        dtype = f"{tensor.dtype.kind.upper()}{8 * tensor.itemsize}"
        shape = np.array([tensor.ndim, *tensor.shape], "<i8").tobytes()
        checksum = zlib.crc32(f"{name}\0{dtype}\0".encode() + shape + tensor.tobytes(), checksum)
    expected = {"format": "sbdm", "kind": kind, "version": "3", "crc32": f"{checksum:08x}"}
    assert metadata_of(path) == expected


def test_a_file_that_python_saves_again_has_the_same_layout_and_opens(written, tmp_path):
    kind, ours = written
    theirs, back = tmp_path / "theirs", tmp_path / "back"
    save_file(load_file(ours), theirs, metadata_of(ours) | {"note": 'a "quoted" é'})
    assert data_of(theirs) == data_of(ours)
    assert saved_again(kind, theirs, back) == 0
    assert back.read_bytes() == ours.read_bytes()


def test_only_the_layout_may_change(written, tmp_path):
    kind, ours = written
    tensors, other, back = load_file(ours), tmp_path / "other", tmp_path / "back"
    entries = json.loads(ours.read_bytes()[8 : -len(data_of(ours))])

    def write(data):
        header = json.dumps(entries, indent=1).encode()
        other.write_bytes(len(header).to_bytes(8, "little") + header + data)

    data = b""
    for name in sorted(tensors, reverse=True):
        entries[name]["data_offsets"] = [len(data), len(data) + tensors[name].nbytes]
        data += tensors[name].tobytes()
    write(data)
    assert saved_again(kind, other, back) == 0
    assert back.read_bytes() == ours.read_bytes()

    reals = {t.item(): name for name, t in tensors.items() if t.dtype == float and t.shape == (1,)}
    a, b = (entries[name] for name in list(reals.values())[:2])
    a["data_offsets"], b["data_offsets"] = b["data_offsets"], a["data_offsets"]
    write(data)
    assert saved_again(kind, other, back) != 0


def test_numpy_takes_the_same_step_as_the_library(tmp_path):
    """One step to time 0 denoises: it ends on a x + s F(x)."""
    library = ctypes.CDLL(os.environ["SBDM_LIBRARY"])
    path, rng = tmp_path / "model.safetensors", np.random.default_rng(0)
    c, u, v, w = rng.normal(size=(4, 2000))
    humps = np.sign(v) * 1.5 + w
    data = np.c_[c + 0.1 * (u**2 - 1), np.exp(u), humps, rng.uniform(size=2000)]
    training = (ctypes.c_int64 * 3)(24, 0, 200)  # its size, seed and steps
    context, model = ctypes.c_void_p(), ctypes.c_void_p()
    assert library.sbdm_context_create(None, ctypes.byref(context)) == 0
    assert library.sbdm_model_create(context, None, ctypes.byref(model)) == 0
    assert library.sbdm_model_fit(context, model, view(data), view(c[:, None]), training) == 0
    assert library.sbdm_model_save(context, model, bytes(path)) == 0
    times, condition, paths = np.array([0.3, 0]), c[:50, None], np.empty((100, 4))
    options = SampleOptions(ctypes.sizeof(SampleOptions), steps=1, times=times.ctypes.data, keep=1)
    status = library.sbdm_model_sample(
        context, model, view(condition), ctypes.byref(options), view(paths)
    )
    library.sbdm_model_destroy(model)
    library.sbdm_context_destroy(context)
    assert status == 0

    page, tensors = documented(), load_file(path)
    assert set(tensors["data.ranges.bend"]) == {0, 1, 2}
    assert tensors["data.ranges.knot_count"].max() > 1
    assert len(tensors["score.fourier_directions"]) > 0
    c = page["encode"](tensors, "condition", condition)
    start, end = (page["encode"](tensors, "data", paths[k::2], c) for k in range(2))
    a, s = np.exp(-0.3), np.sqrt(1 - np.exp(-0.6))
    velocity = page["network"](tensors, "score", np.log(s / a) / 4, start, c)
    assert np.abs(velocity).max() > 1e-3
    np.testing.assert_allclose((end - a * start) / s, velocity, atol=3e-6)
