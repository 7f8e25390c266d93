//! A model against a table's rows, as SVG.

mod axis;
mod dates;
mod figure;
mod tracker;

use crate::error::{Error, Result, ensure};
use crate::model::{Column, Output, Prediction};
use crate::sample::fair_sample;
use crate::statistics::extent;
use axis::Scale;
use figure::{Figure, Panel};
use picogp::Transform;

/// More dots would only make the file large.
const MOST_DOTS: usize = 4000;
const CURVE_STEPS: usize = 1000;

impl Output {
    /// Draws the model and its residuals as SVG. Each of the `rows` holds the inputs and then the target. Those that
    /// the fit left out are crosses. A tracker replays the rows, and each of its terms has a panel.
    ///
    /// # Errors
    /// [`Error::NoPlot`], and those of [`predictor`](Self::predictor).
    pub fn plot(&self, rows: &[&[f64]]) -> Result<String> {
        if let Some(row) = rows.iter().find(|row| row.len() != self.inputs().len() + 1) {
            return Err(Error::NoPlot(format!(
                "a row has {} values, and not the inputs and the target",
                row.len()
            )));
        }
        let (mut figure, good) = match self.0.tracking() {
            Some(tracking) => (tracker::along_time(&self.0, tracking, rows), rows.len()),
            None => self.figure_of_a_curve(rows)?,
        };
        let Panel { dots, line, .. } = &figure.panels[0];
        ensure(
            !dots.is_empty() && !line.is_empty(),
            Error::NoPlot("the rows are too far from the model's data to compute".into()),
        )?;
        if good > MOST_DOTS {
            figure.dots_label += &format!(" ({} of {good} rows)", dots.len());
        }
        figure.to_svg().map_err(|cause| Error::NoPlot(cause.to_string()))
    }

    /// With the number of rows that were not left out.
    fn figure_of_a_curve(&self, rows: &[&[f64]]) -> Result<(Figure, usize)> {
        let predictor = self.predictor()?;
        let predict = |inputs: &[f64]| predictor.predict(inputs);
        let is_left_out = |row: &&[f64]| self.0.left_out.iter().any(|it| it == row);
        let (bad, rows): (Vec<_>, Vec<_>) = rows.iter().copied().partition(is_left_out);
        let shown: Vec<_> = fair_sample(rows.len(), MOST_DOTS).map(|index| rows[index]).collect();
        let figure = match self.inputs().len() {
            1 => along_input(self, [&shown, &bad], predict),
            _ => against_measured(self, [&shown, &bad], predict),
        };
        Ok((figure, rows.len()))
    }
}

fn scale_of(column: &Column) -> Scale {
    if column.transform == Some(Transform::Ln) { Scale::Logarithmic } else { Scale::Linear }
}

/// The good rows, and those that the fit left out.
type Rows<'a> = [&'a [&'a [f64]]; 2];

fn along_input(
    model: &Output,
    [rows, bad]: Rows,
    predict: impl Fn(&[f64]) -> Prediction,
) -> Figure {
    let (mut input, target) = (model.inputs()[0].clone(), model.target());
    let column = input.clone();
    let rows = Vec::from_iter(rows.iter().copied().filter(|row| input.accepts(row[0])));
    let across = |row: &[f64]| column.within_a_turn(row[0]);
    (input.min, input.max) =
        extent(rows.iter().map(|row| across(row)).chain([input.min, input.max]));
    let steps = (0..=CURVE_STEPS).map(|step| input.at(step as f64 / CURVE_STEPS as f64));
    let curve: Vec<_> = steps
        .map(|x| (x, predict(&[x])))
        .filter(|(_, at)| (at.high - at.low).is_finite())
        .collect();
    let trace = |height: fn(&Prediction) -> f64| curve.iter().map(move |(x, at)| (*x, height(at)));
    let dot = |row: &&[f64]| (across(row), row[1]);
    let residual = |row: &&[f64]| (across(row), target.difference(row[1], predict(&row[..1]).mean));
    Figure {
        title: model.summary(),
        across: input.name.clone(),
        across_scale: scale_of(&input),
        dots_label: "measured".into(),
        line_label: "mean",
        panels: vec![
            Panel {
                up: target.name.clone(),
                up_scale: scale_of(target),
                dots: rows.iter().map(dot).collect(),
                crosses: bad.iter().map(dot).collect(),
                line: trace(|at| at.mean).collect(),
                band: trace(|at| at.high).chain(trace(|at| at.low).rev()).collect(),
            },
            residuals(
                [&rows[..], bad].map(|rows| rows.iter().map(residual).collect()),
                (input.min, input.max),
                trace(|at| at.high - at.mean).chain(trace(|at| at.low - at.mean).rev()).collect(),
            ),
        ],
    }
}

fn against_measured(
    model: &Output,
    [rows, bad]: Rows,
    predict: impl Fn(&[f64]) -> Prediction,
) -> Figure {
    let dot =
        |row: &&[f64]| row.split_last().map(|(&measured, inputs)| (measured, predict(inputs).mean));
    let dots: Vec<_> = rows.iter().filter_map(dot).filter(|(_, mean)| mean.is_finite()).collect();
    let (min, max) = extent(dots.iter().flat_map(|&(measured, mean)| [measured, mean]));
    let target = model.target();
    let crosses = Vec::from_iter(bad.iter().filter_map(dot));
    let error = |&(measured, mean): &(f64, f64)| (measured, target.difference(measured, mean));
    let errors = [&dots, &crosses].map(|marks| marks.iter().map(error).collect());
    Figure {
        title: model.summary(),
        across: format!("measured {}", target.name),
        across_scale: scale_of(target),
        dots_label: "rows".into(),
        line_label: "predicted = measured",
        panels: vec![
            Panel {
                up: format!("predicted {}", target.name),
                up_scale: scale_of(target),
                dots,
                crosses,
                line: vec![(min, min), (max, max)],
                band: Vec::new(),
            },
            residuals(errors, (min, max), Vec::new()),
        ],
    }
}

fn residuals(
    [mut dots, crosses]: [Vec<(f64, f64)>; 2],
    (left, right): (f64, f64),
    band: Vec<(f64, f64)>,
) -> Panel {
    dots.retain(|(_, error)| error.is_finite());
    let line = vec![(left, 0.0), (right, 0.0)];
    Panel { up: "residual".into(), up_scale: Scale::Linear, dots, crosses, line, band }
}
