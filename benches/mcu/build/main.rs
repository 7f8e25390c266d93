//! Compiles the C and C++ peers that the features ask for, and exports picogp's tables and fixed point.

#[cfg(any(feature = "cmsis", feature = "eigen"))]
mod c_peers;
#[cfg(feature = "picogp")]
mod exports;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(any(feature = "cmsis", feature = "eigen"))]
    c_peers::build();
    #[cfg(feature = "picogp")]
    exports::write().unwrap();
}
