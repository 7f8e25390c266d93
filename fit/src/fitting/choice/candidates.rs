//! Which recipes are tried, and on how many rows.

use super::judging::{Scored, score, smallest_of_the_best, tolerance};
use super::variants::variants;
use crate::fitting::data::Transforms;
use crate::fitting::family::Family;
use crate::fitting::options::{Method, Options};
use crate::fitting::recipe::{FoldedRows, Recipe};
use crate::model::basis::{Basis, KNOT_COUNTS};
use crate::progress::{Meter, OnProgress, Stage};
use picogp::Transform;

/// The rows on which transforms are screened.
pub const SCREENING_ROWS: usize = 600;
/// The rows on which kernels are, as exact models.
const KERNEL_ROWS: usize = 150;
/// A higher degree follows the rows no better than a kernel, and is wild just outside them.
const HIGHEST_DEGREE: usize = 8;
/// A search stops after this many degrees in a row that gain nothing. An odd curve gains at every second.
const MOST_IDLE_DEGREES: usize = 3;
/// A curve that is free to bend needs this many set points for its validation to mean anything.
const LEAST_FOR_A_FREE_CURVE: usize = 5;
/// A spline has at most this many knots for each set point, which lets it pass through any that rise.
const KNOTS_FOR_A_SET_POINT: usize = 4;
const KERNELS: [&str; 3] = ["linear + se", "linear + matern52", "linear + matern32"];

/// The best of each family and size, scored on all of the rows.
pub fn finalists(folded: &FoldedRows, options: &Options, on_progress: OnProgress) -> Vec<Scored> {
    let (is_monotone, set_points) = (options.method == Method::Monotone, folded.set_points.count);
    if folded.folds.is_none() {
        return Vec::new();
    }
    let sample = (folded.rows.len() > SCREENING_ROWS)
        .then(|| FoldedRows::new(folded.rows.sample(SCREENING_ROWS)));
    let screen = sample.as_ref().unwrap_or(folded);
    let variants = variants(&folded.rows);
    let mut meter = Meter::start(on_progress, Stage::Choosing, variants.len());
    let highest_degree = if is_monotone { 1 } else { HIGHEST_DEGREE };
    let mut scored = polynomials(screen, &variants, highest_degree, || meter.step());

    let bases = promising(&variants, &scored);
    // A fleet's units differ in their coefficients, so it has only polynomials.
    let may_bend_freely = folded.rows.group.is_none() && set_points >= LEAST_FOR_A_FREE_CURVE;
    if folded.rows.inputs.len() == 1 && (is_monotone || may_bend_freely) {
        let knots =
            KNOT_COUNTS.into_iter().filter(|&knots| knots <= KNOTS_FOR_A_SET_POINT * set_points);
        scored
            .extend(knots.filter_map(|knots| best_of(screen, &bases, &Family::Monotone { knots })));
    }
    if sample.is_some() {
        let mut meter = Meter::start(on_progress, Stage::Choosing, scored.len());
        let recipes: Vec<_> = scored.drain(..).map(|one| one.candidate.recipe).collect();
        scored.extend(
            recipes
                .iter()
                .inspect(|_| meter.step())
                .filter_map(|recipe| score(recipe, folded, &mut |_| {})),
        );
    }
    if !is_monotone && may_bend_freely {
        let to_beat = scored.iter().map(|one| one.error).fold(f64::INFINITY, f64::min);
        scored.extend(kernels(folded, &bases, options.points, to_beat, on_progress));
        scored.extend(without_trend(folded, &scored, options.points, on_progress));
    }
    scored
}

/// With several inputs, a sparse model can place its points better without a trend. It then falls back to
/// the mean beyond the data, so it is a finalist only if it is clearly the best.
fn without_trend(
    folded: &FoldedRows,
    others: &[Scored],
    points: usize,
    on_progress: OnProgress,
) -> Option<Scored> {
    let rows = folded.rows.len();
    if folded.rows.inputs.len() == 1 || rows <= SCREENING_ROWS.max(points) {
        return None;
    }
    let best = others.iter().min_by(|a, b| a.error.total_cmp(&b.error))?;
    let family = Family::Kernel { formula: "se".parse().ok()?, has_trend: false, points };
    let plain = score(&Recipe { family, ..best.candidate.recipe.clone() }, folded, on_progress)?;
    // Half a standard error, since both are scored on the same rows.
    (plain.error * tolerance(rows).sqrt() < best.error).then_some(plain)
}

