//! `picogp export`.

use crate::arguments::Export;
use crate::model_file;
use crate::output::{Output, print_report, warn_of};
use anyhow::Result;
use picogp_fit::{ExportOptions, Language};

pub fn run(arguments: &Export) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.model.path])?;
    let model = model_file::load(&arguments.model)?;
    let mut options = ExportOptions::default();
    options.language = Language::of_file(&arguments.output)?;
    (options.mean_only, options.f64) = (arguments.mean_only, arguments.f64);
    (options.clamp, options.learnable) = (arguments.clamp, arguments.learnable);
    (options.table, options.tolerance) = (arguments.table, arguments.tolerance);
    (options.fixed_point, options.spread) = (arguments.fixed_point, arguments.spread);
    options.integer = arguments.integer;
    if arguments.inverse {
        let named = arguments.input.as_ref().map(|name| model_file::input_named(&model, name));
        options.inverse = Some(named.unwrap_or(Ok(0))?);
    }
    let export = model.export(&options)?;
    warn_of(&export.notices, &[]);
    output.write(&export.source)?;
    print_report(&export.report)
}
