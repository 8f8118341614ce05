"""Frames come back as they went in, and what must not be copied is not."""

import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pytest
import sbdm
from sbdm._table import learn_table

ROWS = 300
QUICK = {"steps": 20}


def pandas_frame(rng):
    whole = rng.integers(0, 40, ROWS)
    gaps = rng.random(ROWS) < 0.2
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 900, ROWS), "D")
    instants = pd.to_datetime(1_700_000_000 * 10**9 + rng.integers(0, 10**14, ROWS), utc=True)
    words = rng.choice(["low", "mid", "high"], ROWS)
    columns = {
        "float": np.where(gaps, np.nan, rng.normal(size=ROWS)),
        "single": rng.normal(size=ROWS).astype(np.float32),
        "byte": (255 - whole).astype(np.uint8),
        "nullable": pd.Series(whole, dtype="Int32").mask(gaps),
        "huge": 2**62 + rng.integers(0, 10**6, ROWS),
        "unsigned": np.uint64(2**64 - 1) - whole.astype(np.uint64),
        "flag": whole > 10,
        "maybe": pd.Series(whole > 20, dtype="boolean").mask(gaps),
        "text": pd.Series(words).mask(gaps),
        "object": pd.Series(words, dtype=object),
        "ordered": pd.Categorical(words, ["none", "low", "mid", "high"], ordered=True),
        "day": pd.Series(days).mask(gaps),
        "date": days.date,
        "zoned": instants.tz_convert("Europe/Paris"),
        "time": pd.Series(instants.floor("ms").time).mask(gaps),
        "wait": pd.to_timedelta(whole, "min"),
        "month": pd.Series(days.to_period("M")).mask(gaps),
        "price": [Decimal(int(c)).scaleb(-2) for c in rng.integers(0, 10**5, ROWS)],
        "arrow": pd.Series(whole, dtype="int64[pyarrow]").mask(gaps),
        "arrow_time": pd.Series(instants).astype("timestamp[ns, tz=UTC][pyarrow]").mask(gaps),
        "arrow_category": pd.arrays.ArrowExtensionArray(
            pa.array(words, mask=gaps).dictionary_encode()
        ),
        "nothing": np.full(ROWS, np.nan),
        "no_text": pd.Series([None] * ROWS, dtype="string"),
        7: whole * 2,
    }
    return pd.DataFrame(columns).rename_axis(columns="field")


def polars_frame(rng):
    kept = ["float", "single", "byte", "nullable", "huge", "unsigned", "flag", "maybe", "text"]
    kept += ["day", "date", "zoned", "wait", "price", "nothing", "no_text"]
    return pl.from_pandas(pandas_frame(rng)[kept]).with_columns(
        enum=pl.col("text").cast(pl.Enum(["none", "low", "mid", "high"])),
        category=pl.col("text").cast(pl.Categorical),
        clock=pl.col("zoned").dt.time(),
        null=None,
    )


def round_trip(frame):
    table, rows, _ = learn_table(frame, None, [], {}, {})
    return pickle.loads(pickle.dumps(table)).decode(rows)


def test_pandas_cells_survive_coding_exactly(rng):
    frame = pandas_frame(rng)
    pd.testing.assert_frame_equal(round_trip(frame), frame, check_exact=True)


def test_polars_cells_survive_coding_exactly(rng):
    frame = polars_frame(rng)
    polars.testing.assert_frame_equal(round_trip(frame), frame, check_exact=True)


def test_pandas_samples_are_like_the_data(rng):
    frame = pandas_frame(rng).set_axis([f"person-{k}" for k in range(ROWS)])
    model = sbdm.Model().fit(frame, steps=300)
    drawn = model.sample(1000, seed=1)
    assert drawn["single"].std() == pytest.approx(1, abs=0.2)
    assert drawn.dtypes.to_dict() == frame.dtypes.to_dict()
    assert list(drawn) == list(frame)
    assert np.allclose(drawn.isna().mean(), frame.isna().mean(), atol=0.07)
    assert set(drawn["ordered"]) == {"low", "mid", "high"}
    assert (drawn["day"].dropna().dt.hour == 0).all()
    assert (drawn["huge"] % 2).mean() == pytest.approx(0.5, abs=0.1)
    assert drawn.index.equals(pd.RangeIndex(1000))
    assert b"person-" not in pickle.dumps(model)
    assert pickle.loads(pickle.dumps(model)).sample(1000, seed=1).equals(drawn)


