//! The laws catch what breaks them.

use nalgebra::Vector1;
use picogp::kernel::{Differentiable, Hyperparameters, Parameter};
use picogp::prelude::*;
use picogp::verify::{self, Law, Laws};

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
