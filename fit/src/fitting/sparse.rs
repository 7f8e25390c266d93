//! Tuning the sparse model on a sample, and training it on every row.

use super::data::Data;
use super::search::{Search, Values};
use super::trainer::{Design, MOST_STEPS, Misfit, Trainer};
use super::{Fitted, SCORED_ROWS, exact, quality};
use crate::error::Result;
use crate::kernel::Formula;
use crate::limits::MAX_POINTS;
use crate::model::{Posterior, StoredKernel, Triangle, Weights};
use crate::notice::Notice;
use crate::progress::{Meter, OnProgress, Stage};
use picogp::frozen::FrozenSparse;

/// Placing and tuning depend on each other, so they take turns.
const ROUNDS: usize = 2;
/// Jitters that hold in `f32`, the safest first.
const F32_JITTERS: [f64; 2] = [3e-6, 1e-6];
/// An error this many times the exact model's is blamed on too few points.
const CLEARLY_WORSE: f64 = 1.5;

pub fn fit(
    data: &Data,
    formula: &Formula,
    most_points: usize,
    on_progress: OnProgress,
) -> Result<Fitted> {
    let search = Search::new(data, formula);
    let exact = exact::tune(data, &search, most_points, on_progress)?;
    let exact_noise = exact.values.noise_variance().sqrt();
    let sample = data.sample(SCORED_ROWS);
    let mut trainer = Trainer::new(&search, &sample, most_points);
    let design = tune(&search, &mut trainer, &exact.values, on_progress)?;

    let mut meter = Meter::start(on_progress, Stage::Training, data.len());
    let model = trainer.train(&design, data.readings().inspect(|_| meter.step()))?;
    let accuracy = quality::or_unscored(model.leave_one_out_accuracy(&sample))?;
    let (points, mut notices) = (design.points.len(), Vec::new());
    if let (Some(rmse), Some(exact_rmse)) = (accuracy.rmse(), exact.accuracy.rmse())
        && rmse > CLEARLY_WORSE * exact_rmse.max(exact_noise)
    {
        notices.push(Notice::TooFewPoints {
            points: most_points,
            exact_rows: exact.accuracy.count() as usize,
            exact_rmse: exact_rmse * data.target.scale,
        });
    }

    let mut frozen: Box<FrozenSparse<_, MAX_POINTS>> = bytemuck::zeroed_box();
    model.freeze_into(&mut frozen);
    let (kernel_factor, targets, factor) = frozen.v1_numbers();
    Ok(Fitted {
        posterior: Posterior::Sparse {
            kernel: StoredKernel::new(formula, model.process()),
            points: design.points.iter().map(|point| data.unpadded(point)).collect(),
            kernel_factor: Triangle::unpack(kernel_factor, points),
            weights: Weights::unpack(targets, factor, points),
        },
        noise_variance: design.values.noise_variance(),
        accuracy,
        hyperparameters: search.describe(model.process()),
        coefficients: Vec::new(),
        notices,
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