def test_a_file_keeps_every_type_or_says_which_it_cannot(rng):
    frame = pandas_frame(rng)
    model = sbdm.Model().fit(frame, **QUICK)
    with pytest.raises(sbdm.UnsupportedError, match="dictionary.*Pickle"):
        model.to_bytes()
    assert sbdm.load(model.to_bytes(as_numbers=True)).sample(5).shape == (5, frame.shape[1])
    model = sbdm.Model().fit(frame.drop(columns="arrow_category"), **QUICK)
    assert sbdm.load(model.to_bytes()).sample(99, seed=1).equals(model.sample(99, seed=1))


def test_polars_samples_are_like_the_data(rng):
    frame = polars_frame(rng)
    model = sbdm.Model().fit(frame, steps=300)
    drawn = model.sample(1000, seed=1)
    assert sbdm.load(model.to_bytes()).sample(1000, seed=1).equals(drawn)
    assert drawn.schema == frame.schema
    shares = [f.null_count().to_numpy() / len(f) for f in (drawn, frame)]
    assert np.allclose(*shares, atol=0.07)


def test_an_end_stays_after_its_start(rng):
    start = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 999, ROWS), "D")
    end = start + pd.to_timedelta(rng.integers(1, 50_000, ROWS), "min")
    drawn = sbdm.Model().fit(pd.DataFrame({"a": start, "b": end}), **QUICK).sample(2000, seed=0)
    assert (drawn["b"] >= drawn["a"]).all()


def test_float32_keeps_its_decimals_beside_other_columns(rng):
    tenths = rng.normal(50, 20, 2000).round(1).astype(np.float32)
    frame = pd.DataFrame({"x": tenths, "y": rng.normal(size=2000)})
    drawn = sbdm.Model().fit(frame, **QUICK).sample(500, seed=0)["x"].to_numpy()
    assert np.array_equal(drawn, drawn.astype(float).round(1).astype(np.float32))


def groups(rng):
    group = rng.choice(["a", "b"], 600)
    return {"group": group, "x": rng.normal(10 * (group == "b")), "n": rng.poisson(3, 600)}


def test_given_columns_condition_it(rng, make):
    frame = make(groups(rng))
    model = sbdm.Model().fit(frame, given="group", **QUICK)
    drawn = model.sample(400, given={"group": ["b", "a"]}, seed=0)
    assert list(drawn.columns) == ["group", "x", "n"]
    assert list(drawn["group"]) == ["b"] * 400 + ["a"] * 400
    assert np.allclose(drawn["x"].to_numpy().reshape(2, -1).mean(1), [10, 0], atol=0.4)
    assert np.isfinite(model.log_density(frame[:3])).all()
    with pytest.raises(sbdm.InvalidArgumentError, match="'group' is 'c' at row 0") as caught:
        model.sample(given={"group": "c"})
    assert caught.value.column == "group"
    with pytest.raises(sbdm.InvalidArgumentError, match="'x' is not among"):
        model.sample(given={"group": "a", "x": 1})


def test_an_imputer_fills_gaps_and_takes_any_column_as_given(rng, make):
    columns = groups(rng)
    columns["x"][::5] = np.nan
    model = sbdm.Model().fit(make(columns), imputer=True, steps=100)
    filled = model.impute(make(columns | {"id": np.arange(600)}), draws=2, seed=0, steps=8)
    x, known = filled["x"].to_numpy(), columns["x"].repeat(2)
    gaps = np.isnan(known)
    assert np.array_equal(x[~gaps], known[~gaps])
    assert np.array_equal(filled["id"], np.arange(600).repeat(2))
    assert np.mean((x[gaps] > 5) == (columns["group"].repeat(2)[gaps] == "b")) > 0.9
    drawn = model.sample(200, given={"group": "b"}, seed=0, steps=8)
    assert drawn["x"].median() == pytest.approx(10, abs=0.5)


def test_imputation_keeps_every_type(rng):
    frame = pandas_frame(rng)
    filled = sbdm.Model().fit(frame, imputer=True, **QUICK).impute(frame, steps=4, seed=0)
    assert filled.dtypes.to_dict() == frame.dtypes.to_dict()
    assert list(filled.columns[filled.isna().any()]) == ["nothing", "no_text"]
    frame = polars_frame(rng)
    filled = sbdm.Model().fit(frame, imputer=True, **QUICK).impute(frame, steps=4, seed=0)
    assert filled.schema == frame.schema
    assert [c.name for c in filled if c.has_nulls()] == ["nothing", "no_text", "null"]


