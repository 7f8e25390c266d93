//! Less noise than `f32` can resolve.

use crate::common::{Line, Random, smooth};
use crate::sparse::sparse;
use crate::temporal::LENGTHSCALE;
use crate::{Inputs, MILLION, grid};
use picogp::prelude::*;
use picogp::{Error, kernel::Scaled};

/// Streams readings with too little noise. Each answer must be near sin x or be `PrecisionLost`, and
/// afterwards the model must learn as usual.
fn endure(label: &str, mut model: impl Line<f32>, inputs: Inputs, steps: usize) {
    let noise_variance = f64::from(model.noise().to_variance());
    let (mut random, mut refused, mut worst) = (Random::new(6), 0, 0.0_f32);
    for step in 0..steps {
        let (x, y) = inputs.reading(&mut random, noise_variance);
        if let Err(cause) = model.observe(x, y) {
            assert_eq!(cause, Error::PrecisionLost, "{label}");
            refused += 1;
        }
        for x in grid(3.0).chain([x]).filter(|_| step % 16 == 0) {
            match model.try_predict(x) {
                Ok(p) => worst = worst.max((p.mean - x.sin()).abs() - 4.0 * p.std_dev()),
                Err(cause) => assert_eq!(cause, Error::PrecisionLost, "{label}"),
            }
        }
    }
    println!(
        "{label}, {inputs:?}, r = {noise_variance:.0e}: {refused} of {steps} refused, {worst:.1e} outside the band"
    );
    assert!(refused == 0 || noise_variance == 0.0, "{label} stopped learning");
    assert!(worst < 0.02, "{label}, {inputs:?}, r = {noise_variance:e}: {worst}");

    for step in 0..200 {
        let (x, y) = Inputs::Uniform.reading(&mut random, 0.0);
        model
            .observe_with_noise(x, y, Noise::std_dev(0.1))
            .unwrap_or_else(|e| panic!("{label} {step}: {e}"));
    }
    for (x, p) in grid(3.0).map(|x| (x, model.predict(x))) {
        assert!(
            (p.mean - x.sin()).abs() < 0.02 + 4.0 * p.std_dev() && p.std_dev() < 0.3,
            "{label}: {p:?}"
        );
    }
}

fn endure_tiny_noise(steps: usize) {
    for r in [1e-5, 1e-6, 1e-7, 1e-9, 0.0] {
        for inputs in Inputs::ALL {
            endure("window", Window::<_, 32>::new(smooth(), Noise::variance(r)), inputs, steps);
            endure(
                "informative",
                InformativeWindow::<_, 32>::new(smooth(), Noise::variance(r)),
                inputs,
                steps / 4,
            );
            endure("sparse", sparse(r, 1.0), inputs, steps / 4);
        }
    }
}

#[test]
fn too_little_noise_gives_no_garbage() {
    endure_tiny_noise(400);
}

#[test]
#[ignore = "slow without --release"]
fn too_little_noise_gives_no_garbage_for_long() {
    endure_tiny_noise(MILLION / 5);
}

#[test]
fn too_little_noise_gives_no_garbage_over_time() {
    let kernel: Scaled<_> = kernel::Matern52::new(LENGTHSCALE).with_variance(1.0);
    for (r, ticks) in
        [1e-9, 1e-14, 0.0].into_iter().flat_map(|r| [1, 100, 10_000].map(|ticks| (r, ticks)))
    {
        let (mut model, mut refused) = (TemporalGp::new(kernel, Noise::variance(r)), 0);
        let truth = |time: u64| (time as f64 / f64::from(LENGTHSCALE)).sin() as f32;
        for time in (1..20_000).map(|step| step * ticks) {
            match model.observe(time, truth(time)) {
                Ok(()) => {
                    assert!((model.predict(time + ticks).mean - truth(time + ticks)).abs() < 0.02)
                }
                Err(cause) => {
                    assert_eq!(cause, Error::PrecisionLost);
                    refused += 1;
                }
            }
        }
        assert!(refused == 0 || r == 0.0, "{refused} refused, with r = {r:e} and {ticks} ticks");
        let later = 20_000 * ticks + LENGTHSCALE as u64;
        model.observe(later, truth(later)).unwrap();
        assert!((model.predict(later).mean - truth(later)).abs() < 1e-3);
    }
}
