//! Telling the spread between units from the noise.
//!
//! Each unit has its own weights w ~ N(μ, Σ), and its readings are wᵀφ plus noise of variance σ². μ, Σ and σ²
//! are found by restricted maximum likelihood, with the EM algorithm of N. Laird and J. Ware (1982). That also
//! works where a unit has fewer readings than weights.

use crate::statistics::two_sided_limit;
use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 400;
/// The climb ends once a step lowers −2 ln(likelihood) by less than this for each unit. A variance that should
/// be zero falls ever more slowly, and what is left of it covers a spread that the units are too few to show.
const SETTLED: f64 = 0.002;
/// The first guess at the noise variance, and its lower limit, as shares of the variance that the pooled fit leaves.
const FIRST_NOISE: f64 = 0.1;
const LEAST_NOISE: f64 = 1e-12;

/// The units may be too few to show some directions in which they differ. Each such direction gets at least this share
/// of the deviation of the last direction that they do show.
const UNSEEN: f64 = 0.7;
/// With fewer degrees of freedom, Student's t would blow up a spread that is only the noise's.
const LEAST_DEGREES: f64 = 1.5;

/// Sums over one unit's readings, each weighted by its noise.
pub struct UnitSums {
    /// Σ φφᵀ.
    pub gram: DMatrix<f64>,
    /// Σ φy.
    pub moment: DVector<f64>,
    /// Σ y².
    pub squares: f64,
    pub rows: f64,
}

/// What is known of a unit that has not been seen.
pub struct Population {
    pub mean: DVector<f64>,
    /// Σ, widened for the doubt in μ and in Σ itself.
    pub covariance: DMatrix<f64>,
    /// The root of Σ's trace: how far units stray from the mean, over the rows.
    pub spread: f64,
    pub noise_variance: f64,
    /// The number of rows that are left to estimate the noise, once the weights are determined.
    pub degrees_of_freedom: f64,
}

/// Estimates the population that the `units` come from. Their features should be about orthonormal over all rows, and
/// their targets should be the residuals of a pooled fit.
pub fn estimate(units: &[&UnitSums], known_noise: Option<f64>) -> Option<Population> {
    let size = units.first()?.moment.len();
    let rows: f64 = units.iter().map(|unit| unit.rows).sum();
    let left =
        (units.iter().map(|unit| unit.squares).sum::<f64>() / rows).max(f64::EPSILON.powi(2));
    let mut guess = Guess {
        mean: DVector::zeros(size),
        root: DMatrix::identity(size, size) * left.sqrt(),
        noise: known_noise.unwrap_or(FIRST_NOISE * left),
    };
    let mut step = guess.step(units)?;
    for _ in 0..MOST_STEPS {
        let noise = known_noise.unwrap_or(step.next.noise.max(LEAST_NOISE * left));
        let next = Guess { noise, ..step.next.clone() };
        // If the step fails at the edge of the precision, the last guess stands.
        let Some(following) = next.step(units) else { break };
        let gain = step.unlikeliness - following.unlikeliness;
        (guess, step) = (next, following);
        if gain < SETTLED * units.len() as f64 {
            break;
        }
    }
    Some(Population {
        mean: step.next.mean,
        covariance: widened(&guess.root, units.len())?
            + &guess.root * step.doubt * guess.root.transpose(),
        spread: guess.root.norm(),
        noise_variance: guess.noise,
        degrees_of_freedom: rows - step.weights_in_use,
    })
}

