//! Saved inputs, with probes of how the process behaves at them.
//!
//! A fingerprint cannot see inside a user's kernel or mean function, but its values at the saved
//! inputs can. They are compared within a tolerance, so that a faster exponential breaks no record.

use super::bytes::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::StoredInput;
use crate::kernel::{Kernel, Process};
use crate::model::Noise;
use crate::scalar::{Real, real};

const PROBES: usize = 4;

/// The share by which a probe may differ: far above any rounding, and below a change that was meant.
const TOLERANCE: f64 = 1e-4;

/// A periodic kernel changes by at most 2/ℓ of its variance over one period's worth of phase. This allows
/// for ℓ down to 0.01.
const STEEPEST_CYCLE: f64 = 200.0;

/// The bytes of a count, the probes, and room for `capacity` inputs.
pub(super) const fn size<P: Process>(capacity: usize) -> usize {
    let (words, word_size) = <P::Input as StoredInput<P::Scalar>>::SHAPE;
    4 + PROBES * size_of::<P::Scalar>() + capacity * words * word_size
}

pub(super) fn identify<P: Process>(process: &P, noise: Noise<P::Scalar>, identity: &mut Identity) {
    process.identify_process(identity.values(&[noise.to_variance()]));
}

/// The sums of |k(xᵢ, xᵢ)|, |k(xᵢ, xᵢ₋₁)| and the positive and negative parts of m(xᵢ).
fn probes<T: Real, P: Process<Scalar = T>>(
    process: &P,
    inputs: impl Iterator<Item = P::Input>,
) -> [T; PROBES] {
    let (mut sums, mut previous) = ([T::ZERO; PROBES], None);
    for x in inputs {
        let (kernel, mean) = (process.kernel(), process.prior_mean(&x));
        sums[0] += kernel.eval(&x, &x).abs();
        sums[1] += previous.replace(x).map_or(T::ZERO, |previous| kernel.eval(&x, &previous).abs());
        sums[2] += mean.at_least(T::ZERO);
        sums[3] += (-mean).at_least(T::ZERO);
    }
    // A sum that overflows tells nothing, and must not make the record unreadable.
    sums.map(|sum| if sum.is_finite() { sum } else { T::ZERO })
}

pub(super) fn write<P: Process>(
    process: &P,
    inputs: &[P::Input],
    capacity: usize,
    to: &mut Writer<'_>,
) {
    to.count(inputs.len());
    to.scalars(&probes(process, inputs.iter().copied()), PROBES);
    to.inputs(inputs, capacity);
}

pub(super) fn inspect<T: Real, P: Process<Scalar = T>>(
    process: &P,
    capacity: usize,
    from: &mut Reader<'_>,
) -> Result<()> {
    let (len, mut saved) = (from.count(), [T::ZERO; PROBES]);
    from.scalars(&mut saved, PROBES);
    let inputs = from.clone();
    let is_finite =
        (0..capacity).all(|_| from.input::<T, P::Input>().nan_unless_finite() == T::ZERO);
    ensure(len <= capacity && is_finite, Error::Corrupt)?;

    let saved_inputs = (0..len).scan(inputs, |from, _| Some(from.input::<T, P::Input>()));
    let ours = probes(process, saved_inputs.clone());
    let scales = [ours[0], ours[1] + ours[0] * real(1e-2), ours[2] + ours[3], ours[2] + ours[3]];
    let mut tolerances = scales.map(|scale| scale * real(TOLERANCE));
    tolerances[1] += ours[0] * phase_rounding(process, saved_inputs);
    let agrees = |i: usize| (ours[i] - saved[i]).abs() <= tolerances[i];
    ensure((0..PROBES).all(agrees), Error::DifferentPrior)
}

/// The share of its variance by which a periodic kernel between neighbours may be off in a record whose
/// writer rounded their distance before it took out the periods, as release 0.1 did.
fn phase_rounding<T: Real, P: Process<Scalar = T>>(
    process: &P,
    inputs: impl Iterator<Item = P::Input> + Clone,
) -> T {
    let mut identity = Identity::new();
    process.identify_process(&mut identity);
    let Some(period) = identity.shortest_period::<T>() else { return T::ZERO };
    let distances = inputs.clone().zip(inputs.skip(1)).map(|(a, b)| a.distance_to(&b));
    let periods = distances.fold(T::ZERO, T::at_least) / period;
    (periods * T::EPSILON * real(STEEPEST_CYCLE)).at_most(T::ONE)
}

/// Returns how many of the inputs are in use.
pub(super) fn read<P: Process>(inputs: &mut [P::Input], from: &mut Reader<'_>) -> usize {
    let len = from.count();
    from.scalars(&mut [P::Scalar::ZERO; PROBES], PROBES);
    inputs.iter_mut().for_each(|input| *input = from.input());
    len
}
