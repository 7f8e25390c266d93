//! A model as a table over its scaled inputs. A transformed input therefore gets a logarithmic or other uneven axis.

use super::ExportOptions;
use super::shape::{Shape, TableNumbers};
use crate::error::{Error, Result, ensure};
use crate::kernel::padded;
use crate::model::{Column, Curve, Description, widened};
use picogp::frozen::{Entry, Table};
use picogp::{Predict, Real};
use std::array;

pub const MOST_INPUTS: usize = 2;

/// A table reaches this share of each input's range beyond either end, with one input and with two. Its size grows
/// with the area.
const MARGINS: [f64; MOST_INPUTS] = [0.5, 0.25];
/// The margin of a table whose usual margin would take too many nodes. It allows only for inputs that stray a little.
const LEAST_MARGIN: f64 = 0.05;

/// The default tolerance, in standard deviations of the noise. It is small enough for a 95% band to keep its coverage.
pub const SHARE_OF_NOISE: f64 = 0.05;

/// The finest tolerance that a table can meet in `f32`. Scaled targets are about 1, so this is some twenty roundings.
const FINEST_IN_F32: f64 = 2.5e-6;

/// The most nodes that a table may have. They take 128 KB in `f32`.
const MOST_NODES: usize = 16_384;

/// The most nodes of a table that the user did not ask for, with one input and with two.
const MOST_NODES_UNASKED: [usize; MOST_INPUTS] = [1024, 4096];

/// Returns an input's range with the `margin` added at both ends, in scaled units.
fn range(input: &Column, margin: f64) -> [f64; 2] {
    let (low, high) = input.scaled_range();
    let margin = margin * if low < high { high - low } else { 1.0 };
    [low - margin, high + margin]
}

pub fn asked_for(
    model: &Description,
    curve: &Curve,
    options: &ExportOptions,
) -> Result<(Shape, Curve)> {
    ensure(model.inputs.len() <= MOST_INPUTS, Error::TooManyInputsForATable(model.inputs.len()))?;
    let stretch = greatest_stretch(&model.target);
    let tolerance = options.tolerance.map_or(usual_tolerance(model, options), |raw| raw / stretch);
    Request { model, curve, options, tolerance, room: MOST_NODES }.build().map_err(|cause| {
        match cause {
            picogp::Error::TableTooSmall => {
                Error::TableTooLarge { tolerance: tolerance * stretch, nodes: MOST_NODES }
            }
            cause => cause.into(),
        }
    })
}

/// Builds a table of a modest size as a fallback, if the model can have one.
pub fn unasked(
    model: &Description,
    curve: &Curve,
    options: &ExportOptions,
) -> Option<(Shape, Curve)> {
    let room = *MOST_NODES_UNASKED.get(model.inputs.len() - 1)?;
    Request { model, curve, options, tolerance: usual_tolerance(model, options), room }.build().ok()
}

fn usual_tolerance(model: &Description, options: &ExportOptions) -> f64 {
    let least_noise = match model.noise_curve {
        Some(_) => model.least_noise() / model.target.stretch(model.target.at(0.5)),
        None => model.noise_variance.sqrt(),
    };
    (SHARE_OF_NOISE * least_noise).max(finest(options))
}

fn finest(options: &ExportOptions) -> f64 {
    if options.f64 { FINEST_IN_F32 * FINEST_IN_F32 } else { FINEST_IN_F32 }
}

/// How far rounding alone may move a table's answer, in the target's units.
pub fn rounding(model: &Description, options: &ExportOptions) -> f64 {
    finest(options) * greatest_stretch(&model.target)
}

fn greatest_stretch(target: &Column) -> f64 {
    target.stretch(target.min).max(target.stretch(target.max))
}

struct Request<'a> {
    model: &'a Description,
    curve: &'a Curve,
    options: &'a ExportOptions,
    tolerance: f64,
    room: usize,
}

impl Request<'_> {
    fn build(&self) -> picogp::Result<(Shape, Curve)> {
        // Integers cannot hold the variance both among the rows and where it has grown a thousandfold.
        let margin =
            MARGINS[if self.options.fixed_point { 1 } else { self.model.inputs.len() - 1 }];
        self.with_margin(margin).or_else(|_| self.with_margin(LEAST_MARGIN))
    }

    fn with_margin(&self, margin: f64) -> picogp::Result<(Shape, Curve)> {
        match (self.model.inputs.len(), self.options.mean_only) {
            (1, true) => self.in_its_scalar::<1, 1>(margin),
            (1, false) => self.in_its_scalar::<1, 2>(margin),
            (_, true) => self.in_its_scalar::<2, 1>(margin),
            (_, false) => self.in_its_scalar::<2, 2>(margin),
        }
    }

    fn in_its_scalar<const D: usize, const Q: usize>(
        &self,
        margin: f64,
    ) -> picogp::Result<(Shape, Curve)> {
        if self.options.f64 {
            return Ok(plain(
                self.in_floats::<f64, D, Q>(&mut vec![[0.0; Q]; self.room], margin)?,
                margin,
                None,
            ));
        }
        let (mut nodes, mut integers) = (vec![[0.0; Q]; self.room], vec![[0; Q]; self.room]);
        let floats = self.in_floats::<f32, D, Q>(&mut nodes, margin)?;
        if !self.options.fixed_point {
            return Ok(plain(floats, margin, None));
        }
        let fixed = floats.to_fixed(&mut integers)?;
        Ok(plain(fixed, margin, Some(fixed.v1_numbers().2.to_vec())))
    }

    fn in_floats<'b, T: Real, const D: usize, const Q: usize>(
        &self,
        nodes: &'b mut [[T; Q]],
        margin: f64,
    ) -> picogp::Result<Table<'b, T, D, Q>> {
        let ranges =
            array::from_fn(|i| range(&self.model.inputs[i], margin)).map(|[low, high]| low..=high);
        Table::build(nodes, ranges, self.tolerance, |x: [f64; D]| Ok((self.curve)(&x)))
    }
}

/// Returns a table's numbers, and a function that predicts from a copy of the table.
fn plain<V: Entry + Into<f64>, const D: usize, const Q: usize>(
    table: Table<'_, V, D, Q>,
    margin: f64,
    fixed_units: Option<Vec<[f32; 2]>>,
) -> (Shape, Curve) {
    let (axes, nodes, units, noise) = table.v1_numbers();
    let numbers = TableNumbers {
        axes: axes.map(|(range, segments)| (range.map(Real::to_f64), segments)).to_vec(),
        nodes: nodes.iter().map(|node| node.map(V::into).to_vec()).collect(),
        margin,
        units: fixed_units,
    };
    // A table of the mean alone is checked as a table of two quantities, whose second is unused.
    let nodes = Vec::from_iter(nodes.iter().map(|node| [node[0], node[Q - 1]]));
    let units = [units[0], units[Q - 1]];
    let predict = move |x: &[f64]| {
        widened(Table::v1(axes, &nodes, units, noise).predict(padded::<V::Scalar, D>(x)))
    };
    (Shape::Table(numbers), Box::new(predict))
}
