//! Whether a curve can believe a row that it has not learnt.

use super::{Cause, SetAside, ends, gradual, plateaus, tails};
use crate::error::Result;
use crate::fitting::options::Outliers;
use crate::fitting::rounding::Steps;
use crate::fitting::rows::Rows;
use crate::model::Description;
use crate::statistics::{leverage, sort_by_number, two_sided_limit};
use std::collections::{BTreeMap, BTreeSet};

/// The chance that a clean table loses a row.
const FALSE_ALARM: f64 = 2e-3;
/// Real noise has longer tails than the normal distribution, at least like Student's t with this many degrees of
/// freedom.
const TAILS: f64 = 12.0;
/// A few quiet rows pass for a noise that is small there. So a row is judged by a noise that is pulled up towards the
/// typical one: halfway with this many rows, and less with more.
const ROWS_FOR_A_NOISE_CURVE: f64 = 15.0;
/// However flexible the curve is, its noise is known as well as from this many rows. Fewer would excuse any typo.
const LEAST_DEGREES: f64 = 3.0;
/// However many rows there are, an error of this many deviations is no noise, unless the others show long tails.
const MOST_DEVIATIONS: f64 = 10.0;
/// Beyond this many deviations, a row does more harm than good. That is enough to leave out a stuck row, and any row
/// under [`Outliers::Likely`].
const LIKELY_DEVIATIONS: f64 = 4.5;
/// Within this many deviations, a row is good however vague the curve is.
const PLAINLY_GOOD: f64 = 2.5;
/// Noise with long tails leaves no gaps. A row is believed if its error is within this factor of a good row's.
const GAP: f64 = 1.6;
/// A row at an end that goes on in the curve's direction may be the start of a bend, so it gets this much more room.
const ROOM_FOR_A_BEND: f64 = 2.0;
/// A curve that is uncertain by this share of the target's range cannot judge a row.
const IGNORANT: f64 = 0.5;
/// A rail is long if the rows that it puts off the curve outnumber its other rows by this many.
const LONG_RAIL: i32 = 30;
/// With a noise of fewer last digits than this, readings may be equal by chance.
const FEW_DIGITS: f64 = 3.0;
/// A target within this share of its range from the least or the greatest is at the edge of that range.
const AT_THE_EDGE: f64 = 0.01;
/// A target whose range is less than this many deviations of its noise says little about its inputs.
const WEAK_SIGNAL: f64 = 30.0;
/// A real reading's input may lie beyond the other rows by up to this many times their range.
const WIDEST_GAP: f64 = 5.0;
/// A value that less than this share of the rows have is not one of the levels of a grid.
const RARE: f64 = 0.05;
/// What sensors, converters and loggers write when they have no reading.
const CODES: [f64; 24] = [
    -127.0,
    -200.0,
    -273.15,
    -999.0,
    -2048.0,
    -9999.0,
    -32768.0,
    -8_388_608.0,
    85.0,
    255.0,
    511.0,
    999.0,
    1023.0,
    2047.0,
    4095.0,
    8191.0,
    9999.0,
    16383.0,
    32767.0,
    65535.0,
    8_388_607.0,
    16_777_215.0,
    4_294_967_295.0,
    9.9e37,
];

pub fn is_a_code(value: f64) -> bool {
    CODES.contains(&value)
}

/// How a curve misses one row, in raw units. The error and the doubt are NaN where the curve has no answer.
pub struct Miss {
    pub error: f64,
    doubt: f64,
    pub noise: f64,
}

impl Miss {
    /// Returns the error in deviations, for a row that the curve has not learnt.
    fn size(&self) -> f64 {
        self.error.abs() / libm::hypot(self.doubt, self.noise)
    }

    /// Returns the error in deviations for a row that the curve has learnt, allowing for the curve's move towards the
    /// row.
    pub fn as_if_left_out(&self) -> f64 {
        self.error.abs() / self.noise / (1.0 - leverage(self.doubt, self.noise)).sqrt()
    }
}

