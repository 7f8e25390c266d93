//! The textbook's dense formulas, and random problems to try them on.

use crate::common::*;
use nalgebra::{DMatrix, DVector, SMatrix, Vector2};
use picogp::prelude::*;
use picogp::verify::strategies;
use proptest::strategy::Strategy;

pub type Readings<T> = Vec<(Vector2<T>, T, Noise<T>)>;

pub fn readings<T: Real>() -> impl Strategy<Value = Readings<T>> {
    strategies::data_set(span(-2.0, 2.0), 14).prop_map(|readings| {
        let noises = [0.3, 0.5, 0.2].into_iter().cycle().map(|noise| Noise::std_dev(real(noise)));
        readings.into_iter().zip(noises).map(|((x, y), noise)| (x, y, noise)).collect()
    })
}

pub fn queries<T: Real>() -> impl Strategy<Value = [Vector2<T>; 3]> {
    proptest::array::uniform3(strategies::input(span(-2.0, 2.0)))
}

/// Checks a taught model against conditioning its prior with an explicit inverse, in `f64`.
pub fn check_against_the_formulas<T: Real>(
    model: &impl Joint<Scalar = T, Input = Vector2<T>>,
    mean: impl Fn(&Vector2<T>) -> T,
    covariance: impl Fn(&Vector2<T>, &Vector2<T>) -> T,
    readings: &Readings<T>,
    queries: &[Vector2<T>; 3],
) {
    let tolerance = by_precision::<T>(2e-3, 1e-10);
    let inputs: Vec<_> = readings.iter().map(|reading| reading.0).collect();
    let gram = |a: &[_], b: &[_]| {
        DMatrix::from_fn(a.len(), b.len(), |i, j| covariance(&a[i], &b[j]).to_f64())
    };
    let column = |values: Vec<T>| DVector::from_vec(values).map(Real::to_f64);
    let noises = column(readings.iter().map(|reading| reading.2.to_variance()).collect());
    let residuals = column(readings.iter().map(|(x, y, _)| *y - mean(x)).collect());
    let marginal = gram(&inputs, &inputs) + DMatrix::from_diagonal(&noises);
    let (cross, inverse) = (gram(queries, &inputs), marginal.clone().try_inverse().unwrap());

    let prior = model.prior_joint(queries).unwrap();
    assert_all_close(prior.mean().as_slice(), &queries.each_ref().map(&mean), tolerance);
    assert_all_close(prior.covariance().as_slice(), gram(queries, queries).as_slice(), tolerance);
    let expected_mean =
        column(queries.iter().map(&mean).collect()) + &cross * &inverse * &residuals;
    let expected = gram(queries, queries) - &cross * &inverse * cross.transpose();
    let (latent, observed) =
        (model.predict_joint(queries).unwrap(), model.predict_joint_observed(queries).unwrap());
    assert_all_close(latent.mean().as_slice(), expected_mean.as_slice(), tolerance);
    assert_all_close(latent.covariance().as_slice(), expected.as_slice(), tolerance);
    let noise = SMatrix::<T, 3, 3>::identity() * model.noise().to_variance();
    assert_all_close(
        observed.covariance().as_slice(),
        (latent.covariance() + noise).as_slice(),
        tolerance,
    );
    for (i, x) in queries.iter().enumerate() {
        let prediction = model.predict(x);
        assert_close(prediction.mean, expected_mean[i], tolerance);
        assert_close(prediction.variance, expected[(i, i)], tolerance);
        assert_eq!(prediction.mean, model.predict_mean(x));
        assert!(
            prediction.variance >= T::ZERO
                && prediction.variance
                    <= covariance(x, x) * real(1.0 + tolerance) + real(tolerance * 1e-3)
        );
    }
    let likelihood = -0.5
        * (residuals.dot(&(inverse * &residuals))
            + (marginal * std::f64::consts::TAU).determinant().ln());
    assert_close(model.log_marginal_likelihood(), likelihood, tolerance);
}
