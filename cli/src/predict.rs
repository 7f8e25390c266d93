//! `picogp predict`.

use crate::arguments::Predict;
use crate::model_file;
use crate::output::warn;
use crate::queries::{read_columns, warn_of_strays};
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

    warn_of_strays(&model, &rows);

    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut overflows = 0;
    let interval_names = if arguments.interval { ",low,high" } else { "" };
    writeln!(stdout, "mean,std_dev,observed_std_dev{interval_names}")?;
    for row in rows.all() {
        let Estimate { mean, std_dev, observed_std_dev, low, high, .. } = predictor.predict(row);
        write!(stdout, "{mean:?},{std_dev:?},{observed_std_dev:?}")?;
        if arguments.interval {
            write!(stdout, ",{low:?},{high:?}")?;
        }
        writeln!(stdout)?;
        let is_valid_query = model.inputs().iter().zip(row).all(|(input, &x)| input.accepts(x));
        overflows += usize::from(is_valid_query && mean.is_nan());
    }
    if overflows > 0 {
        warn(format_args!(
            "NaN is printed for {} too far from the data to compute",
            counted(overflows, "row")
        ));
    }
    Ok(stdout.flush()?)
}
