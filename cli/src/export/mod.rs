//! `picogp export`.

mod precision;
mod source;

use crate::arguments::Export;
use crate::model::{Form, Model};
use crate::output::{Output, print_report, warn};
use crate::text::{plain, rounded};
use anyhow::Result;

pub fn run(arguments: &Export) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.model])?;
    let fitted = Model::load(&arguments.model)?;
    let form = Form { single: !arguments.double, mean_only: arguments.mean_only };
    precision::check_ranges(&fitted, form)?;

    let mut report = Vec::new();
    let (model, frozen) = if form.single {
        let narrowed = precision::narrow(&fitted, form)?;
        let (difference, noise) = (narrowed.difference, rounded(fitted.noise_std_dev()));
        let mean = rounded(difference.mean);
        report.push((
            "f32",
            format!(
                "largest difference from the f64 fit: {mean} in the mean (the noise is {noise})"
            ),
        ));
        if !form.mean_only {
            report.push((
                "",
                format!("and {} in the observed standard deviation", rounded(difference.std_dev)),
            ));
        }
        narrowed.warnings.iter().for_each(warn);
        (narrowed.model, narrowed.frozen)
    } else {
        (fitted.clone(), fitted.to_frozen(form)?)
    };
    output.write(&source::write(&model, &frozen, form)?)?;

    let inputs: Vec<_> = model.inputs.iter().map(|input| plain(&input.name)).collect();
    report.insert(0, ("inputs", format!("[{}]", inputs.join(", "))));
    report.push(("flash", format!("about {} bytes, and the code", model.flash_bytes(form))));
    print_report(&report)
}
