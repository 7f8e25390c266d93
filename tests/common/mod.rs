//! Helpers that the test programs share.

#![allow(dead_code, unused_macros, unused_imports, reason = "each program uses only some of them")]

use picogp::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand_distr::{Distribution, StandardNormal, StandardUniform};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

pub fn real<T: Real>(value: f64) -> T {
    T::from_f64(value)
}

/// The first for `f32`, the second for `f64`.
pub fn by_precision<T: Real>(single: f64, double: f64) -> f64 {
    if size_of::<T>() == 4 { single } else { double }
}

/// Within `tolerance` of the expected value, or that share of it if it is above 1.
#[track_caller]
pub fn assert_close<T: Real, U: Real>(actual: T, expected: U, tolerance: f64) {
    let (actual, expected) = (actual.to_f64(), expected.to_f64());
    let is_close = (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(is_close, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_all_close<T: Real, U: Real>(actual: &[T], expected: &[U], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_close(actual, expected, tolerance);
    }
}

/// The mean's error in observed deviations, and the observed variance's relative error.
pub fn errors<T: Real, U: Real>(actual: Prediction<T>, expected: Prediction<U>) -> [f64; 2] {
    assert!(actual.is_valid() && expected.is_valid() && actual.variance >= T::ZERO, "{actual:?}");
    let variance = expected.observed_variance().to_f64();
    [
        (actual.mean.to_f64() - expected.mean.to_f64()).abs() / variance.sqrt(),
        (actual.observed_variance().to_f64() - variance).abs() / variance,
    ]
}

#[track_caller]
pub fn assert_agree<T: Real, U: Real>(
    actual: Prediction<T>,
    expected: Prediction<U>,
    tolerance: f64,
) {
    let errors = errors(actual, expected);
    assert!(errors[0].max(errors[1]) <= tolerance, "{actual:?} is off {expected:?} by {errors:?}");
}

/// Everything that a model has learnt.
pub fn saved<M: Persist>(model: &M) -> Vec<u8> {
    let mut bytes = vec![0; M::SAVED_SIZE];
    model.save(&mut bytes).unwrap();
    bytes
}

/// Checks that `action` fails with this cause and changes no bit of the model.
#[track_caller]
pub fn assert_refused<M: Persist, R>(
    model: &mut M,
    cause: picogp::Error,
    action: impl FnOnce(&mut M) -> picogp::Result<R>,
) {
    let before = saved(model);
    assert_eq!(action(model).err(), Some(cause));
    assert!(saved(model) == before, "the model changed after {cause:?}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(7), ..Config::default() }
}

pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        let share: f64 = StandardUniform.sample(&mut self.0);
        low + (high - low) * share
    }

    pub fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.0)
    }
}

/// Compiles the tests inside twice, with `T` as `f32` and as `f64`.
macro_rules! in_both_precisions {
    ($($tests:tt)*) => {
        mod single {
            use super::*;
            type T = f32;
            $($tests)*
        }

        mod double {
            use super::*;
            type T = f64;
            $($tests)*
        }
    };
}
pub(crate) use in_both_precisions;
