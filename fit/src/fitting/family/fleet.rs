//! A polynomial for a fleet: what a new unit is like, and how well a few points calibrate it.

use super::random_effects::{Population, UnitSums, estimate};
use super::{Fitted, Polynomial};
use crate::error::{Error, Result, ensure};
use crate::fitting::data::{Data, ScaledRow};
use crate::kernel::Point;
use crate::model::basis::{Basis, Terms};
use crate::sample::fair_sample;
use nalgebra::{DMatrix, DVector, SMatrix, SVector};
use picogp::{FeatureMap, Gaussian, LinearModel, Model, Noise, Predict, WeightPrior};

/// The most units from which the spread is found. More would not move it.
const MOST_UNITS: usize = 1000;
/// Units are left out in this many turns.
const TURNS: usize = 6;
/// A new unit is scored after each number of points up to this.
const MOST_POINTS: usize = 3;
/// A term is undetermined if the others leave less than this share of it.
const LEAST_OWN_SHARE: f64 = 1e-6;

/// Returns the model of a new unit.
pub fn fit<'a, const F: usize>(
    data: &Data,
    units: &[Vec<usize>],
    basis: &'a Basis,
    is_free: &[bool],
) -> Result<(Polynomial<'a, F>, Fitted)> {
    let sample: Vec<_> =
        fair_sample(units.len(), MOST_UNITS).map(|unit| &units[unit][..]).collect();
    let frame = Frame::<F>::new(data, &sample, basis, is_free).ok_or(Error::Undetermined)?;
    let sums: Vec<_> = sample.iter().map(|rows| frame.sums(data, rows)).collect();
    let population_without = |turn: Option<usize>| {
        let kept = sums.iter().enumerate().filter(|(unit, _)| Some(unit % TURNS) != turn);
        estimate(&Vec::from_iter(kept.map(|(_, sums)| sums)), data.known_noise)
            .ok_or(Error::Undetermined)
    };

    let population = population_without(None)?;
    let (coefficients, rows) = (frame.pooled.len(), data.len());
    let has_rows_to_spare = data.known_noise.is_some() || population.degrees_of_freedom >= 1.0;
    ensure(has_rows_to_spare, Error::TooManyCoefficients { coefficients, rows })?;
    let new_unit = frame.new_unit(&population)?;
    let mut fitted = Fitted {
        noise_variance: population.noise_variance,
        degrees_of_freedom: Some(population.degrees_of_freedom.round()),
        spread: Some(population.spread),
        left_out: vec![None; rows],
        held_out: vec![None; rows],
        after_points: vec![vec![None; rows]; MOST_POINTS + 1],
        ..Fitted::default()
    };
    // A row that is left out is predicted by its unit's other rows.
    for rows in units {
        let mut unit = new_unit.clone();
        unit.observe_all(readings(data, rows, unit.noise()))?;
        let left_out = unit.leave_one_out(readings(data, rows, unit.noise()));
        rows.iter().zip(left_out).for_each(|(&row, alone)| fitted.left_out[row] = alone.ok());
    }
    for turn in 0..TURNS.min(sample.len()) {
        // The other units may not determine the model on their own. This turn's units then go unscored.
        let Ok(new_unit) =
            population_without(Some(turn)).and_then(|others| frame.new_unit(&others))
        else {
            continue;
        };
        for rows in sample.iter().skip(turn).step_by(TURNS) {
            calibrate(data, rows, new_unit.clone(), &mut fitted)?;
        }
    }
    Ok((new_unit, fitted))
}

/// Returns some `rows` as the library takes them, for a model with this `noise`.
fn readings(
    data: &Data,
    rows: &[usize],
    noise: Noise<f64>,
) -> impl Iterator<Item = (Point, f64, Option<Noise<f64>>)> + Clone {
    rows.iter().map(move |&row| data.reading(row).under(noise))
}