pub struct Judge<'a, 'r> {
    rows: &'a Rows<'r>,
    model: &'a Description,
    /// The places of the rows that are believed however far off they are, since others agree with them.
    measured: BTreeSet<usize>,
    /// How the curve misses each row, by the row's place.
    pub misses: Vec<Miss>,
    /// The most deviations by which a good row may be off, and a row that also looks stuck.
    limit: f64,
    limit_when_stuck: f64,
    /// The error that the targets' rounding can explain.
    resolution: f64,
    /// The largest error of a row that was learnt, in deviations.
    largest_good: f64,
}

impl<'a, 'r> Judge<'a, 'r> {
    pub fn new(
        rows: &'a Rows<'r>,
        model: &'a Description,
        outliers: Outliers,
        steps: Steps,
        aside: &SetAside,
    ) -> Result<Self> {
        let predictor = model.predictor()?;
        let learnt = (rows.len() - aside.len()) as f64;
        let miss = |&index: &usize| {
            let it = predictor.predict(&rows.inputs_at(index));
            let typical = model.noise_curve.as_ref().and(model.raw_noise).unwrap_or(0.0);
            let pull = ROWS_FOR_A_NOISE_CURVE / (ROWS_FOR_A_NOISE_CURVE + learnt);
            let noise = it.noise() * libm::pow((typical / it.noise()).max(1.0), pull);
            let own_noise = rows.noise.map_or(0.0, |_| rows.noise_at(index));
            Miss {
                error: rows.target.values[index] - it.mean,
                doubt: it.std_dev,
                noise: noise.max(own_noise),
            }
        };
        let misses = Vec::from_iter(rows.indices.iter().map(miss));
        let good = misses.iter().enumerate().filter(|(place, _)| !aside.contains_key(place));
        let limit_with =
            |degrees: f64| two_sided_limit(FALSE_ALARM / rows.len() as f64, Some(degrees));
        // A flexible curve uses up rows, and what is left may put its noise far too low.
        let leverages = good.clone().map(|(_, miss)| (miss.doubt / miss.noise).powi(2).min(1.0));
        let used = leverages.sum::<f64>().min(model.posterior.weight_count() as f64);
        let left = (learnt - used).max(LEAST_DEGREES);
        let of_few = limit_with(model.degrees_of_freedom.map_or(f64::INFINITY, |it| it.min(left)));
        let (limit, limit_when_stuck) = if outliers == Outliers::Likely {
            (of_few, of_few / 2.0)
        } else {
            let sizes = Vec::from_iter(good.clone().map(|(_, miss)| miss.as_if_left_out()));
            let of_tails = limit_with(TAILS)
                .min(MOST_DEVIATIONS)
                .max(tails::reach(&sizes, FALSE_ALARM / rows.len() as f64));
            // A noise may have long tails and also be larger than it seems, so both widen the normal limit.
            (of_tails * of_few / limit_with(f64::INFINITY), of_tails.max(of_few) / 2.0)
        };
        let mut measured = ends::measured(rows, model, &predictor, aside);
        measured.extend(plateaus::rows_on_them(rows, &misses, aside));
        measured.extend(gradual::along_one_input(rows, &misses, aside));
        measured.extend(gradual::on_hills(rows, model, &misses, aside));
        let resolution = steps.resolution(model.target.max - model.target.min);
        // A device that levels off still has its noise, unless it is switched off. A frozen reading has none.
        measured.retain(|&place| {
            !matches!(aside[&place], Cause::Stuck { .. })
                || rows.target.values[rows.indices[place]] == 0.0
                || misses[place].noise < FEW_DIGITS * resolution
        });
        Ok(Self {
            largest_good: good
                .map(|(_, miss)| miss.size())
                .filter(|_| outliers != Outliers::Likely)
                .fold(0.0, f64::max),
            limit: limit.max(LIKELY_DEVIATIONS),
            limit_when_stuck: limit_when_stuck.max(LIKELY_DEVIATIONS),
            resolution,
            rows,
            model,
            measured,
            misses,
        })
    }

    pub fn has_several_inputs(&self) -> bool {
        self.rows.inputs.len() > 1
    }

