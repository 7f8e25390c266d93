//! Finding the rows that are not real readings: typos, error codes, and a sensor that is stuck or at its rail.
//!
//! Any row that looks odd is set aside. A curve that never saw those rows then judges each, under its own noise and its
//! own doubt, and takes back all that it can believe.

mod ends;
mod gradual;
mod jumps;
mod plateaus;
mod still_rows;
mod suspects;
mod tails;
mod verdict;

pub use verdict::is_a_code;

use super::options::Outliers;
use super::rounding::Steps;
use super::rows::Rows;
use super::standstill::Standstill;
use crate::error::Result;
use crate::model::{Description, Predictor};
use crate::notice::{BadRow, Fault};
use crate::statistics::robust_spread;
use std::collections::{BTreeMap, BTreeSet};
use verdict::Judge;

const MOST_ROUNDS: usize = 8;
/// At most this share of the rows is set aside. Any more would not be bad rows but the data.
const MOST_SET_ASIDE: f64 = 0.45;
/// With fewer rows left, no curve can judge another.
const LEAST_LEFT: usize = 3;
/// Among so few rows of several inputs, a bad one hides well, so the worst is always suspect.
const FEW_ROWS: usize = 60;

/// What is odd about a row. A `column` is the index of an input, or the number of inputs for the target.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Far { column: usize },
    Stuck { column: usize },
    OffTheCurve,
}

impl Cause {
    /// Whether it blames one of this many inputs.
    fn is_of_an_input(self, inputs: usize) -> bool {
        matches!(self, Self::Far { column } | Self::Stuck { column } if column < inputs)
    }
}

/// The rows that are set aside, by their places among the rows, each with its cause.
type SetAside = BTreeMap<usize, Cause>;

/// The good rows, what `fit` made of them, and the bad ones.
pub struct Screened<'a, F> {
    pub rows: Rows<'a>,
    pub fitted: F,
    pub bad_rows: Vec<BadRow>,
}

/// A row with a wrong input has no true neighbours, and an error code is no reading.
fn may_be_measured(rows: &Rows, aside: &SetAside, place: usize) -> bool {
    let is_code = is_a_code(rows.target.values[rows.indices[place]]);
    aside.get(&place).is_none_or(|cause| !cause.is_of_an_input(rows.inputs.len()) && !is_code)
}

/// Returns a size, in deviations, that the largest of `count` normal errors hardly ever reaches.
fn chance_size(count: usize) -> f64 {
    (2.0 * libm::log(count as f64)).sqrt() + 1.3
}

/// Finds the bad rows, and fits the rest. `fit` gives a model of some rows, and anything else that the caller wants to
/// keep from fitting them.
pub fn screen<'a, F>(
    rows: &Rows<'a>,
    outliers: Outliers,
    mut fit: impl FnMut(&Rows<'a>) -> Result<(Description, F)>,
) -> Result<Screened<'a, (Description, F)>> {
    let with_its_others =
        |it: Standstill| Some((sift(&it.others(rows), outliers, &mut fit).ok()?, it));
    let Some((others, standstill)) = Standstill::find(rows).and_then(with_its_others) else {
        return sift(rows, outliers, &mut fit);
    };
    let (predictor, mut bad_rows) = (others.fitted.0.predictor()?, others.bad_rows);
    let at_the_level = still_rows::bad(rows, standstill, &others.fitted.0, &predictor).into_iter();
    bad_rows.extend(at_the_level.map(|(place, cause)| bad_row(rows, &predictor, place, cause)));
    let bad = BTreeSet::from_iter(bad_rows.iter().map(|it| it.row));
    let good =
        rows.with_indices(rows.indices.iter().copied().filter(|it| !bad.contains(it)).collect());
    Ok(Screened { fitted: fit(&good)?, rows: good, bad_rows })
}

