//! Transforms, and models in raw units.

use crate::common::{assert_close, assert_refused, saved};
use picogp::Transform::{Angle, Ln, Logit, Reciprocal, Sqrt};
use picogp::{Error, RawUnits, Scaling, prelude::*};

type Plain = Gp<kernel::WithMean<kernel::Scaled<kernel::Matern52<f64>>>, 8>;

fn gp(lengthscale: f64, deviation: f64, mean: f64, noise: f64) -> Plain {
    let kernel = kernel::Matern52::new(lengthscale).with_variance(deviation * deviation);
    Gp::new(kernel.with_mean(mean), Noise::std_dev(noise))
}

fn wrapped(center: f64) -> RawUnits<Plain, f64, 1> {
    RawUnits::new(
        gp(1.0, 1.0, 0.0, 0.1),
        [Scaling::new(2000.0, 500.0)],
        [Scaling::new(center, 30.0)],
    )
}

#[test]
fn scaling_the_columns_is_the_same_as_scaling_the_prior() {
    let (mut wrapped, mut plain) = (wrapped(100.0), gp(500.0, 30.0, 100.0, 3.0));
    let readings =
        [(1500.0, 80.0, None), (2100.0, 104.0, Some(Noise::std_dev(9.0))), (2600.0, 135.0, None)];
    wrapped.observe_all(readings).and(plain.observe_all(readings)).unwrap();
    wrapped.observe(1800.0, 90.0).and(plain.observe(1800.0, 90.0)).unwrap();
    for x in [900.0, 2000.0, 2500.0] {
        let [ours, theirs] = [wrapped.predict(x), plain.predict(x)];
        assert_close(ours.mean, theirs.mean, 1e-12);
        assert_close(wrapped.predict_mean(x), theirs.mean, 1e-12);
        assert_close(ours.variance, theirs.variance, 1e-12);
        assert_close(ours.noise_variance, 9.0, 1e-12);
    }
    assert_close(wrapped.noise().to_std_dev(), 3.0, 1e-12);
}

/// One reading under a wide prior leaves just its own noise, which is 2 in raw units wherever it lies.
#[test]
fn a_raw_noise_stays_constant_under_a_transform() {
    for (transform, raw) in [(Ln, 50.0), (Ln, 5000.0), (Sqrt, 400.0), (Reciprocal, 80.0)] {
        let (input, target) = (Scaling::new(0.0, 1.0), Scaling::new(0.0, 0.5).after(transform));
        let mut model = RawUnits::new(gp(1.0, 1e3, 0.0, 0.1), [input], [target])
            .with_raw_noise(0, Noise::std_dev(2.0));
        model.observe(0.0, raw).unwrap();
        let prediction = model.predict(0.0);
        assert_close(prediction.mean, raw, 1e-5);
        assert_close(prediction.std_dev(), 2.0, 1e-3);
        assert_eq!(prediction.noise_variance, 4.0);
    }
}

#[test]
fn each_output_has_its_own_units_and_a_time_passes_through() {
    let line = features::Monomials::<f64, 1, 1, 2>::new();
    let scaled =
        LinearModel::with_outputs::<2>(line, WeightPrior::variance(1e8), Noise::std_dev(0.01));
    let targets = [Scaling::new(5.0, 2.0), Scaling::new(0.0, 1.0).after(Ln)];
    let mut model = RawUnits::new(scaled, [Scaling::new(10.0, 4.0)], targets);
    model.observe_all([(0.0, [1.0, 1.0]), (20.0, [3.0, 100.0])]).unwrap();
    let means = model.around(model.model().freeze().mean_only()).predict_mean(10.0);
    for [straight, growing] in [model.predict_mean(10.0), means] {
        assert_close(straight, 2.0, 1e-6);
        assert_close(growing, 10.0, 1e-6);
    }

    let drift = TemporalGp::new(kernel::Matern12::new(100.0), Noise::std_dev(1e-3));
    let mut tracker = RawUnits::new(drift, [], [Scaling::new(50.0, 10.0)]);
    tracker.observe(1000, 60.0).unwrap();
    assert_close(tracker.predict(1100).mean, 50.0 + 10.0 / std::f64::consts::E, 1e-5);
}

#[test]
fn clamping_holds_finite_queries_alone_and_its_band_reaches_the_free_mean() {
    let mut free = wrapped(100.0);
    free.observe(3000.0, 140.0).unwrap();
    let model = free.clone().clamped_to([(1000.0, 3000.0)]);
    assert_eq!(model.predict(2900.0), free.predict(2900.0));
    let (held, unheld) = (model.predict(4000.0), free.predict(4000.0));
    assert_eq!([held.mean, model.predict_mean(4000.0)], [free.predict(3000.0).mean; 2]);
    assert_close(held.std_dev(), unheld.std_dev().hypot(unheld.mean - held.mean), 1e-12);
    assert_eq!(model.try_predict(f64::INFINITY), Err(Error::NonFiniteInput));
}

