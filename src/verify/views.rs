//! The law at the heart of the library: one model, seen two ways.

use super::{Law, Violation, compare};
use crate::features::FeatureMap;
use crate::gaussian::WeightPrior;
use crate::input::{IntoInput, entries};
use crate::kernel::FromFeatures;
use crate::model::exact::Gp;
use crate::model::linear::doubt_beyond;
use crate::model::{Joint, LinearModel, Model, Noise};
use crate::scalar::{Real, real};
use nalgebra::SVector;

/// Checks that the [`LinearModel`] of this map and prior, and the [`Gp`] of their
/// [kernel](FromFeatures), agree after these readings: on the likelihood, and on the joint
/// prediction at the queries.
///
/// The tolerance grows with the ratio of the prior variance to the noise, as the kernel view's
/// rounding does, up to 5% of a predictive variance.
///
/// # Errors
/// [`Law::ViewsAgree`], also if either view refuses the readings.
pub fn views_agree<T: Real, M, const F: usize, const N: usize, const Q: usize>(
    map: &M,
    prior: &WeightPrior<T, F>,
    noise: Noise<T>,
    readings: &[(impl IntoInput<M::Input>, T); N],
    queries: &[impl IntoInput<M::Input>; Q],
) -> Result<(), Violation>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>> + Clone,
{
    let readings = readings.map(|(x, y)| (x.into_input(), y));
    let queries = queries.map(IntoInput::into_input);
    views_agree_on::<T, M, F, N, Q>(map, prior, noise, &readings, &queries)
}

/// Checks as [`views_agree`] does, on at most `N` readings.
pub(super) fn views_agree_on<T: Real, M, const F: usize, const N: usize, const Q: usize>(
    map: &M,
    prior: &WeightPrior<T, F>,
    noise: Noise<T>,
    readings: &[(M::Input, T)],
    queries: &[M::Input; Q],
) -> Result<(), Violation>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>> + Clone,
{
    let refused = |cause| Violation::refused(Law::ViewsAgree, cause);
    let noise = noise.checked().map_err(refused)?;
    let mut weight_view = LinearModel::new(map.clone(), *prior, noise);
    let mut kernel_view =
        Gp::<_, N>::new(FromFeatures::new(map.clone(), *prior).with_prior_mean(), noise);
    weight_view.observe_all(readings).map_err(refused)?;
    kernel_view.observe_all(readings).map_err(refused)?;
    let ours = weight_view.predict_joint_observed(queries).map_err(refused)?;
    let theirs = kernel_view.predict_joint_observed(queries).map_err(refused)?;

    let before = |x: &M::Input| prior.0.project(&mut { *entries(&map.features(x)) });
    let everywhere = || readings.iter().map(|(x, _)| x).chain(queries).map(before);
    // A large mean costs digits as a large variance does.
    let signal: T = everywhere().map(|p| p.variance + p.mean.abs() * noise.to_std_dev()).sum();
    let condition = T::ONE + signal / noise.to_variance();
    let tolerance = (condition * T::EPSILON * real(50.0)).at_most(real(0.05));
    // Targets far from the prior magnify every error.
    let likelihood = weight_view.log_marginal_likelihood();
    let surprise = T::ONE + likelihood.abs();

    let agree = |ours, theirs, tolerance| compare(Law::ViewsAgree, ours, theirs, tolerance);
    agree(likelihood, kernel_view.log_marginal_likelihood(), tolerance * surprise)?;
    let deviations = *entries(&ours.std_devs());
    // The kernel has only the features, so the map's doubt beyond them is added to the kernel view's covariance.
    let doubts = queries.map(|x| doubt_beyond(map, &weight_view.regression.weights, 0, &x));
    for (i, (&a, &b)) in entries(ours.mean()).iter().zip(entries(theirs.mean())).enumerate() {
        agree(a, b, tolerance * deviations[i] * surprise.sqrt())?;
        for (j, &other) in deviations.iter().enumerate() {
            let covariance = theirs.entry(i, j) + doubts[i] * doubts[j];
            agree(ours.entry(i, j), covariance, tolerance * deviations[i] * other)?;
        }
    }
    Ok(())
}
