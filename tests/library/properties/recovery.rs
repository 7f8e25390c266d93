//! After any accepted reading, ordinary ones are still accepted; and once it has left, it leaves no trace.

use crate::common::*;
use nalgebra::Vector2;
use picogp::kernel::{self, Process};
use picogp::policy::{DropLeastInformative, DropOldest, Refuse, WhenFull};
use picogp::prelude::*;
use picogp::{Error, ExactGp};

const CASES: u64 = 150;
const CAPACITY: usize = 10;

type Reading<T> = (Vector2<T>, T, Option<Noise<T>>);

fn noise<T: Real>() -> Noise<T> {
    Noise::std_dev(real(0.1))
}

/// The error of a window in `docs/performance.md`, with room for these kernels' larger variances.
fn tolerance<T: Real>() -> f64 {
    by_precision::<T>(3e-3, 1e-10)
}

fn ordinary<T: Real>(random: &mut Random) -> Reading<T> {
    let x = [random.uniform(-2.0, 2.0), random.uniform(-2.0, 2.0)];
    (reals(x).into(), real(x[0].sin() + 0.1 * random.normal()), None)
}

/// A power of ten from anywhere in the scalar's range, or from where a stuck converter puts it.
fn magnitude<T: Real>(random: &mut Random) -> T {
    let top = largest::<T>().to_f64().log10();
    let exponent = match random.uniform(0.0, 4.0) {
        ..1.0 => random.uniform(0.0, 10.0),
        // Squares overflow from the middle of the range.
        ..2.0 => random.uniform(top / 2.0 - 8.0, top / 2.0 + 1.0),
        ..3.0 => random.uniform(0.0, top),
        _ => random.uniform(-top, top),
    };
    real(10.0_f64.powf(exponent).copysign(random.normal()))
}

/// An ordinary reading with some of its parts replaced.
fn extreme<T: Real>(random: &mut Random) -> Reading<T> {
    let (mut x, mut y, mut noise) = ordinary::<T>(random);
    let parts = random.uniform(1.0, 16.0) as u32;
    if parts & 1 != 0 {
        x.x = magnitude(random);
    }
    if parts & 2 != 0 || parts == 8 {
        y = magnitude(random);
    }
    if parts & 12 == 4 {
        noise = Some(Noise::variance(magnitude::<T>(random).abs()));
    } else if parts & 12 == 12 {
        noise = Some(Noise::variance(T::ZERO));
    }
    (x, y, noise)
}

/// Teaches some ordinary readings and an extreme one, and reboots. Returns it if it was accepted.
fn disturb<T: Real, M>(model: &mut M, random: &mut Random) -> Option<Reading<T>>
where
    M: Persist<Scalar = T, Input = Vector2<T>>,
{
    for _ in 0..random.uniform(0.0, 5.0) as usize {
        model.observe_all([ordinary(random)]).unwrap();
    }
    let reading = extreme(random);
    let outcome = model.observe_all([reading]);
    assert!(matches!(outcome, Ok(()) | Err(Error::Overflow | Error::PrecisionLost)), "{reading:?}");
    let bytes = saved(model);
    assert_eq!(model.restore(&bytes), Ok(()), "{reading:?}");
    outcome.ok().map(|()| reading)
}

