//! Patterns in the residuals, of which the error bars assume that there are none.

use super::Residual;
use crate::fitting::recipe::{Candidate, FoldedRows};
use crate::notice::Notice;
use crate::statistics::{chance_of_ratio, mean, root_mean_square};

/// The noise is compared between this many parts of the range, each with as many rows.
const PARTS: usize = 4;
/// A noise that differs by less than this factor leaves the error bars useful.
const NOTABLE_RATIO: f64 = 2.5;
/// A pattern is real if chance gives it this rarely, in one of the many places that are looked at.
const CHANCE: f64 = 1e-4;
/// At this correlation, three successive rows tell no more than one.
const NOTABLE_CORRELATION: f64 = 0.5;
/// Chance moves a correlation by 1/√rows, and hardly ever by this many times that.
const STANDARD_ERRORS: f64 = 3.5;

/// The residuals in the order of one of the data's columns, with its values.
fn along(candidate: &Candidate, residuals: &[Residual], column: usize) -> Vec<(f64, Residual)> {
    let values: Vec<_> = candidate.data.column(column).collect();
    let mut sorted: Vec<_> =
        residuals.iter().map(|&residual| (values[residual.row], residual)).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    sorted
}

pub fn varying_noise(candidate: &Candidate, residuals: &[Residual]) -> Option<Notice> {
    let (data, len) = (&candidate.data, residuals.len() / PARTS);
    let targets: Vec<_> = data.targets().collect();
    let spread = |part: &&[(f64, Residual)]| {
        root_mean_square(part.iter().map(|(_, residual)| residual.std_devs))
    };
    let finding = |input: usize| {
        let sorted = along(candidate, residuals, input);
        let mut parts: Vec<_> = sorted.chunks_exact(len.max(1)).take(PARTS).collect();
        parts.sort_by(|a, b| spread(a).total_cmp(&spread(b)));
        let (quietest, noisiest) = (parts.first()?, parts.last()?);
        let ratio = spread(noisiest) / spread(quietest);
        let is_real = ratio > NOTABLE_RATIO
            && chance_of_ratio(ratio * ratio, len as f64, Some(len as f64)) < CHANCE;
        let [quietest, noisiest] = [quietest, noisiest].map(|part| {
            let raw_error = |(_, residual): &(f64, Residual)| {
                residual.error * data.target.stretch(data.target.raw(targets[residual.row]))
            };
            [
                data.inputs[input].raw(part[part.len() / 2].0),
                root_mean_square(part.iter().map(raw_error)),
            ]
        });
        is_real.then(|| {
            (
                ratio,
                Notice::NoiseVaries { column: data.inputs[input].name.clone(), quietest, noisiest },
            )
        })
    };
    let findings = (0..data.inputs.len()).filter_map(finding);
    findings.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, notice)| notice)
}

pub fn streaks(
    folded: &FoldedRows,
    candidate: &Candidate,
    residuals: &[Residual],
) -> Option<Notice> {
    let least = NOTABLE_CORRELATION.max(STANDARD_ERRORS / (residuals.len() as f64).sqrt());
    let notable = |sequence: Vec<f64>| {
        let products = mean(sequence.windows(2).map(|pair| pair[0] * pair[1]));
        Some(products / mean(sequence.iter().map(|value| value * value)))
            .filter(|&correlation| correlation > least)
    };
    let in_file = notable(residuals.iter().map(|residual| residual.std_devs).collect());
    let along_input = |(index, input): (usize, &crate::fitting::Series)| {
        // Repeats stay in the order of the file, so they would show its streaks again.
        let is_spread = 2 * folded.set_points.levels[index].len() > folded.rows.len();
        let sorted =
            along(candidate, residuals, index).into_iter().map(|(_, residual)| residual.std_devs);
        let correlation = notable(sorted.collect()).filter(|_| is_spread || in_file.is_none())?;
        Some(Notice::Streaks { input: Some(input.name.into()), correlation })
    };
    let along_an_input = folded.rows.inputs.iter().enumerate().find_map(along_input);
    along_an_input.or(in_file.map(|correlation| Notice::Streaks { input: None, correlation }))
}
