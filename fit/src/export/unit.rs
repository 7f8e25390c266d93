//! The ways in which a unit (one device) may differ from its fit. Each way is a curve, called a mode, whose weight the
//! unit learns. The library's `UnitPrior` and a unit in C both take the modes in this form.

use super::ExportOptions;
use crate::error::{Error, Result};
use crate::model::basis::Basis;
use crate::model::{Column, Description, Features, Predictor, Warp};
use crate::statistics::{correlation, root_mean_square, std_dev};
use nalgebra::DMatrix;

/// Unless the user says otherwise, a unit's offset and gain differ by this share of the span. Most sensors that need
/// calibrating are sold to within a few percent.
pub const USUAL_SPREAD: f64 = 0.05;
/// The most by which a unit's offset may move over time, or its shape may differ, as a share of the spread.
const LARGEST_CHANGE: f64 = 0.75;
/// For a fleet, the largest change is at least this many times the spread between the fleet's units.
const CHANGE_IN_A_FLEET: f64 = 2.0;
/// The change of offset or shape that is allowed until readings show more, as a share of the noise. It is small enough
/// to leave the band as it is.
const LEAST_CHANGE: f64 = 0.15;
/// An offset or a gain that acts on the input also changes the curve's bend, but one that acts on the target does not.
/// Allowing for this share of that change keeps the band honest in either case, on simulated sensors.
const OF_THE_BEND: f64 = 0.8;
/// The most modes that are taken from a fleet.
const MOST_OF_A_FLEET: usize = 6;
/// A fleet's mode is left out if its variance is below this share of the noise's variance.
const NEGLIGIBLE: f64 = 0.01;
/// The most inputs, besides the one that the sensor reads, whose effect may differ from unit to unit.
const MOST_OTHER_INPUTS: usize = 2;
/// The number of random inputs at which curves are compared.
const PROBES: usize = 300;

/// One term of a mode: a factor times powers of the fit's mean and of the inputs. Mode 0 is the shift of a unit's
/// earlier readings, and has no terms.
pub struct Term {
    pub mode: usize,
    pub power_of_the_mean: i32,
    pub powers: Vec<i32>,
    pub factor: f64,
}

pub struct Modes {
    /// The column in whose scaled units the modes are added to the fit. For a fleet it keeps the target's transform.
    /// Otherwise it has no transform, unless the target is an angle.
    pub target: Column,
    pub terms: Vec<Term>,
    /// Modes 1 to `usual` have weights with a standard deviation of 1. The later modes change the curve's shape.
    pub usual: usize,
    /// For a fleet, the variance between units that its modes leave out.
    pub fleet_rest: Option<f64>,
    /// The least and the greatest deviation of a change of the shape, or of the offset over time.
    pub changes: [f64; 2],
    /// The least deviation of the shape, for each unit of the offset's weight and of the gain's.
    pub bends: [f64; 2],
}

impl Modes {
    pub fn new(model: &Description, options: &ExportOptions) -> Result<Self> {
        let is_an_angle = model.target.full_turn().is_some();
        let target = match (is_an_angle, model.units) {
            (true, _) => Column { center: 0.5, scale: 0.5, ..model.target.clone() },
            (false, Some(_)) => model.target.spanning_after(model.target.warp()),
            (false, None) => model.target.spanning_after(Warp::NONE),
        };
        // The scaled target spans 2.
        let spread = 2.0 * options.spread.unwrap_or(USUAL_SPREAD);
        let noise = model.least_noise() / target.stretch(target.raw(0.0));
        let changes = [LEAST_CHANGE * noise, (LARGEST_CHANGE * spread).max(noise)];
        let mut modes = Self {
            target,
            terms: Vec::new(),
            usual: 0,
            fleet_rest: None,
            changes,
            bends: [0.0; 2],
        };
        let (none, predictor) = (vec![0; model.inputs.len()], model.predictor()?);
        if model.units.is_some() {
            modes.add_those_of_a_fleet(model, noise)?;
        } else {
            modes.add(0, &none, spread);
            // A full turn is the same for every unit, so an angle has no gain, and no bend that would tear its seam.
            if !is_an_angle {
                modes.add(1, &none, spread / 2.0);
                let [of_offset, of_gain] = bends(model, &predictor, &modes.target);
                modes.bends =
                    [of_offset * spread, of_gain * spread / 2.0].map(|it| OF_THE_BEND * it);
            }
        }
        modes.usual = modes.len() - 1;
        for power in [2, 3].into_iter().filter(|_| !is_an_angle) {
            modes.add(power, &none, 1.0);
        }
        for input in other_inputs(model, &predictor).filter(|_| model.units.is_none()) {
            modes.add(0, &Vec::from_iter((0..none.len()).map(|it| i32::from(it == input))), 1.0);
        }
        Ok(modes)
    }