fn kernel_view_recovers<T: Real, P, W: WhenFull>(process: P, further_readings: usize)
where
    P: Process<Scalar = T, Input = Vector2<T>> + Copy + std::fmt::Debug,
{
    let mut accepted = 0;
    for seed in 0..CASES {
        let (mut model, random) =
            (ExactGp::<P, CAPACITY, W>::new(process, noise()), &mut Random::new(seed));
        let Some(reading) = disturb(&mut model, random) else { continue };
        accepted += 1;
        let context = format!("{reading:?} in {process:?}, seed {seed}");
        for _ in 0..further_readings {
            let (x, y, _) = ordinary(random);
            assert_eq!(model.observe(x, y), Ok(()), "{context}");
        }
        let still_held = model.readings_with_noise().position(|held| held == reading);
        if let Some(index) = still_held {
            model.remove(index).unwrap();
        }
        let mut fresh = Gp::<P, CAPACITY>::new(process, noise());
        fresh.observe_all(model.readings_with_noise()).unwrap();
        for x in [(); 3].map(|()| ordinary::<T>(random).0) {
            let errors = errors(model.predict(x), fresh.predict(x));
            assert!(errors[0].max(errors[1]) <= tolerance::<T>(), "{errors:?}: {context}");
        }
        let likelihood = fresh.log_marginal_likelihood();
        assert_close(model.log_marginal_likelihood(), likelihood, tolerance::<T>());
    }
    assert!(accepted > CASES / 5, "{accepted} for {process:?}");
}

fn every_policy_recovers<T: Real>(
    process: impl Process<Scalar = T, Input = Vector2<T>> + Copy + std::fmt::Debug,
) {
    kernel_view_recovers::<T, _, Refuse>(process, CAPACITY / 2);
    // Just enough to evict it, before later slides could wash anything out.
    kernel_view_recovers::<T, _, DropOldest>(process, CAPACITY);
    kernel_view_recovers::<T, _, DropLeastInformative>(process, CAPACITY);
}

in_both_precisions!(the_kernel_view_forgets_an_extreme_reading);
fn the_kernel_view_forgets_an_extreme_reading<T: Real>() {
    use kernel::*;
    let (one, cycle) = (T::ONE, Periodic::new(T::ONE).with_period(real(0.7)));
    let heavy_tail = RationalQuadratic::new(one).with_alpha(real(0.02));
    let stationary = SquaredExponential::new(one) + Matern12::new(one) * Matern32::new(one);
    every_policy_recovers((stationary + Matern52::new(one) + heavy_tail + cycle).with_mean(one));
    every_policy_recovers(
        Linear::<T, 2>::new() + Polynomial::<T, 2, 2>::new(one).with_variance(real(0.1)),
    );
}

fn learns_on<T: Real, M>(fresh: M)
where
    M: Persist<Scalar = T, Input = Vector2<T>> + Clone,
{
    let mut accepted = 0;
    for seed in 0..CASES {
        let (mut model, random) = (fresh.clone(), &mut Random::new(seed));
        let Some(reading) = disturb(&mut model, random) else { continue };
        accepted += 1;
        let readings = [(); 6].map(|()| ordinary::<T>(random));
        assert_eq!(model.observe_all(readings), Ok(()), "{reading:?}");
        for (x, y, _) in readings {
            assert_eq!(model.observe(x, y), Ok(()), "{reading:?}");
            assert!(model.predict(x).is_valid() && model.log_marginal_likelihood().is_finite());
        }
    }
    assert!(accepted > CASES / 5, "{accepted}");
}

in_both_precisions!(models_that_keep_no_readings_learn_on);
fn models_that_keep_no_readings_learn_on<T: Real>() {
    for forgetting in [1.0, 0.9].map(real) {
        // The first is copied for a batch, and the second is too large for that.
        let vague = WeightPrior::variance(real(1e8));
        let mut plane = LinearModel::new(features::Monomials::<T, 2, 1, 3>::new(), vague, noise());
        let vague = WeightPrior::variance(real(1e4));
        let mut quintic =
            LinearModel::new(features::Monomials::<T, 2, 5, 21>::new(), vague, noise());
        let mut sparse = SparseGp::<_, 20>::new(kernel::Matern52::new(T::ONE), noise());
        sparse.place_on_grid([span(-2.0, 2.0), span(-2.0, 2.0)], [5, 4]).unwrap();
        plane.set_forgetting(forgetting).and(quintic.set_forgetting(forgetting)).unwrap();
        sparse.set_forgetting(forgetting).unwrap();
        learns_on(plane);
        learns_on(quintic);
        learns_on(sparse);
    }
}

