//! `picogp plot`.

use crate::arguments::Plot;
use crate::input::read_readings;
use crate::model_file;
use crate::output::Output;
use anyhow::{Result, ensure};

pub fn run(arguments: &Plot) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.model.path, &arguments.data])?;
    let is_svg =
        arguments.output.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "cannot plot to {}: its name must end in .svg", arguments.output.display());
    let model = model_file::load(&arguments.model)?;
    let curve = model_file::only_output(&model)?;
    let table = read_readings(&model, &arguments.data, &arguments.dialect)?;
    output.write(&curve.plot(&Vec::from_iter(table.complete()))?)
}
