//! A feature map of some of the inputs.

use super::FeatureMap;
use crate::identity::Identity;
use crate::kernel::OnInputs;
use crate::scalar::Real;
use nalgebra::SVector;

/// A feature map can see some of the inputs, as a kernel can.
impl<T: Real, M, const D: usize, const S: usize> FeatureMap for OnInputs<M, D, S>
where
    M: FeatureMap<Scalar = T, Input = SVector<T, S>>,
{
    type Scalar = T;
    type Input = SVector<T, D>;
    type Output = M::Output;

    fn features(&self, x: &SVector<T, D>) -> M::Output {
        self.kernel.features(&self.pick(x))
    }

    #[inline(always)]
    fn doubt_beyond(&self, x: &SVector<T, D>, weights: &dyn Fn() -> M::Output) -> T {
        self.kernel.doubt_beyond(&self.pick(x), weights)
    }

    fn identify(&self, identity: &mut Identity) {
        self.kernel.identify(self.identify_choice(identity));
    }
}
