//! What each of an expression's parameters means.

use super::formula::Factor;
use super::{Base, Formula};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Variance,
    /// The lengthscale along the input of this index.
    Lengthscale(usize),
    Alpha,
    /// A periodic kernel's lengthscale, which has no unit.
    Smoothness,
    /// A periodic kernel's period, with the user's guess if there is one.
    Period(Option<f64>),
    Offset,
}

#[derive(Debug)]
pub struct Slot {
    pub role: Role,
    /// The kernel or the product that the parameter belongs to.
    pub owner: String,
    /// The owner's place among the named kernels.
    pub position: usize,
}

impl Formula {
    /// Returns a slot for each parameter of this formula's expression, in the same order.
    pub fn slots(&self, inputs: usize) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.add_slots(inputs, &mut 0, &mut slots);
        slots
    }

    fn add_slots(&self, inputs: usize, position: &mut usize, slots: &mut Vec<Slot>) {
        for factors in &self.0 {
            if has_variance(factors) {
                let owner = Self(vec![factors.clone()]).to_string();
                slots.push(Slot { role: Role::Variance, owner, position: *position });
            }
            for factor in factors {
                match factor {
                    Factor::Sum(sum) => sum.add_slots(inputs, position, slots),
                    Factor::Base(base) => {
                        let slot =
                            |role| Slot { role, owner: base.to_string(), position: *position };
                        slots.extend(roles(*base, inputs).into_iter().map(slot));
                        *position += 1;
                    }
                }
            }
        }
    }
}

/// Returns whether a product has its own variance. A product that holds a sum takes its size from that sum's variances.
pub(super) fn has_variance(factors: &[Factor]) -> bool {
    factors.iter().all(|factor| matches!(factor, Factor::Base(_)))
}

pub(super) fn roles(base: Base, inputs: usize) -> Vec<Role> {
    let lengthscales = (0..inputs).map(Role::Lengthscale);
    match base {
        Base::SquaredExponential | Base::Matern12 | Base::Matern32 | Base::Matern52 => {
            lengthscales.collect()
        }
        Base::RationalQuadratic => lengthscales.chain([Role::Alpha]).collect(),
        Base::Periodic(guess) => vec![Role::Smoothness, Role::Period(guess)],
        Base::Linear => vec![Role::Offset],
        Base::Constant => Vec::new(),
    }
}
