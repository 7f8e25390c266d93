//! Weights that can only rise, fitted by penalised least squares.
//!
//! Each weight is the one before plus its distance from it times a slope, and the unknowns are the first
//! weight and the logarithms of the slopes. So no constraint is needed, and a penalty on the change from
//! one logarithm to the next lets a steep part bend as freely as a flat one. This is the form of Pya and
//! Wood's "Shape constrained additive models" (2015).

use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 50;
/// A step that lowers the cost by less than this share of it is the last.
const CONVERGED: f64 = 1e-6;
/// The most that one step changes the logarithm of a slope. The linearisation means little further out.
const LONGEST_STEP: f64 = 2.0;
const MOST_HALVINGS: usize = 20;
/// The share of Σy² below which the sums below cannot tell a misfit from their own rounding.
const LEAST_MISFIT: f64 = 1e-13;

/// The weighted sums of products of the features φ and the targets y, which hold all that rows say.
pub struct NormalEquations {
    /// Σφφᵀ.
    features: DMatrix<f64>,
    /// Σφy.
    mixed: DVector<f64>,
    /// Σy².
    targets: f64,
}

impl NormalEquations {
    /// From each row's features, its target, and its noise variance over the model's.
    pub fn new(len: usize, rows: impl Iterator<Item = (DVector<f64>, f64, f64)>) -> Self {
        let mut sums =
            Self { features: DMatrix::zeros(len, len), mixed: DVector::zeros(len), targets: 0.0 };
        for (features, y, share) in rows {
            // All but a few splines are zero.
            for (index, &feature) in
                features.iter().enumerate().filter(|&(_, &feature)| feature != 0.0)
            {
                sums.features.column_mut(index).axpy(feature / share, &features, 1.0);
            }
            sums.mixed.axpy(y / share, &features, 1.0);
            sums.targets += y * y / share;
        }
        sums
    }
}

pub struct Problem<'a> {
    pub sums: &'a NormalEquations,
    /// From each weight to the next, along the input; negative for weights that fall.
    pub distances: &'a [f64],
    /// The noise variance over the variance of the change from one log slope to the next.
    pub stiffness: f64,
}

/// The best unknowns of a problem.
#[derive(Clone)]
pub struct Solution {
    pub unknowns: DVector<f64>,
    pub weights: DVector<f64>,
    /// The squared residuals, and the penalty.
    pub cost: f64,
    /// ln |curvature of the cost/2|.
    pub log_determinant: f64,
    /// Of the weights, for a noise variance of 1.
    pub covariance: DMatrix<f64>,
}

