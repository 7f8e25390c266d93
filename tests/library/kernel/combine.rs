//! Sums, products and scalings of kernels are kernels.

use crate::common::*;
use nalgebra::Vector2;
use picogp::kernel::{Differentiable, Hyperparameters, Parameter};
use picogp::prelude::*;
use picogp::verify::{self, strategies};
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

/// Calls the method on whichever kernel this is.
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

#[test]
fn random_compositions_obey_the_laws() {
    let points = proptest::array::uniform5(strategies::input(-2.0..=2.0));
    try_for_all(200, (composition(), points), |(kernel, points)| {
        verify::kernel(&kernel, &points)?;
        verify::gradients(&kernel, &points)?;
        verify::slopes(&kernel, &points)?;
        Ok(())
    });
}
