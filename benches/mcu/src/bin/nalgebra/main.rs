//! The peer written on nalgebra.

#![no_std]
#![no_main]

mod gp;
mod linear;

use mcu_bench::{for_each_size, measure, workload::settings};

#[board::entry]
fn main() -> ! {
    macro_rules! measure_gp {
        ($n:literal, $d:literal) => {
            measure::gp(&mut gp::Model::<$n, $d>::new(settings()))
        };
    }
    measure::main(|| {
        for_each_size!(measure_gp);
        measure::linear(&mut linear::Model::new(settings()));
    })
}
