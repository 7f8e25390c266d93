//! Sums and products as C.

use std::fmt;
use std::ops::{Add, Mul};

/// The text of an expression.
#[derive(Clone)]
pub struct Code {
    text: String,
    binding: Binding,
}

/// How tightly the outermost operator of an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Atom,
}

impl Code {
    /// Makes an expression that never needs parentheses, such as a name or a call.
    pub fn atom(text: &str) -> Self {
        Self { text: text.into(), binding: Binding::Atom }
    }

    /// Joins two expressions. Parentheses keep the order of the operations, which affects how floats round.
    fn join(self, operator: char, binding: Binding, right: Self) -> Self {
        let left = if self.binding < binding { format!("({self})") } else { self.text };
        let right = if right.binding <= binding { format!("({right})") } else { right.text };
        Self { text: format!("{left} {operator} {right}"), binding }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Add for Code {
    type Output = Self;

    fn add(self, right: Self) -> Self {
        self.join('+', Binding::Sum, right)
    }
}

impl Mul for Code {
    type Output = Self;

    fn mul(self, right: Self) -> Self {
        self.join('*', Binding::Product, right)
    }
}
