//! `picogp predict`.

use crate::arguments::Predict;
use crate::model_file;
use crate::output::warn;
use crate::queries::read_columns;
use anyhow::Result;
use picogp_fit::Estimate;
use picogp_fit::text::counted;
use std::io::{self, BufWriter, Write};

pub fn run(arguments: &Predict) -> Result<()> {
    let model = model_file::load(&arguments.model)?;
    let rows = read_columns(&model, &arguments.queries, model.inputs(), &arguments.dialect)?;
    let predictor = model.predictor()?;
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
        let Estimate { mean, std_dev, observed_std_dev, .. } = predictor.predict(row);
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
