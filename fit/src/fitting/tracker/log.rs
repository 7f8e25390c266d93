//! The rows of a log as a tracker sees them: times in ticks, scaled inputs, and the sizes that its priors need.

use crate::error::{Error, Result, ensure};
use crate::fitting::bad_rows::is_a_code;
use crate::fitting::options::Series;
use crate::fitting::rows::Rows;
use crate::model::tracking::{Start, Terms};
use crate::model::{Clock, Column, Warp};
use crate::notice::{BadRow, Fault};
use crate::statistics::{
    correlation, extent, median, robust_spread, root_mean_square, sorted, std_dev, steps,
};

/// The fewest different times that a log needs. With fewer, a drift cannot be told from noise.
pub const LEAST_TIMES: usize = 20;
/// Ticks are made finer until the times are whole or a usual gap has the first number of ticks, and coarser until it
/// has no more than the second. A clock of 32 bits then still tells a few gaps from a wrap.
const TICKS_IN_A_GAP: [f64; 2] = [1e3, 1e8];
/// A prior allows for this many times what the log shows.
const VAGUE: f64 = 3.0;
/// The level may jump by the first number times the readings' spread, or by the second times the error if that is more.
const LARGEST_STEP: [f64; 2] = [10.0, 200.0];
/// A log without noise is given a noise of this share of its readings' size, so that its filter has
/// something to divide by.
const FINEST: f64 = 1e-9;

pub struct Log {
    /// The time, and then the other inputs.
    pub inputs: Vec<Column>,
    pub target: Column,
    /// For each row, its index in the user's arrays.
    pub indices: Vec<usize>,
    /// Row by row: the time, the scaled inputs and the reading.
    values: Vec<f64>,
    /// The usual number of ticks from one time to the next.
    pub gap: u32,
    /// A short gap between times, in ticks. A tenth of the gaps are shorter.
    pub short_gap: f64,
    /// The usual change from one reading to the next.
    pub change: f64,
    /// The deviation of the readings about a straight line, and that line's rise in a gap.
    pub spread: f64,
    rise: f64,
}

/// The time, the scaled inputs and the reading of one row.
pub type Row<'a> = (f64, &'a [f64], f64);

/// Checks that a log's times never run backwards, and refuses the first that lies before an earlier one. Each time
/// comes with the number of its row, for the error. A time may be NaN, and is then skipped.
pub fn check_times(times: impl Iterator<Item = (usize, f64)>) -> Result<()> {
    let mut latest = f64::NEG_INFINITY;
    for (row, time) in times.filter(|(_, time)| time.is_finite()) {
        ensure(time >= std::mem::replace(&mut latest, time), Error::TimeRunsBackwards(row))?;
    }
    Ok(())
}

/// Takes out the rows with an error code that lies far from the other values. A run of them would pass for a step.
pub fn without_codes(rows: &mut Rows) -> Vec<BadRow> {
    let mut bad_rows = Vec::new();
    for series in rows.inputs[1..].iter().chain([&rows.target]) {
        let others = sorted(rows.values(series).filter(|&value| !is_a_code(value)));
        // The most extreme 1% at each end may be typos.
        let extreme = others.len() / 100;
        let bulk = extent(others[extreme..others.len() - extreme].iter().copied());
        let is_bad = |value: f64| is_a_code(value) && is_far_from(bulk, value);
        let bad = rows.indices.extract_if(.., |row| is_bad(series.values[*row]));
        bad_rows.extend(bad.map(|row| BadRow {
            row,
            fault: Fault::ErrorCode((series.name.into(), series.values[row])),
        }));
    }
    bad_rows
}

/// Whether a value lies beyond a range by more than half of the range's width.
pub fn is_far_from((least, most): (f64, f64), value: f64) -> bool {
    least < most && (value - most).max(least - value) > (most - least) / 2.0
}

