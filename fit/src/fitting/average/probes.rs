//! Probes: what the mixture predicts at places all over the range and some way beyond, in the units of the model that
//! will stand for the mixture.

use super::frame::FURTHEST_TARGET;
use super::mixture::Mixture;
use super::noise::Noise;
use super::readings::Readings;
use crate::algebra::matrix_of;
use crate::model::Column;
use crate::sample::{fair_sample, generator};
use crate::statistics::{sort_by_number, sorted};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;

/// Probes reach this share of each input's range beyond either end.
const REACH: f64 = 0.5;
/// A far probe is dropped if the curve's deviation exceeds this many scaled units, since nothing is known there. To
/// follow the band further would only widen it near the rows.
const UNKNOWN: f64 = 1.0;
/// A probe within this share of the range from the rows is not far, so it is kept however wide the band is.
const NEAR: f64 = 0.13;
/// With one input, the number of probes beyond each end.
const BEYOND: usize = 8;
/// With one input, the number of even steps in which probes cross the range.
const EVEN: usize = 100;
/// With one input, about how many probes lie at and between the readings.
const AMONG_READINGS: usize = 200;
/// With several inputs, the most probes that lie at readings.
pub const AT_READINGS: usize = 300;
/// With several inputs, the numbers of random probes: within the ranges, and reaching beyond them.
const ANYWHERE: [usize; 2] = [300, 60];

/// The mixture's predictions at the probes, all in scaled units. With one input, the probes are in rising order.
pub struct Probes {
    pub inputs: Vec<Vec<f64>>,
    pub is_inside: Vec<bool>,
    pub means: DVector<f64>,
    /// A column for each independent doubt about the curve.
    pub doubts: DMatrix<f64>,
    /// The deviation of the curve, from all those doubts together.
    pub deviations: DVector<f64>,
    pub noises: DVector<f64>,
}

impl Probes {
    pub fn new(
        mixture: &Mixture,
        noise: &Noise,
        readings: &Readings,
        inputs: &[Column],
        target: &Column,
    ) -> Self {
        let spans = &mixture.spans.target;
        let length = |doubts: &[f64]| doubts.iter().map(|it| it * it).sum::<f64>().sqrt();
        let probe = |(x, is_inside): (Vec<f64>, bool)| {
            let raw = Vec::from_iter(inputs.iter().zip(&x).map(|(column, &x)| column.raw(x)));
            let (mean, doubts) = mixture.mean_and_doubts(&raw);
            // Far beyond the rows the frames clamp their answers, and no basis should follow the corner that this
            // makes.
            let is_held = !is_inside && mean.abs() > FURTHEST_TARGET / 2.0;
            let (mean, stretch) =
                (target.scaled(spans.raw(mean)), target.stretch(spans.raw(mean)) / spans.scale);
            let doubts = Vec::from_iter(doubts.into_iter().map(|doubt| doubt / stretch));
            let noise = noise.at(&raw) / stretch;
            // A probe may lie outside the domain of a transform, whose end then stands for all that lies beyond.
            let has_its_own_value =
                inputs.iter().zip(&raw).all(|(it, &raw)| is_inside || it.stretch(raw) > 0.0);
            let is_finite =
                (mean + noise + doubts.iter().chain(&raw).map(|it| it.abs()).sum::<f64>())
                    .is_finite();
            let is_far = inputs.iter().zip(&x).any(|(input, &x)| {
                let (low, high) = input.scaled_range();
                (x - high).max(low - x) > NEAR * (high - low)
            });
            let is_unknown = is_far && length(&doubts) > UNKNOWN;
            (has_its_own_value && is_finite && !is_held && !is_unknown)
                .then_some((x, is_inside, mean, doubts, noise))
        };
        let places = if inputs.len() == 1 {
            along_one(readings, &inputs[0])
        } else {
            among_several(readings, inputs)
        };
        let all = Vec::from_iter(places.into_iter().filter_map(probe));
        Self {
            inputs: all.iter().map(|it| it.0.clone()).collect(),
            is_inside: all.iter().map(|it| it.1).collect(),
            means: DVector::from_iterator(all.len(), all.iter().map(|it| it.2)),
            noises: DVector::from_iterator(all.len(), all.iter().map(|it| it.4)),
            deviations: DVector::from_iterator(all.len(), all.iter().map(|it| length(&it.3))),
            doubts: matrix_of(all.into_iter().map(|it| it.3)),
        }
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Returns what a `misfit` at one probe counts for. Up to 1 is near enough. A larger misfit counts for less beyond
    /// the rows, where it only widens the band and does far less harm than among them.
    pub fn weighed(&self, probe: usize, misfit: f64) -> f64 {
        if self.is_inside[probe] || misfit <= 1.0 { misfit } else { libm::pow(misfit, 0.25) }
    }
}

fn along_one(readings: &Readings, input: &Column) -> Vec<(Vec<f64>, bool)> {
    let (low, high) = input.scaled_range();
    let at = |share: f64| low + (high - low) * share;
    let own = sorted(readings.all.iter().map(|reading| input.scaled(reading.inputs[0])));
    let steps = AMONG_READINGS.div_ceil(own.len());
    let between = |pair: &[f64]| {
        Vec::from_iter(
            (0..steps).map(|it| pair[0] + (pair[1] - pair[0]) * it as f64 / steps as f64),
        )
    };
    let mut inside = Vec::from_iter(own.windows(2).flat_map(between));
    inside.extend((0..=EVEN).map(|step| at(step as f64 / EVEN as f64)));
    sort_by_number(&mut inside, |&it| it);
    // Knots will be placed at some of the probes, and `f32` must tell the knots apart.
    inside.dedup_by(|next, before| *next - *before < 1e-5);

    let beyond = || (1..=BEYOND).map(|step| REACH * (step as f64 / BEYOND as f64).powi(2));
    let places = beyond()
        .rev()
        .map(|share| (at(-share), false))
        .chain(inside.into_iter().map(|x| (x, true)));
    places
        .chain(beyond().map(|share| (at(1.0 + share), false)))
        .map(|(x, is_inside)| (vec![x], is_inside))
        .collect()
}

fn among_several(readings: &Readings, inputs: &[Column]) -> Vec<(Vec<f64>, bool)> {
    let scaled = |index: usize| {
        inputs.iter().zip(&readings.all[index].inputs).map(|(it, &raw)| it.scaled(raw)).collect()
    };
    let mut places =
        Vec::from_iter(fair_sample(readings.len(), AT_READINGS).map(|index| (scaled(index), true)));
    let mut generator = generator();
    for (count, reach) in ANYWHERE.into_iter().zip([0.0, REACH]) {
        let mut anywhere = |input: &Column| {
            let (low, high) = input.scaled_range();
            low + (high - low) * generator.random_range(-reach..=1.0 + reach)
        };
        places
            .extend((0..count).map(|_| (inputs.iter().map(&mut anywhere).collect(), reach == 0.0)));
    }
    places
}
