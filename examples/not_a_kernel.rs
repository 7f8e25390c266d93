//! tanh(xᵀz − 1) looks like a kernel and is none. The laws find that out.
//!
//! `cargo run --example not_a_kernel --features proptest`

use picogp::nalgebra::Vector2;
use picogp::prelude::*;
use picogp::verify::{Law, Laws};

struct Sigmoid;

impl Kernel for Sigmoid {
    type Scalar = f64;
    type Input = Vector2<f64>;

    fn eval(&self, a: &Vector2<f64>, b: &Vector2<f64>) -> f64 {
        (a.dot(b) - 1.0).tanh()
    }
}

fn main() {
    // Near zero a single point shows it. Further out every variance is positive, and it takes more.
    for range in [-2.0..=2.0, 1.0..=3.0] {
        let broken = Laws::of(&Sigmoid).check(range.clone()).expect_err("it is no kernel");
        println!("for inputs in {range:?}, {broken}");
        assert_eq!(broken.violation.law, Law::PositiveSemiDefinite);
    }
}
