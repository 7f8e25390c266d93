//! A Gaussian process, for a surface of several inputs that is too intricate for the average's polynomials.

use super::average::{Average, STRETCHES};
use super::data::{Data, NoiseKind};
use super::family::Family;
use super::folds::Folds;
use super::named::Named;
use super::recipe::{Candidate, FoldedRows, Recipe};
use super::rows::Rows;
use super::transforms::Transforms;
use super::uneven_noise;
use crate::model::Description;
use crate::notice::{BadRow, Fault};
use crate::progress::OnProgress;
use crate::sample::fair_sample;
use crate::statistics::{correlation, leverage, root_mean_square};

/// With fewer set points, a kernel's error on those left out is mostly luck.
const LEAST_SET_POINTS: usize = 40;
/// The rows on which kernels are first tried as exact models, and those on which the winner is judged.
const SCOUTING_ROWS: usize = 150;
const JUDGED_ROWS: usize = 20_000;
/// The most rows that a kernel learns. They leave 64 points uncertain by under 3% of the noise, so more
/// would only take time.
const MOST_LEARNT: usize = 100_000;
/// From this many rows on, a sparse model gains on a polynomial whatever a small sample said.
const MANY_ROWS: usize = 2000;
/// To count as lower, an error must be lower by a share of this over √rows, which is about one
/// standard error of an RMSE.
const MARGIN_FOR_ONE_ROW: f64 = 0.7;
/// In a log, the kernel's error must be this many times lower than the average's. Only a few stretches of the log judge
/// the kernel, and its lengthscales were tuned on them.
const MARGIN_IN_A_LOG: f64 = 2.5;
/// The most rows whose errors are compared with those of their nearest neighbours.
const PAIRS: usize = 4000;
/// Neighbours' errors that correlate by fewer standard errors than this are noise, which no other model could follow.
const STANDARD_ERRORS: f64 = 2.5;
/// A row that the average took for bad is good if the kernel misses it by fewer deviations than this.
const BELIEVED: f64 = 5.0;
/// The same, where the kernel's own doubt is larger than the noise.
const BELIEVED_IF_VAGUE: f64 = 3.0;
/// The kernels that are tried. The smoothest comes first, since it needs the fewest points.
const KERNELS: [&str; 2] = ["linear + se", "linear + matern52"];

/// The factor by which one error must be below another to be really lower.
pub fn margin(rows: usize) -> f64 {
    1.0 + (MARGIN_FOR_ONE_ROW / (rows as f64).sqrt()).min(0.2)
}

