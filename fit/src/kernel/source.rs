//! An expression as the typed kernel that firmware would write, without the padding.
//!
//! The library spells every kernel. A named one is rebuilt here with its true number of inputs, so
//! that the library can.

use super::Expression;
use super::expression::{Node, each_node};
use crate::limits::MAX_INPUTS;
use picogp::frozen::Export;
use picogp::kernel::{
    Constant, Hyperparameters, Matern12, Matern32, Matern52, Periodic, Polynomial,
    RationalQuadratic, SquaredExponential,
};
use picogp::{Kernel, Real};
use std::fmt::{self, Formatter};

/// Which of a kernel's two texts to write.
#[derive(Clone, Copy)]
enum Text {
    Type,
    Value,
}

impl Text {
    fn write(self, kernel: &impl Export, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type => kernel.write_type(f),
            Self::Value => kernel.write_value(f),
        }
    }
}

impl<T: Real> Expression<T> {
    fn write(&self, text: Text, f: &mut Formatter<'_>) -> fmt::Result {
        let by_inputs: [fn(&Self, Text, &mut Formatter<'_>) -> fmt::Result; MAX_INPUTS] = [
            Self::write_for::<1>,
            Self::write_for::<2>,
            Self::write_for::<3>,
            Self::write_for::<4>,
            Self::write_for::<5>,
            Self::write_for::<6>,
            Self::write_for::<7>,
            Self::write_for::<8>,
            Self::write_for::<9>,
            Self::write_for::<10>,
            Self::write_for::<11>,
            Self::write_for::<12>,
            Self::write_for::<13>,
            Self::write_for::<14>,
            Self::write_for::<15>,
            Self::write_for::<16>,
        ];
        match self.node() {
            Node::Scaled(kernel) => text.write(kernel, f),
            Node::Sum(kernel) => text.write(kernel, f),
            Node::Product(kernel) => text.write(kernel, f),
            _ => by_inputs[self.inputs.saturating_sub(1)](self, text, f),
        }
    }

    /// Writes a named kernel as one of D inputs. Its parameters were checked when they were set.
    fn write_for<const D: usize>(&self, text: Text, f: &mut Formatter<'_>) -> fmt::Result {
        let value = |index| self.parameter(index).map_or(T::ONE, |parameter| parameter.value);
        let lengthscales: [T; D] = std::array::from_fn(value);
        match self.node() {
            Node::SquaredExponential(_) => {
                text.write(&SquaredExponential::per_input(lengthscales), f)
            }
            Node::Matern12(_) => text.write(&Matern12::per_input(lengthscales), f),
            Node::Matern32(_) => text.write(&Matern32::per_input(lengthscales), f),
            Node::Matern52(_) => text.write(&Matern52::per_input(lengthscales), f),
            Node::RationalQuadratic(_) => {
                text.write(&RationalQuadratic::per_input(lengthscales).with_alpha(value(D)), f)
            }
            Node::Periodic(_) => text.write(
                &Periodic::<T, 1>::new(value(0)).with_period(value(1)).on_inputs::<D, 1>([0]),
                f,
            ),
            Node::Linear(_) => text.write(&Polynomial::<T, D, 1>::new(value(0)), f),
            Node::Constant(_) => text.write(&Constant::<T, D>::new(), f),
            Node::Scaled(_) | Node::Sum(_) | Node::Product(_) => self.write(text, f),
        }
    }
}

impl<T: Real> Export for Expression<T> {
    type Single = Expression<f32>;

    fn to_f32(&self) -> picogp::Result<Expression<f32>> {
        let node = each_node!(self.node(), |kernel as wrap: f32| wrap(kernel.to_f32()?));
        Ok(Expression {
            node: Some(Box::new(node)),
            inputs: self.inputs,
            parameter_count: self.parameter_count,
        })
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(Text::Type, f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(Text::Value, f)
    }
}
