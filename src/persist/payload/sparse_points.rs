//! Converting the weights of one sparse model to those of another, through the function's values at the old points.
//!
//! With L D Lᵀ as the old points' kernel matrix, the values less the prior mean are u = L D w. So a statement
//! aᵀw = θ says cᵀu = θ, with c = L⁻ᵀD⁻¹a. Each uᵢ is in turn a weighted sum of the new model's weights. The
//! old kernel is not needed.

use super::Reader;
use super::points::Points;
use super::regression::{SavedRegression, SavedStatement};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Kernel, Process};
use crate::linalg::{add_multiple, front_mut, packed_len, shifted_by};
use crate::model::sparse::Basis;
use crate::model::weights::{Statement, counted_noise};
use crate::scalar::{Real, real};

/// The most inducing points that a record may have for translation, since two or more vectors of this length lie on the
/// stack. A model of 128 points takes 100 KB of RAM.
const MOST_POINTS: usize = 128;

/// An old point is out of reach if the new ones leave this share of its variance unexplained.
const OUT_OF_REACH: f64 = 0.5;

/// The inducing points of a record.
pub(super) struct OldBasis<'a, T> {
    pub points: Points<'a, T>,
    /// The factor of the points' kernel matrix, as L and 1/D.
    pub factor: Reader<'a>,
    /// The prior mean at each point, which version 1 lacks.
    pub means: Option<Reader<'a>>,
    /// The amount to add to every reading.
    pub shift: T,
}

impl<'a, T: Real> OldBasis<'a, T> {
    /// Returns row `index` of L left of the diagonal, and that row's 1/D.
    fn row(&self, index: usize) -> (impl Iterator<Item = T>, T) {
        let mut row = self.factor.after::<T>(packed_len(index));
        (row.take_scalars::<T>(index).values(), row.scalar())
    }

    /// Returns the prior of the old weights, as the statements wᵢ = 0 ± √(1/Dᵢ).
    pub fn prior<const R: usize>(
        &self,
    ) -> impl ExactSizeIterator<Item = SavedStatement<'a, T, R>> + Clone + use<'a, T, R> {
        let rows = SavedStatement::rows(self.factor, self.points.len, || [T::ZERO; R]);
        rows.map(|row| SavedStatement { entries: Reader::ZEROS, ..row })
    }

    /// Returns each point, and how far its saved prior mean, plus the `shift`, is above the prior mean of `process`.
    fn shifted_points<P: Process<Scalar = T>>(
        &self,
        process: &P,
    ) -> impl Iterator<Item = (P::Input, T)> {
        let (mut means, shift) = (self.means, self.shift);
        let average = if means.is_some() { T::ZERO } else { self.points.mean_above(process) };
        self.points.inputs().map(move |x| match &mut means {
            Some(means) => (x, means.scalar::<T>() + (shift - process.prior_mean(&x))),
            None => (x, average + shift),
        })
    }

    /// Whether the weights mean the same in a model of this `process` and `basis`.
    pub fn is_same_as<P: Process<Scalar = T>, const M: usize>(
        &self,
        process: &P,
        basis: &Basis<P::Input, T, M>,
    ) -> Result<bool> {
        let has_same_mean = self.shifted_points(process).all(|(_, shift)| shift == T::ZERO);
        // Without the saved means only their average is known, which shows the change of a constant but not of a
        // function.
        ensure(has_same_mean || self.means.is_some() || !P::HAS_MEAN_FUNCTION, Error::NotInRecord)?;
        let entries = self.factor.values::<T>().take(packed_len(self.points.len));
        let has_same_points = self.points.inputs::<P::Input>().eq(basis.points().iter().copied());
        Ok(has_same_mean && has_same_points && entries.eq(basis.factor.entries()))
    }
}

