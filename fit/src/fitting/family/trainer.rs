//! Training and judging sparse models, for given hyperparameters and inducing points.

use super::placement;
use super::search::{Search, Values};
use crate::error::{Error, Result};
use crate::fitting::data::ScaledRow;
use crate::kernel::{Expression, Point};
use crate::limits::MAX_POINTS;
use crate::progress::Meter;
use picogp::{Kernel, Model, SparseBuffers, SparseGp};

const TUNING_ROWS: usize = 2000;
pub const MOST_STEPS: usize = 20;
/// The multiplications that one climb may take. A model with many points gets few steps, and also needs few.
const WORK_PER_CLIMB: f64 = 5e9;
/// The step of the finite differences, in the logarithm of a parameter.
const NUDGE: f64 = 1e-5;
/// Multiples of the exact model's lengthscales, tried until one is no better.
const STRETCHES: [f64; 4] = [1.0, 4.0, 16.0, 64.0];
/// What an inducing point must add to the variational bound to be worth its flash.
const PRICE_OF_A_POINT: f64 = 0.1;

/// The jitter's share of the noise variance. Jitter acts as noise, so it stays small beside the real noise.
const JITTER_BESIDE_NOISE: f64 = 0.02;
/// The least and the most jitter, as shares of the signal variance.
const JITTERS: [f64; 2] = [1e-13, 3e-6];

type Buffers = SparseBuffers<Expression, MAX_POINTS>;
type Sparse<'a> = SparseGp<Expression, MAX_POINTS, &'a mut Buffers>;

/// All that defines a sparse model before it sees a row.
#[derive(Clone)]
pub struct Design {
    pub values: Values,
    pub points: Vec<Point>,
    pub least_jitter: f64,
}

#[derive(Clone, Copy)]
pub struct Misfit {
    /// The variance of the residuals.
    pub residual: f64,
    /// The mean variance that the points cannot express.
    pub unexplained: f64,
}

pub struct Trainer<'a> {
    search: &'a Search<'a>,
    /// The shuffled rows. `tuning` is a prefix of them.
    sample: &'a [ScaledRow],
    tuning: &'a [ScaledRow],
    most_points: usize,
    buffers: Box<Buffers>,
}

impl Design {
    /// Returns the jitter as a share of the signal variance.
    fn jitter(&self, kernel: &Expression) -> f64 {
        let signal = kernel.eval(&Point::zeros(), &Point::zeros());
        let jitter = JITTER_BESIDE_NOISE * self.values.noise_variance() / signal;
        jitter.min(JITTERS[1]).max(self.least_jitter)
    }
}

impl<'a> Trainer<'a> {
    pub fn new(search: &'a Search, sample: &'a [ScaledRow], most_points: usize) -> Self {
        let tuning = &sample[..sample.len().min(TUNING_ROWS.max(3 * most_points))];
        Self { search, sample, tuning, most_points, buffers: bytemuck::zeroed_box() }
    }

