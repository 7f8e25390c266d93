//! Neither the date nor a whole number of periods changes a prediction.

use crate::common::*;
use picogp::kernel::{Hyperparameters, OverTime, Periodic, Process};
use picogp::prelude::*;

const PERIOD: u64 = 1000;
const YEAR_IN_MILLISECONDS: u64 = 31_557_600_000;

/// Whole periods, from a day of milliseconds to centuries of nanoseconds.
fn shifts() -> impl Iterator<Item = u64> {
    let mut random = Random::new(1);
    let any = (0..20).map(move |_| 10.0_f64.powf(random.uniform(0.0, 16.0)) as u64 * PERIOD);
    [86_400_000, 30 * YEAR_IN_MILLISECONDS].into_iter().chain(any)
}

/// 20 readings of one cycle, each `stride` after the last.
fn cycle<T: Real>(start: u64, stride: u64) -> impl Iterator<Item = (u64, T)> + Clone {
    (0..20)
        .map(move |i| (start + i * stride, real((std::f64::consts::TAU * i as f64 / 20.0).sin())))
}

fn periodic<T: Real>() -> Periodic<T> {
    Periodic::new(T::ONE).with_period(real(PERIOD as f64))
}

/// What each model of a process over time says at `query`.
fn predictions<T: Real>(
    process: impl Process<Scalar = T, Input = u64> + Copy,
    readings: impl Iterator<Item = (u64, T)> + Clone,
    query: u64,
) -> [Prediction<T>; 6] {
    let noise = Noise::std_dev(real(0.1));
    let (mut gp, mut window) =
        (Gp::<_, 20>::new(process, noise), Window::<_, 16>::new(process, noise));
    let mut informative = InformativeWindow::<_, 20>::new(process, noise);
    let mut sparse = SparseGp::<_, 10>::new(process, noise);
    sparse.place_at(readings.clone().step_by(2).map(|(time, _)| time)).unwrap();
    gp.observe_all(readings.clone()).and(window.observe_all(readings.clone())).unwrap();
    informative.observe_all(readings.clone()).and(sparse.observe_all(readings)).unwrap();
    let live = [
        gp.predict(query),
        window.predict(query),
        informative.predict(query),
        sparse.predict(query),
    ];
    [live[0], live[1], live[2], live[3], gp.freeze().predict(query), sparse.freeze().predict(query)]
}

in_both_precisions!(shifting_all_times_changes_no_bit);
fn shifting_all_times_changes_no_bit<T: Real>() {
    let drift = kernel::Matern52::new(real::<T>(700.0));
    let at = |start| {
        let mut temporal = TemporalGp::new(drift, Noise::std_dev(real(0.1)));
        temporal.observe_all(cycle::<T>(start, 50)).unwrap();
        let process = (drift + periodic()).over_time();
        (temporal.predict(start + 1001), predictions(process, cycle(start, 50), start + 333))
    };
    shifts().for_each(|shift| assert_eq!(at(shift + 7), at(0)));
}

in_both_precisions!(shifting_times_by_whole_periods_changes_only_rounding);
fn shifting_times_by_whole_periods_changes_only_rounding<T: Real>() {
    let harmonic = Periodic::new(real(2.0)).with_period(real(62.5)).on_inputs::<1, 1>([0]);
    let process = (periodic() * harmonic + periodic().with_variance(real(0.5))).over_time();
    let expected = predictions::<T>(process, cycle(0, 50), 530);
    for shift in shifts() {
        let late_query = predictions(process, cycle(0, 50), shift + 530);
        let spread_readings =
            predictions(process, cycle(0, 50 + shift / 20 / PERIOD * PERIOD), 530);
        for (actual, expected) in
            late_query.into_iter().chain(spread_readings).zip(expected.iter().cycle())
        {
            assert_agree(actual, *expected, by_precision::<T>(3e-3, 1e-10));
        }
    }
}

#[test]
fn a_periodic_input_that_is_a_float_keeps_its_phase_and_its_slope() {
    let mut gp = Gp::<_, 20>::new(periodic::<f32>(), Noise::std_dev(0.1));
    gp.observe_all(cycle::<f32>(0, 50).map(|(time, y)| (time as f32 + 0.3, y))).unwrap();
    // Each of these is an `f32` exactly.
    for (far, near) in [(86_400_496.0, 496.0), (-1e9, 0.0), (2.0_f32.powi(100), 376.0)] {
        assert_agree(gp.predict(far), gp.predict(near), 1e-3);
        let [far, near] = [far, near].map(|x| gp.slopes(x).unwrap().mean[0]);
        assert_close(far / near, 1.0, 1e-3);
    }
}

#[test]
fn the_gradient_keeps_its_phase_over_years() {
    let by_lengthscale = |gap: u64| {
        let mut gradient = [0.0];
        OverTime::new(periodic::<f32>()).add_gradient(&gap, &0, 1.0, &mut gradient);
        gradient[0]
    };
    assert_close(by_lengthscale(30 * YEAR_IN_MILLISECONDS + 123), by_lengthscale(123), 1e-6);
}
