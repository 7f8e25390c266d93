//! Saved inputs, with probes of how the process behaves at them.
//!
//! A fingerprint cannot see inside a user's kernel or mean function, but a change shows in its values at the saved
//! inputs. The probes are sums of those values. They are compared within a tolerance, so that a faster exponential
//! breaks no record.

use super::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::{Input, StoredInput};
use crate::kernel::{Kernel, Process};
use crate::model::Noise;
use crate::scalar::{Real, real};

const PROBES: usize = 4;

/// The share by which a probe may differ: far above any rounding, and below a change that was meant.
const TOLERANCE: f64 = 1e-4;

/// A periodic kernel changes by at most 2/ℓ of its variance over one period's worth of phase. This allows
/// for ℓ down to 0.01.
const STEEPEST_CYCLE: f64 = 200.0;

/// Returns the size in bytes of a count, the probes, and room for `capacity` inputs.
pub(super) const fn size<P: Process>(capacity: usize) -> usize {
    4 + PROBES * size_of::<P::Scalar>() + capacity * input_size::<P>()
}

pub(super) const fn input_size<P: Process>() -> usize {
    let (words, word_size) = <P::Input as StoredInput<P::Scalar>>::SHAPE;
    words * word_size
}

/// Adds the type of the inputs to the `layout`, in a way that tells a time from sensor inputs of the same size.
pub(super) fn describe<P: Process>(layout: &mut Identity) {
    layout.name("inputs").count(input_size::<P>()).count({ P::Input::ORIGIN }.sensors_mut().len());
}

/// The points of a record.
#[derive(Clone, Copy)]
pub(super) struct Points<'a, T> {
    pub len: usize,
    probes: [T; PROBES],
    inputs: Reader<'a>,
}

impl<'a, T: Real> Points<'a, T> {
    /// Takes the points off the front of a payload, and checks them.
    pub fn take<P: Process<Scalar = T>>(capacity: usize, from: &mut Reader<'a>) -> Result<Self> {
        let (len, probes) = (from.count(), from.array());
        ensure(len <= capacity, Error::Corrupt)?;
        Ok(Self { len, probes, ..Self::take_unprobed::<P>(capacity, from)? })
    }

    /// Takes `len` inputs that have no count or probes before them.
    pub fn take_unprobed<P: Process<Scalar = T>>(
        len: usize,
        from: &mut Reader<'a>,
    ) -> Result<Self> {
        let points =
            Self { len, probes: [T::ZERO; PROBES], inputs: from.take(len * input_size::<P>()) };
        let is_finite = points.inputs::<P::Input>().all(|x| x.nan_unless_finite() == T::ZERO);
        ensure(is_finite, Error::Corrupt).map(|()| points)
    }

    pub fn inputs<X: Input<T>>(&self) -> impl Iterator<Item = X> + Clone + use<'a, T, X> {
        let mut inputs = self.inputs;
        (0..self.len).map(move |_| inputs.input())
    }

    /// Checks that the `process` behaves at these points as the saved process did.
    pub fn check_probes<P: Process<Scalar = T>>(&self, process: &P) -> Result<()> {
        let ours = probes(process, self.inputs());
        let scales =
            [ours[0], ours[1] + ours[0] * real(1e-2), ours[2] + ours[3], ours[2] + ours[3]];
        let mut tolerances = scales.map(|scale| scale * real(TOLERANCE));
        tolerances[1] += ours[0] * phase_rounding(process, self.inputs());
        let agrees = |i: usize| (ours[i] - self.probes[i]).abs() <= tolerances[i];
        ensure((0..PROBES).all(agrees), Error::DifferentPrior)
    }

    /// Returns how far the saved prior mean was above that of `process` on average, or zero if that is only rounding.
    pub fn mean_above<P: Process<Scalar = T>>(&self, process: &P) -> T {
        let ([.., above, below], [.., saved_above, saved_below]) =
            (probes(process, self.inputs()), self.probes);
        let difference = (saved_above - saved_below) - (above - below);
        let count = T::from_count(self.len);
        let is_rounding = difference.abs() <= (above + below) * T::EPSILON * count;
        if is_rounding { T::ZERO } else { difference / count }
    }
}

pub(super) fn identify<P: Process>(process: &P, noise: Noise<P::Scalar>, identity: &mut Identity) {
    process.identify_process(identity.values(&[noise.to_variance()]));
}

/// Returns the probes: the sums of |k(xᵢ, xᵢ)|, |k(xᵢ, xᵢ₋₁)| and the positive and negative parts of m(xᵢ).
fn probes<T: Real, P: Process<Scalar = T>>(
    process: &P,
    inputs: impl Iterator<Item = P::Input>,
) -> [T; PROBES] {
    let (mut sums, mut previous) = ([T::ZERO; PROBES], None);
    for x in inputs {
        let (kernel, mean) = (process.kernel(), process.prior_mean(&x));
        sums[0] += kernel.variance_at(&x).abs();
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

/// Returns how far a periodic kernel between neighbouring inputs may be off, as a share of its variance. It allows for
/// records of release 0.1, which rounded the inputs' distance before it took out the whole periods.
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

/// Reads the inputs, and returns how many of them are in use.
pub(super) fn read<P: Process>(inputs: &mut [P::Input], from: &mut Reader<'_>) -> usize {
    let len = from.count();
    from.scalars(&mut [P::Scalar::ZERO; PROBES], PROBES);
    inputs.iter_mut().for_each(|input| *input = from.input());
    len
}
