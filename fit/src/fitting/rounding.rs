//! How coarsely the columns are rounded. That can excuse a row's error, and it is noise that the rows may not show.

use super::options::Series;
use super::rows::Rows;
use crate::statistics::{mean, median, sort_by_number, sorted};

/// An error below this share of a column's range comes from rounding in the arithmetic.
const FINEST_DIGIT: f64 = 1e-7;
/// A last digit counts as at most this share of the range. A coarser one is more often that of round set points.
const COARSEST_DIGIT: f64 = 0.02;
/// A staircase has at least this many stairs, and a usual stair has at least this many rows.
const LEAST_STAIRS: usize = 4;
const ROWS_ON_A_STAIR: f64 = 3.0;
/// At set points the target changes across gaps in the input that are more than this many times the other gaps.
const WIDER_GAPS: f64 = 2.0;

/// The deviations of the columns' rounding, in spans. A span is half a column's range.
#[derive(Clone, Default)]
pub struct Rounding {
    of_inputs: Vec<f64>,
    of_target: f64,
    of_stairs: f64,
}

impl Rounding {
    pub fn new<'a>(rows: &Rows<'a>) -> Self {
        let deviation = |step: Option<f64>, series: &Series<'a>| {
            let (least, most) = rows.extent(series);
            // An error that is even over one step has a deviation of that step over √12.
            let step = step.filter(|_| most > least);
            step.map_or(0.0, |step| step / 12_f64.sqrt() / (most / 2.0 - least / 2.0))
        };
        let of_digits = |series| deviation(last_digit(rows, series), series);
        Self {
            of_inputs: rows.inputs.iter().map(of_digits).collect(),
            of_target: of_digits(&rows.target),
            of_stairs: deviation(step_of_a_coarse_target(rows), &rows.target),
        }
    }

    /// Raises a `noise` to what rounding alone gives a new reading, at a place where the curve has these `slopes`.
    ///
    /// A sensor of whole degrees shows no error in baths of whole degrees, but it has one between them. Of the target
    /// and the strongest input only the finer counts, since the other may hold exact set points.
    pub fn raise(&self, noise: f64, slopes: impl FnOnce() -> Vec<f64>) -> f64 {
        let noise = noise.max(self.of_stairs);
        if noise >= self.of_target {
            return noise;
        }
        let each = slopes().into_iter().map(f64::abs).zip(&self.of_inputs);
        let strongest = each.max_by(|a, b| a.0.total_cmp(&b.0));
        strongest.map_or(noise, |(slope, own)| noise.max(self.of_target.min(slope * own)))
    }
}

/// The steps in which a column's values come.
#[derive(Clone, Copy)]
pub struct Steps {
    last_digit: f64,
    stair: f64,
}

impl Steps {
    pub fn of_an_input<'a>(rows: &Rows<'a>, input: &Series<'a>) -> Self {
        Self { last_digit: last_digit(rows, input).unwrap_or(0.0), stair: 0.0 }
    }

    pub fn of_the_target(rows: &Rows) -> Self {
        Self {
            last_digit: last_digit(rows, &rows.target).unwrap_or(0.0),
            stair: step_of_a_coarse_target(rows).unwrap_or(0.0),
        }
    }

    /// Returns the error that rounding can explain, if the column's good rows have this `range`.
    pub fn resolution(self, range: f64) -> f64 {
        let coarsest = libm::pow(10.0, libm::log10(COARSEST_DIGIT * range).floor());
        self.last_digit.min(coarsest).max(FINEST_DIGIT * range).max(self.stair)
    }
}

/// Returns the largest power of ten, up to 1, that divides all of a column's values.
fn last_digit<'a>(rows: &Rows<'a>, series: &Series<'a>) -> Option<f64> {
    /// Past this many digits, `f64` cannot tell whether a number ends.
    const MOST_DIGITS: f64 = 1e12;
    let largest = rows.values(series).fold(f64::MIN_POSITIVE, |most, it| it.abs().max(most));
    let steps = std::iter::successors(Some(1.0), |step| Some(step / 10.0));
    let divides = |step: &f64| {
        let mut digits = rows.values(series).map(|value| value / step);
        digits.all(|it| (it - it.round()).abs() <= 1e-3 * it.abs().min(1.0))
    };
    steps.take_while(|&step| largest / step < MOST_DIGITS).find(divides)
}

/// Returns the step of a target that mostly stays as it is while its lone input sweeps on, like a staircase.
fn step_of_a_coarse_target(rows: &Rows) -> Option<f64> {
    let [input] = &rows.inputs[..] else { return None };
    let targets = sorted(rows.values(&rows.target));
    let stairs = Vec::from_iter(targets.chunk_by(|a, b| a == b).map(|stair| stair.len() as f64));
    if stairs.len() < LEAST_STAIRS || median(stairs.into_iter()) < ROWS_ON_A_STAIR {
        return None;
    }
    let mut points = Vec::from_iter(rows.values(input).zip(rows.values(&rows.target)));
    sort_by_number(&mut points, |it| it.0);
    let moves =
        points.windows(2).map(|pair| (pair[1].0 - pair[0].0, (pair[1].1 - pair[0].1).abs()));
    let (changes, level): (Vec<_>, Vec<_>) = moves.partition(|it| it.1 > 0.0);
    let is_a_sweep = level.len() >= changes.len()
        && median(changes.iter().map(|it| it.0)) < WIDER_GAPS * mean(level.iter().map(|it| it.0));
    is_a_sweep.then(|| changes.iter().map(|it| it.1).fold(f64::INFINITY, f64::min))
}
