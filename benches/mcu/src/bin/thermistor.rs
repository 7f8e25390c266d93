//! The tutorial's thermistor as `picogp export` writes it, beside Steinhart and Hart's formula by hand.

#![no_std]
#![no_main]

use core::hint::black_box;
use mcu_bench::measure::{self, Report};

mod model {
    include!(concat!(env!("OUT_DIR"), "/thermistor.rs"));
}

unsafe extern "C" {
    safe fn exported_celsius(ohms: f32) -> f32;
    safe fn exported_millidegrees(ohms: i32) -> i32;
}

/// With the published coefficients of a common 10 kΩ thermistor.
fn by_hand(ohms: f32) -> f32 {
    let log = libm::logf(ohms);
    1.0 / (1.129_148e-3 + log * (2.341_25e-4 + 8.767_41e-8 * log * log)) - 273.15
}

#[board::entry]
fn main() -> ! {
    measure::main(|| {
        let (report, ohms) = (Report { n: 32, d: 1 }, 12_345);
        // Through a pointer, so that no part of a call can move out of its count.
        let in_floats = |name, form: fn(f32) -> f32| {
            report.cost(name, &mut black_box(form), ohms as f32, |form, x| form(x))
        };
        let in_integers = |name, form: fn(i32) -> i32| {
            report.cost(name, &mut black_box(form), ohms, |form, x| form(x))
        };
        let expected = in_floats("steinhart_hart", by_hand);
        let celsius = [
            in_floats("thermistor_rust", |x| model::predict_mean([x])),
            in_floats("thermistor_c", |x| exported_celsius(x)),
        ];
        let millidegrees = [
            in_integers("integer_rust", |x| model::predict_integer(x).unwrap_or(i32::MIN)),
            in_integers("integer_c", |x| exported_millidegrees(x)),
        ];
        assert!(celsius.iter().all(|it| (it - expected).abs() < 0.05));
        assert!(
            millidegrees[0] == millidegrees[1]
                && (millidegrees[0] as f32 / 1000.0 - celsius[0]).abs() < 0.004
        );
    })
}