in_both_precisions!(forgetting_lets_an_extreme_reading_fade);
fn forgetting_lets_an_extreme_reading_fade<T: Real>() {
    let mut fresh = LinearModel::new(
        features::Monomials::<T, 2, 1, 3>::new(),
        WeightPrior::variance(T::ONE),
        noise(),
    );
    fresh.set_forgetting(real(0.5)).unwrap();
    let mut accepted = 0;
    for seed in 0..CASES / 5 {
        let (mut model, mut spared, random) =
            (fresh.clone(), fresh.clone(), &mut Random::new(seed));
        let reading = disturb(&mut model, random);
        // Each halves its weight, until even the square of the largest number is gone.
        for _ in 0..by_precision::<T>(320.0, 2200.0) as usize {
            let (x, y, _) = ordinary(random);
            model.observe(x, y).and(spared.observe(x, y)).unwrap();
        }
        let x = ordinary::<T>(random).0;
        let errors = errors(model.predict(x), spared.predict(x));
        assert!(errors[0].max(errors[1]) <= tolerance::<T>(), "{errors:?}: {reading:?}");
        accepted += u64::from(reading.is_some());
    }
    assert!(accepted > CASES / 25, "{accepted}");
}

in_both_precisions!(the_temporal_model_outlives_an_extreme_reading);
fn the_temporal_model_outlives_an_extreme_reading<T: Real>() {
    let fresh = TemporalGp::new(kernel::Matern52::new(real::<T>(100.0)), noise());
    let mut accepted = 0;
    for seed in 0..CASES {
        let (mut model, mut spared, random) =
            (fresh.clone(), fresh.clone(), &mut Random::new(seed));
        let (_, y, own_noise) = extreme::<T>(random);
        let outcome = model.observe(0, T::ZERO).and(model.observe_all([(1, y, own_noise)]));
        for time in [1, 2, 2, 5, 50, 300] {
            assert_eq!(model.observe(time, T::ONE), Ok(()), "{y:?} {own_noise:?} {outcome:?}");
        }
        model.observe(100_000, T::ONE).and(spared.observe(100_000, T::ONE)).unwrap();
        assert_eq!(model.predict(100_010), spared.predict(100_010));
        accepted += u64::from(outcome.is_ok());
    }
    assert!(accepted > CASES / 5, "{accepted}");
}

in_both_precisions!(the_dynamic_model_and_the_wrapper_learn_on);
fn the_dynamic_model_and_the_wrapper_learn_on<T: Real>() {
    fn check<T: Real>(fresh: impl Persist<Scalar = T, Input = picogp::Timed<T, 2>> + Clone) {
        let mut accepted = 0;
        for seed in 0..CASES {
            let (mut model, random) = (fresh.clone(), &mut Random::new(seed));
            for time in 0..20 {
                let is_extreme = time == seed % 6;
                let (x, y, noise) = if is_extreme { extreme(random) } else { ordinary(random) };
                let outcome = model.observe_all([((time, x), y, noise)]);
                assert!(is_extreme || outcome.is_ok(), "{outcome:?} at {time}, seed {seed}");
                assert_eq!(model.restore(&saved(&model)), Ok(()), "seed {seed}");
                accepted += u64::from(is_extreme && outcome.is_ok());
            }
        }
        assert!(accepted > CASES / 5, "{accepted}");
    }
    let plane = features::Monomials::<T, 2, 1, 3>::new();
    let terms = term::Weights::new(plane, WeightPrior::variance(real(1e4)))
        + term::Trend::new(T::ONE, 100)
        + term::Matern::new(kernel::Matern52::new(real::<T>(10.0)));
    check(DynamicGp::new(terms, noise()));
    check(Robust::new(DynamicGp::new(terms, noise())));
}
