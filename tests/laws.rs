//! Every kernel and feature map obeys the laws, and the laws catch what breaks them.

mod common;

use common::*;
use nalgebra::{Vector1, Vector2, vector};
use picogp::kernel::{Differentiable, Hyperparameters, Parameter};
use picogp::prelude::*;
use picogp::verify::{self, Law, Laws, strategies};
use picogp::{Definiteness, Error};
use proptest::prelude::*;

/// A kernel composed at run time, from the library's own combinators.
#[derive(Clone, Debug)]
enum Composed {
    Smooth(kernel::SquaredExponential<f64, 2, kernel::PerInput>),
    Rough(kernel::Matern32<f64, 2>),
    Mixed(kernel::RationalQuadratic<f64, 2, kernel::PerInput>),
    Cyclic(kernel::OnInputs<kernel::Periodic<f64>, 2, 1>),
    Curved(kernel::Polynomial<f64, 2, 2>),
    Scaled(Box<kernel::Scaled<Self>>),
    Sum(Box<kernel::Sum<Self, Self>>),
    Product(Box<kernel::Product<Self, Self>>),
}

macro_rules! delegate {
    ($self:ident.$method:ident($($argument:expr),*)) => {
        delegate!($self, $method, ($($argument),*), Smooth Rough Mixed Cyclic Curved Scaled Sum Product)
    };
    ($self:ident, $method:ident, $arguments:tt, $($variant:ident)*) => {
        match $self { $(Self::$variant(inner) => inner.$method $arguments,)* }
    };
}

impl Kernel for Composed {
    type Scalar = f64;
    type Input = Vector2<f64>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f64 {
        delegate!(self.eval(a, b))
    }
}

impl Differentiable for Composed {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: f64, slope: &mut Self::Input) {
        delegate!(self.add_slope(a, b, weight, slope));
    }
}

impl Hyperparameters for Composed {
    fn parameter(&self, index: usize) -> Option<Parameter<f64>> {
        delegate!(self.parameter(index))
    }

    fn set_parameter(&mut self, index: usize, value: f64) -> picogp::Result<()> {
        delegate!(self.set_parameter(index, value))
    }

    fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: f64, gradient: &mut [f64]) {
        delegate!(self.add_gradient(a, b, weight, gradient));
    }

    fn parameter_count(&self) -> usize {
        delegate!(self.parameter_count())
    }
}

