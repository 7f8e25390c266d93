//! Simulated calibrations whose truth is known.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The readings that are taken after each calibration.
const FRESH: usize = 200;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..=high)
    }

    /// Errors of unit variance, each with this correlation to the one before.
    pub fn wandering(&mut self, count: usize, correlation: f64) -> Vec<f64> {
        let mut error = self.normal();
        let next = |_| {
            error = correlation * error + (1.0 - correlation * correlation).sqrt() * self.normal();
            error
        };
        (0..count).map(next).collect()
    }

    /// Errors of unit variance, of which the repeats at a set point have this share in common.
    pub fn settling(&mut self, set_points: usize, repeats: usize, share: f64) -> Vec<f64> {
        let mut errors = Vec::new();
        for _ in 0..set_points {
            let common = share.sqrt() * self.normal();
            errors.extend((0..repeats).map(|_| common + (1.0 - share).sqrt() * self.normal()));
        }
        errors
    }
}

/// Evenly spaced set points, each repeated.
pub fn levels(low: f64, high: f64, count: usize, repeats: usize) -> Vec<f64> {
    let level = |row: usize| low + (high - low) * (row / repeats) as f64 / (count - 1) as f64;
    (0..count * repeats).map(level).collect()
}

/// A later reading, with its true mean and deviation.
pub struct Fresh {
    pub inputs: Vec<f64>,
    pub reading: f64,
    pub truth: f64,
    pub noise: f64,
}

pub struct Case {
    /// The inputs and then the target.
    pub columns: Vec<Vec<f64>>,
    pub fresh: Vec<Fresh>,
    /// The rows that must be left out.
    pub bad: Vec<usize>,
}

impl Case {
    /// The `truth` gives the inputs and the true target at each setting, which is read with the `noise` of that target.
    pub fn read(
        dice: &mut Dice,
        settings: &[f64],
        truth: impl Fn(f64) -> [f64; 2],
        noise: impl Fn(f64) -> f64,
    ) -> Self {
        let errors = Vec::from_iter(settings.iter().map(|_| dice.normal()));
        Self::with_errors(dice, settings, truth, noise, &errors)
    }

    pub fn with_errors(
        dice: &mut Dice,
        settings: &[f64],
        truth: impl Fn(f64) -> [f64; 2],
        noise: impl Fn(f64) -> f64,
        errors: &[f64],
    ) -> Self {
        let row = |(&setting, error): (&f64, &f64)| {
            let [x, y] = truth(setting);
            (x, y + noise(y) * error)
        };
        let (inputs, targets) = settings.iter().zip(errors).map(row).unzip();
        let case = Self { columns: vec![inputs, targets], fresh: Vec::new(), bad: Vec::new() };
        let ends = [f64::min, f64::max].map(|end| settings.iter().copied().reduce(end).unwrap());
        case.read_later(dice, ends, truth, noise)
    }

    /// The same table, with its fresh readings between other settings.
    pub fn read_later(
        self,
        dice: &mut Dice,
        [low, high]: [f64; 2],
        truth: impl Fn(f64) -> [f64; 2],
        noise: impl Fn(f64) -> f64,
    ) -> Self {
        let one = |_| {
            let [x, y] = truth(dice.between(low, high));
            Fresh {
                inputs: vec![x],
                reading: y + noise(y) * dice.normal(),
                truth: y,
                noise: noise(y),
            }
        };
        Self { fresh: (0..FRESH).map(one).collect(), ..self }
    }

    /// The reference is exact, and the sensor's `response` to it has the noise. Fresh ones lie between the `ends`.
    pub fn of_references(
        dice: &mut Dice,
        references: &[f64],
        [low, high]: [f64; 2],
        response: impl Fn(f64) -> f64,
        noise: impl Fn(f64) -> f64,
    ) -> Self {
        let inputs =
            references.iter().map(|&y| response(y) + noise(response(y)) * dice.normal()).collect();
        let one = |_| {
            let (y, step) = (dice.between(low, high), 1e-6 * (high - low));
            let slope = (response(y + step) - response(y)) / step;
            let (deviation, error) = (noise(response(y)), dice.normal());
            let inputs = vec![response(y) + deviation * error];
            Fresh {
                inputs,
                reading: y,
                truth: y + deviation * error / slope,
                noise: deviation / slope.abs(),
            }
        };
        Self {
            columns: vec![inputs, references.into()],
            fresh: (0..FRESH).map(one).collect(),
            bad: Vec::new(),
        }
    }

    /// Of two inputs, with fresh readings anywhere within the `ranges`.
    pub fn surface(
        dice: &mut Dice,
        places: &[[f64; 2]],
        ranges: [[f64; 2]; 2],
        truth: fn([f64; 2]) -> f64,
        noise: f64,
    ) -> Self {
        let mut columns =
            Vec::from([0, 1].map(|input| Vec::from_iter(places.iter().map(|it| it[input]))));
        columns.push(places.iter().map(|&place| truth(place) + noise * dice.normal()).collect());
        let one = |_| {
            let place = ranges.map(|[low, high]| dice.between(low, high));
            Fresh {
                inputs: place.into(),
                reading: truth(place) + noise * dice.normal(),
                truth: truth(place),
                noise,
            }
        };
        Self { columns, fresh: (0..FRESH).map(one).collect(), bad: Vec::new() }
    }

    /// Changes a column in some rows, which are then bad.
    pub fn spoilt(mut self, column: usize, rows: &[usize], change: impl Fn(f64) -> f64) -> Self {
        rows.iter().for_each(|&row| self.columns[column][row] = change(self.columns[column][row]));
        self.bad.extend(rows);
        self
    }

    pub fn pasted_twice(mut self) -> Self {
        self.columns.iter_mut().for_each(|column| column.extend_from_within(..));
        self
    }
}
