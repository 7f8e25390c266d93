//! A kernel expression as the typed kernel that firmware would write.

use super::Scalar;
use crate::error::Result;
use crate::kernel::Base;
use crate::model::StoredKernel;
use std::ops::{Add, Mul};

/// A Rust expression, and its type.
pub struct Typed {
    pub type_name: String,
    pub value: String,
}

/// The type and the value of a part of a kernel expression. A variance has no type: it becomes a `Scaled` around the
/// product that it multiplies.
struct Factor(Option<String>, String);

pub fn write(kernel: &StoredKernel, inputs: usize, scalar: Scalar) -> Result<Typed> {
    let Factor(type_name, value) = kernel.combine(inputs, &mut |base, values| match base {
        None => Factor(None, scalar.literal(values[0])),
        Some(base) => named(base, values, inputs, scalar),
    })?;
    Ok(Typed { type_name: type_name.unwrap_or_default(), value })
}

fn named(base: Base, values: &[f64], inputs: usize, scalar: Scalar) -> Factor {
    let value = |index: usize| scalar.literal(values[index]);
    let radial = |name: &str, builder: &str| {
        let parameters = format!("{name}<{scalar}, {inputs}, picogp::kernel::PerInput>");
        (parameters, format!("{name}::per_input({}){builder}", scalar.array(&values[..inputs])))
    };
    let (type_name, value) = match base {
        Base::SquaredExponential => radial("SquaredExponential", ""),
        Base::Matern12 => radial("Matern12", ""),
        Base::Matern32 => radial("Matern32", ""),
        Base::Matern52 => radial("Matern52", ""),
        Base::RationalQuadratic => {
            radial("RationalQuadratic", &format!(".with_alpha({})", value(inputs)))
        }
        Base::Periodic(_) => (
            format!("OnInputs<picogp::kernel::Periodic<{scalar}, 1>, {inputs}, 1>"),
            format!(
                "OnInputs::new(picogp::kernel::Periodic::<{scalar}, 1>::new({}).with_period({}), [0])",
                value(0),
                value(1)
            ),
        ),
        Base::Linear => {
            (format!("Polynomial<{scalar}, {inputs}, 1>"), format!("Polynomial::new({})", value(0)))
        }
        Base::Constant => (format!("Constant<{scalar}, {inputs}>"), "Constant::new()".into()),
    };
    Factor::in_library(&type_name, &value)
}

impl Factor {
    fn in_library(type_name: &str, value: &str) -> Self {
        Self(Some(format!("picogp::kernel::{type_name}")), format!("picogp::kernel::{value}"))
    }

    fn joined(self, combinator: &str, right: Self) -> Self {
        let [left_type, right_type] = [self.0, right.0].map(Option::unwrap_or_default);
        let value = format!("{combinator}({}, {})", self.1, right.1);
        Self::in_library(&format!("{combinator}<{left_type}, {right_type}>"), &value)
    }
}

impl Add for Factor {
    type Output = Self;

    fn add(self, right: Self) -> Self {
        self.joined("Sum", right)
    }
}

impl Mul for Factor {
    type Output = Self;

    fn mul(self, right: Self) -> Self {
        match (self, right) {
            (Self(None, variance), Self(Some(type_name), value)) => Self::in_library(
                &format!("Scaled<{type_name}>"),
                &format!("Scaled::new({value}, {variance})"),
            ),
            (left, right) => left.joined("Product", right),
        }
    }
}
