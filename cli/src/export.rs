//! `picogp export`.

use crate::arguments::Export;
use crate::model_file;
use crate::output::{Output, print_report, warn_of};
use anyhow::Result;
use picogp_fit::text::{plain, rounded};
use picogp_fit::{ExportOptions, Language};

pub fn run(arguments: &Export) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.model.path])?;
    let model = model_file::load(&arguments.model)?;
    let mut options = ExportOptions::default();
    options.language = Language::of_file(&arguments.output);
    (options.mean_only, options.double) = (arguments.mean_only, arguments.double);
    (options.clamp, options.learnable) = (arguments.clamp, arguments.learnable);
    (options.table, options.tolerance) = (arguments.table, arguments.tolerance);
    options.fixed_point = arguments.fixed_point;
    if arguments.inverse {
        let named = arguments.input.as_ref().map(|name| model_file::input_named(&model, name));
        options.inverse = Some(named.unwrap_or(Ok(0))?);
    }
    let export = model.export(&options)?;
    warn_of(&export.notices, &[]);
    output.write(&export.source)?;

    let inputs: Vec<_> = model.inputs().iter().map(|input| plain(&input.name)).collect();
    let mut report = vec![("inputs", format!("[{}]", inputs.join(", ")))];
    if let Language::C { name } = &options.language {
        report.push(("C names", format!("{name}_predict_mean and so on")));
    }
    if let Some(input) = options.inverse {
        report.push(("inverse", format!("finds {}", inputs[input])));
    }
    for ((output, difference), grid) in
        model.outputs().iter().zip(export.differences).zip(export.grids)
    {
        if model.outputs().len() > 1 {
            report.push(("target", plain(&output.target().name)));
        }
        if let Some(grid) = &grid {
            let counts: Vec<_> = grid.iter().map(usize::to_string).collect();
            report.push(("table", format!("{} nodes", counts.join(" by "))));
        } else if options.double {
            continue;
        }
        let [mean, std_dev, noise] =
            [difference.mean, difference.std_dev, output.noise_std_dev()].map(rounded);
        let line = format!(
            "largest difference from the f64 fit: {mean} in the mean (the noise is {noise})"
        );
        let scalar = if options.double {
            "f64"
        } else if options.fixed_point {
            "i32"
        } else {
            "f32"
        };
        report.push((scalar, line));
        if !options.mean_only {
            report.push(("", format!("and {std_dev} in the observed standard deviation")));
        }
    }
    report.push(("flash", format!("about {} bytes, and the code", export.flash_bytes)));
    report.extend(
        export.ram_bytes.map(|bytes| ("RAM", format!("about {bytes} bytes for each unit()"))),
    );
    print_report(&report)
}
