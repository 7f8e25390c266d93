//! Long logs, of several inputs or of one that goes back and forth.
//!
//! Neighbouring rows of such a log are nearly the same reading, and whatever was not logged drifts along with the
//! inputs. So the rows count for as many as are independent, and the noise is what stretches that were left out show.

use super::mixture::Mixture;
use super::readings::Readings;
use crate::statistics::mean;

/// Fewer readings cannot show that they are correlated.
const LEAST_READINGS: usize = 50;
/// Residuals count as slow at this correlation from one row to the next.
const SLOW_RESIDUALS: f64 = 0.2;
/// The correlation of slow residuals must also be this many standard errors.
const STANDARD_ERRORS: f64 = 3.0;
/// An input counts as slow above this correlation from one row to the next.
const SLOW_INPUTS: f64 = 0.5;
/// Correlations are summed up to a lag that fits this many times into the log.
const LEAST_LAGS_IN_A_LOG: usize = 24;
/// However short the log is, correlations are summed up to this lag.
const LEAST_LAGS: usize = 10;
/// However slow its residuals are, a log counts for the first number of readings, plus the second for each input.
const LEAST_INDEPENDENT: [f64; 2] = [4.0, 2.0];
/// A log is cut into this many stretches, each of which is left out in turn.
pub const STRETCHES: usize = 6;

/// The errors of a first guess at the curve, in the order of the readings.
pub fn residuals(readings: &Readings, pilot: &Mixture) -> Vec<f64> {
    readings
        .all
        .iter()
        .zip(&readings.targets())
        .map(|(it, target)| target - pilot.mean(&it.inputs))
        .collect()
}

/// Whether neighbouring `residuals` agree more than chance makes them.
pub fn may_wander(residuals: &[f64]) -> bool {
    correlation(residuals, 1) > 1.0 / (residuals.len() as f64).sqrt()
}

/// How many readings tell as much as one independent reading, if they are a log whose errors wander.
pub fn redundancy(readings: &Readings, residuals: &[f64]) -> Option<f64> {
    let (len, inputs) = (readings.len(), readings.inputs());
    let column = |input: usize| {
        Vec::from_iter(
            readings.all.iter().map(|it| readings.spans.inputs[input].scaled(it.inputs[input])),
        )
    };
    let is_slow = |input: usize| correlation(&column(input), 1) > SLOW_INPUTS;
    if len < LEAST_READINGS
        || readings.is_a_grid
        || !(0..inputs).any(is_slow)
        || correlation(residuals, 1) < SLOW_RESIDUALS.max(STANDARD_ERRORS / (len as f64).sqrt())
    {
        return None;
    }
    // The far lags of one log are mostly chance, so they count for less and less.
    let furthest = (len / LEAST_LAGS_IN_A_LOG).max(LEAST_LAGS);
    let tapered = |lag: usize| correlation(residuals, lag) * (1.0 - lag as f64 / furthest as f64);
    let positive = (1..furthest).map(tapered).take_while(|&it| it > 0.0);
    let [least, for_an_input] = LEAST_INDEPENDENT;
    Some(
        (1.0 + 2.0 * positive.sum::<f64>())
            .min(len as f64 / (least + for_an_input * inputs as f64))
            .max(1.0),
    )
}

fn correlation(values: &[f64], lag: usize) -> f64 {
    let middle = mean(values.iter().copied());
    let products = |lag: usize| {
        values.iter().zip(&values[lag..]).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>()
    };
    products(lag) / products(0).max(f64::MIN_POSITIVE)
}

/// Returns the items outside one stretch, and the items within it.
pub fn split<T: Clone>(all: &[T], stretch: usize) -> [Vec<T>; 2] {
    let [from, to] = [stretch, stretch + 1].map(|it| it * all.len() / STRETCHES);
    [[&all[..from], &all[to..]].concat(), all[from..to].to_vec()]
}
