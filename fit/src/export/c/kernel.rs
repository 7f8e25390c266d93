//! A kernel expression as a C function.

use super::header::{Header, template};
use crate::error::Result;
use crate::kernel::{Base, Tree};
use crate::model::StoredKernel;

/// Defines `$_kernel` with this suffix, and the helpers that it calls.
pub fn write(
    header: &mut Header,
    kernel: &StoredKernel,
    inputs: usize,
    suffix: &str,
) -> Result<()> {
    let mut kernels = Vec::new();
    let sum = expression(header, &kernel.to_tree(inputs)?, &mut kernels);
    let mut named = String::new();
    for (name, base, parameters) in &kernels {
        named +=
            &format!("    const $real {name} = {};\n", value(header, *base, parameters, inputs));
    }
    let bases = Vec::from_iter(kernels.iter().map(|&(_, base, _)| base));
    let differences: String =
        (0..inputs).map(|i| format!("    const $real d{i} = a[{i}] - b[{i}];\n")).collect();
    let is_radial =
        |base: &Base| !matches!(base, Base::Periodic(_) | Base::Linear | Base::Constant);
    let reads_inputs = bases.iter().any(|base| !matches!(base, Base::Constant));
    let start = match (bases.iter().any(is_radial), reads_inputs) {
        (true, _) => &differences,
        (false, true) => "",
        (false, false) => "    (void)a;\n    (void)b;\n",
    };
    header.define(&format!(
        "static inline $real $_kernel{suffix}(const $real a[{inputs}], const $real b[{inputs}])\n{{\n{start}{named}    return {sum};\n}}"
    ));
    Ok(())
}

/// Writes a kernel's sums and products, and adds each named kernel to `kernels` with the name of its variable.
/// Parentheses keep the order of the operations, which affects how floats round.
fn expression(header: &Header, tree: &Tree, kernels: &mut Vec<(String, Base, Vec<f64>)>) -> String {
    let mut operand = |tree: &Tree, is_bracketed: bool| {
        let text = expression(header, tree, kernels);
        if is_bracketed { format!("({text})") } else { text }
    };
    let is_sum = |tree: &Tree| matches!(tree, Tree::Sum(..));
    let is_compound = |tree: &Tree| !matches!(tree, Tree::Named(..));
    match tree {
        Tree::Sum(a, b) => format!("{} + {}", operand(a, false), operand(b, is_sum(b))),
        Tree::Product(a, b) => {
            format!("{} * {}", operand(a, is_sum(a)), operand(b, is_compound(b)))
        }
        Tree::Scaled(variance, b) => {
            format!("{} * {}", header.literal(*variance), operand(b, is_compound(b)))
        }
        Tree::Named(base, parameters) => {
            let name = format!("{}_{}", base.name(), kernels.len() + 1);
            kernels.push((name.clone(), *base, parameters.clone()));
            name
        }
    }
}

/// Returns the C expression for one named kernel with these parameters, and defines the helpers that it calls.
fn value(header: &mut Header, base: Base, parameters: &[f64], inputs: usize) -> String {
    if !matches!(base, Base::Linear | Base::Constant) {
        define_decay(header);
    }
    // factor · Σ dᵢ²/ℓᵢ².
    let square = |header: &Header, factor: f64| {
        let term =
            |i: usize| format!("d{i} * d{i} * {}", header.literal(factor / parameters[i].powi(2)));
        (0..inputs).map(term).collect::<Vec<_>>().join(" + ")
    };
    let (helper, call) = match base {
        Base::SquaredExponential => (None, format!("$_decay({})", square(header, 0.5))),
        Base::Matern12 => (None, format!("$_decay(sqrt$f({}))", square(header, 1.0))),
        Base::Matern32 => {
            (Some(template!("matern32")), format!("$_matern32({})", square(header, 1.0)))
        }
        Base::Matern52 => {
            (Some(template!("matern52")), format!("$_matern52({})", square(header, 1.0)))
        }
        Base::RationalQuadratic => {
            let (square, alpha) = (square(header, 1.0), header.literal(parameters[inputs]));
            (Some(template!("rq")), format!("$_rational_quadratic({square}, {alpha})"))
        }
        Base::Periodic(_) => {
            let [period, rate] =
                [parameters[1], 2.0 / parameters[0].powi(2)].map(|value| header.literal(value));
            (Some(template!("periodic")), format!("$_periodic(a[0], b[0], {period}, {rate})"))
        }
        Base::Linear => {
            let products: String = (0..inputs).map(|i| format!("a[{i}] * b[{i}] + ")).collect();
            (None, products + &header.literal(parameters[0]))
        }
        Base::Constant => (None, header.literal(1.0)),
    };
    helper.into_iter().for_each(|helper| header.define(helper));
    call
}

fn define_decay(header: &mut Header) {
    if header.options.f64 {
        return header.define(template!("decay_double"));
    }
    let power =
        |step: u8| format!("{:#010X}", (libm::exp2(f64::from(step) / -64.0) as f32).to_bits());
    header.array(
        "The bits of 2^(-i/64).",
        "uint32_t $_powers",
        &Vec::from_iter((0..64).map(power)),
    );
    header.define(template!("decay_float"));
}
