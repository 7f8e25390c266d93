//! Tuning the sparse model on a sample, and training it on every row.

use super::data::{Data, Reading};
use super::search::{Search, Values};
use super::{Fitted, exact, leave_one_out, placement, progress};
use crate::kernel::{Expression, Formula, Point};
use crate::limits::MAX_POINTS;
use crate::model::{Posterior, StoredKernel, Triangle, Weights};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressIterator};
use picogp::{Accuracy, Kernel, Model, Predict, SparseBuffers, SparseGp};

const TUNING_ROWS: usize = 2000;
/// Placing and tuning depend on each other, so they take turns.
const ROUNDS: usize = 2;
const STEPS_PER_ROUND: usize = 20;
/// Multiplications that one round may take. Many points need little refining, and get little.
const WORK_PER_ROUND: f64 = 5e9;
/// The step of the finite differences, in the logarithm of a parameter.
const NUDGE: f64 = 1e-5;

/// Jitter acts as noise, so it must stay small beside the real noise. It is the least that holds in
/// `f32`, unless that would widen the error bars of a precise sensor.
const JITTER_BESIDE_NOISE: f64 = 0.05;
const JITTERS: [f64; 2] = [1e-13, 3e-6];

type Buffers = SparseBuffers<Expression, MAX_POINTS>;
type Sparse<'a> = SparseGp<Expression, MAX_POINTS, &'a mut Buffers>;

pub fn fit(data: &Data, formula: &Formula, most_points: usize) -> Result<Fitted> {
    let search = Search::new(data, formula);
    let mut values = exact::tune(data, &search, most_points)?;
    let sample = data.sample(leave_one_out::ROWS);
    let tuning = &sample[..sample.len().min(TUNING_ROWS.max(3 * most_points))];
    let mut trainer = Trainer { search: &search, buffers: Box::default() };

    let bar = progress::bar("tuning the sparse model", ROUNDS * STEPS_PER_ROUND);
    let mut points = Vec::new();
    for _ in 0..ROUNDS {
        points = trainer.place(&values, points, most_points, &sample, tuning)?;
        values = trainer.refine(&values, &points, tuning, &bar)?;
    }
    points = trainer.place(&values, points, most_points, &sample, tuning)?;
    // A prediction adds the unexplained variance itself, so the noise must not count it again.
    let (residual, unexplained) = trainer.misfit(&values, &points, &sample)?;
    values = search.with_noise(&values, (residual - unexplained).max(residual / 2.0));
    drop(bar);

    let readings = data.readings().progress_with(progress::bar("training", data.len()));
    let model = trainer.train(&values, &points, readings)?;
    let mut accuracy = Accuracy::new();
    for (x, y) in sample {
        leave_one_out::add(
            &mut accuracy,
            model.try_predict(x)?,
            model.unexplained_variance(x)?,
            y,
        )?;
    }
    let frozen = model.freeze();
    let [kernel_factor, targets, factor] = frozen.v1_numbers();
    Ok(Fitted {
        posterior: Posterior::Sparse {
            kernel: StoredKernel::new(formula, model.process()),
            points: points.iter().map(|point| data.unpadded(point)).collect(),
            kernel_factor: Triangle::unpack(kernel_factor, points.len()),
            weights: Weights::unpack(targets, factor, points.len()),
        },
        noise_variance: values.noise_variance(),
        accuracy,
        details: search.describe(model.process()),
    })
}

fn signal_variance(kernel: &Expression) -> f64 {
    kernel.eval(&Point::zeros(), &Point::zeros())
}

/// As a share of the signal variance.
fn jitter(kernel: &Expression, noise_variance: f64) -> f64 {
    (JITTER_BESIDE_NOISE * noise_variance / signal_variance(kernel)).clamp(JITTERS[0], JITTERS[1])
}

fn unexplained(model: &Sparse, readings: &[Reading]) -> picogp::Result<f64> {
    readings.iter().map(|(x, _)| model.unexplained_variance(x)).sum()
}

