import numpy as np
import pytest
import sbdm
from sbdm._arrays import view
from sbdm._library import ffi

BASE = np.arange(48.0).reshape(8, 6) ** 1.5
READ_IN_PLACE = [BASE, BASE.T, BASE[::2, 1:4], BASE[:, 2], BASE.astype(np.float32)]
CONVERTED = [
    BASE[::-1],
    BASE[::2, ::2],
    BASE.astype(">f8"),
    BASE.astype(int),
    BASE > 9,
    BASE.tolist(),
    np.broadcast_to(BASE[0], (4, 6)),
    np.frombuffer(b"\0" + BASE.tobytes(), offset=1).reshape(8, 6),
]


@pytest.mark.parametrize("array", READ_IN_PLACE)
def test_no_copy_is_made(array):
    assert int(ffi.cast("size_t", view(array, "x").pointer.data)) == array.ctypes.data


@pytest.mark.parametrize("array", READ_IN_PLACE + CONVERTED)
def test_every_layout_reads_the_same(array):
    plain = np.array(array, float, order="C")
    assert sbdm.sliced_wasserstein(array, plain) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(
    "bad",
    [
        [1j, 2],
        ["1", "2"],
        [[1], [1, 2]],
        [2**53 + 1, 0],
        [],
        None,
        np.zeros((2, 2, 2)),
        np.ma.masked_equal([1, 2], 2),
    ],
)
def test_what_would_be_misread_is_refused(bad):
    with pytest.raises(sbdm.InvalidArgumentError, match="^x "):
        sbdm.energy_distance(bad, [1, 2])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: sbdm.Sinkhorn().solve(BASE, BASE, None), "epsilon must be one number"),
        (lambda: sbdm.Sinkhorn().solve(BASE, BASE, 1, cost="euclidean"), "distance in metric"),
        (lambda: sbdm.drift_steps([0, 1], BASE[0]), "sigma must be one number"),
        (lambda: sbdm.sliced_wasserstein(BASE, BASE, seed=-1), "seed must be"),
        (lambda: sbdm.langevin(lambda p: p, BASE[:2], 1), "must return a pair"),
        (lambda: sbdm.Model(columns={"a": "categorical"}), "column 'a' is declared"),
        (lambda: sbdm.Model(columns=["a"]), "must be a dict"),
        (lambda: sbdm.configure(progress="no"), "progress is 'no'"),
    ],
)
def test_a_wrong_argument_is_named(use, message):
    with pytest.raises(sbdm.InvalidArgumentError, match=message):
        use()


@pytest.mark.parametrize("kind", [sbdm.Model, sbdm.Plan])
def test_a_training_option_is_sent_to_fit(kind):
    with pytest.raises(TypeError, match="'steps' is an option of fit"):
        kind(steps=5)
