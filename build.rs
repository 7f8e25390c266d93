//! Tells the library what it is built for, where stable Rust has no `cfg` of its own.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=PICOGP_NOTE_REGISTERS");
    let [target, flags] =
        ["TARGET", "CARGO_ENCODED_RUSTFLAGS"].map(|name| env::var(name).unwrap_or_default());
    let is_for_size = matches!(env::var("OPT_LEVEL").as_deref(), Ok("s" | "z"));
    let is_for_speed = matches!(env::var("OPT_LEVEL").as_deref(), Ok("2" | "3"));
    let has_riscv_fpu = target.starts_with("riscv32imafc");
    let has_arm_fpu = target.starts_with("thumb") && target.ends_with("eabihf");
    // With one of these processors named, the compiler uses their vectors too.
    let names_helium =
        ["target-cpu=cortex-m55", "target-cpu=cortex-m85"].iter().any(|cpu| flags.contains(cpu));
    let has_helium = has_arm_fpu && names_helium && !flags.contains("-mve");

    let settings = [
        // Leaves out the fast paths that cost flash.
        ("optimize_for_size", is_for_size),
        // Straight code for a small filter, where it is optimised for speed and floats are no calls.
        (
            "unroll_states",
            is_for_speed && (has_arm_fpu || has_riscv_fpu || !target.contains("-none")),
        ),
        ("arm_fpu", has_arm_fpu),
        ("riscv_fpu", has_riscv_fpu),
        // These multiply to 32 bits and no more.
        (
            "narrow_multiplier",
            target.starts_with("thumbv6m") || target.starts_with("thumbv8m.base"),
        ),
        ("cortex_m4", target == "thumbv7em-none-eabihf" && !has_helium && !is_for_size),
        ("helium", has_helium && !is_for_size),
        // For the check of the assembly, in src/arch/declared.rs.
        ("note_registers", env::var_os("PICOGP_NOTE_REGISTERS").is_some()),
    ];
    for (name, is_set) in settings {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_set {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
