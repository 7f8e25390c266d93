//! An expression as the typed kernel that firmware would write, without the padding.

use super::Expression;
use super::expression::{Node, each_node};
use picogp::Real;
use picogp::frozen::Export;
use picogp::kernel::Hyperparameters;
use std::any::type_name;
use std::fmt::{self, Formatter};

/// A kernel's name in `picogp::kernel`, its generic arguments, and what follows its name in a value.
struct Spelling {
    name: &'static str,
    arguments: String,
    constructor: String,
}

impl<T: Real> Expression<T> {
    /// `None` for a combination, which the library spells.
    fn spelling(&self) -> Option<Spelling> {
        let (scalar, inputs) = (type_name::<T>(), self.inputs);
        let values: Vec<T> = self.parameters().map(|parameter| parameter.value).collect();
        let spelling = |name, arguments, constructor| Spelling { name, arguments, constructor };
        let radial = |name, builder: String| {
            let arguments = format!("{scalar}, {inputs}, picogp::kernel::PerInput");
            spelling(name, arguments, format!("per_input({:?}){builder}", &values[..inputs]))
        };
        Some(match &*self.node {
            Node::SquaredExponential(_) => radial("SquaredExponential", String::new()),
            Node::Matern12(_) => radial("Matern12", String::new()),
            Node::Matern32(_) => radial("Matern32", String::new()),
            Node::Matern52(_) => radial("Matern52", String::new()),
            Node::RationalQuadratic(_) => {
                radial("RationalQuadratic", format!(".with_alpha({:?})", values[inputs]))
            }
            Node::Periodic(_) => spelling(
                "OnInputs",
                format!("picogp::kernel::Periodic<{scalar}, 1>, {inputs}, 1"),
                format!(
                    "new(picogp::kernel::Periodic::<{scalar}, 1>::new({:?}).with_period({:?}), [0])",
                    values[0], values[1]
                ),
            ),
            Node::Linear(_) => spelling(
                "Polynomial",
                format!("{scalar}, {inputs}, 1"),
                format!("new({:?})", values[0]),
            ),
            Node::Constant(_) => {
                spelling("Constant", format!("{scalar}, {inputs}"), "new()".into())
            }
            Node::Scaled(_) | Node::Sum(_) | Node::Product(_) => return None,
        })
    }
}

impl<T: Real> Export for Expression<T> {
    type Single = Expression<f32>;

    fn to_f32(&self) -> picogp::Result<Expression<f32>> {
        let node = each_node!(&*self.node, |kernel as wrap: f32| wrap(kernel.to_f32()?));
        Ok(Expression {
            node: Box::new(node),
            inputs: self.inputs,
            parameter_count: self.parameter_count,
        })
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.spelling() {
            Some(Spelling { name, arguments, .. }) => {
                write!(f, "picogp::kernel::{name}<{arguments}>")
            }
            None => each_node!(&*self.node, |kernel| kernel.write_type(f)),
        }
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.spelling() {
            Some(Spelling { name, constructor, .. }) => {
                write!(f, "picogp::kernel::{name}::{constructor}")
            }
            None => each_node!(&*self.node, |kernel| kernel.write_value(f)),
        }
    }
}
