//! `picogp predict`.

use crate::arguments::Predict;
use crate::input::{check_times, read_rows, warn_of_gaps, warn_of_strays};
use crate::model_file;
use crate::output::{print_row, warn, warn_of_output};
use anyhow::Result;
use picogp_fit::table::Rows;
use picogp_fit::text::{counted, plain};
use picogp_fit::{Model, Output};
use std::io::{self, BufWriter, Write};

const FIGURES: [&str; 5] = ["mean", "std_dev", "observed_std_dev", "low", "high"];

pub fn run(arguments: &Predict) -> Result<()> {
    let model = model_file::load(&arguments.model)?;
    let rows = read_queries(&model, arguments)?;
    warn_of_strays(model.inputs(), &rows);
    let replay = |(index, output): (usize, &Output)| {
        let queries = rows.all().map(|row| model.reading(row, index));
        let replayed = output.predictor()?.replay(queries);
        warn_of_output(&model, index, &replayed.notices, rows.lines());
        Ok(replayed.predictions)
    };
    let predictions: Vec<_> =
        model.outputs().iter().enumerate().map(replay).collect::<Result<_>>()?;

    let (mut stdout, mut overflows) = (BufWriter::new(io::stdout().lock()), 0);
    let figures = &FIGURES[..if arguments.interval { 5 } else { 3 }];
    stdout.write_all(&header(&model, figures)?)?;
    for (index, row) in rows.all().enumerate() {
        let estimates: Vec<_> = predictions.iter().map(|of_output| of_output[index]).collect();
        let values = estimates.iter().flat_map(|it| it.figures().into_iter().take(figures.len()));
        print_row(&mut stdout, values)?;
        let is_valid_query =
            model.inputs().iter().zip(row).all(|(input, &x)| input.accepts(x) && !input.is_time());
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

/// Reads the inputs. For a tracker it also reads the targets, if the table has them.
fn read_queries(model: &Model, Predict { queries: path, dialect, .. }: &Predict) -> Result<Rows> {
    let inputs = Vec::from_iter(model.inputs().iter().map(|input| input.name.as_str()));
    let targets =
        Vec::from_iter(model.outputs().iter().map(|output| output.target().name.as_str()));
    let rows = read_rows(model, path, &inputs, dialect, |table| {
        let has_readings = model.inputs()[0].is_time()
            && targets.iter().all(|name| table.column_named(name).is_ok());
        table.rows_named(&[&inputs[..], if has_readings { &targets[..] } else { &[] }].concat())
    })?;
    if rows.names().len() == inputs.len() {
        warn_of_gaps(&rows);
    } else {
        check_times(model, path, &rows)?;
    }
    Ok(rows)
}

/// Builds the CSV header. With several targets, each figure's name comes before its target's name, so that no cell
/// starts with a user's text, which a spreadsheet could take for a formula.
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
