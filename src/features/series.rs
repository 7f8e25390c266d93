//! The squared exponential kernel's own features.

use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{IntoInput, entries, entries_mut, vector};
use crate::scalar::{Real, const_ops, real};
use nalgebra::SVector;

/// The first F terms of the series for exp(−(x − z)²/(2ℓ²)), of one input:
/// φₖ(x) = e^(−u²/2) uᵏ/√k!, with u = x/ℓ.
///
/// With ℓ = 1/√2 that is √(2ᵏ/k!) e^(−x²) xᵏ, for exp(−(x − z)²). The series is good for
/// |x| up to about ℓ√F/2: see [`truncation_bound`](Self::truncation_bound).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExponentialSeries<T, const F: usize> {
    pub(crate) lengthscale: T,
}

impl<T: Real, const F: usize> ExponentialSeries<T, F> {
    /// Creates the map from a literal lengthscale ℓ.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(lengthscale: T) -> Self {
        literal(Self::try_new(lengthscale))
    }

    /// Creates the map from a lengthscale ℓ that may be known only at run time.
    ///
    /// # Errors
    /// [`Error::InvalidLengthscale`].
    pub const fn try_new(lengthscale: T) -> Result<Self> {
        if const_ops::is_positive(lengthscale) {
            Ok(Self { lengthscale })
        } else {
            Err(Error::InvalidLengthscale)
        }
    }

    /// A bound on |k(x, z) − φ(x)ᵀφ(z)|, rounding aside. Costs O(F).
    ///
    /// The squares of all the features sum to 1, so by Cauchy and Schwarz the error is at most
    /// √(tail(x) · tail(z)), where a tail is the sum of the squares left out.
    pub fn truncation_bound(
        &self,
        x: impl IntoInput<SVector<T, 1>>,
        z: impl IntoInput<SVector<T, 1>>,
    ) -> T {
        self.tail(&x.into_input()).sqrt() * self.tail(&z.into_input()).sqrt()
    }

    /// Bounds the sum of the squares of the terms left out. Each square is u²/k times the one before, so a geometric
    /// series bounds them once that ratio is below 1.
    fn tail(&self, x: &SVector<T, 1>) -> T {
        let (u, mut terms) = self.terms(x);
        let first = terms.nth(F).unwrap_or(T::ONE);
        let ratio = u * u / T::from_count(F + 1);
        if ratio >= T::ONE { T::ONE } else { (first * first / (T::ONE - ratio)).at_most(T::ONE) }
    }

    /// Returns u = x/ℓ, and the endless sequence φ₀, φ₁, ….
    fn terms(&self, x: &SVector<T, 1>) -> (T, impl Iterator<Item = T>) {
        // Beyond this every term that we return has underflowed.
        let limit = (T::from_count(F) * real(8.0) + real(1600.0)).sqrt();
        let u = (entries(x)[0] / self.lengthscale).at_least(-limit).at_most(limit);
        // e^(−u²/2) may underflow where uᵏ/√k! overflows, so it is multiplied in by instalments as the terms grow.
        let (mut growth, mut debt, mut k) = (T::ONE, u * u * real(0.5), 0);
        let mut discount = (-debt).exp();
        let terms = core::iter::repeat_with(move || {
            let term = growth * discount;
            k += 1;
            growth *= u / T::from_count(k).sqrt();
            if growth.abs() > real(1e9) {
                let instalment = debt.at_most(real(20.0));
                growth *= (-instalment).exp();
                debt -= instalment;
                discount = (-debt).exp();
            }
            term
        });
        (u, terms)
    }
}

impl<T: Real, const F: usize> FeatureMap for ExponentialSeries<T, F> {
    type Scalar = T;
    type Input = SVector<T, 1>;
    type Output = SVector<T, F>;

    fn features(&self, x: &SVector<T, 1>) -> SVector<T, F> {
        let mut features = [T::ZERO; F];
        features.iter_mut().zip(self.terms(x).1).for_each(|(feature, term)| *feature = term);
        vector(features)
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("exponential_series").values(&[self.lengthscale]);
    }
}

impl<T: Real, const F: usize> DifferentiableMap for ExponentialSeries<T, F> {
    /// dφₖ/du = √k φₖ₋₁ − u φₖ.
    fn add_slope(&self, x: &SVector<T, 1>, weights: &SVector<T, F>, slope: &mut SVector<T, 1>) {
        let (u, terms) = self.terms(x);
        let (mut previous, mut sum) = (T::ZERO, T::ZERO);
        for (k, (&weight, term)) in entries(weights).iter().zip(terms).enumerate() {
            sum += weight * (T::from_count(k).sqrt() * previous - u * term);
            previous = term;
        }
        entries_mut(slope)[0] += sum / self.lengthscale;
    }
}
