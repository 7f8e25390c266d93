//! Finding the weights that shift a curve by the same amount at every input.

use super::FeatureMap;
use crate::input::{StoredInput, entries};
use crate::scalar::{Real, real};
use nalgebra::SVector;

/// The inputs at which the features are compared. They differ in sign and size, and no feature has reason to
/// treat them alike.
const PROBES: [(u64, f64); 3] = [(1, 0.618), (977, -27.3), (1_000_003, 4099.5)];

/// The rounding that a sum of features may have, in ε of their size.
const ROUNDINGS: f64 = 64.0;

/// Weights w with wᵀφ(x) = 1 everywhere, if one feature is constant or all of them add up to 1, as splines do.
pub(crate) fn weights_of_a_constant<T: Real, M, const F: usize>(map: &M) -> Option<[T; F]>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    let probe = |time: u64, mut value: T| {
        let mut x = M::Input::after(time);
        for input in x.sensors_mut() {
            (*input, value) = (value, value * real(1.1));
        }
        *entries(&map.features(&x))
    };
    let [first, second, third] = PROBES;
    let probed = [
        probe(first.0, real(first.1)),
        probe(second.0, real(second.1)),
        probe(third.0, real(third.1)),
    ];
    let is_constant =
        |&i: &usize| probed.iter().all(|at| at[i] == probed[0][i] && at[i] != T::ZERO);
    if let Some(constant) = (0..F).find(is_constant) {
        let weight = |i| if i == constant { T::ONE / probed[0][i] } else { T::ZERO };
        return Some(core::array::from_fn(weight));
    }
    let adds_up_to_one = |features: &[T; F]| {
        let size: T = features.iter().map(|feature| feature.abs()).sum();
        (features.iter().copied().sum::<T>() - T::ONE).abs() <= size * T::EPSILON * real(ROUNDINGS)
    };
    probed.iter().all(adds_up_to_one).then_some([T::ONE; F])
}
