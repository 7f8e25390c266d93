//! `picogp predict`.

use crate::arguments::Predict;
use crate::input::{read_columns, warn_of_gaps, warn_of_strays};
use crate::model_file;
use crate::output::{print_row, warn};
use anyhow::Result;
use picogp_fit::text::{counted, plain};
use picogp_fit::{Model, Output, Prediction};
use std::io::{self, BufWriter, Write};

const FIGURES: [&str; 5] = ["mean", "std_dev", "observed_std_dev", "low", "high"];

pub fn run(arguments: &Predict) -> Result<()> {
    let model = model_file::load(&arguments.model)?;
    let rows = read_columns(&model, &arguments.queries, model.inputs(), &arguments.dialect)?;
    let predictors: Vec<_> =
        model.outputs().iter().map(Output::predictor).collect::<Result<_, _>>()?;
    warn_of_gaps(&rows);
    warn_of_strays(model.inputs(), &rows);

    let (mut stdout, mut overflows) = (BufWriter::new(io::stdout().lock()), 0);
    let figures = &FIGURES[..if arguments.interval { 5 } else { 3 }];
    stdout.write_all(&header(&model, figures)?)?;
    for row in rows.all() {
        let estimates: Vec<_> = predictors.iter().map(|predictor| predictor.predict(row)).collect();
        let values = estimates.iter().flat_map(
            |&Prediction { mean, std_dev, observed_std_dev, low, high, .. }| {
                [mean, std_dev, observed_std_dev, low, high].into_iter().take(figures.len())
            },
        );
        print_row(&mut stdout, values)?;
        let is_valid_query = model.inputs().iter().zip(row).all(|(input, &x)| input.accepts(x));
        overflows +=
            usize::from(is_valid_query && estimates.iter().any(|estimate| estimate.mean.is_nan()));
    }
    if overflows > 0 {
        warn(format_args!(
            "NaN is printed for {} too far from the data to compute",
            counted(overflows, "row")
        ));
    }
    Ok(stdout.flush()?)
}

/// With several targets, each figure's name is followed by its target's. So no cell starts with a user's text,
/// which a spreadsheet could take for a formula.
fn header(model: &Model, figures: &[&str]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(model.outputs().iter().flat_map(|output| {
        figures.iter().map(|figure| match model.outputs().len() {
            1 => figure.to_string(),
            _ => format!("{figure}_{}", plain(&output.target().name)),
        })
    }))?;
    Ok(writer.into_inner()?)
}
