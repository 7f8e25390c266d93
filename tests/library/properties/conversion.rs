//! A model in `f32` agrees with the original at and between its readings, or there is none.

use crate::common::*;
use picogp::prelude::*;
use picogp::{Error, Result};

/// Twice the library's tolerance, since it compares at other inputs than these.
const MOST_DEVIATIONS: f64 = 0.4;

/// 24 readings of a wave, on a range that may be far from zero, and that may be precise.
struct Case {
    start: f64,
    width: f64,
    level: f64,
    noise: f64,
    readings: Vec<(f64, f64)>,
}

impl Case {
    fn new(start: f64, width: f64, level: f64, noise: f64, random: &mut Random) -> Self {
        let mut reading = |i: u32| {
            let share = (f64::from(i) + random.uniform(0.0, 0.5)) / 24.0;
            (start + width * share, level + (4.0 * share).sin() + noise * random.normal())
        };
        Self { start, width, level, noise, readings: (0..24).map(&mut reading).collect() }
    }

    /// Checks the full form and the mean alone, and returns whether each was given.
    fn check<M: Predict<Scalar = f32, Input = SVector<f32, 1>>>(
        &self,
        original: &impl Line<f64>,
        full: Result<M>,
        mean_only: Result<impl Fn(f32) -> f32>,
    ) -> [Option<Error>; 2] {
        let (first, last) = (self.readings[0].0, self.readings[23].0);
        let between = (0..100).map(|i| first + (last - first) * f64::from(i) / 99.3);
        for x in between.chain(self.readings.iter().map(|&(x, _)| x)) {
            let expected = original.predict(x);
            let mut off = Vec::new();
            if let Ok(actual) = full.as_ref().map(|full| full.predict(x as f32)) {
                off.push(f64::from(actual.mean) - expected.mean);
                off.push(f64::from(actual.observed_std_dev()) - expected.observed_std_dev());
            }
            off.extend(mean_only.iter().map(|mean| f64::from(mean(x as f32)) - expected.mean));
            let Self { start, width, level, noise, .. } = self;
            let is_close = |off: &f64| off.abs() <= MOST_DEVIATIONS * expected.observed_std_dev();
            assert!(off.iter().all(is_close), "{off:?} at {start} + {width}, {level} ± {noise}");
        }
        [full.err(), mean_only.err()]
    }

    fn process(&self) -> kernel::WithMean<kernel::SquaredExponential<f64>> {
        kernel::SquaredExponential::new(self.width / 4.0).with_mean(self.level)
    }

    fn exact(&self) -> [Option<Error>; 2] {
        let mut gp = Gp::<_, 24>::new(self.process(), Noise::std_dev(self.noise));
        gp.observe_all(&self.readings).unwrap();
        let mean = gp.freeze().mean_only().to_f32().map(|mean| move |x| mean.predict_mean(x));
        self.check(&gp, gp.freeze().to_f32(), mean)
    }

    fn sparse(&self) -> [Option<Error>; 2] {
        let mut sparse = SparseGp::<_, 9>::new(self.process(), Noise::std_dev(self.noise));
        sparse.place_on_grid([self.start..=self.start + self.width], [9]).unwrap();
        sparse.observe_all(&self.readings).unwrap();
        let mean = sparse.freeze().mean_only().to_f32().map(|mean| move |x| mean.predict_mean(x));
        self.check(&sparse, sparse.freeze().to_f32(), mean)
    }

    fn quadratic(&self) -> [Option<Error>; 2] {
        let (vague, noise) = (WeightPrior::variance(1e30), Noise::std_dev(self.noise));
        let mut model = LinearModel::new(features::Quadratic::new(), vague, noise);
        model.observe_all(&self.readings).unwrap();
        let mean = model.freeze().mean_only().to_f32().map(|mean| move |x| mean.predict_mean(x));
        self.check(&model, model.freeze().to_f32(), mean)
    }

    fn normalized_quartic(&self) -> [Option<Error>; 2] {
        let quartic = features::Monomials::<f64, 1, 4, 5>::new();
        let map = features::Normalized::new(quartic, [self.start..=self.start + self.width]);
        let mut model =
            LinearModel::new(map, WeightPrior::variance(1e14), Noise::std_dev(self.noise));
        model.observe_all(&self.readings).unwrap();
        let mean = model.freeze().mean_only().to_f32().map(|mean| move |x| mean.predict_mean(x));
        self.check(&model, model.freeze().to_f32(), mean)
    }
}

#[test]
fn a_narrowed_model_agrees_or_is_refused() {
    let (random, mut given) = (&mut Random::new(1), [0; 4]);
    for _ in 0..200 {
        let mut power = |low, high| 10.0_f64.powf(random.uniform(low, high));
        let width = power(-2.0, 4.0);
        let (start, level, noise) = (width * power(-1.0, 7.0), power(-1.0, 6.0), power(-4.0, -1.0));
        let case = Case::new(start, width, level, noise, random);
        let outcomes = [case.exact(), case.sparse(), case.quadratic(), case.normalized_quartic()];
        for (count, outcome) in given.iter_mut().zip(outcomes) {
            *count += usize::from(outcome == [None; 2]);
        }
        // Nothing that is well within the reach of `f32` is refused.
        let is_easy = start < 3.0 * width && noise > 0.01 && level < 1e3;
        assert!(!is_easy || outcomes == [[None; 2]; 4], "{outcomes:?}");
    }
    assert!(given.iter().all(|count| (20..180).contains(count)), "{given:?}");
}

#[test]
fn a_refusal_names_its_cause() {
    let case = |start, width, level| Case::new(start, width, level, 0.01, &mut Random::new(2));
    let (timestamps, pressures) = (case(1.8e9, 28_800.0, 0.0), case(101_300.0, 50.0, 0.0));
    for outcome in [
        timestamps.exact(),
        timestamps.sparse(),
        timestamps.normalized_quartic(),
        pressures.quadratic(),
    ] {
        assert_eq!(outcome, [Some(Error::InputsTooFarFromZero); 2]);
    }
    assert_eq!(pressures.normalized_quartic(), [None; 2]);
    let high = case(0.0, 1.0, 1e6);
    for outcome in [high.exact(), high.sparse(), high.quadratic(), high.normalized_quartic()] {
        assert_eq!(outcome, [Some(Error::PrecisionLost); 2]);
    }
}

#[test]
fn exact_readings_and_a_wider_tolerance_convert() {
    let readings = [(0.0, 1.0), (1.0, 2.0), (2.0, 0.5)];
    let (mut exact, mut linear) = (gp::<f64>(0.0), quadratic::<f64>(0.0));
    exact.observe_all(readings).and(linear.observe_all(readings)).unwrap();
    assert_close(exact.freeze().to_f32().unwrap().predict(1.0).mean, 2.0, 1e-6);
    assert_close(linear.freeze().to_f32().unwrap().predict(1.0).mean, 2.0, 1e-6);
    assert_eq!(exact.freeze().mean_only().to_f32_within(1e-9).err(), Some(Error::PrecisionLost));

    let mut far = quadratic::<f64>(1e-4);
    far.observe_all(readings.map(|(x, y)| (x + 1e5, y + 1e6))).unwrap();
    assert!(far.freeze().to_f32().is_err() && far.freeze().to_f32_within(f64::INFINITY).is_ok());
}
