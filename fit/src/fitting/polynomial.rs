//! Least squares, as the weight view under a vague prior.

use super::data::Data;
use super::{Fitted, SCORED_ROWS, coefficients, quality};
use crate::error::{Error, Result, ensure};
use crate::model::monomials::{Basis, MAX_TERMS};
use crate::model::{Posterior, Weights};
use crate::progress::{Meter, OnProgress, Stage};
use picogp::{LinearModel, Model, Noise, WeightPrior};

/// A prior variance that moves no digit of a weight.
const VAGUE: f64 = 1e30;
/// A weight with a larger variance, at a noise of 1, is known only through rounding errors.
const UNDETERMINED: f64 = 1e20;
/// The rounding of a scaled target, for data that a polynomial fits exactly.
const LEAST_NOISE_VARIANCE: f64 = 1e-30;
/// A smaller capacity for the usual fits, because each row costs the capacity squared.
const FEW_TERMS: usize = 11;

pub fn fit(data: &Data, degree: usize, on_progress: OnProgress) -> Result<Fitted> {
    let basis = Basis::new(data.inputs.len(), degree)?;
    ensure(
        data.len() > basis.len,
        Error::TooManyCoefficients { coefficients: basis.len, rows: data.len() },
    )?;
    if basis.len <= FEW_TERMS {
        fit_in::<FEW_TERMS>(data, basis, on_progress)
    } else {
        fit_in::<MAX_TERMS>(data, basis, on_progress)
    }
}

fn fit_in<const F: usize>(data: &Data, basis: Basis, on_progress: OnProgress) -> Result<Fitted> {
    let prior =
        WeightPrior::variances(std::array::from_fn(|i| if i < basis.len { VAGUE } else { 0.0 }));
    let mut learn = |stage, noise_variance| -> Result<_> {
        let mut model =
            LinearModel::new(basis.terms::<F>(), prior, Noise::variance(noise_variance));
        let mut meter = Meter::start(on_progress, stage, data.len());
        data.readings().inspect(|_| meter.step()).try_for_each(|(x, y)| model.observe(x, y))?;
        Ok(model)
    };
    let first = learn(Stage::FindingNoise, 1.0)?;
    let is_determined = |std_dev: &f64| std_dev * std_dev < UNDETERMINED;
    ensure(first.weights()?.std_devs().iter().all(is_determined), Error::Undetermined)?;
    let noise_variance = first.estimate_noise()?.to_variance().max(LEAST_NOISE_VARIANCE);
    let model = learn(Stage::Training, noise_variance)?;

    let accuracy = quality::or_unscored(model.leave_one_out_accuracy(data.sample(SCORED_ROWS)))?;
    let frozen = model.freeze();
    let (targets, factor) = frozen.v1_numbers();
    let weights = Weights::unpack(targets, factor, basis.len);
    Ok(Fitted {
        posterior: Posterior::Polynomial { degree: basis.degree, weights },
        noise_variance,
        accuracy,
        hyperparameters: Vec::new(),
        coefficients: coefficients::of(data, basis, &model.weights()?),
        notices: Vec::new(),
    })
}
