"""Fitting, predicting, saving and exporting."""

import itertools
import pickle
import signal
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import picogp
import pytest
from scipy import stats

TOOL_TESTS = Path(__file__).resolve().parents[2] / "cli/tests"

X = np.linspace(1, 10, 20)
Y = 2 * X + 1 + 0.1 * np.random.default_rng(0).normal(size=20)


def test_a_line_is_least_squares():
    line, query = stats.linregress(X, Y), np.array([2.0, 7.5])
    noise = np.std(Y - line.intercept - line.slope * X, ddof=2)
    leverage = 1 / 20 + (query - X.mean()) ** 2 / np.sum((X - X.mean()) ** 2)

    model = picogp.fit(X, Y, polynomial=1)
    prediction = model.predict(query)
    np.testing.assert_allclose(prediction.mean, line.intercept + line.slope * query)
    np.testing.assert_allclose(prediction.std_dev, noise * np.sqrt(leverage), rtol=1e-6)
    observed = noise * np.sqrt(1 + leverage)
    np.testing.assert_allclose(prediction.observed_std_dev, observed, rtol=1e-6)
    reach = stats.t.ppf(0.975, 18) * observed
    np.testing.assert_allclose(prediction.high - prediction.mean, reach, rtol=1e-6)

    inverse = model.invert(prediction.mean)
    np.testing.assert_allclose(inverse.value, query)
    np.testing.assert_allclose(inverse.std_dev, observed / line.slope, rtol=1e-4)
    assert "polynomial of degree 1" in model.report


def test_frames_go_by_name_and_carry_transforms():
    frame = pd.DataFrame({"note": "ok", "ohms": np.exp(X), "1/gain": np.cos(X), "volts": Y})
    model = picogp.fit(frame, frame["volts"], inputs=["ln(ohms)", "1/gain"], polynomial=1)
    assert (model.inputs, model.targets) == (["ohms", "1/gain"], ["volts"])
    plain = picogp.fit(np.c_[X, np.cos(X)], Y, polynomial=1).predict(np.c_[X, np.cos(X)])
    np.testing.assert_allclose(model.predict(frame.iloc[:, ::-1]).mean, plain.mean)
    inverse = model.invert(plain.mean[1:-1], frame[1:-1], input="ohms")
    np.testing.assert_allclose(inverse.value, frame["ohms"][1:-1], rtol=1e-6)
    with pytest.raises(ValueError, match="'note' must hold real numbers"):
        picogp.fit(frame, Y)


def test_several_targets(tmp_path):
    model = picogp.fit(X, np.c_[Y, -Y], target=["up", "down"], polynomial=1)
    mean = model.predict([2.0, 3.0, 4.0]).mean
    assert mean.shape == (3, 2)
    np.testing.assert_allclose(mean[:, 0], -mean[:, 1])
    np.testing.assert_allclose(model.invert(mean[:, 1], target="down").value, [2, 3, 4])
    with pytest.raises(ValueError, match="choose one with `target`"):
        model.export(tmp_path / "both.h", inverse=True)


def test_a_fleet_by_a_column_of_names(tmp_path):
    offsets = dict(zip("abcdefgh", np.linspace(-3, 3, 8), strict=True))
    rng = np.random.default_rng(1)
    rows = [
        (unit, x, x + offset + rng.normal(0, 0.01)) for unit, offset in offsets.items() for x in X
    ]
    frame = pd.DataFrame(rows, columns=["unit", "x", "y"])
    model = picogp.fit(frame, frame["y"], group="unit", polynomial=1)
    # The deviation of Student's t for a ninth unit, after eight.
    spread = np.std(list(offsets.values()), ddof=1) * np.sqrt((1 + 1 / 8) * 7 / 5)
    assert model.predict([5.0]).std_dev[0] == pytest.approx(spread, rel=0.02)
    model.export(tmp_path / "unit.rs", learnable=True)
    assert "pub const fn unit()" in (tmp_path / "unit.rs").read_text()
    model.export(tmp_path / "cell.h", learnable=True, spread=0.1)
    assert "cell_unit_observe" in (tmp_path / "cell.h").read_text()


def test_a_known_noise_needs_two_rows():
    for known in ({"noise": 0.5}, {"noise_column": [0.5, 0.5]}):
        prediction = picogp.fit([0, 10], [1, 21], **known).predict(5)
        assert prediction.mean == pytest.approx([11])
        assert prediction.std_dev == pytest.approx([0.5 / np.sqrt(2)], rel=1e-4)


