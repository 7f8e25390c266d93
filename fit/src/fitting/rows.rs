//! Some of the user's rows, in the user's units.

use super::options::{KnownNoise, Options, Series};
use crate::error::{Error, Result, ensure};
use crate::limits::{MAX_INPUTS, MAX_TARGETS};
use crate::model::Warp;
use crate::model::basis::Basis;
use crate::notice::{BadRow, Fault, Notice};
use crate::sample;
use crate::statistics::{extent, sorted};
use std::collections::BTreeMap;

/// With fewer rows, noise cannot be told from signal, so there would be no honest error bar.
const LEAST_ROWS: usize = 3;
/// If the noise is known, a line needs only this many rows.
const LEAST_ROWS_WITH_KNOWN_NOISE: usize = 2;

/// A spread needs two units, and one more is left out to check it.
const LEAST_UNITS: usize = 3;
/// A sample of a fleet has at least this many units, however many rows each has.
const LEAST_SAMPLED_UNITS: usize = 15;

/// A table with fewer different rows than this may repeat them by design, so none is taken for a copy.
const LEAST_COPIED: usize = 3;

/// An input that is an angle, and whose readings go all the way round.
#[derive(Clone, Copy)]
pub struct Circle {
    pub input: usize,
    pub turn: f64,
    /// Whether the target goes on rising or falling with the input, as another angle does. Otherwise the target is back
    /// at its start after a turn.
    pub winds: bool,
}

impl Circle {
    /// Returns the terms of a basis that leave no jump where the turn ends.
    pub fn free_terms(circle: Option<Self>, basis: &Basis) -> impl Iterator<Item = usize> {
        let exponents = basis.exponents();
        (0..basis.len).filter(move |&term| match (circle, exponents.get(term)) {
            (Some(circle), Some(powers)) => {
                powers[circle.input] == 0 || circle.winds && powers.iter().sum::<i32>() == 1
            }
            _ => true,
        })
    }
}

/// Rows that have no missing value, with only the inputs that vary.
#[derive(Clone)]
pub struct Rows<'a> {
    pub inputs: Vec<Series<'a>>,
    pub target: Series<'a>,
    pub noise: Option<KnownNoise<'a>>,
    /// In a fleet, each row's unit.
    pub group: Option<&'a [usize]>,
    pub circle: Option<Circle>,
    /// The rows' indices in the user's arrays, in order.
    pub indices: Vec<usize>,
}

