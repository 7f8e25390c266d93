//! A new reading's noise according to the mixture, and as a model holds it.

use super::laws::Law;
use super::mixture::{Draw, Mixture};
use super::readings::{Reading, Readings};
use crate::fitting::rounding::Rounding;
use crate::model::{Description, NoiseCurve};
use crate::statistics::{extent, mean, root_mean_square, sort_by_number};

/// A curve of the noise may be off by this factor, which moves the coverage of a 95% band by 2% at most.
const TOLERANCE: f64 = 1.08;
const MOST_POINTS: usize = 24;

/// A new reading's noise according to the mixture, in spans.
pub struct Noise<'a> {
    mixture: &'a Mixture,
    /// The laws that are averaged, each with its draws' share of the mean square. They are constant, or all follow one
    /// variable.
    squares: Vec<(Law, f64)>,
    /// The input along which the noise varies, or `None` if it follows the mean.
    pub input: Option<usize>,
    factor: f64,
    /// It is none if the noise is as the user said.
    rounding: Rounding,
}

impl<'a> Noise<'a> {
    pub fn new(mixture: &'a Mixture, readings: &Readings) -> Self {
        let variable = |draw: &Draw| draw.law.input(readings.inputs());
        let varying = Vec::from_iter(mixture.draws.iter().filter(|draw| draw.law != Law::Constant));
        let votes = |input| varying.iter().filter(|draw| variable(draw) == input).count();
        let input =
            varying.iter().map(|draw| variable(draw)).max_by_key(|&input| votes(input)).flatten();
        // A noise that more likely does not vary is held constant, which keeps a plain sensor's model plain.
        let does_vary = 2 * varying.len() > mixture.draws.len();
        // Likewise, a noise that more likely is as the user said is left as given.
        let is_as_given =
            2 * mixture.draws.iter().filter(|draw| draw.is_as_given).count() > mixture.draws.len();
        let is_kept = |draw: &&Draw| {
            (draw.law == Law::Constant || does_vary && variable(draw) == input)
                && (draw.is_as_given || !is_as_given)
        };
        let (draws, mut squares) =
            (Vec::from_iter(mixture.draws.iter().filter(is_kept)), Vec::<(Law, f64)>::new());
        for draw in &draws {
            let square = draw.noise * draw.noise / draws.len() as f64;
            match squares.iter_mut().find(|(law, _)| *law == draw.law) {
                Some((_, sum)) => *sum += square,
                None => squares.push((draw.law, square)),
            }
        }
        let mut noise =
            Self { mixture, squares, input, factor: 1.0, rounding: Rounding::default() };
        if mixture.degrees_of_freedom().is_some() {
            noise.rounding = readings.rounding.clone();
            noise.factor = noise.misfit(readings).max(1.0);
        }
        noise
    }

    /// Returns the RMS of the rows' errors, in units of the noise. It exceeds 1 where the errors wander more smoothly
    /// than any candidate allows.
    fn misfit(&self, readings: &Readings) -> f64 {
        let square = |(reading, target): (&Reading, &f64)| {
            let error = self.mixture.mean(&reading.inputs) - target;
            let scatter = if reading.count > 1.0 {
                reading.scatter_about(&self.mixture.slopes(&reading.inputs))
            } else {
                0.0
            };
            let noise = self.at(&reading.inputs).max(reading.known_noise.unwrap_or(0.0));
            (reading.count * error * error + scatter) / (noise * noise)
        };
        let squares: f64 = readings.all.iter().zip(&readings.targets()).map(square).sum();
        (squares / readings.len() as f64 / readings.mean_count()).sqrt()
    }

    pub fn at_least(&mut self, factor: f64) {
        self.factor = self.factor.max(factor);
    }

    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// Returns the noise's deviation at raw inputs.
    pub fn at(&self, inputs: &[f64]) -> f64 {
        let does_vary = self.squares.iter().any(|(law, _)| *law != Law::Constant);
        let spot = does_vary.then(|| self.mixture.spot(inputs));
        let squares = self
            .squares
            .iter()
            .map(|(law, square)| square * spot.as_ref().map_or(1.0, |spot| law.at(spot).powi(2)));
        self.rounding
            .raise(self.factor * squares.sum::<f64>().sqrt(), || self.mixture.slopes(inputs))
    }
}

/// The noise at one place, with the inputs and the mean there, along any of which a curve of the noise may run.
pub struct Sample {
    /// The inputs, scaled as the model scales them.
    pub inputs: Vec<f64>,
    pub mean: f64,
    /// The noise's deviation, in raw units.
    pub noise: f64,
    pub is_inside: bool,
}

/// Gives the `model` the plainest noise that fits these `samples`: constant in raw units, constant after the target's
/// transform, or a curve along the `input`.
pub fn describe(model: &mut Description, samples: &[Sample], input: Option<usize>) {
    let stretch = |sample: &Sample| model.target.stretch(model.target.raw(sample.mean));
    match constant(samples, |sample| sample.noise / stretch(sample)) {
        Some(scaled) => model.noise_variance = scaled * scaled,
        None => {
            describe_raw(model, samples, input);
            model.noise_variance =
                (model.noise_std_dev() / model.target.stretch(model.target.at(0.5))).powi(2);
        }
    }
}

/// Gives the `model` a raw noise that fits these `samples`, either constant or a curve. It leaves `noise_variance` as
/// it is, for a model whose numbers depend on that variance.
pub fn describe_raw(model: &mut Description, samples: &[Sample], input: Option<usize>) {
    let input = input.or((model.inputs.len() == 1).then_some(0));
    let point =
        |sample: &Sample| [input.map_or(sample.mean, |input| sample.inputs[input]), sample.noise];
    let (inside, even) = (
        samples.iter().filter(|sample| sample.is_inside),
        constant(samples, |sample| sample.noise),
    );
    model.raw_noise =
        Some(even.unwrap_or(libm::exp(mean(inside.map(|sample| libm::log(sample.noise))))));
    model.noise_curve =
        even.is_none().then(|| curve_through(samples.iter().map(point).collect(), input));
}

/// Returns the one value that can stand for a `quantity` all over the fitted range, if there is such a value.
fn constant(samples: &[Sample], quantity: impl Fn(&Sample) -> f64) -> Option<f64> {
    let values = || samples.iter().filter(|sample| sample.is_inside).map(&quantity);
    let (least, most) = extent(values());
    (most <= TOLERANCE * TOLERANCE * least).then(|| root_mean_square(values()))
}

/// Fits a curve of the noise to `all` the points. It starts from the two ends, and takes in the point that it misses
/// most until it is near enough to every point.
fn curve_through(mut all: Vec<[f64; 2]>, input: Option<usize>) -> NoiseCurve {
    all.iter_mut().for_each(|point| point[0] = f64::from(point[0] as f32));
    all.retain(|point| point[0].is_finite() && point[1].is_normal());
    sort_by_number(&mut all, |it| it[0]);
    all.dedup_by_key(|point| point[0]);
    let mut curve =
        NoiseCurve { input, points: all.first().into_iter().chain(all.last()).copied().collect() };
    curve.points.dedup();
    while curve.points.len() < MOST_POINTS {
        let misses = all
            .iter()
            .map(|&[place, noise]| (libm::log(curve.at(place) / noise).abs(), [place, noise]));
        match misses.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((miss, point)) if miss > libm::log(TOLERANCE) => {
                curve.points.insert(curve.points.partition_point(|it| it[0] < point[0]), point)
            }
            _ => break,
        }
    }
    curve
}
