//! Months of uptime in `f32`, against `f64`:
//! `cargo test --release --test soak -- --include-ignored`.
//!
//! Tolerances are [mean, variance]: the mean's error in observed deviations, and the observed
//! variance's relative error. r is the noise variance over the signal variance.

mod common;

use common::{Random, errors, real};
use picogp::prelude::*;
use picogp::{Error, StateSpace, kernel::Scaled};

const MILLION: usize = 1_000_000;

/// The worst errors so far.
#[derive(Default)]
struct Worst([f64; 2]);

impl Worst {
    fn add(&mut self, single: Prediction<f32>, double: Prediction<f64>) {
        let errors = errors(single, double);
        self.0 = [0, 1].map(|i| self.0[i].max(errors[i]));
    }

    fn probe(
        &mut self,
        single: &impl Line<f32>,
        double: &impl Line<f64>,
        queries: impl Iterator<Item = f32>,
    ) {
        queries.for_each(|x| self.add(single.predict(x), double.predict(f64::from(x))));
    }

    #[track_caller]
    fn assert_within(&self, label: &str, tolerance: [f64; 2]) {
        println!("{label}: {:.1e} / {:.1e}", self.0[0], self.0[1]);
        assert!(self.0[0] <= tolerance[0] && self.0[1] <= tolerance[1], "{label}: {:?}", self.0);
    }
}

/// A model of one input.
trait Line<T>: Model<Scalar = T, Input = nalgebra::Vector1<T>> {}
impl<T, M: Model<Scalar = T, Input = nalgebra::Vector1<T>>> Line<T> for M {}

fn teach(single: &mut impl Line<f32>, double: &mut impl Line<f64>, x: f32, y: f32) {
    single.observe(x, y).unwrap();
    double.observe(f64::from(x), f64::from(y)).unwrap();
}

fn grid(half_width: f32) -> impl Iterator<Item = f32> {
    (-6..=6).map(move |i| half_width * i as f32 / 6.0)
}

#[derive(Clone, Copy, Debug)]
enum Inputs {
    Uniform,
    Clustered,
    Repeated,
}

impl Inputs {
    const ALL: [Self; 3] = [Self::Uniform, Self::Clustered, Self::Repeated];

    /// A reading of sin x.
    fn reading(self, random: &mut Random, noise_variance: f64) -> (f32, f32) {
        let x = random.uniform(-3.0, 3.0);
        let x = match self {
            Self::Uniform => x,
            Self::Clustered => (x / 2.0).round() * 2.0 + 0.01 * random.normal(),
            Self::Repeated => x.round(),
        } as f32;
        (x, (f64::from(x).sin() + noise_variance.sqrt() * random.normal()) as f32)
    }
}

fn smooth<T: Real>() -> kernel::SquaredExponential<T> {
    kernel::SquaredExponential::new(T::ONE)
}

/// Compares a window with a fresh fit in `f64` of the readings that it holds.
fn slide<W: picogp::policy::WhenFull>(
    label: &str,
    inputs: Inputs,
    r: f32,
    slides: usize,
    tolerance: [f64; 2],
) {
    let mut window = picogp::ExactGp::<_, 32, W>::new(smooth(), Noise::variance(r));
    let (mut random, mut worst) = (Random::new(1), Worst::default());
    for step in 0..slides + 32 {
        let (x, y) = inputs.reading(&mut random, r.into());
        window.observe(x, y).unwrap();
        if step % 499 == 0 {
            let mut fresh = Gp::<_, 32>::new(smooth(), Noise::variance(r.into()));
            fresh
                .observe_all(window.readings().map(|(x, y)| (f64::from(x[0]), f64::from(y))))
                .unwrap();
            worst.probe(&window, &fresh, grid(3.0));
        }
    }
    worst.assert_within(&format!("{label}, {inputs:?}, r = {r:e}"), tolerance);
}

#[test]
#[ignore = "slow without --release"]
fn a_million_slides() {
    for inputs in Inputs::ALL {
        slide::<picogp::policy::DropOldest>("window", inputs, 1e-2, MILLION, [3e-3, 6e-4]);
        slide::<picogp::policy::DropOldest>("window", inputs, 1e-4, MILLION, [0.3, 0.07]);
    }
}

#[test]
#[ignore = "slow without --release"]
fn a_million_informative_slides() {
    for inputs in Inputs::ALL {
        slide::<picogp::policy::DropLeastInformative>(
            "informative",
            inputs,
            1e-2,
            MILLION,
            [3e-3, 6e-4],
        );
    }
}

fn quadratic<T: Real>() -> LinearModel<features::Quadratic<T>, 3> {
    LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(real(100.0)),
        Noise::variance(real(1e-4_f32.into())),
    )
}

fn parabola(random: &mut Random, x: f64) -> (f32, f32) {
    (x as f32, (0.5 * x * x - 0.7 * x + 0.3 + random.uniform(-0.0173, 0.0173)) as f32)
}

#[test]
#[ignore = "slow without --release"]
fn a_hundred_million_weight_updates() {
    let (mut single, mut double) = (quadratic(), quadratic());
    let (mut random, mut worst) = (Random::new(2), Worst::default());
    for step in 1..=100 * MILLION {
        let x = random.uniform(-1.0, 1.0);
        let (x, y) = parabola(&mut random, x);
        teach(&mut single, &mut double, x, y);
        if step % 100_000 == 0 {
            worst.probe(&single, &double, grid(1.0));
        }
    }
    worst.assert_within("weight view", [7e-5, 3e-6]);
    // By now the noise hides the latent variance in the observed one, so check it alone.
    let latent = f64::from(single.predict(0.5).variance) / double.predict(0.5).variance;
    let likelihood = f64::from(single.log_marginal_likelihood()) / double.log_marginal_likelihood();
    assert!(
        (latent - 1.0).abs() < 3e-6 && (likelihood - 1.0).abs() < 1e-5,
        "{latent} {likelihood}"
    );
}

