//! The robust wrapper around every model, on a sensor that misbehaves in each way.

mod band;
mod explanations;
mod verbs;

use crate::common::*;
use nalgebra::Vector1;
use picogp::Timed;
use picogp::prelude::*;

const NOISE: f64 = 0.1;

/// Each kind of input, from a time and a sensor's value.
trait Sensed: Copy {
    fn new(time: u64, x: f64) -> Self;
    /// The truth is a line in the sensor's value, where the model sees that.
    const SLOPE: f64 = 1.0;
}

impl Sensed for u64 {
    fn new(time: u64, _: f64) -> Self {
        time
    }
    const SLOPE: f64 = 0.0;
}

impl<T: Real> Sensed for Vector1<T> {
    fn new(_: u64, x: f64) -> Self {
        Self::new(real(x))
    }
}

impl<T: Real> Sensed for Timed<T> {
    fn new(time: u64, x: f64) -> Self {
        Self { time, inputs: Vector1::new(real(x)) }
    }
}

fn line<T: Real>() -> features::FromFn<T, 1, 2> {
    features::FromFn::new(|[x]| [T::ONE, x])
}

fn linear<T: Real>(guess: f64) -> LinearModel<features::FromFn<T, 1, 2>, 2> {
    LinearModel::new(line(), WeightPrior::variance(real(4.0)), Noise::std_dev(real(guess)))
}

/// Calls `check(bench)` for each kind of model that can follow a stream, in `f32` and under this guess.
macro_rules! each_bench {
    ($guess:expr, $check:ident) => {{
        let (noise, smooth) = (Noise::std_dev($guess as f32), kernel::Matern52::new(4.0_f32));
        let mut forgetful = linear::<f32>($guess);
        forgetful.set_forgetting(0.99).unwrap();
        let mut sparse = SparseGp::<_, 6>::new(smooth, noise);
        sparse.place_on_grid([-1.0..=1.0], [6]).unwrap();
        let terms =
            term::Weights::new(line(), WeightPrior::variance(4.0)) + term::RandomWalk::new(1e-3, 1);
        $check(Bench::new(linear::<f32>($guess)));
        $check(Bench::new(linear::<f64>($guess)));
        $check(Bench::new(forgetful));
        $check(Bench::new(sparse));
        $check(Bench::new(Window::<_, 24>::new(smooth, noise)));
        $check(Bench::new(InformativeWindow::<_, 24>::new(smooth, noise)));
        $check(Bench::new(TemporalGp::new(kernel::Matern32::new(2000.0_f32), noise)));
        $check(Bench::new(DynamicGp::new(terms, noise)));
    }};
}

/// A wrapped model and a simulated sensor.
struct Bench<M: Model> {
    model: Robust<M>,
    random: Random,
    time: u64,
    /// The truth is level + gain · x.
    level: f64,
    gain: f64,
}

/// What a stretch of readings showed.
#[derive(Debug, Default)]
struct Tally {
    outliers: usize,
    steps: usize,
    /// Of the predictions against the truth, in deviations of the true noise.
    error: f64,
}

impl<M: Model<Input: Sensed>> Bench<M> {
    fn new(model: M) -> Self {
        println!("{}", std::any::type_name::<M>());
        Self { model: Robust::new(model), random: Random::new(1), time: 0, level: 0.5, gain: 1.0 }
    }

    /// Takes `count` readings, each of which `fault` may change.
    fn read(&mut self, count: usize, mut fault: impl FnMut(f64, &mut Random) -> f64) -> Tally {
        let mut tally = Tally::default();
        for _ in 0..count {
            self.time += 1;
            let x = self.random.uniform(-1.0, 1.0);
            let truth = self.level + self.gain * M::Input::SLOPE * x;
            let (x, y) = (M::Input::new(self.time, x), truth + NOISE * self.random.normal());
            tally.error += (self.model.predict(x).mean.to_f64() - truth).powi(2) / count as f64;
            let verdict = self.model.observe(x, real(fault(y, &mut self.random))).unwrap();
            tally.outliers += usize::from(verdict == Verdict::Outlier);
            tally.steps += usize::from(verdict == Verdict::Step);
        }
        Tally { error: tally.error.sqrt() / NOISE, ..tally }
    }

    fn read_well(&mut self, count: usize) -> Tally {
        self.read(count, |y, _| y)
    }

