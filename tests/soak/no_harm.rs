//! The robust wrapper does no harm: on readings without outliers or steps, its error over the whole curve is
//! at most 1.5 times its bare model's, plus a tenth of the noise.

use crate::common::Random;
use picogp::Timed;
use picogp::nalgebra::Vector1;
use picogp::prelude::*;
use picogp::term::{Matern, RandomWalk, Trend, Weights};

const NOISE: f64 = 0.1;
/// The inputs run from zero to this.
const SPAN: f64 = 60.0;

/// How the input moves.
#[derive(Clone, Copy, Debug)]
enum Path {
    /// Up through this many levels, twice, with a jitter of this deviation.
    SetPoints(usize, f64),
    /// The same, once and exactly.
    OnePass(usize),
    /// Up and down, this many times in all.
    Sweeps(usize),
    Random,
}

impl Path {
    /// The input when this share of the readings has been taken.
    fn at(self, progress: f64, random: &mut Random) -> f64 {
        let level = |count: usize, progress: f64| {
            (progress * count as f64).floor() / (count - 1) as f64 * SPAN
        };
        match self {
            Self::SetPoints(count, jitter) => {
                level(count, (2.0 * progress).fract()) + jitter * random.normal()
            }
            Self::OnePass(count) => level(count, progress),
            Self::Sweeps(count) => SPAN * (1.0 - (progress * count as f64 % 2.0 - 1.0).abs()),
            Self::Random => random.uniform(0.0, SPAN),
        }
    }
}

/// The shape of the true curve.
#[derive(Clone, Copy, Debug)]
enum Curve {
    Line,
    Sine,
    /// Flat at first, and then ever steeper.
    Knee,
}

/// What is true, and how far the model's prior is from it.
#[derive(Clone, Copy, Debug)]
struct Story {
    path: Path,
    curve: Curve,
    /// The curve's size.
    size: f64,
    /// The prior's deviation is the size over this.
    prior_too_small: f64,
    /// The truth's level, where the prior has zero.
    level: f64,
    /// Between the noise of one reading and the next.
    correlation: f64,
}

impl Story {
    fn truth(&self, x: f64) -> f64 {
        let shape = match self.curve {
            Curve::Line => x / SPAN,
            Curve::Sine => (x / 15.0).sin(),
            Curve::Knee => (x / SPAN).powi(4),
        };
        self.level + self.size * shape
    }

    fn prior_variance(&self) -> f32 {
        (self.size / self.prior_too_small).powi(2) as f32
    }
}

/// Noise of deviation `NOISE`, which has passed through a filter.
struct Filtered {
    random: Random,
    correlation: f64,
    last: f64,
}

impl Filtered {
    fn new(seed: u64, correlation: f64) -> Self {
        let mut random = Random::new(seed);
        Self { last: random.normal(), random, correlation }
    }

    fn next(&mut self) -> f64 {
        let fresh = (1.0 - self.correlation.powi(2)).sqrt() * self.random.normal();
        self.last = self.correlation * self.last + fresh;
        NOISE * self.last
    }
}

trait Sensed: Copy {
    fn new(time: u64, x: f64) -> Self;
}

impl Sensed for Vector1<f32> {
    fn new(_: u64, x: f64) -> Self {
        Self::new(x as f32)
    }
}

impl Sensed for Timed<f32> {
    fn new(time: u64, x: f64) -> Self {
        Self { time, inputs: Sensed::new(time, x) }
    }
}

/// Collects the stories in which the wrapper did harm, so that a failure shows them all.
#[derive(Default)]
struct Findings {
    stories: usize,
    harmed: Vec<String>,
}

impl Findings {
    /// Takes the mean squared errors of the bare and the wrapped model.
    fn add(&mut self, label: String, squares: [f64; 2]) {
        let [bare, wrapped] = squares.map(|square| square.sqrt() / NOISE);
        self.stories += 1;
        if wrapped.is_nan() || wrapped > 1.5 * bare + 0.1 {
            self.harmed.push(format!("{label}: {wrapped:.2} deviations, for {bare:.2} bare"));
        }
    }