def test_a_series_gives_a_series_and_can_be_the_condition(rng, make):
    frame = make(groups(rng))
    model = sbdm.Model().fit(frame["x"], frame["group"], **QUICK)
    for given in "b", ["b"], {"group": "b"}, make({"group": ["b"]})["group"], pd.Series(["b"]):
        drawn = model.sample(200, given, seed=0)
        assert (type(drawn), drawn.name) == (type(frame["x"]), "x")
        assert drawn.mean() == pytest.approx(10, abs=0.4)
    unnamed = pd.Series([1.0, np.nan, 3.0] * 20)
    filled = sbdm.Model().fit(unnamed, imputer=True, **QUICK).impute(unnamed, steps=4)
    assert (filled.name, set(filled)) == (None, {1, 3})


def test_given_columns_are_named_in_any_collection(rng):
    frame = pd.DataFrame(groups(rng))
    for given in ("group", "n"), {"n", "group"}, frame.columns.drop("x"):
        model = sbdm.Model().fit(frame, given, groups="n", **QUICK)
        assert repr(model) == "<Model of ['x'] given ['group', 'n']>"


def test_integer_names_are_not_taken_for_values_or_row_labels(rng):
    frame = pd.DataFrame(rng.integers(0, 3, (ROWS, 3)))
    assert sbdm.Model().fit(frame, [0, 1] * 150, **QUICK).sample(2, 1).shape == (2, 3)
    model = sbdm.Model().fit(frame, frame.columns.to_numpy()[1], **QUICK)
    assert list(model.sample(given=[2, 0])[1]) == [2, 0]
    with pytest.raises(sbdm.InvalidArgumentError, match="a row or a column"):
        model.sample(given=frame[1])


def test_values_by_row_must_be_whole_and_in_order(rng):
    frame = pd.DataFrame(groups(rng))
    for name in "given", "weights", "groups", "held_out":
        with pytest.raises(sbdm.InvalidArgumentError, match=f"{name} has the data's index in"):
            sbdm.Model().fit(frame[["x"]], **{name: frame["n"].sort_values()})
    for column in frame["n"], frame["group"], frame["group"].astype("string"):
        with pytest.raises(sbdm.InvalidArgumentError, match="groups has gaps"):
            sbdm.Model().fit(frame, groups=column.mask(frame["x"] < 0))


def test_dates_may_be_given_as_text(rng, make):
    days = np.datetime64("2020-01-01", "us") + rng.integers(0, 99, 600).astype("m8[D]")
    columns = {"day": sbdm.Column(upper="2020-12-31")}
    model = sbdm.Model(columns=columns).fit(make(groups(rng) | {"day": days}), "day", **QUICK)
    assert model.sample(given="2020-12-31")["day"][0] == dt.datetime.fromisoformat("2020-12-31")
    with pytest.raises(sbdm.InvalidArgumentError, match="column 'day'"):
        model.sample(given="2021-01-01")
    zoned = pd.DataFrame(groups(rng) | {"day": pd.to_datetime(days, utc=True)})
    drawn = sbdm.Model().fit(zoned, "day", **QUICK).sample(given="2020-02-01T03:00+02:00")
    assert drawn["day"][0] == pd.Timestamp("2020-02-01T01:00Z")


def test_a_given_time_is_kept_beside_a_drawn_one(rng, make):
    days = np.datetime64("2020-01-01", "us") + rng.integers(0, 99, 600).astype("m8[D]")
    model = sbdm.Model().fit(make(groups(rng) | {"day": days}), imputer=True, **QUICK)
    given, drawn = model.sample(given={"day": ["2020-02-01T12:00", None]}, steps=4)["day"]
    assert (given.day, given.hour, drawn.hour) == (1, 12, 0)
    with pytest.raises(sbdm.InvalidArgumentError, match="'day' must be parsed"):
        model.impute({"group": "a", "x": 0, "n": 1, "day": ["2020-02-01", None]})


def test_times_among_dates_keep_their_hours():
    frame = pd.DataFrame({"t": [dt.date(2020, 1, 1), dt.datetime.fromisoformat("2020-01-02T12")]})
    assert [time.hour for time in round_trip(frame)["t"]] == [0, 12]


