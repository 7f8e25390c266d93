//! Extras: the cycles, steps and corners that a curve may have beside its smooth shape.

use super::shapes::wave;

/// A corner may be rounded off between its two readings, by up to this share of their gap for a change of slope of 1.
const ROUNDING_OFF: f64 = 0.25;

/// The extras that a candidate has together.
#[derive(Default)]
pub struct Extras {
    pub all: Vec<Extra>,
    /// The logarithm of their prior chance times their weights' prior density.
    pub log_chance: f64,
}

/// A cycle, a step or a corner, in scaled inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    Cycle {
        input: usize,
        frequency: f64,
    },
    /// A step that lies somewhere between two readings of the only input.
    Step {
        from: f64,
        to: f64,
    },
    /// A sudden change of slope between two readings of the only input, as where a dead band ends or an output
    /// saturates.
    Corner {
        at: f64,
        from: f64,
        to: f64,
    },
}

impl Extra {
    /// The number of its features.
    pub fn len(&self) -> usize {
        if matches!(self, Self::Cycle { .. }) { 2 } else { 1 }
    }

    pub fn at(&self, x: &[f64]) -> Vec<f64> {
        match *self {
            Self::Cycle { input, frequency } => wave(frequency * x[input]).into(),
            Self::Step { from, to } => vec![share_of_the_way(x[0], from, to)],
            Self::Corner { at, .. } => vec![(x[0] - at).max(0.0)],
        }
    }

    /// Returns the deviation that comes of not knowing exactly where a step lies or how sharp a corner is, for a
    /// weight of 1.
    pub fn doubt(&self, x: &[f64]) -> f64 {
        let between = |from, to| {
            let past = share_of_the_way(x[0], from, to);
            (past * (1.0 - past)).sqrt()
        };
        match *self {
            Self::Cycle { .. } => 0.0,
            Self::Step { from, to } => between(from, to),
            Self::Corner { from, to, .. } => ROUNDING_OFF * (to - from) * between(from, to),
        }
    }
}

fn share_of_the_way(x: f64, from: f64, to: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}
