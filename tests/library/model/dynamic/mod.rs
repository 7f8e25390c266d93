//! The dynamic model: its verbs, and what it refuses.

mod tuning;
mod views;

use crate::common::*;
use picogp::Error;
use picogp::prelude::*;
use picogp::term::{Cycle, Matern, RandomWalk, Term, Trend, Weights};
use std::f64::consts::TAU;

/// With one reading y of a + b, each takes the share v/(vₐ + v_b + σ²) of it.
#[test]
fn shares_are_those_of_a_joint_gaussian() {
    let line = features::FromFn::new(|[x]: [f64; 1]| [x]);
    let terms = Weights::new(line, WeightPrior::variance(1.0).with_mean([0.5]))
        + RandomWalk::new(1.0, 10).with_variance(3.0).with_mean(7.0);
    let mut model = DynamicGp::new(terms, Noise::variance(1.0));
    model.observe((100, 2.0), 1.0 + 7.0 + 8.0).unwrap();
    let [slope, offset] = [0, 1].map(|term| model.share(term, (120, 2.0)).unwrap());
    assert_all_close(&[slope.mean, slope.variance], &[1.0 + 4.0, 4.0 - 16.0 / 8.0], 1e-14);
    assert_all_close(&[offset.mean, offset.variance], &[7.0 + 3.0, 5.0 - 9.0 / 8.0], 1e-14);
    assert_eq!(offset.noise_variance, 0.0);
    assert_close(model.predict((120, 2.0)).mean, 15.0, 1e-14);
    assert_eq!(model.share(2, (120, 2.0)), Err(Error::IndexOutOfRange));
}

#[test]
fn the_rate_is_the_slope_of_the_forecast() {
    let smooth = Matern::new(kernel::Matern52::new(3e5)) + Matern::new(kernel::Matern32::new(2e5));
    let terms = (Trend::new(0.3, 100_000) + smooth + Cycle::<_, 2>::new(7e5)).with_mean(3.0);
    let (mut model, mut random) = (DynamicGp::new(terms, Noise::std_dev(0.1)), Random::new(1));
    (0..30).for_each(|step| model.observe(step * 50_000, random.normal()).unwrap());
    let slope = (model.predict(1_600_010).mean - model.predict(1_599_990).mean) / 20.0;
    assert_close(model.rate(1_600_000).unwrap().mean / slope, 1.0, 1e-7);

    // Before any reading, the variance of a rate is −k″(0).
    model.clear();
    let expected = 1e-10 + 5.0 / 3.0 / 9e10 + 3.0 / 4e10 + 5.0 * (TAU / 7e5).powi(2);
    assert_close(model.rate(0).unwrap().variance / expected, 1.0, 1e-12);
}

#[test]
fn a_cycle_keeps_its_phase_for_decades_in_f32() {
    let (day, start) = (86_400_000_000_u64, 1_800_000_000_000_000); // microseconds
    let truth = |time: u64| {
        let phase = TAU * (time % day) as f64 / day as f64;
        (phase.sin() + 0.5 * (3.0 * phase).cos()) as f32
    };
    let mut model = DynamicGp::new(Cycle::<_, 3>::new(day as f32), Noise::std_dev(1e-3));
    model.observe_all((0..50).map(|i| start + i * day / 37).map(|t| (t, truth(t)))).unwrap();
    for later in (0..20).map(|i| start + 30 * 365 * day + i * day / 19) {
        assert_close(model.predict(later).mean, truth(later), 1e-5);
    }
}

#[test]
fn fixed_weights_are_the_weight_view_and_a_matern_term_is_the_temporal_model() {
    let (map, noise) = (features::Quadratic::new(), Noise::std_dev(1e-3_f64));
    let (prior, rough) = (WeightPrior::variance(1e8), kernel::Matern52::new(40.0));
    let (mut weights, mut linear) =
        (DynamicGp::new(Weights::new(map, prior), noise), LinearModel::new(map, prior, noise));
    let (mut matern, mut temporal) =
        (DynamicGp::new(Matern::new(rough), noise), TemporalGp::new(rough, noise));
    for step in 0..50 {
        let (time, x) = (step * step, (step % 7) as f64);
        assert_agree(weights.predict((time, x)), linear.predict(x), 1e-7);
        assert_agree(matern.predict(time), temporal.predict(time), 1e-8);
        weights.observe((time, x), x * x).and(linear.observe(x, x * x)).unwrap();
        matern.observe(time, x).and(temporal.observe(time, x)).unwrap();
    }
}