fn composition() -> impl Strategy<Value = Composed> {
    let leaf =
        (0..5, proptest::array::uniform3(0.3..3.0)).prop_map(|(kind, [a, b, c])| match kind {
            0 => Composed::Smooth(kernel::SquaredExponential::per_input([a, b])),
            1 => Composed::Rough(kernel::Matern32::new(a)),
            2 => Composed::Mixed(kernel::RationalQuadratic::per_input([a, b]).with_alpha(c)),
            3 => Composed::Cyclic(kernel::Periodic::new(a).with_period(b).on_inputs([1])),
            _ => Composed::Curved(kernel::Polynomial::new(a)),
        });
    leaf.prop_recursive(3, 8, 2, |inner| {
        (0..3, inner.clone(), inner, 0.1..5.0).prop_map(|(kind, a, b, variance)| match kind {
            0 => Composed::Scaled(Box::new(a.with_variance(variance))),
            1 => Composed::Sum(Box::new(a.plus(b))),
            _ => Composed::Product(Box::new(a.times(b))),
        })
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn random_compositions_obey_the_laws(kernel in composition(), points in proptest::array::uniform5(strategies::input(-2.0..=2.0))) {
        verify::kernel(&kernel, &points)?;
        verify::gradients(&kernel, &points)?;
        verify::slopes(&kernel, &points)?;
    }
}

in_both_precisions! {
    macro_rules! obey {
        ($kernel:expr $(, $law:ident $arguments:tt)*) => {
            let outcome = Laws::of(&$kernel).with_gradients()$(.$law $arguments)*.check(-2.0..=2.0);
            outcome.unwrap_or_else(|broken| panic!("{}: {broken}", stringify!($kernel)));
        };
    }

    #[test]
    fn stationary_kernels_obey_the_laws() {
        obey!(kernel::SquaredExponential::<T, 1>::new(0.7).with_variance(3.0), with_slopes());
        obey!(kernel::SquaredExponential::<T, 5, _>::per_input([0.5, 1.0, 2.0, 3.0, 4.0]), with_slopes());
        obey!(kernel::Matern12::<T, 2>::new(1.5));
        obey!(kernel::Matern32::<T, 1>::new(0.8), with_slopes());
        obey!(kernel::Matern52::<T, 3, _>::per_input([0.5, 1.0, 2.0]), with_slopes());
        obey!(kernel::RationalQuadratic::<T, 2>::new(0.9).with_alpha(0.6), with_slopes());
        obey!(kernel::Periodic::<T, 3, _>::per_input([0.8, 1.0, 2.0]).with_period(1.7), with_slopes());
        obey!(kernel::Constant::<T, 2>::new(), with_slopes());
        obey!(kernel::White::<T, 2>::new());
    }

    #[test]
    fn each_map_has_its_kernel_and_both_views_agree() {
        use {features as f, kernel as k};
        obey!(k::Monomials::<T, 1, 2>::new(), with_slopes(), with_features(&f::Quadratic::new()));
        obey!(k::Polynomial::<T, 2, 2>::new(1.0), with_slopes(), with_features(&f::Polynomial::<T, 2, 2, 6>::new(1.0)));
        obey!(k::Polynomial::<T, 2, 3>::new(0.4), with_slopes(), with_features(&f::Polynomial::<T, 2, 3, 10>::new(0.4)));
        obey!(k::Monomials::<T, 3, 2>::without_constant(), with_slopes(), with_features(&f::Monomials::<T, 3, 2, 9>::without_constant()));
        obey!(k::Monomials::<T, 1, 10>::new(), with_features(&f::Monomials::<T, 1, 10, 11>::new()));
        obey!(k::LinearQuadratic::<T, 3>::new(), with_slopes(), with_features(&f::LinearQuadratic::<T, 3, 9>::new()));
        obey!(k::Linear::<T, 3>::new(), with_slopes(), with_features(&f::FromFn::new(|x: [T; 3]| x)));

        let series = f::ExponentialSeries::<T, 6>::new(1.3);
        obey!(k::FromFeatures::new(series, WeightPrior::variance(1.0)), with_slopes(), with_features(&series));
        let normalized = f::Normalized::new(f::Polynomial::<T, 2, 2, 6>::new(2.0), [-1.0..=3.0, 0.0..=5.0]);
        obey!(k::FromFeatures::new(normalized, WeightPrior::variance(1.0)), with_slopes(), with_features(&normalized));
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_series_is_within_its_bound(points in strategies::input::<T, 2>(-3.0..=3.0), lengthscale in 0.3..3.0) {
            let (map, kernel) = (features::ExponentialSeries::<T, 12>::new(lengthscale as T), kernel::SquaredExponential::new(lengthscale as T));
            let (x, z) = (vector![points[0]], vector![points[1]]);
            let error = (map.features(&x).dot(&map.features(&z)) - kernel.eval(&x, &z)).abs();
            prop_assert!(error <= map.truncation_bound(x, z) + 30.0 * T::EPSILON);
            // Where it matters, the bound on k(x, x) is close.
            let left_out = 1.0 - map.features(&x).norm_squared();
            prop_assert!(left_out > 0.01 || map.truncation_bound(x, x) <= 1.1 * left_out + 30.0 * T::EPSILON);
        }

        #[test]
        fn the_kernel_of_any_prior_is_its_quadratic_form(prior in strategies::gaussian::<T, 5>(), points in proptest::array::uniform4(strategies::input::<T, 2>(-2.0..=2.0))) {
            let map = features::LinearQuadratic::<T, 2, 5>::new();
            let kernel = kernel::FromFeatures::new(map, WeightPrior::from_gaussian(&prior).unwrap());
            let (a, b) = (map.features(&points[0]), map.features(&points[1]));
            let error = kernel.eval(&points[0], &points[1]) - a.dot(&(prior.covariance() * b));
            prop_assert!(error.abs() <= 300.0 * T::EPSILON * a.norm() * b.norm());
            verify::kernel(&kernel, &points)?;
        }
    }

    #[test]
    fn the_series_survives_large_arguments() {
        let map = features::ExponentialSeries::<T, 600>::new(1.0);
        assert_close(map.features(&vector![20.0]).dot(&map.features(&vector![21.0])), (-0.5_f64).exp(), by_precision::<T>(1e-4, 1e-9));
        assert_eq!(map.features(&vector![T::MAX]).amax(), 0.0);
    }
}

#[test]
fn features_come_in_the_documented_order() {
    let (x, root) = (vector![2.0, 3.0], 2.0_f64.sqrt());
    assert_eq!(features::Quadratic::new().features(&vector![3.0]), vector![9.0, 3.0, 1.0]);
    let polynomial = features::Polynomial::<_, 2, 2, 6>::new(1.0).features(&x);
    assert_all_close(
        polynomial.as_slice(),
        &[1.0, 4.0, 9.0, root * 2.0, root * 3.0, root * 6.0],
        1e-15,
    );
    let weighted = features::LinearQuadratic::<_, 2, 5>::new().features(&x);
    assert_all_close(weighted.as_slice(), &[2.0, 3.0, 4.0, root * 6.0, 9.0], 1e-15);
    let plain =
        features::Monomials::<_, 3, 2, 9>::without_constant().features(&vector![2.0, 3.0, 5.0]);
    assert_eq!(plain, vector![2.0, 3.0, 5.0, 4.0, 6.0, 10.0, 9.0, 15.0, 25.0]);
    let series = features::ExponentialSeries::<_, 4>::new(0.5_f64.sqrt()).features(&vector![0.7]);
    let term = |k: i32, factorial: f64| {
        (2.0_f64.powi(k) / factorial).sqrt() * (-0.49_f64).exp() * 0.7_f64.powi(k)
    };
    assert_all_close(
        series.as_slice(),
        &[term(0, 1.0), term(1, 1.0), term(2, 2.0), term(3, 6.0)],
        1e-15,
    );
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

/// Any function of two numbers, with derivatives that are off by a factor.
#[derive(Clone)]
struct Suspect(fn(f64, f64) -> f64, f64);

impl Kernel for Suspect {
    type Scalar = f64;
    type Input = Vector1<f64>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f64 {
        self.1 * self.0(a.x, b.x)
    }
}

impl Differentiable for Suspect {
    fn add_slope(&self, _: &Self::Input, b: &Self::Input, weight: f64, slope: &mut Self::Input) {
        slope.x += weight * b.x * 1.0001;
    }
}

impl Hyperparameters for Suspect {
    fn parameter(&self, index: usize) -> Option<Parameter<f64>> {
        (index == 0).then_some(Parameter::new("scale", self.1))
    }

    fn set_parameter(&mut self, _: usize, value: f64) -> picogp::Result<()> {
        self.1 = value;
        Ok(())
    }

    fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: f64, gradient: &mut [f64]) {
        gradient[0] += weight * self.eval(a, b) * 1.0001;
    }
}

#[test]
fn the_laws_reject_what_is_wrong() {
    let broken = |laws: Laws<'_, Suspect, 1>| {
        let counterexample = laws.check(-2.0..=2.0).unwrap_err();
        (counterexample.violation.law, counterexample.points.len())
    };
    assert_eq!(
        broken(Laws::of(&Suspect(|a, b| (a * b - 1.0).tanh(), 1.0))),
        (Law::PositiveSemiDefinite, 1)
    );
    let boxcar = Suspect(|a, b| f64::from((a - b).abs() < 1.0), 1.0);
    assert_eq!(broken(Laws::of(&boxcar)), (Law::PositiveSemiDefinite, 3));
    assert_eq!(
        broken(Laws::of(&Suspect(|a, b| a * a * b * b + 9.0 + 0.01 * a, 1.0))),
        (Law::Symmetric, 2)
    );
    assert_eq!(broken(Laws::of(&Suspect(|a, b| a.sqrt() * b.sqrt(), 1.0))), (Law::Finite, 1));
    let linear = Suspect(|a, b| a * b, 1.0);
    assert_eq!(broken(Laws::of(&linear).with_slopes()), (Law::Slope, 1));
    assert_eq!(broken(Laws::of(&linear).with_gradients()), (Law::Gradient, 1));
}

#[test]
fn the_laws_reject_a_map_without_its_root_of_two() {
    let (kernel, map) = (
        kernel::LinearQuadratic::<f32, 2>::new(),
        features::Monomials::<f32, 2, 2, 5>::without_constant(),
    );
    let broken = Laws::of(&kernel).with_features(&map).check(-2.0..=2.0).unwrap_err();
    assert_eq!(broken.violation.law, Law::FeaturesMatchKernel);
}

#[test]
fn the_views_disagree_on_a_map_that_drifts() {
    let calls = std::cell::Cell::new(0.0);
    let drifting =
        features::FromFn::new(|[x]: [f64; 1]| [x, 1.0 + 1e-6 * calls.replace(calls.get() + 1.0)]);
    let outcome = verify::views_agree(
        &drifting,
        &WeightPrior::variance(1.0),
        Noise::std_dev(0.1),
        &[(0.0, 1.0), (1.0, 2.0)],
        &[0.5],
    );
    assert_eq!(outcome.unwrap_err().law, Law::ViewsAgree);
}
