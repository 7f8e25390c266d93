//! Checks that what is particular to a processor gives the bits of the desktop's portable code.

#![no_std]
#![no_main]

mod digests;

include!(concat!(env!("OUT_DIR"), "/twins.rs"));

#[board::entry]
fn main() -> ! {
    let digests = digests::digests(&FIXED, &FIXED_TABLE);
    board::println!("on the chip: {digests:?}\non the desktop: {DESKTOP_DIGESTS:?}");
    board::exit(digests == Ok(DESKTOP_DIGESTS))
}