    /// Whether a row's error is more than a flicker of its last digit, or of the arithmetic's.
    pub fn is_beyond_rounding(&self, place: usize) -> bool {
        self.misses[place].error.abs() > 1.5 * self.resolution
    }

    /// Returns the noise at a row, if the row is so far off that only the curve's own doubt or a bend can excuse it.
    pub fn noise_if_excused(&self, place: usize) -> Option<f64> {
        let miss = &self.misses[place];
        let is_far_off = miss.size() > LIKELY_DEVIATIONS && self.is_beyond_the_noise(place);
        (is_far_off && !self.measured.contains(&place)).then_some(miss.noise)
    }

    fn is_beyond_the_noise(&self, place: usize) -> bool {
        self.misses[place].error.abs() > self.limit * self.misses[place].noise
    }

    /// Whether a row is good without the benefit of the curve's doubt.
    pub fn is_plainly_good(&self, place: usize) -> bool {
        let miss = &self.misses[place];
        miss.error.abs() <= PLAINLY_GOOD * miss.noise || self.measured.contains(&place)
    }

    /// Whether the curve has taken in an excused row by making the noise far larger than `before`, and not by bending.
    pub fn is_taken_for_noise(&self, place: usize, before: f64) -> bool {
        self.misses[place].noise > LIKELY_DEVIATIONS * before
    }

    /// Returns the places of the rows that are to be taken back. Unless this is the last round, a row that only a vague
    /// curve believes waits until the plainly good rows have made the curve sharper.
    pub fn believed(&self, aside: &SetAside, is_last: bool) -> BTreeSet<usize> {
        let size = |place: usize| {
            Some(self.misses[place].size()).filter(|it| it.is_finite()).unwrap_or(0.0)
        };
        let mut sorted = Vec::from_iter(aside.iter().map(|(&place, &cause)| (place, cause)));
        sort_by_number(&mut sorted, |it| size(it.0));
        let (mut believed, mut largest_good) = (Vec::new(), self.largest_good);
        for (place, cause) in sorted {
            if self.believes(place, cause, largest_good) {
                largest_good = largest_good.max(size(place).min(MOST_DEVIATIONS * MOST_DEVIATIONS));
                believed.push(place);
            }
        }
        let rails = self.long_rails(aside, &believed);
        believed.retain(|&place| {
            self.stuck_at(place, aside[&place]).is_none_or(|it| !rails.contains(&it))
        });
        let is_vague = |place: usize| {
            self.limit > MOST_DEVIATIONS || self.misses[place].doubt > self.misses[place].noise
        };
        let is_far_off =
            |place: usize| aside[&place] == Cause::OffTheCurve && self.is_beyond_the_noise(place);
        let waits = |&(rank, place): &(usize, usize)| {
            !is_last
                && rank > 0
                && is_vague(place)
                && (size(place) > PLAINLY_GOOD || is_far_off(place))
                && !matches!(aside[&place], Cause::Stuck { .. })
                && !self.measured.contains(&place)
        };
        believed.into_iter().enumerate().filter(|it| !waits(it)).map(|(_, place)| place).collect()
    }

    /// Returns the column in which a row is stuck, and the bits of its value there.
    fn stuck_at(&self, place: usize, cause: Cause) -> Option<(usize, u64)> {
        let Cause::Stuck { column } = cause else { return None };
        Some((column, self.values(place)[column].to_bits()))
    }

    /// Returns the values at which many rows are stuck that are not `believed`. The few rows at such a rail that the
    /// curve does believe are no better. They would bend it towards the next few, and so on.
    fn long_rails(&self, aside: &SetAside, believed: &[usize]) -> BTreeSet<(usize, u64)> {
        let (believed, mut excess) = (BTreeSet::from_iter(believed), BTreeMap::new());
        for (place, &cause) in aside {
            if let Some(rail) = self.stuck_at(*place, cause) {
                *excess.entry(rail).or_insert(0) += if believed.contains(place) { -1 } else { 1 };
            }
        }
        excess.into_iter().filter(|it| it.1 >= LONG_RAIL).map(|it| it.0).collect()
    }

