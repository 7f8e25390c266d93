//! A model against a table's rows, as a figure and as SVG.

mod axis;
mod curve;
mod dates;
mod figure;
mod svg;
mod tracker;

pub use figure::{Figure, Panel, Scale};

use crate::error::{Error, Result, ensure};
use crate::model::Output;

/// More dots would only make the file large.
const MOST_DOTS: usize = 4000;

impl Output {
    /// Draws the [`figure`](Self::figure) as SVG. Rows that the fit left out, or that a tracker does not learn, are
    /// crosses.
    ///
    /// # Errors
    /// The same errors as `figure`.
    pub fn plot(&self, rows: &[&[f64]]) -> Result<String> {
        let readings = rows
            .iter()
            .filter_map(|row| row.split_last())
            .map(|(&reading, inputs)| (inputs, reading));
        let outliers = match self.0.tracking() {
            Some(_) => self.predictor()?.replay(readings).outliers,
            None => Vec::new(),
        };
        let is_left_out = |index| {
            outliers.binary_search(&index).is_ok()
                || self.0.left_out.iter().any(|it| it == rows[index])
        };
        self.figure(rows, &is_left_out)?.to_svg().map_err(|cause| Error::NoPlot(cause.to_string()))
    }

    /// Returns a figure of the model with its band and its residuals. Each of the `rows` holds the inputs and then the
    /// target. A tracker replays the rows, and each of its terms has a panel.
    ///
    /// # Errors
    /// [`Error::NoPlot`], and those of [`predictor`](Self::predictor).
    pub fn figure(&self, rows: &[&[f64]], is_left_out: &dyn Fn(usize) -> bool) -> Result<Figure> {
        if let Some(row) = rows.iter().find(|row| row.len() != self.inputs().len() + 1) {
            return Err(Error::NoPlot(format!(
                "a row has {} values, and not the inputs and the target",
                row.len()
            )));
        }
        let mut figure = match self.0.tracking() {
            Some(tracking) => tracker::along_time(&self.0, tracking, rows, is_left_out),
            None => curve::along_an_input(&self.0, rows, is_left_out)?,
        };
        let Panel { dots, line, .. } = &figure.panels[0];
        let has_marks = !dots.is_empty() && !line.is_empty();
        ensure(
            has_marks,
            Error::NoPlot("the rows are too far from the model's data to compute".into()),
        )?;
        if rows.len() > MOST_DOTS {
            figure.dots_label += &format!(" ({} of {} rows)", dots.len(), rows.len());
        }
        Ok(figure)
    }
}
