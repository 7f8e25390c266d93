//! Compiles the C and C++ that the features ask for, and writes picogp's exported models.

#[cfg(any(feature = "cmsis", feature = "eigen"))]
mod c_peers;
#[cfg(feature = "exported")]
mod exported;
#[cfg(feature = "picogp")]
mod forms;
#[cfg(any(feature = "picogp", feature = "exported"))]
#[path = "../src/workload.rs"]
mod workload;

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=c");
    #[cfg(any(feature = "cmsis", feature = "eigen"))]
    c_peers::build();
    #[cfg(feature = "picogp")]
    forms::write().unwrap();
    #[cfg(feature = "exported")]
    exported::write().unwrap();
}
