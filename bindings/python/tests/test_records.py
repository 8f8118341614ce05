"""Records go from a file to a saved model as they are, and nobody's own values go with them."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sbdm

ROWS = 600
QUICK = {"steps": 20}


def numbers(rng):
    return {"x": rng.normal(size=ROWS)}


def days(rng, count=900):
    return pd.Timestamp("2021-01-04") + pd.to_timedelta(rng.integers(0, count, ROWS), "D")


@pytest.mark.parametrize(
    "values",
    [
        [f"secret-{k}" for k in range(ROWS)],
        [f"secret-{k // 3}" for k in range(ROWS)],
        list(range(7000, 7000 + ROWS)),
        [float(k) for k in range(7000, 7000 + ROWS)],
        [f"secret-{k % 30}@example.org" for k in range(ROWS)],
        [4 * 10**15 + 7919**3 * (k % 100) for k in range(ROWS)],
    ],
    ids=["unique", "repeated", "serial", "floats", "emails", "cards"],
)
def test_ids_are_fresh_and_a_repeated_one_gives_the_groups(rng, make, values):
    model = sbdm.Model().fit(make(numbers(rng) | {"who": values}), **QUICK)
    drawn = list(model.sample(2 * ROWS, seed=0)["who"])
    assert len(set(drawn) - set(values)) == 2 * ROWS
    assert model.quality.groups == len(set(values))
    assert str(values[7]).encode() + b'"' not in model.to_bytes()


def test_free_text_is_refused_all_at_once(rng, make):
    notes = [f"secret note on patient {k} today" if k < 3 else "" for k in range(ROWS)]
    phones = [f"secret (555) 010-000{k}" if k < 3 else "" for k in range(ROWS)]
    names = [f"secret name {k // 2}" for k in range(ROWS)]
    frame = make(numbers(rng) | {"note": notes, "phone": phones, "name": names})
    with pytest.raises(sbdm.IdentifierError, match=r"Drop \['note', 'phone', 'name'\]"):
        sbdm.Model().fit(frame)
    model = sbdm.Model().fit(frame[["x", "name"]], groups="name", **QUICK)
    assert list(model.sample().columns) == ["x"]
    assert b"secret" not in pickle.dumps(model)


def test_towns_and_years_are_no_ids(rng):
    towns = [f"Town of {int(k)}" for k in 300 ** rng.random(ROWS) ** 2]
    assert "Town of 1" in set(sbdm.Model().fit(pd.Series(towns), **QUICK).sample(99, seed=0))
    years = pd.DataFrame({"year": range(1900, 2020)})
    assert sbdm.Model().fit(years, **QUICK).sample(99, seed=0)["year"].between(1880, 2040).all()


def test_rare_labels_are_pooled_in_samples_files_and_pickles(rng, make):
    jobs = [f"secret {k // 2}" if k < 12 else "ab"[k % 2] for k in range(ROWS)]
    frame = make(numbers(rng) | {"job": jobs})
    model = sbdm.Model().fit(frame, **QUICK)
    assert set(model.sample(3000, seed=0)["job"]) == {"a", "b", "(other)"}
    assert b"secret" not in pickle.dumps(model) + model.to_bytes()
    assert np.isfinite(model.log_density(frame[:3])).all()
    everyone = sbdm.Model(least_people=1).fit(frame, **QUICK)
    assert set(everyone.sample(6000, seed=0)["job"]) == set(jobs)


def test_a_file_holds_the_schema(rng, make, tmp_path):
    columns = {"plan": rng.choice(["basic", "größer"], ROWS), "day": days(rng).to_numpy("M8[us]")}
    model = sbdm.Model().fit(make(numbers(rng) | columns), given="plan", **QUICK)
    model.save(tmp_path / "model")
    ask = {"given": {"plan": "größer"}, "seed": 1}
    assert sbdm.load(tmp_path / "model").sample(50, **ask).equals(model.sample(50, **ask))


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y %H:%M"])
def test_dates_as_text_come_back_in_their_spelling(rng, make, spelling):
    real = days(rng)
    frame = make({"day": list(real[real.day_of_week < 5].strftime(spelling))})
    drawn = sbdm.Model().fit(frame, **QUICK).sample(500, seed=0)["day"]
    parsed = pd.to_datetime(list(drawn), format=spelling)
    assert list(parsed.strftime(spelling)) == list(drawn)
    assert parsed.day_of_week.max() == 4
    assert not set(drawn) <= set(frame["day"])


def test_ambiguous_dates_and_dirty_cells_are_named(rng, make):
    firsts = make({"day": [f"{k % 12 + 1:02}/01/{1990 + k % 31}" for k in range(ROWS)]})
    with pytest.raises(sbdm.InvalidArgumentError, match="either way round"):
        sbdm.Model().fit(firsts)
    told = sbdm.Model(columns={"day": sbdm.Column("date", spelling="%m/%d/%Y")})
    assert {day[3:5] for day in told.fit(firsts, **QUICK).sample(99, seed=0)["day"]} == {"01"}
    amounts = ["n.a." if k == 17 else f"{x:.2f}" for k, x in enumerate(rng.gamma(2, 60, ROWS))]
    with pytest.raises(sbdm.InvalidArgumentError, match="'n.a.' at row 17"):
        sbdm.Model().fit(make({"amount": amounts}))


def test_local_midnights_survive_summer_time(rng):
    frame = pd.DataFrame({"day": days(rng).tz_localize("Europe/Berlin")})
    assert (sbdm.Model().fit(frame, **QUICK).sample(500, seed=0)["day"].dt.hour == 0).all()


def test_samples_keep_the_index_of_what_is_given_and_a_range_is_refused(rng):
    frame = pd.DataFrame(numbers(rng) | {"age": rng.integers(20, 70, ROWS)}).sort_values("x")
    model = sbdm.Model().fit(frame, given="age", **QUICK)
    assert model.sample(given=frame).index.equals(frame.index)
    with pytest.raises(sbdm.InvalidArgumentError, match="range"):
        model.sample(given={"age": (30, 60)})


def test_rules_are_listed_declared_and_forbidden(rng, make):
    net, tax = rng.gamma(2, 60, (2, ROWS)).round(2)
    frame = make({"net": net, "tax": tax, "gross": (net + tax).round(2)})
    rule = sbdm.Rule("gross", "sum", {"net": 1, "tax": 1})
    for model in sbdm.Model().fit(frame, **QUICK), sbdm.Model(rules=[rule]).fit(frame[:9], **QUICK):
        assert model.rules[0] == rule
        assert str(model.rules[0]) == "gross = net + tax"
    assert not sbdm.Model(forbidden=["gross"]).fit(frame, **QUICK).rules


def test_the_best_single_value_beats_a_draw(rng):
    x, y = rng.normal(size=(2, 2000))
    frame = pd.DataFrame({"x": x, "y": x + y})
    model = sbdm.Model().fit(frame, imputer=True, **QUICK)
    for best_of, error in (1, 2**0.5), (20, 1.04):
        filled = model.impute(frame.assign(y=np.nan), best_of=best_of, steps=8, seed=0)
        assert (filled["y"] - frame["y"]).std() == pytest.approx(error, abs=0.12)


def test_a_comparison_names_what_gives_rows_away(rng, make):
    def trips(jitter):
        fares = rng.lognormal(4, 0.5, ROWS).round() / 2 + jitter * rng.integers(-20, 20, ROWS)
        return make(numbers(rng) | {"fare": fares, "kind": rng.choice(["a", "b"], ROWS)})

    assert sbdm.compare(trips(0), trips(0)).detection_auc == pytest.approx(0.5, abs=0.06)
    quality = sbdm.compare(trips(0), trips(0.01))
    assert quality.detection_auc > 0.95
    assert quality.giveaway == "the last digits of 'fare'"
