//! Runs the workload on one implementation and prints, for `scripts/emulator.py`:
//!
//! ```text
//! counter is exact,true
//! cost,operation,n,d,instructions,stack_bytes
//! answer,label,n,d,value
//! ```

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::{array, hint::black_box};

use board::println;

use crate::workload::Readings;
use crate::{Gp, Linear, Prediction};

/// QEMU is either counting, or writing a trace. A trace has no use for the stack, whose painting would swamp it.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);

/// Checks the instruction counter, runs `benchmarks` and stops QEMU.
pub fn main(benchmarks: impl FnOnce()) -> ! {
    IS_COUNTING.store(board::counter_is_exact(), Relaxed);
    println!("counter is exact,{}", IS_COUNTING.load(Relaxed));
    benchmarks();
    board::exit(true)
}

/// Measures `fit`, `mean`, `predict` and `slide`.
#[inline(never)]
pub fn gp<const N: usize, const D: usize>(model: &mut impl Gp<N, D>) {
    let report = Report { n: N, d: D };
    let mut readings = Readings::new();
    let xs: [[f32; D]; N] = array::from_fn(|_| readings.input());
    let ys = xs.map(|x| readings.target(&x));
    let query = readings.input();

    // The first fit is not counted: the others have old points to replace, as a refit does.
    assert!(model.fit(&xs, &ys), "fit failed");
    let fitted = report.cost("fit", model, (&xs, &ys), |m, (xs, ys)| m.fit(xs, ys));
    assert!(fitted, "fit failed");
    report.cost("mean", model, &query, |m, x| m.mean(x));
    report.cost("predict", model, &query, |m, x| m.predict(x));
    for x in [&query, &xs[0], &xs[N / 2], &xs[N - 1]] {
        report.gp_answers("fit", model, x);
    }

    let x = readings.input();
    let y = readings.target(&x);
    let slid = report.cost("slide", model, (&x, y), |m, (x, y)| m.slide(x, y));
    assert!(slid, "slide failed");
    // A wrong slide shows most at the point dropped and at the point added.
    for x in [&query, &xs[0], &xs[N / 2], &x] {
        report.gp_answers("slide", model, x);
    }
}

/// Measures `linear_update` and `linear_predict`.
#[inline(never)]
pub fn linear(model: &mut impl Linear) {
    let report = Report { n: 3, d: 1 };
    let mut readings = Readings::new();
    let mut next = || {
        let [x] = readings.input();
        (x, readings.target(&[x]))
    };

    for _ in 0..30 {
        let (x, y) = next();
        assert!(model.update(x, y), "update failed");
    }
    let updated = report.cost("linear_update", model, next(), |m, (x, y)| m.update(x, y));
    assert!(updated, "update failed");
    report.cost("linear_predict", model, next().0, |m, x| m.predict(x));
    for x in [-2.5, 0.5, 2.0] {
        report.prediction("linear", model.predict(black_box(x)));
    }
}

/// The size of the model that is being measured.
pub struct Report {
    pub n: usize,
    pub d: usize,
}

impl Report {
    /// Runs `operation` twice, for its instructions and then for its stack, and returns the first
    /// result. The count includes the call and the store of its result.
    #[inline(never)]
    pub fn cost<M, I: Copy, R: Default>(
        &self,
        name: &str,
        model: &mut M,
        input: I,
        operation: impl Fn(&mut M, I) -> R,
    ) -> R {
        let mut result = R::default();
        let (model, input, slot) = black_box((model, input, &mut result));
        let instructions = board::instructions(|| *slot = operation(model, input));
        let mut again = || _ = black_box(operation(model, input));
        let stack = if IS_COUNTING.load(Relaxed) {
            board::stack_bytes(again)
        } else {
            again();
            0
        };
        println!("cost,{name},{},{},{instructions},{stack}", self.n, self.d);
        result
    }

    fn gp_answers<const N: usize, const D: usize>(
        &self,
        after: &str,
        model: &impl Gp<N, D>,
        x: &[f32; D],
    ) {
        self.answer(after, "mean alone", model.mean(black_box(x)));
        self.prediction(after, model.predict(black_box(x)));
    }

    fn prediction(&self, after: &str, prediction: Prediction) {
        self.answer(after, "mean", prediction.mean);
        self.answer(after, "variance", prediction.variance);
    }

    fn answer(&self, after: &str, quantity: &str, value: f32) {
        println!("answer,{after} {quantity},{},{},{value}", self.n, self.d);
    }
}
