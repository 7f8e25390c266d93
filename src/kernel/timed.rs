//! Kernels on a time and sensor inputs together.

use super::adapt::inner_parameters;
use super::{Hyperparameters, Kernel, Parameter};
use crate::error::Result;
use crate::identity::Identity;
use crate::input::Timed;
use crate::scalar::Real;
use nalgebra::SVector;

/// A kernel of `u64` time, in a model whose input is a time and D sensor inputs.
///
/// Add it to an [`IgnoringTime`] for a curve and an offset that drifts, or multiply the two for a curve
/// that changes its shape.
///
/// ```
/// use picogp::prelude::*;
///
/// let curve = kernel::Matern52::new(20.0_f32).ignoring_time();
/// let ageing = kernel::Matern32::new(86_400.0).over_time().ignoring_inputs();
/// let mut window = Window::<_, 32>::new(curve * ageing, Noise::std_dev(0.1));
/// let (unix_seconds, celsius) = (1_800_000_000, 25.0);
/// window.observe((unix_seconds, celsius), 0.5)?;
/// assert!(window.predict((unix_seconds + 60, celsius)).std_dev() < 0.1);
/// assert!(window.predict((unix_seconds + 1_000_000, celsius)).std_dev() > 0.99);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IgnoringInputs<K, const D: usize = 1> {
    kernel: K,
}

impl<K, const D: usize> IgnoringInputs<K, D> {
    /// Does what [`Kernel::ignoring_inputs`] does, and also works in a `const`.
    pub const fn new(kernel: K) -> Self {
        Self { kernel }
    }

    fn adapt<T>(&self, a: &Timed<T, D>, b: &Timed<T, D>) -> [u64; 2] {
        [a.time, b.time]
    }
}

impl<T: Real, K: Kernel<Scalar = T, Input = u64>, const D: usize> Kernel for IgnoringInputs<K, D> {
    type Scalar = T;
    type Input = Timed<T, D>;

    #[inline]
    fn eval(&self, a: &Timed<T, D>, b: &Timed<T, D>) -> T {
        self.kernel.eval(&a.time, &b.time)
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("ignoring_inputs"));
    }
}

/// A kernel of sensor inputs, in a model whose input has a time too. See [`IgnoringInputs`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IgnoringTime<K> {
    kernel: K,
}

impl<K> IgnoringTime<K> {
    /// Does what [`Kernel::ignoring_time`] does, and also works in a `const`.
    pub const fn new(kernel: K) -> Self {
        Self { kernel }
    }

    fn adapt<T: Real, const D: usize>(
        &self,
        a: &Timed<T, D>,
        b: &Timed<T, D>,
    ) -> [SVector<T, D>; 2] {
        [a.inputs, b.inputs]
    }
}

impl<T: Real, K, const D: usize> Kernel for IgnoringTime<K>
where
    K: Kernel<Scalar = T, Input = SVector<T, D>>,
{
    type Scalar = T;
    type Input = Timed<T, D>;

    #[inline]
    fn eval(&self, a: &Timed<T, D>, b: &Timed<T, D>) -> T {
        self.kernel.eval(&a.inputs, &b.inputs)
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("ignoring_time"));
    }
}

inner_parameters!([const D: usize] IgnoringInputs<K, D>, Kernel<Scalar = T, Input = u64>);
inner_parameters!([const D: usize] IgnoringTime<K>, Kernel<Scalar = T, Input = SVector<T, D>>);
