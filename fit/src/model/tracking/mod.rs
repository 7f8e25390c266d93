//! A tracker: a sum of terms over time, and what the fitted log left it knowing.
//!
//! Its first input is the time, whose scaled unit is one tick of the device's clock. Its target is not scaled.

mod filter;
mod guard;
mod replay;
mod terms;

pub use filter::{Belief, Filter};
pub use guard::{Guard, Verdict};
pub use terms::{Cycle, Disturbance, Part, Start, Terms};

use super::{Description, Posterior};
use crate::error::ensure;
use serde::{Deserialize, Serialize};

/// A fitted tracker. docs/formats.md specifies each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tracking {
    pub terms: Terms,
    /// What a device knows before its first reading.
    pub start: Start,
    /// This field and the next are as in the library's `TrackerSettings`.
    pub largest_step: f64,
    pub drift_while_off: f64,
    /// The root of the mean squared error of a forecast from one row of the log to the next.
    pub usual_error: f64,
    /// The belief at the last row of the log.
    pub end: Belief,
}

impl Description {
    pub fn tracking(&self) -> Option<&Tracking> {
        if let Posterior::Tracker(tracking) = &self.posterior { Some(tracking) } else { None }
    }
}

impl Tracking {
    /// Checks the tracker, for a model with this many inputs beside the time.
    pub(super) fn validate(&self, inputs: usize) -> Result<(), String> {
        self.terms.validate(inputs)?;
        let (Start { level, level_std_dev, rise_std_dev, weights }, end) = (&self.start, &self.end);
        let deviations = [
            *level_std_dev,
            *rise_std_dev,
            self.largest_step,
            self.drift_while_off,
            self.usual_error,
        ];
        let is_valid =
            deviations.iter().chain(weights.iter().map(|weight| &weight[1])).all(|&it| it > 0.0)
                && level.is_finite()
                && weights.len() == self.terms.curve.len();
        ensure(
            is_valid,
            "a tracker starts from positive deviations, with a weight for each term of its curve",
        )?;
        let len = self.terms.len();
        let is_whole =
            end.time.is_some() && end.mean.len() == len && end.covariance.len() == len * len;
        ensure(is_whole, format!("the tracker's belief must be of {len} states"))
    }
}
