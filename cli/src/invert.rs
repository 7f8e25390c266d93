//! `picogp invert`.

use crate::arguments::Invert;
use crate::input::{read_rows, warn_of_gaps, warn_of_strays};
use crate::model_file::{self, input_named, only_output};
use crate::output::{FlagsAndLines, print_row, warn};
use anyhow::Result;
use picogp_fit::Column;
use picogp_fit::table::Table;
use std::io::{self, BufWriter, Write};

pub fn run(arguments: &Invert) -> Result<()> {
    let (model, path) = (model_file::load(&arguments.model)?, &arguments.readings);
    let (output, named) = (
        only_output(&model)?,
        arguments.input.as_ref().map(|name| input_named(&model, name)).transpose()?,
    );
    let target = output.target();
    // Which input is sought may depend on the columns that the table has.
    let (mut input, mut others) = (0, model.inputs().to_vec());
    let rows = read_rows(&model, path, &[&target.name], &arguments.dialect, |table| {
        input = named.unwrap_or_else(|| lacking(table, model.inputs()));
        others.remove(input);
        table.rows_named(&Vec::from_iter(
            others.iter().chain([target]).map(|column| column.name.as_str()),
        ))
    })?;
    let inverter = output.inverter(input)?;
    warn_of_gaps(&rows);
    warn_of_strays(&others, &rows);

    // Rows with a missing or impossible value have had their warning already.
    let is_valid = |held: &[f64], reading: f64| {
        reading.is_finite() && others.iter().zip(held).all(|(input, &x)| input.accepts(x))
    };
    let readings = rows.all().map(|row| (&row[..others.len()], row[others.len()]));
    let (inverses, failures) =
        inverter.invert_all(readings, is_valid, &FlagsAndLines(rows.lines()));
    let mut stdout = BufWriter::new(io::stdout().lock());
    writeln!(stdout, "value,std_dev,low,high")?;
    inverses.into_iter().try_for_each(|figures| print_row(&mut stdout, figures))?;
    failures.iter().for_each(|rows| warn(format_args!("NaN is printed for {rows}")));
    Ok(stdout.flush()?)
}

/// Returns the index of the first input that the table lacks, or 0 if it has them all.
fn lacking(table: &Table, inputs: &[Column]) -> usize {
    inputs.iter().position(|input| table.column_named(&input.name).is_err()).unwrap_or(0)
}
