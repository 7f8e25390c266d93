//! The flash estimate, against the size of the types that the source declares.

use crate::support::*;
use picogp::features::Monomials;
use picogp::frozen::{FrozenGp, FrozenLinear, FrozenLinearMean, FrozenMean, FrozenSparse};
use picogp::kernel::{Matern12, PerInput, Scaled};
use picogp_fit::{ExportOptions, Language, Method, Options};

type Kernel = Scaled<Matern12<f32, 1, PerInput>>;
type Cubic = Monomials<f32, 1, 3, 4>;

/// A centre and a scale, for the input and the target.
const SCALING_BYTES: usize = 4 * size_of::<f32>();
/// What the estimate leaves out: the counts, and the padding of a factor.
const MOST_UNCOUNTED_BYTES: usize = 48;

#[track_caller]
fn assert_estimated(options: &Options, size: usize, sizes: [usize; 2]) {
    // Each model can follow this curve. A misfit would add a curve of the noise.
    let [x, y] = sine(40);
    let y = x.iter().zip(y).map(|(x, y)| y - x.sin() + (x / 4.0).sin()).collect();
    let model = try_fit(&[x, y], options).unwrap().model;
    for (mean_only, bytes) in [false, true].into_iter().zip(sizes) {
        let mut options = ExportOptions::default();
        options.mean_only = mean_only;
        let export = model.export(&options).unwrap();
        assert!(export.source.contains(&format!(", {size}>,\n")), "{}", export.source);
        assert_eq!(model.flash_bytes()[usize::from(mean_only)], export.flash_bytes);
        let uncounted = (bytes + SCALING_BYTES).abs_diff(export.flash_bytes);
        assert!(uncounted <= MOST_UNCOUNTED_BYTES, "{} for {bytes}", export.flash_bytes);
    }
}

#[test]
fn the_flash_estimate_is_the_size_of_the_static() {
    let exact = [size_of::<FrozenGp<Kernel, 40>>(), size_of::<FrozenMean<Kernel, 40>>()];
    assert_estimated(&with_kernel("matern12", 64), 40, exact);
    let sparse = [size_of::<FrozenSparse<Kernel, 17>>(), size_of::<FrozenMean<Kernel, 17>>()];
    assert_estimated(&with_kernel("matern12", 17), 17, sparse);
    let cubic = [size_of::<FrozenLinear<Cubic, 4>>(), size_of::<FrozenLinearMean<Cubic, 4>>()];
    assert_estimated(&with_method(Method::Polynomial { degree: 3 }), 4, cubic);
}

/// WebAssembly has 1 MB of stack, and no threads.
#[test]
fn every_form_is_exported_on_a_small_stack() {
    const STACK_BYTES: usize = 256 << 10;
    for points in [17, 64] {
        let model = try_fit(&sine(40), &with_kernel("se + linear", points)).unwrap().model;
        let export_each = move || {
            for form in 0..16 {
                let mut options = ExportOptions::default();
                [options.mean_only, options.table, options.fixed_point] =
                    [1, 2, 4].map(|bit| form & bit != 0);
                options.language =
                    if form < 8 { Language::Rust } else { Language::C { name: "model".into() } };
                assert!(model.export(&options).unwrap().differences[0].mean < 0.01);
            }
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(export_each)
            .unwrap()
            .join()
            .unwrap();
    }
}
