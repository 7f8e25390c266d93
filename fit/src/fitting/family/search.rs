//! Where the search for hyperparameters starts, and how far it may go.

use super::periods;
use crate::error::Result;
use crate::fitting::data::Data;
use crate::kernel::{Expression, Formula, Role, Slot};
use crate::limits::{MAX_INPUTS, MAX_KERNELS};
use crate::text::{plain, rounded};
use picogp::kernel::{Hyperparameters, Parameter};
use picogp::{Noise, tune};

/// A tuner with room for a variance, a shape and a lengthscale per input for each kernel, and last the noise.
pub type Tuner = tune::Tuner<f64, { MAX_KERNELS * (MAX_INPUTS + 2) + 1 }>;

/// The bounds of a kernel's variance, relative to the target's. A larger signal would fit nearly straight data no
/// better, and would use up the precision of `f32`.
const SIGNAL_VARIANCES: [f64; 2] = [1e-8, 4.0];
const NOISE_VARIANCES: [f64; 2] = [1e-11, 4.0];
/// The bounds of a lengthscale, relative to its input's standard deviation.
const LENGTHSCALES: [f64; 2] = [1e-4, 1e3];
/// For each start: the lengthscales of the odd and of the even kernels, and the noise variance.
const STARTS: [([f64; 2], f64); 4] =
    [([2.0, 0.3], 0.1), ([0.3, 2.0], 0.01), ([4.0, 4.0], 0.001), ([0.05, 0.05], 0.03)];
/// How many peaks of the periodogram are tried as a period.
const PERIODS: usize = 3;

/// A kernel's parameters, and last the noise variance.
#[derive(Clone)]
pub struct Values(pub Vec<f64>);

impl Values {
    pub fn best_of(tuner: &Tuner) -> Self {
        Self(tuner.best().map(|parameter| parameter.value).collect())
    }

    pub fn noise_variance(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

pub struct Search<'a> {
    data: &'a Data,
    pub formula: &'a Formula,
    /// See `Family::Kernel`.
    pub has_trend: bool,
    kernel: Expression,
    slots: Vec<Slot>,
    input_std_devs: Vec<f64>,
    target_variance: f64,
}

impl<'a> Search<'a> {
    pub fn new(data: &'a Data, formula: &'a Formula, has_trend: bool) -> Self {
        let inputs = data.inputs.len();
        Self {
            data,
            formula,
            has_trend,
            kernel: Expression::new(formula, inputs),
            slots: formula.slots(inputs),
            input_std_devs: (0..inputs).map(|input| data.variance(input).sqrt()).collect(),
            target_variance: if data.target.is_constant() { 1e-6 } else { data.variance(inputs) },
        }
    }

    pub fn kernel_and_noise(&self, values: &Values) -> picogp::Result<(Expression, Noise<f64>)> {
        let kernel = self.kernel.with_values(&values.0[..self.slots.len()])?;
        Ok((kernel, Noise::variance(values.noise_variance()).checked()?))
    }

    /// Returns the `values` with another noise variance, clamped to its bounds.
    pub fn with_noise(&self, values: &Values, variance: f64) -> Values {
        let [least, most] = self.noise_bounds();
        Values([&values.0[..self.slots.len()], &[variance.clamp(least, most)]].concat())
    }

    /// Returns the `values` with every lengthscale multiplied by `stretch`, up to its bound.
    pub fn stretched(&self, values: &Values, stretch: f64) -> Values {
        let mut stretched = values.clone();
        for (slot, value) in self.slots.iter().zip(&mut stretched.0) {
            if matches!(slot.role, Role::Lengthscale(_)) {
                *value = (*value * stretch).min(self.bounds(slot, *value)[1]);
            }
        }
        stretched
    }

    pub fn starts(&self) -> Result<Vec<Values>> {
        let needs_period = self.slots.iter().any(|slot| slot.role == Role::Period(None));
        let periods = if needs_period { periods::candidates(self.data)? } else { Vec::new() };
        let mut starts = Vec::from(STARTS.map(|start| self.start(start, &periods)));
        if let Some(&highest) = periods.first() {
            // The highest peak may be a harmonic, or no cycle at all.
            starts.push(self.start(STARTS[0], &[2.0 * highest]));
            starts.extend(
                (1..periods.len().min(PERIODS)).map(|rank| self.start(STARTS[0], &periods[rank..])),
            );
        }
        Ok(starts)
    }

