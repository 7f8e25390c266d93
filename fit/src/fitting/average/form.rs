//! The features of one form of curve.

use super::extras::Extra;
use super::frame::Frame;
use super::shapes::{Bends, Family};
use super::trend::Trend;

/// A trend, some extras and a family of bends, in one frame. Its weights are in that order.
#[derive(Clone)]
pub struct Form {
    pub frame: Frame,
    pub trend: Trend,
    pub extras: Vec<Extra>,
    pub bends: Bends,
    pub family: Family,
}

impl Form {
    /// Returns the features at scaled inputs.
    pub fn features(&self, x: &[f64]) -> Vec<f64> {
        let mut features = self.trend.at(x);
        features.extend(self.extras.iter().flat_map(|extra| extra.at(x)));
        features.extend(self.bends.at(self.family, x));
        features
    }

    /// The number of weights that have no prior.
    pub fn free(&self) -> usize {
        self.trend.len() + self.extras.iter().map(Extra::len).sum::<usize>()
    }

    /// Returns the deviations of the independent doubts that the features do not express, for a curve with these
    /// weights.
    pub fn doubts(&self, x: &[f64], weights: &[f64]) -> Vec<f64> {
        let (mut doubts, mut next) = (self.trend.doubts(x), self.trend.len());
        for extra in &self.extras {
            doubts.push(extra.doubt(x) * weights[next]);
            next += extra.len();
        }
        // What happens below the rows says nothing about what happens above them.
        let beyond = self.bends.doubt_beyond(self.family, x, &weights[next..]);
        doubts.extend(if x[0] < 0.0 { [beyond, 0.0] } else { [0.0, beyond] });
        doubts
    }
}
