//! The readings in each frame that a candidate may choose.

use super::frame::Frame;
use super::menu::Menu;
use super::readings::Readings;
use super::trend::Trend;
use crate::error::Result;
use crate::statistics::correlation;
use std::ops::RangeInclusive;

/// The chance that one of several inputs has no effect, as a column that was only logged may have none. It could
/// otherwise stand in for a bend of another input with which it happened to move.
const CHANCE_OF_IDLE: f64 = 0.1;
/// The numbers of inputs of which one may be idle. Among more, leaving out one changes little.
const IDLE_AMONG: RangeInclusive<usize> = 2..=4;
/// Only an input that follows another with this correlation can stand in for a bend of it.
const MOVED_TOGETHER: f64 = 0.7;

/// The readings in one frame.
pub struct Framed {
    pub frame: Frame,
    pub chance: f64,
    pub inputs: Vec<Vec<f64>>,
    pub targets: Vec<f64>,
    /// The spans in one scaled unit of the target, at each reading.
    pub stretches: Vec<f64>,
    pub trend: Trend,
}

impl Framed {
    /// Returns the readings under each of the `menu`'s transforms, and then without each input that may be idle.
    pub fn all(readings: &Readings, menu: &Menu) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (transforms, chance) in &menu.transforms {
            all.push(Self::new(readings, readings.spans.with(transforms), *chance, menu)?);
        }
        for input in may_be_idle(&all[0].inputs, menu) {
            let frame = Frame { idle: Some(input), ..all[0].frame.clone() };
            all.push(Self::new(readings, frame, CHANCE_OF_IDLE, menu)?);
        }
        Ok(all)
    }

    fn new(readings: &Readings, frame: Frame, chance: f64, menu: &Menu) -> Result<Self> {
        let inputs =
            Vec::from_iter(readings.all.iter().map(|reading| frame.scaled(&reading.inputs)));
        let raw = || readings.all.iter().map(|reading| reading.target);
        Ok(Self {
            chance,
            targets: raw().map(|y| frame.target.scaled(y)).collect(),
            stretches: raw().map(|y| stretch(&frame, readings, y)).collect(),
            trend: Trend::new(&inputs, menu.degree, menu.circle)?,
            inputs,
            frame,
        })
    }
}

/// Returns the inputs that may have no effect, given each reading's scaled inputs.
fn may_be_idle(readings: &[Vec<f64>], menu: &Menu) -> Vec<usize> {
    let count = readings[0].len();
    let column = |input: usize| Vec::from_iter(readings.iter().map(|x| x[input]));
    let follows_another = |&input: &usize| {
        let mut others = (0..count).filter(|&other| other != input);
        others.any(|other| correlation(&column(input), &column(other)).abs() > MOVED_TOGETHER)
    };
    let is_allowed = menu.may_bend && menu.circle.is_none() && IDLE_AMONG.contains(&count);
    (0..count).filter(|_| is_allowed).filter(follows_another).collect()
}

/// Returns how many spans one scaled unit of a frame's target covers, at a `raw` value.
pub fn stretch(frame: &Frame, readings: &Readings, raw: f64) -> f64 {
    /// A square root has no stretch at zero, where a reading would then count for nothing.
    const LEAST_STRETCH: f64 = 1e-6;
    (frame.target.stretch(raw) / readings.spans.target.scale).max(LEAST_STRETCH)
}
