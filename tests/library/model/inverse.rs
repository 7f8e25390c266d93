//! From a reading back to its input.

use crate::common::*;
use picogp::Error;
use picogp::prelude::*;
use std::cell::Cell;

in_both_precisions!(inverting_a_prediction_returns_the_input);
fn inverting_a_prediction_returns_the_input<T: Real>() {
    fn check<T: Real>(model: &impl Predict<Scalar = T, Input = SVector<T, 2>>, [x, held]: [T; 2]) {
        let inputs = |x| [held, x];
        let inverse = model.invert(model.predict(inputs(x)).mean, span(-1.0, 1.0), inputs).unwrap();
        assert_close(inverse.value, x, by_precision::<T>(1e-4, 1e-11));
    }
    for_all(48, (0..u64::MAX, -1.2..1.2_f64, -1.0..1.0_f64), |(seed, x, held)| {
        // The ends of the range come up often.
        let (mut random, query) = (Random::new(seed), reals([x.clamp(-1.0, 1.0), held]));
        let (gain, bend) =
            (random.uniform(1.0, 3.0).copysign(random.normal()), random.uniform(-0.2, 0.2));
        let readings: Vec<([T; 2], T)> = (0..21)
            .map(|i| [f64::from(i / 7 - 1), f64::from(i % 7 - 3) * 0.4])
            .map(|[held, x]| (reals([held, x]), real(held + gain * (x + bend * x * x))))
            .collect();
        let (noise, smooth) = (Noise::std_dev(real(0.05)), rough::<T, 2>(4.0));
        let mut gp = Gp::<_, 21>::new(smooth, noise);
        let mut sparse = SparseGp::<_, 21>::new(smooth, noise);
        let quadratic = features::Monomials::<T, 2, 2, 6>::new();
        let mut linear = LinearModel::new(quadratic, WeightPrior::variance(real(10.0)), noise);
        sparse.place_at(readings.iter().map(|reading| reading.0)).unwrap();
        gp.observe_all(&readings).and(sparse.observe_all(&readings)).unwrap();
        linear.observe_all(&readings).unwrap();
        check(&gp.freeze(), query);
        check(&sparse.freeze(), query);
        check(&linear.freeze(), query);
        check(&gp, query);
        check(&sparse, query);
        check(&Robust::new(linear), query);
    });
}

#[test]
fn a_dynamic_model_is_inverted_at_a_time() {
    let gain =
        term::Weights::new(features::FromFn::new(|x: [f64; 1]| x), WeightPrior::variance(1e8));
    let mut model = DynamicGp::new(gain, Noise::std_dev(0.1));
    model.observe((10, 2.0), 8.0).unwrap();
    // The gain is 4 ± 0.05, so a reading at 1 has the variance 0.05² + 0.1².
    let inverse = model.invert(4.0, 0.0..=3.0, |x| (11, x)).unwrap();
    assert_all_close(&[inverse.value, inverse.std_dev], &[1.0, 0.0125_f64.sqrt() / 4.0], 1e-8);
    assert_eq!(model.invert(4.0, 0.0..=3.0, |x| (9, x)), Err(Error::TimeRunsBackwards));
}

#[test]
fn each_cause_is_named() {
    let invert = |reading, low, high, curve: fn(f32) -> f32| {
        picogp::invert(reading, low..=high, curve, |_| 0.01).map(|inverse| inverse.value)
    };
    let [square, knee]: [fn(f32) -> f32; 2] = [|x| x * x, |x| x.max(0.0)];
    for (outcome, cause) in [
        (invert(4.05, 0.0, 2.0, square), Error::ReadingOutOfRange),
        (invert(0.95, 1.0, 2.0, square), Error::ReadingOutOfRange),
        (invert(-1.0, -1.0, 1.0, square), Error::ReadingOutOfRange),
        (invert(0.25, -1.0, 2.0, square), Error::CurveTurnsBack),
        (invert(0.0, -1.0, 1.0, square), Error::CurveTurnsBack),
        // It crosses once, and comes within the noise at its trough of −2.
        (invert(-2.01, -3.0, 5.0, |x| x * x * x - 3.0 * x), Error::CurveTurnsBack),
        (invert(1.0, 0.0, 1.0, |_| 1.0), Error::CurveIsFlat),
        (invert(0.0, -1.0, 1.0, |x| 0.001 * (9.0 * x).sin()), Error::CurveIsFlat),
        (invert(0.0, -1.0, 1.0, knee), Error::CurveIsFlat),
        (invert(0.0, -1.0, 1.0, |x| x * x * x), Error::CurveIsFlat),
        (invert(0.5, -1.0, 1.0, f32::sqrt), Error::NonFiniteMean),
        (invert(f32::NAN, 0.0, 1.0, square), Error::NonFiniteTarget),
        (invert(0.5, 1.0, 1.0, square), Error::InvalidRange),
        (invert(0.5, 0.0, f32::INFINITY, square), Error::InvalidRange),
        (invert(-f32::MAX, 0.0, 1.0, |x| x * f32::MAX), Error::Overflow),
    ] {
        assert_eq!(outcome, Err(cause));
    }
    // A turn or a flat part elsewhere does no harm, and noise may take a reading past an end.
    assert_close(invert(2.25, -1.0, 2.0, square).unwrap(), 1.5, 1e-6);
    assert_close(invert(0.5, -1.0, 1.0, knee).unwrap(), 0.5, 1e-6);
    assert_close(invert(-0.03, 0.0, 1.0, |x| 3.0 * x).unwrap(), -0.01, 1e-6);
    assert_eq!(
        quadratic::<f32>(0.01).invert(0.0, 0.0..=1.0, |_| f32::NAN),
        Err(Error::NonFiniteInput)
    );
}

