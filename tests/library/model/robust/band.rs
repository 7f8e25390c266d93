//! The band covers what it is asked to, whatever the shape of the noise.

use super::linear;
use crate::common::*;
use picogp::Error;
use picogp::prelude::*;

#[test]
fn before_any_reading_it_is_the_gaussian_band() {
    let mut model = Robust::new(linear::<f64>(1.5));
    assert_close(*model.band(0.0).unwrap().end(), 2.5 * 1.959_963_984_540_054, 1e-14);
    // From a table of the normal distribution.
    for (coverage, deviations) in
        [(0.5, 0.674_489_750), (0.99, 2.575_829_304), (0.9999, 3.890_591_886)]
    {
        model.set_coverage(coverage).unwrap();
        assert_close(*model.band(0.0).unwrap().start(), -2.5 * deviations, 1e-9);
    }
    for bad in [0.4, 1.0, 95.0, f64::NAN] {
        assert_eq!(model.set_coverage(bad), Err(Error::InvalidCoverage));
    }
}

#[test]
fn it_covers_its_share_of_light_and_heavy_tails() {
    let uniform: fn(&mut Random) -> f64 = |random| random.uniform(-1.0, 1.0);
    let laplace = |random: &mut Random| random.uniform(0.0, 1.0).ln().copysign(random.normal());
    for (coverage, noise) in
        [0.8, 0.95, 0.99].into_iter().flat_map(|c| [(c, uniform), (c, laplace)])
    {
        let (mut model, mut random, mut covered) = (Robust::new(linear(1.0)), Random::new(2), 0);
        model.set_coverage(coverage).unwrap();
        for index in 0..12_000 {
            let (x, y) = (random.uniform(-1.0, 1.0) as f32, noise(&mut random) as f32);
            covered += usize::from(index >= 2000 && model.band(x).unwrap().contains(&y));
            model.observe(x, y).unwrap();
        }
        assert_close(covered as f32 / 10_000.0, coverage, 0.003);
    }
}
