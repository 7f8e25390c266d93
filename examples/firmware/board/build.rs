//! Picks the QEMU machine for the target and writes its memory map where the linker looks.

use std::{env, fs, path::PathBuf};

const RISCV_VIRT: &str = r#"
MEMORY { RAM : ORIGIN = 0x80000000, LENGTH = 16M }
REGION_ALIAS("REGION_TEXT", RAM);
REGION_ALIAS("REGION_RODATA", RAM);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", RAM);
/* The name that cortex-m-rt gives to the lowest address of the stack. */
_stack_end = __estack;
"#;

fn cortex_m(flash: &str, ram: &str) -> String {
    format!(
        "MEMORY {{
            FLASH : ORIGIN = 0x00000000, LENGTH = {flash}
            RAM : ORIGIN = 0x20000000, LENGTH = {ram}
        }}"
    )
}

fn main() {
    let large_ram = env::var_os("CARGO_FEATURE_LARGE_RAM").is_some();
    let is_never_run = env::var_os("CARGO_FEATURE_LINK_ONLY").is_some();
    let (machine, memory) = match env::var("TARGET").unwrap().as_str() {
        "thumbv7em-none-eabihf" => ("mps2", cortex_m("4M", "4M")),
        "thumbv6m-none-eabi" if is_never_run => ("microbit", cortex_m("16M", "256K")),
        "thumbv6m-none-eabi" if large_ram => ("microbit", cortex_m("256K", "256K")),
        "thumbv6m-none-eabi" => ("microbit", cortex_m("256K", "16K")),
        "thumbv8m.main-none-eabihf" => ("mps3", cortex_m("512K", "512K")),
        "riscv32imac-unknown-none-elf" | "riscv32imafc-unknown-none-elf" => {
            ("virt", RISCV_VIRT.to_owned())
        }
        other => {
            println!("cargo::error=no board for {other}: pass a --target from rust-toolchain.toml");
            return;
        }
    };

    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::write(out.join("memory.x"), memory).unwrap();
    println!("cargo::rustc-link-search={}", out.display());
    println!(r#"cargo::rustc-check-cfg=cfg(machine, values("mps2", "mps3", "microbit", "virt"))"#);
    println!(r#"cargo::rustc-cfg=machine="{machine}""#);
    println!("cargo::rerun-if-changed=build.rs");
}
