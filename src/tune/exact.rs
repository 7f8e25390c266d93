//! Tuning a model of the kernel view.

use super::tuner::{AccurateRange, Evaluation};
use super::{Report, Tuner, Workspace};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Hyperparameters, Process};
use crate::linalg::{add_multiple, front_mut};
use crate::model::Model;
use crate::model::exact::{Buffers, ExactGp, Resolution, WhenFull};
use crate::scalar::{Real, least_accurate_noise, real};
use core::borrow::BorrowMut;

/// The headroom below which a barrier pushes the search back, so that it slides along the limit of the accurate range
/// and does not run into it. An optimum closer to the limit than this is moved a little.
///
/// Headroom is the logarithm of the ratio of the hardest variance to resolve to the least that is accurate.
const BARRIER_WIDTH: f64 = 0.25;

impl<T: Real, const C: usize> Tuner<T, C> {
    /// Tries one set of values, in O(N³), and gives it to the model if it is better than the model's
    /// own. Returns a report once the search is over.
    ///
    /// The search stays where the scalar is accurate, so that the model goes on learning: the noise variance is at
    /// least 1e-4 of the prior variance in `f32`, and 2e-13 of it in `f64`. If that limit holds the search back, the
    /// report says [`Stop::PrecisionLimit`](super::Stop::PrecisionLimit). A start with less noise is given more, which
    /// may lower the likelihood. If the noise is zero, or is fixed or bounded below the limit, the search instead keeps
    /// that share of each reading's variance unexplained by the other readings, or about as much as at the start.
    ///
    /// The model may predict between steps. If it learns between them it comes to no harm, but the
    /// search may stop early.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] if the model is empty, [`Error::WrongParameterCount`] if the tuner
    /// was made for another model.
    pub fn step<P, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>>(
        &mut self,
        model: &mut ExactGp<P, N, W, S>,
        workspace: &mut Workspace<T, N>,
    ) -> Result<Option<Report<T>>>
    where
        P: Process<Scalar = T, Kernel: Hyperparameters>,
    {
        model.check_count(self.count)?;
        ensure(!model.is_empty(), Error::NotEnoughData)?;
        if self.is_starting_a_climb()
            && let Ok(start) = model.trial(self.trial_values().into_iter().take(self.count))
            && let least = model.least_noise(&start.kernel)
            && start.noise.to_variance() <= least
        {
            self.start_last_from(least * real::<T>(BARRIER_WIDTH).exp());
        }
        let (mut range, is_free) = (self.range, self.free_parameters());
        let report = self.advance(|values, gradient| {
            evaluate(model, workspace, values, gradient, &mut range, &is_free)
        });
        self.range = range;
        Ok(report.map(|report| Report {
            log_marginal_likelihood: model.log_marginal_likelihood(),
            ..report
        }))
    }

    /// Takes [steps](Self::step) until the search is over.
    ///
    /// # Errors
    /// Those of [`step`](Self::step).
    pub fn run<P, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>>(
        &mut self,
        model: &mut ExactGp<P, N, W, S>,
        workspace: &mut Workspace<T, N>,
    ) -> Result<Report<T>>
    where
        P: Process<Scalar = T, Kernel: Hyperparameters>,
    {
        loop {
            if let Some(report) = self.step(model, workspace)? {
                return Ok(report);
            }
        }
    }
}

/// Evaluates one trial, if it is in range, and gives it to the model if it is better.
fn evaluate<T: Real, P, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>, const C: usize>(
    model: &mut ExactGp<P, N, W, S>,
    workspace: &mut Workspace<T, N>,
    values: &[T],
    gradient: &mut [T],
    range: &mut Option<AccurateRange<T>>,
    is_free: &[bool; C],
) -> Option<Evaluation<T>>
where
    P: Process<Scalar = T, Kernel: Hyperparameters>,
{
    let trial = model.trial(values.iter().copied()).ok()?;
    model.solve(&trial, workspace).ok()?;
    let solution = &workspace.0;
    let AccurateRange { with_noise, allowance } = *range.get_or_insert_with(|| {
        let with_noise = trial.noise.to_variance() > model.least_noise(&trial.kernel);
        let Resolution { headroom, .. } = model.resolution(&trial, solution, with_noise);
        let allowance =
            if headroom > T::ZERO { T::ZERO } else { real::<T>(BARRIER_WIDTH / 2.0) - headroom };
        AccurateRange { with_noise, allowance }
    });
    let is_in_range = |resolution: Resolution<T>| resolution.headroom + allowance > T::ZERO;
    let resolution = model.resolution(&trial, solution, with_noise);
    if !is_in_range(resolution) {
        return None;
    }

    let value = solution.log_marginal_likelihood();
    model.gradient(&trial.kernel, trial.noise, solution, gradient);
    let (penalty, push) = barrier(resolution.headroom + allowance, model.len());
    let mut pushes = [T::ZERO; C];
    if push > T::ZERO {
        model.add_headroom_gradient(
            &trial,
            solution,
            resolution,
            push,
            front_mut(&mut pushes, gradient.len()),
        );
        add_multiple(gradient, T::ONE, &pushes);
    }
    let is_limited = pushes.iter().zip(is_free).any(|(&push, &is_free)| is_free && push != T::ZERO);

    let own = || model.resolution(&model.current(), &model.buffers().solution, with_noise);
    if value > model.log_marginal_likelihood() || !is_in_range(own()) {
        model.adopt(&trial, workspace);
    }
    // Each pivot is off by about ε times the prior variance, so its logarithm is off by that error over the pivot.
    let by_pivot = T::EPSILON / (least_accurate_noise(T::ONE) * resolution.headroom.exp());
    let rounding = Evaluation::of(value).rounding + by_pivot * T::from_count(model.len());
    Some(Evaluation { value, penalty, is_limited, rounding })
}

/// Returns a penalty, and how much it falls per unit of headroom. The penalty starts smoothly from zero and is infinite
/// where the headroom ends. Less noise gains at most ½ for each reading, and the penalty balances that gain at a
/// headroom of 0.58 of the barrier's width.
fn barrier<T: Real>(headroom: T, readings: usize) -> (T, T) {
    let (width, strength) = (real::<T>(BARRIER_WIDTH), T::from_count(readings) * real(0.25));
    let (depth, headroom) = ((width - headroom).at_least(T::ZERO), headroom.at_most(width));
    let ratio = width / headroom;
    (strength * depth * depth / headroom, strength * (ratio * ratio - T::ONE))
}
