//! Tuning and training the exact model.

use super::search::{Search, Values};
use super::trainer::Design;
use super::{FitTask, Fitted, predict_all};
use crate::error::{Error, Result};
use crate::fitting::data::{Data, ScaledRow};
use crate::fitting::folds::cross_predict;
use crate::kernel::Expression;
use crate::limits::MAX_POINTS;
use crate::model::{Posterior, StoredKernel};
use crate::progress::{Meter, OnProgress, Stage};
use bytemuck::zeroed_box;
use picogp::tune::Workspace;
use picogp::{Accuracy, Buffers, Gp, Model};

/// Every start is climbed on at most this many rows, since the cost of a step is the cube of their number.
const SCOUTING_ROWS: usize = 200;
/// A kernel with a trend is only one of many candidates, so its starts are climbed on this many rows for each input.
const QUICK_SCOUTING_ROWS: usize = 50;
const SCOUTING_STEPS: usize = 60;
/// The best start is then climbed on at least this many rows, if the table has that many.
const FINAL_ROWS: usize = 320;
const FINAL_STEPS: usize = 50;

type ExactBuffers = Buffers<Expression, MAX_POINTS>;
type Exact<'a> = Gp<Expression, MAX_POINTS, &'a mut ExactBuffers>;

pub fn fit(task: FitTask, search: &Search, on_progress: OnProgress) -> Result<(Posterior, Fitted)> {
    let data = task.data;
    let values = match task.leading_design() {
        Some(design) => design.values,
        None => tune(data, search, data.len(), on_progress)?.values,
    };
    let mut buffers = zeroed_box();
    let held_out = cross_predict(task.folds, data, |learnt, queries| {
        predict_all(&train(search, &values, learnt, &mut buffers)?, queries)
    });
    let gp = train(search, &values, &Vec::from_iter(data.readings()), &mut buffers)?;
    let posterior = Posterior::Exact {
        kernel: StoredKernel::new(search.formula, gp.process()),
        points: data.readings().map(|reading| data.unpadded(&reading.x)).collect(),
        targets: data.targets().collect(),
        noise_shares: data.noise_shares.clone(),
    };
    let fitted = Fitted {
        noise_variance: values.noise_variance(),
        left_out: gp.leave_one_out().map(Some).collect(),
        held_out,
        parameters: search.describe(gp.process()),
        design: Some(Design { values, points: Vec::new(), least_jitter: 0.0 }),
        ..Fitted::default()
    };
    Ok((posterior, fitted))
}

fn train<'a>(
    search: &Search,
    values: &Values,
    readings: &[ScaledRow],
    buffers: &'a mut ExactBuffers,
) -> Result<Exact<'a>> {
    let (kernel, noise) = search.kernel_and_noise(values)?;
    let mut gp = Gp::new_in(kernel, noise, buffers);
    gp.observe_all(readings.iter().map(|reading| reading.under(noise)))?;
    Ok(gp)
}

/// The most likely hyperparameters for a sample of at least `rows` rows.
pub fn tune(data: &Data, search: &Search, rows: usize, on_progress: OnProgress) -> Result<Top> {
    let sample = data.sample(rows.max(FINAL_ROWS));
    let starts = search.starts()?;
    let mut climber = Climber {
        search,
        buffers: zeroed_box(),
        workspace: zeroed_box(),
        meter: Meter::start(
            on_progress,
            Stage::Tuning,
            starts.len() * SCOUTING_STEPS + FINAL_STEPS,
        ),
    };
    let most_scouted =
        if search.has_trend { QUICK_SCOUTING_ROWS * data.inputs.len() } else { SCOUTING_ROWS };
    let scouted = &sample[..sample.len().min(most_scouted).min(SCOUTING_ROWS)];
    // A start that cannot be evaluated is skipped.
    let tops = starts.iter().filter_map(|start| climber.climb(start, scouted, SCOUTING_STEPS).ok());
    let best = tops
        .reduce(|best, top| if top.log_likelihood > best.log_likelihood { top } else { best })
        .ok_or(Error::UnusableKernel)?;
    climber.climb(&best.values, &sample, FINAL_STEPS)
}

/// The hyperparameters at which a climb of the likelihood ends, and how well they do.
pub struct Top {
    pub values: Values,
    log_likelihood: f64,
    /// The leave-one-out accuracy on the rows of the climb.
    pub accuracy: Accuracy<f64>,
}

struct Climber<'a> {
    search: &'a Search<'a>,
    buffers: Box<ExactBuffers>,
    workspace: Box<Workspace<f64, MAX_POINTS>>,
    meter: Meter<'a>,
}

impl Climber<'_> {
    fn climb(&mut self, start: &Values, readings: &[ScaledRow], steps: usize) -> Result<Top> {
        let end = self.meter.done() + steps;
        let mut tuner = self.search.tuner(start, steps)?;
        if readings.iter().all(|reading| reading.noise_share == 1.0) {
            let mut gp = train(self.search, start, readings, &mut self.buffers)?;
            while tuner.step(&mut gp, &mut self.workspace)?.is_none() {
                self.meter.step();
            }
        } else {
            while tuner
                .step_with(|values, gradient| self.with_shares(values, readings, gradient))
                .is_none()
            {
                self.meter.step();
            }
        }
        self.meter.skip_to(end);
        let values = Values::best_of(&tuner);
        let gp = train(self.search, &values, readings, &mut self.buffers)?;
        Ok(Top {
            values,
            log_likelihood: gp.log_marginal_likelihood(),
            accuracy: gp.leave_one_out_accuracy()?,
        })
    }

    /// Returns the log likelihood and fills in its gradient, where each row's noise is its own share of the model's and
    /// moves with it. The library's gradient holds such noises fixed.
    fn with_shares(
        &mut self,
        values: &[f64],
        readings: &[ScaledRow],
        gradient: &mut [f64],
    ) -> Option<f64> {
        let gp = train(self.search, &Values(values.into()), readings, &mut self.buffers).ok()?;
        gp.log_marginal_likelihood_gradient(gradient).ok()?;
        // ½ Σ σᵢ²(αᵢ² − pᵢ), where αᵢ is a left-out error over its variance 1/pᵢ.
        let by_noise = gp.leave_one_out().zip(readings).map(|(left_out, reading)| {
            let variance = left_out.observed_variance();
            0.5 * left_out.noise_variance / variance
                * ((reading.y - left_out.mean).powi(2) / variance - 1.0)
        });
        *gradient.last_mut()? = by_noise.sum();
        Some(gp.log_marginal_likelihood())
    }
}
