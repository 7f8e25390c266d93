//! `picogp fit`.

use crate::arguments::Fit;
use crate::output::{FlagsAndLines, Output, print_report, warn, warn_of};
use crate::{input, progress};
use anyhow::{Result, anyhow};
use picogp_fit::table::{ColumnChoice, Columns, names_in};
use picogp_fit::{Error, KnownNoise, Options, front_end};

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
    let Fit { kernel, polynomial, monotone, form, .. } = arguments;
    options.method = front_end::method(kernel.clone(), *polynomial, *monotone, form.is_some())?;
    options.noise = arguments.noise.map(KnownNoise::Constant);
    options.outliers = front_end::outliers(arguments.keep_outliers, arguments.robust)?;
    let fit = columns.fit(options, &mut progress::bar());
    let fit = fit.map_err(|error| explained(error, arguments, &columns))?;
    output.write(&fit.model.to_text())?;
    let wording = FlagsAndLines(&columns.lines);
    fit.warnings(&wording).iter().for_each(warn);
    let mut report = columns.with_remarks(fit.report(&wording));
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
