//! Rows as readings: the rows of one set point, or of one short stretch of a log, become their mean.
//!
//! Repeats say much about the noise and little about the curve. Taken as points of their own, they would reward a
//! curve that is flat at each set point.

use super::frame::Frame;
use super::monotone::is_monotone;
use crate::fitting::exact_targets::by_exact_target;
use crate::fitting::rounding::Rounding;
use crate::fitting::rows::Rows;
use crate::fitting::set_points::SetPoints;
use crate::fitting::transforms::Transforms;
use crate::statistics::{extent, mean, sort_by_number};
use nalgebra::{DMatrix, DVector};

/// A curve of one input is known no better from more readings than this, so longer tables are merged into fewer.
const MOST_OF_ONE_INPUT: usize = 1600;
/// A long table of one input is merged into about this many stretches.
const STRETCHES: usize = 500;
/// A long table with more levels than this is a sweep over a converter's counts, and has no set points.
const MOST_SET_POINTS: usize = 100;
/// An input's noise is taken to be at most its range divided by this. An input that moves by more from row to row is
/// not a slow sweep with noise.
const MOST_JITTERS: f64 = 100.0;
/// A sweep may fall back by this many spans.
const MOST_BACKWARDS: f64 = 0.2;
/// Rows of several inputs cannot be merged, so they are thinned out.
const MOST_OF_SEVERAL_INPUTS: usize = 4000;

/// The mean of some rows.
#[derive(Clone)]
pub struct Reading {
    /// The mean of each input, in raw units.
    pub inputs: Vec<f64>,
    pub target: f64,
    pub count: f64,
    /// The noise's deviation in a typical row of this reading, in spans, if it is known.
    pub known_noise: Option<f64>,
    /// The sums of products of the rows' distances from the mean, in spans and with the target last.
    scatter: Option<DMatrix<f64>>,
}

/// The readings of a table. Many of their numbers are in spans: a span is half of a column's raw range.
#[derive(Clone)]
pub struct Readings {
    /// In the order of their first rows.
    pub all: Vec<Reading>,
    /// The frame without any transform, which converts between raw units and spans.
    pub spans: Frame,
    /// Whether neighbours in `all` were also neighbours in time.
    pub are_in_sequence: bool,
    /// Whether the readings are the stretches of a long table, rather than set points.
    pub are_stretches: bool,
    /// See [`SetPoints::are_a_grid`].
    pub is_a_grid: bool,
    pub rounding: Rounding,
    /// The sum of squares, in spans, that the rows at a standstill would add if they had the other rows' noise.
    pub missing_squares: f64,
}