    fn start(&self, (lengthscales, noise): ([f64; 2], f64), periods: &[f64]) -> Values {
        let mut periods = periods.iter().copied().cycle();
        // Points lie further apart in more inputs.
        let room = (self.input_std_devs.len() as f64).sqrt();
        let value = |slot: &Slot| match slot.role {
            _ if self.is_trend(slot) => self.bounds(slot, 1.0)[1],
            Role::Variance => self.target_variance,
            Role::Lengthscale(input) => {
                lengthscales[slot.position % 2] * room * self.input_std_devs[input]
            }
            Role::Period(Some(guess)) => guess / self.data.inputs[0].scale,
            Role::Period(None) => periods.next().unwrap_or(1.0),
            Role::Alpha | Role::Smoothness | Role::Offset => 1.0,
        };
        let noise = self.data.known_noise.unwrap_or(noise * self.target_variance);
        Values(self.slots.iter().map(value).chain([noise]).collect())
    }

    pub fn tuner(&self, start: &Values, max_steps: usize) -> Result<Box<Tuner>> {
        // All the parameters have one name, so the tuner numbers them as `start` does.
        let mut tuner = Box::new(Tuner::with_capacity(
            start.0.iter().map(|&value| Parameter::new("value", value)),
        )?);
        let bounds = self.slots.iter().zip(&start.0).map(|(slot, &value)| self.bounds(slot, value));
        for (index, ([low, high], &value)) in
            bounds.chain([self.noise_bounds()]).zip(&start.0).enumerate()
        {
            tuner.bound(&format!("value[{index}]"), low.min(value)..=high.max(value))?;
        }
        tuner.max_steps(max_steps);
        Ok(tuner)
    }

    /// The indices of the values that are tuned, and not held fixed.
    pub fn free_values(&self) -> impl Iterator<Item = usize> {
        let of_kernel = (0..self.slots.len()).filter(|&index| !self.is_trend(&self.slots[index]));
        of_kernel.chain(self.data.known_noise.is_none().then_some(self.slots.len()))
    }

    fn is_trend(&self, slot: &Slot) -> bool {
        self.has_trend && slot.position == 0
    }

    fn noise_bounds(&self) -> [f64; 2] {
        NOISE_VARIANCES.map(|share| self.data.known_noise.unwrap_or(share * self.target_variance))
    }

    fn bounds(&self, slot: &Slot, start: f64) -> [f64; 2] {
        match slot.role {
            Role::Variance if self.is_trend(slot) => {
                [SIGNAL_VARIANCES[1] * self.target_variance; 2]
            }
            Role::Offset if self.is_trend(slot) => [1.0; 2],
            Role::Variance => SIGNAL_VARIANCES.map(|share| share * self.target_variance),
            Role::Lengthscale(input) => {
                LENGTHSCALES.map(|share| share * self.input_std_devs[input])
            }
            Role::Alpha | Role::Offset => [1e-2, 1e3],
            Role::Smoothness => [0.05, 30.0],
            Role::Period(_) => {
                // Stay on this peak: gain or lose at most one cycle over the data.
                let slack = 1.0 + (start / periods::span(self.data)).min(0.5);
                [start / slack, start * slack]
            }
        }
    }

    /// For each scaled input, the shortest distance over which the kernel changes.
    pub fn shortest_lengthscales(&self, values: &Values) -> Vec<f64> {
        let shortest = |input: usize| {
            let own = self
                .slots
                .iter()
                .zip(&values.0)
                .filter(|(slot, _)| slot.role == Role::Lengthscale(input));
            own.map(|(_, &value)| value).reduce(f64::min).unwrap_or(self.input_std_devs[input])
        };
        (0..self.data.inputs.len()).map(shortest).collect()
    }

    /// Returns a line of the report for each of the kernel's parameters, in the user's units after any transform.
    pub fn describe(&self, kernel: &Expression) -> Vec<String> {
        let describe = |(slot, Parameter { value, .. }): (&Slot, Parameter<f64>)| {
            let along = |input: usize| {
                let input = &self.data.inputs[input];
                format!("{} in {}", rounded(value * input.scale), plain(&input.label()))
            };
            let (meaning, value) = match slot.role {
                Role::Variance => ("amplitude", rounded(value.sqrt() * self.data.target.scale)),
                Role::Lengthscale(input) => ("lengthscale", along(input)),
                Role::Period(_) => ("period", along(0)),
                Role::Smoothness => ("lengthscale", rounded(value) + " (no unit)"),
                Role::Alpha => ("alpha", rounded(value)),
                Role::Offset => ("offset", rounded(value) + " (no unit)"),
            };
            format!("{}: {meaning} {value}", slot.owner)
        };
        self.slots.iter().zip(kernel.parameters()).map(describe).collect()
    }
}
