//! `picogp predict`.

use crate::arguments::Predict;
use crate::model::{Estimate, Form, Model};
use crate::output::warn;
use crate::text::counted;
use anyhow::Result;
use std::io::{self, BufWriter, Write};

pub fn run(arguments: &Predict) -> Result<()> {
    let model = Model::load(&arguments.model)?;
    let rows = model.read_columns(&arguments.queries, &model.inputs, &arguments.dialect)?;
    let frozen = model.to_frozen(Form::AS_FITTED)?;
    for (gap, lines) in rows.gaps() {
        warn(format_args!(
            "{} for {lines}",
            if gap.is_row() { "NaN is printed" } else { "nothing is printed" }
        ));
    }

    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut overflows = 0;
    writeln!(stdout, "mean,std_dev,observed_std_dev")?;
    for row in rows.all() {
        let Estimate { mean, std_dev, observed_std_dev } = model.predict(&frozen, row);
        if mean.is_finite() && observed_std_dev.is_finite() {
            writeln!(stdout, "{mean:?},{std_dev:?},{observed_std_dev:?}")?;
        } else {
            overflows += usize::from(row.iter().all(|input| input.is_finite()));
            writeln!(stdout, "NaN,NaN,NaN")?;
        }
    }
    if overflows > 0 {
        warn(format_args!(
            "NaN is printed for {} too far from the data to compute",
            counted(overflows, "row")
        ));
    }
    Ok(stdout.flush()?)
}
