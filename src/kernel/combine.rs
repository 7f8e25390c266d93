//! Sums, products and multiples of kernels.

use super::{Batch, Differentiable, Hyperparameters, Kernel, Parameter, Stationary, add_at};
use crate::error::{Error, Result, ensure, literal};
use crate::identity::Identity;
use crate::scalar::const_ops;

/// A kernel multiplied by a variance: variance · k. It comes from [`Kernel::with_variance`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaled<K: Kernel> {
    pub(crate) kernel: K,
    pub(crate) variance: K::Scalar,
}

impl<K: Kernel> Scaled<K> {
    /// Does what [`Kernel::with_variance`] does for any kernel, and also works in a `const`.
    ///
    /// # Panics
    /// If the variance is negative or not finite.
    #[track_caller]
    pub const fn new(kernel: K, variance: K::Scalar) -> Self {
        literal(Self::check(variance));
        Self { kernel, variance }
    }

    pub(super) fn try_new(kernel: K, variance: K::Scalar) -> Result<Self> {
        Self::check(variance).map(|()| Self { kernel, variance })
    }

    const fn check(variance: K::Scalar) -> Result<()> {
        ensure(const_ops::is_non_negative(variance), Error::InvalidVariance)
    }
}

impl<K: Kernel> Kernel for Scaled<K> {
    type Scalar = K::Scalar;
    type Input = K::Input;

    #[inline(always)]
    fn eval(&self, a: &K::Input, b: &K::Input) -> K::Scalar {
        self.variance * self.kernel.eval(a, b)
    }

    #[inline(always)]
    fn variance_at(&self, x: &K::Input) -> K::Scalar {
        self.variance * self.kernel.variance_at(x)
    }

    /// Declines if an outer kernel has a variance too, since the two would be rounded in another order than in `eval`.
    #[inline(always)]
    fn eval_batch(
        &self,
        variance: Option<K::Scalar>,
        batch: Batch<'_, K::Input, K::Scalar>,
    ) -> Option<usize> {
        if variance.is_some() { None } else { self.kernel.eval_batch(Some(self.variance), batch) }
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("scaled").values(&[self.variance]));
    }
}

impl<K: Stationary> Stationary for Scaled<K> {
    #[inline(always)]
    fn eval_apart(&self, ticks: u64) -> K::Scalar {
        self.variance * self.kernel.eval_apart(ticks)
    }
}

impl<K: Differentiable> Differentiable for Scaled<K> {
    fn add_slope(&self, a: &K::Input, b: &K::Input, weight: K::Scalar, slope: &mut K::Input) {
        self.kernel.add_slope(a, b, weight * self.variance, slope);
    }
}

impl<K: Hyperparameters> Hyperparameters for Scaled<K> {
    fn parameter(&self, index: usize) -> Option<Parameter<K::Scalar>> {
        match index.checked_sub(1) {
            None => Some(Parameter::new("variance", self.variance)),
            Some(inner) => self.kernel.parameter(inner),
        }
    }

    fn set_parameter(&mut self, index: usize, value: K::Scalar) -> Result<()> {
        match index.checked_sub(1) {
            None => Self::check(value).map(|()| self.variance = value),
            Some(inner) => self.kernel.set_parameter(inner, value),
        }
    }

    fn add_gradient(
        &self,
        a: &K::Input,
        b: &K::Input,
        weight: K::Scalar,
        gradient: &mut [K::Scalar],
    ) {
        add_at(gradient, 0, weight * self.eval(a, b));
        let inner = gradient.get_mut(1..).unwrap_or_default();
        self.kernel.add_gradient(a, b, weight * self.variance, inner);
    }

    fn parameter_count(&self) -> usize {
        1 + self.kernel.parameter_count()
    }
}

/// Defines a kernel that combines two others by an operator. `shares` gives the weight that the chain rule
/// passes to each of the two.
macro_rules! pair {
    (
        $(#[$doc:meta])* $pair:ident, $name:literal, $operator:tt,
        |$this:pat_param, $a:pat_param, $b:pat_param, $weight:ident| $shares:expr
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $pair<A, B>(pub A, pub B);

        impl<A: Kernel, B: Kernel<Scalar = A::Scalar, Input = A::Input>> $pair<A, B> {
            fn shares(&self, $a: &A::Input, $b: &A::Input, $weight: A::Scalar) -> [A::Scalar; 2] {
                let $this = self;
                $shares
            }
        }

        impl<A: Kernel, B: Kernel<Scalar = A::Scalar, Input = A::Input>> Kernel for $pair<A, B> {
            type Scalar = A::Scalar;
            type Input = A::Input;

            #[inline]
            fn eval(&self, a: &A::Input, b: &A::Input) -> A::Scalar {
                self.0.eval(a, b) $operator self.1.eval(a, b)
            }

            fn identify(&self, identity: &mut Identity) {
                self.0.identify(identity.name($name));
                self.1.identify(identity);
            }
        }

        impl<A, B> Stationary for $pair<A, B>
        where
            A: Stationary,
            B: Stationary<Scalar = A::Scalar, Input = A::Input>,
        {
            #[inline]
            fn eval_apart(&self, ticks: u64) -> A::Scalar {
                self.0.eval_apart(ticks) $operator self.1.eval_apart(ticks)
            }
        }

        impl<A, B> Differentiable for $pair<A, B>
        where
            A: Differentiable,
            B: Differentiable<Scalar = A::Scalar, Input = A::Input>,
        {
            fn add_slope(&self, a: &A::Input, b: &A::Input, weight: A::Scalar, slope: &mut A::Input) {
                let [first, second] = self.shares(a, b, weight);
                self.0.add_slope(a, b, first, slope);
                self.1.add_slope(a, b, second, slope);
            }
        }

        impl<A, B> Hyperparameters for $pair<A, B>
        where
            A: Hyperparameters,
            B: Hyperparameters<Scalar = A::Scalar, Input = A::Input>,
        {
            fn parameter(&self, index: usize) -> Option<Parameter<A::Scalar>> {
                match index.checked_sub(self.0.parameter_count()) {
                    None => self.0.parameter(index),
                    Some(index) => self.1.parameter(index),
                }
            }

            fn set_parameter(&mut self, index: usize, value: A::Scalar) -> Result<()> {
                match index.checked_sub(self.0.parameter_count()) {
                    None => self.0.set_parameter(index, value),
                    Some(index) => self.1.set_parameter(index, value),
                }
            }

            fn add_gradient(
                &self,
                a: &A::Input,
                b: &A::Input,
                weight: A::Scalar,
                gradient: &mut [A::Scalar],
            ) {
                let [first, second] = self.shares(a, b, weight);
                self.0.add_gradient(a, b, first, gradient);
                let rest = gradient.get_mut(self.0.parameter_count()..).unwrap_or_default();
                self.1.add_gradient(a, b, second, rest);
            }

            fn parameter_count(&self) -> usize {
                self.0.parameter_count() + self.1.parameter_count()
            }
        }
    };
}

pair! {
    /// k₁ + k₂, the covariance of the sum of two independent functions. From `+` or [`Kernel::plus`].
    Sum, "sum", +, |_, _, _, weight| [weight, weight]
}

pair! {
    /// k₁ · k₂, under which inputs are close only if they are close under both. From `*` or
    /// [`Kernel::times`].
    Product, "product", *, |this, a, b, weight| [weight * this.1.eval(a, b), weight * this.0.eval(a, b)]
}