impl Readings {
    pub fn new(rows: &Rows) -> Self {
        let spans = Frame::new(rows, &Transforms::none(rows.inputs.len()));
        let (mut groups, mut are_in_sequence) = (set_points(rows), true);
        let are_stretches = rows.inputs.len() == 1
            && rows.len() > MOST_OF_ONE_INPUT
            && groups.len() > MOST_SET_POINTS;
        let is_a_grid = rows.inputs.len() > 1
            && SetPoints::find(&rows.sample(MOST_OF_SEVERAL_INPUTS)).are_a_grid();
        if rows.inputs.len() > 1 {
            let step = groups.len().div_ceil(MOST_OF_SEVERAL_INPUTS);
            groups = groups.into_iter().step_by(step).collect();
        } else if are_stretches {
            let values =
                Vec::from_iter(rows.values(&rows.inputs[0]).map(|x| spans.inputs[0].scaled(x)));
            let mut order = Vec::from_iter(0..rows.len());
            groups = stretches(&order, &values);
            if groups.len() > MOST_OF_ONE_INPUT {
                sort_by_number(&mut order, |&it| values[it]);
                (groups, are_in_sequence) = (stretches(&order, &values), false);
            }
        }
        let mut all = Vec::from_iter(groups.iter().map(|group| Reading::of(rows, group, &spans)));
        // Repeats that are all the same are one reading, which a logger has written several times.
        if all.iter().flat_map(|reading| &reading.scatter).all(|scatter| scatter.amax() == 0.0) {
            all.iter_mut().for_each(|reading| (reading.count, reading.scatter) = (1.0, None));
        }
        Self {
            rounding: Rounding::new(rows),
            missing_squares: 0.0,
            all,
            spans,
            are_in_sequence,
            are_stretches,
            is_a_grid,
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn inputs(&self) -> usize {
        self.spans.inputs.len()
    }

    pub fn mean_count(&self) -> f64 {
        mean(self.all.iter().map(|reading| reading.count))
    }

    pub fn is_noise_known(&self) -> bool {
        self.all[0].known_noise.is_some()
    }

    /// Whether the only input goes from one end of its range to the other, and does not come back.
    pub fn are_one_sweep(&self) -> bool {
        let places = Vec::from_iter(self.all.iter().map(|it| self.spans.scaled(&it.inputs)[0]));
        let onwards = places[places.len() - 1] - places[0];
        let furthest_back = places.iter().scan(f64::NEG_INFINITY, |furthest, x| {
            *furthest = furthest.max(x * onwards.signum());
            Some(*furthest - x * onwards.signum())
        });
        self.inputs() == 1
            && self.are_in_sequence
            && furthest_back.fold(0.0, f64::max) < MOST_BACKWARDS
    }

    /// Whether the target only rises or only falls along the only input.
    pub fn never_turn_back(&self) -> bool {
        let mut sorted = Vec::from_iter(&self.all);
        sort_by_number(&mut sorted, |it| it.inputs[0]);
        let goes = |direction| is_monotone(sorted.iter().map(|it| it.target), direction);
        self.inputs() == 1 && (goes(1.0) || goes(-1.0))
    }

    /// Returns the steepest slope from one reading to the next along a lone input, in spans.
    pub fn steepest_slope(&self) -> Option<f64> {
        let [input] = &self.spans.inputs[..] else { return None };
        let point =
            |it: &Reading| [input.scaled(it.inputs[0]), self.spans.target.scaled(it.target)];
        let mut points = Vec::from_iter(self.all.iter().map(point));
        sort_by_number(&mut points, |it| it[0]);
        let slope =
            |pair: &[[f64; 2]]| ((pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])).abs();
        points.windows(2).map(slope).reduce(f64::max).filter(|slope| !slope.is_nan())
    }

    /// Returns the readings' targets, in spans.
    pub fn targets(&self) -> DVector<f64> {
        DVector::from_iterator(
            self.len(),
            self.all.iter().map(|it| self.spans.target.scaled(it.target)),
        )
    }
}

impl Reading {
    /// Merges the rows at these places into one reading.
    fn of(rows: &Rows, places: &[usize], spans: &Frame) -> Self {
        let indices = || places.iter().map(|&place| rows.indices[place]);
        let columns = || spans.inputs.iter().chain([&spans.target]).zip(rows.columns());
        let (first, size, count) =
            (rows.indices[places[0]], rows.inputs.len() + 1, places.len() as f64);
        let unscaled = |index| (rows.noise_at(first) / rows.noise_at(index)).powi(2);
        let mean_weight = mean(indices().map(unscaled));
        // Distances from the first row are exactly zero in a column that was held still.
        let distances = |index: usize| {
            let each = columns().map(|(column, it)| {
                it.values[index] / column.scale - it.values[first] / column.scale
            });
            (unscaled(index) / mean_weight, DVector::from_iterator(size, each))
        };
        let middle = indices()
            .map(distances)
            .fold(DVector::zeros(size), |sum, (weight, it)| sum + it * (weight / count));
        let scatter = (places.len() > 1).then(|| {
            let mut scatter = DMatrix::zeros(size, size);
            for (weight, distance) in indices().map(distances) {
                let distance = distance - &middle;
                scatter.ger(weight, &distance, &distance, 1.0);
            }
            scatter
        });
        let mut inputs = Vec::from_iter(columns().zip(&middle).map(|((column, it), shift)| {
            (it.values[first] + shift * column.scale).clamp(column.min, column.max)
        }));
        let known_noise =
            rows.noise.map(|_| rows.noise_at(first) / mean_weight.sqrt() / spans.target.scale);
        Self { target: inputs.remove(size - 1), inputs, count, known_noise, scatter }
    }

    /// The sum of the rows' squared errors about a curve through the mean with these slopes, all in spans.
    pub fn scatter_about(&self, slopes: &[f64]) -> f64 {
        self.scatter.as_ref().map_or(0.0, |scatter| {
            let across =
                DVector::from_iterator(slopes.len() + 1, slopes.iter().copied().chain([-1.0]));
            across.dot(&(scatter * &across)).max(0.0)
        })
    }
}

/// The places of the rows of each set point, in the order of their first rows.
pub fn set_points(rows: &Rows) -> Vec<Vec<usize>> {
    let mut groups = by_exact_target(rows).unwrap_or_else(|| SetPoints::find(rows).groups());
    sort_by_number(&mut groups, |group| group.iter().min().map_or(0.0, |&first| first as f64));
    groups
}

/// Cuts the places in this `order` into runs, each with a small share of the rows and of the range of the `values`.
fn stretches(order: &[usize], values: &[f64]) -> Vec<Vec<usize>> {
    let (least, most) = extent(values.iter().copied());
    // The input's own noise must not end a stretch.
    let steps = order.windows(2).map(|pair| values[pair[1]] - values[pair[0]]);
    let jitter = crate::statistics::robust_spread(steps).min((most - least) / MOST_JITTERS);
    let (width, longest) =
        (((most - least) / STRETCHES as f64).max(4.0 * jitter), order.len().div_ceil(STRETCHES));
    let mut stretches: Vec<Vec<usize>> = Vec::new();
    for &place in order {
        match stretches.last_mut() {
            Some(last)
                if last.len() < longest && (values[place] - values[last[0]]).abs() <= width =>
            {
                last.push(place)
            }
            _ => stretches.push(vec![place]),
        }
    }
    stretches
}
