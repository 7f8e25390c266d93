// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, over a fleet of 30 units, fitted to 1200 rows.

/// Predicts `kPa`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 111.0 to 3995.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 73.18
///
/// If an input is not finite, the mean is NaN and the variance infinite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 2]) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction
}

/// Predicts `kPa`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 111.0 to 3995.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 73.18
///
/// If an input is not finite, the result is NaN.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 2]) -> f32 {
    let (center, scale) = TARGET_SCALING;
    picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs)) * scale + center
}

/// Finds the `counts` that gives this reading of `kPa`, in the units of the table.
///
/// - `others[0]`: `celsius`
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert(reading: f32, others: [f32; 1]) -> picogp::Result<picogp::Inverse<f32>> {
    let inputs = |x: f32| [x, others[0]];
    let mean = |x| predict_mean(inputs(x));
    let std_dev = |x| predict(inputs(x)).observed_std_dev();
    picogp::invert(reading, 111.0..=3995.0, mean, std_dev)
}

/// A new unit of the fleet, before any reading of its own. It predicts as [`predict`] does.
#[allow(dead_code)]
#[must_use]
pub const fn unit() -> Unit {
    Unit(picogp::unit::Learner::new(SCALED_MODEL.thaw()))
}

/// A model of `kPa` that learns. Its inputs are those of [`predict`], and all is in raw units.
///
/// It has `picogp::Migrate`, which takes its newest 16 readings into a later fit of the same columns.
#[allow(dead_code)]
#[derive(Clone, Debug)]
pub struct Unit(picogp::unit::Learner<ScaledUnit>);

#[rustfmt::skip]
type ScaledUnit = picogp::LinearModel<picogp::features::Monomials<f32, 2, 2, 6>, 6>;

#[allow(dead_code, clippy::missing_errors_doc)]
#[rustfmt::skip]
impl Unit {
    /// The number of bytes that [`save`](Self::save) writes.
    pub const SAVED_SIZE: usize = <Self as picogp::unit::Unit>::SAVED_SIZE;

    /// Learns a reading. One that is not finite, or outside the domain of its transform, is an error and
    /// changes nothing.
    pub fn observe(&mut self, inputs: [f32; 2], target: f32) -> picogp::Result<()> {
        let (model, (center, scale)) = (&mut self.0.scaled, TARGET_SCALING);
        let scaled = (target - center) / scale;
        picogp::Model::observe(model, scale_inputs(inputs), scaled)?;
        self.0.keep(inputs.into(), target);
        Ok(())
    }

    /// As [`predict`], with what this unit has learnt.
    #[must_use]
    pub fn predict(&self, inputs: [f32; 2]) -> picogp::Prediction<f32> {
        let (center, scale) = TARGET_SCALING;
        let mut prediction = picogp::Predict::predict(&self.0.scaled, scale_inputs(inputs));
        prediction.mean = prediction.mean * scale + center;
        prediction.variance *= scale * scale;
        prediction.noise_variance *= scale * scale;
        prediction
    }

    /// As [`predict_mean`], with what this unit has learnt.
    #[must_use]
    pub fn predict_mean(&self, inputs: [f32; 2]) -> f32 {
        let (center, scale) = TARGET_SCALING;
        picogp::Predict::predict_mean(&self.0.scaled, scale_inputs(inputs)) * scale + center
    }

    /// Finds the `counts` that gives this reading of `kPa`, in the units of the table.
    ///
    /// - `others[0]`: `celsius`
    ///
    /// # Errors
    /// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
    /// there, or a number is not finite.
    #[allow(dead_code)]
    #[rustfmt::skip]
    #[allow(clippy::approx_constant, clippy::excessive_precision)]
    pub fn invert(&self, reading: f32, others: [f32; 1]) -> picogp::Result<picogp::Inverse<f32>> {
        let inputs = |x: f32| [x, others[0]];
        let mean = |x| self.predict_mean(inputs(x));
        let std_dev = |x| self.predict(inputs(x)).observed_std_dev();
        picogp::invert(reading, 111.0..=3995.0, mean, std_dev)
    }

    /// As `picogp::Persist::save`.
    pub fn save(&self, buffer: &mut [u8]) -> picogp::Result<usize> {
        picogp::unit::Unit::save(self, buffer)
    }

    /// As `picogp::Persist::restore`.
    pub fn restore(&mut self, bytes: &[u8]) -> picogp::Result<()> {
        picogp::unit::Unit::restore(self, bytes)
    }

    /// As `picogp::Persist::save_next`.
    pub fn save_next(&self, slots: [&[u8]; 2], buffer: &mut [u8]) -> picogp::Result<usize> {
        picogp::unit::Unit::save_next(self, slots, buffer)
    }

    /// As `picogp::Persist::restore_newest`.
    pub fn restore_newest(&mut self, slots: [&[u8]; 2]) -> picogp::Result<()> {
        picogp::unit::Unit::restore_newest(self, slots)
    }
}

#[rustfmt::skip]
impl picogp::unit::Unit for Unit {
    type Scaled = ScaledUnit;
    const COLUMNS: &'static [&'static str] = &["counts", "celsius", "kPa"];
    const FIT: u32 = 0x4dbd181e;

    fn fresh() -> Self {
        unit()
    }

    fn learner(&self) -> &picogp::unit::Learner<ScaledUnit> {
        &self.0
    }

    fn learner_mut(&mut self) -> &mut picogp::unit::Learner<ScaledUnit> {
        &mut self.0
    }

    fn learn(&mut self, inputs: picogp::nalgebra::SVector<f32, 2>, target: f32) -> picogp::Result<()> {
        self.observe(inputs.into(), target)
    }
}

fn scale_inputs(mut inputs: [f32; 2]) -> [f32; 2] {
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS: [(f32, f32); 2] = [
    (2050.0234, 2048.0),
    (28.021626, 32.0),
];

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING: (f32, f32) = (112.179855, 64.0);

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinear<
    picogp::features::Monomials<f32, 2, 2, 6>,
    6,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Monomials::new(),
    // The targets of the weights' posterior.
    &[
        0.0037302754, 1.4059049, 0.03307604, -0.0062952535, 0.02644118,
        0.03373533,
    ],
    // The factor of its precision.
    &[
        0.0005647063, -0.61068195, 0.00021287992, -0.00036280672, 0.0008693981,
        5.349523e-9, -0.0012355016, -0.0016613544, 0.8545523, 2.8741708e-8,
        -0.00277423, 0.0062566735, 0.09799176, -0.142996, 6.5306867e-9,
        -0.0003966654, 0.0024604856, 0.6361395, -0.015007118, -0.0075487783,
        3.7624215e-9,
    ],
    picogp::Noise::variance(5.804391e-7),
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f32, f32); 2] = [
    (111.0, 3995.0),
    (-12.71, 73.18),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f32; 2]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}

/// 95% of readings lie within this many observed standard deviations of the mean.
/// It is Student's t with 1122 degrees of freedom, since the noise was estimated.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: f32 = 1.9620806;
