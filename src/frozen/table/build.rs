//! Finding a grid that meets a tolerance, and its nodes.

use super::entry::WEIGHT_SUM;
use super::{Axis, Table, assert_shape};
use crate::error::{Error, Result, ensure};
use crate::linalg::{At, front};
use crate::model::{Noise, Prediction};
use crate::scalar::{Real, const_ops, power, real};
use core::array;
use core::ops::RangeInclusive;

/// The segments of the first grid: the fewest for which a fourth difference shows how rough the curve is.
const FIRST_SEGMENTS: usize = 4;

/// How many points of each segment are checked along an axis, with one input and with two.
const CHECKS_IN_A_SEGMENT: [usize; 2] = [8, 4];

/// The fewest points that are checked along a whole axis, so that a coarse grid does not step over a narrow bump.
const LEAST_CHECKS: [usize; 2] = [256, 64];

/// The share of the tolerance that the checked points may use. At a kink the error between them is larger.
const CHECKED_SHARE: f64 = 0.5;

/// A deviation must also be right to this share of itself, or of the tolerance if that is larger.
const DEVIATION_SHARE: f64 = 0.1;

/// A bound on how much larger a coefficient, or a difference of them, is than the values.
const OVERSHOOT: f64 = 1e4;

fn convert<A: Real, B: Real>(value: A) -> B {
    B::from_f64(value.to_f64())
}

impl<'a, T: Real, const D: usize, const Q: usize> Table<'a, T, D, Q> {
    /// Tabulates what `predict` gives over the `ranges`, on a grid that is made finer until it is within the
    /// `tolerance`. The tolerance is in the target's units, and holds for the mean and for the deviation. The deviation
    /// is also right to 10%, unless it is below the tolerance. A mean that only rises or only falls along an input does
    /// so in the table too, up to rounding.
    ///
    /// The table takes the front of the `buffer`. The table may be `f32` for a model in `f64`, and then has none of the
    /// kernel view's rounding. The error bar is the model's, so keep the tolerance well below it.
    ///
    /// It checks 8 points in each segment, or 16 in each cell of two inputs, against half the tolerance. All in
    /// all it calls `predict` about 15 or 25 times for each node.
    ///
    /// # Errors
    /// [`Error::TableTooSmall`], also for a tolerance that the scalar cannot resolve;
    /// [`Error::InvalidTolerance`], [`Error::InvalidRange`], [`Error::Overflow`], and those of `predict`.
    pub fn build<U: Real>(
        buffer: &'a mut [[T; Q]],
        ranges: [RangeInclusive<U>; D],
        tolerance: U,
        predict: impl Fn([U; D]) -> Result<Prediction<U>>,
    ) -> Result<Self> {
        const { assert_shape(D, Q) };
        ensure(const_ops::is_positive(tolerance), Error::InvalidTolerance)?;
        let ranges = ranges.map(|range| [convert(*range.start()), convert(*range.end())]);
        let mut axes = [Axis::new(ranges[0], FIRST_SEGMENTS)?; D];
        let mut segments = [FIRST_SEGMENTS; D];
        loop {
            for i in 0..D {
                axes[i] = Axis::new(ranges[i], segments[i])?;
            }
            let len = node_count(segments);
            let nodes = buffer.get_mut(..len).ok_or(Error::TableTooSmall)?;
            let mut grid = Grid { axes, nodes };
            let noise = grid.fill(&predict)?;
            let table = Table { axes, nodes: grid.nodes, units: [(); Q], noise };
            if table.is_within(tolerance, &predict)? {
                return Ok(Self { axes, nodes: front(buffer, len), units: [(); Q], noise });
            }
            let roughness = array::from_fn(|axis| grid.roughness(axis));
            segments = refined(segments, roughness, buffer.len()).ok_or(Error::TableTooSmall)?;
        }
    }