in_both_precisions!(the_steps_are_bounded_and_within_the_range);
fn the_steps_are_bounded_and_within_the_range<T: Real>() {
    for reading in [0.3, 1.0, 4.4].map(real::<T>) {
        let (calls, range) = (Cell::new(0.0), span::<T>(0.1, 20.1));
        let root = |x: T| {
            assert!(range.contains(&x), "{x}");
            calls.set(calls.get() + 1.0);
            x.sqrt()
        };
        picogp::invert(reading, range.clone(), root, |_| real(0.01)).unwrap();
        assert!(calls.get() <= by_precision::<T>(31.0, 45.0));
    }
}

#[test]
fn a_shoulder_is_flat_in_any_units_and_a_range_must_have_a_width() {
    for end in [1e-3, 0.1, 1e3_f64] {
        // At a tenth of the way to the end, a deviation of the input is over three such ways.
        let invert = |reading| picogp::invert(reading, -end..=end, |x| (x / end).powi(3), |_| 0.1);
        assert_eq!(invert(0.001), Err(Error::CurveIsFlat));
        assert_close(invert(0.125).unwrap().value / end, 0.5, 1e-9);
    }
    assert_eq!(picogp::invert(0.0, f32::MIN..=f32::MAX, |x| x, |_| 1.0), Err(Error::InvalidRange));
}

type Curve = fn(f32) -> f32;

/// Curves on 0..=10 with turns, ends, plateaus and dead bands.
const AWKWARD: [(&str, Curve); 11] = [
    ("a turn", |x| (x - 3.0).powi(2)),
    ("a turn beside an end", |x| (x - 0.3).powi(2)),
    ("a kink", |x| (x - 3.3).abs()),
    ("two turns", |x| x + 2.0 * x.sin()),
    ("a wave", |x| (0.8 * x).sin()),
    ("a plateau", |x| 1.0 - (-x).exp()),
    ("two plateaus", |x| (2.0 * (x - 5.0)).tanh()),
    ("a rail", |x| x.min(7.1)),
    ("a dead band", |x| (x - 6.0).max(0.0) + (x - 4.0).min(0.0)),
    ("a narrow dead band", |x| (x - 5.4).max(0.0) + (x - 5.1).min(0.0)),
    ("a steep end", f32::sqrt),
];

#[test]
fn under_one_answer_in_500_is_five_of_its_deviations_off() {
    const READINGS: usize = 3000;
    let mut random = Random::new(3);
    for (name, curve) in AWKWARD {
        for (least_noise, growth) in [(0.001, 0.0), (0.01, 0.0), (0.2, 0.0), (0.01, 0.5)] {
            let noise = |x: f32| least_noise * (1.0 + growth * x);
            let (mut answered, mut wrong) = (0, 0);
            for _ in 0..READINGS {
                // One in six is at an end.
                let x = random.uniform(-1.0, 11.0).clamp(0.0, 10.0) as f32;
                let reading = curve(x) + noise(x) * random.normal() as f32;
                if let Ok(inverse) = picogp::invert(reading, 0.0..=10.0, curve, noise) {
                    answered += 1;
                    wrong += usize::from((inverse.value - x).abs() > 5.0 * inverse.std_dev);
                }
            }
            assert!(wrong * 500 < READINGS, "{name}, noise {least_noise}: {wrong} are wrong");
            // Refusing everything would be honest too. Only the wave gives every value twice.
            let is_fair = name == "a wave" || least_noise > 0.1 || answered * 6 > READINGS;
            assert!(is_fair, "{name}, noise {least_noise}: only {answered} answers");
        }
    }
}

#[test]
fn an_end_is_a_second_branch_and_a_plateau_is_covered() {
    let (mut random, mut answered) = (Random::new(4), 0);
    for _ in 0..200 {
        let noise = random.normal().clamp(-3.0, 3.0) as f32;
        let parabola = picogp::invert(9.0 + 0.2 * noise, 0.0..=10.0, AWKWARD[0].1, |_| 0.2);
        assert_eq!(parabola, Err(Error::CurveTurnsBack));
        let plateau = AWKWARD[5].1;
        let outcome = picogp::invert(plateau(9.0) + 0.01 * noise, 0.0..=10.0, plateau, |_| 0.01);
        match outcome {
            Ok(found) => assert!(9.0 - found.value < 4.0 * found.std_dev, "{found:?}"),
            Err(cause) => assert_eq!(cause, Error::CurveIsFlat),
        }
        answered += usize::from(outcome.is_ok());
    }
    assert!(answered > 0);
}

#[test]
fn a_plateau_is_covered_in_raw_units_too() {
    let (truth, curve) = (400.0_f64, |ln: f64| 1.0 - (-ln).exp());
    let inverse = picogp::invert(0.97, 0.0..=truth.ln(), curve, |_| 0.01).unwrap();
    let raw = picogp::Transform::Ln.undo_inverse(inverse).unwrap();
    assert!(truth - raw.value < 5.0 * raw.std_dev, "{raw:?}");
}
