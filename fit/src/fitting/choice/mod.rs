//! Choosing the model: the smallest that predicts left-out set points about as well as any.
//!
//! Transforms are screened on a sample with the cheap families. The best of each family and size is then
//! scored on many more rows.

mod candidates;
mod judging;
mod row_numbers;
mod variants;

pub use judging::tolerance;
pub use row_numbers::row_number;

use super::data::Transforms;
use super::family::Family;
use super::options::{Method, Options};
use super::recipe::{Candidate, FoldedRows, Recipe};
use crate::error::{Error, Result, ensure};
use crate::progress::OnProgress;
use judging::Scored;

/// The rows on which the finalists are scored. More would not change the choice.
const FINAL_ROWS: usize = 20_000;

/// A model that was compared.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    /// Its kind, its size and its transforms, in words.
    pub summary: String,
    /// Its error at set points that were left out, in the target's units.
    pub rmse: f64,
    /// The size of its numbers in `f32`, with error bars.
    pub flash_bytes: usize,
    /// Whether it is the model.
    pub is_chosen: bool,
}

/// The model that the options ask for, and any that it was chosen from, smallest first.
pub fn decide(
    folded: &FoldedRows,
    options: &Options,
    on_progress: OnProgress,
) -> Result<(Candidate, Vec<Alternative>)> {
    let rows = &folded.rows;
    let family = match &options.method {
        &Method::Polynomial { degree } => Family::Polynomial { degree, within_levels: false },
        Method::Kernel(formula) => {
            Family::Kernel { formula: formula.clone(), has_trend: false, points: options.points }
        }
        Method::Monotone if rows.inputs.len() > 1 => {
            return Err(Error::MonotoneInputs(rows.inputs.len()));
        }
        Method::Monotone | Method::Choose => return choose(folded, options, on_progress),
    };
    Ok((fit_as_told(folded, family, on_progress)?, Vec::new()))
}

/// The user's family and transforms, with whichever kind of noise suits the target's transform.
fn fit_as_told(folded: &FoldedRows, family: Family, on_progress: OnProgress) -> Result<Candidate> {
    let fit = |transforms| Recipe { transforms, family: family.clone() }.fit(folded, on_progress);
    let mut fits = variants::with_each_noise(&folded.rows, Transforms::given(&folded.rows))
        .into_iter()
        .map(fit);
    let first = fits.next().ok_or(Error::Undetermined)?;
    let error = |fit: &Candidate| fit.weighted_error(&fit.fitted.left_out);
    match (first, fits.next()) {
        (Ok(first), Some(Ok(second))) => {
            Ok(if error(&second) < error(&first) { second } else { first })
        }
        (Err(_), Some(second)) => second,
        (first, _) => first,
    }
}

fn choose(
    folded: &FoldedRows,
    options: &Options,
    on_progress: OnProgress,
) -> Result<(Candidate, Vec<Alternative>)> {
    let sample =
        (folded.rows.len() > FINAL_ROWS).then(|| FoldedRows::new(folded.rows.sample(FINAL_ROWS)));
    let mut finalists =
        candidates::finalists(sample.as_ref().unwrap_or(folded), options, on_progress);
    finalists.sort_by_key(|finalist| finalist.flash_bytes);
    let Some(chosen) = judging::smallest_of_the_best(&finalists) else {
        return Ok((without_validation(folded, options, on_progress)?, Vec::new()));
    };
    let mut alternatives = alternatives(&finalists, chosen);
    let mut candidate = finalists.swap_remove(chosen).candidate;
    if sample.is_some() {
        candidate = candidate.recipe.fit(folded, on_progress)?;
    }
    if options.method == Method::Choose
        && let Some(curved) = judging::through_every_set_point(folded, &candidate)
    {
        // It has no set point to spare, so it has no error to compare.
        (candidate, alternatives) = (curved, Vec::new());
    }
    Ok((candidate, alternatives))
}

/// With no set point to leave out, a line or a plane; and with too few rows even for that, a kernel.
fn without_validation(
    folded: &FoldedRows,
    options: &Options,
    on_progress: OnProgress,
) -> Result<Candidate> {
    let plane = Family::Polynomial { degree: 1, within_levels: false };
    fit_as_told(folded, plane, on_progress).or_else(|cause| {
        ensure(options.method == Method::Choose && options.group.is_none(), cause)?;
        fit_as_told(
            folded,
            Family::Kernel { formula: "se".parse()?, has_trend: false, points: options.points },
            on_progress,
        )
    })
}

fn alternatives(finalists: &[Scored], chosen: usize) -> Vec<Alternative> {
    let alternative = |index: usize| {
        let Scored { candidate, rmse, flash_bytes, .. } = &finalists[index];
        Alternative {
            summary: candidate.model.summary(),
            rmse: *rmse,
            flash_bytes: *flash_bytes,
            is_chosen: index == chosen,
        }
    };
    (0..finalists.len()).map(alternative).collect()
}

/// Whether to leave out set points on all of the rows. A family that the user names needs that only for
/// its report, where rows repeat.
pub fn needs_folds(folded: &FoldedRows, options: &Options) -> bool {
    let is_chosen = matches!(options.method, Method::Choose | Method::Monotone);
    folded.rows.len() <= FINAL_ROWS && (is_chosen || folded.set_points.have_repeats())
}