def test_notices_are_warnings_at_the_callers_line():
    spoilt = np.ma.array(np.where(np.arange(20) == 7, Y + 9, Y), mask=np.arange(20) == 2)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = picogp.fit(np.c_[np.ones(20), X], spoilt, polynomial=1, robust=True)
        mean = model.predict([[1, 5], [1, 99], [1, np.nan]]).mean
        assert np.isnan(model.invert([1e3]).value[0])
    assert mean[:2] == pytest.approx([11, 199], rel=0.01) and np.isnan(mean[2])
    text = "\n".join(str(warning.message) for warning in caught)
    for words in ("skipped 1 row", 'same "x0"', "outlier: row 7", "fitted range", "on row 2"):
        assert words in text
    assert {(each.category, each.filename) for each in caught} == {(picogp.Notice, __file__)}


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (([], []), {}, "at least 3"),
        ((X, Y[1:]), {}, "different numbers of rows"),
        ((np.zeros((20, 2, 2)), Y), {}, "shape"),
        ((np.zeros((20, 0)), Y), {}, "no input"),
        ((np.zeros((20, 17)), Y), {}, "limit is 16"),
        (([[1, 2], [3]], [1, 2]), {}, "real numbers"),
        ((X + 1j, Y), {}, "real numbers"),
        ((X.astype("datetime64[s]"), Y), {}, "real numbers"),
        ((X.astype(str), Y), {}, "real numbers"),
        ((X, None), {}, "rows"),
        ((X - 5, Y), {"inputs": "ln(x)"}, "no value at"),
        ((X, Y), {"inputs": ["a", "b"]}, "2 names"),
        ((X, Y), {"inputs": 3}, "list of names"),
        ((X, Y), {"inputs": "y"}, "more than one"),
        ((X, Y), {"kernel": "rbf"}, "expected one of"),
        ((X, Y), {"kernel": "se", "polynomial": 1}, "cannot be used with"),
        ((X, Y), {"polynomial": -1}, "polynomial"),
        ((X, Y), {"polynomial": 1.5}, "polynomial"),
        ((X, Y), {"points": 10**30}, "points"),
        ((X, Y), {"noise": -1.0}, "above zero"),
        ((X, Y), {"noise": Y}, "noise_column"),
        ((X, Y), {"group": "unit"}, "one column 'unit'"),
        ((X, Y), {"group": [None] * 20}, "no unit for row 0"),
    ],
)
def test_bad_input_is_a_value_error(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        picogp.fit(*arguments, **options)


def test_the_tools_files_load():
    golden = TOOL_TESTS / "golden"
    for kind in ("exact", "sparse", "polynomial"):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", picogp.Notice)
            actual = picogp.load(golden / f"{kind}.json").predict(
                pd.read_csv(golden / "queries.csv")
            )
        for name, expected in pd.read_csv(golden / f"{kind}_expected.csv").items():
            np.testing.assert_allclose(getattr(actual, name), expected, atol=1e-7)
    with pytest.raises(ValueError, match="not a model file"):
        picogp.load(golden / "data.csv")


def test_a_model_survives_a_file_and_a_pickle(tmp_path):
    model = picogp.fit(X, np.sin(X) + Y, inputs="température", kernel="se + linear")
    model.save(tmp_path / "model")
    for copy in (picogp.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.inputs == ["température"]
        np.testing.assert_array_equal(copy.predict(X).std_dev, model.predict(X).std_dev)
    assert model.predict([]).mean.shape == (0,)
    with pytest.raises(ValueError, match="a column for each"):
        model.predict([[1.0, 2.0]])


def test_a_header_compiles_and_agrees(tmp_path):
    model = picogp.fit(X, np.sin(X) + Y)
    model.export(tmp_path / "probe.h")
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "probe.h"\n'
        'int main(void) { const float x[] = {4.5f}; printf("%f", probe_predict(x).mean); }'
    )
    subprocess.run(["cc", "main.c", "-lm"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(tmp_path / "a.out")
    assert float(printed) == pytest.approx(model.predict(4.5).mean[0], abs=0.01)


def test_ctrl_c_ends_a_long_fit():
    # An alarm stands in for Ctrl-C, which a background job ignores. Signals that wait merge into one, so
    # the fifth arrives only if the fit looks for them as it goes.
    alarms = itertools.count(1)

    def interrupt_at_the_fifth(*_):
        if next(alarms) == 5:
            raise KeyboardInterrupt

    inputs = np.random.default_rng(2).normal(size=(5000, 4))
    previous = signal.signal(signal.SIGALRM, interrupt_at_the_fifth)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            picogp.fit(inputs, np.sin(inputs).sum(axis=1), kernel="rq + matern52", points=256)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_a_column_called_y_is_an_input_beside_a_nameless_target():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 3)), columns=["x", "y", "z"])
    target = (frame["x"] + 2 * frame["y"] - frame["z"]).to_numpy() + 0.01 * np.sin(np.arange(30))
    model = picogp.fit(frame, target, polynomial=1)
    assert model.inputs == ["x", "y", "z"]
    assert np.abs(model.predict(frame).mean - target).max() < 0.02
    # The target's own values are no input, though.
    assert picogp.fit(frame.assign(y=target), target, polynomial=1).inputs == ["x", "z"]


