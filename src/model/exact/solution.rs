//! The solved system (K + σ²I) α = y − m.

use super::{History, Hypothesis, Target, WhenFull};
use crate::error::Result;
use crate::gaussian::Moments;
use crate::kernel::{Kernel, Process, batch};
use crate::linalg::{
    Fall, PANEL_ROWS, Padded, PanelFactor, copy_in_blocks, front, keep_loop, shifted_by, span,
    sum_over,
};
use crate::model::expansion::Expansion;
use crate::scalar::{Real, log_normal_density, real};

/// Removing a reading that is n deviations from what the others predict leaves n times the usual rounding in their
/// innovations. Up to this n, the error is within the accuracy of a window's slide.
const OUTLIER: f64 = 32.0;

/// The state of the innovations after a reading has left.
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub(crate) enum Innovations {
    Accurate,
    /// The innovations hold the rounding of an outlier's much larger numbers, and must be recomputed.
    Tainted,
}

impl Innovations {
    /// Judges the innovations after a removal. The misfit falls by the square of the removed reading's error in
    /// deviations, so a large fall marks an outlier.
    #[inline(always)]
    fn after<T: Real, const R: usize>(fall: &Fall<T, R>) -> Self {
        let misfit = sum_over::<T, R>(|v| fall.of_b[v] * fall.weight * fall.of_b[v]);
        if misfit <= real(OUTLIER * OUTLIER) { Self::Accurate } else { Self::Tainted }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Solution<T: Real, const N: usize, const R: usize = 1> {
    /// α, for each of R outputs.
    pub weights: Padded<[T; R], N>,
    /// D⁻¹L⁻¹(y − m).
    pub innovations: Padded<[T; R], N>,
    /// The factor L D Lᵀ of K + σ²I.
    pub factor: PanelFactor<T, N>,
}

impl<T: Real, const N: usize, const R: usize> Solution<T, N, R> {
    /// Whether a fit takes four rows at a time. That is twice as fast for a third more code, and gives the same bits.
    const USE_PANELS: bool = N >= PANEL_ROWS && !cfg!(optimize_for_size);

    pub const ZERO: Self = Self {
        weights: Padded::filled([T::ZERO; R]),
        innovations: Padded::filled([T::ZERO; R]),
        factor: PanelFactor::EMPTY,
    };

    pub fn copy_from(&mut self, other: &Self) {
        (self.weights, self.innovations) = (other.weights, other.innovations);
        self.factor.copy_from(&other.factor);
    }

    /// Extends the solution with the history's further readings, up to `end`. After an error it holds none of them.
    #[inline(always)]
    pub fn extend<P: Process<Scalar = T>, W: WhenFull>(
        &mut self,
        hypothesis: &Hypothesis<'_, P>,
        history: &History<P::Input, T, N, R>,
        end: usize,
    ) -> Result<()> {
        let start = self.factor.len();
        while let len = self.factor.len()
            && let (inputs @ [x, ..], targets @ [target, ..]) =
                (span(&history.inputs, len, end), span(&history.targets, len, end))
        {
            let old = front(&history.inputs, len);
            match (inputs.first_chunk(), targets.first_chunk()) {
                (Some(inputs), Some(targets))
                    if Self::USE_PANELS && len.is_multiple_of(PANEL_ROWS) =>
                {
                    self.push_panel::<P, W>(hypothesis, old, inputs, targets)
                }
                _ => self.push::<P, W>(hypothesis, old, x, target, None).map(drop),
            }
            .inspect_err(|_| self.factor.truncate(start))?;
        }
        self.update_weights();
        Ok(())
    }

    /// Adds one reading after the `old` ones, and removes the reading at `evicted` if there is one. The weights are
    /// then out of date. An error changes nothing.
    #[inline(never)]
    pub fn push<P: Process<Scalar = T>, W: WhenFull>(
        &mut self,
        hypothesis: &Hypothesis<'_, P>,
        old: &[P::Input],
        x: &P::Input,
        target: &Target<T, R>,
        evicted: Option<usize>,
    ) -> Result<Innovations> {
        // Any finite number will do past the end. On a Cortex-M4F, zeros would take a slow call of `memclr`.
        let mut row = if cfg!(cortex_m4) { Padded::filled(T::ONE) } else { Padded::ZERO };
        let prior = Expansion { process: hypothesis.kernel, points: old }.covariances(x, &mut row);
        let [variance] = self.factor.forward(&mut row);
        let mut explained = Moments { mean: [T::ZERO; R], variance };
        for ((entry, &reciprocal), innovations) in
            row.iter_mut().zip(self.factor.reciprocals()).zip(&*self.innovations)
        {
            for v in 0..R {
                explained.mean[v] += *entry * innovations[v];
            }
            *entry *= reciprocal;
        }
        let (mut pivot, mut residuals) =
            hypothesis.checked_innovation::<W, R>(x, target, prior, explained)?;

        // The reading has passed its check against all the old readings, and evicting one only raises its pivot.
        let mut innovations = Innovations::Accurate;
        if let Some(index) = evicted {
            let fall = self.factor.remove(index, &mut row, &mut self.innovations);
            pivot += fall.of_a * fall.weight * fall.of_a;
            for v in 0..R {
                residuals[v] += fall.of_a * fall.weight * fall.of_b[v];
            }
            innovations = Innovations::after(&fall);
        }
        if let Some(innovation) = self.innovations.get_mut(self.factor.len()) {
            *innovation = divided(residuals, pivot);
        }
        self.factor.push(&row, T::ONE / pivot);
        Ok(innovations)
    }

    #[inline(never)]
    fn push_panel<P: Process<Scalar = T>, W: WhenFull>(
        &mut self,
        hypothesis: &Hypothesis<'_, P>,
        old: &[P::Input],
        inputs: &[P::Input; PANEL_ROWS],
        targets: &[Target<T, R>; PANEL_ROWS],
    ) -> Result<()> {
        let kernel = hypothesis.kernel;
        self.factor.push_panel(
            |columns| batch::columns(kernel, inputs, old, columns),
            #[inline(always)]
            |r, k| match r == k {
                true => kernel.variance_at(&inputs[r]),
                false => kernel.eval(&inputs[r], &inputs[k]),
            },
            &mut self.innovations,
            |r, prior, variance, mean| {
                let (pivot, residuals) = hypothesis.checked_innovation::<W, R>(
                    &inputs[r],
                    &targets[r],
                    prior,
                    Moments { mean, variance },
                )?;
                Ok((T::ONE / pivot, divided(residuals, pivot)))
            },
        )
    }

    /// Forgets one reading. The weights are then out of date.
    pub fn remove(&mut self, index: usize) -> Innovations {
        let fall = self.factor.remove(index, &mut { Padded::ZERO }, &mut self.innovations);
        self.factor.truncate(self.factor.len());
        Innovations::after(&fall)
    }

    /// Computes the innovations afresh from the targets, at N²/2 multiplications.
    #[cold]
    #[inline(never)]
    pub fn recompute_innovations<P: Process<Scalar = T>>(
        &mut self,
        process: &P,
        history: &History<P::Input, T, N, R>,
    ) {
        let readings = history.inputs().iter().zip(history.targets());
        for (innovation, (x, target)) in self.innovations.iter_mut().zip(readings) {
            *innovation = shifted_by(target.y, -process.prior_mean(x));
            keep_loop();
        }
        self.factor.forward(&mut self.innovations);
        self.factor.scale(&mut self.innovations);
    }

    /// α = L⁻ᵀ · innovations.
    #[inline(never)]
    pub fn update_weights(&mut self) {
        let innovations = front(&self.innovations, self.factor.len());
        if cfg!(cortex_m4) {
            copy_in_blocks(&mut self.weights, innovations);
        } else {
            for (weight, &innovation) in self.weights.iter_mut().zip(innovations) {
                *weight = innovation;
                keep_loop();
            }
        }
        self.factor.backward(&mut self.weights);
    }

    /// −½ (y − m)ᵀα − ½ ln |2π(K + σ²I)|.
    pub fn log_marginal_likelihood(&self) -> T {
        let terms = self.innovations.iter().zip(self.factor.reciprocals());
        terms.fold(T::ZERO, |sum, (innovations, &reciprocal)| {
            let density =
                |v: usize| log_normal_density(innovations[v] / reciprocal, T::ONE / reciprocal);
            sum + sum_over::<T, R>(density)
        })
    }
}

#[inline(always)]
fn divided<T: Real, const R: usize>(mut values: [T; R], divisor: T) -> [T; R] {
    for v in 0..R {
        values[v] /= divisor;
    }
    values
}
