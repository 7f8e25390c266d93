//! Migration tells the truth: after any change that the manual allows, the model agrees with a fresh one that saw
//! the same readings, and is never surer than that one.

use super::*;
use nalgebra::Vector1;
use picogp::Timed;
use picogp::term::{Cycle, Matern, RandomWalk, Trend, Weights};

const READINGS: u64 = 300;

/// The inputs of the readings end here, and those of the queries at 60.
const READ_UP_TO: f64 = 40.0;

trait Sensed: Copy {
    fn new(time: u64, x: f64) -> Self;
    /// How much of the truth depends on the sensor's input, and how much on the time.
    const SEES: [f64; 2];
}

impl Sensed for u64 {
    fn new(time: u64, _: f64) -> Self {
        time
    }
    const SEES: [f64; 2] = [0.0, 1.0];
}

impl<T: Real> Sensed for Vector1<T> {
    fn new(_: u64, x: f64) -> Self {
        Self::new(real(x))
    }
    const SEES: [f64; 2] = [1.0, 0.0];
}

impl<T: Real> Sensed for Timed<T> {
    fn new(time: u64, x: f64) -> Self {
        Self { time, inputs: Sensed::new(time, x) }
    }
    const SEES: [f64; 2] = [1.0, 0.0];
}

fn learnt<M: Model<Input: Sensed>>(mut model: M, level: f64, size: f64) -> M {
    let ([by_input, by_time], mut random) = (M::Input::SEES, Random::new(2));
    for time in 0..READINGS {
        let x = random.uniform(0.0, READ_UP_TO);
        let shape = by_input * (x / 15.0).sin() + by_time * (time as f64 / 90.0).sin();
        let y = level + size * shape + 0.1 * random.normal();
        model.observe(M::Input::new(time, x), real(y)).unwrap();
    }
    model
}

/// Migrates `old` into `new`, and compares that with a `new` that learnt the same. Returns the largest factor by
/// which it is less sure.
#[track_caller]
fn check<M>(label: &str, old: impl Persist<Input: Sensed>, new: M, [level, size]: [f64; 2]) -> f64
where
    M: Persist<Input: Sensed> + Clone,
{
    let (fresh, mut migrated) = (learnt(new.clone(), level, size), new);
    let migration = migrated.migrate(&saved(&learnt(old, level, size))).expect(label);
    assert_eq!(migration.dropped, 0, "{label}");
    // How many of its own deviations it may be off, and what share of the fresh deviation it must have.
    let (allowed, least) = if migration.is_exact() { (0.02, 0.99) } else { (3.0, 0.9) };
    let mut widest = 0.0_f64;
    for later in [0, 30, 3000] {
        for x in [0.0, 13.0, 27.0, 40.0, 50.0, 60.0] {
            let input = M::Input::new(READINGS + later, x);
            let [ours, theirs] = [&migrated, &fresh].map(|model| model.predict(input));
            let ratio = (ours.std_dev() / theirs.std_dev()).to_f64();
            let apart = ((ours.mean - theirs.mean) / ours.std_dev()).abs().to_f64();
            assert!(
                ratio >= least && apart <= allowed,
                "{label} at {x}, {later} later: {ours:?}, {theirs:?}"
            );
            widest = widest.max(ratio);
        }
    }
    widest
}

/// The numbers of a model, each of which an update may change.
#[derive(Clone, Copy, Debug)]
struct Settings {
    mean: f64,
    noise: f64,
    variance: f64,
    second_variance: f64,
    drift: f64,
    lengthscale: f64,
}

const USUAL: Settings = Settings {
    mean: 25.0,
    noise: 0.1,
    variance: 1.0,
    second_variance: 0.1,
    drift: 0.003,
    lengthscale: 200.0,
};

impl Settings {
    /// Each number changes in half of the draws.
    fn random(random: &mut Random) -> Self {
        let mut factor =
            |most: f64| most.powf(random.uniform(-1.0, 1.0) * random.uniform(0.0, 2.0).floor());
        Self {
            mean: USUAL.mean + factor(2.0).ln(),
            noise: USUAL.noise * factor(2.0).max(0.8),
            variance: 10.0 * factor(30.0),
            second_variance: USUAL.second_variance * factor(10.0),
            drift: USUAL.drift * factor(3.0),
            lengthscale: USUAL.lengthscale * factor(2.0),
        }
    }

    fn noise<T: Real>(&self) -> Noise<T> {
        Noise::std_dev(real(self.noise))
    }

    fn splines<T: Real>(&self) -> Weights<features::Splines<T, 8>, 8> {
        Weights::new(
            features::Splines::new(span(0.0, 60.0)),
            WeightPrior::variance(real(self.variance)),
        )
    }

