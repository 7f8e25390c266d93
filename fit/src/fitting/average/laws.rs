//! How the noise's size may vary along the range.

use super::frame::Frame;
use crate::fitting::rows::Rows;
use crate::fitting::transforms::Transforms;
use crate::statistics::{mean, median, root_mean_square};

const CHANCE_OF_CONSTANT: f64 = 0.64;
/// Below this share of the largest reading, a noise that grows with the reading gives way to a constant one.
const FLOORS: [f64; 7] = [1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3];
/// Below this share of the usual slope, a noise that grows with the slope gives way to a constant one.
const SLOPE_FLOORS: [f64; 2] = [0.05, 0.5];
/// A tilt is the logarithm of the ratio of the noise at one end of an input's range to the noise in the middle.
const TILTS: [f64; 10] = [-2.3, -1.6, -1.1, -0.7, -0.35, 0.35, 0.7, 1.1, 1.6, 2.3];
/// With more inputs than this, a tilt along one of them would more often be luck than real.
const MOST_TILTED: usize = 3;
/// A tilt stops this many spans from the middle.
const FURTHEST_TILT: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Constant,
    /// The noise grows with the reading: in proportion for a power of 1, and as the noise of counting does for ½.
    OfReading {
        floor: f64,
        power: f64,
    },
    /// The noise is in the only input, so the curve's slope magnifies it.
    OfInput {
        floor: f64,
    },
    Tilted {
        input: usize,
        tilt: f64,
    },
}

/// A place on the curve.
pub struct Spot {
    /// The inputs, in spans.
    pub inputs: Vec<f64>,
    /// The raw target, as a share of the largest target in size.
    pub size: f64,
    /// The curve's slope along the first input, with both the target and the input in spans.
    pub slope: f64,
}

impl Spot {
    /// Returns a function from raw inputs and a target, like those of the `rows`, to their spot. It is for use where no
    /// slope is known.
    pub fn maker(rows: &Rows) -> impl Fn(&[f64], f64) -> Self + use<> {
        let spans = Frame::new(rows, &Transforms::none(rows.inputs.len()));
        move |inputs, target| Self::new(&spans, inputs, target, 1.0)
    }

    pub(super) fn new(spans: &Frame, inputs: &[f64], target: f64, slope: f64) -> Self {
        let largest = spans.target.min.abs().max(spans.target.max.abs()).max(f64::MIN_POSITIVE);
        Self { inputs: spans.scaled(inputs), size: target / largest, slope }
    }
}

impl Law {
    /// Lists the laws for readings at these `spots`, with their chances. The constant law comes first, and similar laws
    /// are neighbours.
    pub fn all<'a>(spots: impl Iterator<Item = &'a Spot> + Clone) -> Vec<(Self, f64)> {
        let inputs = spots.clone().next().map_or(0, |spot| spot.inputs.len());
        let usual_slope = median(spots.map(|spot| spot.slope.abs())).max(f64::EPSILON);
        let of_reading = |power| FLOORS.map(|floor| Self::OfReading { floor, power }).to_vec();
        let tilted = |input| TILTS.map(|tilt| Self::Tilted { input, tilt });
        let kinds = [
            (0.12, of_reading(1.0)),
            (0.04, of_reading(0.5)),
            (
                0.12,
                SLOPE_FLOORS
                    .iter()
                    .filter(|_| inputs == 1)
                    .map(|&floor| Self::OfInput { floor: floor * usual_slope })
                    .collect(),
            ),
            (0.08, (0..inputs).filter(|_| inputs <= MOST_TILTED).flat_map(tilted).collect()),
        ];
        let each = |(chance, laws): (f64, Vec<Self>)| {
            let own = chance / laws.len() as f64;
            laws.into_iter().map(move |law| (law, own))
        };
        [(Self::Constant, CHANCE_OF_CONSTANT)]
            .into_iter()
            .chain(kinds.into_iter().flat_map(each))
            .collect()
    }

    /// The noise's deviation, up to a factor.
    pub fn at(&self, spot: &Spot) -> f64 {
        match *self {
            Self::Constant => 1.0,
            Self::OfReading { floor, power } => libm::pow(libm::hypot(spot.size, floor), power),
            Self::OfInput { floor } => libm::hypot(spot.slope, floor),
            Self::Tilted { input, tilt } => {
                libm::exp(tilt * spot.inputs[input].clamp(-FURTHEST_TILT, FURTHEST_TILT))
            }
        }
    }

    /// Returns the input along which the law varies, or `None` if the law follows from the target. With one input,
    /// every law counts as varying along that input.
    pub fn input(&self, inputs: usize) -> Option<usize> {
        match *self {
            Self::Tilted { input, .. } => Some(input),
            _ => (inputs == 1).then_some(0),
        }
    }

    /// Returns the likeliest law for independent `errors` at some spots if it is far likelier than a constant noise,
    /// and otherwise the constant law.
    pub fn clearly_behind(spots: &[&Spot], errors: &[f64]) -> Self {
        /// The logarithm of the odds by which a law must beat the constant one.
        const CLEARLY: f64 = 5.0;
        let judge = |(law, chance): (Self, f64)| {
            let sizes = || spots.iter().map(|spot| law.at(spot));
            let factor = root_mean_square(sizes().zip(errors).map(|(size, error)| error / size));
            let handicap = if law == Self::Constant { 0.0 } else { CLEARLY };
            (
                libm::log(chance)
                    - handicap
                    - sizes().map(|size| libm::log(size * factor)).sum::<f64>(),
                law,
            )
        };
        let judged = Self::all(spots.iter().copied()).into_iter().map(judge);
        judged
            .filter(|it| it.0.is_finite())
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(Self::Constant, |(_, law)| law)
    }

    /// Returns the law and the factor that best describe the `deviations` that are known at some spots. A few
    /// deviations that are far from the rest, such as that of one poor row, do not count.
    pub fn describing(spots: &[Spot], deviations: &[f64]) -> (Self, f64) {
        /// A law must beat a constant by this much, in the mean misfit of the deviations' logarithms.
        const GAIN: f64 = 0.1;
        /// A deviation of this many times the usual one is that of a poor row.
        const MOST_RATIO: f64 = 2.5;
        let judge = |(law, _): (Self, f64)| {
            let ratios = Vec::from_iter(
                spots.iter().zip(deviations).map(|(spot, known)| known / law.at(spot)),
            );
            let usual = median(ratios.iter().copied());
            let held =
                ratios.iter().map(|ratio| (ratio / usual).clamp(1.0 / MOST_RATIO, MOST_RATIO));
            let misfit = mean(held.clone().map(|ratio| libm::log(ratio).abs()));
            let handicap = if law == Self::Constant { 0.0 } else { GAIN };
            (
                misfit + handicap,
                (law, usual * root_mean_square(held.filter(|&ratio| ratio < MOST_RATIO))),
            )
        };
        let judged = Self::all(spots.iter()).into_iter().map(judge);
        judged
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or((Self::Constant, deviations[0]), |(_, best)| best)
    }
}
