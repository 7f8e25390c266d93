//! `picogp plot`.

mod axis;
mod figure;

use crate::arguments::Plot;
use crate::model_file;
use crate::output::{Output, warn};
use crate::queries::read_columns;
use anyhow::{Result, ensure};
use figure::Figure;
use picogp_fit::{Estimate, Model, extent, fair_sample};

/// More dots would only make the file large.
const MOST_DOTS: usize = 4000;
const CURVE_STEPS: usize = 1000;

pub fn run(arguments: &Plot) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.model, &arguments.data])?;
    let model = model_file::load(&arguments.model)?;
    let columns = model.inputs().iter().chain([model.target()]);
    let table = read_columns(&model, &arguments.data, columns, &arguments.dialect)?;
    table.gaps().for_each(|(_, lines)| warn(format_args!("skipped {lines}")));
    let rows: Vec<_> = table.complete().collect();
    ensure!(!rows.is_empty(), "{}: there is no complete row to plot", arguments.data.display());

    let predictor = model.predictor()?;
    let predict = |inputs: &[f64]| predictor.predict(inputs);
    let shown: Vec<_> = fair_sample(rows.len(), MOST_DOTS).map(|index| rows[index]).collect();
    let mut figure = match model.inputs().len() {
        1 => along_input(&model, &shown, predict),
        _ => against_measured(&model, &shown, predict),
    };
    ensure!(
        !figure.dots.is_empty() && !figure.line.is_empty(),
        "the rows are too far from the model's data to compute"
    );
    if shown.len() < rows.len() {
        figure.dots_label += &format!(" ({} of {} rows)", shown.len(), rows.len());
    }
    output.write(&figure.to_svg()?)
}

fn along_input(model: &Model, rows: &[&[f64]], predict: impl Fn(&[f64]) -> Estimate) -> Figure {
    let mut input = model.inputs()[0].clone();
    (input.min, input.max) = extent(rows.iter().map(|row| row[0]).chain([input.min, input.max]));
    let steps = (0..=CURVE_STEPS).map(|step| input.at(step as f64 / CURVE_STEPS as f64));
    let curve: Vec<_> = steps
        .map(|x| (x, predict(&[x])))
        .filter(|(_, at)| (at.mean + at.margin()).is_finite())
        .collect();
    let edge = |side: f64| curve.iter().map(move |(x, at)| (*x, at.mean + side * at.margin()));
    Figure {
        title: model.summary(),
        axis_names: [input.name.clone(), model.target().name.clone()],
        dots: rows.iter().map(|row| (row[0], row[1])).collect(),
        dots_label: "measured".into(),
        line: edge(0.0).collect(),
        line_label: "mean",
        band: edge(1.0).chain(edge(-1.0).rev()).collect(),
    }
}

fn against_measured(
    model: &Model,
    rows: &[&[f64]],
    predict: impl Fn(&[f64]) -> Estimate,
) -> Figure {
    let dot =
        |row: &&[f64]| row.split_last().map(|(&measured, inputs)| (measured, predict(inputs).mean));
    let dots: Vec<_> = rows.iter().filter_map(dot).filter(|(_, mean)| mean.is_finite()).collect();
    let (min, max) = extent(dots.iter().flat_map(|&(measured, mean)| [measured, mean]));
    Figure {
        title: model.summary(),
        axis_names: ["measured", "predicted"].map(|kind| format!("{kind} {}", model.target().name)),
        dots,
        dots_label: "rows".into(),
        line: vec![(min, min), (max, max)],
        line_label: "predicted = measured",
        band: Vec::new(),
    }
}