#[test]
#[ignore = "slow without --release"]
fn a_million_constant_inputs_under_forgetting() {
    let (mut single, mut double) = (quadratic(), quadratic());
    single.set_forgetting(0.99).unwrap();
    double.set_forgetting(0.99_f32.into()).unwrap();
    let (mut random, mut worst) = (Random::new(3), Worst::default());
    for step in 0..MILLION + 4000 {
        let is_stuck = (2000..MILLION + 2000).contains(&step);
        let x = if is_stuck { 0.7 } else { random.uniform(-1.0, 1.0) };
        let (x, y) = parabola(&mut random, x);
        teach(&mut single, &mut double, x, y);
        if step % 101 == 100 {
            worst.probe(&single, &double, grid(1.0));
            assert!(
                grid(1.0).all(|x| single.predict(x).variance <= quadratic().predict(x).variance)
            );
        }
    }
    worst.assert_within("forgetting", [3e-4, 1e-5]);
    assert!((single.predict(-1.0).mean - 1.5).abs() < 0.01);
}

fn sparse<T: Real>(
    noise_variance: f32,
    forgetting: f32,
) -> SparseGp<kernel::SquaredExponential<T>, 16> {
    let mut model = SparseGp::new(smooth(), Noise::variance(real(noise_variance.into())));
    model.place_on_grid([real(-3.75)..=real(3.75)], [16]).unwrap();
    model.set_forgetting(real(forgetting.into())).unwrap();
    model
}

#[test]
#[ignore = "slow without --release"]
fn a_million_sparse_updates() {
    for forgetting in [1.0, 0.999] {
        let (mut single, mut double) = (sparse(1e-2, forgetting), sparse(1e-2, forgetting));
        let (mut random, mut worst) = (Random::new(4), Worst::default());
        for step in 0..MILLION {
            let (x, y) = Inputs::Uniform.reading(&mut random, 1e-2);
            teach(&mut single, &mut double, x, y);
            if step % 499 == 0 {
                worst.probe(&single, &double, grid(3.0));
            }
        }
        worst.assert_within(&format!("sparse, forgetting {forgetting}"), [1.5e-3, 1.2e-4]);
    }
}

/// A lengthscale of 10⁶ ticks, so that steps of 10 to 10⁷ ticks span the range that we promise.
const LENGTHSCALE: f32 = 1e6;

fn filter<A, B>(single: A, double: B, name: &str)
where
    A: StateSpace<Scalar = f32> + Copy,
    B: StateSpace<Scalar = f64> + Copy,
{
    let mut worst = Worst::default();
    for (r, ticks, steps) in [(1e-2, 1e4, MILLION), (1e-6, 1e4, MILLION)].into_iter().chain(
        [1e-2, 1e-4, 1e-6_f32]
            .into_iter()
            .flat_map(|r| [1e1, 1e3, 1e5, 1e7].map(|ticks| (r, ticks, MILLION / 5))),
    ) {
        let mut single = TemporalGp::new(single, Noise::variance(r));
        let mut double = TemporalGp::new(double, Noise::variance(r.into()));
        let (mut random, mut time) = (Random::new(5), 1_800_000_000_000_000);
        for step in 0..steps {
            time += (ticks * random.uniform(0.5, 1.5)) as u64;
            // Drawing from the model's own forecast makes the stream a true sample of the process.
            let forecast = double.predict(time);
            let y = (forecast.mean + forecast.observed_std_dev() * random.normal()) as f32;
            if step % 7 == 0 {
                worst.add(single.predict(time), forecast);
            }
            single.observe(time, y).unwrap();
            double.observe(time, y.into()).unwrap();
        }
    }
    worst.assert_within(name, [6e-4, 3e-4]);
}

#[test]
#[ignore = "slow without --release"]
fn a_million_temporal_updates() {
    use kernel::{Matern12, Matern32, Matern52};
    filter(Matern12::new(LENGTHSCALE), Matern12::new(LENGTHSCALE.into()), "temporal 1/2");
    filter(Matern32::new(LENGTHSCALE), Matern32::new(LENGTHSCALE.into()), "temporal 3/2");
    filter(Matern52::new(LENGTHSCALE), Matern52::new(LENGTHSCALE.into()), "temporal 5/2");
}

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
        let mut model = TemporalGp::new(kernel, Noise::variance(r));
        let truth = |time: u64| (time as f64 / f64::from(LENGTHSCALE)).sin() as f32;
        for time in (1..20_000).map(|step| step * ticks) {
            match model.observe(time, truth(time)) {
                Ok(()) => {
                    assert!((model.predict(time + ticks).mean - truth(time + ticks)).abs() < 0.02)
                }
                Err(cause) => assert_eq!(cause, Error::PrecisionLost),
            }
        }
        let later = 20_000 * ticks + LENGTHSCALE as u64;
        model.observe(later, truth(later)).unwrap();
        assert!((model.predict(later).mean - truth(later)).abs() < 1e-3);
    }
}
