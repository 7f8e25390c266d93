//! Compiles the C and C++ peers that the features ask for.

#[cfg(any(feature = "cmsis", feature = "eigen"))]
mod c_peers;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(any(feature = "cmsis", feature = "eigen"))]
    c_peers::build();
}
