//! The ways in which a curve may bend away from a line, each a Gaussian prior over the weights of some features.

use crate::fitting::rows::Circle;
use crate::model::basis::Basis;
use std::f64::consts::{PI, TAU};

/// The chance that a sensor is straight in a given frame.
const CHANCE_OF_A_LINE: f64 = 0.4;
/// The chance of a curve that is too rough for a polynomial.
const CHANCE_OF_ROUGHNESS: f64 = 0.05;
/// The coefficients of a smooth function's Chebyshev series fall by about one ratio from each degree to the next.
const RATIOS: [f64; 6] = [0.01, 0.04, 0.12, 0.25, 0.45, 0.7];
/// The prior weight of each of the `RATIOS`. A sensor's curve is more often simple than not.
const WEIGHTS: [f64; 6] = [0.2, 0.27, 0.25, 0.15, 0.08, 0.05];
const HIGHEST_DEGREE: usize = 16;
/// Up to this ratio, a curve has no wiggles.
pub const GENTLE_RATIO: f64 = 0.12;
/// Beyond the rows, a term of a higher degree goes straight on. Its wiggles say nothing about what happens there.
const HIGHEST_CARRIED_ON: usize = 3;
/// Beyond the rows the bend of the higher terms may also grow, as it does towards a sensor's limit. Their doubt is
/// their curvature times the squared distance, times a factor: the first of these, plus the second for each span.
const STEEPENING: [f64; 2] = [1.5, 4.0];
/// Where one input bends the curve, each power of another counts for this much less.
const BYSTANDER: f64 = 0.1;
/// With more inputs than this, they all bend alike.
const MOST_TOLD_APART: usize = 4;
/// Rough curves are sums of sines that vanish this far from the middle, which is well beyond the rows.
const ROUGH_REACH: f64 = 1.5;
const MOST_SINES: usize = 96;
/// Fewer readings cannot show roughness.
const LEAST_FOR_ROUGHNESS: usize = 5;
/// A feature whose prior deviation is below this share of the first one's is left out.
const NEGLIGIBLE: f64 = 1e-8;
const HARMONICS: usize = 12;

/// A set of features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Chebyshev polynomials of degree 2 and up. Around a circle, its harmonics take the place of the angle's powers.
    Smooth,
    /// Sines of one input.
    Rough,
}

/// Which of several inputs bend the curve.
#[derive(Clone, Copy)]
enum Leader {
    All,
    One(usize),
    /// The curve is nearly straight along each input, and one input changes the gain of another.
    None,
}

pub struct Shape {
    pub family: Family,
    pub chance: f64,
    /// The prior deviations of the family's first features, in units of the amplitude. A line has none.
    pub deviations: Vec<f64>,
    /// The ratio by which the deviations fall from one degree to the next. A rough curve has the highest of the ratios.
    pub ratio: f64,
}

/// The features of both families.
#[derive(Clone)]
pub struct Bends {
    /// For each smooth feature but the harmonics, the degree in each input.
    degrees: Vec<Vec<usize>>,
    /// The input that goes round, and the turns in one of its scaled units.
    circle: Option<(usize, f64)>,
    inputs: usize,
}

impl Bends {
    pub fn new(inputs: usize, circle: Option<Circle>, scales: &[f64]) -> Self {
        let mut degrees: Vec<Vec<usize>> =
            match Basis::monomials(inputs, Basis::highest_degree(inputs)) {
                Ok(basis) if inputs > 1 => basis
                    .exponents()
                    .iter()
                    .map(|powers| powers.iter().map(|&it| it as usize).collect())
                    .collect(),
                _ => (0..=HIGHEST_DEGREE).map(|degree| vec![degree]).collect(),
            };
        degrees.retain(|each| {
            each.iter().sum::<usize>() > 1 && circle.is_none_or(|it| each[it.input] == 0)
        });
        Self { degrees, circle: circle.map(|it| (it.input, scales[it.input] / it.turn)), inputs }
    }

    /// Lists the shapes, with the line first. If the curve `is_gentle`, only the shapes without wiggles are listed.
    pub fn shapes(&self, readings: usize, is_gentle: bool) -> Vec<Shape> {
        let told_apart = if (2..=MOST_TOLD_APART).contains(&self.inputs) { self.inputs } else { 0 };
        let mut leaders = vec![Leader::All];
        leaders.extend(
            (0..told_apart).map(Leader::One).chain((told_apart > 0).then_some(Leader::None)),
        );
        let mut shapes = vec![Shape {
            family: Family::Smooth,
            chance: CHANCE_OF_A_LINE,
            deviations: Vec::new(),
            ratio: 0.0,
        }];
        let for_a_leader = (1.0 - CHANCE_OF_A_LINE - CHANCE_OF_ROUGHNESS) / leaders.len() as f64;
        for (leader, (ratio, weight)) in leaders
            .into_iter()
            .flat_map(|leader| RATIOS.into_iter().zip(WEIGHTS).map(move |it| (leader, it)))
        {
            let deviations = self.smooth(ratio, leader);
            if !deviations.is_empty() && (!is_gentle || ratio <= GENTLE_RATIO) {
                shapes.push(Shape {
                    family: Family::Smooth,
                    chance: for_a_leader * weight,
                    deviations,
                    ratio,
                });
            }
        }
        if self.inputs == 1
            && self.circle.is_none()
            && readings >= LEAST_FOR_ROUGHNESS
            && !is_gentle
        {
            let (spectra, ratio) = (rough(readings), RATIOS[RATIOS.len() - 1]);
            let chance = CHANCE_OF_ROUGHNESS / spectra.len() as f64;
            shapes.extend(spectra.into_iter().map(|deviations| Shape {
                family: Family::Rough,
                chance,
                deviations,
                ratio,
            }));
        }
        shapes
    }