struct Trainer<'a> {
    search: &'a Search<'a>,
    buffers: Box<Buffers>,
}

impl Trainer<'_> {
    fn train(
        &mut self,
        values: &Values,
        points: &[Point],
        mut readings: impl Iterator<Item = Reading>,
    ) -> picogp::Result<Sparse<'_>> {
        let (kernel, noise) = self.search.kernel_and_noise(values)?;
        let jitter = jitter(&kernel, noise.to_variance());
        let mut model = SparseGp::new_in(kernel, noise, &mut self.buffers);
        model.set_jitter(jitter)?;
        model.place_at(points)?;
        readings.try_for_each(|(x, y)| model.observe(x, y))?;
        Ok(model)
    }

    /// Titsias's lower bound on the exact model's log likelihood.
    fn bound(&mut self, values: &Values, points: &[Point], readings: &[Reading]) -> Option<f64> {
        let model = self.train(values, points, readings.iter().copied()).ok()?;
        let trace = unexplained(&model, readings).ok()?;
        Some(model.log_marginal_likelihood() - 0.5 * trace / values.noise_variance())
    }

    /// The variance of the residuals, and the mean variance that the points cannot express.
    fn misfit(
        &mut self,
        values: &Values,
        points: &[Point],
        readings: &[Reading],
    ) -> Result<(f64, f64)> {
        let model = self.train(values, points, readings.iter().copied())?;
        let residual = model.estimate_noise().unwrap_or(model.noise()).to_variance();
        Ok((residual, unexplained(&model, readings)? / readings.len() as f64))
    }

    /// The best by the bound of the `current` points and two new placements.
    fn place(
        &mut self,
        values: &Values,
        current: Vec<Point>,
        count: usize,
        sample: &[Reading],
        tuning: &[Reading],
    ) -> Result<Vec<Point>> {
        let (kernel, noise) = self.search.kernel_and_noise(values)?;
        let candidates = placement::candidates(sample, tuning.len());
        let jitter = jitter(&kernel, noise.to_variance()) * signal_variance(&kernel);
        // It fails only at the edge of the precision, where the others may still serve.
        let covering = placement::covering(&kernel, jitter, &candidates, count).unwrap_or_default();
        let centers = placement::cluster_centers(
            &self.search.shortest_lengthscales(values),
            &candidates,
            count,
        );
        let scored = [covering, centers, current]
            .into_iter()
            .filter_map(|points| Some((self.bound(values, &points, tuning)?, points)));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.context("no inducing points suit this kernel: try a simpler one")?.1)
    }

    /// Climbs the bound. The library has no gradient for it, so that is found by differences.
    fn refine(
        &mut self,
        start: &Values,
        points: &[Point],
        readings: &[Reading],
        bar: &ProgressBar,
    ) -> Result<Values> {
        let (residual, unexplained) = self.misfit(start, points, readings)?;
        let start = self.search.with_noise(start, residual + unexplained);
        let work_per_step =
            (start.0.len() + 1) * readings.len() * points.len() * (points.len() + 50);
        let steps = STEPS_PER_ROUND.min((WORK_PER_ROUND / work_per_step as f64) as usize);
        if steps < 2 {
            return Ok(start);
        }
        let mut tuner = self.search.tuner(&start, steps)?;
        let mut objective = |values: &[f64], gradient: &mut [f64]| {
            bar.inc(1);
            let here = self.bound(&Values(values.to_vec()), points, readings)?;
            for (index, slope) in gradient.iter_mut().enumerate() {
                let mut nudged = Values(values.to_vec());
                nudged.0[index] *= NUDGE.exp();
                *slope = (self.bound(&nudged, points, readings)? - here) / NUDGE;
            }
            Some(here)
        };
        while tuner.step_with(&mut objective).is_none() {}
        Ok(Values(tuner.best().map(|parameter| parameter.value).collect()))
    }
}
