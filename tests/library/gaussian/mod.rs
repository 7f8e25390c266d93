//! Gaussians: what makes one, and their samples.

mod algebra;

use crate::common::*;
use nalgebra::{Matrix2, Matrix4, SMatrix, SVector, matrix, vector};
use picogp::verify::strategies;
use picogp::{Definiteness, Error, Gaussian, Real, WeightPrior};
use proptest::prop_assume;

in_both_precisions!(the_sampler_is_a_root_of_the_covariance);
fn the_sampler_is_a_root_of_the_covariance<T: Real>() {
    for_all(128, strategies::gaussian::<T, 5>(), |gaussian| {
        let root = SMatrix::<T, 5, 5>::from_columns(&[0, 1, 2, 3, 4].map(|one| {
            let mut normals = (0..5).map(|i| if i == one { T::ONE } else { T::ZERO });
            gaussian.sample_with(|| normals.next().unwrap()) - gaussian.mean()
        }));
        assert_all_close(
            (root * root.transpose()).as_slice(),
            gaussian.covariance().as_slice(),
            by_precision::<T>(1e-5, 1e-13),
        );
    });
}

in_both_precisions!(a_draw_is_the_mean_plus_deviations_in_any_units);
fn a_draw_is_the_mean_plus_deviations_in_any_units<T: Real>() {
    let gaussian =
        Gaussian::<T, 2>::new([T::ZERO, T::ONE], matrix![4e-24, 0.0; 0.0, 9.0].map(real)).unwrap();
    let draw = gaussian.sample_with(|| T::ONE);
    assert_all_close(&[draw[0] * real(1e12), draw[1]], &[2.0, 4.0], 1e-6);
}

in_both_precisions!(sample_moments_match);
fn sample_moments_match<T: Real>() {
    const DRAWS: usize = 40_000;
    // Of rank 2: the third component is the sum of the others.
    let covariance = matrix![4.0, 1.0, 5.0; 1.0, 2.0, 3.0; 5.0, 3.0, 8.0];
    let gaussian = Gaussian::<T, 3>::new(reals([1.0, -2.0, -1.0]), covariance.map(real)).unwrap();
    let mut random = Random::new(1);
    let offsets: Vec<_> =
        (0..DRAWS).map(|_| widen(&(gaussian.sample(&mut random.0) - gaussian.mean()))).collect();
    assert!(offsets.iter().all(|x| (x[0] + x[1] - x[2]).abs() < 1e-5));
    let mean = offsets.iter().sum::<SVector<f64, 3>>() / DRAWS as f64;
    let spread =
        offsets.iter().map(|x| x * x.transpose()).sum::<SMatrix<f64, 3, 3>>() / DRAWS as f64;
    let kurtosis = offsets.iter().map(|x| x[0].powi(4) / 16.0).sum::<f64>() / DRAWS as f64;
    assert_all_close(mean.as_slice(), &[0.0; 3], 0.05);
    assert_all_close(spread.as_slice(), covariance.as_slice(), 0.05);
    assert_close(kurtosis, 3.0, 0.05);
    assert_all_close(gaussian.std_devs().as_slice(), &[2.0, 2.0_f64.sqrt(), 8.0_f64.sqrt()], 1e-6);
}

in_both_precisions!(definiteness_follows_the_eigenvalues);
fn definiteness_follows_the_eigenvalues<T: Real>() {
    let cases = (strategies::covariance::<T, 6>(), -1.0..1.0, -20..20);
    try_for_all(128, cases, |(covariance, shift, unit)| {
        let shifted = covariance + SMatrix::identity() * real::<T>(shift);
        let least = widen(&shifted).symmetric_eigenvalues().min();
        prop_assume!(least.abs() > 1e-3);
        let units = SMatrix::from_diagonal(
            &vector![1.0, 2.0_f64.powi(unit), 1.0, 64.0, 1.0, 0.125].map(real::<T>),
        );
        let expected =
            if least > 0.0 { Definiteness::PositiveDefinite } else { Definiteness::Indefinite };
        assert_eq!(Definiteness::of(&(units * shifted * units)), expected);
        Ok(())
    });
}

in_both_precisions!(each_kind_of_matrix_is_told_apart);
fn each_kind_of_matrix_is_told_apart<T: Real>() {
    use Definiteness::*;
    let (epsilon, negative) = (T::EPSILON.to_f64(), Some(Error::NotPositiveSemiDefinite));
    let kinds: [(Matrix2<f64>, _, _, _); 8] = [
        (matrix![2.0, 1.0; 1.0, 2.0], PositiveDefinite, [true, true, true], None),
        (matrix![1.0, 2.0; 2.0 + 2.0 * epsilon, 4.0], Singular, [true, true, false], None),
        (matrix![0.0, 0.0; 0.0, 1.0], Singular, [true, true, false], None),
        (matrix![1.0, 1.001; 1.001, 1.0], Indefinite, [true, false, false], negative),
        (matrix![0.0, 1e-9; 1e-9, 1.0], Indefinite, [true, false, false], negative),
        (matrix![1.0, 0.0; 0.0, -1e-20], Indefinite, [true, false, false], negative),
        (matrix![2e-9, 1e-9; 1.001e-9, 2e-9], Asymmetric, [false; 3], Some(Error::NotSymmetric)),
        (
            matrix![1.0, 0.0; 0.0, f64::INFINITY],
            NonFinite,
            [false; 3],
            Some(Error::NonFiniteCovariance),
        ),
    ];
    for (matrix, kind, answers, error) in kinds {
        let matrix = matrix.map(real::<T>);
        assert_eq!(Definiteness::of(&matrix), kind, "{matrix}");
        assert_eq!(
            [kind.is_symmetric(), kind.is_positive_semi_definite(), kind.is_invertible()],
            answers
        );
        assert_eq!(Gaussian::new([T::ZERO; 2], matrix).err(), error);
    }
}

in_both_precisions!(bad_arguments_name_their_cause);
fn bad_arguments_name_their_cause<T: Real>() {
    let (zero, nan, huge) = (T::ZERO, real::<T>(f64::NAN), largest::<T>());
    assert_eq!(Gaussian::new([nan; 4], Matrix4::identity()), Err(Error::NonFiniteMean));
    let unit = Gaussian::<T, 2>::new([zero; 2], Matrix2::identity()).unwrap();
    assert_eq!(unit.marginal([2]), Err(Error::IndexOutOfRange));
    assert_eq!(unit.conditional([0], [2], zero), Err(Error::IndexOutOfRange));
    assert_eq!(unit.sum_of_components([0], [2]), Err(Error::IndexOutOfRange));
    assert_eq!(unit.conditional([0], [1], nan), Err(Error::NonFiniteInput));
    assert_eq!(unit.log_density([zero, nan]), Err(Error::NonFiniteInput));
    assert_eq!(unit.log_density([zero, huge]), Err(Error::Overflow));
    assert_eq!(unit.affine(&matrix![nan, zero], zero), Err(Error::NonFiniteInput));
    assert_eq!(unit.affine(&matrix![huge, zero], zero), Err(Error::Overflow));
    let far = Gaussian::new([huge, zero], Matrix2::identity()).unwrap();
    assert_eq!(far.sum_with_independent(&far), Err(Error::Overflow));
    assert_eq!(WeightPrior::try_variances([T::ONE, -T::ONE]), Err(Error::InvalidVariance));
    assert_eq!(WeightPrior::variance(T::ONE).try_with_mean([zero, nan]), Err(Error::NonFiniteMean));
}