    fn smooth(&self, ratio: f64, leader: Leader) -> Vec<f64> {
        let of_term = |each: &Vec<usize>| {
            let degree = each.iter().sum::<usize>();
            // The other inputs' first powers have no penalty, since a gain that depends on temperature is ordinary.
            let others = match leader {
                Leader::All => 0,
                Leader::One(input) => (degree - each[input]).saturating_sub(1),
                Leader::None => each.iter().map(|power| power.saturating_sub(1)).sum(),
            };
            ratio.powi(degree as i32 - 2) * BYSTANDER.powi(others as i32)
        };
        // Harmonics fall far more slowly than powers do.
        let harmonics =
            (0..2 * self.harmonics().len()).map(|index| ratio.sqrt().powi(index as i32 / 2));
        without_negligible(self.degrees.iter().map(of_term).chain(harmonics))
    }

    /// The frequencies of the circle's harmonics, in cycles for a scaled unit.
    pub fn harmonics(&self) -> Vec<f64> {
        self.circle
            .iter()
            .flat_map(|&(_, turns)| (1..=HARMONICS).map(move |order| order as f64 * turns))
            .collect()
    }

    /// A family's features at scaled inputs.
    pub fn at(&self, family: Family, x: &[f64]) -> Vec<f64> {
        if family == Family::Rough {
            let angle = PI / 2.0 * (x[0] / ROUGH_REACH + 1.0).clamp(0.0, 2.0);
            return (1..=MOST_SINES).map(|order| libm::sin(order as f64 * angle)).collect();
        }
        let each = Vec::from_iter(x.iter().map(|&x| chebyshev(x, self.inputs == 1)));
        let term = |degrees: &Vec<usize>| {
            degrees.iter().zip(&each).map(|(&degree, own)| own[degree]).product()
        };
        let mut features = Vec::from_iter(self.degrees.iter().map(term));
        if let Some((input, _)) = self.circle {
            features
                .extend(self.harmonics().iter().flat_map(|frequency| wave(frequency * x[input])));
        }
        features
    }

    /// Returns how far a curve with these weights would stray beyond the rows if its higher terms did not go straight
    /// on.
    pub fn doubt_beyond(&self, family: Family, x: &[f64], weights: &[f64]) -> f64 {
        let beyond = x[0].abs() - 1.0;
        if self.inputs > 1 || beyond <= 0.0 {
            return 0.0;
        }
        if family == Family::Rough {
            // The sines die away out there, and the truth need not.
            return weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
                * beyond
                * beyond;
        }
        let terms = self.degrees.iter().map(|each| each[0]).zip(weights);
        let curvature =
            terms.filter(|&(degree, _)| degree > HIGHEST_CARRIED_ON).map(|(degree, weight)| {
                let square = (degree * degree) as f64;
                weight * x[0].signum().powi(degree as i32) * square * (square - 1.0) / 3.0
            });
        curvature.sum::<f64>().abs() * beyond * beyond * (STEEPENING[0] + STEEPENING[1] * beyond)
    }
}

/// The sine and the cosine of this many cycles.
pub fn wave(cycles: f64) -> [f64; 2] {
    libm::sincos(TAU * cycles).into()
}

/// Returns Chebyshev's polynomials of each degree at `x`. If `is_tamed`, the higher degrees go straight on beyond ±1.
pub fn chebyshev(x: f64, is_tamed: bool) -> [f64; HIGHEST_DEGREE + 1] {
    let mut values = [x; HIGHEST_DEGREE + 1];
    values[0] = 1.0;
    for degree in 2..=HIGHEST_DEGREE {
        values[degree] = if is_tamed && x.abs() > 1.0 && degree > HIGHEST_CARRIED_ON {
            x.signum().powi(degree as i32) * (1.0 + (degree * degree) as f64 * (x.abs() - 1.0))
        } else {
            2.0 * x * values[degree - 1] - values[degree - 2]
        };
    }
    values
}

/// The spectra of squared-exponential kernels of three lengths, and of Matérn 5/2 and 3/2 kernels of two.
fn rough(readings: usize) -> Vec<Vec<f64>> {
    let count = (3 * readings).clamp(MOST_SINES / 3, MOST_SINES);
    let orders = || (1..=count).map(|order| order as f64);
    let bells = [6.0, 13.0, 28.0]
        .map(|width: f64| Vec::from_iter(orders().map(|it| libm::exp(-(it / width).powi(2)))));
    let tails =
        [(2.0, 1.5), (8.0, 1.5), (2.0, 1.0), (8.0, 1.0)].map(|(knee, power): (f64, f64)| {
            Vec::from_iter(orders().map(|order| libm::pow(1.0 + (order / knee).powi(2), -power)))
        });
    let normalised = |spectrum: Vec<f64>| {
        let total = spectrum.iter().map(|it| it * it).sum::<f64>().sqrt();
        without_negligible(spectrum.into_iter().map(|it| it / total))
    };
    bells.into_iter().chain(tails).map(normalised).collect()
}

fn without_negligible(deviations: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut deviations = Vec::from_iter(deviations);
    deviations
        .truncate(deviations.iter().rposition(|&it| it > NEGLIGIBLE).map_or(0, |last| last + 1));
    deviations
}