/// Returns a kernel's fit, if its error on rows that it has not learnt is clearly below that of the
/// `average`'s `model`. Also returns the good rows, which include any `bad_rows` that the kernel explains.
pub fn challenge<'a>(
    rows: &Rows<'a>,
    bad_rows: &[BadRow],
    average: &Average,
    model: &Description,
    points: usize,
    on_progress: OnProgress,
) -> Option<(Named<'a>, Rows<'a>)> {
    if rows.inputs.len() == 1 || rows.circle.is_some() || average.readings() < LEAST_SET_POINTS {
        return None;
    }
    let folded = |most: usize| {
        let mut folded = FoldedRows::new(rows.sample(most));
        if average.is_a_log() {
            folded.folds = Some(Folds::of_stretches(folded.rows.len(), STRETCHES));
        }
        folded
    };
    let transforms = Transforms {
        inputs: model.inputs.iter().map(|it| it.warp()).collect(),
        target: model.target.warp(),
    };
    let is_raw =
        model.raw_noise.is_some() || rows.noise.is_some() || model.target.transform.is_none();
    let noise = if is_raw { NoiseKind::Raw } else { NoiseKind::Transformed };
    let mut scored = |kernel: &'static str, points, folded: &FoldedRows| {
        let family =
            Family::Kernel { formula: kernel.parse().ok()?, has_trend: kernel != "se", points };
        let recipe = Recipe { transforms: transforms.clone(), noise, family };
        let candidate = recipe.fit(folded, on_progress).ok()?;
        let error = candidate.rmse(&candidate.fitted.held_out);
        error.is_finite().then_some((error, kernel, candidate))
    };
    let (judged, predictor) = (folded(JUDGED_ROWS), model.predictor().ok()?);
    let miss = |&index: &usize| {
        let it = predictor.predict(&rows.inputs_at(index));
        let miss = it.mean - rows.target.values[index];
        (miss, miss / (1.0 - leverage(it.std_dev, it.noise())))
    };
    let (misses, as_if_left_out): (Vec<_>, Vec<_>) = judged.rows.indices.iter().map(miss).unzip();
    if rows.len() >= MANY_ROWS && !do_neighbours_agree(&judged.rows, model, &misses) {
        return None;
    }
    // If these rows' noise happens to be small, the kernel must not get the credit. But a log's rows flatter any curve.
    let most = if average.is_a_log() {
        f64::INFINITY
    } else {
        root_mean_square(as_if_left_out.into_iter())
    };
    // Of a large table the average has learnt only a sample, so its measured error may be the larger.
    let own_error =
        average.expected_error(model).ok()?.min(most).max(root_mean_square(misses.into_iter()));
    let to_beat = own_error / if average.is_a_log() { MARGIN_IN_A_LOG } else { margin(rows.len()) };

    let scouted = folded(SCOUTING_ROWS.max(points));
    let scouts = Vec::from_iter(
        KERNELS.into_iter().filter_map(|kernel| scored(kernel, scouted.rows.len(), &scouted)),
    );
    let least = scouts.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
    let (error, kernel, _) =
        scouts.into_iter().find(|it| it.0 <= least * margin(scouted.rows.len()))?;
    // A fit to a sample has a higher error than a fit to all the rows would have.
    let hope = libm::pow(rows.len() as f64 / scouted.rows.len() as f64, 0.15);
    if error > to_beat * hope && rows.len() < MANY_ROWS {
        return None;
    }
    // Without a trend, a sparse model can place its points better.
    let kernels = [Some(kernel), (rows.len() >= MANY_ROWS).then_some("se")].into_iter().flatten();
    let finalists = kernels.filter_map(|kernel| scored(kernel, points, &judged));
    let (_, _, mut candidate) =
        finalists.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < to_beat)?;
    let shortfall = shortfall(&candidate);
    let rows = with_those_believed(rows, bad_rows, &candidate.model)?;
    let mut folded = FoldedRows { folds: None, ..judged };
    if folded.rows.len() < rows.len() {
        folded = FoldedRows::without_folds(rows.sample(MOST_LEARNT));
        let Candidate { recipe, data: sampled, fitted, .. } = &candidate;
        let data = Data::new(&folded.rows, &recipe.transforms, recipe.noise, 1.0);
        // What was tuned on the sample still holds, unless a column has got another scale.
        let scales = |data: &Data| {
            Vec::from_iter(data.inputs.iter().chain([&data.target]).map(|it| it.scale))
        };
        let tuned =
            (sampled.len() >= JUDGED_ROWS && scales(sampled) == scales(&data)).then_some(fitted);
        candidate = recipe.fit_to(data, &folded, tuned, on_progress).ok()?;
    }
    candidate = uneven_noise::refit(candidate, &folded, on_progress).ok()?;
    candidate.model.scale_noise(shortfall);
    // The report judges the band by these predictions, so their noise grows as the model's does.
    let scored = candidate.fitted.left_out.iter_mut().chain(&mut candidate.fitted.held_out);
    scored.flatten().for_each(|prediction| prediction.noise_variance *= shortfall * shortfall);
    candidate.model.rows = rows.len();
    Some((Named { folded, candidate, has_plain_errors: !average.is_a_log() }, rows))
}

/// Whether the `misses` of the `rows` are like those of their nearest neighbours.
fn do_neighbours_agree(rows: &Rows, model: &Description, misses: &[f64]) -> bool {
    let scaled = |&index: &usize| model.scaled_inputs(&rows.inputs_at(index));
    let points = Vec::from_iter(rows.indices.iter().map(scaled));
    let with_its_neighbour = |own: usize| {
        let distance = |other: usize| {
            points[own].iter().zip(&points[other]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
        };
        let others = (0..points.len()).filter(|&other| other != own).map(|it| (distance(it), it));
        let nearest = others.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(own, |(_, it)| it);
        (misses[own], misses[nearest])
    };
    let (own, others): (Vec<_>, Vec<_>) =
        fair_sample(rows.len(), PAIRS).map(with_its_neighbour).unzip();
    correlation(&own, &others) > STANDARD_ERRORS / (own.len() as f64).sqrt()
}

fn with_those_believed<'a>(
    rows: &Rows<'a>,
    bad_rows: &[BadRow],
    model: &Description,
) -> Option<Rows<'a>> {
    let predictor = model.predictor().ok()?;
    let is_believed = |bad: &&BadRow| {
        let prediction = predictor.predict(&rows.inputs_at(bad.row));
        let error = (prediction.mean - rows.target.values[bad.row]).abs();
        let is_sure = 2.0 * prediction.std_dev.powi(2) < prediction.observed_std_dev.powi(2);
        // A vague kernel would excuse any wrong input, but a wrong target only if it is nearly right.
        let is_of_the_target = matches!(bad.fault, Fault::OffTheCurve { .. });
        let limit = if is_sure { BELIEVED } else { BELIEVED_IF_VAGUE };
        (is_sure || is_of_the_target) && error < limit * prediction.observed_std_dev
    };
    let mut indices = rows.indices.clone();
    indices.extend(bad_rows.iter().filter(is_believed).map(|bad| bad.row));
    indices.sort_unstable();
    Some(rows.with_indices(indices))
}

/// The factor by which the noise must grow for the band to hold the rows that were left out.
fn shortfall(Candidate { data, fitted, .. }: &Candidate) -> f64 {
    let each = || data.residuals(&fitted.held_out);
    let squares: f64 = each().map(|it| it.error().powi(2) - it.prediction.variance).sum();
    (squares / each().map(|it| it.prediction.noise_variance).sum::<f64>()).max(1.0).sqrt()
}
