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

/// What a frozen model has learnt, in the order of docs/formats.md. Those of a linear model are padded.
#[derive(Default)]
pub struct Numbers {
    /// What is multiplied into the mean.
    pub weights: Vec<f64>,
    /// Of the kernel's matrix, or empty.
    pub kernel_factor: Vec<f64>,
    /// Of the weights' posterior, or empty.
    pub weight_factor: Vec<f64>,
}

fn widened<T: Real>(numbers: impl Iterator<Item = T>) -> Vec<f64> {
    numbers.map(T::to_f64).collect()
}

pub trait Frozen: Send + Sync {
    /// At scaled inputs.
    fn predict(&self, inputs: &[f64]) -> Answer;

    /// The library's source for a `static` of this name. It still has its padding.
    fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>>;

    fn numbers(&self) -> Numbers;
}

/// Each model has its way to predict, and the parts of its `v1_numbers`.
macro_rules! frozen {
    ($($model:ty: $answer:ident($predict:path), $numbers:pat => $($part:ident),*;)*) => {$(
        impl<T: Real> Frozen for $model {
            fn predict(&self, inputs: &[f64]) -> Answer {
                Answer::$answer($predict(self, padded::<T, MAX_INPUTS>(inputs)))
            }

            fn source<'a>(&'a self, name: &'a str) -> picogp::Result<Source<'a>> {
                Self::source(self, name)
            }

            fn numbers(&self) -> Numbers {
                let ($numbers, mut numbers) = (self.v1_numbers(), Numbers::default());
                $(numbers.$part = widened($part);)*
                numbers
            }
        }
    )*};
}

frozen! {
    FrozenGp<Expression<T>, MAX_POINTS>: full(Predict::predict), (weights, kernel_factor) => weights, kernel_factor;
    FrozenSparse<Expression<T>, MAX_POINTS>: full(Predict::predict),
        (kernel_factor, weights, weight_factor) => kernel_factor, weights, weight_factor;
    FrozenMean<Expression<T>, MAX_POINTS>: mean_only(Self::predict_mean), weights => weights;
    FrozenLinear<Terms<T>, MAX_TERMS>: full(Predict::predict), (weights, weight_factor) => weights, weight_factor;
    FrozenLinearMean<Terms<T>, MAX_TERMS>: mean_only(Self::predict_mean), weights => weights;
}
