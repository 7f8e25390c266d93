//! `picogp check`.

use crate::arguments::Check;
use crate::input::{read_readings, warn_of_strays};
use crate::model_file;
use crate::output::{FlagsAndLines, print_report, warn_of_output};
use anyhow::{Result, ensure};
use picogp_fit::text::plain;
use std::process::ExitCode;

/// The exit status for a failed band. An error exits with 1, and wrong arguments with 2.
const BAND_FAILS: u8 = 3;

pub fn run(arguments: &Check) -> Result<ExitCode> {
    let model = model_file::load(&arguments.model)?;
    let rows = read_readings(&model, &arguments.data, &arguments.dialect)?;
    warn_of_strays(model.inputs(), &rows);
    let lines = rows.complete_lines();
    let (mut has_failed, mut printed) = (false, Ok(()));
    for (index, output) in model.outputs().iter().enumerate() {
        let readings = rows.complete().map(|row| model.reading(row, index));
        let check = output.predictor()?.check(readings);
        ensure!(check.rows > 0, "the model has no answer for any row");
        warn_of_output(&model, index, &check.notices, &lines);
        has_failed |= check.has_failed();

        let target = vec![("target", plain(&output.target().name))];
        let report = [target, check.report(&FlagsAndLines(&lines))].concat();
        printed = printed.and_then(|()| print_report(&report));
    }
    // A closed pipe counts as success in `main`, so it must not hide a failed check.
    if has_failed { Ok(ExitCode::from(BAND_FAILS)) } else { printed.map(|()| ExitCode::SUCCESS) }
}
