//! Least squares, as the weight view under a vague prior.

use super::data::Data;
use super::{Fitted, coefficients, leave_one_out, progress};
use crate::kernel::Point;
use crate::model::monomials::{Basis, MAX_TERMS};
use crate::model::{Posterior, Weights};
use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use picogp::nalgebra::SVector;
use picogp::{Accuracy, FeatureMap, LinearModel, Model, Noise, Predict, WeightPrior};

/// A prior variance that moves no digit of a weight.
const VAGUE: f64 = 1e30;
/// A weight with a larger variance, at a noise of 1, is known only through rounding errors.
const UNDETERMINED: f64 = 1e20;
/// The rounding of a scaled target, for data that a polynomial fits exactly.
const LEAST_NOISE_VARIANCE: f64 = 1e-30;
/// A smaller capacity for the usual fits, because each row costs the capacity squared.
const FEW_TERMS: usize = 11;

/// The monomials, followed by zeros.
#[derive(Clone)]
struct Padded<const F: usize>(Basis);

impl<const F: usize> FeatureMap for Padded<F> {
    type Scalar = f64;
    type Input = Point;
    type Output = SVector<f64, F>;

    fn features(&self, x: &Point) -> SVector<f64, F> {
        let mut terms = [0.0; F];
        (self.0.evaluate)(x.as_slice(), &mut terms);
        terms.into()
    }
}

pub fn fit(data: &Data, degree: usize) -> Result<Fitted> {
    let basis = Basis::new(data.inputs.len(), degree)?;
    ensure!(
        data.len() > basis.len,
        "this polynomial has {} coefficients, and to find the noise too it needs more rows than \
         that, but there are {}: lower the degree",
        basis.len,
        data.len()
    );
    if basis.len <= FEW_TERMS {
        fit_in::<FEW_TERMS>(data, basis)
    } else {
        fit_in::<MAX_TERMS>(data, basis)
    }
}

fn fit_in<const F: usize>(data: &Data, basis: Basis) -> Result<Fitted> {
    let prior =
        WeightPrior::variances(std::array::from_fn(|i| if i < basis.len { VAGUE } else { 0.0 }));
    let learn = |task, noise_variance| -> Result<_> {
        let mut model =
            LinearModel::new(Padded::<F>(basis), prior, Noise::variance(noise_variance));
        let mut readings = data.readings().progress_with(progress::bar(task, data.len()));
        readings.try_for_each(|(x, y)| model.observe(x, y))?;
        Ok(model)
    };
    let first = learn("finding the noise", 1.0)?;
    ensure!(
        first.weights()?.std_devs().iter().all(|std_dev| std_dev * std_dev < UNDETERMINED),
        "the rows do not determine this polynomial: an input has too few different values for the \
         degree, or follows from the others. Lower the degree, or choose --inputs"
    );
    let noise_variance = first.estimate_noise()?.to_variance().max(LEAST_NOISE_VARIANCE);
    let model = learn("training", noise_variance)?;

    let mut accuracy = Accuracy::new();
    for (x, y) in data.sample(leave_one_out::ROWS) {
        leave_one_out::add(&mut accuracy, model.try_predict(x)?, 0.0, y)?;
    }
    let frozen = model.freeze();
    let (targets, factor) = frozen.v1_numbers();
    let weights = Weights::unpack(targets, factor, basis.len);
    Ok(Fitted {
        posterior: Posterior::Polynomial { degree: basis.degree, weights },
        noise_variance,
        accuracy,
        details: coefficients::lines(data, basis, &model.weights()?),
    })
}