    fn assert_no_harm(self) {
        let (count, harmed) = (self.harmed.len(), self.harmed.join("\n"));
        assert!(count == 0, "{harmed}\nharm in {count} of {} stories", self.stories);
    }
}

/// The mean squared errors of the bare and the wrapped model, over the curve and the seeds.
fn curve_errors<M>(fresh: M, story: Story, readings: u64, seeds: u64) -> [f64; 2]
where
    M: Model<Scalar = f32, Input: Sensed> + Clone,
{
    let mut squares = [0.0; 2];
    for seed in 0..seeds {
        let (mut bare, mut wrapped) = (fresh.clone(), Robust::new(fresh.clone()));
        let (mut noise, mut random) = (Filtered::new(seed, story.correlation), Random::new(!seed));
        for time in 0..readings {
            let x = story.path.at(time as f64 / readings as f64, &mut random);
            let (x, y) = (M::Input::new(time, x), (story.truth(x) + noise.next()) as f32);
            // The kernel view refuses what rounding would spoil, and then neither model gets the reading.
            if bare.observe(x, y).is_ok() {
                wrapped.observe(x, y).unwrap();
            }
        }
        for x in (0..=20).map(|index| f64::from(index) * SPAN / 20.0) {
            let input = M::Input::new(readings, x);
            let means = [bare.predict_mean(input), wrapped.predict_mean(input)];
            for (square, mean) in squares.iter_mut().zip(means) {
                *square += (f64::from(mean) - story.truth(x)).powi(2) / (21 * seeds) as f64;
            }
        }
    }
    squares
}

/// Tells the story to every model that has a curve. Those that can take any number get this many `readings`.
fn tell(story: Story, readings: u64, seeds: u64, findings: &mut Findings) {
    macro_rules! check {
        ($name:literal, $model:expr, $readings:expr) => {
            let squares = curve_errors($model, story, $readings, seeds);
            findings.add(format!("{}, {} readings, {story:?}", $name, $readings), squares)
        };
    }
    let (noise, variance) = (Noise::std_dev(NOISE as f32), story.prior_variance());
    let kernel = kernel::Matern52::new(30.0).with_variance(variance);
    let (splines, prior) =
        (features::Splines::<f32, 8>::new(0.0..=60.0), WeightPrior::variance(variance));
    // A line cannot follow the other curves, which must not look like steps either.
    let line = features::FromFn::<f32, 1, 2>::new(|[x]| [1.0, x / 60.0]);
    let mut forgetful = LinearModel::new(splines, prior, noise);
    forgetful.set_forgetting(0.998).unwrap();
    let mut sparse = SparseGp::<_, 8>::new(kernel, noise);
    sparse.place_on_grid([0.0..=60.0], [8]).unwrap();
    let dynamic = DynamicGp::new(
        Weights::new(splines, prior) + RandomWalk::new(1e-4, 1).with_variance(variance),
        noise,
    );

    check!("splines", LinearModel::new(splines, prior, noise), readings);
    check!("line", LinearModel::new(line, WeightPrior::variance(variance), noise), readings);
    check!("forgetful", forgetful, readings);
    check!("sparse", sparse, readings);
    check!("dynamic", dynamic, readings);
    check!("gp", Gp::<_, 56>::new(kernel, noise), 56);
    check!("window", Window::<_, 48>::new(kernel, noise), 56);
    check!("informative", InformativeWindow::<_, 24>::new(kernel, noise), 112);
}

/// Every combination of a path, a curve, a prior and a noise.
fn stories() -> Vec<Story> {
    let paths = [
        Path::OnePass(3),
        Path::OnePass(7),
        Path::OnePass(28),
        Path::SetPoints(7, 0.0),
        Path::SetPoints(4, 0.05),
        Path::Sweeps(1),
        Path::Sweeps(4),
        Path::Random,
    ];
    // The size, how many times the prior is too small, and the level.
    let priors = [
        (1.0, 1.0, 0.0),
        (1.0, 5.5, 0.0),
        (1.0, 30.0, 0.0),
        (8.0, 1.0, 0.0),
        (24.0, 5.5, 0.0),
        (24.0, 30.0, 0.0),
        (1.0, 1.0, 10.0),
        (1.0, 1.0, -1000.0),
    ];
    let mut stories = Vec::new();
    for path in paths {
        for curve in [Curve::Line, Curve::Sine, Curve::Knee] {
            for (size, prior_too_small, level) in priors {
                for correlation in [0.0, 0.5, 0.9] {
                    stories.push(Story { path, curve, size, prior_too_small, level, correlation });
                }
            }
        }
    }
    stories
}

