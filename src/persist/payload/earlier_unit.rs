//! Recovering the readings that a unit's record of version 1 or 2 holds only within a model.
//!
//! Such a record lists the newest 16 readings, and then has the payload of the fit after it had learnt all of them. A
//! fresh copy of the fit learns those 16 again. Wherever the saved model is still the surer of the two, there was
//! another reading, and the two beliefs there tell its value.

use super::{Reader, Saved, State};
use crate::identity::Identity;
use crate::input::IntoInput;
use crate::model::unit::kept::KEPT_READINGS;
use crate::model::{Model, Noise, RawUnits};
use crate::scalar::{Real, real};
use core::array;
use nalgebra::SVector;

/// A gain in information of less than this share of one reading is put down to rounding.
const LEAST_WEIGHT: f64 = 0.5;
/// A reading is sought at `PLACES` places along each input in turn. The search has `ROUNDS` rounds, each within a
/// quarter of the range of the round before.
const PLACES: usize = 17;
const ROUNDS: usize = 6;

/// The fit from which a unit's records of version 1 or 2 were saved. `picogp export` implements this trait for a model
/// file from the time of those versions.
#[doc(hidden)]
pub trait EarlierFit<T: Real, const D: usize> {
    /// The size of the payload of the fit's model.
    const PAYLOAD_SIZE: usize;

    /// Calls [`EarlierRecord::recall`].
    fn recall(record: EarlierRecord<'_, T, D>);
}

/// A fit that was made after version 2 has no earlier records.
impl<T: Real, const D: usize> EarlierFit<T, D> for () {
    const PAYLOAD_SIZE: usize = 0;

    fn recall(_: EarlierRecord<'_, T, D>) {}
}

#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "only exported source names it")]
pub struct EarlierRecord<'a, T, const D: usize> {
    /// The record, with its payload cut down to the model's part.
    pub(super) saved: Saved<'a>,
    pub(super) newest: Reader<'a>,
    /// Takes each raw reading that is found.
    pub(super) found: &'a mut dyn FnMut([T; D], T),
}

impl<T: Real, const D: usize> EarlierRecord<'_, T, D> {
    pub const fn payload_size<M: State>() -> usize {
        M::PAYLOAD_SIZE
    }

    /// Recovers the readings that only the saved model holds, and passes each to `found`. It does nothing if the record
    /// is of another fit, which shows in the `checksum` for a weight view, and in the probes for a kernel.
    pub fn recall<M>(
        mut self,
        mut fresh: RawUnits<M, T, D>,
        checksum: Option<u32>,
        ranges: [(T, T); D],
    ) where
        M: Model<Scalar = T, Input = SVector<T, D>> + State + Clone,
    {
        let mut identity = Identity::new();
        fresh.model.identify_model(identity.count(checksum.unwrap_or(0) as usize));
        let is_ours = checksum.is_none() || identity.finish() == self.saved.header.fingerprint;
        let is_sized = self.saved.payload.len() == M::PAYLOAD_SIZE;
        if !(is_ours && is_sized && fresh.model.inspect(self.saved).is_ok()) {
            return;
        }
        let mut saved = fresh.model.clone();
        saved.read(self.saved);
        while self.newest.len() > 0 {
            let _ = fresh.observe(self.newest.array::<T, D>().into_input(), self.newest.scalar());
        }

        let scaled = |i: usize| [ranges[i].0, ranges[i].1].map(|end| fresh.inputs[i].to_model(end));
        let ranges: [[T; 2]; D] = array::from_fn(scaled);
        for _ in 0..KEPT_READINGS {
            let x =
                highest(ranges, |x| fresh.model.predict(x).variance / saved.predict(x).variance);
            let (before, after) = (fresh.model.predict(x), saved.predict(x));
            let gained = T::ONE / after.variance - T::ONE / before.variance;
            let y = after.mean + (after.mean - before.mean) / before.variance / gained;
            let is_a_reading = gained * after.noise_variance >= real(LEAST_WEIGHT);
            let noise = Noise::variance(T::ONE / gained);
            if !is_a_reading || fresh.model.observe_with_noise(x, y, noise).is_err() {
                return;
            }
            (self.found)(
                array::from_fn(|i| fresh.inputs[i].to_raw(x[i])),
                fresh.targets[0].to_raw(y),
            );
        }
    }
}

/// Finds where a smooth function is highest within the `ranges`.
fn highest<T: Real, const D: usize>(ranges: [[T; 2]; D], height: impl Fn([T; D]) -> T) -> [T; D] {
    let mut best = ranges.map(|[first, last]| (first + last) * real(0.5));
    let (mut record, mut reach) = (height(best), real::<T>(0.5));
    for _ in 0..ROUNDS {
        for (input, [first, last]) in ranges.into_iter().enumerate() {
            let (middle, mut x) = (best[input], best);
            for place in 0..PLACES {
                let share = T::from_count(2 * place) / T::from_count(PLACES - 1) - T::ONE;
                x[input] = middle + share * reach * (last - first);
                if height(x) > record {
                    (record, best) = (height(x), x);
                }
            }
        }
        reach *= real(0.25);
    }
    best
}