    /// Sound readings are accepted, the truth is followed, and the noise is known.
    #[track_caller]
    fn assert_settled(&mut self) {
        let tally = self.read_well(100);
        let noise = self.model.noise().to_std_dev().to_f64() / NOISE;
        let is_settled = tally.outliers <= 3 && tally.steps == 0 && tally.error < 0.7;
        assert!(is_settled && (0.7..1.4).contains(&noise), "{tally:?}, noise {noise}");
    }
}

#[test]
fn the_noise_is_learnt_from_a_guess_ten_times_off() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(150);
        bench.assert_settled();
    }
    each_bench!(NOISE / 10.0, check);
    each_bench!(NOISE * 10.0, check);
}

#[test]
fn outliers_are_named_and_leave_no_trace() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(200);
        let mut faults = 0;
        let tally = bench.read(400, |y, random| {
            let is_faulty = random.uniform(0.0, 1.0) < 0.1;
            faults += usize::from(is_faulty);
            if is_faulty { y + 10.0_f64.powf(random.uniform(0.0, 9.0)) } else { y }
        });
        assert!(tally.outliers >= faults && tally.outliers <= faults + 5, "{tally:?} {faults}");
        assert!(tally.steps == 0 && tally.error < 0.7, "{tally:?}");
        bench.assert_settled();
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_run_of_outliers_is_no_step() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(200);
        let alike = bench.read(3, |y, _| y + 20.0);
        bench.read_well(20);
        let unlike = bench.read(10, |y, random| y + random.uniform(5.0, 100.0));
        assert_eq!([alike.outliers, unlike.outliers, alike.steps + unlike.steps], [3, 10, 0]);
        bench.assert_settled();
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_step_is_followed_at_its_fourth_reading_even_beyond_the_prior() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(200);
        for step in [1.5, -1000.0, 998.5] {
            bench.level += step;
            let tally = bench.read_well(4);
            assert_eq!([tally.outliers, tally.steps], [3, 1]);
            bench.assert_settled();
        }
        assert!(bench.model.offset().to_f64().abs() < 3.0 * NOISE);
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_step_of_two_deviations_is_followed_by_a_model_that_is_sure() {
    let mut bench = Bench::new(linear::<f32>(NOISE));
    bench.read_well(5000);
    bench.level += 2.0 * NOISE;
    assert_eq!(bench.read_well(100).steps, 1);
    bench.assert_settled();
}

#[test]
fn a_new_gain_is_learnt_by_a_model_that_is_sure() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(1000);
        bench.gain = -1.0;
        bench.read_well(400);
        bench.assert_settled();
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_spell_of_heavy_noise_is_reported_and_outlived() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        bench.read_well(200);
        let mut noisy = |y: f64, random: &mut Random| y + 30.0 * NOISE * random.normal();
        bench.read(100, &mut noisy);
        assert!(bench.read(100, noisy).outliers <= 3);
        assert_close(bench.model.noise().to_std_dev().to_f64() / (30.0 * NOISE), 1.0, 0.3);
        bench.read_well(300);
        bench.assert_settled();
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_stuck_sensor_locks_nothing_out() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        for stuck_at in [0.5, 0.0, 65535.0, 4294967295.0] {
            bench.read(600, |_, _| stuck_at);
            bench.read_well(400);
            bench.assert_settled();
        }
    }
    each_bench!(NOISE, check);
}

#[test]
fn a_coarse_sensor_locks_nothing_out() {
    fn check(mut bench: Bench<impl Model<Input: Sensed>>) {
        // At first the noise hardly ever reaches the next count, and later the truth moves there.
        (bench.gain, bench.level) = (0.0, 0.2);
        assert_eq!(bench.read(1000, |y, _| y.round()).steps, 0);
        for level in [0.5, 1.0, 3.0] {
            bench.level = level;
            bench.read(200, |y, _| y.round());
            let tally = bench.read(100, |y, _| y.round());
            assert!(tally.outliers <= 3 && tally.error * NOISE < 0.5, "{tally:?} at {level}");
        }
    }
    each_bench!(NOISE, check);
}

#[test]
fn readings_without_noise_do_not_drive_the_kernel_view_out_of_its_precision() {
    let mut model = Robust::new(Gp::<_, 120>::new(smooth::<f32>(), Noise::std_dev(0.01)));
    for x in (0..120).map(|i| (i * 37 % 120) as f32 / 60.0) {
        assert_eq!(model.observe(x, x.sin()), Ok(Verdict::Normal));
    }
    assert!(model.noise().to_std_dev() < 0.002);
}
