//! `picogp export`.

use crate::arguments::Export;
use crate::model_file;
use crate::output::{Output, print_report, warn_of};
use anyhow::{Context, Result};
use picogp_fit::ExportOptions;

pub fn run(arguments: &Export) -> Result<()> {
    Output::new(&arguments.output, &[&arguments.model.path])?;
    let model = model_file::load(&arguments.model)?;
    let mut options = ExportOptions::default();
    (options.mean_only, options.f64) = (arguments.mean_only, arguments.f64);
    (options.clamp, options.learnable) = (arguments.clamp, arguments.learnable);
    (options.table, options.tolerance) = (arguments.table, arguments.tolerance);
    (options.fixed_point, options.spread) = (arguments.fixed_point, arguments.spread);
    options.integer = arguments.integer;
    if arguments.inverse {
        let named = arguments.input.as_ref().map(|name| model_file::input_named(&model, name));
        options.inverse = Some(named.unwrap_or(Ok(0))?);
    }
    let package = model.package(&arguments.output, &options)?;
    warn_of(&package.export.notices, &[]);
    package
        .write(&arguments.output)
        .with_context(|| format!("cannot write {}", arguments.output.display()))?;
    print_report(&package.report())
}
