//! Which readings a tracker learns. The rules are those of the library's `Tracker`, which gives the reason for each number.

use super::{Belief, Filter, Terms};

const SUSPECT: f64 = 6.0;
const READINGS_OF_A_STEP: usize = 3;
const AGREEING_SHARE: f64 = 0.125;
const READINGS_OF_A_FAILURE: usize = 10;
const NEAR_GAPS: u32 = 5;
const MEMORY: f64 = 32.0;
const SLACK: f64 = 0.15;
const LARGEST_SQUARE: f64 = 9.0;
const STEPS: f64 = 256.0;

impl Terms {
    /// Returns the most ticks by which two times may differ and still count as one run of a device's clock.
    pub fn near(&self) -> u32 {
        self.gap.saturating_mul(NEAR_GAPS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Learnt,
    /// The reading was held back or refused.
    Outlier,
    /// The level has jumped. `earlier` counts the readings before this one that already showed the jump.
    Step {
        earlier: usize,
    },
}

/// A filter that learns only the readings which pass the tracker's rules.
pub struct Guard<'a> {
    pub filter: Filter<'a>,
    /// The belief that the filter goes back to after a failure.
    prior: Belief,
    largest_step: f64,
    /// The time of the last reading that was learnt.
    last_time: Option<f64>,
    /// The readings that are held back: how many, how many of the latest agree, and the error of the last.
    suspects: usize,
    agreeing: usize,
    error: f64,
    /// The factor on every variance, from the size of the latest errors.
    pub widening: f64,
}

impl<'a> Guard<'a> {
    pub const FREE_LEVEL: f64 = 100.0;

    pub fn new(terms: &'a Terms, belief: Belief, prior: Belief, largest_step: f64) -> Self {
        let (last_time, filter) = (belief.time, Filter::new(terms, belief));
        Self {
            filter,
            prior,
            largest_step,
            last_time,
            suspects: 0,
            agreeing: 0,
            error: 0.0,
            widening: 1.0,
        }
    }

    /// What the readings that are held back add to a forecast's variance.
    pub fn doubt(&self) -> f64 {
        if self.agreeing > 1 { self.error * self.error } else { 0.0 }
    }

    /// Judges a reading, given the mean and the variance that the filter has just forecast for it.
    pub fn observe(
        &mut self,
        time: f64,
        inputs: &[f64],
        reading: f64,
        [mean, doubt]: [f64; 2],
    ) -> Verdict {
        let noise = self.filter.terms.noise.powi(2);
        let (error, variance) = (reading - mean, doubt + noise);
        let limit = SUSPECT * (variance * self.widening).sqrt();
        if error.abs() <= limit {
            self.filter.learn(error, variance);
            (self.last_time, self.suspects, self.agreeing, self.error) = (Some(time), 0, 0, 0.0);
            let square = (error * error / variance).min(LARGEST_SQUARE * self.widening);
            let steps = ((square - self.widening - SLACK) * STEPS / MEMORY).round();
            self.widening = (self.widening + steps / STEPS).clamp(1.0, STEPS);
            return Verdict::Learnt;
        }
        if let Some(last) = self.last_time {
            let was_meant =
                |factor: f64| (reading * factor - mean).abs() <= limit && mean.abs() > 2.0 * limit;
            let gaps = (time - last) / f64::from(self.filter.terms.near());
            let is_possible = error.abs() <= limit + self.largest_step * gaps.max(1.0).sqrt();
            if was_meant(10.0) || was_meant(0.1) || !is_possible {
                return Verdict::Outlier;
            }
        }

        let agrees =
            (error - self.error).abs() <= limit.max((error + self.error).abs() * AGREEING_SHARE);
        (self.suspects, self.agreeing, self.error) =
            (self.suspects + 1, if agrees { self.agreeing + 1 } else { 1 }, error);
        let earlier = self.agreeing - 1;
        if self.suspects >= READINGS_OF_A_FAILURE {
            (self.filter.belief, self.suspects, self.widening) = (self.prior.clone(), 0, 1.0);
            let [mean, doubt] = self.filter.forecast(time, inputs);
            self.filter.learn_a_step(reading - mean, doubt + noise, Self::FREE_LEVEL * doubt);
        } else if self.agreeing >= READINGS_OF_A_STEP {
            self.filter.learn_a_step(error, variance, Self::FREE_LEVEL * variance);
        } else {
            return Verdict::Outlier;
        }
        (self.last_time, self.agreeing, self.error) = (Some(time), 0, 0.0);
        Verdict::Step { earlier }
    }
}
