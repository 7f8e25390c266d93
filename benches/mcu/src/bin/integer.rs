//! Only the thermistor's function in integers. Its size less that of `empty` is what that costs.

#![no_std]
#![no_main]

use core::hint::black_box;
// The library is what links the C.
use mcu_bench as _;

#[cfg(not(feature = "exported_c"))]
fn millidegrees(ohms: i32) -> i32 {
    mod model {
        include!(concat!(env!("OUT_DIR"), "/thermistor.rs"));
    }
    model::predict_integer(ohms).unwrap_or(i32::MIN)
}

#[cfg(feature = "exported_c")]
unsafe extern "C" {
    #[link_name = "exported_millidegrees"]
    safe fn millidegrees(ohms: i32) -> i32;
}

#[board::entry]
fn main() -> ! {
    board::exit(millidegrees(black_box(12_345)) > 0)
}
