//! The peer written on CMSIS-DSP, in `c/cmsis`.

#![no_std]
#![no_main]

#[board::entry]
fn main() -> ! {
    mcu_bench::measure::main(|| {
        mcu_bench::measure_c_peer!("cmsis");
    })
}
