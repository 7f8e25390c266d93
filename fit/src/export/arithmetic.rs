//! The arithmetic that exported functions do around the library's model.
//!
//! Each formula is written once, for any [`Number`]. On floats it computes what firmware will, and on
//! [`Code`] it writes itself.

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

pub trait Number:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl Number for f32 {}
impl Number for f64 {}
impl Number for Code {}

/// Between a column's raw units and the model's.
#[derive(Clone, Copy)]
pub struct Scaling<N> {
    pub center: N,
    pub scale: N,
}

impl<N: Number> Scaling<N> {
    pub fn to_model(&self, raw: N) -> N {
        (raw - self.center.clone()) / self.scale.clone()
    }

    pub fn to_raw(&self, scaled: N) -> N {
        scaled * self.scale.clone() + self.center.clone()
    }

    /// What a scaled variance is multiplied by.
    pub fn variance_factor(&self) -> N {
        self.scale.clone() * self.scale.clone()
    }
}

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
    /// A name or a call.
    pub fn atom(text: &str) -> Self {
        Self { text: text.into(), binding: Binding::Atom }
    }

    /// Parentheses keep the order of the operations, since floats round differently in another.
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

impl Sub for Code {
    type Output = Self;

    fn sub(self, right: Self) -> Self {
        self.join('-', Binding::Sum, right)
    }
}

impl Mul for Code {
    type Output = Self;

    fn mul(self, right: Self) -> Self {
        self.join('*', Binding::Product, right)
    }
}

impl Div for Code {
    type Output = Self;

    fn div(self, right: Self) -> Self {
        self.join('/', Binding::Product, right)
    }
}
