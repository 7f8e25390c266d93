//! Every kernel obeys the laws, and refuses bad parameters.

mod combine;

use crate::common::*;
use picogp::kernel::Hyperparameters;
use picogp::prelude::*;
use picogp::verify::{self, Laws, strategies};
use picogp::{Definiteness, Error};
use proptest::array::uniform4;

/// Checks these laws, and the gradients too.
#[track_caller]
pub fn assert_lawful<T: Real, K, const D: usize>(laws: Laws<'_, K, D>)
where
    K: Hyperparameters<Scalar = T, Input = SVector<T, D>>,
{
    if let Err(broken) = laws.with_gradients().check(span(-2.0, 2.0)) {
        panic!("{}: {broken}", std::any::type_name::<K>());
    }
}

in_both_precisions!(stationary_kernels_obey_the_laws);
fn stationary_kernels_obey_the_laws<T: Real>() {
    use kernel::*;
    fn with_slopes<T: Real, const D: usize>(
        kernel: impl Hyperparameters<Scalar = T, Input = SVector<T, D>> + Differentiable,
    ) {
        assert_lawful(Laws::of(&kernel).with_slopes());
    }
    with_slopes(SquaredExponential::<T, 1>::new(real(0.7)).with_variance(real(3.0)));
    with_slopes(SquaredExponential::<T, 5, _>::per_input(reals([0.5, 1.0, 2.0, 3.0, 4.0])));
    with_slopes(Matern32::<T, 1>::new(real(0.8)));
    with_slopes(Matern52::<T, 3, _>::per_input(reals([0.5, 1.0, 2.0])));
    with_slopes(RationalQuadratic::<T, 2>::new(real(0.9)).with_alpha(real(0.6)));
    with_slopes(Periodic::<T, 3, _>::per_input(reals([0.8, 1.0, 2.0])).with_period(real(1.7)));
    with_slopes(Constant::<T, 2>::new());
    assert_lawful(Laws::of(&Matern12::<T, 2>::new(real(1.5))));
    assert_lawful(Laws::of(&White::<T, 2>::new()));
}

in_both_precisions!(a_variance_that_is_not_computed_has_the_bits_of_one_that_is);
fn a_variance_that_is_not_computed_has_the_bits_of_one_that_is<T: Real>() {
    fn check<T: Real>(kernel: impl Kernel<Scalar = T, Input = SVector<T, 2>>) {
        for x in [[0.0, 0.3], [-7.1, 1e30]].map(|x| SVector::from(reals(x))) {
            assert!(kernel.variance_at(&x) == kernel.eval(&x, &x));
        }
    }
    check(kernel::SquaredExponential::<T, 2>::new(real(0.7)).with_variance(real(0.3)));
    check(kernel::Matern12::<T, 2>::new(real(0.7)));
    check(kernel::Matern32::<T, 2>::new(real(0.7)));
    check(kernel::Matern52::<T, 2>::new(real(0.7)));
}

in_both_precisions!(the_kernel_of_any_prior_is_its_quadratic_form);
fn the_kernel_of_any_prior_is_its_quadratic_form<T: Real>() {
    let points = uniform4(strategies::input::<T, 2>(span(-2.0, 2.0)));
    try_for_all(256, (strategies::gaussian::<T, 5>(), points), |(prior, points)| {
        let map = features::LinearQuadratic::<T, 2, 5>::new();
        let kernel = kernel::FromFeatures::new(map, WeightPrior::from_gaussian(&prior).unwrap());
        let (a, b) = (map.features(&points[0]), map.features(&points[1]));
        let error = kernel.eval(&points[0], &points[1]) - a.dot(&(prior.covariance() * b));
        assert!(error.abs() <= T::EPSILON * real(300.0 * widen(&a).norm() * widen(&b).norm()));
        verify::kernel(&kernel, &points)?;
        Ok(())
    });
}

#[test]
fn distant_inputs_keep_their_difference() {
    assert_close(
        kernel::SquaredExponential::new(1.0_f32).gram(&[10_000.0, 10_001.0])[(0, 1)],
        0.606_531,
        1e-6,
    );
}

#[test]
fn a_kernel_sums_over_all_of_many_inputs() {
    let gram =
        kernel::SquaredExponential::new(10.0).gram(&[[0.0; 6], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]]);
    assert_close(gram[(0, 1)], (-91.0_f64 / 200.0).exp(), 1e-15);
}

#[test]
fn periodic_is_a_kernel_in_two_dimensions() {
    let gram = kernel::Periodic::new(1.0_f32).gram(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(gram.as_slice(), [1.0; 9]);
    assert_eq!(Definiteness::of(&gram), Definiteness::Singular);
    assert!(Definiteness::of(&kernel::White::new().gram(&[0.0, 1.0_f32])).is_invertible());
}

#[test]
fn bad_parameters_name_their_cause() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(kernel::Matern12::<_, 1>::try_new(bad), Err(Error::InvalidLengthscale));
        assert_eq!(kernel::Matern52::try_per_input([1.0, bad]), Err(Error::InvalidLengthscale));
        assert_eq!(
            features::ExponentialSeries::<_, 3>::try_new(bad),
            Err(Error::InvalidLengthscale)
        );
        assert_eq!(
            kernel::Periodic::<_, 1>::new(1.0).try_with_period(bad),
            Err(Error::InvalidPeriod)
        );
        assert_eq!(
            kernel::RationalQuadratic::<_, 1>::new(1.0).try_with_alpha(bad),
            Err(Error::InvalidAlpha)
        );
        assert_eq!(
            kernel::White::<_, 1>::new().try_with_variance(bad - 1.0),
            Err(Error::InvalidVariance)
        );
        assert_eq!(kernel::Polynomial::<_, 1, 2>::try_new(bad - 1.0), Err(Error::InvalidOffset));
        assert_eq!(
            features::Normalized::try_new(features::Quadratic::new(), [0.0..=bad]),
            Err(Error::InvalidRange)
        );
    }
    assert_eq!(kernel::Matern12::<_, 1>::try_new(1e30_f32), Err(Error::InvalidLengthscale));
    assert_eq!(kernel::OnInputs::<_, 2, 1>::try_new((), [2]), Err(Error::IndexOutOfRange));
    let mut kernel = kernel::Periodic::<f32>::new(2.0).with_variance(3.0);
    assert_eq!(kernel.set_parameter(3, 1.0), Err(Error::UnknownParameter));
    assert_eq!(kernel.set_parameter(1, -1.0), Err(Error::InvalidLengthscale));
    assert_eq!(kernel, kernel::Periodic::new(2.0).with_variance(3.0));
}