    fn cycle<T: Real>(&self) -> Cycle<T, 1> {
        Cycle::new(real(24.0)).with_variance(real(self.second_variance))
    }

    fn matern<T: Real>(&self) -> kernel::Scaled<kernel::Matern32<T>> {
        kernel::Matern32::new(real(self.lengthscale)).with_variance(real(self.variance))
    }
}

in_both_precisions!(any_change_of_the_numbers_leaves_a_model_honest);
fn any_change_of_the_numbers_leaves_a_model_honest<T: Real>() {
    let mut random = Random::new(1);
    for _ in 0..12 {
        let [old, new] = [(); 2].map(|()| Settings::random(&mut random));
        macro_rules! check {
            ($name:literal, $build:expr) => {{
                let build = $build;
                check(
                    &format!("{}, {old:?} to {new:?}", $name),
                    build(old),
                    build(new),
                    [25.0, 1.0],
                )
            }};
        }
        check!("splines and a cycle", |it: Settings| {
            DynamicGp::new((it.splines::<T>() + it.cycle()).with_mean(real(it.mean)), it.noise())
        });
        check!("splines and a walk", |it: Settings| {
            let walk =
                RandomWalk::new(real::<T>(it.drift), 1).with_variance(real(it.second_variance));
            DynamicGp::new(it.splines() + walk.with_mean(real(it.mean)), it.noise())
        });
        check!("splines that drift", |it: Settings| {
            let drifting = it.splines::<T>().with_drifts([real(it.drift); 8], 1);
            DynamicGp::new(drifting.with_mean(real(it.mean)), it.noise())
        });
        check!("a trend and a fading cycle", |it: Settings| {
            let trend = Trend::new(real::<T>(it.drift), 4).with_variance(real(it.variance));
            let cycle = it.cycle().with_lengthscale(real(it.lengthscale));
            DynamicGp::new((trend + cycle).with_mean(real(it.mean)), it.noise())
        });
        check!("a Matérn term", |it: Settings| {
            DynamicGp::new(Matern::new(it.matern::<T>()).with_mean(real(it.mean)), it.noise())
        });
        check!("temporal", |it: Settings| TemporalGp::new(
            it.matern::<T>().with_mean(real(it.mean)),
            it.noise()
        ));
        check!("linear", |it: Settings| {
            let prior = WeightPrior::variance(real::<T>(it.variance)).with_mean([real(it.mean); 8]);
            LinearModel::new(features::Splines::<T, 8>::new(span(0.0, 60.0)), prior, it.noise())
        });
        check!("window", |it: Settings| Window::<_, 8>::new(
            it.matern::<T>().with_mean(real(it.mean)),
            it.noise()
        ));
        check!("sparse", |it: Settings| {
            let mut sparse =
                SparseGp::<_, 7>::new(it.matern::<T>().with_mean(real(it.mean)), it.noise());
            sparse.place_on_grid([span(0.0, 60.0)], [7]).unwrap();
            sparse
        });
    }
}

#[test]
fn still_terms_get_just_what_the_new_prior_would_believe() {
    let model = |variance, mean| {
        let it = Settings { variance, ..USUAL };
        DynamicGp::new((it.splines::<f32>() + it.cycle()).with_mean(mean), it.noise())
    };
    assert!(check("wider", model(1.0, 25.0), model(1e4, 25.0), [25.0, 80.0]) < 1.05);
    assert!(check("narrower", model(100.0, 25.0), model(0.1, 25.0), [25.0, 1.0]) < 1.05);
    assert!(check("another mean", model(1.0, 25.0), model(1.0, 25.5), [25.0, 1.0]) < 1.05);
    let bare = DynamicGp::new(USUAL.splines::<f32>() + USUAL.cycle(), USUAL.noise());
    assert!(check("gains a mean", bare.clone(), model(1.0, 2.0), [2.0, 1.0]) < 1.05);
    assert!(check("loses it", model(1.0, 2.0), bare, [2.0, 1.0]) < 1.05);
}

#[test]
fn what_was_fixed_and_is_now_free_is_doubted_and_learnt() {
    let line = |slope_variance: f32| {
        let features = features::FromFn::<f32, 1, 2>::new(|[x]| [1.0, x / 40.0]);
        let prior = WeightPrior::variances([100.0, slope_variance]);
        DynamicGp::new(Weights::new(features, prior), USUAL.noise())
    };
    check("a weight", line(0.0), line(1.0), [10.0, 1.0]);
    check("fixed now", line(1.0), line(0.0), [10.0, 1.0]);
    let walk = |drift| DynamicGp::new(RandomWalk::new(drift, 1), USUAL.noise::<f32>());
    check("a drift", walk(0.0), walk(0.05), [0.0, 1.0]);
    let cycle = |mean| DynamicGp::new(USUAL.cycle::<f32>().with_mean(mean), USUAL.noise());
    check("a mean that no term can hold", cycle(1.0), cycle(1.3), [1.0, 0.0]);
}