/// Returns Σ widened to what a new unit must expect, when its `root` comes from only so many `units`.
///
/// The direction in which the units differ most has one degree of freedom fewer than there are units, the next has one
/// fewer again, and so on. Each needs Student's t where a known spread would do with 1.96. Of the directions beyond
/// those, the units show nothing at all.
fn widened(root: &DMatrix<f64>, units: usize) -> Option<DMatrix<f64>> {
    let svd = crate::algebra::decompose(root.clone(), true, false).ok()?;
    let (mut deviations, mut axes) = (svd.singular_values, svd.u?);
    let shown = units.saturating_sub(1).max(1);
    for way in 0..deviations.len() {
        deviations[way] = match shown.saturating_sub(way) as f64 {
            0.0 => deviations[way].max(UNSEEN * deviations[shown - 1]),
            degrees => {
                let t = two_sided_limit(0.05, Some(degrees.max(LEAST_DEGREES.min(shown as f64))));
                deviations[way] * (shown as f64 / degrees).sqrt() * t / two_sided_limit(0.05, None)
            }
        };
        axes.column_mut(way).scale_mut(deviations[way]);
    }
    Some(&axes * axes.transpose())
}

#[derive(Clone)]
struct Guess {
    mean: DVector<f64>,
    /// Σ = root · rootᵀ, which keeps it positive.
    root: DMatrix<f64>,
    noise: f64,
}

struct Iteration {
    next: Guess,
    /// −2 ln(restricted likelihood) of the guess, but for a constant.
    unlikeliness: f64,
    /// The covariance of μ, in units of the root.
    doubt: DMatrix<f64>,
    /// How many weights the readings determine, over all units.
    weights_in_use: f64,
}

/// One unit under a guess. Its weights are μ + root · z, so that z is standard normal before its readings.
struct Whitened {
    /// The readings' information on z. `pull` is the sum with which they pull on z, and `misfit` their misfit at z = 0.
    information: DMatrix<f64>,
    pull: DVector<f64>,
    misfit: f64,
    /// The covariance of z after the readings.
    covariance: DMatrix<f64>,
    ln_determinant: f64,
}

impl Guess {
    fn whiten(&self, unit: &UnitSums) -> Option<Whitened> {
        let (size, unexplained) = (self.mean.len(), &unit.moment - &unit.gram * &self.mean);
        let information = self.root.tr_mul(&(&unit.gram * &self.root)) / self.noise;
        let factor = (DMatrix::identity(size, size) + &information).cholesky()?;
        Some(Whitened {
            pull: self.root.tr_mul(&unexplained) / self.noise,
            misfit: (unit.squares - self.mean.dot(&(&unit.moment + &unexplained))) / self.noise,
            covariance: factor.inverse(),
            ln_determinant: factor.ln_determinant(),
            information,
        })
    }