impl<'a> Rows<'a> {
    /// Returns the complete rows, with the first of the `targets` as their target, and notices of what was left out. A
    /// row is complete only if all the `targets` have a value in it.
    pub fn new(
        inputs: &[Series<'a>],
        targets: &[Series<'a>],
        options: &Options<'a>,
    ) -> Result<(Self, Vec<Notice>)> {
        ensure((1..=MAX_TARGETS).contains(&targets.len()), Error::TargetCount(targets.len()))?;
        let (target, noise, group) = (targets[0], options.noise, options.group);
        ensure((1..=MAX_INPUTS).contains(&inputs.len()), Error::InputCount(inputs.len()))?;
        let mut all: Vec<_> = inputs.iter().chain(targets).copied().collect();
        if let Some(KnownNoise::PerRow(values)) = noise {
            all.push(Series::new("the noise", values));
        }
        let len = target.values.len();
        if let Some(series) = all.iter().find(|series| series.values.len() != len) {
            return Err(Error::UnequalLengths(series.name.into()));
        }
        ensure(
            group.is_none_or(|units| units.len() == len),
            Error::UnequalLengths("the group".into()),
        )?;
        let is_complete = |&row: &usize| all.iter().all(|series| series.values[row].is_finite());
        let mut rows = Self {
            inputs: inputs.into(),
            target,
            noise,
            group,
            circle: None,
            indices: (0..len).filter(is_complete).collect(),
        };
        let needed = if noise.is_some() { LEAST_ROWS_WITH_KNOWN_NOISE } else { LEAST_ROWS };
        ensure(rows.len() >= needed, Error::TooFewRows { needed, found: rows.len() })?;
        rows.check_values(targets)?;
        if let Some(units) = rows.units() {
            let repeated = units.iter().filter(|rows| rows.len() > 1).count();
            ensure(repeated >= LEAST_UNITS, Error::TooFewUnits(repeated))?;
        }

        let (constant, varying): (Vec<Series>, Vec<Series>) =
            inputs.iter().copied().partition(|input| rows.is_constant(input));
        let constant: Vec<_> = constant.iter().map(|input| input.name.to_owned()).collect();
        ensure(!varying.is_empty(), Error::NoInputVaries(constant.clone()))?;
        rows.inputs = varying;
        let notices = [
            (rows.len() < len).then(|| Notice::IncompleteRows(len - rows.len())),
            (!constant.is_empty()).then_some(Notice::ConstantInputs(constant)),
        ];
        let constant_targets = targets.iter().filter(|target| rows.is_constant(target));
        let constant_targets =
            constant_targets.map(|target| Notice::ConstantTarget(target.name.into()));
        let notices = notices.into_iter().flatten().chain(constant_targets).collect();
        Ok((rows, notices))
    }

    fn check_values(&self, targets: &[Series]) -> Result<()> {
        for series in self.inputs.iter().chain(targets) {
            let is_a_turn =
                |turn: f64| turn > 0.0 && (turn as f32).is_normal() && series.transform.is_none();
            ensure(series.full_turn.is_none_or(is_a_turn), Error::InvalidTurn(series.name.into()))?;
            let Some(transform) = series.transform else { continue };
            if let Some(&row) =
                self.indices.iter().find(|&&row| transform.apply(series.values[row]).is_nan())
            {
                let column = Warp::of(series.transform).label(series.name);
                return Err(Error::OutsideDomain { column, row, value: series.values[row] });
            }
        }
        match self.noise {
            Some(KnownNoise::Constant(noise)) => {
                ensure(noise > 0.0 && noise.is_finite(), Error::InvalidNoise(None))
            }
            Some(KnownNoise::PerRow(noises)) => {
                match self.indices.iter().find(|&&row| noises[row] <= 0.0) {
                    Some(&row) => Err(Error::InvalidNoise(Some(row))),
                    None => Ok(()),
                }
            }
            None => Ok(()),
        }
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn values(&self, series: &Series<'a>) -> impl Iterator<Item = f64> + Clone + use<'a, '_> {
        let values = series.values;
        self.indices.iter().map(move |&row| values[row])
    }

    /// Returns the inputs, and then the target.
    pub fn columns(&self) -> impl Iterator<Item = &Series<'a>> + Clone {
        self.inputs.iter().chain([&self.target])
    }

    /// Returns the least and the greatest of a column's values.
    pub fn extent(&self, series: &Series<'a>) -> (f64, f64) {
        extent(self.values(series))
    }

    /// The raw inputs in the row of this index.
    pub fn inputs_at(&self, index: usize) -> Vec<f64> {
        self.inputs.iter().map(|input| input.values[index]).collect()
    }

    /// The raw inputs and then the target in the row of this index.
    pub fn values_at(&self, index: usize) -> Vec<f64> {
        self.columns().map(|series| series.values[index]).collect()
    }

    /// Returns the indices of the rows before and after this position, and its own. A search for each row's repeats
    /// stays among them, since a search of all the rows would take hours in a long log.
    pub fn around(&self, place: usize) -> &[usize] {
        const REACH: usize = 500;
        &self.indices[place.saturating_sub(REACH)..self.len().min(place + REACH)]
    }

    /// Blames the row of this index for a target that is far from the `expected` one.
    pub fn off_the_curve(&self, index: usize, expected: f64) -> BadRow {
        let target = (self.target.name.into(), self.target.values[index]);
        BadRow { row: index, fault: Fault::OffTheCurve { target, expected } }
    }

    /// Drops the rows that only copy another, as when a run was pasted twice or a logger is faster than its sensor. A
    /// coarse sensor also gives equal rows, which are real. Equal rows are taken for copies if all rows come equally
    /// often, or if hardly any other rows agree in the target and in one of the inputs.
    pub fn without_copies(&self) -> Self {
        let compare = |a: &usize, b: &usize| {
            let unit = self.group.map(|units| units[*a].cmp(&units[*b]));
            let each = self.columns().map(|it| it.values[*a].total_cmp(&it.values[*b]));
            unit.into_iter()
                .chain(each)
                .find(|order| order.is_ne())
                .unwrap_or(std::cmp::Ordering::Equal)
        };
        let mut order = self.indices.clone();
        order.sort_by(compare);
        let runs = Vec::from_iter(order.chunk_by(|a, b| compare(a, b).is_eq()));
        if runs.len() == self.len() || runs.len() < LEAST_COPIED {
            return self.clone();
        }
        let is_fine = |series: &Series| {
            let mut values = sorted(runs.iter().map(|run| series.values[run[0]]));
            values.dedup();
            10 * values.len() >= 9 * runs.len()
        };
        let least = runs.iter().map(|run| run.len()).min().unwrap_or(1);
        let times =
            (1..=least).rfind(|&times| runs.iter().all(|run| run.len() % times == 0)).unwrap_or(1);
        let are_all_copies = is_fine(&self.target) && self.inputs.iter().any(is_fine);
        let kept =
            runs.iter().flat_map(|run| &run[..if are_all_copies { 1 } else { run.len() / times }]);
        let mut indices = Vec::from_iter(kept.copied());
        indices.sort_unstable();
        self.with_indices(indices)
    }

    pub fn is_constant(&self, series: &Series<'a>) -> bool {
        let (min, max) = self.extent(series);
        min == max
    }

    /// The standard deviation of the noise in the row of this index, or 1 if it is unknown.
    pub fn noise_at(&self, index: usize) -> f64 {
        match self.noise {
            Some(KnownNoise::Constant(noise)) => noise,
            Some(KnownNoise::PerRow(noises)) => noises[index],
            None => 1.0,
        }
    }

    /// Up to `most` rows from all over the arrays, still in order.
    pub fn sample(&self, most: usize) -> Self {
        let rows = match self.units() {
            // Take whole units as far as they fit, since a unit's rows tell little one by one.
            Some(units) => {
                let count = (most * units.len()).div_ceil(self.len()).max(LEAST_SAMPLED_UNITS);
                sample::fair_sample(units.len(), count)
                    .flat_map(|unit| units[unit].clone())
                    .collect()
            }
            None => Vec::from_iter(0..self.len()),
        };
        let mut indices: Vec<_> =
            sample::fair_sample(rows.len(), most).map(|row| self.indices[rows[row]]).collect();
        indices.sort_unstable();
        self.with_indices(indices)
    }

    /// In a fleet, returns for each unit the positions of its rows among these rows.
    pub fn units(&self) -> Option<Vec<Vec<usize>>> {
        let (group, mut units) = (self.group?, BTreeMap::<usize, Vec<usize>>::new());
        for (row, &index) in self.indices.iter().enumerate() {
            units.entry(group[index]).or_default().push(row);
        }
        Some(units.into_values().collect())
    }

    pub fn without_input(&self, input: usize) -> Self {
        let mut rows = self.clone();
        rows.inputs.remove(input);
        rows
    }

    pub fn with_target(&self, target: Series<'a>) -> Self {
        Self { target, ..self.clone() }
    }

    /// Returns these rows with other values in their first [`columns`](Self::columns).
    pub fn with_values(&self, columns: impl Iterator<Item = &'a [f64]>) -> Self {
        let mut rows = self.clone();
        let all = rows.inputs.iter_mut().chain([&mut rows.target]);
        all.zip(columns).for_each(|(series, values)| series.values = values);
        rows
    }

    pub fn with_indices(&self, indices: Vec<usize>) -> Self {
        Self { inputs: self.inputs.clone(), indices, ..*self }
    }
}
