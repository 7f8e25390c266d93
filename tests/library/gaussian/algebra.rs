//! Operations on Gaussians, against nalgebra's dense formulas in `f64`.

use crate::common::*;
use nalgebra::{SMatrix, SVector, matrix, vector};
use picogp::verify::strategies;
use picogp::{Definiteness, Error, Gaussian, Real};
use proptest::prelude::*;

#[track_caller]
fn assert_is<T: Real, const N: usize>(
    actual: Gaussian<T, N>,
    mean: SVector<f64, N>,
    covariance: SMatrix<f64, N, N>,
) {
    let tolerance = by_precision::<T>(1e-3, 1e-11);
    assert_all_close(actual.mean().as_slice(), mean.as_slice(), tolerance);
    assert_all_close(actual.covariance().as_slice(), covariance.as_slice(), tolerance);
    assert!(Definiteness::of(actual.covariance()).is_positive_semi_definite());
}

in_both_precisions!(conditioning_follows_the_formula);
fn conditioning_follows_the_formula<T: Real>() {
    try_for_all(128, (strategies::gaussian::<T, 7>(), any::<u64>()), |(joint, seed)| {
        let (mean, covariance) = (widen(joint.mean()), widen(joint.covariance()));
        let values = joint.sample(&mut Random::new(seed).0).fixed_rows::<5>(2).into_owned();
        let (ab, bb) = (covariance.fixed_view::<2, 5>(0, 2), covariance.fixed_view::<5, 5>(2, 2));
        let gain = ab * bb.into_owned().pseudo_inverse(1e-9).unwrap();
        prop_assume!(gain.amax() < 10.0);
        assert_is(
            joint.conditional([0, 1], [2, 3, 4, 5, 6], values).unwrap(),
            mean.fixed_rows::<2>(0) + gain * (widen(&values) - mean.fixed_rows::<5>(2)),
            covariance.fixed_view::<2, 2>(0, 0) - gain * ab.transpose(),
        );
        Ok(())
    });
}

in_both_precisions!(a_singular_condition_must_be_possible);
fn a_singular_condition_must_be_possible<T: Real>() {
    let twins = Gaussian::<T, 3>::new(
        [T::ZERO; 3],
        matrix![2.0, 1.0, 1.0; 1.0, 1.0, 1.0; 1.0, 1.0, 1.0].map(real),
    )
    .unwrap();
    assert_is(
        twins.conditional([0], [1, 2], reals([3.0, 3.0])).unwrap(),
        vector![3.0],
        matrix![1.0],
    );
    assert_eq!(twins.conditional([0], [1, 2], reals([3.0, 3.1])), Err(Error::Singular));
    // What counts as the same value follows the units, and the values' own rounding.
    let small =
        twins.affine(&(SMatrix::<T, 3, 3>::identity() * real::<T>(1e-6)), [T::ZERO; 3]).unwrap();
    assert_eq!(small.conditional([0], [1, 2], reals([3e-6, 3.1e-6])), Err(Error::Singular));
    let [three, far] = reals::<T, _>([3.0, 1e12]);
    assert!(twins.conditional([0], [1, 2], [three, three + T::EPSILON.sqrt() * real(8.0)]).is_ok());
    assert!(twins.conditional([0], [1, 2], [far, far * (T::ONE + T::EPSILON * real(4.0))]).is_ok());
}

in_both_precisions!(the_density_follows_the_formula);
fn the_density_follows_the_formula<T: Real>() {
    let cases = (strategies::gaussian::<T, 6>(), strategies::input::<T, 6>(span(-2.0, 2.0)));
    for_all(128, cases, |(gaussian, x)| {
        let (residual, covariance) = (widen(&(x - gaussian.mean())), widen(gaussian.covariance()));
        if covariance.symmetric_eigenvalues().min() > 1e-9 {
            let distance = residual.dot(&(covariance.try_inverse().unwrap() * residual));
            let expected =
                -0.5 * (distance + (covariance * std::f64::consts::TAU).determinant().ln());
            assert_close(
                gaussian.log_density(x).unwrap(),
                expected,
                by_precision::<T>(1e-4, 1e-12),
            );
        } else {
            assert_eq!(Definiteness::of(gaussian.covariance()), Definiteness::Singular);
            assert_eq!(gaussian.log_density(x), Err(Error::Singular));
        }
    });
}

in_both_precisions!(maps_marginals_and_sums_follow_their_formulas);
fn maps_marginals_and_sums_follow_their_formulas<T: Real>() {
    for_all(
        128,
        (strategies::gaussian::<T, 4>(), strategies::gaussian::<T, 4>()),
        |(joint, other)| {
            let (mean, covariance) = (widen(joint.mean()), widen(joint.covariance()));
            let mapped = |a: SMatrix<f64, 2, 4>| (a * mean, a * covariance * a.transpose());

            let a = matrix![1.0, -2.0, 0.5, 3.0; 0.0, 4.0, 1.5, -1.0];
            let (expected, spread) = mapped(a);
            assert_is(
                joint.affine(&a.map(real), reals([0.25, -7.0])).unwrap(),
                expected + vector![0.25, -7.0],
                spread,
            );
            let (expected, spread) = mapped(matrix![0.0, 0.0, 0.0, 1.0; 0.0, 1.0, 0.0, 0.0]);
            assert_is(joint.marginal([3, 1]).unwrap(), expected, spread);
            let (expected, spread) = mapped(matrix![1.0, 0.0, 0.0, 1.0; 0.0, 1.0, 1.0, 0.0]);
            assert_is(joint.sum_of_components([0, 2], [3, 1]).unwrap(), expected, spread);
            assert_eq!(joint.block::<1, 2>(), joint.marginal([1, 2]).unwrap());
            let sum = joint.sum_with_independent(&other).unwrap();
            assert_is(sum, mean + widen(other.mean()), covariance + widen(other.covariance()));
        },
    );
}
