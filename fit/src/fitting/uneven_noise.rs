//! Fits a noise that varies over the range, for a model that does not come from the average: a fleet's polynomial, or a
//! kernel that beat the average.

use super::average::{Law, Spot};
use super::data::{Data, NoiseKind};
use super::options::KnownNoise;
use super::recipe::{Candidate, FoldedRows};
use super::rows::Rows;
use crate::error::Result;
use crate::model::{Description, NoiseCurve};
use crate::progress::OnProgress;
use crate::statistics::sort_by_number;

/// The number of evenly spaced points at which the noise curve is stored.
const POINTS: usize = 13;

/// Repeats a `plain` fit under the noise law that its errors clearly follow. If they follow none, returns it unchanged.
pub fn refit(plain: Candidate, folded: &FoldedRows, on_progress: OnProgress) -> Result<Candidate> {
    let (rows, spot) = (&folded.rows, Spot::maker(&folded.rows));
    let spots = Vec::from_iter(
        rows.indices.iter().map(|&index| spot(&rows.inputs_at(index), rows.target.values[index])),
    );
    let (places, errors): (Vec<_>, Vec<_>) =
        plain.errors(&plain.fitted.left_out).map(|(place, error)| (&spots[place], error)).unzip();
    let law = Law::clearly_behind(&places, &errors);
    if law == Law::Constant || rows.noise.is_some() || plain.recipe.noise == NoiseKind::Transformed
    {
        return Ok(plain);
    }
    let mut sizes = vec![1.0; rows.target.values.len()];
    rows.indices.iter().zip(&spots).for_each(|(&index, spot)| sizes[index] = law.at(spot));
    let weighted = Rows { noise: Some(KnownNoise::PerRow(&sizes)), ..rows.clone() };
    let mut data = Data::new(&weighted, &plain.recipe.transforms, NoiseKind::Raw, 1.0);
    // The sizes are known only up to a factor, which the fit finds.
    let said = data.known_noise.take().unwrap_or(1.0);
    let mut candidate = plain.recipe.fit_to(data, folded, None, on_progress)?;
    let factor = (candidate.fitted.noise_variance / said).sqrt();
    candidate.model.noise_curve =
        Some(curve(&candidate.model, law, |x, y| factor * law.at(&spot(x, y))));
    Ok(candidate)
}

fn curve(model: &Description, law: Law, noise: impl Fn(&[f64], f64) -> f64) -> NoiseCurve {
    let input = if let Law::Tilted { input, .. } = law { Some(input) } else { None };
    let column = input.map_or(&model.target, |input| &model.inputs[input]);
    let (low, high) = column.scaled_range();
    // A noise that grows with the reading has its corner near zero.
    let zero =
        Some(column.scaled(0.0)).filter(|&zero| input.is_none() && low < zero && zero < high);
    let places =
        (0..POINTS).map(|step| low + (high - low) * step as f64 / (POINTS - 1) as f64).chain(zero);
    let point = |place: f64| {
        [
            f64::from(place as f32),
            noise(&vec![column.raw(place); model.inputs.len()], column.raw(place)),
        ]
    };
    let mut points = Vec::from_iter(places.map(point));
    sort_by_number(&mut points, |it| it[0]);
    points.dedup_by_key(|point| point[0]);
    NoiseCurve { input, points }
}
