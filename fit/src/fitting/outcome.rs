//! Fits one target, by whichever method the user asked for.

use super::average::{Average, Menu, OnStep, Projected, Wishes};
use super::bad_rows::{self, Screened};
use super::family::Family;
use super::named::{self, Named};
use super::options::{Method, Options, Outliers};
use super::rows::Rows;
use super::{contender, fleet, thermistor, two_valued};
use crate::error::{Error, Result, ensure};
use crate::model::Description;
use crate::notice::BadRow;
use crate::progress::{Meter, OnProgress, Stage};

/// The number of steps in which the weighing of candidates reports its progress.
const STEPS: usize = 1000;

/// One target's fit, and the rows that it was fitted to.
pub struct Outcome<'a> {
    pub rows: Rows<'a>,
    /// How many further rows were left out because they only copy one of the `rows`.
    pub copies: usize,
    pub bad_rows: Vec<BadRow>,
    /// What is known of the errors, unless the rows are of a fleet.
    pub average: Option<Average>,
    pub curve: Curve<'a>,
}

pub enum Curve<'a> {
    Averaged(Box<Projected>),
    Named(Box<Named<'a>>),
}

impl Outcome<'_> {
    pub fn model(&self) -> &Description {
        match &self.curve {
            Curve::Averaged(projected) => &projected.model,
            Curve::Named(named) => &named.candidate.model,
        }
    }
}

pub fn fit<'a>(all: &Rows<'a>, options: &Options, on_progress: OnProgress) -> Result<Outcome<'a>> {
    let (method, distinct) = (&options.method, all.without_copies());
    let is_monotone = *method == Method::Monotone;
    ensure(!is_monotone || all.inputs.len() == 1, Error::MonotoneInputs(all.inputs.len()))?;
    if all.group.is_none() && (is_monotone || *method == Method::Choose) {
        two_valued::check(&distinct)?;
    }
    let mut meter = Meter::start(on_progress, Stage::Choosing, STEPS);
    let on_step = &mut || meter.creep();

    // Whatever the method, it is the average that judges the rows. A stiffer curve would blame them for its own misfit.
    let (mut rows, mut bad_rows, of_good_rows) = match options.outliers {
        Outliers::Keep => (distinct.clone(), Vec::new(), None),
        outliers => {
            let fit = |rows: &Rows| {
                averaged(rows, is_monotone, on_step).map(|it| (it.1.model.clone(), it))
            };
            let Screened { rows, bad_rows, fitted } = bad_rows::screen(&distinct, outliers, fit)?;
            (rows, bad_rows, Some(fitted.1))
        }
    };
    let default = |on_step| of_good_rows.map_or_else(|| averaged(&rows, is_monotone, on_step), Ok);
    let (named, projected) =
        (|named| Curve::Named(Box::new(named)), |it| Curve::Averaged(Box::new(it)));
    let (average, curve) = match method {
        _ if all.group.is_some() => {
            keep_odd_units(&distinct, &mut rows, &mut bad_rows);
            let (fitted, more) = fleet::fit(&rows, method, options.outliers, on_progress)?;
            (rows, bad_rows) = (fitted.folded.rows.clone(), [bad_rows, more].concat());
            (None, named(fitted))
        }
        Method::Choose => {
            let (mut average, mut own) = default(on_step)?;
            if average.readings() == thermistor::COEFFICIENTS && thermistor::is_recognised(&rows) {
                (average, own) = thermistor::fit(&rows, on_step)?;
            }
            let kernel = contender::challenge(
                &rows,
                &bad_rows,
                &average,
                &own.model,
                options.points,
                on_progress,
            );
            let curve = kernel.map_or(projected(own), |(kernel, good_rows)| {
                bad_rows.retain(|bad| good_rows.indices.binary_search(&bad.row).is_err());
                rows = good_rows;
                named(kernel)
            });
            (Some(average), curve)
        }
        Method::Monotone => {
            let (average, _) = default(on_step)?;
            let curve =
                projected(average.project(&rows, &Wishes { is_monotone, ..Wishes::default() })?);
            (Some(average), curve)
        }
        Method::Thermistor => {
            let (average, own) = thermistor::fit(&rows, on_step)?;
            (Some(average), projected(own))
        }
        &Method::Polynomial { degree } => {
            // What the polynomial cannot follow is an error that its rows share.
            let errors = Average::new(&rows, Menu::polynomial(&rows, degree), on_step).ok();
            let family = Family::Polynomial { degree, within_levels: false };
            let fitted = named::fit(&rows, family, errors.as_ref(), on_progress)?;
            (errors, named(fitted))
        }
        Method::Kernel(formula) => {
            // Whoever names a cycle has a model of what moves slowly, which must not be taken for noise.
            let errors = match formula.has_a_cycle() {
                true => {
                    Average::new(&rows, Menu { may_wander: false, ..Menu::full(&rows) }, on_step)?
                }
                false => default(on_step)?.0,
            };
            let family = Family::Kernel {
                formula: formula.clone(),
                has_trend: false,
                points: options.points,
            };
            let fitted = named::fit(&rows, family, Some(&errors), on_progress)?;
            (Some(errors), named(fitted))
        }
    };
    bad_rows.sort_by_key(|bad| bad.row);
    Ok(Outcome { rows, copies: all.len() - distinct.len(), bad_rows, average, curve })
}

/// Makes the default fit, which treats all the units of a fleet as one.
fn averaged(rows: &Rows, is_monotone: bool, on_step: OnStep) -> Result<(Average, Projected)> {
    let rows = Rows { group: None, ..rows.clone() };
    let average =
        Average::new(&rows, Menu { may_repeat: !is_monotone, ..Menu::full(&rows) }, on_step)?;
    let projected = average.project(&rows, &Wishes::default())?;
    Ok((average, projected))
}

/// Takes back the bad rows of a unit if they are at least half of its rows. Such a unit is part of the spread that a
/// fleet's model must know of.
fn keep_odd_units(all: &Rows, good: &mut Rows, bad_rows: &mut Vec<BadRow>) {
    for places in all.units().into_iter().flatten() {
        let is_its_own = |bad: &BadRow| {
            all.group.is_some_and(|units| units[bad.row] == units[all.indices[places[0]]])
        };
        if 2 * bad_rows.iter().filter(|bad| is_its_own(bad)).count() >= places.len() {
            good.indices.extend(bad_rows.extract_if(.., |bad| is_its_own(bad)).map(|bad| bad.row));
        }
    }
    good.indices.sort_unstable();
}
