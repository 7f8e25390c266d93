//! The transforms that are worth trying.

use crate::fitting::Series;
use crate::fitting::data::{NoiseKind, Transforms};
use crate::fitting::rows::Rows;
use crate::model::extent;
use picogp::Transform::{self, Ln, Reciprocal, Sqrt};

/// Over a narrower range than this factor, a transform is all but a straight line.
const LEAST_SPAN: f64 = 1.2;

/// Set points are a decade apart at most. A wider step up from the lowest target starts from a zero.
const WIDEST_STEP: f64 = 15.0;

/// The user's own come first.
pub fn variants(rows: &Rows) -> Vec<Transforms> {
    let given = Transforms::given(rows);
    let mut for_inputs = vec![given.inputs.clone()];
    // With several inputs: each logarithm alone, and all of them.
    let kinds: &[_] = if rows.inputs.len() == 1 { &[Ln, Sqrt, Reciprocal] } else { &[Ln] };
    let mut all = given.inputs.clone();
    for (index, input) in rows.inputs.iter().enumerate() {
        for transform in usable(rows, input, kinds) {
            let mut one = given.inputs.clone();
            (one[index], all[index]) = (Some(transform), Some(transform));
            for_inputs.push(one);
        }
    }
    if !for_inputs.contains(&all) {
        for_inputs.push(all);
    }
    // A fitted root could dip below zero, where it means nothing.
    let is_open = !starts_at_zero(rows);
    let kinds: Vec<_> = kinds.iter().copied().filter(|&kind| is_open && kind != Sqrt).collect();
    let for_target =
        [given.target].into_iter().chain(usable(rows, &rows.target, &kinds).into_iter().map(Some));
    let pairs = for_target.flat_map(|target| {
        for_inputs.iter().map(move |inputs| Transforms {
            inputs: inputs.clone(),
            target,
            noise: NoiseKind::Raw,
        })
    });
    pairs.flat_map(|transforms| with_each_noise(rows, transforms)).collect()
}

/// A transformed target's noise may be constant after the transform or before it. A known one is raw.
pub fn with_each_noise(rows: &Rows, transforms: Transforms) -> Vec<Transforms> {
    let transformed = Transforms { noise: NoiseKind::Transformed, ..transforms.clone() };
    let is_open = transforms.target.is_some() && rows.noise.is_none();
    is_open.then_some(transformed).into_iter().chain([transforms]).collect()
}

/// Whether the lowest targets are zeros that noise made positive. Their logarithms would be arbitrary.
fn starts_at_zero(rows: &Rows) -> bool {
    let mut targets: Vec<_> = rows.values(&rows.target).collect();
    targets.sort_by(f64::total_cmp);
    targets.windows(2).any(|pair| pair[1] > WIDEST_STEP * pair[0])
}

fn usable<'a>(rows: &Rows<'a>, series: &Series<'a>, kinds: &[Transform]) -> Vec<Transform> {
    let (min, max) = extent(rows.values(series));
    let is_usable = |kind: &Transform| {
        series.transform.is_none() && kind.apply(min).is_finite() && max > LEAST_SPAN * min
    };
    kinds.iter().copied().filter(is_usable).collect()
}
