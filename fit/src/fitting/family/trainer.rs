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
/// Multiplications that one climb may take. Many points need little refining, and get little.
const WORK_PER_CLIMB: f64 = 5e9;
/// The step of the finite differences, in the logarithm of a parameter.
const NUDGE: f64 = 1e-5;
/// Multiples of the exact model's lengthscales, tried until one is no better.
const STRETCHES: [f64; 4] = [1.0, 4.0, 16.0, 64.0];
/// What a point must add to the bound to be worth its flash.
const PRICE_OF_A_POINT: f64 = 0.1;

/// Jitter acts as noise, so it stays small beside the real noise, within these shares of the signal.
const JITTER_BESIDE_NOISE: f64 = 0.02;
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
    /// Shuffled, with `tuning` as its start.
    sample: &'a [ScaledRow],
    tuning: &'a [ScaledRow],
    most_points: usize,
    buffers: Box<Buffers>,
}

impl Design {
    /// As a share of the signal variance.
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

    /// The points that leave no candidate unexplained, as far as there are enough.
    fn covering(&mut self, design: &Design, candidates: &[Point]) -> picogp::Result<Vec<Point>> {
        let count = self.most_points;
        let mut model = self.without_points(design)?;
        // It starts from the first. Of those far from every pick, the outermost come last and go first.
        let (first, rest) = candidates.split_at(1);
        model.place_among_up_to(
            count,
            0.0,
            first.iter().chain(rest.iter().rev()),
            &mut vec![0.0; candidates.len()],
        )?;
        Ok(model.inducing_points().to_vec())
    }

    /// On the rows that are tuned on.
    pub fn quick_misfit(&mut self, design: &Design) -> Result<Misfit> {
        self.misfit_on(design, self.tuning)
    }

    /// On the whole sample.
    pub fn misfit(&mut self, design: &Design) -> Result<Misfit> {
        self.misfit_on(design, self.sample)
    }

    fn misfit_on(&mut self, design: &Design, readings: &[ScaledRow]) -> Result<Misfit> {
        let model = self.train(design, readings.iter().copied())?;
        Ok(Misfit {
            residual: model.estimate_noise().unwrap_or(model.noise()).to_variance(),
            unexplained: unexplained(&model, readings)? / readings.len() as f64,
        })
    }

    /// The design with the best of its own points and two new placements.
    pub fn place(&mut self, design: Design) -> Result<Design> {
        let (candidates, count) =
            (placement::candidates(self.sample, self.tuning.len()), self.most_points);
        // It fails only at the edge of the precision, where the others may still serve.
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

    /// The best first design, of those with the exact model's lengthscales and with longer ones.
    /// Few points cannot follow a short lengthscale, and no climb leads away from there.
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

    /// Climbs the bound. The library has no gradient for it, so that is found by differences.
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
        Ok(Design {
            values: Values(tuner.best().map(|parameter| parameter.value).collect()),
            ..design
        })
    }
}

fn unexplained(model: &Sparse, readings: &[ScaledRow]) -> picogp::Result<f64> {
    readings.iter().map(|reading| model.unexplained_variance(reading.x)).sum()
}
