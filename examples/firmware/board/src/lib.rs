//! Start-up, output and measurement on the QEMU machines named in `../.cargo/config.toml`.
//!
//! ```ignore
//! #[board::entry]
//! fn main() -> ! {
//!     let count = board::instructions(|| work());
//!     board::println!("{count} instructions");
//!     board::exit(board::counter_is_exact())
//! }
//! ```
//!
//! Only the printing macros can panic, so a proof that code cannot panic may use all the rest.

#![no_std]

mod counter;
mod stack;
#[cfg(all(feature = "ticker", machine = "mps2"))]
pub mod ticker;

#[cfg_attr(target_arch = "arm", path = "cpu/cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "cpu/riscv.rs")]
mod cpu;

#[cfg_attr(machine = "mps2", path = "machine/mps2.rs")]
#[cfg_attr(machine = "mps3", path = "machine/mps3.rs")]
#[cfg_attr(machine = "microbit", path = "machine/microbit.rs")]
#[cfg_attr(machine = "virt", path = "machine/virt.rs")]
mod machine;

pub use counter::{counter_is_exact, instructions};
pub use cpu::entry;
pub use semihosting::{eprintln, print, println};
pub use stack::stack_bytes;

/// Stops QEMU, with status 0 on success and 1 otherwise.
pub fn exit(success: bool) -> ! {
    semihosting::process::exit(i32::from(!success))
}

/// Reports and stops without panicking, so that it works under any panic handler.
fn fail(message: &str) -> ! {
    use semihosting::io::{Write, stderr};

    if let Ok(mut stderr) = stderr() {
        // The exit status still tells if the message is lost.
        let _ = stderr.write(message.as_bytes());
    }
    exit(false)
}