/// For each degree, the best of the transforms.
pub fn polynomials(
    folded: &FoldedRows,
    variants: &[Transforms],
    highest_degree: usize,
    mut on_variant: impl FnMut(),
) -> Vec<Scored> {
    let inputs = folded.rows.inputs.len();
    // Every turn of the validation must still determine it. A fleet's turns leave out units instead.
    let spare_set_points =
        folded.set_points.count.saturating_sub(if folded.rows.group.is_some() { 1 } else { 2 });
    let highest = highest_degree.min(Basis::highest_degree(inputs)).min(spare_set_points);
    let mut by_degree: Vec<Vec<Scored>> = (0..highest).map(|_| Vec::new()).collect();
    let (mut best_error, mut best_degree) = (f64::INFINITY, highest);
    for transforms in variants {
        // A fleet is dear to fit, and a transform that needs a higher degree than the best so far will not win.
        let highest =
            if folded.rows.group.is_some() { highest.min(best_degree + 1) } else { highest };
        let (mut least, mut idle) = (f64::INFINITY, 0);
        for degree in 1..=highest {
            let family = Family::Polynomial { degree, within_levels: true };
            let scored =
                score(&Recipe { transforms: transforms.clone(), family }, folded, &mut |_| {});
            let error = scored.as_ref().map_or(f64::INFINITY, |scored| scored.error);
            by_degree[degree - 1].extend(scored);
            (least, idle) = if error < least { (error, 0) } else { (least, idle + 1) };
            if error * tolerance(folded.rows.len()) < best_error {
                (best_error, best_degree) = (error, degree);
            }
            if idle == MOST_IDLE_DEGREES {
                break;
            }
        }
        on_variant();
    }
    by_degree.into_iter().filter_map(pick).collect()
}

fn pick(mut scored: Vec<Scored>) -> Option<Scored> {
    smallest_of_the_best(&scored).map(|index| scored.swap_remove(index))
}

fn best_of(folded: &FoldedRows, variants: &[Transforms], family: &Family) -> Option<Scored> {
    let recipe =
        |transforms: &Transforms| Recipe { transforms: transforms.clone(), family: family.clone() };
    pick(
        variants
            .iter()
            .filter_map(|transforms| score(&recipe(transforms), folded, &mut |_| {}))
            .collect(),
    )
}

/// The transforms for the dearer families: the user's, and those that suited a polynomial best. If those
/// are the same, the logarithm of a lone input is tried too.
fn promising(variants: &[Transforms], polynomials: &[Scored]) -> Vec<Transforms> {
    let given = &variants[0];
    let best = smallest_of_the_best(polynomials)
        .map(|index| &polynomials[index].candidate.recipe.transforms);
    let logarithm = || {
        variants.iter().find(|variant| variant.inputs == [Some(Transform::Ln)] && *variant != given)
    };
    [Some(given), best.filter(|&best| best != given).or_else(logarithm)]
        .into_iter()
        .flatten()
        .cloned()
        .collect()
}

/// Each kernel as an exact model if the rows are few enough, and otherwise the best as a sparse one.
fn kernels(
    folded: &FoldedRows,
    variants: &[Transforms],
    points: usize,
    to_beat: f64,
    on_progress: OnProgress,
) -> Vec<Scored> {
    let rows = folded.rows.len();
    let sample =
        (rows > KERNEL_ROWS.max(points)).then(|| FoldedRows::new(folded.rows.sample(KERNEL_ROWS)));
    let mut meter = Meter::start(on_progress, Stage::Choosing, KERNELS.len());
    let (mut variants, mut exact) = (variants.to_vec(), Vec::new());
    for formula in KERNELS.into_iter().filter_map(|text| text.parse().ok()) {
        let family = Family::Kernel { formula, has_trend: true, points: KERNEL_ROWS.max(points) };
        if let Some(best) = best_of(sample.as_ref().unwrap_or(folded), &variants, &family) {
            // The transforms that suit one kernel suit the others.
            variants = vec![best.candidate.recipe.transforms.clone()];
            exact.push(best);
        }
        meter.step();
    }
    if rows <= points {
        return exact;
    }
    // The smoothest kernel that is as good needs the fewest points.
    let least = exact.iter().map(|one| one.error).fold(f64::INFINITY, f64::min);
    let best =
        exact.into_iter().find(|one| one.error <= least * tolerance(one.candidate.data.len()));
    // A sparse model is no better than an exact one of the same rows, and takes much longer to build.
    let can_win = |best: &Scored| sample.is_some() || best.error * tolerance(rows) < to_beat;
    let sparse = best.filter(can_win).and_then(|best| {
        let Recipe { transforms, family: Family::Kernel { formula, has_trend, .. } } =
            best.candidate.recipe
        else {
            return None;
        };
        score(
            &Recipe { transforms, family: Family::Kernel { formula, has_trend, points } },
            folded,
            on_progress,
        )
    });
    Vec::from_iter(sparse)
}
