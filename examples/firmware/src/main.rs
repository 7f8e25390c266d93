//! picogp in `f32` on real data, checked against the desktop. Exits non-zero on a wrong answer.
//!
//! `cargo run --release --target thumbv7em-none-eabihf`, or another target of `rust-toolchain.toml`.

#![no_std]
#![no_main]

#[cfg(target_abi = "eabihf")]
mod race;
mod scenarios;

use board::println;
use picogp::Predict;
use scenarios::Data;

include!(concat!(env!("OUT_DIR"), "/desktop.rs"));

#[board::entry]
fn main() -> ! {
    let (mut desktop, mut failures) = (DESKTOP.iter(), 0);
    let outcome = scenarios::run::<f32>(&DATA, &mut |label, value, _| {
        let verdict = match desktop.next() {
            Some((bits, _)) if value.to_bits() != *bits => "DIFFERS FROM THE DESKTOP",
            Some((_, right)) if right.contains(&value) => "ok",
            _ => "WRONG",
        };
        failures += usize::from(verdict != "ok");
        println!("{label:<26}{value:>16?}  {verdict}");
    });
    if let Err(cause) = outcome {
        println!("error: {cause}");
    }
    let frozen = core::hint::black_box(&FROZEN).predict(10.0).mean;
    println!("{:<26}{frozen:>16?}  on the desktop {FROZEN_MEAN:?}", "frozen in flash");
    failures += desktop.len() + usize::from(frozen != FROZEN_MEAN);

    #[cfg(target_abi = "eabihf")]
    let failures = failures + usize::from(!race::picogp_wins(&DATA));
    println!("{failures} wrong");
    board::exit(outcome.is_ok() && failures == 0)
}
