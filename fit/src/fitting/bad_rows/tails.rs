//! How far the noise may reach, going by the tails that the good rows show.

use crate::statistics::robust_spread;
use statrs::distribution::{Continuous, ContinuousCDF, StudentsT};

/// Degrees of freedom of Student's t, each with its chance before any row is seen. The first is all but normal.
const LAWS: [(f64, f64); 4] = [(200.0, 0.4), (10.0, 0.3), (5.0, 0.2), (3.0, 0.1)];
/// More errors than this would not change which law wins.
const MOST_ERRORS: usize = 2000;
/// The scale of a law settles in so many steps.
const SCALE_STEPS: usize = 12;
/// No noise reaches further than this many deviations. A slipped decimal point nearly always does.
const FURTHEST: f64 = 40.0;

/// Returns the size of error that noise exceeds only with this `chance`, if the other errors have these `sizes`.
pub fn reach(sizes: &[f64], chance: f64) -> f64 {
    let every = sizes.len().div_ceil(MOST_ERRORS).max(1);
    let sizes = Vec::from_iter(sizes.iter().copied().filter(|it| it.is_finite()).step_by(every));
    let laws = Vec::from_iter(LAWS.iter().filter_map(|&(degrees, prior)| {
        let law = StudentsT::new(0.0, scale(&sizes, degrees), degrees).ok()?;
        Some((law, libm::log(prior) + sizes.iter().map(|&size| law.ln_pdf(size)).sum::<f64>()))
    }));
    let best = laws.iter().map(|law| law.1).fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = laws.iter().map(|law| libm::exp(law.1 - best)).sum();
    let is_within_chance = |size: &f64| {
        let tails =
            laws.iter().map(|(law, evidence)| libm::exp(evidence - best) * 2.0 * law.sf(*size));
        tails.sum::<f64>() > chance * total
    };
    (1..=FURTHEST as u32).map(f64::from).take_while(is_within_chance).last().unwrap_or(0.0)
}

/// Returns the likeliest scale of Student's t for these `sizes`, by the EM algorithm. A large error counts for less.
fn scale(sizes: &[f64], degrees: f64) -> f64 {
    (0..SCALE_STEPS).fold(robust_spread(sizes.iter().copied()), |scale, _| {
        let weighted =
            |size: &f64| (degrees + 1.0) * size * size / (degrees + (size / scale).powi(2));
        (sizes.iter().map(weighted).sum::<f64>() / sizes.len() as f64).sqrt()
    })
}