#[test]
fn what_lies_outside_a_domain_is_refused() {
    let logarithm = [Scaling::new(0.0, 1.0).after(Ln)];
    let mut model = RawUnits::new(gp(1.0, 1.0, 0.0, 0.1), logarithm, logarithm);
    assert_refused(&mut model, Error::NonFiniteInput, |model| model.observe(0.0, 1.0));
    assert_refused(&mut model, Error::NonFiniteTarget, |model| {
        model.observe_all([(1.0, 1.0), (2.0, -1.0)])
    });
    for variance in [-1.0, f64::NAN, f64::INFINITY] {
        assert_refused(&mut model, Error::InvalidNoise, |model| {
            model.observe_with_noise(1.0, 1.0, Noise::variance(variance))
        });
    }
    assert_eq!(Scaling::try_new(1.0, 0.0), Err(Error::InvalidScaling));
}

#[test]
fn a_record_follows_a_new_prior_but_no_other_units() {
    let mut old = wrapped(100.0);
    old.observe(2100.0, 104.0).unwrap();
    let (record, mut same) = (saved(&old), wrapped(100.0));
    assert!(same.migrate(&record).unwrap().is_exact() && saved(&same) == record);

    let [mut smoother, mut taught] = [(); 2].map(|()| old.around(gp(2.0, 1.0, 0.0, 0.1)));
    smoother.migrate(&record).and(taught.observe(2100.0, 104.0)).unwrap();
    assert_eq!(smoother.predict(2500.0), taught.predict(2500.0));

    assert_refused(&mut wrapped(90.0), Error::DifferentModel, |model| model.migrate(&record));
    assert_refused(&mut wrapped(90.0), Error::DifferentPrior, |model| model.restore(&record));
}

#[test]
fn the_inverse_is_sought_after_the_transform() {
    for transform in [Ln, Sqrt, Reciprocal] {
        let input = Scaling::new(0.0, 1.0).after(transform);
        let found = input
            .invert(transform.apply(400.0), 1.0..=1e4, |x| transform.apply(x), |_| 1e-6)
            .unwrap();
        assert_close(found.value, 400.0, 1e-9);
        assert_close(found.std_dev / transform.stretch(400.0), 1e-6, 1e-9);
    }
}

#[test]
fn undoing_gives_the_raw_value_and_the_stretch_is_its_slope() {
    for (transform, at_four) in
        [(Ln, 2.0 * std::f64::consts::LN_2), (Sqrt, 2.0), (Reciprocal, 0.25)]
    {
        assert!((transform.apply(4.0) - at_four).abs() < 1e-15);
        assert!((transform.undo(at_four) - 4.0).abs() < 1e-14);
        let slope = (transform.undo(at_four + 1e-6) - transform.undo(at_four - 1e-6)) / 2e-6;
        assert!((transform.stretch(4.0) - slope.abs()).abs() < 1e-7);
    }
}

#[test]
fn nothing_outside_the_domain_is_a_number() {
    for transform in [Ln, Sqrt, Reciprocal] {
        for raw in [-1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(transform.apply(raw).is_nan(), "{transform:?} of {raw}");
        }
        assert_eq!(transform.apply(0.0_f32).is_nan(), transform != Sqrt);
        assert_eq!(transform.undo(-1.0_f32).is_nan(), transform != Ln);
    }
    assert!(Ln.undo(100.0_f32).is_nan() && Reciprocal.undo(0.0_f32).is_nan());
}

/// At a value of 3 the raw value is 9, and moves six times as fast.
#[test]
fn deviations_are_stretched_with_the_value() {
    let raw = Sqrt.undo_prediction(picogp::Prediction::from_parts(3.0_f64, 0.25, 4.0));
    assert_eq!((raw.mean, raw.variance, raw.noise_variance), (9.0, 9.0, 144.0));

    let root = picogp::invert(3.0_f64, 0.0..=8.0, |x| x, |_| 0.25).unwrap();
    let raw = Sqrt.undo_inverse(root).unwrap();
    assert!((raw.value - 9.0).abs() < 1e-9 && (raw.std_dev - 1.5).abs() < 1e-9);
}

#[test]
fn a_root_near_zero_is_valid_and_covered() {
    let mut random = crate::common::Random::new(1);
    for root in [-0.3, -0.01, 0.0, 0.1, 0.3, 0.6_f64] {
        let raw = Sqrt.undo_prediction(picogp::Prediction::from_parts(root, 0.01, 0.03));
        assert_eq!([raw.mean, Sqrt.undo_mean(root)], [root.max(0.0).powi(2); 2]);
        let readings = (0..2000).map(|_| (root + 0.2 * random.normal()).max(0.0).powi(2));
        let covered = readings.filter(|y| (y - raw.mean).abs() <= 1.96 * raw.observed_std_dev());
        assert!(covered.count() >= 1800, "at {root}");
    }
    assert!(Sqrt.undo_mean(f32::NEG_INFINITY).is_nan());
}

