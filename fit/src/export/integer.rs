//! A model's mean as a function from integer counts to an integer result, made of cubic pieces.

use super::ExportOptions;
use super::table::SHARE_OF_NOISE;
use crate::error::{Error, Result, ensure};
use crate::model::{Description, Predictor};
use nalgebra::{Matrix4, Vector4};
use picogp::frozen::IntegerPiece;

/// How far the curve may reach beyond either end of the input's range, as shares of that range after any transform.
/// Each end uses the first margin at which the model has an answer. An angle has none, since it wraps.
const MARGINS: [f64; 3] = [0.25, 0.05, 0.0];
/// An input that spans fewer whole numbers than this is taken not to be in counts.
const FEWEST_COUNTS: f64 = 16.0;
/// The most pieces that a curve may have. They take 20 KB of flash.
const MOST_PIECES: usize = 1024;
/// The bits of the fraction that says where an input lies within its piece.
const FRACTION_BITS: u32 = 30;
/// Every partial sum of a piece's cubic stays below this size.
const LARGEST_SUM: f64 = (1 << 29) as f64;
/// A cubic need not be closer to the fit than this share of the result's unit.
const SHARE_OF_A_UNIT: f64 = 0.25;
/// A piece is compared with the model at the ends of this many equal steps.
const PROBES: i64 = 32;

/// The arguments of the library's `IntegerCurve::v1`, and what they stand for.
pub struct Integers {
    pub pieces: Vec<IntegerPiece>,
    pub last: i32,
    pub fraction_bits: u8,
    /// One count of the result, in the target's units.
    pub unit: f64,
    /// How far a cubic may stray from the fit, in the target's units.
    leeway: f64,
}

impl Integers {
    pub fn new(model: &Description, unit: f64, options: &ExportOptions) -> Result<Self> {
        let refusal = Error::NoIntegers;
        let [input] = &model.inputs[..] else {
            return Err(refusal("it is for a model of one input"));
        };
        ensure(unit > 0.0 && unit.is_finite(), refusal("its unit must be above zero"))?;
        let is_in_counts =
            input.max - input.min >= FEWEST_COUNTS && input.largest() <= i32::MAX.into();
        ensure(
            is_in_counts,
            refusal(
                "the input must be in counts that fit 32 bits. Fit it in a finer unit, such as millivolts",
            ),
        )?;

        let predictor = model.predictor()?;
        let size_at = |x: f64| (predictor.predict(&[x]).mean / unit).abs();
        let [first, last] = [[input.min, input.max], [input.max, input.min]].map(|[end, other]| {
            let range = input.scaled(end) - input.scaled(other);
            let margins = MARGINS.iter().filter(|&&margin| margin == 0.0 || !options.clamp);
            let ends = margins.flat_map(|&margin| {
                let far = input.raw(input.scaled(end) + margin * range);
                let far = if margin > 0.0 && input.full_turn().is_none() { far } else { end };
                [(far + 0.5_f64.copysign(end - other)).round(), far.round()]
            });
            ends.filter(|x| x.abs() <= i32::MAX.into()).find(|&x| size_at(x) < LARGEST_SUM / 2.0)
        });
        let (Some(first), Some(last)) = (first, last) else {
            return Err(refusal("the results do not fit 28 bits. Give a larger unit"));
        };
        let (first, last) = (first.min(last) as i64, first.max(last) as i64);

        let largest = (0..=PROBES)
            .map(|probe| size_at((first + (last - first) * probe / PROBES) as f64))
            .fold(1.0, f64::max);
        // The coefficients of a piece may be several times its values.
        let fraction_bits = libm::log2(LARGEST_SUM / 8.0 / largest).clamp(0.0, 16.0) as u8;
        let leeway = (SHARE_OF_NOISE * model.least_noise()).max(SHARE_OF_A_UNIT * unit);
        let mut curve = Self { pieces: Vec::new(), last: last as i32, fraction_bits, unit, leeway };

        let mut start = first;
        while start <= last {
            ensure(
                curve.pieces.len() < MOST_PIECES,
                refusal("it would take over 1,024 pieces. Give a larger unit"),
            )?;
            // Bisection finds the longest piece that stays close enough to the fit.
            let (mut good, mut bad) = (0, (last - start + 2).min(1 << FRACTION_BITS));
            while bad - good > 1 {
                let len = good.midpoint(bad);
                match curve.piece(&predictor, start, len) {
                    Some(_) => good = len,
                    None => bad = len,
                }
            }
            let piece = curve.piece(&predictor, start, good.max(1));
            curve.pieces.push(
                piece.ok_or(refusal("the model has no answer that fits 28 bits for some input"))?,
            );
            start += good.max(1);
        }
        Ok(curve)
    }

    /// Fits a cubic to `len` inputs from `start`. Returns `None` if it strays too far from the fit or could overflow.
    fn piece(&self, predictor: &Predictor, start: i64, len: i64) -> Option<IntegerPiece> {
        let mean = |x: f64| predictor.predict(&[x]).mean;
        let (width, scale) = ((len as u32).next_power_of_two(), f64::from(1 << self.fraction_bits));
        // The cubic meets the fit at both ends, so that the curve has no jumps, and at Chebyshev's points between them.
        let places = Vector4::new(0.0, 0.25, 0.75, 1.0) * (len - 1) as f64;
        let values = places.map(|place| (mean(start as f64 + place) / self.unit + 0.5) * scale);
        let powers = Matrix4::from_fn(|row, column| {
            (places[row] / f64::from(width)).powi(3 - column as i32)
        });
        let coefficients =
            if len == 1 { Vector4::w() * values[0] } else { powers.lu().solve(&values)? };
        let shift = (FRACTION_BITS - width.ilog2()) as u8;
        let piece = (start as i32, shift, coefficients.map(|it| it.round() as i32).into());

        let is_near = |probe: i64| {
            let place = ((len - 1) * probe / PROBES) as f64;
            let sum =
                coefficients.iter().fold(0.0, |sum, next| sum * place / f64::from(width) + next);
            ((sum / scale - 0.5) * self.unit - mean(start as f64 + place)).abs() <= self.leeway
        };
        (coefficients.abs().sum() < LARGEST_SUM && (0..=PROBES).all(is_near)).then_some(piece)
    }

    /// Returns the most by which a result may differ from the fit, in the target's units. Rounding the result costs
    /// half a unit, and each of three products loses up to four times the last bit. A cubic may also exceed the leeway
    /// a little between the probes.
    pub fn tolerance(&self) -> f64 {
        1.1 * self.leeway + (0.5 + 14.0 / f64::from(1 << self.fraction_bits)) * self.unit
    }

    pub fn flash_bytes(&self) -> usize {
        self.pieces.len() * size_of::<IntegerPiece>()
    }

    /// Describes the exported function, for its comment. `target` is the target's name, as the language quotes it.
    pub fn summary(&self, target: &str) -> String {
        format!(
            "Predicts {target} from a whole input, as a whole number of {:?} of it. It uses no floats.",
            self.unit
        )
    }
}
