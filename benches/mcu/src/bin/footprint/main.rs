//! Fits, predicts and slides at N = 64, d = 3. Its size less that of `empty` is what picogp costs.

#![no_std]
#![no_main]

#[cfg(feature = "store")]
mod store;

use core::hint::black_box;

use picogp::prelude::*;

type Se = kernel::Scaled<kernel::SquaredExponential<f32, 3>>;

const N: usize = 64;
const KERNEL: Se = kernel::SquaredExponential::new(1.0).with_variance(1.0);

static mut BUFFERS: Buffers<Se, N> = Buffers::new();

#[board::entry]
fn main() -> ! {
    let buffers = &raw mut BUFFERS;
    // SAFETY: `main` runs once, and nothing else names the static.
    let buffers = unsafe { &mut *buffers };
    let mut gp = Window::new_in(KERNEL, Noise::variance(0.01), buffers);
    // So that the kernel and the noise are not folded into the code.
    let gp = black_box(&mut gp);

    // The readings are the application's, so they live on the stack and are not counted.
    let xs = const { [[0.0_f32; 3]; N] };
    let ys = [0.0_f32; N];
    let (xs, ys) = black_box((&xs, &ys));
    let fitted = gp.observe_all(xs.iter().zip(ys)).is_ok();
    black_box(gp.predict(black_box(&xs[0])));
    let slid = gp.observe(black_box(&xs[0]), black_box(ys[0])).is_ok();
    #[cfg(feature = "store")]
    store::load_and_save::<true>(gp);
    black_box(&gp);
    board::exit(fitted && slid)
}
