//! A kernel expression as the typed kernel that firmware would write.

use super::{Scalar, Typed};
use crate::kernel::{Base, Tree};

pub fn write(tree: &Tree, inputs: usize, scalar: Scalar) -> Typed {
    let part = |tree: &Tree| write(tree, inputs, scalar);
    match tree {
        Tree::Named(base, values) => named(*base, values, inputs, scalar),
        Tree::Scaled(variance, kernel) => {
            let Typed { type_name, value } = part(kernel);
            Typed::new(
                "kernel::Scaled",
                &type_name,
                &format!("new({value}, {})", scalar.literal(*variance)),
            )
        }
        Tree::Sum(a, b) => Typed::pair("kernel::Sum", part(a), part(b)),
        Tree::Product(a, b) => Typed::pair("kernel::Product", part(a), part(b)),
    }
}

fn named(base: Base, values: &[f64], inputs: usize, scalar: Scalar) -> Typed {
    let value = |index: usize| scalar.literal(values[index]);
    let radial = |name: &'static str, builder: &str| {
        let parameters = format!("{scalar}, {inputs}, picogp::kernel::PerInput");
        (name, parameters, format!("per_input({}){builder}", scalar.array(&values[..inputs])))
    };
    let (name, parameters, call) = match base {
        Base::SquaredExponential => radial("SquaredExponential", ""),
        Base::Matern12 => radial("Matern12", ""),
        Base::Matern32 => radial("Matern32", ""),
        Base::Matern52 => radial("Matern52", ""),
        Base::RationalQuadratic => {
            radial("RationalQuadratic", &format!(".with_alpha({})", value(inputs)))
        }
        Base::Periodic(_) => (
            "OnInputs",
            format!("picogp::kernel::Periodic<{scalar}, 1>, {inputs}, 1"),
            format!(
                "new(picogp::kernel::Periodic::<{scalar}, 1>::new({}).with_period({}), [0])",
                value(0),
                value(1)
            ),
        ),
        Base::Linear => {
            ("Polynomial", format!("{scalar}, {inputs}, 1"), format!("new({})", value(0)))
        }
        Base::Constant => ("Constant", format!("{scalar}, {inputs}"), "new()".into()),
    };
    Typed::new(&format!("kernel::{name}"), &parameters, &call)
}