#[test]
fn a_model_that_starts_to_forget_is_as_unsure_as_one_that_always_did() {
    let line = features::FromFn::<f64, 1, 2>::new(|[x]| [1.0, x / 40.0]);
    let steady = LinearModel::new(line, WeightPrior::variance(1.0), USUAL.noise());
    let mut forgetful = steady.clone();
    forgetful.set_forgetting(0.98).unwrap();
    assert!(check("forgets", steady, forgetful, [0.0, 0.0]) < 1.2);
}

#[test]
fn a_wrapper_gives_up_its_offset_when_the_mean_is_put_right() {
    const PASCALS: f64 = 101_325.0;
    fn both_ways<M: Persist<Scalar = f64, Input: Sensed> + Clone>(
        name: &str,
        model: impl Fn(f64) -> M,
    ) {
        for (old, new) in [(0.0, PASCALS), (PASCALS, 0.0), (0.0, 1000.0)] {
            let [old, mut new] = [old, new].map(|mean| Robust::new(model(mean)));
            let old = learnt(old, PASCALS, 1.0);
            new.migrate(&saved(&old)).unwrap();
            let [now, later] = [0, 10_000].map(|later| M::Input::new(READINGS + later, 39.0));
            let [before, after] = [&old, &new].map(|model| model.predict(now));
            assert!((after.mean - before.mean).abs() < after.std_dev(), "{name}: {after:?}");
            assert!((new.predict(later).mean - PASCALS).abs() < 2.0, "{name}");
        }
    }
    let (noise, kernel) = (USUAL.noise::<f64>(), USUAL.matern::<f64>());
    both_ways("temporal", |mean| TemporalGp::new(kernel.with_mean(mean), noise));
    both_ways("dynamic", |mean| DynamicGp::new(Matern::new(kernel).with_mean(mean), noise));
    both_ways("splines", |mean| DynamicGp::new(USUAL.splines().with_mean(mean), noise));
    both_ways("window", |mean| Window::<_, 8>::new(kernel.with_mean(mean), noise));
    both_ways("sparse", |mean| {
        let mut sparse = SparseGp::<_, 7>::new(kernel.with_mean(mean), noise);
        sparse.place_on_grid([0.0..=60.0], [7]).unwrap();
        sparse
    });
    both_ways("linear", |mean| {
        let line = features::FromFn::<f64, 1, 2>::new(|[x]| [1.0, x / 40.0]);
        LinearModel::new(line, WeightPrior::variance(1.0).with_mean([mean, 0.0]), noise)
    });
}

#[test]
fn setting_the_clock_moves_no_cycle_and_a_record_keeps_the_phase() {
    const DAY: u64 = 86_400;
    let fresh = DynamicGp::new(Cycle::<f32, 2>::new(DAY as f32), Noise::std_dev(0.05));
    let (mut model, end) = (fresh.clone(), 30 * DAY + DAY / 4);
    let truth = |time: u64| (time as f64 / DAY as f64 * std::f64::consts::TAU).sin() as f32;
    model.observe_all((0..=end).step_by(3600).map(|time| (time, truth(time)))).unwrap();
    let mut unmoved = model.clone();
    model.set_last_time(0);
    let mut rebooted = fresh;
    rebooted.restore(&saved(&model)).unwrap();
    rebooted.set_last_time(5);
    for later in [600, 7200, 40_000] {
        assert_eq!(rebooted.predict(5 + later), unmoved.predict(end + later));
        rebooted.observe(5 + later, 0.3).and(unmoved.observe(end + later, 0.3)).unwrap();
    }
}

/// Version 2 lists each mean among the terms, and has no numbers of the prior but the weights'.
#[test]
fn a_released_record_takes_another_mean() {
    let line = features::FromFn::<f64, 1, 2>::new(|[x]| [x, 1.0]);
    let terms = Weights::new(line, WeightPrior::variance(0.25)).with_drifts([0.125, 0.0], 8)
        + Trend::new(0.5, 16).with_mean(0.9)
        + Matern::new(kernel::Matern52::new(4.0).with_variance(2.0))
        + Cycle::<f64, 1>::new(4.5).with_lengthscale(32.0);
    let mut new = DynamicGp::new(terms, stock::noise());
    let fresh = taught(new.clone(), 0..9);
    new.migrate(&golden::<f64>(2, "dynamic")).unwrap();
    assert_agree(new.predict((9, 2.0)), fresh.predict((9, 2.0)), 0.1);
}
