//! The bridge from the dynamic view to the kernel view.

use super::{Term, TermInput, known_mean};
use crate::identity::Identity;
use crate::input::IntoInput;
use crate::kernel::{Kernel, PlainInput, Process, WithMeanOf};
use crate::scalar::Real;

/// The covariance of a sum of terms, as a kernel.
///
/// A [`Gp`](crate::Gp) with this kernel is the [`DynamicGp`](crate::DynamicGp) of those terms, but keeps
/// its readings, and so can also answer for the past. A kernel has no mean, so if the terms have one,
/// finish with [`with_prior_mean`](Self::with_prior_mean).
///
/// ```
/// use picogp::prelude::*;
///
/// let terms = term::Trend::new(0.1_f64, 10) + term::Cycle::<_, 2>::new(24.0);
/// let (noise, readings) = (Noise::std_dev(0.1), [(100, 0.3), (107, 1.1), (119, 0.8)]);
/// let mut dynamic_view = DynamicGp::new(terms, noise);
/// let mut kernel_view = Gp::<_, 3>::new(term::AsKernel::new(terms, 100), noise);
/// dynamic_view.observe_all(readings)?;
/// kernel_view.observe_all(readings)?;
/// assert!((dynamic_view.predict(130).mean - kernel_view.predict(130).mean).abs() < 1e-12);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AsKernel<P> {
    terms: P,
    start: u64,
}

impl<T: Real, P: Term<Scalar = T>> AsKernel<P> {
    /// Makes the kernel of `terms` whose first reading is at the time `start`. Drifts begin at that time.
    pub const fn new(terms: P, start: u64) -> Self {
        Self { terms, start }
    }

    /// Returns the process that has this kernel and the terms' mean.
    pub fn with_prior_mean(
        self,
    ) -> impl Process<Scalar = T, Input = P::Input, Kernel = Self> + Clone
    where
        P: Clone,
    {
        let terms = self.terms.clone();
        let mean = move |x: PlainInput<Self>| known_mean(&terms, x.into_input().point());
        WithMeanOf::<_, 0, _> { kernel: self, mean }
    }
}

impl<P: Term> Kernel for AsKernel<P> {
    type Scalar = P::Scalar;
    type Input = P::Input;

    fn eval(&self, a: &P::Input, b: &P::Input) -> P::Scalar {
        self.terms.covariance([a.point(), b.point()], self.start)
    }

    fn identify(&self, identity: &mut Identity) {
        self.terms.identify_term(identity.name("as_kernel").ticks(self.start));
    }
}
