//! Least squares, as the weight view under a vague prior.

use super::{FitTask, Fitted, Polynomial, coefficients, fleet, predict_all};
use crate::error::{Error, Result, ensure};
use crate::fitting::data::ScaledRow;
use crate::fitting::folds::cross_predict;
use crate::model::basis::{Basis, MAX_TERMS};
use crate::model::{Posterior, Weights};
use crate::progress::{Meter, OnProgress, Stage};
use picogp::{LinearModel, Model, Noise, WeightPrior};

/// A prior variance so large that it moves no digit of a weight.
const VAGUE: f64 = 1e30;
/// A weight with a larger variance, at a noise of 1, is known only through rounding errors.
const UNDETERMINED: f64 = 1e20;
/// The least noise variance, for data that a polynomial fits exactly. It is about the rounding of a scaled target.
const LEAST_NOISE_VARIANCE: f64 = 1e-30;
/// Smaller capacities for the usual fits, because each row costs the capacity squared.
const FEW_TERMS: usize = 10;
const MORE_TERMS: usize = 21;

pub fn fit(
    task: FitTask,
    degree: usize,
    within_levels: bool,
    on_progress: OnProgress,
) -> Result<(Posterior, Fitted)> {
    let basis = Basis::monomials(task.data.inputs.len(), degree)?;
    let has_levels = |powers: &Vec<i32>| {
        powers
            .iter()
            .zip(&task.set_points.levels)
            .all(|(&power, levels)| (power as usize) < levels.len())
    };
    let is_free: Vec<_> =
        basis.exponents().iter().map(|powers| !within_levels || has_levels(powers)).collect();
    let (weights, fitted) = match basis.len {
        ..=FEW_TERMS => fit_in::<FEW_TERMS>(task, &basis, &is_free, on_progress),
        len if len <= MORE_TERMS => fit_in::<MORE_TERMS>(task, &basis, &is_free, on_progress),
        _ => fit_in::<MAX_TERMS>(task, &basis, &is_free, on_progress),
    }?;
    Ok((Posterior::Polynomial { degree, waves: None, weights }, fitted))
}

fn fit_in<const F: usize>(
    task: FitTask,
    basis: &Basis,
    is_free: &[bool],
    on_progress: OnProgress,
) -> Result<(Weights, Fitted)> {
    let (model, fitted) = match &task.data.units {
        Some(units) => fleet::fit::<F>(task.data, units, basis, is_free),
        None => least_squares(task, basis, is_free, on_progress),
    }?;
    let parameters = coefficients::of(task.data, basis, is_free, &model.weights()?);
    let frozen = model.freeze();
    let (targets, factor) = frozen.v1_numbers();
    Ok((Weights::unpack(targets, factor, basis.len), Fitted { parameters, ..fitted }))
}

fn least_squares<'a, const F: usize>(
    task: FitTask,
    basis: &'a Basis,
    is_free: &[bool],
    on_progress: OnProgress,
) -> Result<(Polynomial<'a, F>, Fitted)> {
    let (data, coefficients) = (task.data, is_free.iter().filter(|&&is_free| is_free).count());
    let needed = coefficients + usize::from(data.known_noise.is_none());
    ensure(data.len() >= needed, Error::TooManyCoefficients { coefficients, rows: data.len() })?;
    let prior = WeightPrior::variances(std::array::from_fn(|i| {
        if is_free.get(i) == Some(&true) { VAGUE } else { 0.0 }
    }));
    let learn =
        |noise_variance, readings: &mut dyn Iterator<Item = ScaledRow>| -> Result<Polynomial<F>> {
            let noise = Noise::variance(noise_variance).checked()?;
            let mut model = LinearModel::new(basis.terms(), prior, noise);
            for (x, y, own_noise) in readings.map(|reading| reading.under(noise)) {
                match own_noise {
                    Some(own) => model.observe_with_noise(x, y, own)?,
                    None => model.observe(x, y)?,
                }
            }
            Ok(model)
        };
    let mut learn_all = |stage, noise_variance| {
        let mut meter = Meter::start(on_progress, stage, data.len());
        learn(noise_variance, &mut data.readings().inspect(|_| meter.step()))
    };

    let first = learn_all(Stage::FindingNoise, 1.0)?;
    let is_determined = |std_dev: &f64| std_dev * std_dev < UNDETERMINED;
    ensure(first.weights()?.std_devs().iter().all(is_determined), Error::Undetermined)?;
    let estimate = first.estimate_noise().map_or(0.0, Noise::to_variance);
    let given = task.leader.map(|leader| leader.noise_variance).or(data.known_noise);
    let noise_variance = given.unwrap_or(estimate).max(LEAST_NOISE_VARIANCE);
    let model = learn_all(Stage::Training, noise_variance)?;

    let readings = data.readings().map(|reading| reading.under(model.noise()));
    let fitted = Fitted {
        noise_variance,
        residual_squares: Some(estimate * (data.len() - coefficients) as f64),
        left_out: model.leave_one_out(readings).map(Result::ok).collect(),
        held_out: cross_predict(task.folds, data, |learnt, queries| {
            predict_all(&learn(noise_variance, &mut learnt.iter().copied())?, queries)
        }),

        ..Fitted::default()
    };
    Ok((model, fitted))
}
