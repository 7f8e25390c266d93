//! Errors that agree with each other need not be a step. Each test here is one other explanation, or a step that
//! must still be told from it. `tests/soak/no_harm.rs` has the property that they are cases of.

use crate::common::*;
use picogp::prelude::*;
use picogp::term::Trend;

type Splines = LinearModel<features::Splines<f32, 8>, 8>;

fn splines(noise: f64) -> Splines {
    let (bumps, prior) = (features::Splines::new(0.0..=60.0), WeightPrior::variance(1.0));
    LinearModel::new(bumps, prior, Noise::std_dev(noise as f32))
}

fn wave(x: f64) -> f64 {
    (x / 15.0).sin()
}

/// From 0 to 60 and back, in 1,000 readings.
fn sweep(index: usize) -> f64 {
    60.0 * (1.0 - (index as f64 / 500.0 % 2.0 - 1.0).abs())
}

/// Six set points in turn, each held for 20 readings.
fn set_point(index: usize) -> f64 {
    (index / 20 % 6) as f64 * 12.0
}

fn rmse(model: &impl Line<f32>, truth: impl Fn(f64) -> f64) -> f64 {
    let square = |x: f64| (f64::from(model.predict_mean(x as f32)) - truth(x)).powi(2);
    ((0..=60).map(|x| square(x.into())).sum::<f64>() / 61.0).sqrt()
}

/// Teaches a model and its wrapped twin, and returns them with the number of steps.
fn both<M: Line<f32> + Clone>(
    fresh: M,
    readings: impl Iterator<Item = (f64, f64)>,
) -> (M, Robust<M>, usize) {
    let (mut bare, mut wrapped, mut steps) = (fresh.clone(), Robust::new(fresh), 0);
    for (x, y) in readings {
        bare.observe(x as f32, y as f32).unwrap();
        steps += usize::from(wrapped.observe(x as f32, y as f32).unwrap() == Verdict::Step);
    }
    (bare, wrapped, steps)
}

#[test]
fn a_new_set_point_is_no_step() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let line =
            (0..24).map(|i| f64::from(i / 8) * 25.0).map(|x| (x, 0.4 * x + 0.1 * random.normal()));
        let gp = Gp::<_, 24>::new(kernel::Matern52::new(20.0), Noise::std_dev(0.1));
        let (_, wrapped, steps) = both(gp, line);
        assert!(steps == 0 && wrapped.predict(0.0).mean.abs() < 0.15, "seed {seed}");
    }
}

#[test]
fn a_prior_that_is_off_by_a_factor_of_two_is_no_step() {
    let kernel = kernel::Matern52::new(30.0).with_variance(0.5);
    let mut sparse = SparseGp::<_, 7>::new(kernel, Noise::std_dev(0.1));
    sparse.place_on_grid([0.0..=60.0], [7]).unwrap();
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let phase = random.uniform(0.0, 6.3);
        let truth = |x: f64| 1.4 * (x / 10.0 + phase).sin();
        let inputs = (0..140).map(|i| f64::from(i / 20) * 10.0);
        let (bare, wrapped, steps) =
            both(sparse.clone(), inputs.map(|x| (x, truth(x) + 0.1 * random.normal())));
        assert!(steps == 0 && rmse(&wrapped, truth) < rmse(&bare, truth) + 0.01, "seed {seed}");
    }
}

#[test]
fn filtered_noise_is_no_step() {
    for seed in 0..4 {
        let (mut random, mut noise) = (Random::new(seed), 0.0);
        let readings = (0..10_000).map(sweep).map(|x| {
            noise = 0.9 * noise + 0.02 * 0.19_f64.sqrt() * random.normal();
            (x, wave(x) + noise)
        });
        let (bare, wrapped, steps) = both(splines(0.02), readings);
        assert!(
            steps == 0 && rmse(&wrapped, wave) < 1.2 * rmse(&bare, wave),
            "seed {seed}: {steps} steps"
        );
    }
}

