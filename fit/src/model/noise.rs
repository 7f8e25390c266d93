//! A new reading's noise, in the target's own units.

use super::Description;
use crate::statistics::extent;
use serde::{Deserialize, Serialize};

/// The number of steps in a noise curve that stands in for a noise which is constant after a transform.
const STEPS: u32 = 16;

/// A noise that varies. It is straight from point to point, and level beyond the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoiseCurve {
    /// The index of the input along which it varies, or `None` if it follows the mean.
    pub input: Option<usize>,
    /// Places in scaled units, each with the raw standard deviation there.
    pub points: Vec<[f64; 2]>,
}

impl NoiseCurve {
    pub fn at(&self, place: f64) -> f64 {
        let next = self.points.partition_point(|point| point[0] < place);
        let [left, before] = self.points[next.saturating_sub(1)];
        match self.points.get(next).filter(|_| next > 0) {
            Some(&[right, after]) => before + (after - before) * ((place - left) / (right - left)),
            None => before,
        }
    }
}

impl Description {
    /// The raw deviation at these scaled inputs and this scaled mean, unless the noise is constant in scaled units.
    pub fn raw_noise_at(&self, inputs: &[f64], mean: f64) -> Option<f64> {
        let on_curve =
            |curve: &NoiseCurve| curve.at(curve.input.map_or(mean, |input| inputs[input]));
        self.noise_curve.as_ref().map(on_curve).or(self.raw_noise)
    }

    /// Returns a typical standard deviation of the noise, in raw units.
    pub fn noise_std_dev(&self) -> f64 {
        self.noise_around(self.target.at(0.5))
    }

    /// The raw deviation at this raw value of the target, leaving any noise curve aside.
    fn noise_around(&self, raw: f64) -> f64 {
        self.raw_noise.unwrap_or(self.noise_variance.sqrt() * self.target.stretch(raw))
    }

    /// The least and the greatest deviation within the fitted range.
    pub fn noise_range(&self) -> (f64, f64) {
        if let Some(curve) = &self.noise_curve {
            let column = curve.input.map_or(&self.target, |input| &self.inputs[input]);
            let (low, high) = column.scaled_range();
            let places = curve.points.iter().map(|point| point[0].clamp(low, high));
            return extent(places.map(|place| curve.at(place)));
        }
        extent([self.target.min, self.target.max].into_iter().map(|raw| self.noise_around(raw)))
    }

    pub fn least_noise(&self) -> f64 {
        self.noise_range().0
    }

    /// Makes a new reading's noise `factor` times larger, and leaves the fitted curve as it is.
    pub fn scale_noise(&mut self, factor: f64) {
        if factor == 1.0 {
            return;
        }
        for point in self.noise_curve.iter_mut().flat_map(|curve| &mut curve.points) {
            point[1] *= factor;
        }
        if self.raw_noise.is_none() && self.target.transform.is_some() {
            // The raw noise varies with the target. Changing `noise_variance` would also change a kernel model's fitted
            // curve, so a noise curve carries the change.
            let (low, high) = self.target.scaled_range();
            let places =
                (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS));
            let noise = |place| {
                factor * self.noise_variance.sqrt() * self.target.stretch(self.target.raw(place))
            };
            self.noise_curve = Some(NoiseCurve {
                input: None,
                points: places.map(|it| [it, noise(it)]).collect(),
            });
        }
        self.raw_noise = Some(factor * self.noise_std_dev());
    }

    /// Adds an independent error of this raw deviation to the noise.
    pub fn add_noise(&mut self, extra: f64) {
        if let Some(curve) = &mut self.noise_curve {
            curve.points.iter_mut().for_each(|point| point[1] = libm::hypot(point[1], extra));
        } else if self.raw_noise.is_some() || self.target.transform.is_none() {
            self.raw_noise = Some(libm::hypot(self.noise_std_dev(), extra));
        } else {
            self.noise_variance *= 1.0 + (extra / self.noise_std_dev()).powi(2);
        }
    }
}