impl Problem<'_> {
    /// By Gauss and Newton's method. `None` if the rows leave the unknowns open.
    pub fn solve(&self, mut unknowns: DVector<f64>) -> Option<Solution> {
        let (penalty, mut is_done) = (self.penalty(), false);
        let mut cost = self.cost(&unknowns, &penalty);
        for steps in 0.. {
            let (weights, slopes) = (self.weights(&unknowns), self.slopes_of_weights(&unknowns));
            let curvature =
                (slopes.tr_mul(&(&self.sums.features * &slopes)) + &penalty).cholesky()?;
            if is_done || steps == MOST_STEPS {
                let covariance = &slopes * curvature.solve(&slopes.transpose());
                let log_determinant = 2.0 * curvature.l_dirty().diagonal().map(f64::ln).sum();
                return Some(Solution { unknowns, weights, cost, log_determinant, covariance });
            }
            let pull = slopes.tr_mul(&(&self.sums.mixed - &self.sums.features * weights))
                - &penalty * &unknowns;
            let step = curvature.solve(&pull);
            let longest = (LONGEST_STEP / step.amax()).min(1.0);
            let trials = (0..MOST_HALVINGS)
                .map(|halvings| &unknowns + &step * (longest / (1 << halvings) as f64));
            let better = trials
                .map(|trial| (self.cost(&trial, &penalty), trial))
                .find(|&(trial, _)| trial < cost);
            is_done = better.as_ref().is_none_or(|&(lower, _)| cost - lower < CONVERGED * cost);
            (cost, unknowns) = better.unwrap_or((cost, unknowns));
        }
        None
    }

    fn weights(&self, unknowns: &DVector<f64>) -> DVector<f64> {
        let mut weights = unknowns.clone();
        for (index, distance) in self.distances.iter().enumerate() {
            weights[index + 1] = weights[index] + distance * unknowns[index + 1].exp();
        }
        weights
    }

    /// ∂weights/∂unknowns.
    fn slopes_of_weights(&self, unknowns: &DVector<f64>) -> DMatrix<f64> {
        let rise = |unknown: usize| {
            if unknown == 0 { 1.0 } else { self.distances[unknown - 1] * unknowns[unknown].exp() }
        };
        let rises: Vec<_> = (0..unknowns.len()).map(rise).collect();
        DMatrix::from_fn(rises.len(), rises.len(), |weight, unknown| {
            if unknown <= weight { rises[unknown] } else { 0.0 }
        })
    }

    /// The matrix of stiffness · Σ(change of the log slope)².
    fn penalty(&self) -> DMatrix<f64> {
        let len = self.distances.len() + 1;
        let change = |row: usize, unknown: usize| {
            f64::from(unknown == row + 2) - f64::from(unknown == row + 1)
        };
        let changes = DMatrix::from_fn(len - 2, len, change);
        changes.tr_mul(&changes) * self.stiffness
    }

    fn cost(&self, unknowns: &DVector<f64>, penalty: &DMatrix<f64>) -> f64 {
        let (weights, NormalEquations { features, mixed, targets }) =
            (self.weights(unknowns), self.sums);
        let misfit = targets - 2.0 * weights.dot(mixed) + weights.dot(&(features * &weights));
        // Unlike `max`, this keeps a NaN from a step too far.
        let misfit = if misfit < LEAST_MISFIT * targets { LEAST_MISFIT * targets } else { misfit };
        misfit + unknowns.dot(&(penalty * unknowns)).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{Matrix4, RowVector4, Vector4};

    const DISTANCES: [f64; 3] = [0.5, 2.0, 1.5];
    const STIFFNESS: f64 = 0.3;
    const SHARE: f64 = 2.0;
    /// Each is a reading of one weight. They dip, so the weights cannot simply copy them.
    const TARGETS: [f64; 4] = [1.0, 3.0, 2.5, 7.0];

    fn weights(unknowns: Vector4<f64>) -> Vector4<f64> {
        let rise = |step: usize| DISTANCES[step] * unknowns[step + 1].exp();
        Vector4::from_fn(|weight, _| unknowns[0] + (0..weight).map(rise).sum::<f64>())
    }

    fn cost(unknowns: Vector4<f64>) -> f64 {
        let bends = (unknowns[2] - unknowns[1]).powi(2) + (unknowns[3] - unknowns[2]).powi(2);
        (weights(unknowns) - Vector4::from(TARGETS)).norm_squared() / SHARE + STIFFNESS * bends
    }

    #[test]
    fn the_solution_has_the_least_cost_and_the_covariance_of_its_linearisation() {
        let only = |weight| DVector::from_fn(4, |index, _| f64::from(index == weight));
        let sums =
            NormalEquations::new(4, (0..4).map(|weight| (only(weight), TARGETS[weight], SHARE)));
        let problem = Problem { sums: &sums, distances: &DISTANCES, stiffness: STIFFNESS };
        for start in [-8.0, 0.0, 5.0] {
            let solution = problem.solve(DVector::repeat(4, start)).unwrap();
            let best = Vector4::from_column_slice(solution.unknowns.as_slice());
            assert!((solution.weights - weights(best)).amax() < 1e-12);
            assert!((solution.cost - cost(best)).abs() < 1e-12);

            let nudges = [0, 1, 2, 3].map(|unknown| Vector4::ith(unknown, 0.005));
            for nudge in nudges {
                assert!(cost(best) < cost(best + nudge).min(cost(best - nudge)), "from {start}");
            }
            let slopes = Matrix4::from_columns(
                &nudges.map(|nudge| (weights(best + nudge) - weights(best - nudge)) / 0.01),
            );
            let bends = [[0.0, -1.0, 1.0, 0.0], [0.0, 0.0, -1.0, 1.0]].map(RowVector4::from);
            let penalty: Matrix4<f64> = bends.iter().map(|bend| bend.tr_mul(bend)).sum();
            let curvature = slopes.tr_mul(&slopes) / SHARE + penalty * STIFFNESS;
            let covariance = slopes * curvature.try_inverse().unwrap() * slopes.transpose();
            assert!((solution.covariance - covariance).amax() < 1e-4);
            assert!((solution.log_determinant - curvature.determinant().ln()).abs() < 1e-4);
        }
    }
}
