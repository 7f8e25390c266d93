//! A squared exponential in fixed point.

use super::shape::{Compact, CompactNumbers, FixedNumbers};
use crate::error::{Error, Result};
use crate::kernel::padded;
use crate::limits::{MAX_INPUTS, MAX_POINTS};
use crate::model::{Answer, Description, Fitted};
use picogp::Predict;
use picogp::frozen::{FixedCurve, FixedGp, FixedMean, Source};
use std::thread;

/// The library converts by value, and a model of the largest size has megabytes.
const STACK_BYTES: usize = 64 << 20;

struct Unpadded<M> {
    model: Box<M>,
    inputs: usize,
}

pub fn convert(model: &Description, mean_only: bool) -> Result<Box<dyn Compact>> {
    let (fitted, inputs) = (model.fitted()?, model.inputs.len());
    let convert = move || -> picogp::Result<Box<dyn Compact>> {
        let whole = |model| Box::new(Unpadded::<FixedGp<_, _>> { model: Box::new(model), inputs });
        let mean = |model| Box::new(Unpadded::<FixedMean<_, _>> { model: Box::new(model), inputs });
        Ok(match (fitted, mean_only) {
            (Fitted::Exact(frozen), false) => whole(frozen.to_fixed()?),
            (Fitted::Sparse(frozen), false) => whole(frozen.to_fixed()?),
            (Fitted::Exact(frozen), true) => mean(frozen.mean_only().to_fixed()?),
            (Fitted::Sparse(frozen), true) => mean(frozen.mean_only().to_fixed()?),
            (Fitted::Linear(_), _) => return Err(picogp::Error::NoFixedPointForm),
        })
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(convert);
    let outcome =
        thread.expect("a thread can be started").join().expect("the library does not panic");
    outcome.map_err(|cause| Error::NoFixedPoint {
        is_too_precise: cause != picogp::Error::NoFixedPointForm,
        can_be_a_table: inputs <= super::table::MOST_INPUTS,
    })
}

impl<M> Unpadded<M> {
    fn text(&self, source: Source<'_>) -> (String, usize) {
        let source = source.truncate_inputs(self.inputs);
        (source.to_string(), source.scalar_count())
    }

    /// Those of the `mean`, with the curves of a `trend`.
    fn numbers_of<'a>(
        &self,
        mean: &'a FixedMean<MAX_INPUTS, MAX_POINTS>,
        trend: impl Iterator<Item = &'a FixedCurve<MAX_INPUTS, MAX_POINTS>>,
    ) -> FixedNumbers {
        let ((axes, points, curve), inputs) = (mean.v1_numbers(), self.inputs);
        let trimmed = |(weights, unit, level, slopes): &FixedCurve<_, _>| {
            (weights[..points.len()].to_vec(), [&[*unit, *level], &slopes[..inputs]].concat())
        };
        FixedNumbers {
            axes: axes[..inputs].to_vec(),
            points: points.iter().map(|point| point[..inputs].to_vec()).collect(),
            curves: [curve].into_iter().chain(trend.take(inputs + 1)).map(trimmed).collect(),
            ..FixedNumbers::default()
        }
    }
}

impl Compact for Unpadded<FixedGp<MAX_INPUTS, MAX_POINTS>> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::full(self.model.predict(padded::<f32, MAX_INPUTS>(inputs)))
    }

    fn source(&self, name: &str) -> picogp::Result<(String, usize)> {
        Ok(self.text(self.model.source(name)?))
    }

    fn numbers(&self) -> CompactNumbers {
        let (rows, shifts, unit, trend, _) = self.model.v1_numbers();
        let (rows, shifts) = (rows.to_vec(), shifts.to_vec());
        CompactNumbers::Fixed(FixedNumbers {
            rows,
            shifts,
            unit,
            ..self.numbers_of(self.model.mean_only(), trend)
        })
    }
}

impl Compact for Unpadded<FixedMean<MAX_INPUTS, MAX_POINTS>> {
    fn predict(&self, inputs: &[f64]) -> Answer {
        Answer::mean_only(self.model.predict_mean(padded::<f32, MAX_INPUTS>(inputs)))
    }

    fn source(&self, name: &str) -> picogp::Result<(String, usize)> {
        Ok(self.text(self.model.source(name)?))
    }

    fn numbers(&self) -> CompactNumbers {
        CompactNumbers::Fixed(self.numbers_of(&self.model, [].into_iter()))
    }
}
