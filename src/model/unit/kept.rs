//! The few raw readings that a unit keeps, and how one more joins them.
//!
//! A sensor's offset moves over time, and its gain far less. So when a reference is read again after another, a new
//! *run* starts. The earlier readings then still tell the gain and the shape, but may all be off by one shift.

use super::Unit;
use crate::linalg::At;
use crate::scalar::{Real, real};
use core::ops::Range;

/// The most readings that a unit keeps, which is about as many as it has modes. With two inputs, more would not fit in
/// the 255 bytes of the record that a unit in C saves.
pub(crate) const KEPT_READINGS: usize = 8;

/// Two references count as the same within `SAME_REFERENCE` half spans of the target, and two inputs within
/// `SAME_INPUT` scaled units.
const SAME_REFERENCE: f64 = 0.05;
const SAME_INPUT: f64 = 0.5;

/// When the offset has moved, a repeat may lie this many times as far from its kept reading as it otherwise could.
const MOVED: f64 = 1.5;

/// Repeats add up to this many readings. Beyond that the older ones fade, so that a slow drift is followed.
const MOST_WEIGHT: f64 = 8.0;

/// One reading, or the mean of several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kept<T, const D: usize> {
    pub x: [T; D],
    pub reference: T,
    /// How many readings of the usual noise it counts for.
    pub weight: T,
}

impl<T: Real, const D: usize, E> Unit<T, D, E> {
    /// Adds a reading that has been believed to the kept readings, and merges or drops others as needed.
    pub(super) fn keep(&mut self, new: Kept<T, D>, is_surprising: bool) {
        let is_same = |kept: &Kept<T, D>| self.gap_of_references(kept, &new) < T::ONE;
        let this_run = || self.readings().iter().skip(self.earlier);
        let (has_same, has_other) = (this_run().any(is_same), !this_run().all(is_same));
        if has_same && has_other {
            self.start_a_run();
        } else if is_surprising
            && has_same
            && this_run().any(|kept| self.gap(kept, &new) < real(MOVED))
        {
            // The offset has moved, and this run held nothing else.
            self.len = self.earlier;
        } else if is_surprising && has_other && self.repeat_of(&new, 0..self.earlier).is_some() {
            // The gain has changed too, so the earlier readings are of another sensor.
            (0..self.earlier).for_each(|_| self.remove(0));
        }

        if let Some(index) = self.repeat_of(&new, self.earlier..self.len) {
            return self.merge(new, index);
        }
        // Repeats that stay apart would let a staircase pass for the shape, where the noise is in the input.
        for _ in 0..KEPT_READINGS {
            let (gap, [first, second]) = self.nearest_pair();
            if gap < T::ONE || self.len == KEPT_READINGS {
                self.merge(*self.kept.at(first), second);
                self.remove(first);
            } else {
                break;
            }
        }
        if let Some(place) = self.kept.get_mut(self.len) {
            (*place, self.len) = (new, self.len + 1);
        }
    }

    /// Starts a new run. All earlier runs share one shift, so their readings first move to the offset of the run that
    /// ends.
    fn start_a_run(&mut self) {
        let (target, shift) = (&self.prior.target, self.belief.weights[0]);
        for kept in self.kept.iter_mut().take(self.earlier) {
            let moved = target.to_raw(target.to_model(kept.reference) - shift);
            kept.reference = if moved.is_finite() { moved } else { kept.reference };
        }
        self.earlier = self.len;
    }

    fn remove(&mut self, index: usize) {
        for place in index..KEPT_READINGS - 1 {
            self.kept[place] = self.kept[place + 1];
        }
        self.len = self.len.saturating_sub(1);
        self.earlier -= usize::from(index < self.earlier);
    }

    /// Returns the gap between two readings' references, which is below 1 if they count as the same. When the offset
    /// has moved, either the references or the fit's answers still agree, so the smaller difference counts.
    fn gap_of_references(&self, a: &Kept<T, D>, b: &Kept<T, D>) -> T {
        let both = |kept: &Kept<T, D>| {
            [self.prior.target.to_model(kept.reference), self.prior.place_of_the_mean(kept.x).mean]
        };
        let ([a, fit_at_a], [b, fit_at_b]) = (both(a), both(b));
        (a - b).abs().at_most((fit_at_a - fit_at_b).abs()) / real(SAME_REFERENCE)
    }

    /// Returns the gap between two readings, in reference or in input, which is below 1 if one repeats the other.
    fn gap(&self, a: &Kept<T, D>, b: &Kept<T, D>) -> T {
        let pairs = self.prior.scaled(a.x).into_iter().zip(self.prior.scaled(b.x));
        pairs.fold(self.gap_of_references(a, b), |gap, (a, b)| {
            gap.at_least((a - b).abs() / real(SAME_INPUT))
        })
    }

    /// Returns the index, `among` those given, of the nearest kept reading that the `new` reading repeats.
    fn repeat_of(&self, new: &Kept<T, D>, among: Range<usize>) -> Option<usize> {
        let gaps = among.map(|index| (self.gap(self.kept.at(index), new), Some(index)));
        gaps.fold((T::ONE, None), nearer).1
    }

    /// Returns the gap and the indices of the two nearest readings in the same run. Their mean tells nearly as much as
    /// they do.
    fn nearest_pair(&self) -> (T, [usize; 2]) {
        let mut nearest = (T::INFINITY, [0, 1]);
        for second in 1..self.len {
            for first in if second < self.earlier { 0 } else { self.earlier }..second {
                let gap = self.gap(self.kept.at(first), self.kept.at(second));
                nearest = nearer(nearest, (gap, [first, second]));
            }
        }
        nearest
    }

    /// Merges `other` into the kept reading at `index`. The merged reading lies as far from the curve as the two do on
    /// average, so a bend between them does no harm.
    fn merge(&mut self, other: Kept<T, D>, index: usize) {
        let mut own = *self.kept.at(index);
        let miss = |kept: &Kept<T, D>| {
            let place = self.prior.place_of_the_mean(kept.x);
            self.prior.residual(&place, kept.reference) - self.belief.mean(&place.modes)
        };
        let (both, own_miss) = (own.weight + other.weight, miss(&own));
        let share = other.weight / both;
        let mean_miss = own_miss + share * (miss(&other) - own_miss);
        own.x.iter_mut().zip(other.x).for_each(|(x, other)| *x += share * (other - *x));
        let place = self.prior.place_of_the_mean(own.x);
        own.reference =
            self.prior.target.to_raw(place.mean + (self.belief.mean(&place.modes) + mean_miss));
        own.weight = both.at_most(own.weight.at_least(other.weight).at_least(real(MOST_WEIGHT)));
        if let Some(place) = self.kept.get_mut(index).filter(|_| own.reference.is_finite()) {
            *place = own;
        }
    }
}

/// Returns whichever has the smaller gap, or the `first` in a tie.
fn nearer<T: Real, X>(first: (T, X), second: (T, X)) -> (T, X) {
    if second.0 < first.0 { second } else { first }
}
