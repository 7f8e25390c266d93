//! A tuned model stays where its scalar is accurate, says when that stopped it, and goes on learning.

use crate::common::*;
use picogp::ExactGp;
use picogp::policy::{DropLeastInformative, DropOldest, Refuse, WhenFull};
use picogp::prelude::*;
use picogp::tune::{Stop, Tuner, Workspace};

/// The least noise variance over the prior variance, from `Tuner::step`.
fn least_ratio<T: Real>() -> f64 {
    by_precision::<T>(1e-4, 1.8e-13)
}

fn model<T: Real, W: WhenFull>(
    [variance, lengthscale, noise]: [f64; 3],
) -> ExactGp<Smooth<T>, 32, W> {
    let kernel = kernel::SquaredExponential::new(real(lengthscale)).with_variance(real(variance));
    ExactGp::new(kernel, Noise::variance(real(noise)))
}

/// Tunes on 20 readings without noise, and then teaches 12 between and beyond them.
fn stays_accurate<T: Real, W: WhenFull>(
    start: [f64; 3],
    truth: fn(f64) -> f64,
    fixed: Option<&str>,
) {
    let (mut gp, reading) = (model::<T, W>(start), |x: f64| (real::<T>(x), real::<T>(truth(x))));
    gp.observe_all((0..20).map(|i| reading(f64::from(i) / 2.0))).unwrap();
    let mut tuner = Tuner::new(gp.parameters()).unwrap();
    fixed.into_iter().for_each(|name| _ = tuner.fix(name).unwrap());
    let report = tuner.restarts(1).run(&mut gp, &mut Workspace::new()).unwrap();
    assert!(tuner.best().eq(gp.parameters()));

    let values: Vec<_> = gp.parameters().map(|parameter| parameter.value.to_f64()).collect();
    let headroom = values[2] / values[0] / least_ratio::<T>();
    assert!(headroom >= 1.0, "{values:?} from {start:?}");
    assert_eq!(report.stop == Stop::PrecisionLimit, headroom < 1.33, "{report:?} at {values:?}");
    assert!(
        size_of::<T>() == 8 || report.stop == Stop::PrecisionLimit,
        "{report:?} from {start:?}"
    );
    for x in (0..12).map(|i| 0.2 + f64::from(i)) {
        let (x, y) = reading(x);
        assert_eq!(gp.observe(x, y), Ok(()), "{values:?} from {start:?}");
        assert!(gp.score(x, y).unwrap().standardized_residual.abs() < real(3.0));
    }
}

in_both_precisions!(tuning_on_clean_readings_leaves_a_model_that_learns);
fn tuning_on_clean_readings_leaves_a_model_that_learns<T: Real>() {
    let line = |x: f64| 2.0 * x + 1.0;
    stays_accurate::<T, Refuse>([1.0, 1.0, 0.1], line, None);
    stays_accurate::<T, Refuse>([1.0, 1.0, 1e-3], line, Some("noise_variance"));
    stays_accurate::<T, Refuse>([1.0, 0.3, 1e-12], f64::sin, None);
    stays_accurate::<T, DropOldest>([1.0, 1.0, 1e-7], f64::sin, Some("variance"));
    stays_accurate::<T, DropLeastInformative>([100.0, 3.0, 0.1], |x| 0.1 * x * x, None);
}

in_both_precisions!(exact_readings_are_kept_apart);
fn exact_readings_are_kept_apart<T: Real>() {
    let mut gp = model::<T, Refuse>([1.0, 0.3, 0.0]);
    gp.observe_all((0..20).map(|i| f64::from(i) / 2.0).map(|x| (real::<T>(x), real::<T>(x.sin()))))
        .unwrap();
    let before = gp.log_marginal_likelihood();
    let report = Tuner::new(gp.parameters()).unwrap().run(&mut gp, &mut Workspace::new()).unwrap();
    assert!(
        report.stop == Stop::PrecisionLimit && report.log_marginal_likelihood > before + real(20.0)
    );
    let least = least_ratio::<T>() * gp.predict(real::<T>(1e3)).variance.to_f64();
    assert!(gp.leave_one_out().all(|left_out| left_out.variance.to_f64() >= least));
    assert_eq!(gp.observe(real::<T>(10.0), real(10.0_f64.sin())), Ok(()));
}