impl Log {
    /// Makes a log of the `rows`, whose first input is the time.
    pub fn new(rows: &Rows) -> Result<Self> {
        let (time, raw_times) = (&rows.inputs[0], Vec::from_iter(rows.values(&rows.inputs[0])));
        let gaps = sorted(steps(&raw_times).filter(|&gap| gap > 0.0));
        let found = gaps.len() + 1;
        ensure(found >= LEAST_TIMES, Error::TooFewTimes { needed: LEAST_TIMES, found })?;
        let tick = tick(&raw_times, gaps[gaps.len() / 2]);
        let clock = Some(Clock::of(time.name, time.is_dated, raw_times[0]));
        let mut inputs =
            vec![Column { clock, ..Column::in_units_of(time.name, rows.extent(time), tick) }];
        let column = |it: &Series| Column::around(it.name, Warp::of(it.transform), rows.values(it));
        inputs.extend(rows.inputs[1..].iter().map(column));

        let mut values = Vec::new();
        for &index in &rows.indices {
            let others = inputs.iter().zip(&rows.inputs).skip(1);
            values.push(inputs[0].scaled(time.values[index]).round());
            values.extend(others.map(|(input, it)| input.scaled(it.values[index])));
            values.push(rows.target.values[index]);
        }
        let (readings, gap) =
            (Vec::from_iter(rows.values(&rows.target)), (gaps[gaps.len() / 2] / tick).round());
        // A coarse sensor repeats itself more often than not.
        let change = Some(robust_spread(steps(&readings)))
            .filter(|&it| it > 0.0)
            .unwrap_or_else(|| root_mean_square(steps(&readings)));
        let change = change
            .max(FINEST * median(readings.iter().map(|it| it.abs())))
            .max(f64::EPSILON.powi(4));
        let [of_times, of_readings] = [std_dev(&raw_times), std_dev(&readings)];
        let along = correlation(&raw_times, &readings);
        Ok(Self {
            target: Column::in_units_of(rows.target.name, rows.extent(&rows.target), 1.0),
            inputs,
            indices: rows.indices.clone(),
            values,
            gap: gap as u32,
            short_gap: (gaps[gaps.len() / 10] / tick).max(1.0),
            change,
            spread: (of_readings * (1.0 - along * along).max(0.0).sqrt()).max(change),
            rise: along * of_readings / of_times * gap * tick,
        })
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn row(&self, place: usize) -> Row<'_> {
        let row = &self.values[place * (self.inputs.len() + 1)..][..=self.inputs.len()];
        (row[0], &row[1..self.inputs.len()], row[self.inputs.len()])
    }

    /// The time from the first row to the last, in ticks.
    pub fn span(&self) -> f64 {
        self.row(self.len() - 1).0 - self.row(0).0
    }

    /// The time from the first row to the last, in usual gaps.
    pub fn all_gaps(&self) -> f64 {
        self.span() / f64::from(self.gap)
    }

    /// The furthest that the level can jump, given the usual `error` of a forecast.
    pub fn largest_step(&self, error: f64) -> f64 {
        (LARGEST_STEP[0] * self.spread).max(LARGEST_STEP[1] * error)
    }

    /// Returns a belief before the first row that is vague enough to let the log speak for itself.
    pub fn vague_start(&self, terms: &Terms) -> Start {
        let all_gaps = self.all_gaps();
        // A rise that drifts may start as far from its mean as it moves in the whole log.
        let drifted = terms.drifts()[1] * all_gaps.sqrt();
        let weight = [0.0, VAGUE * (self.spread + self.rise.abs() * all_gaps / 4.0)];
        Start {
            level: median((0..5).map(|place| self.row(place).2)),
            level_std_dev: VAGUE * (self.spread + VAGUE * self.change),
            rise_std_dev: VAGUE * (self.rise.abs() + self.spread / all_gaps) + drifted,
            weights: vec![weight; terms.curve.len()],
        }
    }
}

/// The power of ten that is one tick, in the units of these `times`.
fn tick(times: &[f64], gap: f64) -> f64 {
    let ten_to = |power: i32| format!("1e{power}").parse().unwrap_or(1.0);
    let divides =
        |tick: f64| times.iter().all(|time| (time / tick - (time / tick).round()).abs() < 1e-3);
    let coarsest = libm::log10(gap / TICKS_IN_A_GAP[1]).ceil().clamp(0.0, 300.0) as i32;
    let is_fine =
        |&tick: &f64| gap / tick >= TICKS_IN_A_GAP[0] || gap / tick > 0.5 && divides(tick);
    (-300..=coarsest).rev().map(ten_to).find(is_fine).unwrap_or(1.0)
}
