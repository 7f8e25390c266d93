//! Units as `picogp export --learnable` writes them, of a sensor that reads 3 + x/2 from 0 to 40, with a noise of 0.01.

use picogp::prelude::*;
use picogp::{Prediction, Scaling, Transform, Unit, UnitPrior};

pub type Sensor = Unit<f64, 1>;

pub const NOISE: f64 = 0.01;

/// The fit is off by this many thousandths.
fn mean<const OFF: i32>([x]: [f64; 1]) -> f64 {
    3.0 + x / 2.0 + f64::from(OFF) / 1000.0
}

fn predict<const OFF: i32>(x: [f64; 1]) -> Prediction<f64> {
    let line = features::Monomials::<f64, 1, 0, 1>::new();
    let mut prediction =
        LinearModel::new(line, WeightPrior::variance(1e-12), Noise::std_dev(NOISE)).predict(0.0);
    prediction.mean = mean::<OFF>(x);
    prediction
}

const fn prior<const OFF: i32>(
    input: Scaling<f64>,
    columns: &'static [&'static str],
) -> UnitPrior<f64, 1> {
    let terms = &[(1, 0, [0], 0.1), (2, 1, [0], 0.05), (3, 2, [0], 1.0), (4, 3, [0], 1.0)];
    let scalings = ([input], Scaling::new(13.0, 10.0));
    let changes = [[0.015 * NOISE, 0.075], [0.0; 2]];
    UnitPrior::v1((predict::<OFF>, mean::<OFF>), scalings, columns, (terms, 2), None, changes)
}

const PLAIN: Scaling<f64> = Scaling::new(20.0, 16.0);
pub static FIRST: UnitPrior<f64, 1> = prior::<0>(PLAIN, &["counts", "kPa"]);
/// It has another curve, and no answer at zero.
pub static LATER: UnitPrior<f64, 1> =
    prior::<700>(Scaling::new(2.0, 1.0).after(Transform::Ln), &["counts", "kPa"]);
pub static IN_PSI: UnitPrior<f64, 1> = prior::<0>(PLAIN, &["counts", "psi"]);

/// Of a unit that has another offset and gain than the fit.
pub fn truth(x: f64) -> f64 {
    3.4 + 0.51 * x
}

/// After readings at these inputs. Every third has its own noise.
pub fn taught(mut unit: Sensor, counts: std::ops::Range<i32>) -> Sensor {
    let reading = |count: i32| {
        let x = f64::from(count);
        (x, truth(x) + NOISE * (7.0 * x).sin(), (count % 3 == 0).then_some(Noise::std_dev(0.03)))
    };
    unit.observe_all(counts.map(reading)).unwrap();
    unit
}