in_both_precisions!(bad_data_changes_nothing);
fn bad_data_changes_nothing<T: Real>() {
    let mut model = taught(stock::dynamic::<T>(), 10..20);
    model.set_longest_gap(100);
    let (one, nan) = (T::ONE, real::<T>(f64::NAN));
    for (reading, cause) in [
        (((30, nan), one), Error::NonFiniteInput),
        (((30, one), nan), Error::NonFiniteTarget),
        (((30, one), largest()), Error::Overflow),
        (((30, largest()), one), Error::Overflow),
        (((18, one), one), Error::TimeRunsBackwards),
        (((200, one), one), Error::GapTooLong),
    ] {
        assert_refused(&mut model, cause, |model| model.observe(reading.0, reading.1));
        assert_refused(&mut model, cause, |model| model.observe_all([((25, one), one), reading]));
    }
    assert_refused(&mut model, Error::InvalidNoise, |model| {
        model.observe_with_noise((30, one), one, Noise::variance(-one))
    });
    assert_eq!(model.try_predict((30, nan)), Err(Error::NonFiniteInput));
    assert_eq!(model.try_predict((30, largest::<T>())), Err(Error::Overflow));
    assert_eq!(model.try_predict((18, one)), Err(Error::TimeRunsBackwards));
    assert!(model.predict((u64::MAX >> 30, one)).is_valid());
}

#[test]
fn bad_settings_name_their_cause() {
    let weights = Weights::new(features::Quadratic::new(), WeightPrior::variance(1.0_f32));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(RandomWalk::try_new(bad, 1), Err(Error::InvalidDrift));
        assert_eq!(Trend::try_new(bad, 1), Err(Error::InvalidDrift));
        assert_eq!(weights.try_with_drifts([0.0, bad, 0.0], 1), Err(Error::InvalidDrift));
        assert_eq!(Cycle::<_, 1>::try_new(bad), Err(Error::InvalidPeriod));
        assert_eq!(Trend::new(1.0, 1).try_with_rise_variance(bad), Err(Error::InvalidVariance));
    }
    assert_eq!(RandomWalk::try_new(1.0_f32, 0), Err(Error::InvalidDrift));
    for bad in [-1.0, 0.0, f32::NAN] {
        assert_eq!(weights.try_with_lengthscales([bad; 3]), Err(Error::InvalidLengthscale));
        let cycle = Cycle::<_, 1>::new(1.0);
        assert_eq!(cycle.try_with_lengthscale(bad), Err(Error::InvalidLengthscale));
    }
}

in_both_precisions!(zero_noise_interpolates_and_refuses_what_is_known);
fn zero_noise_interpolates_and_refuses_what_is_known<T: Real>() {
    let terms = RandomWalk::new(T::ONE, 4) + Cycle::<T, 1>::new(real(7.0));
    let mut model = DynamicGp::new(terms, Noise::variance(T::ZERO));
    for (time, y) in [(3, real(2.0)), (5, -T::ONE), (6, T::ONE)] {
        model.observe(time, y).unwrap();
        assert_all_close(
            &[model.predict(time).mean, model.predict(time).variance],
            &[y, T::ZERO],
            1e-6,
        );
        assert_refused(&mut model, Error::PrecisionLost, |model| model.observe(time, T::ZERO));
    }
}

#[test]
fn the_clock_can_be_set() {
    let mut model = DynamicGp::new(Trend::new(0.1_f32, 10), Noise::std_dev(0.1));
    model.set_last_time(9);
    assert_eq!(model.last_time(), None);
    model.observe_all([(5000, 1.0), (5010, 2.0)]).unwrap();
    let forecast = model.predict(5030);
    model.set_last_time(0);
    assert_eq!((model.last_time(), model.predict(20)), (Some(0), forecast));
}

