//! Gaussians, against nalgebra's dense formulas in `f64` and against their own samples.

mod common;

use common::*;
use nalgebra::{Matrix2, Matrix4, SMatrix, SVector, matrix, vector};
use picogp::verify::strategies;
use picogp::{Definiteness, Error, Gaussian, Real, WeightPrior};
use proptest::prelude::*;

fn widen<T: Real, const R: usize, const C: usize>(matrix: &SMatrix<T, R, C>) -> SMatrix<f64, R, C> {
    matrix.map(Real::to_f64)
}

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

in_both_precisions! {
    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn conditioning_follows_the_formula(joint in strategies::gaussian::<T, 7>(), seed: u64) {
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
        }

        #[test]
        fn the_density_follows_the_formula(gaussian in strategies::gaussian::<T, 6>(), x in strategies::input::<T, 6>(-2.0..=2.0)) {
            let (residual, covariance) = (widen(&(x - gaussian.mean())), widen(gaussian.covariance()));
            if covariance.symmetric_eigenvalues().min() > 1e-9 {
                let distance = residual.dot(&(covariance.try_inverse().unwrap() * residual));
                let expected = -0.5 * (distance + (covariance * std::f64::consts::TAU).determinant().ln());
                assert_close(gaussian.log_density(x).unwrap(), expected, by_precision::<T>(1e-4, 1e-12));
            } else {
                prop_assert_eq!(Definiteness::of(gaussian.covariance()), Definiteness::Singular);
                prop_assert_eq!(gaussian.log_density(x), Err(Error::Singular));
            }
        }

        #[test]
        fn maps_marginals_and_sums_follow_their_formulas(joint in strategies::gaussian::<T, 4>(), other in strategies::gaussian::<T, 4>()) {
            let (mean, covariance) = (widen(joint.mean()), widen(joint.covariance()));
            let mapped = |a: SMatrix<f64, 2, 4>| (a * mean, a * covariance * a.transpose());

            let a = matrix![1.0, -2.0, 0.5, 3.0; 0.0, 4.0, 1.5, -1.0];
            let (expected, spread) = mapped(a);
            assert_is(joint.affine(&a.map(real), [0.25, -7.0]).unwrap(), expected + vector![0.25, -7.0], spread);
            let (expected, spread) = mapped(matrix![0.0, 0.0, 0.0, 1.0; 0.0, 1.0, 0.0, 0.0]);
            assert_is(joint.marginal([3, 1]).unwrap(), expected, spread);
            let (expected, spread) = mapped(matrix![1.0, 0.0, 0.0, 1.0; 0.0, 1.0, 1.0, 0.0]);
            assert_is(joint.sum_of_components([0, 2], [3, 1]).unwrap(), expected, spread);
            prop_assert_eq!(joint.block::<1, 2>(), joint.marginal([1, 2]).unwrap());
            let sum = joint.sum_with_independent(&other).unwrap();
            assert_is(sum, mean + widen(other.mean()), covariance + widen(other.covariance()));
        }

        #[test]
        fn the_sampler_is_a_root_of_the_covariance(gaussian in strategies::gaussian::<T, 5>()) {
            let root = SMatrix::<T, 5, 5>::from_columns(&[0, 1, 2, 3, 4].map(|one| {
                let mut normals = (0..5).map(|i| if i == one { 1.0 } else { 0.0 });
                gaussian.sample_with(|| normals.next().unwrap()) - gaussian.mean()
            }));
            assert_all_close((root * root.transpose()).as_slice(), gaussian.covariance().as_slice(), by_precision::<T>(1e-5, 1e-13));
        }

        #[test]
        fn definiteness_follows_the_eigenvalues(covariance in strategies::covariance::<T, 6>(), shift in -1.0..1.0, unit in -20..20) {
            let shifted = covariance + SMatrix::identity() * shift as T;
            let least = widen(&shifted).symmetric_eigenvalues().min();
            prop_assume!(least.abs() > 1e-3);
            let units = SMatrix::from_diagonal(&vector![1.0, T::powi(2.0, unit), 1.0, 64.0, 1.0, 0.125]);
            let expected = if least > 0.0 { Definiteness::PositiveDefinite } else { Definiteness::Indefinite };
            prop_assert_eq!(Definiteness::of(&(units * shifted * units)), expected);
        }
    }

    #[test]
    fn a_draw_is_the_mean_plus_deviations_in_any_units() {
        let gaussian = Gaussian::<T, 2>::new([0.0, 1.0], matrix![4e-24, 0.0; 0.0, 9.0]).unwrap();
        let draw = gaussian.sample_with(|| 1.0);
        assert_all_close(&[draw[0] * 1e12, draw[1]], &[2.0, 4.0], 1e-6);
    }

    #[test]
    fn sample_moments_match() {
        const DRAWS: usize = 40_000;
        // Of rank 2: the third component is the sum of the others.
        let covariance = matrix![4.0, 1.0, 5.0; 1.0, 2.0, 3.0; 5.0, 3.0, 8.0];
        let gaussian = Gaussian::<T, 3>::new([1.0, -2.0, -1.0], covariance).unwrap();
        let mut random = Random::new(1);
        let offsets: Vec<_> = (0..DRAWS).map(|_| widen(&(gaussian.sample(&mut random.0) - gaussian.mean()))).collect();
        assert!(offsets.iter().all(|x| (x[0] + x[1] - x[2]).abs() < 1e-5));
        let mean = offsets.iter().sum::<SVector<f64, 3>>() / DRAWS as f64;
        let spread = offsets.iter().map(|x| x * x.transpose()).sum::<SMatrix<f64, 3, 3>>() / DRAWS as f64;
        let kurtosis = offsets.iter().map(|x| x[0].powi(4) / 16.0).sum::<f64>() / DRAWS as f64;
        assert_all_close(mean.as_slice(), &[0.0; 3], 0.05);
        assert_all_close(spread.as_slice(), covariance.as_slice(), 0.05);
        assert_close(kurtosis, 3.0, 0.05);
        assert_all_close(gaussian.std_devs().as_slice(), &[2.0, 2.0_f64.sqrt(), 8.0_f64.sqrt()], 1e-6);
    }

    #[test]
    fn each_kind_of_matrix_is_told_apart() {
        use Definiteness::*;
        let kinds: [(Matrix2<T>, _, _, _); 8] = [
            (matrix![2.0, 1.0; 1.0, 2.0], PositiveDefinite, [true, true, true], None),
            (matrix![1.0, 2.0; 2.0 + 2.0 * T::EPSILON, 4.0], Singular, [true, true, false], None),
            (matrix![0.0, 0.0; 0.0, 1.0], Singular, [true, true, false], None),
            (matrix![1.0, 1.001; 1.001, 1.0], Indefinite, [true, false, false], Some(Error::NotPositiveSemiDefinite)),
            (matrix![0.0, 1e-9; 1e-9, 1.0], Indefinite, [true, false, false], Some(Error::NotPositiveSemiDefinite)),
            (matrix![1.0, 0.0; 0.0, -1e-20], Indefinite, [true, false, false], Some(Error::NotPositiveSemiDefinite)),
            (matrix![2e-9, 1e-9; 1.001e-9, 2e-9], Asymmetric, [false; 3], Some(Error::NotSymmetric)),
            (matrix![1.0, 0.0; 0.0, T::INFINITY], NonFinite, [false; 3], Some(Error::NonFiniteCovariance)),
        ];
        for (matrix, kind, answers, error) in kinds {
            assert_eq!(Definiteness::of(&matrix), kind, "{matrix}");
            assert_eq!([kind.is_symmetric(), kind.is_positive_semi_definite(), kind.is_invertible()], answers);
            assert_eq!(Gaussian::new([0.0; 2], matrix).err(), error);
        }
    }

    #[test]
    fn bad_arguments_name_their_cause() {
        let (nan, huge) = (T::NAN, T::MAX);
        assert_eq!(Gaussian::new([nan; 4], Matrix4::identity()), Err(Error::NonFiniteMean));
        let unit = Gaussian::<T, 2>::new([0.0; 2], Matrix2::identity()).unwrap();
        assert_eq!(unit.marginal([2]), Err(Error::IndexOutOfRange));
        assert_eq!(unit.conditional([0], [2], 0.0), Err(Error::IndexOutOfRange));
        assert_eq!(unit.sum_of_components([0], [2]), Err(Error::IndexOutOfRange));
        assert_eq!(unit.conditional([0], [1], nan), Err(Error::NonFiniteInput));
        assert_eq!(unit.log_density([0.0, nan]), Err(Error::NonFiniteInput));
        assert_eq!(unit.log_density([0.0, huge]), Err(Error::Overflow));
        assert_eq!(unit.affine(&matrix![nan, 0.0], 0.0), Err(Error::NonFiniteInput));
        assert_eq!(unit.affine(&matrix![huge, 0.0], 0.0), Err(Error::Overflow));
        let far = Gaussian::new([huge, 0.0], Matrix2::identity()).unwrap();
        assert_eq!(far.sum_with_independent(&far), Err(Error::Overflow));
        assert_eq!(WeightPrior::try_variances([1.0, -1.0 as T]), Err(Error::InvalidVariance));
        assert_eq!(WeightPrior::variance(1.0).try_with_mean([0.0, nan]), Err(Error::NonFiniteMean));
    }

    #[test]
    fn a_singular_condition_must_be_possible() {
        let twins = Gaussian::<T, 3>::new([0.0; 3], matrix![2.0, 1.0, 1.0; 1.0, 1.0, 1.0; 1.0, 1.0, 1.0]).unwrap();
        assert_is(twins.conditional([0], [1, 2], [3.0, 3.0]).unwrap(), vector![3.0], matrix![1.0]);
        assert_eq!(twins.conditional([0], [1, 2], [3.0, 3.1]), Err(Error::Singular));
        // What counts as the same value follows the units, and the values' own rounding.
        let small = twins.affine(&(SMatrix::<T, 3, 3>::identity() * 1e-6), [0.0; 3]).unwrap();
        assert_eq!(small.conditional([0], [1, 2], [3e-6, 3.1e-6]), Err(Error::Singular));
        assert!(twins.conditional([0], [1, 2], [3.0, 3.0 + T::EPSILON.sqrt() * 8.0]).is_ok());
        assert!(twins.conditional([0], [1, 2], [1e12, 1e12 * (1.0 + 4.0 * T::EPSILON)]).is_ok());
    }
}
