//! A kernel's tuner keeps its matrices on the stack, and WebAssembly's usual megabyte is too little for their copies.

fn main() {
    println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
}