#[test]
fn it_can_be_a_static_and_borrow_its_buffers() {
    type Terms = term::Sum<Trend<f32>, Cycle<f32, 2>>;
    const TERMS: Terms = term::Sum(Trend::new(0.1, 10), Cycle::new(12.0).with_lengthscale(99.0));
    static OWNING: DynamicGp<Terms> = DynamicGp::new(TERMS, Noise::std_dev(0.1));
    let mut buffers = DynamicBuffers::new();
    taught(DynamicGp::new_in(TERMS, Noise::std_dev(0.1), &mut buffers), 50..60);
    let borrowing = taught(DynamicGp::new_in(TERMS, Noise::std_dev(0.1), &mut buffers), 0..9);
    assert!(saved(&borrowing) == saved(&taught(OWNING.clone(), 0..9)));
}

#[test]
fn a_record_knows_every_setting() {
    fn record<P: Term<Scalar = f32>>(terms: P) -> Vec<u8> {
        saved(&DynamicGp::new(terms, Noise::std_dev(0.1)))
    }
    let line = features::FromFn::new(|[x]: [f32; 1]| [x, 1.0]);
    let (walk, trend, cycle) =
        (RandomWalk::new(1.0, 1), Trend::new(1.0, 1), Cycle::<_, 1>::new(1.0));
    let weights = Weights::new(line, WeightPrior::variance(1.0));
    let records = [
        record(walk + walk),
        record(walk + walk.with_variance(2.0)),
        record(walk + RandomWalk::new(2.0, 1)),
        record(walk + RandomWalk::new(1.0, 1 << 32 | 1)),
        record(walk + walk.with_mean(1.0)),
        record(trend),
        record(trend.with_variance(2.0)),
        record(trend.with_rise_variance(2.0)),
        record(Trend::new(1.0, 2)),
        record(cycle),
        record(cycle.with_variance(2.0)),
        record(cycle.with_lengthscale(2.0)),
        record(Cycle::<_, 1>::new(2.0)),
        record(Matern::new(kernel::Matern32::new(1.0))),
        record(Matern::new(kernel::Matern32::new(2.0))),
        record(weights),
        record(weights.on_inputs::<2, 1>([0])),
        record(weights.on_inputs::<2, 1>([1])),
        record(weights.with_drifts([1.0, 1.0], 1)),
        record(weights.with_drifts([1.0, 2.0], 1)),
        record(weights.with_lengthscales([1.0, 1.0])),
        record(Weights::new(line, WeightPrior::variance(2.0))),
    ];
    let distinct: std::collections::HashSet<_> = records.iter().collect();
    assert_eq!(distinct.len(), records.len());
}

#[test]
fn a_noisy_reading_of_what_is_known_is_accepted() {
    let known = RandomWalk::new(0.0_f64, 1).with_variance(0.0).with_mean(2.0);
    let mut model = DynamicGp::new(known, Noise::variance(1.0));
    model.observe(0, 3.0).unwrap();
    assert_close(model.log_marginal_likelihood(), -0.5 - 0.5 * TAU.ln(), 1e-14);
}

#[test]
fn what_counts_as_known_does_not_depend_on_the_units() {
    for size in [1e-9_f32, 1e9] {
        let line = features::FromFn::new(|[x]: [f32; 1]| [x, 1.0]);
        let terms = Weights::new(line, WeightPrior::variance(size * size));
        let mut model = DynamicGp::new(terms, Noise::variance(0.0));
        model.observe((0, 0.3), size).unwrap();
        assert_refused(&mut model, Error::PrecisionLost, |model| model.observe((1, 0.3), size));
        model.observe((1, 0.7), 3.0 * size).unwrap();
        assert_close(model.predict((1, 0.5)).mean / size, 2.0, 1e-5);
    }
}

#[test]
fn a_long_gap_keeps_the_digits_of_what_is_left() {
    let fading = Matern::new(kernel::Matern12::new(1.0_f32));
    let mut model = DynamicGp::new(fading, Noise::variance(1.0));
    model.observe(0, 2.0).unwrap();
    assert_close(model.predict(20).mean / (-20.0_f32).exp(), 1.0, 1e-5);
}

#[test]
fn discounting_raises_a_variance_up_to_its_prior() {
    let level = RandomWalk::new(0.0_f64, 1).with_variance(4.0);
    let mut model = DynamicGp::new(level, Noise::variance(1.0));
    model.observe(0, 5.0).unwrap();
    for (share, variance) in [(1.0, 0.8), (0.5, 1.6), (0.01, 4.0)] {
        model.discount(share);
        let prediction = model.predict(0);
        assert_all_close(&[prediction.mean, prediction.variance], &[4.0, variance], 1e-14);
    }
}
