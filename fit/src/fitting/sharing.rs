//! Makes the named models of several targets share one matrix factor, where that saves flash and costs no accuracy.
//!
//! One target leads. The others follow: they take its family, its hyperparameters and its noise, and each is scaled so
//! that its own noise equals the leader's.

use super::contender::margin;
use super::data::Data;
use super::family::Fitted;
use super::named::Named;
use super::outcome::{Curve, Outcome};
use super::recipe::{Candidate, FoldedRows, Recipe};
use super::transforms::Transforms;
use crate::export::flash_bytes;
use crate::statistics::root_mean_square;

/// A follower's error may always be this many times that of its own model.
const LEAST_TOLERANCE: f64 = 1.1;

/// Replaces the outcomes' models by models that share a factor, if any are smaller and as accurate.
pub fn share(outcomes: &mut [Outcome]) {
    let plain = outcomes.iter_mut().map(|outcome| match &mut outcome.curve {
        Curve::Named(named) if named.has_plain_errors && named.folded.rows.group.is_none() => {
            Some(&mut **named)
        }
        _ => None,
    });
    let Some(mut outcomes) = Option::<Vec<_>>::from_iter(plain) else { return };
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
            .map(|other| Some((other, follow(outcomes[leader], outcomes[other])?)))
            .collect::<Option<Vec<_>>>()
    };
    for (index, follower) in leaders.into_iter().find_map(followers_of).into_iter().flatten() {
        outcomes[index].candidate = follower;
    }
}

/// Fits the target of `own` on the leader's factor. Returns `None` if that is impossible or less accurate.
fn follow(leader: &Named, own: &Named) -> Option<Candidate> {
    let (leading, folded) = (&leader.candidate, &own.folded);
    let inputs = leading.recipe.transforms.inputs.clone();
    let recipe = Recipe {
        transforms: Transforms { inputs, ..own.candidate.recipe.transforms },
        noise: own.candidate.recipe.noise,
        family: leading.recipe.family.clone(),
    };
    let fit = |folded: &FoldedRows, target_factor| {
        let data = Data::new(&folded.rows, &recipe.transforms, recipe.noise, target_factor);
        recipe.fit_to(data, folded, Some(&leading.fitted), &mut |_| {}).ok()
    };
    let follower = fit(folded, noise_ratio(&fit(folded, 1.0)?))
        .filter(|_| own.candidate.model.noise_curve.is_none())?;
    let is_as_good =
        error(&follower) <= error(&own.candidate) * margin(folded.rows.len()).max(LEAST_TOLERANCE);
    (is_as_good && follower.model.shares_factor_with(&leading.model)).then_some(follower)
}

/// How many times larger a follower's real noise is than the noise that it took from the leader.
fn noise_ratio(follower: &Candidate) -> f64 {
    let Candidate { data, fitted, model, .. } = follower;
    let from_residuals = || Some(fitted.residual_squares? / model.degrees_of_freedom?);
    match data.known_noise.or_else(from_residuals) {
        Some(variance) => (variance / fitted.noise_variance).sqrt(),
        None => root_mean_square(data.residuals(&fitted.left_out).map(|it| it.std_devs())),
    }
}

fn error(candidate: &Candidate) -> f64 {
    let Fitted { left_out, held_out, .. } = &candidate.fitted;
    candidate.weighted_error(if held_out.is_empty() { left_out } else { held_out })
}