    pub fn train(
        &mut self,
        design: &Design,
        mut readings: impl Iterator<Item = ScaledRow>,
    ) -> picogp::Result<Sparse<'_>> {
        let mut model = self.without_points(design)?;
        model.place_at(&design.points)?;
        let noise = model.noise();
        readings.try_for_each(|reading| {
            model.observe_with_noise(reading.x, reading.y, reading.under(noise).2.unwrap_or(noise))
        })?;
        Ok(model)
    }

    fn without_points(&mut self, design: &Design) -> picogp::Result<Sparse<'_>> {
        let (kernel, noise) = self.search.kernel_and_noise(&design.values)?;
        let jitter = design.jitter(&kernel);
        let mut model = SparseGp::new_in(kernel, noise, &mut self.buffers);
        model.set_jitter(jitter).map(|()| model)
    }

    /// A lower bound on the exact model's log likelihood.
    fn bound(&mut self, design: &Design) -> Option<f64> {
        let readings = self.tuning;
        let model = self.train(design, readings.iter().copied()).ok()?;
        model.variational_bound(readings.iter().map(|reading| reading.under(model.noise()))).ok()
    }

    /// Picks points that leave no candidate unexplained, as far as `most_points` allows.
    fn covering(&mut self, design: &Design, candidates: &[Point]) -> picogp::Result<Vec<Point>> {
        let count = self.most_points;
        let mut model = self.without_points(design)?;
        // Picking starts from the first candidate. Among those far from every pick, the earliest wins, so the rest are
        // reversed to put the outermost ahead.
        let (first, rest) = candidates.split_at(1);
        model.place_among_up_to(
            count,
            0.0,
            first.iter().chain(rest.iter().rev()),
            &mut vec![0.0; candidates.len()],
        )?;
        Ok(model.inducing_points().to_vec())
    }

    /// Returns the misfit on only the rows that are used for tuning.
    pub fn quick_misfit(&mut self, design: &Design) -> Result<Misfit> {
        self.misfit_on(design, self.tuning)
    }

    /// Returns the misfit on the whole sample.
    pub fn misfit(&mut self, design: &Design) -> Result<Misfit> {
        self.misfit_on(design, self.sample)
    }

    fn misfit_on(&mut self, design: &Design, readings: &[ScaledRow]) -> Result<Misfit> {
        let model = self.train(design, readings.iter().copied())?;
        let each = readings.iter().map(|reading| model.unexplained_variance(reading.x));
        Ok(Misfit {
            residual: model.estimate_noise().unwrap_or(model.noise()).to_variance(),
            unexplained: each.sum::<picogp::Result<f64>>()? / readings.len() as f64,
        })
    }

    /// Returns the design with the best of three sets of points: its own, a covering and the centres of clusters.
    pub fn place(&mut self, design: Design) -> Result<Design> {
        let (candidates, count) =
            (placement::candidates(self.sample, self.tuning.len()), self.most_points);
        // The covering fails only at the edge of the precision, where the other placements may still serve.
        let covering = self.covering(&design, &candidates).unwrap_or_default();
        let lengthscales = self.search.shortest_lengthscales(&design.values);
        let centers = placement::cluster_centers(&lengthscales, &candidates, count);
        let [first, second] = [covering, centers].map(|points| Design { points, ..design.clone() });
        let scored = [first, second, design].into_iter().filter_map(|design| {
            Some((self.bound(&design)? - PRICE_OF_A_POINT * design.points.len() as f64, design))
        });
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.ok_or(Error::NoInducingPoints)?.1)
    }

    /// Returns the best first design, from among those with the exact model's lengthscales and with longer ones. A few
    /// points cannot follow a short lengthscale, and no climb finds its way out of such a start.
    pub fn first_design(&mut self, exact: &Values) -> Result<Design> {
        let mut best: Option<(f64, Design)> = None;
        for stretch in STRETCHES {
            let values = self.search.stretched(exact, stretch);
            let mut design =
                self.place(Design { values, points: Vec::new(), least_jitter: JITTERS[0] })?;
            let Misfit { residual, unexplained } = self.quick_misfit(&design)?;
            design.values = self.search.with_noise(&design.values, residual + unexplained);
            let bound = self.bound(&design).unwrap_or(f64::NEG_INFINITY);
            if best.as_ref().is_some_and(|(best, _)| *best >= bound) {
                break;
            }
            best = Some((bound, design));
        }
        Ok(best.ok_or(Error::NoInducingPoints)?.1)
    }

    /// Tunes the hyperparameters to raise the variational bound. The library has no gradient for the bound, so this
    /// takes finite differences.
    pub fn refine(&mut self, mut design: Design, meter: &mut Meter) -> Result<Design> {
        let free: Vec<_> = self.search.free_values().collect();
        let [parameters, rows, points] =
            [free.len(), self.tuning.len(), design.points.len()].map(|count| count as f64);
        let steps = MOST_STEPS.min(
            (WORK_PER_CLIMB / ((parameters + 1.0) * rows * points * (points + 50.0))) as usize,
        );
        if steps < 2 {
            return Ok(design);
        }
        let mut tuner = self.search.tuner(&design.values, steps)?;
        let mut objective = |values: &[f64], gradient: &mut [f64]| {
            meter.step();
            design.values.0.copy_from_slice(values);
            let here = self.bound(&design)?;
            for &index in &free {
                design.values.0[index] *= libm::exp(NUDGE);
                gradient[index] = (self.bound(&design)? - here) / NUDGE;
                design.values.0[index] = values[index];
            }
            Some(here)
        };
        while tuner.step_with(&mut objective).is_none() {}
        Ok(Design { values: Values::best_of(&tuner), ..design })
    }
}