fn line() -> LinearModel<features::Monomials<f64, 1, 1, 2>, 2> {
    LinearModel::new(features::Monomials::new(), WeightPrior::variance(1e4), Noise::std_dev(1e-5))
}

#[test]
fn two_readings_of_a_divider_give_its_thermistor() {
    let counts = |celsius: f64| {
        let ratio = (3950.0 / (celsius + 273.15) - 3950.0 / 298.15).exp();
        4095.0 * ratio / (ratio + 1.0)
    };
    let input = Scaling::new(0.0, 1.0).after(Logit).measured_from(0.0, 4095.0);
    let target = Scaling::new(0.003, 0.001).after(Reciprocal).measured_from(-273.15, 1.0);
    let mut model = RawUnits::new(line(), [input], [target]);
    model.observe_all([0.0, 60.0].map(|celsius| (counts(celsius), celsius))).unwrap();
    assert_close(model.predict(counts(110.0)).mean, 110.0, 1e-9);
    assert_eq!(model.try_predict(4095.0), Err(Error::NonFiniteInput));
    let back = input.invert(25.0, 200.0..=4000.0, |x| model.predict_mean(x), |_| 0.01).unwrap();
    assert_close(back.value, 4095.0 / 2.0, 1e-6);
    assert_close(back.std_dev, counts(24.995) - counts(25.005), 1e-3);
}

#[test]
fn an_angle_is_learnt_and_given_across_its_seam() {
    let turn = |unit| [Scaling::new(0.0, 1.0).after(Angle).measured_from(0.0, unit)];
    let mut model = RawUnits::new(line(), turn(4096.0), turn(360.0));
    let degrees = |counts: f64| (300.0 + counts * 360.0 / 4096.0) % 360.0;
    model.observe_all([0.0, 500.0, 1000.0, 3000.0].map(|it| (it, degrees(it)))).unwrap();
    for (query, counts) in [(600.0, 600.0), (4096.0 + 700.0, 700.0), (-96.0, 4000.0)] {
        assert_close(model.predict(query).mean, degrees(counts), 1e-9);
    }
    assert_refused(&mut model, Error::NonFiniteTarget, |model| {
        model.observe_all([(10.0, 1.0), (20.0, f64::NAN)])
    });
}

/// An angle's readings are learnt one by one, so the order of their times must be checked beforehand.
#[test]
fn a_batch_of_angles_whose_time_runs_backwards_is_refused_whole() {
    let curve = term::Weights::new(features::Quadratic::new(), WeightPrior::variance(1.0));
    let turn = Scaling::new(0.0, 1.0).after(Angle).measured_from(0.0, 360.0);
    let drifting = DynamicGp::new(curve, Noise::std_dev(0.01));
    let mut model = RawUnits::new(drifting, [Scaling::new(0.0, 1.0)], [turn]);
    assert_refused(&mut model, Error::TimeRunsBackwards, |model| {
        model.observe_all([((20, 0.1), 350.0), ((30, 0.2), 10.0), ((10, 0.3), 30.0)])
    });
}

#[test]
fn a_noise_follows_its_curve_and_weighs_the_readings() {
    const POINTS: &[[f64; 2]] = &[[-1.0, 1.0], [1.0, 5.0]];
    let mut along_input = wrapped(100.0).with_noise_curve(0, Some(0), POINTS);
    for (x, noise) in [(0.0, 1.0), (2000.0, 3.0), (2250.0, 4.0), (9000.0, 5.0)] {
        assert_close(along_input.predict(x).noise_variance, noise * noise, 1e-12);
    }
    let mut plain = gp(500.0, 30.0, 100.0, 4.0);
    along_input.observe(2250.0, 130.0).and(plain.observe(2250.0, 130.0)).unwrap();
    assert_close(along_input.predict(2300.0).variance, plain.predict(2300.0).variance, 1e-12);

    let mut along_target = wrapped(100.0).with_noise_curve(0, None, POINTS);
    along_target.observe(2250.0, 160.0).unwrap();
    assert_close(along_target.predict(2250.0).noise_variance, 25.0, 1e-12);
    assert_close(along_target.predict(-1e6).noise_variance, 9.0, 1e-12);
}

#[test]
fn an_output_without_a_raw_noise_is_not_learnt_with_another_s_smaller_one() {
    let gp = Gp::<_, 4>::with_outputs::<2>(kernel::Matern52::new(1.0), Noise::std_dev(1.0));
    let plain = Scaling::new(0.0, 1.0);
    let mut model = RawUnits::new(gp, [plain], [plain; 2]).with_raw_noise(0, Noise::std_dev(0.001));
    model.observe(0.0, [1.0, 1.0]).unwrap();
    // A prior variance of 1 and a noise variance of 1 leave a half.
    assert!((model.predict(0.0)[1].variance - 0.5_f64).abs() < 1e-12);
}
