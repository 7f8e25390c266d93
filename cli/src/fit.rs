//! `picogp fit`.

use crate::arguments::Fit;
use crate::output::{FlagsAndLines, Output, print_report, warn_of, warn_of_output};
use crate::{input, progress};
use anyhow::{Result, anyhow};
use picogp_fit::table::{ColumnChoice, Columns, names_in};
use picogp_fit::{Error, KnownNoise, Method, Options, Outliers};

pub fn run(arguments: &Fit) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.data])?;
    let inputs = arguments.inputs.as_deref().map(names_in);
    let choice = ColumnChoice {
        targets: &arguments.target,
        inputs: inputs.as_deref(),
        noise: arguments.noise_column.as_deref(),
        group: arguments.group.as_deref(),
        time: arguments.time.as_deref(),
        angles: &arguments.angle,
    };
    let dialect = arguments.dialect.for_tables();
    let columns = input::read(&arguments.data, |bytes| Columns::read(bytes, choice, dialect))?;
    warn_of(&columns.notices, &[]);
    let mut options = Options::default();
    options.points = arguments.points;
    options.method = match (arguments.polynomial, &arguments.kernel) {
        (Some(degree), _) => Method::Polynomial { degree },
        (None, Some(formula)) => Method::Kernel(formula.clone()),
        (None, None) if arguments.monotone => Method::Monotone,
        (None, None) if arguments.form.is_some() => Method::Thermistor,
        (None, None) => Method::Choose,
    };
    options.noise = arguments.noise.map(KnownNoise::Constant);
    options.outliers = match (arguments.keep_outliers, arguments.robust) {
        (true, _) => Outliers::Keep,
        (false, true) => Outliers::Likely,
        (false, false) => Outliers::Certain,
    };
    let fit = columns.fit(options, &mut progress::bar());
    let fit = fit.map_err(|error| explained(error, arguments, &columns))?;
    output.write(&fit.model.to_text())?;
    warn_of(&fit.notices, &columns.lines);
    for (output, report) in fit.reports.iter().enumerate() {
        warn_of_output(&fit.model, output, &report.notices, &columns.lines);
    }
    let mut report = columns.with_remarks(fit.report(&FlagsAndLines(&columns.lines)));
    if arguments.compare {
        report.extend(fit.comparison());
    }
    print_report(&report)
}

/// Adds what only the table knows to an error about its rows.
fn explained(error: Error, arguments: &Fit, columns: &Columns) -> anyhow::Error {
    let (file, message) = (arguments.data.display(), error.message(&FlagsAndLines(&columns.lines)));
    match error {
        Error::TooFewRows { .. } | Error::TooFewTimes { .. } => {
            let skipped = columns.gaps.iter().map(|(_, lines)| format!("; skipped {lines}"));
            anyhow!("{file}: {message}{}", skipped.collect::<String>())
        }
        Error::NoInputVaries(_)
        | Error::TooFewUnits(_)
        | Error::TimeRunsBackwards(_)
        | Error::InputMayBeAClock(_)
        | Error::InputIsTheTarget { .. }
        | Error::TurnsBack { .. }
        | Error::Seam { .. }
        | Error::OutsideDomain { .. }
        | Error::InvalidNoise(Some(_)) => {
            anyhow!("{file}: {message}")
        }
        _ => error.into(),
    }
}
