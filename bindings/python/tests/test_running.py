"""Threads, processes, Ctrl-C and progress."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sbdm

ENDLESS = {"steps": 10**7, "patience": 1}
DATA = np.random.default_rng(0).normal(size=(200, 2))


@pytest.fixture(scope="module")
def model():
    return sbdm.Model().fit(DATA, steps=5)


def test_ctrl_c_stops_a_fit_and_keeps_its_checkpoint():
    model, training = sbdm.Model(), threading.Event()

    def interrupt():
        training.wait()
        signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with (
        sbdm.settings(progress=lambda p: p.stage == "training" and p.done == 3 and training.set()),
        pytest.raises(KeyboardInterrupt),
    ):
        model.fit(DATA, **ENDLESS)
    signal.signal(signal.SIGINT, before)
    assert model.training.stop == "cancelled"


def test_other_threads_run_during_a_call(model):
    """With so long an interval, this thread goes on only when the other gives up the GIL."""
    other, interval = sbdm.load(model.to_bytes()), sys.getswitchinterval()
    worker = threading.Thread(target=other.resume, args=[DATA], kwargs={"steps": 100})
    sys.setswitchinterval(100)
    try:
        worker.start()
        busy = False
        while worker.is_alive() and not busy:
            busy = any(other._fit.handle.users)
            worker.join(0.001)
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert busy


def test_a_model_cannot_be_read_while_it_changes(model):
    other = sbdm.load(model.to_bytes())
    with sbdm.settings(progress=lambda _: other.sample()), pytest.raises(sbdm.BusyError):
        other.resume(DATA, steps=5)


def test_threads_share_a_model(model):
    with ThreadPoolExecutor(3) as pool:
        parts = pool.map(lambda k: model.sample(100, seed=0, first_sample=100 * k), range(6))
    assert np.array_equal(np.vstack(list(parts)), model.sample(600, seed=0))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:.*fork.*:RuntimeWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_draw_different_samples(model, method):
    with multiprocessing.get_context(method).Pool(2, maxtasksperchild=1) as pool:
        first, second = pool.map(model.sample, [3, 3], chunksize=1)
        assert np.array_equal(pool.apply(model.sample, [3], {"seed": 1}), model.sample(3, seed=1))
        with pytest.raises(sbdm.InvalidArgumentError) as caught:
            pool.apply(sbdm.Model().fit, [[[1, np.inf], [2, 3]]])
    assert caught.value.column == 1
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(("progress", "shown"), [(True, True), (None, False), (False, False)])
def test_the_bar_stays_out_of_logs(monkeypatch, capsys, progress, shown):
    monkeypatch.setattr("sbdm._progress.QUIET_SECONDS", 0)
    with sbdm.settings(progress=progress):
        sbdm.Model().fit(DATA, steps=5)
    assert ("%|" in capsys.readouterr().err) == shown


def test_settings_last_for_their_block():
    with sbdm.settings(threads=3, isa="portable"):
        assert (sbdm.runtime()["threads"], sbdm.runtime()["isa"]) == (3, "portable")
    with sbdm.settings(threads=-1), pytest.raises(sbdm.InvalidArgumentError, match="threads=-1"):
        sbdm.Sinkhorn()
    assert sbdm.runtime()["threads"] > 0
