//! The frozen models' answers to the verbs for several outputs.

use super::{FrozenGp, FrozenLinear, FrozenSparse};
use crate::error::Result;
use crate::features::FeatureMap;
use crate::input::IntoInput;
use crate::kernel::Process;
use crate::model::{Outputs, PredictOutputs, Prediction, Several};
use crate::scalar::Real;
use nalgebra::SVector;

impl<T: Real, P, const N: usize, const R: usize> PredictOutputs<R> for FrozenGp<P, N, R>
where
    P: Process<Scalar = T>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<[Prediction<T>; R]> {
        self.predict_outputs(&x.into_input())
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.mean.predict_means(x)
    }
}

impl<T: Real, P, const M: usize, const R: usize> PredictOutputs<R> for FrozenSparse<P, M, R>
where
    P: Process<Scalar = T>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<[Prediction<T>; R]> {
        self.predict_outputs(&x.into_input())
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.means(&x.into_input())
    }
}

impl<T: Real, M, const F: usize, const R: usize> PredictOutputs<R> for FrozenLinear<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<M::Input>) -> Result<[Prediction<T>; R]> {
        self.predict_outputs(&x.into_input())
    }
}
