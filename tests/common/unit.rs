//! A unit as `picogp export --learnable` writes it.

use picogp::prelude::*;
use picogp::unit::{Learner, Unit};

pub type Scaled = LinearModel<features::Quadratic<f64>, 3>;

/// It learns ln(x / SCALE) if `TAKES_LOG`, and otherwise x / SCALE. `IN_PSI` renames its target.
#[derive(Clone)]
pub struct Sensor<const SCALE: u32, const TAKES_LOG: bool = false, const IN_PSI: bool = false>(
    pub Learner<Scaled>,
);

impl<const SCALE: u32, const TAKES_LOG: bool, const IN_PSI: bool> Unit
    for Sensor<SCALE, TAKES_LOG, IN_PSI>
{
    type Scaled = Scaled;
    const COLUMNS: &'static [&'static str] = &["counts", if IN_PSI { "psi" } else { "kPa" }];
    const FIT: u32 = 2 * SCALE + TAKES_LOG as u32;

    fn fresh() -> Self {
        let prior = WeightPrior::variance(100.0);
        Self(Learner::new(Scaled::new(features::Quadratic::new(), prior, Noise::std_dev(0.1))))
    }

    fn learner(&self) -> &Learner<Scaled> {
        &self.0
    }

    fn learner_mut(&mut self) -> &mut Learner<Scaled> {
        &mut self.0
    }

    fn learn(&mut self, inputs: SVector<f64, 1>, target: f64) -> picogp::Result<()> {
        let scaled = inputs[0] / f64::from(SCALE);
        self.0.scaled.observe(if TAKES_LOG { scaled.ln() } else { scaled }, target)?;
        self.0.keep(inputs, target);
        Ok(())
    }
}

pub fn taught<U: Unit<Scaled = Scaled>>(counts: std::ops::Range<i32>) -> U {
    let mut unit = U::fresh();
    for x in counts.map(f64::from) {
        unit.learn([x].into(), 3.0 + x.sin()).unwrap();
    }
    unit
}
