//! Any of the library's frozen models behind one type.

use crate::kernel::padded;
use picogp::frozen::Source;
use picogp::nalgebra::SVector;
use picogp::{Predict, Real};
use std::rc::Rc;

/// Which of its four frozen forms a model takes.
#[derive(Clone, Copy)]
pub struct Form {
    /// `f32` rather than `f64`.
    pub single: bool,
    pub mean_only: bool,
}

impl Form {
    pub const AS_FITTED: Self = Self { single: false, mean_only: false };
}

/// The mean is NaN for a query that cannot be answered. A mean-only form has deviations of 0.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub std_dev: f64,
    pub observed_std_dev: f64,
}

impl Estimate {
    /// Half the width of the band that holds 95% of new readings.
    pub fn margin(&self) -> f64 {
        1.959_963_984_540_054 * self.observed_std_dev
    }
}

type Predictor = Box<dyn Fn(&[f64]) -> Estimate>;
type SourceWriter = Box<dyn Fn(&str, usize) -> picogp::Result<String>>;
type SourceOf<M> = for<'a> fn(&'a M, &'a str) -> picogp::Result<Source<'a>>;

pub struct Frozen {
    predict: Predictor,
    source: SourceWriter,
}

impl Frozen {
    /// In scaled units.
    pub fn predict(&self, inputs: &[f64]) -> Estimate {
        (self.predict)(inputs)
    }

    /// The library's source for a `static` of this name, without the padding beyond `inputs`.
    pub fn source(&self, name: &str, inputs: usize) -> picogp::Result<String> {
        (self.source)(name, inputs)
    }

    pub(super) fn full<T: Real, const D: usize, M>(model: M, source: SourceOf<M>) -> Self
    where
        M: Predict<Scalar = T, Input = SVector<T, D>> + 'static,
    {
        Self::new(model, source, |model, inputs| {
            let prediction = model.predict(padded::<T, D>(inputs));
            Estimate {
                mean: prediction.mean.to_f64(),
                std_dev: prediction.std_dev().to_f64(),
                observed_std_dev: prediction.observed_std_dev().to_f64(),
            }
        })
    }

    pub(super) fn mean_only<T: Real, const D: usize, M: 'static>(
        model: M,
        source: SourceOf<M>,
        mean: fn(&M, SVector<T, D>) -> T,
    ) -> Self {
        Self::new(model, source, move |model, inputs| Estimate {
            mean: mean(model, padded(inputs)).to_f64(),
            std_dev: 0.0,
            observed_std_dev: 0.0,
        })
    }

    fn new<M: 'static>(
        model: M,
        source: SourceOf<M>,
        predict: impl Fn(&M, &[f64]) -> Estimate + 'static,
    ) -> Self {
        let model = Rc::new(model);
        let shared = Rc::clone(&model);
        Self {
            predict: Box::new(move |inputs| predict(&shared, inputs)),
            source: Box::new(move |name, inputs| {
                Ok(source(&model, name)?.truncate_inputs(inputs).to_string())
            }),
        }
    }
}

/// Converts a frozen `f64` model to a form. A macro, because the conversions belong to no trait.
macro_rules! in_form {
    ($model:ident, $form:ident) => {
        match ($form.mean_only, $form.single) {
            (false, false) => Frozen::full($model, |m, name| m.source(name)),
            (false, true) => Frozen::full($model.to_f32()?, |m, name| m.source(name)),
            (true, false) => in_form!(@mean $model.mean_only()),
            (true, true) => in_form!(@mean $model.mean_only().to_f32()?),
        }
    };
    (@mean $mean:expr) => {
        Frozen::mean_only($mean, |m, name| m.source(name), |m, x| m.predict_mean(x))
    };
}
pub(super) use in_form;
