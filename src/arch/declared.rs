//! `asm!`, in a form whose declarations can be checked.
//!
//! Built with `PICOGP_NOTE_REGISTERS` set, each block leaves a note in the ELF file: where it starts and ends, and
//! which registers it declares that it changes. `examples/firmware/check-registers` compares all the other registers at
//! both ends of the block, under QEMU.

/// Takes the lines in brackets, and then the operands and options as `asm!` does.
#[cfg(not(note_registers))]
macro_rules! assembly {
    ([$($line:tt)*] $($operands:tt)*) => {
        core::arch::asm!($($line)* $($operands)*)
    };
}

#[cfg(note_registers)]
macro_rules! assembly {
    ([$($line:tt)*] $($operands:tt)*) => {
        core::arch::asm!(
            "77:",
            $($line)*
            "78:",
            ".pushsection .picogp_registers, \"R\", %progbits",
            ".word 77b, 78b",
            concat!(".asciz \"", declared!($($operands)*), "\""),
            ".popsection",
            $($operands)*
        )
    };
}

/// The names of the registers that these operands may change.
#[cfg(note_registers)]
macro_rules! declared {
    () => { "" };
    ($name:ident = inout $($rest:tt)*) => { concat!("{", stringify!($name), "} ", declared!($($rest)*)) };
    ($name:ident = out $($rest:tt)*) => { concat!("{", stringify!($name), "} ", declared!($($rest)*)) };
    (out($register:literal) _, $($rest:tt)*) => { concat!($register, " ", declared!($($rest)*)) };
    ($other:tt $($rest:tt)*) => { declared!($($rest)*) };
}
