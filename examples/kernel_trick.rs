//! The kernel trick: xᵀz + (xᵀz)² costs O(d), while the features that it stands for cost O(d²).

use picogp::nalgebra::SVector;
use picogp::prelude::*;
use std::hint::black_box;
use std::time::Instant;

/// The value, and the least time for it in nanoseconds.
fn time(work: impl Fn() -> f64) -> (f64, f64) {
    let round = |_| {
        let start = Instant::now();
        (0..1000).for_each(|_| _ = black_box(work()));
        start.elapsed().as_secs_f64() * 1e6
    };
    (work(), (0..10).map(round).fold(f64::MAX, f64::min))
}

fn compare<const D: usize, const F: usize>() {
    let point = |phase: f64| SVector::<f64, D>::from_fn(|i, _| (i as f64 + phase).sin());
    let (x, z) = (point(0.0), point(0.5));
    let (map, kernel) =
        (features::LinearQuadratic::<f64, D, F>::new(), kernel::LinearQuadratic::new());
    let (explicit, slow) = time(|| map.features(black_box(&x)).dot(&map.features(black_box(&z))));
    let (implicit, fast) = time(|| kernel.eval(black_box(&x), black_box(&z)));
    println!("{D:>3}{F:>10}{explicit:>16.9}{implicit:>16.9}{slow:>14.0}{fast:>12.1}");
}

fn main() {
    println!("  d  features      φ(x)·φ(z)         k(x, z)  features, ns  kernel, ns");
    compare::<2, 5>();
    compare::<4, 14>();
    compare::<8, 44>();
    compare::<16, 152>();
    compare::<32, 560>();
}
