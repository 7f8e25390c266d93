//! Fits a polynomial or a kernel that the user named. The average supplies only the structure of the errors.

use super::average::Average;
use super::data::NoiseKind;
use super::family::Family;
use super::options::KnownNoise;
use super::recipe::{Candidate, FoldedRows, Recipe};
use super::rows::Rows;
use crate::error::Result;
use crate::progress::OnProgress;

/// Beyond this many rows, set points are not left out for the report.
const MOST_FOLDED: usize = 20_000;

/// A recipe, fitted to some rows.
pub struct Named<'a> {
    pub folded: FoldedRows<'a>,
    pub candidate: Candidate,
    /// Whether its errors are taken to be independent and even, so that leaving out single rows tests it fairly.
    pub has_plain_errors: bool,
}

pub fn fit<'a>(
    rows: &Rows<'a>,
    family: Family,
    errors: Option<&Average>,
    on_progress: OnProgress,
) -> Result<Named<'a>> {
    let mut folded = FoldedRows::new(rows.clone());
    if rows.len() > MOST_FOLDED || !folded.set_points.have_repeats() {
        folded.folds = None;
    }
    let recipe = Recipe::given(rows, family);
    if let Some(average) = errors.filter(|average| average.has_structure()) {
        let candidate = with_structure(&recipe, rows, average, on_progress)?;
        return Ok(Named { folded, candidate, has_plain_errors: false });
    }
    // A transformed target's noise may be constant after the transform or before it. A known one is raw.
    let mut candidate = recipe.fit(&folded, on_progress);
    if rows.target.transform.is_some() && rows.noise.is_none() {
        let error = |fit: &Candidate| fit.weighted_error(&fit.fitted.left_out);
        let other = Recipe { noise: NoiseKind::Transformed, ..recipe }.fit(&folded, on_progress);
        candidate = match (candidate, other) {
            (Ok(raw), Ok(other)) if error(&raw) < error(&other) => Ok(raw),
            (raw, other) => other.or(raw),
        };
    }
    let mut candidate = candidate?;
    if let (Some(average), Some(KnownNoise::PerRow(_))) = (errors, rows.noise) {
        average.lend_noise(&mut candidate.model);
    }
    Ok(Named { folded, candidate, has_plain_errors: true })
}

/// Fits rows whose errors have a structure. Each row gets a noise that makes it count for no more than it tells.
fn with_structure(
    recipe: &Recipe,
    rows: &Rows,
    average: &Average,
    on_progress: OnProgress,
) -> Result<Candidate> {
    let (effective, mut noises) = (average.effective_noise(), vec![1.0; rows.target.values.len()]);
    for &index in &rows.indices {
        let own = rows.noise.map_or(0.0, |_| rows.noise_at(index));
        noises[index] = effective(&rows.inputs_at(index)).max(own);
    }
    let weighted = Rows { noise: Some(KnownNoise::PerRow(&noises)), ..rows.clone() };
    let mut candidate = recipe.fit(&FoldedRows::without_folds(weighted), on_progress)?;
    average.lend_noise(&mut candidate.model);
    Ok(candidate)
}
