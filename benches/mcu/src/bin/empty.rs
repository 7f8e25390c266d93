//! Start-up and exit alone: the size to subtract from `footprint`.

#![no_std]
#![no_main]

#[board::entry]
fn main() -> ! {
    board::exit(core::hint::black_box(true))
}
