"""A log with a time, in each form that NumPy and pandas have for one."""

import numpy as np
import pandas as pd
import picogp
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*outside the fitted range")
HALF = 700


@pytest.fixture(scope="module")
def log():
    dice, hours = np.random.default_rng(0), np.arange(2 * HALF) / 6
    celsius = 20 + dice.normal(0, 3, len(hours))
    zero = dice.normal(0, 0.25, len(hours)).cumsum() + 8 * np.sin(2 * np.pi * hours / 24)
    return pd.DataFrame(
        {
            "when": pd.date_range("2026-03-01", periods=len(hours), freq="10min"),
            "celsius": celsius,
            "grams": 500 - 18 * celsius + zero + dice.normal(0, 1, len(hours)),
        }
    )


def fitted(log):
    return picogp.fit(log[:HALF], log.grams[:HALF], time="when")


def test_it_finds_the_terms_and_replays_a_later_log(log, tmp_path):
    model, later = fitted(log), log[HALF:]
    assert model.inputs == ["when", "celsius"] and "every 24.00 h" in model.report
    check = model.check(later, later.grams)
    # The best filter for a walk of 0.25 under a noise of 1 has an error of 1.133.
    assert check.rmse < 1.1 * 1.133 and 0.92 < check.coverage < 0.98 and not check.has_failed
    errors = model.predict(later, later.grams).mean - later.grams
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(check.rmse)
    ahead = model.predict(later).observed_std_dev
    assert ahead[-1] > 4 * ahead[0]

    model.plot(later, later.grams, tmp_path / "log.svg")
    assert "2026-03-08" in (tmp_path / "log.svg").read_text()
    assert "seconds" in model.export(tmp_path / "zero.h")


@pytest.mark.parametrize(
    "form",
    [
        lambda when: when.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        lambda when: when.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        lambda when: (when - pd.Timestamp(0)).dt.total_seconds(),
    ],
)
def test_each_form_of_a_date_gives_the_same_model(log, form):
    other = log.assign(when=form(log.when))
    expected = fitted(log).predict(log[HALF:]).mean
    np.testing.assert_allclose(fitted(other).predict(other[HALF:]).mean, expected)


def test_a_time_alone_is_enough_and_must_not_run_backwards(log):
    when, zero = log.when.to_numpy(), (log.grams + 18 * log.celsius).to_numpy()
    model = picogp.fit(None, zero[:HALF], time=when[:HALF])
    assert model.check(when[HALF:], zero[HALF:]).rmse < 1.1 * 1.133
    with pytest.raises(ValueError, match="row 1: the time runs backwards"):
        picogp.fit(None, zero, time=when[::-1])
    with pytest.raises(ValueError, match="row 1: the time runs backwards"):
        model.check(when[::-1], zero)


def test_a_list_of_durations_counts_as_seconds(log):
    durations = [(when - log.when[0]).to_pytimedelta() for when in log.when[:60]]
    seconds = [duration.total_seconds() for duration in durations]
    trackers = [picogp.fit(None, log.grams[:60], time=time) for time in (durations, seconds)]
    first, second = (tracker.predict([40_000]).mean[0] for tracker in trackers)
    assert first == pytest.approx(second)
