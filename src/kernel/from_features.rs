//! The bridge from the weight view to the kernel view.

use super::{Differentiable, Kernel, PlainInput, Process, WithMeanOf, no_parameters};
use crate::features::{DifferentiableMap, FeatureMap};
use crate::gaussian::WeightPrior;
use crate::identity::Identity;
use crate::input::{IntoInput, entries, vector};
use crate::linalg;
use crate::scalar::Real;
use nalgebra::SVector;

/// The kernel φ(x)ᵀΣp φ(z) of any feature map φ under a prior N(μ, Σp) on its weights. Costs O(F²).
///
/// A [`Gp`](crate::Gp) with this kernel is the [`LinearModel`](crate::LinearModel) with that map and
/// prior. A kernel has no mean, so if μ is not zero, finish with
/// [`with_prior_mean`](Self::with_prior_mean).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FromFeatures<M: FeatureMap, const F: usize> {
    pub(crate) map: M,
    pub(crate) prior: WeightPrior<M::Scalar, F>,
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>
    FromFeatures<M, F>
{
    /// Creates the kernel of this map under this prior.
    pub const fn new(map: M, prior: WeightPrior<T, F>) -> Self {
        Self { map, prior }
    }

    /// Returns the process with this kernel and the prior's mean function, μᵀφ(x).
    pub fn with_prior_mean(
        self,
    ) -> impl Process<Scalar = T, Input = M::Input, Kernel = Self> + Clone
    where
        M: Clone,
    {
        let (map, weights) = (self.map.clone(), self.prior.0.mean(F));
        let mean = move |x: PlainInput<Self>| {
            linalg::dot(&weights, entries(&map.features(&x.into_input())))
        };
        WithMeanOf::<_, 0, _> { kernel: self, mean }
    }
}

impl<T: Real, M, const F: usize> Kernel for FromFeatures<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    type Scalar = T;
    type Input = M::Input;

    fn eval(&self, a: &M::Input, b: &M::Input) -> T {
        let [a, b] = [a, b].map(|x| {
            let mut features = *entries(&self.map.features(x));
            self.prior.0.project(&mut features);
            features
        });
        self.prior.0.covariance(&a, &b)
    }

    fn identify(&self, identity: &mut Identity) {
        self.map.identify(identity.name("from_features").count(F));
        self.prior.identify(identity);
    }
}

no_parameters!(
    [T: Real, M, const F: usize] FromFeatures<M, F>
    where M: FeatureMap<Scalar = T, Output = SVector<T, F>> + Clone
);

impl<T: Real, M, const F: usize> Differentiable for FromFeatures<M, F>
where
    M: DifferentiableMap<Scalar = T, Output = SVector<T, F>>,
{
    fn add_slope(&self, a: &M::Input, b: &M::Input, weight: T, slope: &mut M::Input) {
        let mut weights = entries(&self.map.features(b)).map(|feature| feature * weight);
        self.prior.0.apply_covariance(&mut weights);
        self.map.add_slope(a, &vector(weights), slope);
    }
}
