//! What the errors of neighbouring rows have in common.
//!
//! A row's error has two parts. One is its own. The other is shared by all the rows of its reading, as when a bath
//! has not settled, and may wander from one reading to the next, as in a filtered log.

use super::readings::Readings;
use nalgebra::DMatrix;

/// The chance that repeats share nothing.
const CHANCE_OF_NONE: f64 = 0.5;
/// The chance that a long sequence wanders.
const CHANCE_OF_WANDER: f64 = 0.35;
/// Fewer readings cannot tell a wander from a bend.
const LEAST_FOR_WANDER: usize = 28;
/// The ratio of the shared deviation to a row's own is tried in steps of this factor.
const RATIO_STEP: f64 = 1.6;
/// The least shared deviation that is tried is this many times the deviation of a reading's mean.
const LEAST_RATIO: f64 = 0.4;
/// The largest ratios that are tried: for repeats, which a filter can make nearly equal, and for single rows.
const MOST_RATIOS: [f64; 2] = [3000.0, 20.0];
/// Larger ratios than this grow rarer.
const USUAL_RATIO: f64 = 20.0;
/// A wander's memory is the number of readings over which it forgets itself: this many, or twice as many, and so on.
const LEAST_MEMORY: f64 = 1.5;
/// A memory must fit this many times into the sequence. A slower wander cannot be told from an offset.
const LEAST_MEMORIES: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sharing {
    /// The shared part's share of a row's variance, and the rest.
    pub shared: f64,
    pub own: f64,
    /// The correlation of the shared part from one reading to the next.
    pub correlation: f64,
}

/// Every sharing that some readings allow. Each is found by the indices of its ratio and its memory, where 0 is none.
pub struct Sharings {
    /// The ratios of the shared deviation to a row's own, each with its chance.
    ratios: Vec<(f64, f64)>,
    memories: Vec<f64>,
    has_repeats: bool,
}

impl Sharings {
    pub fn new(readings: &Readings, may_wander: bool) -> Self {
        let (count, len) = (readings.mean_count(), readings.len());
        let has_repeats = count > 1.0;
        let steps = |first: f64, step: f64, last: f64| {
            std::iter::successors(Some(first), move |it| Some(it * step))
                .take_while(move |&it| it <= last)
        };
        let may_wander = may_wander && readings.are_in_sequence && len >= LEAST_FOR_WANDER;
        let memories = steps(LEAST_MEMORY, 2.0, len as f64 / LEAST_MEMORIES).filter(|_| may_wander);
        let ratios =
            steps(LEAST_RATIO / count.sqrt(), RATIO_STEP, MOST_RATIOS[usize::from(!has_repeats)]);
        let weight = |ratio: f64| (USUAL_RATIO / ratio).min(1.0);
        let total: f64 = ratios.clone().map(weight).sum();
        Self {
            ratios: [(0.0, 1.0)]
                .into_iter()
                .chain(ratios.map(|it| (it, weight(it) / total)))
                .collect(),
            memories: [0.0].into_iter().chain(memories).collect(),
            has_repeats,
        }
    }

    /// The number of ratios and of memories.
    pub fn counts(&self) -> [usize; 2] {
        [self.ratios.len(), self.memories.len()]
    }

    /// Returns a sharing with its chance, or `None` if these indices do not go together.
    pub fn get(&self, ratio: usize, memory: usize) -> Option<(Sharing, f64)> {
        let (&(size, chance_of_size), &length) =
            (self.ratios.get(ratio)?, self.memories.get(memory)?);
        let wanders = self.memories.len() - 1;
        let steady = if wanders > 0 { 1.0 - CHANCE_OF_WANDER } else { 1.0 };
        let chance = match (ratio, memory, self.has_repeats) {
            (0, 0, false) => steady,
            (0, 0, true) => steady * CHANCE_OF_NONE,
            (0, _, _) | (_, 0, false) => return None,
            (_, 0, true) => steady * (1.0 - CHANCE_OF_NONE) * chance_of_size,
            _ => CHANCE_OF_WANDER / wanders as f64 * chance_of_size,
        };
        let own = 1.0 / (1.0 + size * size);
        Some((Sharing { shared: 1.0 - own, own, correlation: libm::exp(-1.0 / length) }, chance))
    }
}

impl Sharing {
    /// Replaces each row of the `columns` by what the rows before it do not predict, in its own deviations. Errors
    /// that had this sharing are then independent. Returns the sum of the logarithms of those deviations.
    ///
    /// It is a Kalman filter of the shared part, run over each column.
    pub fn whiten(&self, columns: &mut DMatrix<f64>, counts: impl Iterator<Item = f64>) -> f64 {
        let mut unknown = self.shared;
        let steps = Vec::from_iter(counts.map(|count| {
            let variance = unknown + self.own / count;
            let gain = unknown / variance;
            unknown =
                self.shared + self.correlation.powi(2) * (unknown * (1.0 - gain) - self.shared);
            (gain, variance.sqrt().recip())
        }));
        for mut column in columns.column_iter_mut() {
            let mut expected = 0.0;
            for (entry, &(gain, scale)) in column.iter_mut().zip(&steps) {
                let surprise = *entry - expected;
                (*entry, expected) =
                    (surprise * scale, self.correlation * (expected + gain * surprise));
            }
        }
        steps.iter().map(|&(_, scale)| -libm::log(scale)).sum()
    }

    /// How many rows tell as much about a slow curve as one independent row would, if a reading has `count` of them.
    pub fn redundancy(&self, count: f64) -> f64 {
        self.own + self.shared * count * (1.0 + self.correlation) / (1.0 - self.correlation)
    }
}
