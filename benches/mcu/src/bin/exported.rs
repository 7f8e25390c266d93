//! What `picogp export` writes, in C and in Rust: from raw inputs to the mean and both deviations.

#![no_std]
#![no_main]

use core::hint::black_box;
use mcu_bench::measure::{self, Report};

const QUERY: ([f32; 3], [f32; 3]) = include!(concat!(env!("OUT_DIR"), "/query.rs"));

type Check = fn(fn(&[f32; 3]) -> f32, fn(&[f32; 3]) -> [f32; 3]);

/// The same code measures every form, so that only the form's own adds to the binary.
#[inline(never)]
fn check(mean: fn(&[f32; 3]) -> f32, predict: fn(&[f32; 3]) -> [f32; 3]) {
    let (report, (query, expected)) = (Report { n: 32, d: 3 }, QUERY);
    let alone = report.cost("mean", &mut (), &query, |(), x| mean(x));
    let whole = report.cost("predict", &mut (), &query, |(), x| predict(x));
    assert!(alone == whole[0] && (0..3).all(|i| (whole[i] - expected[i]).abs() < 1e-4));
}

#[cfg(feature = "exported_c")]
fn check_c() {
    unsafe extern "C" {
        safe fn exported_mean(inputs: &[f32; 3]) -> f32;
        safe fn exported_predict(inputs: &[f32; 3], prediction: &mut [f32; 3]);
    }
    black_box(check as Check)(
        |x| exported_mean(x),
        |x| {
            let mut prediction = [0.0; 3];
            exported_predict(x, &mut prediction);
            prediction
        },
    );
}

#[cfg(feature = "exported_rust")]
fn check_rust() {
    mod model {
        include!(concat!(env!("OUT_DIR"), "/model.rs"));
    }
    black_box(check as Check)(
        |x| model::predict_mean(*x),
        |x| {
            let prediction = model::predict(*x);
            [prediction.mean, prediction.std_dev(), prediction.observed_std_dev()]
        },
    );
}

#[board::entry]
fn main() -> ! {
    measure::main(|| {
        black_box(check as Check);
        #[cfg(feature = "exported_c")]
        check_c();
        #[cfg(feature = "exported_rust")]
        check_rust();
    })
}
