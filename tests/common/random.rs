//! Random cases that are the same in every run.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner, contextualize_config};
use rand_distr::{Distribution, StandardNormal, StandardUniform};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

/// Checks that `property` panics on none of `count` cases, or reports the smallest that it finds.
#[track_caller]
pub fn for_all<S: Strategy>(count: u32, cases: S, property: impl Fn(S::Value)) {
    try_for_all(count, cases, |case| {
        property(case);
        Ok(())
    });
}

/// [`for_all`] for a property that uses `?` or `prop_assume!`.
#[track_caller]
pub fn try_for_all<S: Strategy>(
    count: u32,
    cases: S,
    property: impl Fn(S::Value) -> TestCaseResult,
) {
    let seeded = Config {
        cases: count,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        ..Config::default()
    };
    // PROPTEST_CASES and PROPTEST_RNG_SEED override these, for a longer search.
    if let Err(failure) = TestRunner::new(contextualize_config(seeded)).run(&cases, property) {
        panic!("{failure}");
    }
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