#[test]
fn a_steep_ramp_is_followed() {
    let mut model = Robust::new(DynamicGp::new(Trend::new(0.01_f32, 1), Noise::std_dev(0.1)));
    let (mut random, mut squares) = (Random::new(1), 0.0);
    for time in 0..510 {
        let truth = 125.0 * time as f64;
        if time >= 10 {
            squares += (f64::from(model.predict_mean(time)) - truth).powi(2);
        }
        model.observe(time, (truth + 0.1 * random.normal()) as f32).unwrap();
    }
    assert!((squares / 500.0).sqrt() < 0.09, "{squares}");
}

#[test]
fn a_gain_that_has_changed_is_learnt_however_the_input_moves() {
    let shuffled = |index: usize| Random::new(index as u64).uniform(0.0, 60.0);
    let paths: [&dyn Fn(usize) -> f64; 3] = [&sweep, &set_point, &shuffled];
    for (number, path) in paths.into_iter().enumerate() {
        for (change, noise) in [(1200, 0.02), (1270, 0.02), (1400, 0.05)] {
            let mut random = Random::new(5);
            let gain = |index| if index < change { 1.0 } else { 1.2 };
            let readings =
                (0..12_000).map(|i| (path(i), gain(i) * wave(path(i)) + noise * random.normal()));
            let (bare, wrapped, _) = both(splines(noise), readings);
            let [bare, wrapped] =
                [rmse(&bare, |x| 1.2 * wave(x)), rmse(&wrapped, |x| 1.2 * wave(x))];
            assert!(
                wrapped < 1.5 * bare + 0.1 * noise,
                "path {number} at {change}: {wrapped} {bare}"
            );
        }
    }
}

#[test]
fn a_step_is_still_followed_however_the_input_moves() {
    let paths: [fn(usize) -> f64; 2] = [sweep, set_point];
    for path in paths {
        // The first comes just as the input moves to the next set point.
        for (start, step, correlation) in [(1200, 1.0, 0.0), (1230, -0.4, 0.0), (1250, 1.0, 0.9)] {
            let (mut random, mut noise) = (Random::new(6), 0.0);
            let readings = (0..1600).map(|index| {
                noise = correlation * noise
                    + f64::sqrt(1.0 - correlation * correlation) * random.normal();
                let level = if index < start { 0.0 } else { step };
                (path(index), wave(path(index)) + level + 0.05 * noise)
            });
            let (_, wrapped, steps) = both(splines(0.05), readings);
            let error = rmse(&wrapped, |x| wave(x) + step);
            assert!(steps == 1 && error < 0.04, "from {start}: {steps} steps, {error} off");
        }
    }
}

#[test]
fn a_spell_of_noise_at_one_input_loses_nothing_at_the_others() {
    let mut random = Random::new(7);
    let readings = (0..1300).map(|index| {
        let (x, noise) = if index < 1000 { (sweep(index), 0.05) } else { (0.0, 2.0) };
        (x, wave(x) + noise * random.normal())
    });
    let (_, wrapped, _) = both(splines(0.05), readings);
    let far = wrapped.model().predict(40.0);
    assert!((f64::from(far.mean) - wave(40.0)).abs() < 0.02 && far.std_dev() < 0.02);
}

#[test]
fn an_outlier_among_the_first_readings_is_taken_back() {
    let paths: [&dyn Fn(usize) -> f64; 2] =
        [&set_point, &|index| Random::new(index as u64).uniform(0.0, 60.0)];
    for path in paths {
        for fault in [0, 1, 3, 20, 40] {
            let mut random = Random::new(8);
            let readings = (0..600).map(|index| {
                let error = if index == fault { 50.0 } else { 0.1 * random.normal() };
                (path(index), wave(path(index)) + error)
            });
            let (_, wrapped, _) = both(splines(0.1), readings);
            assert!(rmse(&wrapped, wave) < 0.05, "at {fault}: {}", rmse(&wrapped, wave));
        }
    }
}
