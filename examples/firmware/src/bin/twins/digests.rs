//! Digests of many predictions, which a chip's assembly must share with the desktop's portable code.

use picogp::prelude::*;

/// Helium's vectors flush subnormal numbers, which can change a result below this.
const NEGLIGIBLE: f32 = 1e-25;

/// Mixes the bits of a value into a digest, as FNV-1a does with bytes.
fn mix_in(digest: &mut u32, value: f32) {
    let bits = if value.abs() >= NEGLIGIBLE { value.to_bits() } else { value.is_nan().into() };
    *digest = (*digest ^ bits).wrapping_mul(16_777_619).rotate_left(13);
}

fn mix<M: Predict<Scalar = f32>>(digest: &mut u32, model: &M, x: M::Input) {
    let Prediction { mean, variance, .. } = model.predict(x);
    [mean, variance, model.predict_mean(x)].into_iter().for_each(|value| mix_in(digest, value));
}

/// Mostly within a few lengthscales, but some so far that the kernel underflows or a square overflows.
fn input<const D: usize>(step: usize) -> SVector<f32, D> {
    let spread = [1.0, 1.0, 2.0, 1.0, 9.0, 1.0, 1.0, 40.0, 1.0, 1.0, 1e30][step % 11];
    core::array::from_fn(|i| spread * (((step + 1) * (37 + 14 * i)) % 61) as f32 / 15.0 - 2.0)
        .into()
}

/// Fits each number of readings at once, and then slides.
#[inline(never)]
fn of_window<const D: usize>(
    kernel: impl Kernel<Scalar = f32, Input = SVector<f32, D>>,
) -> picogp::Result<u32> {
    let (mut window, mut digest) = (Window::<_, 14>::new(kernel, Noise::std_dev(0.1)), 0);
    let reading = |step: usize| (input::<D>(step), (step % 5) as f32 - 1.5);
    for step in 0..30 {
        if step <= 14 {
            window.clear();
            window.observe_all((0..step).map(reading))?;
        } else {
            window.observe_all([reading(step)])?;
        }
        mix(&mut digest, &window, input(100 + step));
    }
    mix(&mut digest, &window, [f32::NAN; D].into());
    mix(&mut digest, &window, [-f32::NAN; D].into());
    Ok(digest)
}

/// Slides through inputs that nearly repeat, so that rows leave by the careful rotation too. It has two outputs, and
/// its last panel is full.
#[inline(never)]
fn of_repeats() -> picogp::Result<u32> {
    let kernel = kernel::SquaredExponential::<f32>::new(0.7);
    let (mut window, mut digest) =
        (Window::<_, 12>::with_outputs::<2>(kernel, Noise::std_dev(0.01)), 0);
    for step in 0..40 {
        let x = (step % 5) as f32 + 0.001 * step as f32;
        window.observe(x, [x * x, 1.0 - x])?;
        for Prediction { mean, variance, .. } in window.predict(x + 0.3) {
            [mean, variance].into_iter().for_each(|value| mix_in(&mut digest, value));
        }
    }
    Ok(digest)
}

fn of_frozen(model: &impl Predict<Scalar = f32, Input = SVector<f32, 1>>) -> u32 {
    let mut digest = 0;
    (0..100).for_each(|step| mix(&mut digest, model, [0.37 * step as f32 - 2.0].into()));
    digest
}

pub fn digests(
    fixed: &impl Predict<Scalar = f32, Input = SVector<f32, 1>>,
    fixed_table: &impl Predict<Scalar = f32, Input = SVector<f32, 1>>,
) -> picogp::Result<[u32; 8]> {
    use kernel::SquaredExponential as Bell;
    Ok([
        of_window::<1>(Bell::new(0.7))?,
        of_window(Bell::per_input([0.7, 1.9]).with_variance(3.0))?,
        of_window::<3>(Bell::new(1.3).with_variance(0.3))?,
        of_window(Bell::per_input([0.7, 1.9, 1.1]))?,
        of_window::<2>(kernel::Matern52::new(1.3))?,
        of_repeats()?,
        of_frozen(fixed),
        of_frozen(fixed_table),
    ])
}
