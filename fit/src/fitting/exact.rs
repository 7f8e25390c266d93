//! Tuning and training the exact model.

use super::Fitted;
use super::data::{Data, Reading};
use super::search::{Search, Values};
use crate::error::{Error, Result};
use crate::kernel::{Expression, Formula};
use crate::limits::MAX_POINTS;
use crate::model::{Posterior, StoredKernel};
use crate::progress::{Meter, OnProgress, Stage};
use bytemuck::zeroed_box;
use picogp::tune::Workspace;
use picogp::{Accuracy, Buffers, Gp, Model};

/// Every start is climbed on this many rows, since a step costs their number cubed.
const SCOUTING_ROWS: usize = 200;
const SCOUTING_STEPS: usize = 60;
/// The best is then climbed on at least this many, if there are that many.
const FINAL_ROWS: usize = 320;
const FINAL_STEPS: usize = 50;

type ExactBuffers = Buffers<Expression, MAX_POINTS>;

pub fn fit(data: &Data, formula: &Formula, on_progress: OnProgress) -> Result<Fitted> {
    let search = Search::new(data, formula);
    let (kernel, noise) =
        search.kernel_and_noise(&tune(data, &search, data.len(), on_progress)?.values)?;
    let mut buffers: Box<ExactBuffers> = zeroed_box();
    let mut gp = Gp::new_in(kernel.clone(), noise, &mut buffers);
    gp.observe_all(data.readings())?;
    let (points, targets) = data.readings().map(|(x, y)| (data.unpadded(&x), y)).unzip();
    Ok(Fitted {
        posterior: Posterior::Exact {
            kernel: StoredKernel::new(formula, &kernel),
            points,
            targets,
        },
        noise_variance: noise.to_variance(),
        accuracy: gp.leave_one_out_accuracy()?,
        hyperparameters: search.describe(&kernel),
        coefficients: Vec::new(),
        notices: Vec::new(),
    })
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
    let scouted = &sample[..sample.len().min(SCOUTING_ROWS)];
    // A start that cannot be evaluated only drops out.
    let tops = starts.iter().filter_map(|start| climber.climb(start, scouted, SCOUTING_STEPS).ok());
    let best = tops
        .reduce(|best, top| if top.log_likelihood > best.log_likelihood { top } else { best })
        .ok_or(Error::UnusableKernel)?;
    climber.climb(&best.values, &sample, FINAL_STEPS)
}

/// Where a climb ends.
pub struct Top {
    pub values: Values,
    log_likelihood: f64,
    /// By leave-one-out, on the rows that it climbed on.
    pub accuracy: Accuracy<f64>,
}

struct Climber<'a> {
    search: &'a Search<'a>,
    buffers: Box<ExactBuffers>,
    workspace: Box<Workspace<f64, MAX_POINTS>>,
    meter: Meter<'a>,
}

impl Climber<'_> {
    fn climb(&mut self, start: &Values, readings: &[Reading], steps: usize) -> Result<Top> {
        let end = self.meter.done() + steps;
        let (kernel, noise) = self.search.kernel_and_noise(start)?;
        let mut gp = Gp::new_in(kernel, noise, &mut self.buffers);
        gp.observe_all(readings.iter().copied())?;
        let mut tuner = self.search.tuner(start, steps)?;
        while tuner.step(&mut gp, &mut self.workspace)?.is_none() {
            self.meter.step();
        }
        self.meter.skip_to(end);
        Ok(Top {
            values: Values(gp.parameters().map(|parameter| parameter.value).collect()),
            log_likelihood: gp.log_marginal_likelihood(),
            accuracy: gp.leave_one_out_accuracy()?,
        })
    }
}
