//! Any model of one or two inputs as piecewise cubics, which predict in constant time.

mod build;
mod entry;
mod source;

pub use entry::Entry;

use crate::error::{Error, Result, ensure, literal};
use crate::input::{IntoInput, entries, finite};
use crate::linalg::{At, unroll};
use crate::model::raw_units::MeanOnly;
use crate::model::{Noise, Predict, Prediction, Sealed};
use crate::scalar::{Primitive, Real, const_ops};
use nalgebra::SVector;

/// A cubic takes four neighbouring nodes, so a line has this many more nodes than segments.
const EXTRA_NODES: usize = 3;

/// `f32` counts exactly up to here, and still has eight bits for the place within a segment.
const MOST_SEGMENTS: usize = (1 << 16) - 1 - EXTRA_NODES;

const fn assert_shape(inputs: usize, numbers: usize) {
    let is_valid = matches!((inputs, numbers), (1 | 2, 1 | 2));
    assert!(is_valid, "a table has one or two inputs, and one or two numbers in a node");
}

/// A model's mean and variance as cubic B-splines on an even grid of D = 1 or 2 inputs.
///
/// It borrows its nodes: from a buffer after [`build`](Self::build), or from flash in exported source. `V` is
/// `f32` or `f64`, or `i32` after [`to_fixed`](Self::to_fixed). A node holds Q = 2 numbers, or with Q = 1 only
/// the mean. Outside its ranges a table does not guess: it gives [`Error::OutsideTable`], or NaN.
///
/// ```
/// use picogp::{frozen::Table, prelude::*};
///
/// let mut gp = Gp::<_, 8>::new(kernel::Matern52::new(2.0_f64), Noise::std_dev(0.1));
/// gp.observe_all([(0.0, 1.0), (1.0, 1.5), (3.0, 0.5)])?;
///
/// let mut buffer = [[0.0_f32; 2]; 64];
/// let table = Table::build(&mut buffer, [0.0..=3.0], 0.001, |x| gp.try_predict(x))?;
/// assert!((f64::from(table.predict(2.0).mean) - gp.predict(2.0).mean).abs() < 0.001);
/// assert!(!table.predict(3.1).is_valid());
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table<'a, V: Entry, const D: usize, const Q: usize = 2> {
    axes: [Axis<V::Scalar>; D],
    /// The nodes. With two inputs, they form a row for each node along the first input.
    nodes: &'a [[V; Q]],
    /// In fixed point, the level and the unit of each quantity.
    units: [V::Unit; Q],
    noise: Noise<V::Scalar>,
}

/// The grid along one input.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Axis<T> {
    range: [T; 2],
    segments: usize,
    /// The position in segments is (x + shift) · rate, and is below `limit`.
    shift: T,
    rate: T,
    limit: T,
}

impl<T: Real> Axis<T> {
    const fn new([low, high]: [T; 2], segments: usize) -> Result<Self> {
        let limit = const_ops::count(segments);
        // The range maps to just short of all the segments, so that its upper end rounds into the last segment.
        let most = const_ops::multiply(
            limit,
            const_ops::subtract(T::ONE, const_ops::add(T::EPSILON, T::EPSILON)),
        );
        let rate = const_ops::divide(most, const_ops::subtract(high, low));
        if !const_ops::is_positive(rate) || segments > MOST_SEGMENTS {
            return Err(Error::InvalidRange);
        }
        // Adding a shift of +0 also turns an input of −0 into +0.
        let shift = const_ops::subtract(T::ZERO, low);
        Ok(Self { range: [low, high], segments, shift, rate, limit })
    }

    const fn node_count(&self) -> usize {
        self.segments + EXTRA_NODES
    }

    /// Returns the first of the four nodes that count at `x`, and their weights, or `None` outside the range.
    #[inline(always)]
    fn locate<V: Entry<Scalar = T>>(&self, x: T) -> Option<(usize, [V; 4])> {
        let position = (x + self.shift) * self.rate;
        // As bits, negative numbers and NaN are above all the others.
        (position.to_word() < self.limit.to_word()).then(
            #[inline(always)]
            || V::split(position),
        )
    }
}

impl<'a, V: Entry, const D: usize, const Q: usize> Table<'a, V, D, Q> {
    /// Builds the table from the numbers in exported source. Each axis is its range and its number of segments.
    ///
    /// # Panics
    /// If a range, the noise or the number of nodes is wrong, which in a `static` is a compile error.
    pub const fn v1(
        axes: [([V::Scalar; 2], usize); D],
        nodes: &'a [[V; Q]],
        units: [V::Unit; Q],
        noise: Noise<V::Scalar>,
    ) -> Self {
        const { assert_shape(D, Q) };
        let (mut grid, mut count, mut i) = ([literal(Axis::new(axes[0].0, axes[0].1)); D], 1, 0);
        while i < D {
            grid[i] = literal(Axis::new(axes[i].0, axes[i].1));
            (count, i) = (count * grid[i].node_count(), i + 1);
        }
        assert!(nodes.len() == count, "an axis has three more nodes than segments");
        Self { axes: grid, nodes, units, noise: literal(noise.checked()) }
    }

