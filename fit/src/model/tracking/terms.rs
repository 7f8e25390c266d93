//! The terms of a tracker, and the states that they have. They are the library's, for sizes known only at run time.

use crate::error::ensure;
use crate::text::counted;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::ops::Range;

/// The terms of a tracker. Times are in ticks, and sizes are standard deviations in the target's units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub noise: f64,
    /// The usual time between readings. Each drift is measured over one such gap.
    pub gap: u32,
    /// The drift of the level.
    pub wander: Option<f64>,
    /// The drift of the level's rise in a gap. It is zero for a straight line.
    pub trend: Option<f64>,
    /// Drifts of the level and of its rise that are too slow for the log to show, for use where the fit found none.
    /// Without them, a tracker would stop learning after a while.
    pub unseen_drifts: [f64; 2],
    pub disturbance: Option<Disturbance>,
    /// For each term of the curve, its power of each scaled input beside the time.
    pub curve: Vec<Vec<u8>>,
    /// The drift of each weight of the curve.
    pub ageing: Option<f64>,
    pub cycles: Vec<Cycle>,
}

/// A Matérn process of the order 1/2 or, if it is smooth, 3/2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disturbance {
    pub size: f64,
    pub lengthscale: f64,
    pub is_smooth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cycle {
    pub period: f64,
    pub harmonics: usize,
    /// The size of each harmonic.
    pub size: f64,
    /// The time after which the cycle's shape is new, or `None` if the shape is fixed.
    pub lengthscale: Option<f64>,
}

/// The belief before the first reading. A disturbance or a cycle starts at zero, with its own size as its deviation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub level: f64,
    pub level_std_dev: f64,
    pub rise_std_dev: f64,
    /// The mean and the deviation of each weight of the curve.
    pub weights: Vec<[f64; 2]>,
}

/// One of the terms whose values add up to the forecast.
#[derive(Clone, Copy, PartialEq)]
pub enum Part<'a> {
    /// The level, and then any rise.
    Level,
    Disturbance(&'a Disturbance),
    Curve,
    /// The weights of each harmonic's cosine and sine.
    Cycle(&'a Cycle),
}

impl Disturbance {
    /// Returns the rate at which the disturbance fades, which is the library's λ.
    pub fn frequency(&self) -> f64 {
        (if self.is_smooth { 3.0_f64.sqrt() } else { 1.0 }) / self.lengthscale
    }
}

impl Terms {
    /// The limits keep a device's state below about 10 KB.
    pub const MOST_CYCLES: usize = 3;
    pub const MOST_HARMONICS: usize = 6;
    pub const MOST_WEIGHTS: usize = 24;
    pub const HIGHEST_POWER: u8 = 3;

    /// Returns the parts that this tracker has, each with the range of its states.
    pub fn parts(&self) -> impl Iterator<Item = (Part<'_>, Range<usize>)> {
        let level = (Part::Level, 1 + usize::from(self.trend.is_some()));
        let disturbance = self
            .disturbance
            .as_ref()
            .map(|it| (Part::Disturbance(it), 1 + usize::from(it.is_smooth)));
        let curve = (!self.curve.is_empty()).then_some((Part::Curve, self.curve.len()));
        let cycles = self.cycles.iter().map(|cycle| (Part::Cycle(cycle), 2 * cycle.harmonics));
        [level].into_iter().chain(disturbance).chain(curve).chain(cycles).scan(
            0,
            |end, (part, len)| {
                *end += len;
                Some((part, *end - len..*end))
            },
        )
    }

    /// Returns the drifts of the level and of its rise, whether the fit found them or not.
    pub fn drifts(&self) -> [f64; 2] {
        let found = [self.wander, self.trend].map(|drift| drift.unwrap_or(0.0));
        [0, 1].map(|state| libm::hypot(found[state], self.unseen_drifts[state]))
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.parts().last().map_or(0, |(_, states)| states.end)
    }

    /// Writes what each state is multiplied by, at this time and these scaled `inputs`.
    pub fn loadings(&self, time: f64, inputs: &[f64], loadings: &mut [f64]) {
        for (part, states) in self.parts() {
            let own = &mut loadings[states];
            match part {
                Part::Level | Part::Disturbance(_) => own[0] = 1.0,
                Part::Curve => {
                    for (loading, powers) in own.iter_mut().zip(&self.curve) {
                        *loading = inputs
                            .iter()
                            .zip(powers)
                            .map(|(x, &power)| x.powi(power.into()))
                            .product();
                    }
                }
                Part::Cycle(cycle) => {
                    let (sin, cos) = libm::sincos(TAU * (time / cycle.period).fract());
                    let mut next = [cos, sin];
                    for pair in own.as_chunks_mut().0 {
                        (*pair, next) =
                            (next, [next[0] * cos - next[1] * sin, next[1] * cos + next[0] * sin]);
                    }
                }
            }
        }
    }

    /// The kinds of term, in words.
    pub fn summary(&self) -> String {
        let mut kinds =
            vec![if self.wander.is_some() { "a level that wanders" } else { "a level" }.to_owned()];
        kinds.extend(self.trend.map(|_| "a trend".into()));
        kinds.extend(self.disturbance.map(|_| "a disturbance that fades".into()));
        let curve = if self.ageing.is_some() { "a curve that ages" } else { "a curve" };
        kinds.extend((!self.curve.is_empty()).then(|| curve.into()));
        kinds.extend((!self.cycles.is_empty()).then(|| counted(self.cycles.len(), "cycle")));
        format!("tracker of {}", kinds.join(", "))
    }

    pub(super) fn validate(&self, inputs: usize) -> Result<(), String> {
        let of_cycle = |it: &Cycle| [it.period, it.size].into_iter().chain(it.lengthscale);
        let mut sizes = [self.noise, self.gap.into()]
            .into_iter()
            .chain(self.wander)
            .chain(self.ageing)
            .chain(self.disturbance.iter().flat_map(|it| [it.size, it.lengthscale]))
            .chain(self.cycles.iter().flat_map(of_cycle));
        let are_positive = sizes.all(|size| size > 0.0)
            && self.trend.into_iter().chain(self.unseen_drifts).all(|drift| drift >= 0.0);
        ensure(are_positive, "a tracker's sizes and times must be positive")?;
        let is_a_term = |powers: &Vec<u8>| {
            powers.len() == inputs
                && (1..=Self::HIGHEST_POWER.into())
                    .contains(&powers.iter().map(|&it| u32::from(it)).sum::<u32>())
        };
        let is_within_limits = self.curve.len() <= Self::MOST_WEIGHTS
            && self.curve.iter().all(is_a_term)
            && self.cycles.len() <= Self::MOST_CYCLES
            && self.cycles.iter().all(|cycle| {
                (1..=Self::MOST_HARMONICS).contains(&cycle.harmonics) && cycle.period > 1.0
            });
        Ok(ensure(is_within_limits, "the tracker has a curve or a cycle that none can have")?)
    }
}
