//! Putting several targets on one factor, where that saves flash and costs no accuracy.
//!
//! One target leads. The others take its family, its hyperparameters and its noise, and each is scaled so that
//! this noise is its own.

use super::choice::tolerance;
use super::data::{Data, Transforms};
use super::family::Family;
use super::recipe::{Candidate, FoldedRows, Recipe};
use super::robust::Outcome;
use crate::export::flash_bytes;
use crate::statistics::root_mean_square;

/// A follower's error may always be this many times that of its own model.
const LEAST_TOLERANCE: f64 = 1.1;

/// Replaces the outcomes' models by ones that share a factor, if there are such.
pub fn share(outcomes: &mut [Outcome]) {
    let size = |models: &[&_]| flash_bytes(models, false);
    let apart = size(&Vec::from_iter(outcomes.iter().map(|outcome| &outcome.candidate.model)));
    let together = |leader: usize| size(&vec![&outcomes[leader].candidate.model; outcomes.len()]);
    let mut leaders: Vec<_> =
        (0..outcomes.len()).map(|leader| (together(leader), leader)).collect();
    leaders.retain(|&(size, _)| size < apart);
    leaders.sort();
    let followers_of = |(_, leader): (usize, usize)| {
        let others = (0..outcomes.len()).filter(|&other| other != leader);
        others
            .map(|other| Some((other, follow(&outcomes[leader], &outcomes[other])?)))
            .collect::<Option<Vec<_>>>()
    };
    for (index, follower) in leaders.into_iter().find_map(followers_of).into_iter().flatten() {
        // The runners-up were compared with the target's own model, which the follower replaces.
        (outcomes[index].candidate, outcomes[index].alternatives) = (follower, Vec::new());
    }
}

/// The target of `own` on the leader's factor, unless it cannot be or is worse there.
fn follow(leader: &Outcome, own: &Outcome) -> Option<Candidate> {
    let (leading, folded) = (&leader.candidate, &own.folded);
    // These factors depend on the target.
    if matches!(leading.recipe.family, Family::Monotone { .. }) || folded.rows.group.is_some() {
        return None;
    }
    let inputs = leading.recipe.transforms.inputs.clone();
    let recipe = Recipe {
        transforms: Transforms { inputs, ..own.candidate.recipe.transforms },
        family: leading.recipe.family.clone(),
    };
    let fit = |folded: &FoldedRows, target_factor| {
        let data = Data::new(&folded.rows, &recipe.transforms, target_factor);
        recipe.fit_to(data, folded, Some(&leading.fitted), &mut |_| {}).ok()
    };
    let follower = fit(folded, noise_ratio(&fit(folded, 1.0)?))?;
    let is_as_good = error(&follower)
        <= error(&own.candidate) * tolerance(folded.rows.len()).max(LEAST_TOLERANCE);
    (is_as_good && follower.model.shares_factor_with(&leading.model)).then_some(follower)
}

/// How many times larger a follower's noise is than the one that it was given.
fn noise_ratio(follower: &Candidate) -> f64 {
    let Candidate { data, fitted, model, .. } = follower;
    let from_residuals = || Some(fitted.residual_squares? / model.degrees_of_freedom?);
    match data.known_noise.or_else(from_residuals) {
        Some(variance) => (variance / fitted.noise_variance).sqrt(),
        None => root_mean_square(fitted.left_out.iter().zip(data.targets()).filter_map(
            |(prediction, y)| Some((y - (*prediction)?.mean) / (*prediction)?.observed_std_dev()),
        )),
    }
}

fn error(candidate: &Candidate) -> f64 {
    let fitted = &candidate.fitted;
    candidate.weighted_error(if fitted.held_out.is_empty() {
        &fitted.left_out
    } else {
        &fitted.held_out
    })
}
