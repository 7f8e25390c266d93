//! A formula with its parameters, nested as the library's kernels are.

use super::formula::Factor;
use super::roles::{has_variance, roles};
use super::{Base, Formula};

pub enum Tree {
    /// A named kernel, with its parameters.
    Named(Base, Vec<f64>),
    /// A variance times a kernel.
    Scaled(f64, Box<Tree>),
    Sum(Box<Tree>, Box<Tree>),
    Product(Box<Tree>, Box<Tree>),
}

impl Tree {
    /// Nests a formula's sums and products from the left. `values` are its parameters in order, and any that are
    /// lacking are 1.
    pub fn new(formula: &Formula, inputs: usize, values: &mut dyn Iterator<Item = f64>) -> Self {
        let product = |factors: &Vec<Factor>| {
            let variance = has_variance(factors).then(|| values.next().unwrap_or(1.0));
            let factor = |factor: &Factor| match factor {
                Factor::Sum(sum) => Self::new(sum, inputs, values),
                &Factor::Base(base) => {
                    let value = |_| values.next().unwrap_or(1.0);
                    Self::Named(base, roles(base, inputs).iter().map(value).collect())
                }
            };
            let product =
                factors.iter().map(factor).reduce(|a, b| Self::Product(a.into(), b.into()))?;
            Some(match variance {
                Some(variance) => Self::Scaled(variance, product.into()),
                None => product,
            })
        };
        let plus = |a: Self, b: Self| Self::Sum(a.into(), b.into());
        formula.0.iter().filter_map(product).reduce(plus).expect("a parsed formula names a kernel")
    }
}