    /// Returns what [`v1`](Self::v1) takes, for a file format of your own.
    #[expect(clippy::type_complexity)]
    pub fn v1_numbers(
        &self,
    ) -> ([([V::Scalar; 2], usize); D], &'a [[V; Q]], [V::Unit; Q], Noise<V::Scalar>) {
        (self.axes.map(|axis| (axis.range, axis.segments)), self.nodes, self.units, self.noise)
    }

    /// Returns the first `COUNT` quantities at `x`, or `None` outside the ranges.
    #[inline(always)]
    fn values<const COUNT: usize>(&self, x: &[V::Scalar; D]) -> Option<[V::Scalar; COUNT]> {
        let (column, across) = self.axes[D - 1].locate::<V>(x[D - 1])?;
        let width = self.axes[D - 1].node_count();
        let sums: [V; COUNT] = if D == 1 {
            weighted_sums(self.four_nodes(column), &across)
        } else {
            let (row, down) = self.axes[0].locate::<V>(x[0])?;
            let mut rows = [[across[0]; COUNT]; 4];
            unroll!(for r in 0..4 {
                rows[r] = weighted_sums(self.four_nodes((row + r) * width + column), &across)
            });
            weighted_sums(&rows, &down)
        };
        let mut values = [Real::ZERO; COUNT];
        for q in 0..COUNT {
            values[q] = sums[q].to_scalar(*self.units.at(q));
        }
        Some(values)
    }

    /// Returns the four nodes that start at an index from [`Axis::locate`]. A bounds check would be an eighth of a
    /// prediction's cost.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn four_nodes(&self, first: usize) -> &[[V; Q]; 4] {
        debug_assert!(first + 4 <= self.nodes.len());
        // SAFETY: `locate` gives a segment of its axis, three more nodes follow the last, and every table has
        // all the nodes of its axes.
        unsafe { &*self.nodes.as_ptr().add(first).cast() }
    }

    #[inline(always)]
    fn mean_or_nan(&self, x: &[V::Scalar; D]) -> V::Scalar {
        self.values(x).map_or(Primitive::NAN, |[mean]| mean)
    }
}

/// The weighted sums of the first `COUNT` quantities of four nodes.
#[inline(always)]
fn weighted_sums<V: Entry, const Q: usize, const COUNT: usize>(
    [a, b, c, d]: &[[V; Q]; 4],
    weights: &[V; 4],
) -> [V; COUNT] {
    let mut sums = [weights[0]; COUNT];
    for q in 0..COUNT {
        sums[q] = V::weighted_sum([*a.at(q), *b.at(q), *c.at(q), *d.at(q)], weights);
    }
    sums
}

impl<V: Entry, const D: usize> Table<'_, V, D, 1> {
    /// Returns the mean at `x`, or NaN outside the ranges.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<SVector<V::Scalar, D>>) -> V::Scalar {
        self.mean_or_nan(entries(&x.into_input()))
    }
}

impl<V: Entry, const D: usize> Sealed for Table<'_, V, D> {}

impl<T: Real, V: Entry<Scalar = T>, const D: usize> Predict for Table<'_, V, D> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn predict_outputs(&self, x: &SVector<T, D>) -> Result<[Prediction<T>; 1]> {
        let Some([mean, variance]) = self.values(entries(x)) else {
            core::hint::cold_path();
            return finite::<T, Self::Input>(x).and(Err(Error::OutsideTable));
        };
        // Where the variance is all but zero, its cubic may dip below zero.
        Ok([Prediction::from_parts(mean, variance.abs(), self.noise.to_variance())])
    }

    #[inline]
    fn predict_means(&self, x: impl IntoInput<SVector<T, D>>) -> [T; 1] {
        [self.mean_or_nan(entries(&x.into_input()))]
    }
}

impl<const D: usize, const Q: usize> Table<'_, f32, D, Q> {
    /// Converts the table to 32-bit integers, for a chip without an FPU. The result still takes and gives `f32`, and is
    /// as accurate as this table.
    ///
    /// # Errors
    /// [`Error::TableTooSmall`] if the `buffer` is shorter than this table's nodes.
    pub fn to_fixed<'b>(&self, buffer: &'b mut [[i32; Q]]) -> Result<Table<'b, i32, D, Q>> {
        ensure(buffer.len() >= self.nodes.len(), Error::TableTooSmall)?;
        let nodes = crate::linalg::front_mut(buffer, self.nodes.len());
        let units = core::array::from_fn(|q| {
            let places = nodes.iter_mut().map(|node| &mut node[q]);
            entry::quantize::<D>(self.nodes.iter().map(|node| node[q]), places)
        });
        Ok(Table { axes: self.axes, nodes, units, noise: self.noise })
    }
}

impl<T: Real, V: Entry<Scalar = T>, const D: usize> MeanOnly<T, 1> for Table<'_, V, D, 1> {
    type Input = SVector<T, D>;

    #[inline(always)]
    fn means(&self, x: Self::Input) -> [T; 1] {
        [self.predict_mean(x)]
    }
}