/// Sets the odd rows aside and takes back those that the curve believes, until neither changes.
fn sift<'a, F>(
    rows: &Rows<'a>,
    outliers: Outliers,
    fit: &mut impl FnMut(&Rows<'a>) -> Result<(Description, F)>,
) -> Result<Screened<'a, (Description, F)>> {
    let has_room = |aside: &SetAside| {
        aside.len() as f64 <= MOST_SET_ASIDE * rows.len() as f64
            && rows.len() - aside.len() >= LEAST_LEFT
    };
    let without = |aside: &SetAside| {
        let kept = rows.indices.iter().enumerate().filter(|(place, _)| !aside.contains_key(place));
        rows.with_indices(kept.map(|(_, &index)| index).collect())
    };
    let (mut aside, steps) = (SetAside::new(), Steps::of_the_target(rows));
    for (place, cause) in suspects::without_a_curve(rows, steps) {
        aside.entry(place).or_insert(cause);
        if !has_room(&aside) {
            aside.remove(&place);
        }
    }
    // The other rows may not be enough on their own.
    let mut try_without = |aside: &SetAside| {
        let kept = without(aside);
        let has_range = !kept.is_constant(&kept.target)
            && !kept.inputs.iter().all(|input| kept.is_constant(input));
        crate::error::ensure(has_range || aside.is_empty(), crate::Error::Undetermined)?;
        fit(&kept)
    };
    let mut fitted = match try_without(&aside) {
        Err(_) if !aside.is_empty() => {
            aside.clear();
            try_without(&aside)
        }
        result => result,
    }?;
    let (mut cleared, mut of_all_rows, mut are_stuck_rows_judged) = (BTreeSet::new(), None, false);
    // `on_trial` has the rows that were taken back in case the curve bends there, each with the noise before that.
    // `failed` has the rows at which the curve then did not bend.
    let (mut on_trial, mut failed) = (Vec::new(), BTreeSet::new());
    for round in 1..=MOST_ROUNDS {
        let judge = Judge::new(rows, &fitted.0, outliers, steps, &aside)?;
        // No row is taken back while another may still be bending the curve.
        let mut next = aside.clone();
        for (place, cause, noise) in on_trial.drain(..) {
            if judge.is_taken_for_noise(place, noise) {
                next.insert(place, cause);
                failed.insert(place);
            }
        }
        if round <= MOST_ROUNDS / 2 && next.len() == aside.len() {
            let new = off_the_curve(&judge, &aside, round == 1)
                .into_iter()
                .filter(|place| !cleared.contains(place));
            next.extend(new.map(|place| (place, Cause::OffTheCurve)));
        }
        if next.len() == aside.len() || !has_room(&next) {
            let mut believed = judge.believed(&aside, round == MOST_ROUNDS);
            // Stuck rows get the benefit of the doubt once. Each that came back would bend the curve towards the next.
            believed.retain(|&place| {
                let is_stuck = matches!(aside[&place], Cause::Stuck { .. });
                !are_stuck_rows_judged || !is_stuck || judge.is_plainly_good(place)
            });
            believed.retain(|place| !failed.contains(place));
            let trial =
                |&place: &usize| Some((place, aside[&place], judge.noise_if_excused(place)?));
            on_trial.extend(believed.iter().filter_map(trial));
            // Until the far rows are back, the steep end of a curve may look like a stuck start.
            are_stuck_rows_judged |=
                !believed.iter().any(|it| matches!(aside[it], Cause::Far { .. }));
            next.clone_from(&aside);
            next.retain(|place, _| !believed.contains(place));
            cleared.extend(believed);
        }
        if next.len() == aside.len() {
            break;
        }
        let known = if next.is_empty() { of_all_rows.take() } else { None };
        let Ok(other) = known.map_or_else(|| try_without(&next), Ok) else { break };
        let before = std::mem::replace(&mut fitted, other);
        of_all_rows = if aside.is_empty() { Some(before) } else { of_all_rows };
        aside = next;
    }
    let mut rest = aside.clone();
    rest.retain(|&place, _| !jumps::is_beside_a_jump(rows, &fitted.0, &aside, place));
    if rest.len() < aside.len()
        && let Ok(other) = try_without(&rest)
    {
        (fitted, aside) = (other, rest);
    }
    let predictor = fitted.0.predictor()?;
    let bad_rows =
        aside.iter().map(|(&place, &cause)| bad_row(rows, &predictor, place, cause)).collect();
    Ok(Screened { rows: without(&aside), fitted, bad_rows })
}

/// Returns the rows that a curve misses by far, though it has learnt them. A bad row also distorts the noise's law, so
/// the errors are compared both in units of the noise and in raw units.
fn off_the_curve(judge: &Judge, aside: &SetAside, is_first: bool) -> BTreeSet<usize> {
    let kept = Vec::from_iter(
        judge.misses.iter().enumerate().filter(|(place, _)| !aside.contains_key(place)),
    );
    let mut found = BTreeSet::new();
    for size in
        [|miss: &verdict::Miss| miss.as_if_left_out(), |miss: &verdict::Miss| miss.error.abs()]
    {
        let sizes = || kept.iter().map(|(place, miss)| (*place, size(miss)));
        let limit = chance_size(kept.len()) * robust_spread(sizes().map(|it| it.1));
        let largest = sizes().map(|it| it.1).fold(0.0, f64::max);
        let is_tried_anyway = is_first && kept.len() <= FEW_ROWS && judge.has_several_inputs();
        // Errors that are much smaller than the largest may only come from that row bending the curve.
        let least =
            if is_tried_anyway { limit.min(0.99 * largest) } else { limit }.max(largest / 4.0);
        found.extend(sizes().filter(|it| it.1 > least).map(|it| it.0));
    }
    found.retain(|&place| judge.is_beyond_rounding(place));
    found
}

/// Returns the row at this `place` with its fault, as it is reported to the user.
fn bad_row(rows: &Rows, predictor: &Predictor, place: usize, cause: Cause) -> BadRow {
    let row = rows.indices[place];
    let cell = |column: usize| {
        let series = rows.inputs.get(column).unwrap_or(&rows.target);
        (series.name.to_owned(), series.values[row])
    };
    let fault = match cause {
        Cause::Stuck { column } => Fault::Stuck(cell(column)),
        Cause::Far { column } if is_a_code(cell(column).1) => Fault::ErrorCode(cell(column)),
        Cause::Far { column } if column < rows.inputs.len() => {
            Fault::FarFromOtherValues(cell(column))
        }
        _ => return rows.off_the_curve(row, predictor.predict(&rows.inputs_at(row)).mean),
    };
    BadRow { row, fault }
}
