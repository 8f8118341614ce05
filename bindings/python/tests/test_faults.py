"""Errors, and running beside other libraries."""

import ctypes
import os
import pickle
import subprocess
import sys

import pandas as pd
import pytest
import sbdm


def test_an_unconverged_solve_crosses_processes(rng):
    with pytest.raises(sbdm.NotConvergedError) as caught:
        sbdm.Sinkhorn().solve(*rng.normal(size=(2, 200, 2)), 1e-4, max_iterations=2)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert caught.value.partial.result.iterations <= 2


def test_a_missing_file_is_pythons_own_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent") as caught:
        sbdm.load(tmp_path / "absent")
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), sbdm.SystemCallError)


def test_a_path_is_not_taken_for_a_column(tmp_path):
    with pytest.raises(sbdm.SystemCallError) as caught:
        sbdm.load(tmp_path / "column 3")
    assert caught.value.column is None


def test_a_period_needs_the_fits_frequency(rng):
    frame = pd.DataFrame(
        {"month": pd.period_range("2000-01", periods=200, freq="M"), "x": rng.random(200)}
    )
    model = sbdm.Model().fit(frame, given="month", steps=1)
    assert len(model.sample(given={"month": pd.Period("2005-03", "M")})) == 1
    with pytest.raises(
        sbdm.InvalidArgumentError, match=r"period\[D\], but the fit had period\[M\]"
    ):
        model.sample(given={"month": pd.Period("1971-03-01", "D")})


def test_imputing_keeps_a_categorical(rng):
    frame = pd.DataFrame({"word": rng.choice(["a", "b"], 200), "x": rng.random(200)})
    model = sbdm.Model().fit(frame, imputer=True, steps=1)
    rows = pd.DataFrame({"word": pd.Categorical(["a"] + [None] * 30, ordered=True), "x": 0.5})
    assert model.impute(rows, seed=0).word.dtype == pd.CategoricalDtype(["a", "b"], ordered=True)


def test_a_fork_waits_for_another_threads_first_call():
    code = """
import os, signal, threading, time, sbdm
from sbdm._library import ffi
def first_call():
    with ffi._lock:
        held.set()
        time.sleep(0.3)
held = threading.Event()
threading.Thread(target=first_call).start()
held.wait()
if os.fork() == 0:
    signal.alarm(20)
    os._exit(sbdm.energy_distance([0, 1], [5, 6]) < 1)
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True)


def test_a_global_blas_of_another_librarys_is_not_called(tmp_path):
    """As MKL is, once NumPy has loaded it. This one ends the process."""
    (tmp_path / "other.c").write_text("void cblas_dgemm(void) { __builtin_trap(); }")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "other.c", "-o", "other.so"], cwd=tmp_path, check=True
    )
    code = f"""
import ctypes, numpy
x = numpy.random.default_rng(0).normal(size=(100, 3))
ctypes.CDLL({os.fspath(tmp_path / "other.so")!r}, {ctypes.RTLD_GLOBAL})
import sbdm
sbdm.Plan(method="gaussian").fit(x, x)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