    /// Returns the number of modes, including the shift (mode 0).
    pub fn len(&self) -> usize {
        self.terms.last().map_or(1, |term| term.mode + 1)
    }

    /// Adds a mode that has a single term.
    fn add(&mut self, power_of_the_mean: i32, powers: &[i32], factor: f64) {
        self.terms.push(Term {
            mode: self.len(),
            power_of_the_mean,
            powers: powers.into(),
            factor,
        });
    }

    /// Adds a fleet's modes, which are the principal components of its units' curves over the fitted ranges.
    fn add_those_of_a_fleet(&mut self, model: &Description, noise: f64) -> Result<()> {
        let numbers = model.numbers()?;
        let Features::Basis(basis) = &numbers.features else { return Err(Error::Undetermined) };
        let root = DMatrix::from_vec(basis.len, basis.len, numbers.covariance_root())
            * (model.target.scale / self.target.scale);
        let curves = at_probes(model, basis) * &root / (PROBES as f64).sqrt();
        self.changes[1] = self.changes[1].max(CHANGE_IN_A_FLEET * curves.norm());
        let svd = crate::algebra::decompose(curves, false, true)?;
        let variances = svd.singular_values.map(|value| value * value);
        let matters = |&mode: &usize| mode == 0 || variances[mode] > NEGLIGIBLE * noise * noise;
        let count = (0..variances.len().min(MOST_OF_A_FLEET)).take_while(matters).count();
        self.fleet_rest = Some(variances.iter().skip(count).sum::<f64>() + 0.0);
        let factors = root * svd.v_t.ok_or(Error::Undetermined)?.rows(0, count).transpose();
        for (mode, factors) in (1..).zip(factors.column_iter()) {
            let term = |(powers, &factor)| Term { mode, power_of_the_mean: 0, powers, factor };
            self.terms.extend(basis.exponents().into_iter().zip(&factors).map(term));
        }
        Ok(())
    }
}

/// Evaluates the basis at the probes, and returns one row of terms for each probe.
fn at_probes(model: &Description, basis: &Basis) -> DMatrix<f64> {
    let mut terms = vec![0.0; PROBES * basis.len];
    for (row, raw) in terms.chunks_mut(basis.len).zip(model.random_inputs(PROBES)) {
        basis.evaluate(&model.scaled_inputs(&raw), row);
    }
    DMatrix::from_row_slice(PROBES, basis.len, &terms)
}

/// Measures how much of an offset, and of a gain, on the sensor's input cannot be matched by an offset and a gain on
/// the target. Each result is an RMS in the scaled units of `target`. The first comes from the changes in the curve's
/// slope, and the second from the curve's bend.
fn bends(model: &Description, predictor: &Predictor, target: &Column) -> [f64; 2] {
    /// The step of the finite difference that gives a slope, in scaled units.
    const STEP: f64 = 1e-3;
    let Some(&sensor) = predictor.inputs_by_effect().first() else { return [0.0; 2] };
    let input = &model.inputs[sensor];
    let (mut places, mut means, mut slopes) = (Vec::new(), Vec::new(), Vec::new());
    for mut x in model.random_inputs(PROBES) {
        let (place, own) = (input.scaled(x[sensor]), target.scaled(predictor.predict(&x).mean));
        x[sensor] = input.raw(place + STEP);
        places.push(place);
        means.push(own);
        slopes.push((target.scaled(predictor.predict(&x).mean) - own) / STEP);
    }
    let beside_a_line = |values: &[f64], along: &[f64]| {
        std_dev(values) * (1.0 - correlation(values, along).powi(2)).max(0.0).sqrt()
    };
    let of_offset = beside_a_line(&slopes, &means) / root_mean_square(slopes.iter().copied());
    [of_offset, beside_a_line(&means, &places)].map(|it| if it.is_finite() { it } else { 0.0 })
}

/// Returns the inputs that move the mean most, such as a temperature, apart from the one that the sensor reads.
fn other_inputs(model: &Description, predictor: &Predictor) -> impl Iterator<Item = usize> {
    let inputs = predictor.inputs_by_effect();
    // Where there is an angle, that is what the sensor reads.
    let has_an_angle = inputs.len() < model.inputs.len();
    inputs.into_iter().skip(usize::from(!has_an_angle)).take(MOST_OTHER_INPUTS)
}