/// Teaches a new unit some of its `rows`, each as far as can be from the earlier ones, and scores the others.
fn calibrate<const F: usize>(
    data: &Data,
    rows: &[usize],
    mut unit: Polynomial<F>,
    fitted: &mut Fitted,
) -> Result<()> {
    let (mut unread, mut read) = (rows.to_vec(), Vec::<ScaledRow>::new());
    for predictions in &mut fitted.after_points {
        for &row in &unread {
            let (reading, mut prediction) =
                (data.reading(row), unit.try_predict(data.reading(row).x)?);
            prediction.noise_variance *= reading.noise_share;
            (predictions[row], fitted.held_out[row]) = (Some(prediction), Some(prediction));
        }
        if unread.len() == 1 || read.len() == MOST_POINTS {
            break;
        }
        // The inputs are centred, so the first row that is taught is the furthest from the middle.
        let distance = |place: &usize| {
            let x = data.reading(unread[*place]).x;
            read.iter().map(|earlier| (x - earlier.x).norm()).reduce(f64::min).unwrap_or(x.norm())
        };
        let furthest = (0..unread.len()).max_by(|a, b| distance(a).total_cmp(&distance(b)));
        let row = unread.swap_remove(furthest.unwrap_or(0));
        unit.observe_all(readings(data, &[row], unit.noise()))?;
        read.push(data.reading(row));
        fitted.held_out[row] = None;
    }
    Ok(())
}

/// The free terms made orthonormal over the rows, and the pooled fit on them. In this frame the sums of a
/// unit lose no digits.
struct Frame<'a, const F: usize> {
    terms: Terms<'a, F>,
    /// The matrix that turns all F terms into the orthonormal features.
    whitening: DMatrix<f64>,
    pooled: DVector<f64>,
}

impl<'a, const F: usize> Frame<'a, F> {
    fn new(data: &Data, units: &[&[usize]], basis: &'a Basis, is_free: &[bool]) -> Option<Self> {
        let free: Vec<_> = (0..basis.len).filter(|&term| is_free[term]).collect();
        let selection = DMatrix::from_fn(free.len(), F, |i, term| f64::from(free[i] == term));
        let plain =
            Self { terms: basis.terms(), whitening: selection, pooled: DVector::zeros(free.len()) };
        let all = plain.sums(data, &units.concat());
        let (gram, moment) = (all.gram / all.rows, all.moment / all.rows);
        let root = gram.clone().cholesky()?.l();
        let is_determined =
            (0..free.len()).all(|i| root[(i, i)] > LEAST_OWN_SHARE * gram[(i, i)].sqrt());
        let whitening = root.solve_lower_triangular(&plain.whitening).filter(|_| is_determined)?;
        Some(Self { whitening, pooled: root.solve_lower_triangular(&moment)?, ..plain })
    }

    fn sums(&self, data: &Data, rows: &[usize]) -> UnitSums {
        let size = self.pooled.len();
        let mut sums = UnitSums {
            gram: DMatrix::zeros(size, size),
            moment: DVector::zeros(size),
            squares: 0.0,
            rows: rows.len() as f64,
        };
        for ScaledRow { x, y, noise_share } in rows.iter().map(|&row| data.reading(row)) {
            let features = &self.whitening * self.terms.features(&x);
            let (residual, weight) = (y - features.dot(&self.pooled), 1.0 / noise_share);
            sums.gram.ger(weight, &features, &features, 1.0);
            sums.moment.axpy(weight * residual, &features, 1.0);
            sums.squares += weight * residual * residual;
        }
        sums
    }

    fn new_unit(&self, population: &Population) -> Result<Polynomial<'a, F>> {
        let mean = self.whitening.tr_mul(&(&self.pooled + &population.mean));
        let covariance = self.whitening.tr_mul(&(&population.covariance * &self.whitening));
        let covariance = SMatrix::from_fn(|i, j| covariance[(i.max(j), i.min(j))]);
        let belief = Gaussian::new(SVector::<f64, F>::from_fn(|i, _| mean[i]), covariance)?;
        let noise = Noise::variance(population.noise_variance).checked()?;
        Ok(LinearModel::new(self.terms, WeightPrior::from_gaussian(&belief)?, noise))
    }
}
