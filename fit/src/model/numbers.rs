//! A model as plain vectors of their true size. The tool predicts from these, and exports them.
//!
//! The library's sizes are constants, so it cannot hold them. The sums here are in the library's order, and so have
//! the bits that exported Rust will give. docs/formats.md has the formulas.

use super::basis::Basis;
use super::{Description, Posterior, StoredKernel};
use crate::error::{Error, Result};
use crate::kernel::{Point, padded};
use crate::limits::MAX_POINTS;
use bytemuck::zeroed_box;
use picogp::frozen::FrozenGp;
use picogp::{Buffers, Gp, Kernel, Model as _, Noise, Prediction, Real};

/// From scaled inputs to a prediction in scaled units, widened to `f64`. A mean alone has a variance of zero.
pub type Curve = Box<dyn Fn(&[f64]) -> Prediction<f64> + Send + Sync>;

/// A model's numbers. The factors are packed row by row, and are empty in a model that lacks them.
#[derive(Clone)]
pub struct Numbers<T = f64> {
    pub features: Features,
    /// Without a `weight_factor`, these multiply the features. With one, they are the targets of that factor's rows,
    /// which the library calls statements.
    pub weights: Vec<T>,
    /// The factor of the kernel's matrix at the points.
    pub kernel_factor: Vec<T>,
    /// The factor of the weights' posterior.
    pub weight_factor: Vec<T>,
    pub noise_variance: T,
}

/// What the weights multiply.
#[derive(Clone)]
pub enum Features {
    /// The kernel's values between the inputs and each point.
    Kernel {
        kernel: StoredKernel,
        points: Vec<Vec<f64>>,
    },
    Basis(Box<Basis>),
}

impl Description {
    /// Returns the model's numbers. An exact model of N points costs O(N³), since its file holds only the readings.
    pub fn numbers(&self) -> Result<Numbers> {
        let at_points = |kernel: &StoredKernel, points: &[Vec<f64>]| Features::Kernel {
            kernel: kernel.clone(),
            points: points.to_vec(),
        };
        let (features, weights, kernel_factor, weight_factor) = match &self.posterior {
            Posterior::Exact { kernel, points, .. } => {
                let (weights, kernel_factor) = self.solve_exactly(kernel)?;
                (at_points(kernel, points), weights, kernel_factor, Vec::new())
            }
            Posterior::Sparse { kernel, points, kernel_factor, weights } => {
                let features = at_points(kernel, points);
                (features, weights.targets.clone(), kernel_factor.packed(), weights.factor.packed())
            }
            Posterior::Tracker(_) => return Err(Error::NotForATracker("inverse")),
            _ => {
                let (basis, weights) = self.basis_and_weights()?.expect("it has no kernel");
                let features = Features::Basis(basis.into());
                (features, weights.targets.clone(), Vec::new(), weights.factor.packed())
            }
        };
        let noise_variance = self.noise_variance;
        Ok(Numbers { features, weights, kernel_factor, weight_factor, noise_variance })
    }

    /// Returns the degree of a polynomial's mean, if that is lower than the degree that its band needs.
    pub fn degree_of_the_mean(&self) -> Option<usize> {
        /// A weight below this many deviations of the noise is the rounding of a zero.
        const ROUNDING: f64 = 1e-6;
        let Posterior::Polynomial { degree, .. } = self.posterior else { return None };
        let Numbers { features: Features::Basis(basis), weights, .. } =
            self.numbers().ok()?.mean_only()
        else {
            return None;
        };
        let exponents = basis.exponents();
        let used = exponents
            .iter()
            .zip(&weights)
            .filter(|(_, weight)| weight.abs() > ROUNDING * self.noise_variance.sqrt());
        let own = used.map(|(powers, _)| powers.iter().sum::<i32>()).fold(1, i32::max) as usize;
        (own < degree).then_some(own)
    }

