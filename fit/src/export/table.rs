//! A model as a table over its scaled inputs. A transformed input so gets a logarithmic or other uneven axis.

use super::ExportOptions;
use super::shape::{Compact, CompactNumbers, TableNumbers};
use crate::error::{Error, Result, ensure};
use crate::kernel::padded;
use crate::model::{Answer, Column, Description, Frozen};
use picogp::frozen::{Entry, Table};
use picogp::{Noise, Predict, Prediction, Real};
use std::any::Any;
use std::array;

pub const MOST_INPUTS: usize = 2;

/// An axis has this many more nodes than segments.
pub const EXTRA_NODES: usize = 3;

/// A table reaches this share of each input's range beyond either end, since real inputs stray a little.
pub const MARGIN: f64 = 0.05;

/// The tolerance unless one is given, in deviations of the noise. It leaves a 95% band its coverage.
const SHARE_OF_NOISE: f64 = 0.05;

/// Scaled targets are about 1, so this is some twenty roundings in `f32`: the least that a table can meet.
const FINEST_IN_F32: f64 = 2.5e-6;

/// 128 KB in `f32`.
const MOST_NODES: usize = 16_384;

/// For a table that was not asked for, with one input and with two.
const MOST_NODES_UNASKED: [usize; MOST_INPUTS] = [1024, 4096];

/// How often the tolerance of such a table is made four times wider, if it does not fit.
const WIDENINGS: i32 = 6;

/// In the model's units.
pub fn range(input: &Column) -> [f64; 2] {
    let (low, high) = input.scaled_range();
    let margin = MARGIN * if low < high { high - low } else { 1.0 };
    [low - margin, high + margin]
}

pub fn asked_for(
    model: &Description,
    frozen: &dyn Frozen,
    options: &ExportOptions,
) -> Result<Box<dyn Compact>> {
    ensure(model.inputs.len() <= MOST_INPUTS, Error::TooManyInputsForATable(model.inputs.len()))?;
    let stretch = greatest_stretch(&model.target);
    let tolerance = options.tolerance.map_or(usual_tolerance(model, options), |raw| raw / stretch);
    Request { model, frozen, options, tolerance, room: MOST_NODES }.build().map_err(|cause| {
        match cause {
            picogp::Error::TableTooSmall => {
                Error::TableTooLarge { tolerance: tolerance * stretch, nodes: MOST_NODES }
            }
            cause => cause.into(),
        }
    })
}

/// The closest table of a modest size, if the model can have one.
pub fn unasked(
    model: &Description,
    frozen: &dyn Frozen,
    options: &ExportOptions,
) -> Option<Box<dyn Compact>> {
    let room = *MOST_NODES_UNASKED.get(model.inputs.len() - 1)?;
    let mut tolerances =
        (0..=WIDENINGS).map(|times| usual_tolerance(model, options) * 4_f64.powi(times));
    tolerances
        .find_map(|tolerance| Request { model, frozen, options, tolerance, room }.build().ok())
}

fn usual_tolerance(model: &Description, options: &ExportOptions) -> f64 {
    (SHARE_OF_NOISE * model.noise_variance.sqrt()).max(finest(options))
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
    frozen: &'a dyn Frozen,
    options: &'a ExportOptions,
    tolerance: f64,
    room: usize,
}

impl Request<'_> {
    fn build(&self) -> picogp::Result<Box<dyn Compact>> {
        match (self.model.inputs.len(), self.options.mean_only) {
            (1, true) => self.in_its_scalar::<1, 1>(),
            (1, false) => self.in_its_scalar::<1, 2>(),
            (_, true) => self.in_its_scalar::<2, 1>(),
            (_, false) => self.in_its_scalar::<2, 2>(),
        }
    }

    fn in_its_scalar<const D: usize, const Q: usize>(&self) -> picogp::Result<Box<dyn Compact>>
    where
        Owned<f64, D, Q>: Compact,
        Owned<f32, D, Q>: Compact,
        Owned<i32, D, Q>: Compact,
    {
        if self.options.f64 {
            return Ok(Box::new(self.in_floats::<f64, D, Q>()?));
        }
        let floats = self.in_floats::<f32, D, Q>()?;
        if !self.options.fixed_point {
            return Ok(Box::new(floats));
        }
        Ok(Box::new(Owned::of(floats.table().to_fixed(&mut vec![[0; Q]; self.room])?)))
    }

    fn in_floats<T: Real, const D: usize, const Q: usize>(&self) -> picogp::Result<Owned<T, D, Q>> {
        let ranges = array::from_fn(|i| range(&self.model.inputs[i])).map(|[low, high]| low..=high);
        let predict = |x: [f64; D]| {
            let Answer { mean, variance, noise_variance } = self.frozen.predict(&x);
            Ok(Prediction::from_parts(mean, variance, noise_variance))
        };
        Table::build(&mut vec![[T::ZERO; Q]; self.room], ranges, self.tolerance, predict)
            .map(Owned::of)
    }
}

/// A [`Table`] with its nodes.
struct Owned<V: Entry, const D: usize, const Q: usize> {
    axes: [([V::Scalar; 2], usize); D],
    nodes: Vec<[V; Q]>,
    units: [V::Unit; Q],
    noise: Noise<V::Scalar>,
}

impl<V: Entry, const D: usize, const Q: usize> Owned<V, D, Q> {
    fn of(table: Table<'_, V, D, Q>) -> Self {
        let (axes, nodes, units, noise) = table.v1_numbers();
        Self { axes, nodes: nodes.to_vec(), units, noise }
    }

    fn table(&self) -> Table<'_, V, D, Q> {
        Table::v1(self.axes, &self.nodes, self.units, self.noise)
    }
}

/// The two kinds of table predict by different names.
macro_rules! compact {
    ($quantities:literal, $answer:ident, $predict:ident) => {
        impl<V: Entry + Into<f64>, const D: usize> Compact for Owned<V, D, $quantities> {
            fn predict(&self, inputs: &[f64]) -> Answer {
                Answer::$answer(self.table().$predict(padded::<V::Scalar, D>(inputs)))
            }

            fn source(&self, name: &str) -> picogp::Result<(String, usize)> {
                self.table().source(name).map(|source| (source.to_string(), source.scalar_count()))
            }

            fn numbers(&self) -> CompactNumbers {
                let axis = |&(range, segments): &([V::Scalar; 2], usize)| {
                    (range.map(Real::to_f64), segments)
                };
                CompactNumbers::Table(TableNumbers {
                    axes: self.axes.iter().map(axis).collect(),
                    nodes: self.nodes.iter().map(|node| node.map(V::into).to_vec()).collect(),
                    units: (&self.units as &dyn Any)
                        .downcast_ref::<[[f32; 2]; $quantities]>()
                        .map(|units| units.to_vec()),
                })
            }
        }
    };
}

compact!(1, mean_only, predict_mean);
compact!(2, full, predict);