    fn believes(&self, place: usize, cause: Cause, largest_good: f64) -> bool {
        if self.measured.contains(&place) {
            return true;
        }
        let (miss, values) = (&self.misses[place], self.values(place));
        let (target, inputs) = (&self.model.target, self.model.inputs.len());
        let (range, reading) = (target.max - target.min, values[inputs]);
        let beyond = (reading - target.max).max(target.min - reading) / range;
        if miss.doubt.is_nan() || miss.doubt > IGNORANT * range {
            // A real reading at a far input has a far target too.
            return match cause {
                Cause::Stuck { .. } => false,
                Cause::Far { .. } if values.iter().all(|&value| is_a_code(value)) => false,
                Cause::Far { column } if column < inputs => {
                    beyond > IGNORANT / 2.0 || self.is_beyond_a_gap(place, column)
                }
                _ => beyond > -AT_THE_EDGE && miss.doubt.is_nan() || miss.size() <= self.limit,
            };
        }
        let limit = match cause {
            Cause::Far { column } if inputs > 1 && self.is_a_rare_code(place, column) => {
                return self.is_plainly_good(place);
            }
            Cause::Stuck { column } if is_a_code(values[column]) => {
                return self.is_plainly_good(place);
            }
            // Where all the other rows are exact too, the plateau is the table's own.
            Cause::Stuck { column } if column == inputs && miss.noise < self.resolution / 2.0 => {
                f64::INFINITY
            }
            Cause::Stuck { .. } => return miss.size() <= self.limit_when_stuck,
            Cause::OffTheCurve
                if beyond > 0.0 && self.is_outside(&values) && self.goes_on(place) =>
            {
                ROOM_FOR_A_BEND * self.limit
            }
            _ => self.limit.max(GAP * largest_good),
        };
        miss.size() <= limit || !self.is_beyond_rounding(place)
    }

    /// Whether a row has an error code in this input, and too few rows share it for it to be a set point.
    fn is_a_rare_code(&self, place: usize, input: usize) -> bool {
        let Some(values) = self.rows.inputs.get(input).map(|it| it.values) else { return false };
        let (own, around) = (values[self.rows.indices[place]], self.rows.around(place));
        let sharing = around.iter().filter(|&&index| values[index] == own).count();
        is_a_code(own) && (sharing as f64) < RARE * around.len() as f64
    }

    /// Whether a far input was more likely measured than mistyped, whatever its target is. Typos come alone, and a
    /// target that hardly depends on the input need not be far with it.
    fn is_beyond_a_gap(&self, place: usize, input: usize) -> bool {
        let (own, column, target) =
            (self.values(place)[input], &self.model.inputs[input], &self.model.target);
        let range = column.max - column.min;
        let is_near = |other: f64| other != own && (other - own).abs() < range / 2.0;
        let values = self.rows.inputs[input].values;
        let has_company = self.rows.around(place).iter().any(|&index| is_near(values[index]));
        let is_weak = target.max - target.min < WEAK_SIGNAL * self.model.noise_std_dev();
        let gap = (own - column.max).max(column.min - own);
        !is_a_code(own) && (has_company || is_weak) && gap < WIDEST_GAP * range
    }

    fn is_outside(&self, values: &[f64]) -> bool {
        self.model
            .inputs
            .iter()
            .zip(values)
            .any(|(input, value)| !(input.min..=input.max).contains(value))
    }

    /// Whether a row's target lies on the same side of the middle of the range as the curve does there.
    fn goes_on(&self, place: usize) -> bool {
        let (reading, target) =
            (self.rows.target.values[self.rows.indices[place]], &self.model.target);
        let middle = target.min / 2.0 + target.max / 2.0;
        (reading > middle) == (reading - self.misses[place].error > middle)
    }

    /// Returns a row's raw inputs, and then its target.
    fn values(&self, place: usize) -> Vec<f64> {
        self.rows.values_at(self.rows.indices[place])
    }
}
