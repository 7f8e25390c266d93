//! The kernel view's hyperparameters: listing them, changing them, and the likelihood's gradient.

use super::history::window_floor;
use super::{Buffers, ExactGp, Hypothesis, Ranking, Solution, Target, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Hyperparameters, Kernel, Parameter, Process};
use crate::linalg::{front, front_mut};
use crate::model::{Noise, Trial};
use crate::scalar::{Real, real};
use core::borrow::BorrowMut;

/// Scratch memory in which a model of N readings tries other hyperparameters: about N²/2 + 5.5N scalars.
///
/// It starts as all zeros, so in a `static` it costs no flash, and holds nothing between calls.
#[derive(Clone, Debug)]
pub struct Workspace<T: Real, const N: usize>(pub(crate) Solution<T, N>);

impl<T: Real, const N: usize> Workspace<T, N> {
    /// An empty workspace.
    pub const fn new() -> Self {
        Self(Solution::ZERO)
    }
}

impl<T: Real, const N: usize> Default for Workspace<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T, Kernel: Hyperparameters>,
    S: BorrowMut<Buffers<P, N>>,
{
    /// Lists the kernel's [parameters](Hyperparameters), followed by `"noise_variance"`.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<T>> {
        let noise = Parameter::new("noise_variance", self.noise.to_variance());
        self.process.kernel().parameters().chain([noise])
    }

    /// Refits with these values, in the order of [`parameters`](Self::parameters). Readings with their
    /// own noise keep it. Costs O(N³).
    ///
    /// # Errors
    /// [`Error::WrongParameterCount`], the cause that makes a value invalid,
    /// [`Error::PrecisionLost`] or [`Error::Overflow`].
    pub fn set_parameters(&mut self, values: &[T], workspace: &mut Workspace<T, N>) -> Result<()> {
        let trial = self.trial(values.iter().copied())?;
        self.solve(&trial, workspace)?;
        self.adopt(&trial, workspace);
        Ok(())
    }

    /// Writes ∂ ln p(y)/∂ ln θ = ½ tr((ααᵀ − K⁻¹) ∂K/∂ ln θ) for each of the
    /// [`parameters`](Self::parameters) θ, where K includes the noise. Costs O(N³).
    ///
    /// Below a window's floor the noise has no effect, and the floor moves with the kernel's variance.
    ///
    /// # Errors
    /// [`Error::WrongParameterCount`], [`Error::Overflow`].
    pub fn log_marginal_likelihood_gradient(&self, gradient: &mut [T]) -> Result<()> {
        self.check_count(gradient.len())?;
        self.gradient(self.process.kernel(), self.noise, &self.buffers().solution, gradient);
        ensure(gradient.iter().all(|slope| slope.is_finite()), Error::Overflow)
    }

    pub(crate) fn check_count(&self, count: usize) -> Result<()> {
        ensure(count == self.process.kernel().parameter_count() + 1, Error::WrongParameterCount)
    }

    /// The model's own hyperparameters.
    pub(crate) fn current(&self) -> Trial<P::Kernel, T> {
        Trial { kernel: self.process.kernel().clone(), noise: self.noise }
    }

    /// Makes a trial from these `values`, after checking their count and that each is valid.
    pub(crate) fn trial(
        &self,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Trial<P::Kernel, T>> {
        self.check_count(values.len())?;
        Trial::new(self.process.kernel().clone(), Hyperparameters::set_parameter, values)
    }

    /// Solves the model's readings under a trial, in the workspace.
    pub(crate) fn solve(
        &self,
        trial: &Trial<P::Kernel, T>,
        workspace: &mut Workspace<T, N>,
    ) -> Result<()> {
        let noise = trial.noise.to_variance();
        let hypothesis = Hypothesis { process: &self.process, kernel: &trial.kernel, noise };
        workspace.0.factor.clear();
        workspace.0.extend::<P, W>(&hypothesis, &self.buffers().history, self.len())
    }

    pub(crate) fn adopt(&mut self, trial: &Trial<P::Kernel, T>, workspace: &Workspace<T, N>) {
        self.process.kernel_mut().clone_from(&trial.kernel);
        self.noise = trial.noise;
        let (Buffers { solution, .. }, ranking) = self.state_mut();
        solution.copy_from(&workspace.0);
        ranking.recompute(&solution.factor);
    }

    /// Writes the likelihood's gradient for this `solution`. It takes K⁻¹ a column at a time, so
    /// that it needs no second matrix.
    pub(crate) fn gradient(
        &self,
        kernel: &P::Kernel,
        noise: Noise<T>,
        solution: &Solution<T, N>,
        gradient: &mut [T],
    ) {
        gradient.fill(T::ZERO);
        let for_kernel = gradient.len().saturating_sub(1);
        let history = &self.buffers().history;
        let points = || history.inputs().iter().zip(solution.weights.as_flattened()).enumerate();
        for ((i, (a, &weight)), target) in points().zip(history.targets()) {
            let column = solution.factor.inverse_column(i);
            for ((j, (b, &other)), &inverse) in points().zip(front(&column, i + 1)) {
                // An entry off the diagonal stands for its mirror image too.
                let share = (weight * other - inverse) * if j < i { T::ONE } else { real(0.5) };
                kernel.add_gradient(a, b, share, front_mut(gradient, for_kernel));
                if j == i {
                    Self::add_noise_gradient(kernel, noise, (a, target), share, gradient);
                }
            }
        }
    }

    /// Adds weight · ∂σ²/∂ ln θ, for the noise variance with which a reading counts.
    pub(super) fn add_noise_gradient(
        kernel: &P::Kernel,
        noise: Noise<T>,
        (x, target): (&P::Input, &Target<T>),
        weight: T,
        gradient: &mut [T],
    ) {
        let Some((by_noise, by_kernel)) = gradient.split_last_mut() else { return };
        let (default, own) = (noise.to_variance(), target.own_noise());
        if target.noise_in::<W>(default, kernel.variance_at(x)) > own.unwrap_or(default) {
            kernel.add_gradient(x, x, weight * window_floor(), by_kernel);
        } else if own.is_none() {
            *by_noise += weight * default;
        }
    }
}
