//! Tuning the sparse model on a sample, and training it on every row.

use super::search::{Search, Values};
use super::trainer::{Design, MOST_STEPS, Misfit, Trainer};
use super::{FitTask, Fitted, exact, predict_all};
use crate::error::Result;
use crate::fitting::data::Data;
use crate::fitting::folds::cross_predict;
use crate::model::{Posterior, StoredKernel};
use crate::notice::Notice;
use crate::progress::{Meter, OnProgress, Stage};
use crate::statistics::root_mean_square;
use picogp::Model;

/// The rows from which the noise is set. More would not move it.
const NOISE_ROWS: usize = 20_000;
/// The rounds of placing the points and tuning the kernel. Each depends on the other, so they take turns.
const ROUNDS: usize = 2;
/// Jitters that hold in `f32`, the safest first.
const F32_JITTERS: [f64; 2] = [3e-6, 1e-6];
/// An error this many times the exact model's is blamed on too few points.
const CLEARLY_WORSE: f64 = 1.5;

pub fn fit(
    task: FitTask,
    search: &Search,
    most_points: usize,
    on_progress: OnProgress,
) -> Result<(Posterior, Fitted)> {
    let data = task.data;
    let sample = data.sample(NOISE_ROWS);
    let mut trainer = Trainer::new(search, &sample, most_points);
    let (design, exact) = match task.leading_design() {
        Some(design) => (design, None),
        None => {
            let exact = exact::tune(data, search, most_points, on_progress)?;
            (tune(search, &mut trainer, &exact.values, on_progress)?, Some(exact))
        }
    };
    let held_out = cross_predict(task.folds, data, |learnt, queries| {
        predict_all(&trainer.train(&design, learnt.iter().copied())?, queries)
    });

    let mut meter = Meter::start(on_progress, Stage::Training, data.len());
    let model = trainer.train(&design, data.readings().inspect(|_| meter.step()))?;
    let mut meter = Meter::start(on_progress, Stage::Checking, data.len());
    let readings =
        data.readings().inspect(|_| meter.step()).map(|reading| reading.under(model.noise()));
    let left_out: Vec<_> = model.leave_one_out(readings).map(Result::ok).collect();

    let rmse = root_mean_square(data.residuals(&left_out).map(|it| it.error()));

    let kernel = StoredKernel::new(search.formula, model.process());
    let posterior = Posterior::sparse(kernel, &model, data.inputs.len());
    let fitted = Fitted {
        noise_variance: design.values.noise_variance(),
        left_out,
        held_out,
        parameters: search.describe(model.process()),
        notices: Vec::from_iter(
            exact.and_then(|exact| too_few_points(data, rmse, &exact, most_points)),
        ),
        design: Some(design),
        ..Fitted::default()
    };
    Ok((posterior, fitted))
}

/// Returns a notice if the sparse model's `rmse` is clearly worse than the `exact` model's.
fn too_few_points(data: &Data, rmse: f64, exact: &exact::Top, points: usize) -> Option<Notice> {
    let exact_rmse = exact.accuracy.rmse().unwrap_or(f64::INFINITY);
    (rmse > CLEARLY_WORSE * exact_rmse.max(exact.values.noise_variance().sqrt())).then(|| {
        Notice::TooFewPoints {
            points,
            exact_rows: exact.accuracy.count() as usize,
            exact_rmse: exact_rmse * data.target.stretch(data.target.at(0.5)),
        }
    })
}

fn tune(
    search: &Search,
    trainer: &mut Trainer,
    exact: &Values,
    on_progress: OnProgress,
) -> Result<Design> {
    let mut meter = Meter::start(on_progress, Stage::TuningSparse, ROUNDS * MOST_STEPS);
    let mut design = trainer.first_design(exact)?;
    for _ in 0..ROUNDS {
        design = trainer.refine(design, &mut meter)?;
        design = trainer.place(design)?;
    }
    design = ready_for_f32(trainer, design)?;
    // A prediction adds the unexplained variance itself, so the noise must not count it again.
    let Misfit { residual, unexplained } = trainer.misfit(&design)?;
    design.values = search.with_noise(&design.values, (residual - unexplained).max(residual / 2.0));
    Ok(design)
}

/// Raises the jitter to what `f32` needs, unless that would spoil the fit of a precise sensor.
fn ready_for_f32(trainer: &mut Trainer, design: Design) -> Result<Design> {
    let before = trainer.quick_misfit(&design)?;
    for least_jitter in F32_JITTERS {
        let other = trainer.place(Design { least_jitter, ..design.clone() })?;
        let after = trainer.quick_misfit(&other)?;
        let is_as_accurate = after.residual <= 1.03 * before.residual;
        if is_as_accurate && after.unexplained <= before.unexplained + 0.3 * before.residual {
            return Ok(other);
        }
    }
    Ok(design)
}