/// Translates statements about the old weights into statements about the new ones.
pub(super) struct Translation<'a, P: Process, const M: usize, const R: usize> {
    old: &'a OldBasis<'a, P::Scalar>,
    process: &'a P,
    basis: &'a Basis<P::Input, P::Scalar, M>,
    /// The old posterior mean of u.
    values: [[P::Scalar; R]; MOST_POINTS],
    /// How far each uᵢ follows the new model, from 0 to 1. For the rest it is held at its old mean.
    ///
    /// A reading counts for less where the new points cannot express it, and this share discounts what was learnt there
    /// in the same way. At full strength it would distort the weights.
    follows: [P::Scalar; MOST_POINTS],
}

impl<'a, T: Real, P: Process<Scalar = T>, const M: usize, const R: usize> Translation<'a, P, M, R> {
    pub fn new(
        old: &'a OldBasis<'a, T>,
        saved: &SavedRegression<'_, T, R>,
        process: &'a P,
        basis: &'a Basis<P::Input, T, M>,
        noise: T,
    ) -> Result<Self> {
        ensure(old.points.len <= MOST_POINTS, Error::Full)?;
        let mut follows = [T::ONE; MOST_POINTS];
        for (follows, x) in follows.iter_mut().zip(old.points.inputs()) {
            let counted = counted_noise(noise, basis.features(process, &x).1);
            if counted > noise && noise > T::ZERO {
                *follows = (noise / counted).sqrt();
            }
        }

        // w = G⁻¹θ from the first row on, and then u = L D w from the last.
        let mut values = [[T::ZERO; R]; MOST_POINTS];
        for row in saved.posterior(old.points.len) {
            let [earlier @ .., weight] = front_mut(&mut values, row.index + 1) else { break };
            *weight = row.targets;
            for (entry, earlier) in row.entries.values::<T>().zip(&*earlier) {
                add_multiple(weight, -entry, earlier);
            }
        }
        for (index, weight) in front_mut(&mut values, old.points.len).iter_mut().enumerate() {
            let (_, reciprocal) = old.row(index);
            weight.iter_mut().for_each(|weight| *weight /= reciprocal);
        }
        for index in (0..old.points.len).rev() {
            let [earlier @ .., value] = front_mut(&mut values, index + 1) else { break };
            old.row(index)
                .0
                .zip(&*earlier)
                .for_each(|(entry, part)| add_multiple(value, entry, part));
        }
        Ok(Self { old, process, basis, values, follows })
    }

    /// Translates one statement. It costs O(M³), since it finds the features of each old point.
    pub fn apply(&self, statement: SavedStatement<'_, T, R>) -> Statement<T, M, R> {
        let mut coefficients = [T::ZERO; MOST_POINTS];
        let coefficients = front_mut(&mut coefficients, statement.index + 1);
        statement.fill(coefficients);
        for (index, coefficient) in coefficients.iter_mut().enumerate() {
            *coefficient *= self.old.row(index).1;
        }
        for index in (0..coefficients.len()).rev() {
            let [earlier @ .., solved] = front_mut(coefficients, index + 1) else { break };
            earlier
                .iter_mut()
                .zip(self.old.row(index).0)
                .for_each(|(x, entry)| *x -= entry * *solved);
        }

        // uᵢ = follows · (φ(zᵢ)ᵀw − shift) + (1 − follows) · its old mean.
        let (mut features, mut targets) = ([T::ZERO; M], statement.targets);
        let points =
            self.old.shifted_points(self.process).zip(self.follows.iter().zip(&self.values));
        for (&coefficient, ((x, shift), (&follows, value))) in coefficients.iter().zip(points) {
            add_multiple(
                &mut features,
                coefficient * follows,
                &self.basis.features(self.process, &x).0,
            );
            targets = shifted_by(targets, coefficient * follows * shift);
            add_multiple(&mut targets, coefficient * (follows - T::ONE), value);
        }
        Statement { features, targets, variance: statement.variance }
    }

    pub fn points_out_of_reach(&self) -> usize {
        let is_out_of_reach = |x: &P::Input| {
            self.basis.features(self.process, x).1
                > self.process.kernel().variance_at(x) * real(OUT_OF_REACH)
        };
        self.old.points.inputs().filter(is_out_of_reach).count()
    }
}