    /// Fits the readings again with the library, in place on the heap, and returns the weights and the factor.
    fn solve_exactly(&self, kernel: &StoredKernel) -> Result<(Vec<f64>, Vec<f64>)> {
        let (kernel, noise) =
            (kernel.to_expression(self.inputs.len())?, Noise::variance(self.noise_variance));
        let mut buffers: Box<Buffers<_, MAX_POINTS>> = zeroed_box();
        let mut gp = Gp::new_in(kernel, noise.checked()?, &mut buffers);
        gp.observe_all(self.exact_readings())?;
        let mut frozen: Box<FrozenGp<_, MAX_POINTS>> = zeroed_box();
        gp.freeze_into(&mut frozen);
        let (weights, factor) = frozen.v1_numbers();
        Ok((weights.collect(), factor.collect()))
    }
}

impl Numbers {
    /// The mean without the variance: weights that multiply the features, and no factors.
    pub fn mean_only(&self) -> Self {
        let (features, mut weights) = (self.features.clone(), self.weights.clone());
        if !self.weight_factor.is_empty() {
            solve_forwards(&self.weight_factor, &mut weights);
            solve_backwards(&self.kernel_factor, &mut weights);
        }
        Self { features, weights, kernel_factor: Vec::new(), weight_factor: Vec::new(), ..*self }
    }

    /// Returns the same curve without the monomials whose weights are zero for certain. The library's feature maps
    /// always have every monomial of a degree, but C need not.
    pub fn without_idle_terms(self) -> Self {
        let Features::Basis(basis) = &self.features else { return self };
        let row = |term: usize| &self.weight_factor[term * (term + 1) / 2..][..=term];
        let is_used =
            |term: usize| self.weights[term] != 0.0 || row(term).iter().any(|&it| it != 0.0);
        let (basis, kept) = basis.with_only(is_used);
        let entries = |(index, &term): (usize, &usize)| {
            kept[..=index].iter().map(move |&column| row(term)[column])
        };
        Self {
            features: Features::Basis(basis.into()),
            weights: kept.iter().map(|&term| self.weights[term]).collect(),
            weight_factor: kept.iter().enumerate().flat_map(entries).collect(),
            ..self
        }
    }

    /// Returns, column by column, a matrix S for which SSᵀ is the weights' covariance.
    pub fn covariance_root(&self) -> Vec<f64> {
        let column = |(index, variance): (usize, f64)| {
            let mut column = vec![0.0; self.weights.len()];
            column[index] = variance.sqrt();
            solve_forwards(&self.weight_factor, &mut column);
            column
        };
        diagonal(&self.weight_factor).enumerate().flat_map(column).collect()
    }

    /// Replaces k with Bk, for the B of a kernel model's variance k(x, x) − kᵀBk.
    pub fn explain(&self, k: &mut [f64]) {
        solve_forwards(&self.kernel_factor, k);
        let mut learnt =
            if self.weight_factor.is_empty() { vec![0.0; k.len()] } else { k.to_vec() };
        solve_backwards(&self.weight_factor, &mut learnt);
        learnt
            .iter_mut()
            .zip(diagonal(&self.weight_factor))
            .for_each(|(x, variance)| *x *= variance);
        solve_forwards(&self.weight_factor, &mut learnt);
        for ((k, reciprocal), learnt) in k.iter_mut().zip(diagonal(&self.kernel_factor)).zip(learnt)
        {
            *k = *k * reciprocal - learnt;
        }
        solve_backwards(&self.kernel_factor, k);
    }

    /// Returns a function that predicts in the arithmetic of `T`.
    pub fn curve<T: Real>(&self) -> Result<Curve> {
        let rounded = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|&x| T::from_f64(x)));
        let model = Numbers {
            features: self.features.clone(),
            weights: rounded(&self.weights),
            kernel_factor: rounded(&self.kernel_factor),
            weight_factor: rounded(&self.weight_factor),
            noise_variance: T::from_f64(self.noise_variance),
        };
        Ok(match self.features.clone() {
            Features::Kernel { kernel, points } => {
                let kernel = kernel.to_expression::<T>(points[0].len())?;
                let points: Vec<Point<T>> = points.iter().map(|point| padded(point)).collect();
                Box::new(move |inputs| {
                    let x = padded(inputs);
                    let covariances = points.iter().map(|point| kernel.eval(&x, point));
                    widened(model.of_covariances(covariances.collect(), kernel.eval(&x, &x)))
                })
            }
            Features::Basis(basis) => {
                basis.check_knots::<T>()?;
                Box::new(move |inputs| widened(model.of_basis(&basis, &rounded(inputs))))
            }
        })
    }
}