    fn step(&self, units: &[&UnitSums]) -> Option<Iteration> {
        let (size, count) = (self.mean.len(), units.len() as f64);
        let identity = DMatrix::<f64>::identity(size, size);
        let whitened: Vec<_> = units.iter().map(|unit| self.whiten(unit)).collect::<Option<_>>()?;

        // μ moves by generalised least squares.
        let certainty = whitened
            .iter()
            .map(|unit| &identity - &unit.covariance)
            .sum::<DMatrix<f64>>()
            .cholesky()?;
        let pull: DVector<f64> = whitened.iter().map(|unit| &unit.covariance * &unit.pull).sum();
        let (shift, doubt) = (certainty.solve(&pull), certainty.inverse());

        let rows: f64 = units.iter().map(|unit| unit.rows).sum();
        let mut unlikeliness = rows * libm::log(self.noise) - shift.dot(&pull)
            + certainty.ln_determinant()
            - 2.0 * self.root.diagonal().map(libm::log).sum();
        let (mut spread, mut misfit, mut weights_in_use) = (DMatrix::zeros(size, size), 0.0, 0.0);
        for unit in &whitened {
            let (own, learnt) = (&unit.covariance * &unit.pull, &identity - &unit.covariance);
            unlikeliness += unit.misfit - unit.pull.dot(&own) + unit.ln_determinant;
            let z = own + &unit.covariance * &shift;
            let departure = &z - &shift;
            spread +=
                &departure * departure.transpose() + &unit.covariance + &learnt * &doubt * &learnt;
            let in_use = learnt.trace() + (&learnt * &doubt).dot(&unit.covariance);
            misfit += unit.misfit - z.dot(&(2.0 * &unit.pull - &unit.information * &z)) + in_use;
            weights_in_use += in_use;
        }
        let next = Self {
            mean: &self.mean + &self.root * shift,
            root: &self.root * (spread / count).cholesky()?.l(),
            noise: self.noise * misfit / rows,
        };
        unlikeliness.is_finite().then_some(Iteration { next, unlikeliness, doubt, weights_in_use })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The features and targets of lines that were read at different inputs.
    fn unbalanced() -> [(DMatrix<f64>, DVector<f64>); 4] {
        let units: [&[(f64, f64)]; 4] = [
            &[(0.5, 2.0)],
            &[(0.0, 3.0), (1.0, 2.0)],
            &[(-1.0, 0.3), (0.0, -0.4), (2.0, 1.1)],
            &[(-0.5, -1.0), (0.2, 0.1), (1.0, 2.2), (1.5, 2.4)],
        ];
        units.map(|rows| {
            let features = DMatrix::from_fn(rows.len(), 2, |row, power| [1.0, rows[row].0][power]);
            (features, DVector::from_fn(rows.len(), |row, _| rows[row].1))
        })
    }

    fn sums((x, y): (DMatrix<f64>, DVector<f64>)) -> UnitSums {
        UnitSums {
            gram: x.tr_mul(&x),
            moment: x.tr_mul(&y),
            squares: y.dot(&y),
            rows: y.len() as f64,
        }
    }

    /// Laird and Ware's formulas work on each unit's covariance of readings, V = XΣXᵀ + σ²I.
    #[test]
    fn a_step_agrees_with_the_formulas_over_all_readings() {
        let root = DMatrix::from_row_slice(2, 2, &[0.8, 0.0, 0.3, 0.6]);
        let (between, noise) = (&root * root.transpose(), 0.2);
        let guess = Guess { mean: DVector::from_row_slice(&[0.4, -0.2]), root, noise };
        let step = guess.step(&unbalanced().map(sums).each_ref()).unwrap();

        let units = unbalanced().map(|(x, y)| {
            let v = &x * &between * x.transpose() + DMatrix::identity(y.len(), y.len()) * noise;
            (x, y, v.try_inverse().unwrap())
        });
        let information: DMatrix<f64> = units.iter().map(|(x, _, w)| x.tr_mul(w) * x).sum();
        let doubt = information.try_inverse().unwrap();
        let mean = &doubt * units.iter().map(|(x, y, w)| x.tr_mul(w) * y).sum::<DVector<f64>>();
        let mut unlikeliness = -libm::log(doubt.determinant());
        let (mut spread, mut misfit, mut in_use) = (DMatrix::zeros(2, 2), 0.0, 0.0);
        for (x, y, w) in &units {
            let (residual, gain) = (y - x * &mean, &between * x.transpose());
            let (own, projector) = (&gain * w * &residual, w - w * x * &doubt * x.tr_mul(w));
            unlikeliness += residual.dot(&(w * &residual)) - libm::log(w.determinant());
            spread += &own * own.transpose() + &between - &gain * &projector * gain.transpose();
            misfit += (residual - x * own).norm_squared();
            in_use += y.len() as f64 - noise * projector.trace();
        }
        assert!((step.unlikeliness - unlikeliness).abs() < 1e-12);
        assert!((step.weights_in_use - in_use).abs() < 1e-12);
        assert!((step.next.mean - mean).amax() < 1e-12);
        assert!((&step.next.root * step.next.root.transpose() - spread / 4.0).amax() < 1e-12);
        assert!((step.next.noise - (misfit + noise * in_use) / 10.0).abs() < 1e-12);
    }

    #[test]
    fn a_known_noise_is_kept_and_the_weights_use_up_rows() {
        let population = estimate(&unbalanced().map(sums).each_ref(), Some(1e-6)).unwrap();
        assert_eq!(population.noise_variance, 1e-6);
        // With so little noise the units determine 1, 2, 2 and 2 weights, from 10 rows.
        assert!((population.degrees_of_freedom - 3.0).abs() < 1e-3);
    }
}
