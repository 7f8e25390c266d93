//! What several front ends do alike with a user's options and with whole tables.

use crate::error::{Error, Result};
use crate::text::{Wording, counted, quoted};
use crate::{Column, Fit, Formula, Inverse, Inverter, Method, Model, Notice, Outliers, Prediction};
use std::collections::BTreeMap;

/// Returns the method that the options `kernel`, `polynomial`, `monotone` and `form` ask for.
///
/// # Errors
/// [`Error::Conflict`] if they ask for more than one.
pub fn method(
    kernel: Option<Formula>,
    polynomial: Option<usize>,
    is_monotone: bool,
    is_a_thermistor: bool,
) -> Result<Method> {
    let options = [
        ("kernel", kernel.map(Method::Kernel)),
        ("polynomial", polynomial.map(|degree| Method::Polynomial { degree })),
        ("monotone", is_monotone.then_some(Method::Monotone)),
        ("form", is_a_thermistor.then_some(Method::Thermistor)),
    ];
    let mut given = options.into_iter().filter_map(|(option, method)| Some((option, method?)));
    let Some((first, method)) = given.next() else { return Ok(Method::Choose) };
    given.next().map_or(Ok(method), |(second, _)| Err(Error::Conflict(second, first)))
}

/// Returns the rows to leave out, as the options `keep-outliers` and `robust` ask.
///
/// # Errors
/// [`Error::Conflict`] if both are given.
pub fn outliers(keeps_all: bool, is_robust: bool) -> Result<Outliers> {
    match (keeps_all, is_robust) {
        (true, true) => Err(Error::Conflict("robust", "keep-outliers")),
        (true, false) => Ok(Outliers::Keep),
        (false, true) => Ok(Outliers::Likely),
        (false, false) => Ok(Outliers::Certain),
    }
}

/// Returns the [strays](Column::strays) of all the `inputs`, with which each of the `rows` starts.
pub fn strays<'a>(inputs: &[Column], rows: impl Iterator<Item = &'a [f64]> + Clone) -> Vec<Notice> {
    let of_input =
        |(index, input): (usize, &Column)| input.strays(rows.clone().map(|row| row[index]));
    inputs.iter().enumerate().flat_map(of_input).collect()
}

impl Model {
    /// Splits a row into its inputs and its reading of the target of this index. A row of inputs alone gives NaN.
    pub fn reading<'a>(&self, row: &'a [f64], target: usize) -> (&'a [f64], f64) {
        let (inputs, readings) = row.split_at(self.inputs().len().min(row.len()));
        (inputs, readings.get(target).copied().unwrap_or(f64::NAN))
    }

    /// Refuses rows of inputs and readings that a tracker cannot replay. Rows of inputs alone may be in any order.
    ///
    /// # Errors
    /// A time lies before that of an earlier row.
    pub fn check_times<'a>(&self, rows: impl Iterator<Item = &'a [f64]>) -> Result<()> {
        let replayed =
            rows.filter(|row| self.inputs()[0].is_time() && row.len() > self.inputs().len());
        crate::fitting::check_times(replayed.map(|row| row[0]).enumerate())
    }

    /// Words a notice about the target of this index, and names that target if there are several.
    pub fn warning(&self, target: usize, notice: &Notice, wording: &dyn Wording) -> String {
        match self.outputs() {
            [_] => notice.message(wording),
            all => format!("{}: {}", quoted(&all[target].target().name), notice.message(wording)),
        }
    }
}

impl Fit {
    /// Words the fit's own notices, and then those of each target.
    pub fn warnings(&self, wording: &dyn Wording) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.notices.iter().map(|it| it.message(wording)));
        for (target, report) in self.reports.iter().enumerate() {
            warnings
                .extend(report.notices.iter().map(|it| self.model.warning(target, it, wording)));
        }
        warnings
    }
}

impl Prediction {
    /// Returns the fields in their order.
    pub fn figures(&self) -> [f64; 5] {
        [self.mean, self.std_dev, self.observed_std_dev, self.low, self.high]
    }
}

impl Inverter {
    /// Inverts rows of the other inputs and a reading. It returns the fields of each row's [`Inverse`], or NaN, and a
    /// phrase for each cause of failure among the rows that `is_counted` accepts.
    pub fn invert_all<'a>(
        &self,
        rows: impl Iterator<Item = (&'a [f64], f64)>,
        is_counted: impl Fn(&[f64], f64) -> bool,
        wording: &dyn Wording,
    ) -> (Vec<[f64; 4]>, Vec<String>) {
        // `failures` maps each cause to its number of rows and the first such row.
        let (mut figures, mut failures) = (Vec::new(), BTreeMap::new());
        for (row, (others, reading)) in rows.enumerate() {
            figures.push(match self.invert(reading, others) {
                Ok(Inverse { value, std_dev, low, high }) => [value, std_dev, low, high],
                Err(cause) => {
                    if is_counted(others, reading) {
                        failures.entry(cause.to_string()).or_insert((0, row)).0 += 1;
                    }
                    [f64::NAN; 4]
                }
            });
        }
        let phrases = failures.into_iter().map(|(cause, (count, row))| {
            format!("{}, the first on {}: {cause}", counted(count, "row"), wording.row(row))
        });
        (figures, phrases.collect())
    }
}