@pytest.mark.filterwarnings("ignore")
def test_every_missing_value_of_pandas_is_one():
    flags = pd.array([None, *(X[1:] > 5)], dtype="boolean")
    frame = pd.DataFrame({"x": pd.Series([*X[:-1], pd.NA], dtype=object), "flag": flags})
    expected = picogp.fit(frame[1:-1].astype(float), Y[1:-1], polynomial=1).predict([[3, 0]])
    assert picogp.fit(frame, Y, polynomial=1).predict([[3, 0]]).mean == expected.mean
    days = pd.Series(pd.to_datetime(["2026-01-01"] * 19 + [None]))
    with pytest.raises(ValueError, match="no unit for row 19"):
        picogp.fit(X, Y, group=days)


@pytest.mark.filterwarnings("ignore")
def test_a_write_that_fails_leaves_the_file_as_it_was(tmp_path):
    resource = pytest.importorskip("resource")
    model, path = picogp.fit(X, Y, polynomial=1), tmp_path / "kept.h"
    path.write_text("precious")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # A limit on a file's size stands for a disk that fills up.
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        for write in (model.save, model.export):
            with pytest.raises(OSError, match="cannot write"):
                write(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]
    with pytest.raises(ValueError, match="must end in"):
        model.export(tmp_path / "main.c")


def test_a_typo_is_left_out_unless_it_is_to_be_kept():
    spoilt = np.where(np.arange(20) == 7, 10 * Y, Y)
    with pytest.warns(picogp.Notice, match="row 7"):
        model = picogp.fit(X, spoilt, compare=True)
    assert list(model.left_out) == [7] and "compared" in model.report
    assert model.predict([X[7]]).mean == pytest.approx(2 * X[7] + 1, abs=0.1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert picogp.fit(X, spoilt, keep_outliers=True).left_out == {}


@pytest.mark.filterwarnings("ignore::picogp.Notice")
def test_a_thermistor_passes_through_three_readings():
    def celsius(ohms):
        return (
            1 / (1.129148e-3 + 2.34125e-4 * np.log(ohms) + 8.76741e-8 * np.log(ohms) ** 3) - 273.15
        )

    ohms, between = np.array([32e3, 1e4, 1.2e3]), np.array([2e4, 4e3])
    model = picogp.fit(ohms, celsius(ohms), form="thermistor")
    assert model.predict(between).mean == pytest.approx(celsius(between), abs=1e-6)


def test_an_angle_is_asked_for_and_then_wraps():
    table = pd.read_csv(TOOL_TESTS / "cases/encoder.csv")
    with pytest.raises(ValueError, match="angle"):
        picogp.fit(table[["count"]], table["degrees"])
    model = picogp.fit(table[["count"]], table["degrees"], angle={"count": 4096, "degrees": 360})
    at_100 = 0.4 * np.sin(np.radians(100)) / 360 * 4096
    assert model.predict([at_100, at_100 - 4096]).mean == pytest.approx([100, 100], abs=0.01)


@pytest.mark.filterwarnings("ignore::picogp.Notice")
def test_a_clock_is_no_input():
    noise = np.random.default_rng(1).normal(size=20)
    frame = pd.DataFrame({"millis": 500 * np.arange(20), "adc": 400 * X + noise})
    assert picogp.fit(frame, 2 * X).inputs == ["adc"]