fn tuned<T: Real>(start: [f64; 3], readings: &[(f32, f32)]) -> f64 {
    let mut gp = model::<T, Refuse>(start);
    gp.observe_all(readings.iter().map(|&(x, y)| (real::<T>(x.into()), real::<T>(y.into()))))
        .unwrap();
    let report = Tuner::new(gp.parameters()).unwrap().run(&mut gp, &mut Workspace::new()).unwrap();
    report.log_marginal_likelihood.to_f64()
}

#[test]
fn single_precision_reaches_the_optimum_from_as_many_starts() {
    let mut random = Random::new(1);
    let mut reading = |x: f64| (x as f32, (x.sin() + 0.3 * random.normal()) as f32);
    let readings: Vec<_> = (0..20).map(|i| reading(0.5 * f64::from(i))).collect();
    let mut starts = Vec::new();
    for variance in [1e-3, 0.1, 1.0, 5.0] {
        for lengthscale in [0.03, 0.1, 1.0, 10.0, 100.0] {
            starts.extend([1e-3, 0.1, 10.0].map(|noise| [variance, lengthscale, noise]));
        }
    }
    let best = tuned::<f64>([1.0, 1.0, 0.1], &readings);
    type Tuned = fn([f64; 3], &[(f32, f32)]) -> f64;
    let reaching = |tuned: Tuned| {
        starts.iter().filter(|&&start| tuned(start, &readings) > best - 0.01).count()
    };
    let (single, double) = (reaching(tuned::<f32>), reaching(tuned::<f64>));
    println!(
        "of {} starts, f32 reaches the optimum from {single} and f64 from {double}",
        starts.len()
    );
    assert!(single >= double && double >= 25);
    assert_close(tuned::<f32>([1e-3, 1.0, 10.0], &readings), best, 1e-4);
}

#[test]
fn below_its_floor_a_window_has_the_gradient_and_the_noise_of_the_floor() {
    fn taught<T: Real, W: WhenFull>(values: [f64; 3]) -> ExactGp<Smooth<T>, 32, W> {
        let mut gp = model(values);
        gp.observe_all((0..20).map(|i| (real::<T>(f64::from(i)), real::<T>(f64::from(i).sin()))))
            .unwrap();
        gp
    }
    let (window, floor) = (taught::<f32, DropOldest>([1.0, 2.0, 1e-6]), 64.0 * f32::EPSILON);
    let mut gradient = [0.0; 3];
    window.log_marginal_likelihood_gradient(&mut gradient).unwrap();
    assert_eq!(gradient[2], 0.0);
    // The same model in `f64`, whose noise moves with its variance.
    let likelihood = |[variance, lengthscale]: [f64; 2]| {
        let values = [variance.exp(), 2.0 * lengthscale.exp(), f64::from(floor) * variance.exp()];
        taught::<f64, Refuse>(values).log_marginal_likelihood()
    };
    for (slope, nudge) in gradient.into_iter().zip([[1e-4, 0.0], [0.0, 1e-4]]) {
        let expected = (likelihood(nudge) - likelihood(nudge.map(|step| -step))) / 2e-4;
        assert_close(slope, expected, 0.05);
    }

    let joint = [window.predict_joint_observed(&[3.0]), window.predict_joint(&[3.0])];
    let [observed, latent] = joint.map(|joint| joint.unwrap().covariance()[0]);
    let reported = [
        window.noise().to_variance(),
        window.predict(0.5).noise_variance,
        window.freeze().predict(0.5).noise_variance,
        window.leave_one_out().next().unwrap().noise_variance,
        observed - latent,
    ];
    assert_all_close(&reported.map(|noise| noise / floor), &[1.0; 5], 1e-5);
}
