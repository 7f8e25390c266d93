//! Units as `picogp export --learnable` writes them.

use picogp::prelude::*;
use picogp::{RawUnits, Scaling, Transform, Unit};

pub type Scaled = LinearModel<features::Quadratic<f64>, 3>;
pub type Sensor = Unit<Scaled, 1>;

pub const SCALED: Scaled =
    Scaled::new(features::Quadratic::new(), WeightPrior::variance(100.0), Noise::std_dev(0.1));

/// It learns ln(x) / SCALE if `TAKES_LOG`, and otherwise x / SCALE. `IN_PSI` renames its target.
pub fn fit<const SCALE: u32, const TAKES_LOG: bool, const IN_PSI: bool>() -> Sensor {
    let input = Scaling::new(0.0, f64::from(SCALE));
    let input = if TAKES_LOG { input.after(Transform::Ln) } else { input };
    let model = RawUnits::new(SCALED, [input], [Scaling::new(3.0, 2.0)]);
    let columns = if IN_PSI { &["counts", "psi"] } else { &["counts", "kPa"] };
    Unit::new(model, fit::<SCALE, TAKES_LOG, IN_PSI>, columns, 2 * SCALE + u32::from(TAKES_LOG))
}

pub fn sensor<const SCALE: u32>() -> Sensor {
    fit::<SCALE, false, false>()
}

/// Every third reading has its own noise.
pub fn taught(mut unit: Sensor, counts: std::ops::Range<i32>) -> Sensor {
    let reading = |count: i32| {
        let x = f64::from(count);
        (x, 3.0 + x.sin(), (count % 3 == 0).then_some(Noise::std_dev(2.0)))
    };
    unit.observe_all(counts.map(reading)).unwrap();
    unit
}