def test_samples_stay_within_what_their_type_can_hold():
    frame = pl.DataFrame({"price": [Decimal("1.25")] * 2}, {"price": pl.Decimal(4, 2)})
    arrow = frame.to_pandas(use_pyarrow_extension_array=True)
    dates = pd.DataFrame({"day": [dt.date(2020, 1, 1)] * 2})
    for data, most in (frame, Decimal("99.99")), (arrow, Decimal("99.99")), (dates, dt.date.max):
        table = learn_table(data, None, [], {}, {})[0]
        assert table.decode(np.array([[1e13]]))[data.columns[0]][0] == most


def test_frames_of_points_are_checked_by_name(rng, make):
    frame = make({"a": rng.normal(size=50), "b": rng.normal(size=50)})
    mixture = pickle.loads(pickle.dumps(sbdm.Mixture.fit(frame)))
    plan = sbdm.Plan().fit_course(frame, [0, 1] * 25, conditions=frame, steps=2)
    swapped = frame[["b", "a"]]
    for use in (
        lambda: mixture.log_density(swapped),
        lambda: mixture.log_density(pd.Series({"b": 0, "a": 1})),
        lambda: plan.transport(frame, conditions=swapped),
        lambda: sbdm.interpolant(frame, swapped, 1, 0.5),
    ):
        with pytest.raises(sbdm.InvalidArgumentError, match=r"needs \['a', 'b'\]"):
            use()
    one, each = (plan.drift(frame, 0.5, conditions=c) for c in ([0, 1], [[0, 1]] * 50))
    assert np.array_equal(one, each)
    dated = make({"a": [1.0, 2.0], "day": [dt.date(2020, 1, 1)] * 2})
    with pytest.raises(sbdm.InvalidArgumentError, match="column 'day' of source") as caught:
        sbdm.Sinkhorn().solve(dated, dated, 1)
    assert caught.value.column == "day"


def test_categories_of_rows_that_were_filtered_out_are_not_kept(rng):
    names = pd.Categorical(["a", "b"] * 50 + [f"secret-{k}" for k in range(50)])
    frame = pd.DataFrame({"name": names, "x": rng.normal(size=150)})[:100]
    assert b"secret" not in pickle.dumps(sbdm.Model().fit(frame, **QUICK))


def test_bounds_are_in_the_columns_own_terms(rng, make):
    first = dt.date(2020, 1, 1)
    frame = make({"day": [first + dt.timedelta(int(k)) for k in rng.exponential(90, ROWS)]})
    model = sbdm.Model(columns={"day": sbdm.Column(lower=first)}).fit(frame, **QUICK)
    assert model.sample(3000, seed=0)["day"].min() >= first
    with pytest.raises(sbdm.InvalidArgumentError, match="column 'day'"):
        sbdm.Model(columns={"day": sbdm.Column(lower=dt.date(2020, 2, 1))}).fit(frame)


def test_bad_frames_name_the_column(rng, make):
    x = rng.normal(size=3)
    for name, values in {
        "inf": [1.0, np.inf, 2.0],
        "list": [[1]] * 3,
        "wide": [0, 1, 2**60],
    }.items():
        with pytest.raises(sbdm.InvalidArgumentError, match=f"column '{name}'"):
            sbdm.Model().fit(make({"x": x, name: values}))
    with pytest.raises(sbdm.InvalidArgumentError, match="'y' is not among"):
        sbdm.Model(columns={"y": "category"}).fit(make({"x": x}))
    with pytest.raises(sbdm.InvalidArgumentError, match="'x' is there twice"):
        sbdm.Model().fit(pd.DataFrame(np.eye(2), columns=["x", "x"]))


def test_a_condition_out_of_range_is_named(rng, make):
    model = sbdm.Model().fit(make(groups(rng)), given=["group", "x"], **QUICK)
    with pytest.raises(sbdm.InvalidArgumentError, match="column 'x'"):
        model.sample(given={"group": "a", "x": 1e6})


def test_given_values_are_never_rounded_silently(rng, make):
    days = np.datetime64("2020-01-01", "us") + rng.integers(0, 99, 600).astype("m8[D]")
    model = sbdm.Model().fit(make(groups(rng) | {"day": days}), given=["n", "day"], **QUICK)
    noon = np.datetime64("2020-02-01T12", "us")
    assert model.sample(given={"n": 2, "day": noon})["day"].to_numpy()[0] == noon
    with pytest.raises(sbdm.InvalidArgumentError, match="'n' must hold whole numbers"):
        model.sample(given={"n": 2.5, "day": noon})
    with pytest.raises(sbdm.InvalidArgumentError, match="seconds from 1970-01-01"):
        model.sample(given={"n": 2, "day": dt.date(2030, 1, 1)})
