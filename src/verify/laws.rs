//! The laws on random points, with shrinking.

use super::kernels::kernel_on;
use super::views::views_agree_on;
use super::{Violation, features, gradients, slopes, strategies};
use crate::features::FeatureMap;
use crate::gaussian::WeightPrior;
use crate::input::entries;
use crate::kernel::{Differentiable, Hyperparameters, Kernel};
use crate::model::Noise;
use crate::scalar::{Real, real};
use core::fmt;
use core::ops::RangeInclusive;
use nalgebra::SVector;
use proptest::strategy::{Just, Strategy};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use std::boxed::Box;
use std::string::ToString;
use std::vec::Vec;

const MAX_POINTS: usize = 8;

type Outcome<T, const D: usize> = Result<(), Counterexample<T, D>>;
type Check<'a, T, const D: usize> = Box<dyn Fn(&RangeInclusive<T>) -> Outcome<T, D> + 'a>;

/// The laws of one kernel, each checked on 256 random sets of up to 8 points. The sets are the same on
/// every run. A panic in the kernel is passed on.
///
/// ```
/// use picogp::{prelude::*, verify::Laws};
///
/// let kernel = kernel::Polynomial::<f64, 2, 2>::new(1.0);
/// let map = features::Polynomial::<f64, 2, 2, 6>::new(1.0);
/// Laws::of(&kernel).with_gradients().with_slopes().with_features(&map).check(-2.0..=2.0)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is checked until `check`"]
pub struct Laws<'a, K: Kernel, const D: usize> {
    kernel: &'a K,
    checks: Vec<Check<'a, K::Scalar, D>>,
}

/// A broken law, and the simplest points found that break it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counterexample<T, const D: usize> {
    /// What went wrong.
    pub violation: Violation,
    /// The points at which the law is broken.
    pub points: Vec<[T; D]>,
}

impl<'a, T: Real, K: Kernel<Scalar = T, Input = SVector<T, D>>, const D: usize> Laws<'a, K, D> {
    /// Starts with the laws that the kernel is finite, symmetric and positive semi-definite.
    pub fn of(kernel: &'a K) -> Self {
        Self { kernel, checks: Vec::new() }.on_points(kernel_on::<K, MAX_POINTS>)
    }

    /// Adds the law that the kernel's [`gradients`] equal finite differences.
    pub fn with_gradients(self) -> Self
    where
        K: Hyperparameters,
    {
        self.on_points(gradients)
    }

    /// Adds the law that the kernel's [`slopes`] equal finite differences.
    pub fn with_slopes(self) -> Self
    where
        K: Differentiable,
    {
        self.on_points(slopes)
    }

    /// Adds the laws that this is the kernel of these [`features`], and that the two [views
    /// agree](super::views_agree) for them under random priors.
    pub fn with_features<M, const F: usize>(self, map: &'a M) -> Self
    where
        M: FeatureMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>> + Clone,
    {
        let mut laws = self.on_points(|kernel, points| features(map, kernel, points));
        laws.checks.push(Box::new(|range| {
            let priors = strategies::gaussian::<T, F>()
                .prop_filter_map("a valid prior", |prior| WeightPrior::from_gaussian(&prior).ok());
            let queries = proptest::array::uniform3(strategies::input(range.clone()));
            search(range, (priors, queries), &|readings, (prior, queries)| {
                // Noise in step with the signal keeps the kernel view well within its precision.
                let variance = |x| prior.0.project(&mut { *entries(&map.features(x)) }).variance;
                let signal: T = readings.iter().map(|(x, _)| variance(x)).sum();
                let noise = Noise::variance((T::ONE + signal) * real(0.01));
                views_agree_on::<T, M, F, MAX_POINTS, 3>(map, prior, noise, readings, queries)
            })
        }));
        laws
    }

    /// Checks the laws in the order given, with every coordinate of every point in `range`.
    ///
    /// # Errors
    /// The first law that is broken.
    pub fn check(&self, range: RangeInclusive<T>) -> Result<(), Counterexample<T, D>> {
        self.checks.iter().try_for_each(|check| check(&range))
    }

    fn on_points(
        mut self,
        law: impl Fn(&K, &[SVector<T, D>]) -> Result<(), Violation> + 'a,
    ) -> Self {
        let kernel = self.kernel;
        self.checks.push(Box::new(move |range| {
            search(range, Just(()), &|readings, ()| {
                law(kernel, &readings.iter().map(|(x, _)| *x).collect::<Vec<_>>())
            })
        }));
        self
    }
}

/// Tries a law on random readings and whatever `extra` draws.
#[allow(clippy::type_complexity, reason = "with `dyn`, proptest is compiled once for all kernels")]
fn search<T: Real, S: Strategy, const D: usize>(
    range: &RangeInclusive<T>,
    extra: S,
    law: &dyn Fn(&[(SVector<T, D>, T)], &S::Value) -> Result<(), Violation>,
) -> Outcome<T, D> {
    let config =
        Config { failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Config::default() };
    let cases = (strategies::data_set(range.clone(), MAX_POINTS), extra);
    let outcome = TestRunner::new(config).run(&cases, |(readings, extra)| {
        law(&readings, &extra).map_err(|violation| TestCaseError::fail(violation.to_string()))
    });
    match outcome {
        Ok(()) => Ok(()),
        Err(TestError::Fail(reason, (mut readings, extra))) => {
            // Proptest drops points before it simplifies them, and after that more points may be needless.
            for index in (0..readings.len()).rev() {
                let dropped = readings.remove(index);
                if law(&readings, &extra).is_ok() {
                    readings.insert(index, dropped);
                }
            }
            let Err(violation) = law(&readings, &extra) else {
                panic!("a law failed, but not again on the same points: {reason}")
            };
            Err(Counterexample {
                violation,
                points: readings.iter().map(|(x, _)| *entries(x)).collect(),
            })
        }
        Err(TestError::Abort(reason)) => panic!("proptest could not make its cases: {reason}"),
    }
}

impl<K: Kernel, const D: usize> fmt::Debug for Laws<'_, K, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Laws").field("checks", &self.checks.len()).finish_non_exhaustive()
    }
}

impl<T: Real, const D: usize> fmt::Display for Counterexample<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: see the points {:?}", self.violation, self.points)
    }
}

impl<T: Real, const D: usize> core::error::Error for Counterexample<T, D> {}
