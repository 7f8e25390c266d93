//! Any of the library's frozen models behind one trait.

use super::basis::{MAX_TERMS, Terms};
use crate::kernel::{Expression, padded};
use crate::limits::{MAX_INPUTS, MAX_POINTS};
use picogp::frozen::{FrozenGp, FrozenLinear, FrozenLinearMean, FrozenMean, FrozenSparse, Source};
use picogp::{Predict, Prediction, Real};

/// Which of its four frozen forms a model takes.
#[derive(Clone, Copy)]
pub struct Form {
    /// `f32` rather than `f64`.
    pub single: bool,
    pub mean_only: bool,
}

impl Form {
    pub const AS_FITTED: Self = Self { single: false, mean_only: false };
}

/// A [`Prediction`] in scaled units, widened to `f64`. A mean-only form has variances of 0.
#[derive(Clone, Copy)]
pub struct Answer {
    pub mean: f64,
    pub variance: f64,
    pub noise_variance: f64,
}

impl Answer {
    pub fn full<T: Real>(prediction: Prediction<T>) -> Self {
        Self {
            mean: prediction.mean.to_f64(),
            variance: prediction.variance.to_f64(),
            noise_variance: prediction.noise_variance.to_f64(),
        }
    }

    pub fn mean_only<T: Real>(mean: T) -> Self {
        Self { mean: mean.to_f64(), variance: 0.0, noise_variance: 0.0 }
    }
}

pub trait Frozen: Send + Sync {
    /// At scaled inputs.
    fn predict(&self, inputs: &[f64]) -> Answer;

    /// The library's source for a `static` of this name. It still has its padding.
    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>>;
}

impl<T: Real> Frozen for FrozenGp<Expression<T>, MAX_POINTS> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::full(Predict::predict(self, padded::<T, MAX_INPUTS>(inputs)))
    }

    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
        Self::source(self, name)
    }
}

impl<T: Real> Frozen for FrozenSparse<Expression<T>, MAX_POINTS> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::full(Predict::predict(self, padded::<T, MAX_INPUTS>(inputs)))
    }

    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
        Self::source(self, name)
    }
}

impl<T: Real> Frozen for FrozenMean<Expression<T>, MAX_POINTS> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::mean_only(self.predict_mean(padded::<T, MAX_INPUTS>(inputs)))
    }

    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
        Self::source(self, name)
    }
}

impl<T: Real> Frozen for FrozenLinear<Terms<T>, MAX_TERMS> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::full(Predict::predict(self, padded::<T, MAX_INPUTS>(inputs)))
    }

    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
        Self::source(self, name)
    }
}

impl<T: Real> Frozen for FrozenLinearMean<Terms<T>, MAX_TERMS> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::mean_only(self.predict_mean(padded::<T, MAX_INPUTS>(inputs)))
    }

    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
        Self::source(self, name)
    }
}
