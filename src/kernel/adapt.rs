//! Adapters that apply a kernel to another type of input: part of a longer vector, or a timestamp.

use super::{Differentiable, Hyperparameters, Kernel, Parameter, Stationary};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{StoredInput, entries, entries_mut, vector};
use crate::scalar::{Real, split_ticks};
use nalgebra::SVector;

/// A kernel of S inputs in a model of D inputs. The kernel sees only the S inputs that were chosen.
///
/// ```
/// use picogp::prelude::*;
///
/// // Inputs are [angle, temperature].
/// let cycle = kernel::Periodic::new(1.0_f32).with_period(360.0).on_inputs([0]);
/// let drift = kernel::Matern52::new(20.0).on_inputs([1]);
/// let mut gp = Gp::<_, 16>::new(cycle * drift, Noise::std_dev(0.01));
/// gp.observe([10.0, 25.0], 0.5)?;
/// assert_eq!(gp.predict([370.0, 25.0]), gp.predict([10.0, 25.0]));
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnInputs<K, const D: usize, const S: usize> {
    pub(crate) kernel: K,
    pub(crate) inputs: [usize; S],
}

impl<K, const D: usize, const S: usize> OnInputs<K, D, S> {
    /// Does what [`Kernel::on_inputs`] does, and also works in a `const`.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(kernel: K, inputs: [usize; S]) -> Self {
        Self { kernel, inputs: literal(Self::check(inputs)) }
    }

    /// Applies `kernel` to the inputs with these indices, counted from 0.
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`].
    pub fn try_new(kernel: K, inputs: [usize; S]) -> Result<Self> {
        Ok(Self { kernel, inputs: Self::check(inputs)? })
    }

    const fn check(inputs: [usize; S]) -> Result<[usize; S]> {
        let mut i = 0;
        while i < S {
            if inputs[i] >= D {
                return Err(Error::IndexOutOfRange);
            }
            i += 1;
        }
        Ok(inputs)
    }

    pub(crate) fn identify_choice<'a>(&self, identity: &'a mut Identity) -> &'a mut Identity {
        self.inputs.into_iter().fold(identity.name("on_inputs").count(S), Identity::count)
    }

    #[inline]
    fn adapt<T: Real>(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> [SVector<T, S>; 2] {
        [a, b].map(|x| self.pick(x))
    }

    #[inline(always)]
    pub(crate) fn pick<T: Real>(&self, x: &SVector<T, D>) -> SVector<T, S> {
        vector(self.inputs.map(|i| entries(x).get(i).copied().unwrap_or(T::NAN)))
    }
}

impl<T: Real, K, const D: usize, const S: usize> Kernel for OnInputs<K, D, S>
where
    K: Kernel<Scalar = T, Input = SVector<T, S>>,
{
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        let [a, b] = self.adapt(a, b);
        self.kernel.eval(&a, &b)
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(self.identify_choice(identity));
    }
}

impl<T: Real, K, const D: usize, const S: usize> Stationary for OnInputs<K, D, S>
where
    K: Stationary<Scalar = T, Input = SVector<T, S>>,
{
    fn eval_apart(&self, ticks: u64) -> T {
        match self.inputs.as_slice() {
            [0] => self.kernel.eval_apart(ticks),
            _ => self.eval(&StoredInput::after(ticks), &StoredInput::ORIGIN),
        }
    }
}

impl<T: Real, K, const D: usize, const S: usize> Differentiable for OnInputs<K, D, S>
where
    K: Differentiable<Scalar = T, Input = SVector<T, S>>,
{
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let ([a, b], mut inner) = (self.adapt(a, b), vector([T::ZERO; S]));
        self.kernel.add_slope(&a, &b, weight, &mut inner);
        for (&input, &term) in self.inputs.iter().zip(entries(&inner)) {
            super::add_at(entries_mut(slope), input, term);
        }
    }
}

/// A stationary kernel on `u64` timestamps, with its lengthscale and period in ticks.
///
/// Times are subtracted as integers, and whole periods are taken out before the rest is rounded. So the
/// model is as accurate after years as in its first minute.
///
/// ```
/// use picogp::prelude::*;
///
/// let ten_seconds = kernel::Matern52::new(10_000.0_f32).over_time();
/// let mut window = Window::<_, 32>::new(ten_seconds, Noise::std_dev(0.1));
/// let unix_milliseconds = 1_800_000_000_000;
/// window.observe(unix_milliseconds, 0.5)?;
/// assert!(window.predict(unix_milliseconds + 100).std_dev() < 0.11);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverTime<K> {
    pub(crate) kernel: K,
}

impl<K> OverTime<K> {
    /// Does what [`Kernel::over_time`] does, and also works in a `const`.
    pub const fn new(kernel: K) -> Self {
        Self { kernel }
    }

    /// Returns two inputs that are as far apart as the two times. Between them they hold twice the scalar's digits.
    fn adapt<T: Real>(&self, a: &u64, b: &u64) -> [SVector<T, 1>; 2] {
        let (leading, rest) = split_ticks(a.abs_diff(*b));
        [vector([leading]), vector([-T::from_ticks(rest)])]
    }
}

impl<T: Real, K: Stationary<Scalar = T, Input = SVector<T, 1>>> Kernel for OverTime<K> {
    type Scalar = T;
    type Input = u64;

    #[inline]
    fn eval(&self, a: &u64, b: &u64) -> T {
        self.kernel.eval_apart(a.abs_diff(*b))
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("over_time"));
    }
}

/// Implements `Hyperparameters` for an adapter, whose parameters are those of the kernel inside it.
macro_rules! inner_parameters {
    ([$($sizes:tt)*] $adapter:ty, $($bound:tt)*) => {
        impl<T: Real, K: Hyperparameters + $($bound)*, $($sizes)*> Hyperparameters for $adapter {
            fn parameter(&self, index: usize) -> Option<Parameter<T>> {
                self.kernel.parameter(index)
            }

            fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
                self.kernel.set_parameter(index, value)
            }

            fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: T, gradient: &mut [T]) {
                let [a, b] = self.adapt(a, b);
                self.kernel.add_gradient(&a, &b, weight, gradient);
            }
        }
    };
}
pub(super) use inner_parameters;

inner_parameters!(
    [const D: usize, const S: usize] OnInputs<K, D, S>,
    Kernel<Scalar = T, Input = SVector<T, S>>
);
inner_parameters!([] OverTime<K>, Stationary<Scalar = T, Input = SVector<T, 1>>);
