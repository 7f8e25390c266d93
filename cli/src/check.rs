//! `picogp check`.

use crate::arguments::Check;
use crate::input::{read_readings, warn_of_strays};
use crate::model_file;
use crate::output::{FlagsAndLines, print_report, warn_of_output};
use anyhow::{Result, ensure};
use picogp_fit::Model;
use picogp_fit::table::Rows;
use picogp_fit::text::plain;
use std::process::ExitCode;

/// The exit status for a failed band. An error exits with 1, and wrong arguments with 2.
const BAND_FAILS: u8 = 3;

pub fn run(arguments: &Check) -> Result<ExitCode> {
    let model = model_file::load(&arguments.model)?;
    let rows = read_readings(&model, &arguments.data, &arguments.dialect)?;
    warn_of_strays(model.inputs(), &rows);
    let mut has_failed = false;
    for output in 0..model.outputs().len() {
        has_failed |= report(&model, output, &rows)?;
    }
    Ok(if has_failed { ExitCode::from(BAND_FAILS) } else { ExitCode::SUCCESS })
}

/// Prints the report on one target, and returns whether its band has failed.
fn report(model: &Model, index: usize, rows: &Rows) -> Result<bool> {
    let (inputs, output) = (model.inputs().len(), &model.outputs()[index]);
    let check =
        output.predictor()?.check(rows.complete().map(|row| (&row[..inputs], row[inputs + index])));
    ensure!(check.rows > 0, "the model has no answer for any row");
    let lines = rows.complete_lines();
    warn_of_output(model, index, &check.notices, &lines);

    let report =
        [vec![("target", plain(&output.target().name))], check.report(&FlagsAndLines(&lines))]
            .concat();
    // A closed pipe counts as success in `main`, so it must not hide a failed check.
    print_report(&report).or_else(|error| if check.has_failed() { Ok(()) } else { Err(error) })?;
    Ok(check.has_failed())
}
