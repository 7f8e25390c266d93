//! A tracker's forecasts: from the end of the fitted log, and along another log that it learns as it goes.

use super::{Belief, Filter, Guard, Tracking, Verdict};
use crate::model::Curve;
use picogp::Prediction;

/// A fresh tracker is still finding its level until a forecast's deviation is below this many times the usual error.
const SETTLED: f64 = 3.0;

/// A tracker on its way along a log.
pub struct Replay<'a> {
    tracking: &'a Tracking,
    guard: Guard<'a>,
    /// Whether it carries on from the fitted log. Otherwise it starts as a device does.
    pub carries_on: bool,
    /// Whether it has had enough readings for its errors to be the usual ones.
    pub is_settled: bool,
    learnt: usize,
}

impl Tracking {
    /// Returns a function that forecasts from the end of the fitted log. It gives NaN for an earlier time.
    pub fn curve(&self) -> Curve {
        let tracking = self.clone();
        Box::new(move |x| {
            let mut filter = Filter::new(&tracking.terms, tracking.end.clone());
            tracking.prediction(forecast(&mut filter, x))
        })
    }

    /// Starts a replay of a log whose first time is `first_time`, in ticks.
    pub fn replay(&self, first_time: f64) -> Replay<'_> {
        let carries_on = Some(first_time.round()) >= self.end.time;
        if carries_on { self.replay_from(self.end.clone()) } else { self.replay_afresh() }
    }

    pub fn replay_afresh(&self) -> Replay<'_> {
        self.replay_from(self.terms.prior(&self.start))
    }

    fn replay_from(&self, belief: Belief) -> Replay<'_> {
        let carries_on = belief.time.is_some();
        let guard =
            Guard::new(&self.terms, belief, self.terms.prior(&self.start), self.largest_step);
        Replay { tracking: self, guard, carries_on, is_settled: carries_on, learnt: 0 }
    }

    fn prediction(&self, [mean, variance]: [f64; 2]) -> Prediction<f64> {
        Prediction::from_parts(mean, variance, self.terms.noise.powi(2))
    }
}

/// Forecasts the mean and the variance at scaled inputs, of which the first is the time.
fn forecast(filter: &mut Filter, x: &[f64]) -> [f64; 2] {
    let is_answerable = x.iter().all(|x| x.is_finite()) && Some(x[0].round()) >= filter.belief.time;
    if is_answerable { filter.forecast(x[0].round(), &x[1..]) } else { [f64::NAN; 2] }
}

impl Replay<'_> {
    /// Forecasts a row, and then judges its `reading` unless that is NaN.
    pub fn next(&mut self, x: &[f64], reading: f64) -> (Prediction<f64>, Option<Verdict>) {
        let [mean, variance] = forecast(&mut self.guard.filter, x);
        let mut prediction =
            self.tracking.prediction([mean, variance * self.guard.widening + self.guard.doubt()]);
        prediction.noise_variance *= self.guard.widening;
        // With more readings than states, the tracker knows all that it can soon know, however sparse the readings are.
        self.is_settled |= prediction.observed_std_dev() < SETTLED * self.tracking.usual_error
            || self.learnt > self.tracking.terms.len();
        let is_a_reading = (reading + mean + variance).is_finite();
        let verdict = is_a_reading
            .then(|| self.guard.observe(x[0].round(), &x[1..], reading, [mean, variance]));
        self.learnt += usize::from(verdict == Some(Verdict::Learnt));
        (prediction, verdict)
    }

    /// Returns what each of the terms' parts contributes at the last row.
    #[cfg(feature = "plot")]
    pub fn shares(&self) -> Vec<f64> {
        let Filter { terms, belief, loadings, .. } = &self.guard.filter;
        terms
            .parts()
            .map(|(_, states)| states.map(|state| loadings[state] * belief.mean[state]).sum())
            .collect()
    }
}