pub fn widened<T: Real>(prediction: Prediction<T>) -> Prediction<f64> {
    let Prediction { mean, variance, noise_variance, .. } = prediction;
    Prediction::from_parts(mean.to_f64(), variance.to_f64(), noise_variance.to_f64())
}

impl<T: Real> Numbers<T> {
    /// Rounding may take an exact model's variance below zero by this many times ε of the prior's, as in the library.
    const VARIANCE_ROUNDING: f64 = 1e3;

    fn of_covariances(&self, mut features: Vec<T>, prior: T) -> Prediction<T> {
        let mut prediction = self.weigh_plainly(&features);
        if self.kernel_factor.is_empty() {
            return prediction;
        }
        solve_forwards(&self.kernel_factor, &mut features);
        let explained = features.iter().zip(diagonal(&self.kernel_factor));
        let unexplained = prior - explained.map(|(&x, reciprocal)| x * reciprocal * x).sum();
        let rounding =
            self.noise_variance + prior * T::from_f64(Self::VARIANCE_ROUNDING) * T::EPSILON;
        if !self.weight_factor.is_empty() {
            prediction = self.weigh_statements(features);
        } else if -unexplained > rounding || !unexplained.is_finite() {
            prediction.mean = T::from_f64(f64::NAN);
        }
        prediction.variance += unexplained.max(T::ZERO);
        prediction
    }

    fn of_basis(&self, basis: &Basis, x: &[T]) -> Prediction<T> {
        let mut features = vec![T::ZERO; basis.len];
        basis.evaluate(x, &mut features);
        if self.weight_factor.is_empty() {
            return self.weigh_plainly(&features);
        }
        let doubt = basis.doubt_beyond(x, &|| {
            let mut means = self.weights.clone();
            solve_forwards(&self.weight_factor, &mut means);
            means
        });
        let mut prediction = self.weigh_statements(features);
        prediction.variance += doubt * doubt;
        prediction
    }

    fn weigh_plainly(&self, features: &[T]) -> Prediction<T> {
        let mean = self.weights.iter().zip(features).map(|(&weight, &x)| weight * x).sum();
        Prediction::from_parts(mean, T::ZERO, self.noise_variance)
    }

    fn weigh_statements(&self, mut features: Vec<T>) -> Prediction<T> {
        solve_backwards(&self.weight_factor, &mut features);
        let mut prediction = Prediction::from_parts(T::ZERO, T::ZERO, self.noise_variance);
        for (index, &lead) in features.iter().enumerate().rev() {
            prediction.mean += self.weights[index] * lead;
            prediction.variance += lead * row(&self.weight_factor, index)[index] * lead;
        }
        prediction
    }
}

/// Returns a row of a packed factor: the unit lower triangle's entries left of its diagonal, and then the diagonal
/// factor's entry.
fn row<T>(factor: &[T], index: usize) -> &[T] {
    factor.get(index * (index + 1) / 2..).and_then(|rest| rest.get(..=index)).unwrap_or_default()
}

fn diagonal<T: Copy>(factor: &[T]) -> impl Iterator<Item = T> {
    (0..).map_while(|index| row(factor, index).last().copied())
}

/// Replaces x with L⁻¹x. An empty factor changes nothing.
fn solve_forwards<T: Real>(factor: &[T], x: &mut [T]) {
    for index in 0..x.len() {
        let known = row(factor, index).iter().zip(&x[..index]);
        x[index] = known.fold(x[index], |rest, (&entry, &solved)| rest - entry * solved);
    }
}

/// Replaces x with L⁻ᵀx. An empty factor changes nothing.
fn solve_backwards<T: Real>(factor: &[T], x: &mut [T]) {
    for index in (0..x.len()).rev() {
        let solved = x[index];
        x[..index]
            .iter_mut()
            .zip(row(factor, index))
            .for_each(|(rest, &entry)| *rest -= entry * solved);
    }
}

#[cfg(test)]
mod tests;
