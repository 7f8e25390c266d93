//! The peer written on Eigen, in `c/eigen`.

#![no_std]
#![no_main]

#[board::entry]
fn main() -> ! {
    mcu_bench::measure::main(|| {
        mcu_bench::measure_c_peer!("eigen");
    })
}
