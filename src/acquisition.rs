//! Choosing where to measure next, for Bayesian optimisation and active learning.
//!
//! ```
//! use picogp::acquisition::{Acquisition, Goal};
//! use picogp::prelude::*;
//!
//! let mut gp = Gp::<_, 16>::new(kernel::Matern52::new(2.0_f32), Noise::std_dev(0.01));
//! gp.observe_all([(0.0, 1.0), (1.0, -0.5), (4.0, 1.0)])?;
//! let improvement = Acquisition::ExpectedImprovement { best: -0.5 };
//! let next = improvement.choose(Goal::Minimize, &gp, [0.0, 0.5, 1.5, 3.5, 4.0])?;
//! assert_eq!((next.index, next.candidate), (2, 1.5));
//! # Ok::<(), picogp::Error>(())
//! ```

use crate::error::{Error, Result, ensure};
use crate::input::IntoInput;
use crate::model::{Predict, Prediction};
use crate::scalar::{Real, log_normal_density, real};
use core::f64::consts::FRAC_1_SQRT_2;

/// Whether the search is for low values or for high ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Goal {
    /// Lower values are better.
    Minimize,
    /// Higher values are better.
    Maximize,
}

/// A rule that scores how promising a measurement is, from the predicted mean μ and standard deviation s of the
/// function itself, without the noise.
///
/// The formulas are for maximising, with z = (μ − best)/s. Φ is the standard normal distribution function, and φ is its
/// density. Minimising mirrors the formulas, so a higher score is always the better candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Acquisition<T> {
    /// The optimistic bound μ + std_devs · s. When minimising, the score is the lower bound with its sign changed.
    ConfidenceBound {
        /// How optimistic to be; 2 is usual.
        std_devs: T,
    },
    /// The probability of beating `best`: Φ(z).
    ProbabilityOfImprovement {
        /// The value to beat.
        best: T,
    },
    /// The expected amount by which a measurement beats `best`: s (zΦ(z) + φ(z)).
    ExpectedImprovement {
        /// The value to beat.
        best: T,
    },
    /// The logarithm of the expected improvement, accurate where that has underflowed. It is −∞
    /// where no improvement is possible.
    LogExpectedImprovement {
        /// The value to beat.
        best: T,
    },
    /// The variance s², whatever the goal. This rule measures where least is known.
    Variance,
}

/// The most promising candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Choice<X, T> {
    /// The candidate's position among the candidates, counted from 0.
    pub index: usize,
    /// The candidate, as it was given.
    pub candidate: X,
    /// The candidate's score.
    pub score: T,
}

impl<T: Real> Acquisition<T> {
    /// Returns the score of one prediction.
    ///
    /// # Errors
    /// [`Error::NonFiniteMean`] for an invalid prediction; [`Error::NonFiniteTarget`] if `best` or
    /// `std_devs` is not finite; [`Error::Overflow`].
    pub fn score(self, goal: Goal, prediction: &Prediction<T>) -> Result<T> {
        ensure(prediction.is_valid(), Error::NonFiniteMean)?;
        let sign = if goal == Goal::Maximize { T::ONE } else { -T::ONE };
        let deviation = prediction.std_dev();
        let finite = |value: T| ensure(value.is_finite(), Error::NonFiniteTarget).map(|()| value);
        let lead = |best: T| finite(best).map(|best| sign * (prediction.mean - best));
        let score = match self {
            Self::ConfidenceBound { std_devs } => {
                sign * prediction.mean + finite(std_devs)? * deviation
            }
            Self::ProbabilityOfImprovement { best } => match lead(best)? {
                lead if lead == T::ZERO && deviation == T::ZERO => T::ZERO,
                lead => normal_cdf(lead / deviation),
            },
            Self::ExpectedImprovement { best } => {
                let (factor, exponent) = expected_improvement(lead(best)?, deviation);
                factor * exponent.exp()
            }
            Self::LogExpectedImprovement { best } => {
                let (factor, exponent) = expected_improvement(lead(best)?, deviation);
                factor.ln() + exponent
            }
            Self::Variance => prediction.variance,
        };
        ensure(score < T::INFINITY, Error::Overflow).map(|()| score)
    }

    /// Returns the candidate with the highest score, or the first of them in a tie. Each costs one prediction.
    ///
    /// Expected improvements are compared by their logarithms, so tiny ones still have an order.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] without candidates, and those of [`score`](Self::score) and
    /// [`try_predict`](Predict::try_predict).
    pub fn choose<M: Predict<Scalar = T>, X: IntoInput<M::Input>>(
        self,
        goal: Goal,
        model: &M,
        candidates: impl IntoIterator<Item = X>,
    ) -> Result<Choice<X, T>> {
        let ranking = match self {
            Self::ExpectedImprovement { best } => Self::LogExpectedImprovement { best },
            other => other,
        };
        let mut leader: Option<(T, usize, X, Prediction<T>)> = None;
        for (index, candidate) in candidates.into_iter().enumerate() {
            let prediction = model.try_predict(candidate)?;
            let rank = ranking.score(goal, &prediction)?;
            if leader.is_none_or(|(highest, ..)| rank > highest) {
                leader = Some((rank, index, candidate, prediction));
            }
        }
        let (_, index, candidate, prediction) = leader.ok_or(Error::NotEnoughData)?;
        Ok(Choice { index, candidate, score: self.score(goal, &prediction)? })
    }
}

fn normal_cdf<T: Real>(z: T) -> T {
    (-z * real(FRAC_1_SQRT_2)).erfc() * real(0.5)
}

/// Returns the expected improvement as (factor, exponent), whose value is factor · e^exponent. The
/// factor does not underflow.
fn expected_improvement<T: Real>(lead: T, deviation: T) -> (T, T) {
    let z = lead / deviation;
    if !z.is_finite() {
        return (lead.at_least(T::ZERO), T::ZERO);
    }
    let log_density = log_normal_density(z, T::ONE);
    if z > real(-3.0) {
        return (lead * normal_cdf(z) + deviation * log_density.exp(), T::ZERO);
    }
    // This far below zero, the two terms of the formula above cancel. By Laplace's continued fraction,
    // Φ(z)/φ(z) = 1/(−z + tail).
    let tail = (1..60).rfold(T::ZERO, |tail, k| T::from_count(k) / (tail - z));
    (deviation * tail / (tail - z), log_density)
}
