//! Any magnitudes at all: a reading is refused and changes nothing, or leaves a sound model.

use crate::common::*;
use picogp::prelude::*;
use picogp::{Error, Timed};

/// A power of ten from the whole range of `f32`, or more often from near one of a few scales.
fn magnitude(random: &mut Random) -> f32 {
    let exponent = match random.uniform(0.0, 3.0) {
        ..1.0 => random.uniform(-1.0, 1.0),
        ..2.0 => random.uniform(-20.0, 20.0),
        _ => random.uniform(-37.0, 38.4),
    };
    10.0_f64.powf(exponent) as f32
}

fn signed(random: &mut Random) -> f32 {
    magnitude(random).copysign(random.normal() as f32)
}

/// An input of any magnitude, which moves `time` on by any gap.
trait Extreme {
    fn after(time: &mut u64, random: &mut Random) -> Self;
}

impl Extreme for SVector<f32, 2> {
    fn after(_: &mut u64, random: &mut Random) -> Self {
        [signed(random), signed(random)].into()
    }
}

impl Extreme for Timed<f32, 2> {
    fn after(time: &mut u64, random: &mut Random) -> Self {
        *time = time.saturating_add(magnitude(random) as u64 >> 3);
        Self { time: *time, inputs: Extreme::after(time, random) }
    }
}

/// Returns how many calls were accepted, and how many refused.
fn endure<M>(new: impl Fn(&mut Random) -> M) -> [usize; 2]
where
    M: Persist<Scalar = f32, Input: Extreme> + Clone + std::fmt::Debug,
{
    let mut counts = [0; 2];
    for seed in 0..1500 {
        let mut random = Random::new(seed);
        let (mut model, mut time) = (new(&mut random), 0);
        for step in 0..4 {
            let readings =
                [(); 2].map(|()| (M::Input::after(&mut time, &mut random), signed(&mut random)));
            let before = model.clone();
            let outcome = if (seed + step) % 3 == 0 {
                model.observe_all(readings)
            } else {
                model.observe(readings[0].0, readings[0].1)
            };
            counts[usize::from(outcome.is_err())] += 1;
            let bytes = saved(&model);
            match outcome {
                // Restoring checks that every number is finite, and no variance negative.
                Ok(()) => assert!(
                    model.restore(&bytes).is_ok() && model.log_marginal_likelihood().is_finite(),
                    "{readings:?} turned {before:?} into {model:?}"
                ),
                Err(Error::Overflow | Error::PrecisionLost) => assert!(bytes == saved(&before)),
                // Only the wrapper says so, of a batch that it has learnt in part.
                Err(Error::ReadingsChanged) => assert!(model.restore(&bytes).is_ok()),
                Err(other) => panic!("{other}"),
            }
            assert!(model.predict(readings[1].0).variance >= 0.0);
        }
    }
    counts
}

#[test]
fn the_weight_view_is_sound_or_refuses() {
    for forgetting in [1.0, 0.6] {
        let [accepted, refused] = endure(|random| {
            let prior = WeightPrior::variances([magnitude(random), magnitude(random)]);
            let map = features::FromFn::<f32, 2, 2>::new(|x| x);
            let mut model = LinearModel::new(map, prior, Noise::variance(magnitude(random)));
            assert!(matches!(model.set_forgetting(forgetting), Ok(()) | Err(Error::Overflow)));
            model
        });
        assert!(accepted > 2000 && refused > 2000, "{accepted} {refused}");
    }
}

#[test]
fn the_kernel_view_is_sound_or_refuses() {
    let [accepted, refused] = endure(|random| {
        let kernel =
            kernel::Linear::new().with_variance(magnitude(random)).with_mean(signed(random));
        Gp::<_, 8>::new(kernel, Noise::variance(magnitude(random)))
    });
    assert!(accepted > 1000 && refused > 2000, "{accepted} {refused}");
}

#[test]
fn the_sparse_model_is_sound_or_refuses() {
    let [accepted, refused] = endure(|random| {
        loop {
            let kernel = kernel::SquaredExponential::new(1.0).with_variance(magnitude(random));
            let mut model = SparseGp::<_, 4>::new(kernel, Noise::variance(magnitude(random)));
            if model.place_on_grid([0.0..=1.0, 0.0..=1.0], [2, 2]).is_ok() {
                break model;
            }
        }
    });
    assert!(accepted > 2000 && refused > 500, "{accepted} {refused}");
}

fn dynamic(
    random: &mut Random,
) -> impl Persist<Scalar = f32, Input = Timed<f32, 2>> + Clone + std::fmt::Debug + use<> {
    let prior = WeightPrior::variances([magnitude(random), magnitude(random)]);
    let drift = |random: &mut Random| magnitude(random).sqrt();
    let weights = term::Weights::new(features::FromFn::<f32, 2, 2>::new(|x| x), prior);
    let terms = weights.with_drifts([drift(random), 0.0], 1)
        + term::Trend::new(drift(random), 1000)
        + term::Matern::new(kernel::Matern52::new(100.0).with_variance(magnitude(random)));
    DynamicGp::new(terms, Noise::variance(magnitude(random)))
}

#[test]
fn the_dynamic_model_is_sound_or_refuses() {
    let [accepted, refused] = endure(dynamic);
    assert!(accepted > 1000 && refused > 2000, "{accepted} {refused}");
}

#[test]
fn the_robust_wrapper_is_sound_or_refuses() {
    let [accepted, refused] = endure(|random| Robust::new(dynamic(random)));
    assert!(accepted > 1000 && refused > 2000, "{accepted} {refused}");
}

#[test]
fn an_infinite_input_is_refused_even_if_its_features_are_finite() {
    let clipped = features::FromFn::new(|[x]: [f32; 1]| [x.clamp(-1.0, 1.0)]);
    let mut model = LinearModel::new(clipped, WeightPrior::variance(1.0), Noise::std_dev(0.1));
    assert_refused(&mut model, Error::NonFiniteInput, |model| model.observe(f32::INFINITY, 1.0));
    assert_eq!(model.try_predict(f32::INFINITY), Err(Error::NonFiniteInput));
}

#[test]
fn each_way_to_overflow_is_refused_on_its_own() {
    let new = |variance: f32, mean: f32, noise: f32| {
        let prior = WeightPrior::variance(variance).with_mean([mean]);
        LinearModel::new(features::FromFn::new(|x: [f32; 1]| x), prior, Noise::variance(noise))
    };
    // The information φ²/σ², the predictive variance, and the misfit.
    for (mut model, x) in
        [(new(1e-30, 0.0, 1e-10), 1e18), (new(1e30, 0.0, 1.0), 1e5), (new(0.0, 1e20, 1.0), 1.0)]
    {
        assert_refused(&mut model, Error::Overflow, |model| model.observe(x, 0.0));
        assert_refused(&mut model, Error::Overflow, |model| model.observe_all([(x, 0.0)]));
    }
    // Misfits of 1e38, which only add up to too much.
    let mut model = new(0.0, 1e19, 1.0);
    assert_refused(&mut model, Error::Overflow, |model| model.observe_all([(1.0, 0.0); 4]));
    (0..3).for_each(|_| model.observe(1.0, 0.0).unwrap());
    assert_refused(&mut model, Error::Overflow, |model| model.observe(1.0, 0.0));
}