    fn is_within<U: Real>(
        &self,
        tolerance: U,
        predict: impl Fn([U; D]) -> Result<Prediction<U>>,
    ) -> Result<bool> {
        let steps = self.axes.map(|axis| {
            (axis.segments * CHECKS_IN_A_SEGMENT.at(D - 1)).max(*LEAST_CHECKS.at(D - 1))
        });
        for index in grid_points(steps) {
            let x: [T; D] = array::from_fn(|i| {
                let [low, high] = self.axes[i].range;
                (low + (high - low) * (T::from_count(index[i]) / T::from_count(steps[i])))
                    .at_most(high)
            });
            let (expected, values) =
                (predict(x.map(convert))?, self.values::<Q>(&x).ok_or(Error::InvalidRange)?);
            let [mean, variance] =
                array::from_fn(|q| values.get(q).map(|&value| convert::<T, U>(value)));
            let is_close = |value: Option<U>, expected: U, allowed: U| {
                value.is_none_or(|value| (value - expected).abs() <= allowed * real(CHECKED_SHARE))
            };
            let (std_dev, expected_std_dev) =
                (variance.map(|variance| variance.abs().sqrt()), expected.std_dev());
            let for_deviation =
                (expected_std_dev.at_least(tolerance) * real(DEVIATION_SHARE)).at_most(tolerance);
            if !(is_close(mean, expected.mean, tolerance)
                && is_close(std_dev, expected_std_dev, for_deviation))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn node_count<const D: usize>(segments: [usize; D]) -> usize {
    segments.iter().fold(1, |count, segments| count.saturating_mul(segments + super::EXTRA_NODES))
}

/// Lists every index from zero up to and including `last`, with the final axis changing fastest.
fn grid_points<const D: usize>(last: [usize; D]) -> impl Iterator<Item = [usize; D]> {
    let rows = if D == 1 { 0 } else { last[0] };
    (0..=rows).flat_map(move |row| {
        (0..=last[D - 1])
            .map(move |column| array::from_fn(|i| if i == D - 1 { column } else { row }))
    })
}

/// Adds a quarter more segments along each axis that is at least half as rough as the roughest, or as many as there is
/// `room` for. Returns `None` if none can be added.
fn refined<T: Real, const D: usize>(
    segments: [usize; D],
    roughness: [T; D],
    room: usize,
) -> Option<[usize; D]> {
    let roughest = roughness.into_iter().fold(T::ZERO, T::at_least);
    let mut added: [usize; D] = array::from_fn(|i| {
        if roughness[i] + roughness[i] < roughest { 0 } else { segments[i].div_ceil(4) }
    });
    while added != [0; D] {
        let finer = array::from_fn(|i| segments[i] + added[i]);
        if node_count(finer) <= room && finer.iter().all(|&count| count <= super::MOST_SEGMENTS) {
            return Some(finer);
        }
        added = added.map(|count| count.saturating_sub(1));
    }
    None
}

/// A table while its nodes are written.
struct Grid<'a, T, const D: usize, const Q: usize> {
    axes: [Axis<T>; D],
    nodes: &'a mut [[T; Q]],
}

/// One quantity of the nodes along an axis.
#[derive(Clone, Copy)]
struct Line {
    first: usize,
    stride: usize,
    len: usize,
    quantity: usize,
}

impl<T: Real, const D: usize, const Q: usize> Grid<'_, T, D, Q> {
    /// Samples the model and turns the samples into nodes. Returns the model's noise.
    fn fill<U: Real>(
        &mut self,
        predict: impl Fn([U; D]) -> Result<Prediction<U>>,
    ) -> Result<Noise<T>> {
        let (mut noise, width) = (T::ZERO, self.axes[D - 1].node_count());
        self.nodes.fill([T::ZERO; Q]);
        // Every node but the outermost lies at the end of a segment.
        for index in grid_points(self.axes.map(|axis| axis.segments)) {
            let prediction = predict(array::from_fn(|i| {
                let Axis { range: [low, high], rate, .. } = self.axes[i];
                (convert::<T, U>(low) + U::from_count(index[i]) / convert(rate))
                    .at_most(convert(high))
            }))?;
            // The variance is stored because it is smooth at each reading, where the deviation has a sharp dip.
            let values: [T; 2] = [prediction.mean, prediction.variance].map(convert);
            ensure(((values[0].abs() + values[1]) * real(OVERSHOOT)).is_finite(), Error::Overflow)?;
            let node = index[D - 1] + 1 + if D == 1 { 0 } else { (index[0] + 1) * width };
            if let Some(node) = self.nodes.get_mut(node) {
                *node = array::from_fn(|q| *values.at(q));
            }
            noise = noise.at_least(convert(prediction.noise_variance));
        }

        let directions: [_; D] = array::from_fn(|axis| self.direction(axis));
        for axis in 0..D {
            (0..Q).for_each(|quantity| self.lines(axis, quantity).for_each(|line| self.fit(line)));
        }
        for (axis, direction) in directions.into_iter().enumerate() {
            let Some(sign) = direction else { continue };
            self.lines(axis, 0).for_each(|line| self.straighten(line, sign));
        }
        let weight_sum = power(real::<T>(WEIGHT_SUM), D);
        self.nodes.as_flattened_mut().iter_mut().for_each(|value| *value /= weight_sum);
        Noise::variance(noise).checked()
    }

    fn lines(&self, axis: usize, quantity: usize) -> impl Iterator<Item = Line> + use<T, D, Q> {
        let (len, width) = (self.axes.at(axis).node_count(), self.axes[D - 1].node_count());
        let count = if D == 1 { 1 } else { self.axes.at(1 - axis.min(1)).node_count() };
        let (stride, apart) = if axis == D - 1 { (1, width) } else { (width, 1) };
        (0..count).map(move |line| Line { first: line * apart, stride, len, quantity })
    }

    fn get(&self, line: Line, index: usize) -> T {
        self.nodes
            .get(line.first + index * line.stride)
            .map_or(T::ZERO, |node| *node.at(line.quantity))
    }

    fn set(&mut self, line: Line, index: usize, value: T) {
        let node = self.nodes.get_mut(line.first + index * line.stride);
        if let Some(place) = node.and_then(|node| node.get_mut(line.quantity)) {
            *place = value;
        }
    }

    /// Turns values into the coefficients of B-splines: each value less a sixth of its second difference. That is exact
    /// for a cubic. At an end, the second differences go on in a straight line.
    fn fit(&mut self, line: Line) {
        let (last, sixth) = (line.len - 1, real::<T>(1.0 / 6.0));
        let bend = |a: T, b: T, c: T| (a - b) - (b - c);
        let ends =
            [[0, 1, 2, 3, 4], [last, last - 1, last - 2, last - 3, last - 4]].map(|indices| {
                let [_, end, a, b, c] = indices.map(|index| self.get(line, index));
                let (near, far) = (bend(end, a, b), bend(a, b, c));
                let (at_end, beyond) = (near + (near - far), near + (near - far) * real(2.0));
                [
                    (indices[1], end - at_end * sixth),
                    (indices[0], end + (end - a) + at_end - beyond * sixth),
                ]
            });
        let mut before = self.get(line, 1);
        for index in 2..last - 1 {
            let value = self.get(line, index);
            self.set(line, index, value - bend(before, value, self.get(line, index + 1)) * sixth);
            before = value;
        }
        ends.into_iter().flatten().for_each(|(index, value)| self.set(line, index, value));
    }

    /// Returns 1 if the sampled mean never falls along this axis, and −1 if it never rises.
    fn direction(&self, axis: usize) -> Option<T> {
        let steps = |line: Line| {
            (2..line.len - 1).map(move |index| self.get(line, index) - self.get(line, index - 1))
        };
        [T::ONE, -T::ONE]
            .into_iter()
            .find(|&sign| self.lines(axis, 0).flat_map(steps).all(|step| step * sign >= T::ZERO))
    }

    /// Makes the coefficients of a line monotonic in the direction of `sign`, which makes the curve monotonic too.
    fn straighten(&mut self, line: Line, sign: T) {
        // The outermost coefficient affects the curve least, so it gives way.
        self.set(line, 0, (self.get(line, 0) * sign).at_most(self.get(line, 1) * sign) * sign);
        for index in 1..line.len {
            let (before, value) = (self.get(line, index - 1), self.get(line, index));
            self.set(line, index, (value * sign).at_least(before * sign) * sign);
        }
    }

    /// Returns the largest fourth difference along an axis, which is what a cubic cannot follow.
    fn roughness(&self, axis: usize) -> T {
        let differences = (0..Q).flat_map(|quantity| self.lines(axis, quantity)).flat_map(|line| {
            (4..line.len).map(move |end| {
                let [a, b, c, d, e] = array::from_fn(|i| self.get(line, end - i));
                (a + e - (b + d) * real(4.0) + c * real(6.0)).abs()
            })
        });
        differences.fold(T::ZERO, T::at_least)
    }
}
