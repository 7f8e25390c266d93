//! A plot of the curve along the input that matters most. Any other inputs are held at their medians, and each reading
//! is adjusted for their effect.

use super::MOST_DOTS;
use super::figure::{Figure, Panel, Scale};
use crate::error::Result;
use crate::model::{Column, Description, Prediction};
use crate::sample::fair_sample;
use crate::statistics::{extent, median, sort_by_number};
use crate::text::rounded;
use picogp::Transform;

const CURVE_STEPS: usize = 1000;

pub fn along_an_input(
    model: &Description,
    rows: &[&[f64]],
    is_left_out: &dyn Fn(usize) -> bool,
) -> Result<Figure> {
    let (predictor, target, inputs) = (model.predictor()?, &model.target, model.inputs.len());
    let angle = model.inputs.iter().position(|input| input.full_turn().is_some());
    let main = angle.unwrap_or_else(|| predictor.inputs_by_effect()[0]);
    let input = &model.inputs[main];
    let (bad, good): (Vec<_>, Vec<_>) = (0..rows.len()).partition(|&index| is_left_out(index));
    let good = Vec::from_iter(
        fair_sample(good.len(), MOST_DOTS)
            .map(|it| good[it])
            .filter(|&it| input.accepts(rows[it][main])),
    );

    let held =
        Vec::from_iter((0..inputs).map(|own| median(good.iter().map(|&index| rows[index][own]))));
    let at = |x: f64| {
        predictor.predict(&Vec::from_iter(
            (0..inputs).map(|own| if own == main { x } else { held[own] }),
        ))
    };
    let across = |index: usize| input.within_a_turn(rows[index][main]);
    let residual = |index: usize| {
        target.difference(rows[index][inputs], predictor.predict(&rows[index][..inputs]).mean)
    };
    let reading = |index: usize| {
        if inputs == 1 { rows[index][1] } else { at(across(index)).mean + residual(index) }
    };
    let marks = |height: &dyn Fn(usize) -> f64| {
        [&good, &bad].map(|indices| {
            Vec::from_iter(indices.iter().map(|&index| ([across(index), height(index)], index)))
        })
    };

    let (min, max) = extent(good.iter().map(|&index| across(index)).chain([input.min, input.max]));
    let axis = Column { min, max, ..input.clone() };
    let steps = (0..=CURVE_STEPS).map(|step| axis.at(step as f64 / CURVE_STEPS as f64));
    let curve =
        Vec::from_iter(steps.map(|x| (x, at(x))).filter(|(_, it)| (it.high - it.low).is_finite()));
    let [mut dots, crosses] = marks(&reading);
    dots.retain(|([_, height], _)| height.is_finite());
    let line = curve.iter().map(|(x, it)| [*x, it.mean]).collect();
    let band = curve.iter().map(|(x, it)| [*x, it.low, it.high]).collect();
    let around_zero = |(x, it): &(f64, Prediction)| [*x, it.low - it.mean, it.high - it.mean];
    // With other inputs, each row has a band of its own.
    let at_a_row = |&([x, _], index): &([f64; 2], usize)| {
        around_zero(&(x, predictor.predict(&rows[index][..inputs])))
    };
    let mut of_residuals: Vec<_> = if inputs == 1 {
        curve.iter().map(around_zero).collect()
    } else {
        dots.iter().map(at_a_row).collect()
    };
    sort_by_number(&mut of_residuals, |it| it[0]);

    let others = (0..inputs)
        .filter(|&own| own != main)
        .map(|own| format!("{} = {}", model.inputs[own].in_words(), rounded(held[own])));
    let up = match inputs {
        1 => target.in_words(),
        2 | 3 => format!("{} at {}", target.in_words(), Vec::from_iter(others).join(", ")),
        _ => format!("{} at the other inputs' medians", target.in_words()),
    };
    Ok(Figure {
        title: model.summary(),
        across: input.in_words(),
        across_scale: scale_of(input),
        dots_label: if inputs == 1 { "measured" } else { "measured, and adjusted" }.into(),
        line_label: "mean",
        panels: vec![
            Panel { up, up_scale: scale_of(target), dots, crosses, line, band },
            Panel::of_residuals(marks(&residual), of_residuals),
        ],
    })
}

fn scale_of(column: &Column) -> Scale {
    if column.transform == Some(Transform::Ln) { Scale::Logarithmic } else { Scale::Linear }
}
