//! The hunt for corners, such as the end of a dead band or the start of saturation. A smooth curve can follow one only
//! by wiggling, or by taking the rows beside it for noise.

use super::extras::{Extra, Extras};
use super::hunt::{CHANCE, Hunt, Rest, highest};
use crate::statistics::sort_by_number;
use nalgebra::DMatrix;
use std::f64::consts::TAU;

/// An output that saturates at both ends has two.
const MOST_CORNERS: usize = 2;
/// Each corner needs this many readings to spare.
const READINGS_FOR_A_CORNER: usize = 4;
/// Two readings at an end are level if they differ by less than this share of the rise over the next two.
const LEVEL: f64 = 0.05;
/// The number of readings at which a corner is tried, before the best place is refined. With fewer, the search
/// steps over the true place, and settles beside it.
const PLACES_TRIED: usize = 64;
/// A smooth curve takes up most of a corner, so the change of slope is about this many times the RMS that is left.
const SLOPE_FOR_THE_REST: f64 = 30.0;
/// Each of two corners is placed this many times, since the other disturbs it.
const TURNS: usize = 5;

/// Returns the clearest corner and the clearest pair of corners, each if it stands out from the noise.
pub fn find(hunt: &Hunt) -> Vec<Extras> {
    let mut points = Vec::from_iter(hunt.inputs.iter().zip(&hunt.targets).map(|(x, &y)| [x[0], y]));
    sort_by_number(&mut points, |it| it[0]);
    points.dedup_by_key(|it| it[0]);
    let room = points.len().saturating_sub(hunt.smooth.ncols()) / READINGS_FOR_A_CORNER;
    // A smooth curve takes up a pair of corners far better than it does one, so the best single corner is a poor start
    // for a pair. It starts with one near the upper end, where an output would saturate.
    let upper = || corner_at(points[points.len() - 2 - points.len() / 10][0], &points);
    let counts = 1..=room.min(MOST_CORNERS);
    counts.filter_map(|count| settled(hunt, &points, vec![upper(); count])).collect()
}

/// Places each of the `corners` in turn, given the others. Returns them if they all stand out from the noise.
fn settled(hunt: &Hunt, points: &[[f64; 2]], mut corners: Vec<Extra>) -> Option<Extras> {
    let mut log_chances = vec![None; corners.len()];
    for _ in 0..if corners.len() > 1 { TURNS } else { 1 } {
        let mut is_any_clear = false;
        for index in 0..corners.len() {
            let rest = hunt.rest(&[&corners[..index], &corners[index + 1..]].concat());
            let (at, gain) = best_place(hunt, &rest, points);
            corners[index] = corner_at(at, points);
            is_any_clear |= rest.is_clear(gain);
            // The clearer a corner is, the fewer places in a range of 2 fit it.
            let fitting_places = 1.0 / (4.0 * rest.signal(gain).max(1.0));
            let slopes = SLOPE_FOR_THE_REST * (TAU * gain / hunt.inputs.len() as f64).sqrt();
            log_chances[index] =
                hunt.is_a_break(&rest, gain).then(|| libm::log(CHANCE * fitting_places / slopes));
        }
        if !is_any_clear {
            break;
        }
    }
    Some(Extras { all: corners, log_chance: log_chances.into_iter().sum::<Option<f64>>()? })
}

fn corner_at(at: f64, points: &[[f64; 2]]) -> Extra {
    let next = points.partition_point(|point| point[0] <= at).min(points.len() - 1);
    Extra::Corner { at, from: points[next - 1][0], to: points[next][0] }
}

/// Returns the place at which a corner explains the most of the `rest`, and its gain. The `points` are the readings in
/// order.
fn best_place(hunt: &Hunt, rest: &Rest, points: &[[f64; 2]]) -> (f64, f64) {
    let gain = |at: f64| {
        rest.gain(DMatrix::from_fn(hunt.inputs.len(), 1, |row, _| {
            (hunt.inputs[row][0] - at).max(0.0)
        }))
    };
    let places = Vec::from_iter(points.iter().map(|it| it[0]));
    let inner = &places[beyond(points.iter())..places.len() - beyond(points.iter().rev())];
    let stride = inner.len().div_ceil(PLACES_TRIED);
    let tried = (0..inner.len()).step_by(stride).map(|index| (gain(inner[index]), index));
    let near = tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index);
    let [low, high] = [near.saturating_sub(stride), (near + stride).min(inner.len() - 1)];
    let at = highest(inner[low], inner[high], gain);
    (at, gain(at))
}

/// Returns the fewest readings that must lie beyond a corner, given the points from one end inwards. A corner at the
/// second reading could explain any bad first row, so it may lie there only if the two are level.
fn beyond<'a>(points: impl Iterator<Item = &'a [f64; 2]>) -> usize {
    let y = Vec::from_iter(points.take(4).map(|it| it[1]));
    if (y[1] - y[0]).abs() < LEVEL * (y[3] - y[1]).abs() { 1 } else { 2 }
}