#[test]
fn a_sample_of_the_stories_shows_no_harm_to_the_curve() {
    let mut findings = Findings::default();
    // The stride shares no factor with the lengths of the lists, so every value of each is told.
    stories().into_iter().step_by(29).for_each(|story| tell(story, 168, 3, &mut findings));
    findings.assert_no_harm();
}

#[test]
#[ignore = "slow without --release"]
fn no_story_shows_harm_to_the_curve() {
    let mut findings = Findings::default();
    for story in stories() {
        tell(story, 168, 8, &mut findings);
        tell(story, 2800, 4, &mut findings);
    }
    findings.assert_no_harm();
}

/// The mean squared errors of the forecasts of a level that starts to climb at the time `start`, by `slope` a
/// reading at first and by `bend` more with each. They are judged from 20 readings later, since the first few cannot be told from outliers.
fn ramp_errors<M>(fresh: M, start: u64, [slope, bend]: [f64; 2], correlation: f64) -> [f64; 2]
where
    M: Model<Scalar = f32, Input = u64> + Clone,
{
    const SEEDS: u64 = 4;
    let (judged, mut squares) = (start + 20..start + 400, [0.0; 2]);
    for seed in 0..SEEDS {
        let (mut bare, mut wrapped) = (fresh.clone(), Robust::new(fresh.clone()));
        let mut noise = Filtered::new(seed, correlation);
        for time in 0..judged.end {
            let age = time.saturating_sub(start) as f64;
            let truth = (slope + bend * age / 2.0) * age;
            if judged.contains(&time) {
                let means = [bare.predict_mean(time), wrapped.predict_mean(time)];
                for (square, mean) in squares.iter_mut().zip(means) {
                    *square += (f64::from(mean) - truth).powi(2) / (380 * SEEDS) as f64;
                }
            }
            let y = (truth + noise.next()) as f32;
            bare.observe(time, y).unwrap();
            wrapped.observe(time, y).unwrap();
        }
    }
    squares
}

#[test]
fn no_ramp_locks_a_model_out() {
    let (noise, mut findings) = (Noise::std_dev(NOISE as f32), Findings::default());
    for start in [0, 300] {
        let straight = [0.003, 0.03, 0.1, 0.2, -0.5, 3.0, 125.0].map(|slope| [slope, 0.0]);
        for slope in straight.into_iter().chain([[0.0, 0.002], [0.1, 0.05], [-1.0, -0.3]]) {
            for correlation in [0.0, 0.9] {
                macro_rules! check {
                    ($name:literal, $model:expr) => {
                        let label =
                            format!("{}, {slope:?} from {start}, correlation {correlation}", $name);
                        findings.add(label, ramp_errors($model, start, slope, correlation))
                    };
                }
                let smooth = kernel::Matern32::new(100.0_f32).with_variance(100.0);
                check!("trend", DynamicGp::new(Trend::new(0.01, 1), noise));
                check!("stiff trend", DynamicGp::new(Trend::new(0.001, 1), noise));
                check!("walk", DynamicGp::new(RandomWalk::new(0.03, 1), noise));
                check!("matern", DynamicGp::new(Matern::new(smooth), noise));
                check!("temporal", TemporalGp::new(smooth, noise));
                check!("stiff temporal", TemporalGp::new(kernel::Matern52::new(500.0), noise));
                check!(
                    "window",
                    Window::<_, 8>::new(kernel::Matern32::new(100.0).over_time(), noise)
                );
            }
        }
    }
    findings.assert_no_harm();
}
