//! What `fit` tells the user.

use super::columns::Columns;
use anyhow::Result;
use picogp_fit::text::{counted, plain, rounded};
use picogp_fit::{Coefficient, ExportOptions, Fit, Hyperparameter, Meaning};

pub fn lines(columns: &Columns, fit: &Fit) -> Result<Vec<(&'static str, String)>> {
    let model = &fit.model;
    let inputs: Vec<_> = model.inputs().iter().map(|input| plain(&input.name)).collect();
    let mut lines = vec![("target", plain(&model.target().name)), ("inputs", inputs.join(", "))];
    lines.extend(columns.ignored_columns.iter().map(|column| ("ignored", column.clone())));
    lines.push(("rows", format!("{} used", model.rows())));
    lines.extend(columns.skipped_rows.iter().map(|rows| ("skipped", rows.clone())));
    lines.push(("model", model.summary()));
    lines.extend(fit.hyperparameters.iter().map(|parameter| ("", hyperparameter(parameter))));
    lines.extend(coefficients(&fit.coefficients).map(|line| ("", line)));
    lines.push(("noise", format!("{} (standard deviation)", rounded(model.noise_std_dev()))));
    if let Some(validation) = fit.validation {
        let (rmse, rows) = (rounded(validation.rmse), counted(validation.rows, "row"));
        lines.push(("RMSE", format!("{rmse} (leave-one-out, over {rows})")));
        let percent = 100.0 * validation.coverage;
        lines.push(("coverage", format!("{percent:.1}% of them are within the 95% band")));
    }
    let mut options = ExportOptions::default();
    let full = model.flash_bytes(&options)?;
    options.mean_only = true;
    let mean = model.flash_bytes(&options)?;
    lines.push(("flash", format!("about {full} bytes, or {mean} with --mean-only, and the code")));
    Ok(lines)
}

fn hyperparameter(Hyperparameter { owner, meaning, value, .. }: &Hyperparameter) -> String {
    let value = rounded(*value);
    match meaning {
        Meaning::Amplitude => format!("{owner}: amplitude {value}"),
        Meaning::Lengthscale(input) => format!("{owner}: lengthscale {value} in {}", plain(input)),
        Meaning::Period(input) => format!("{owner}: period {value} in {}", plain(input)),
        Meaning::Smoothness => format!("{owner}: lengthscale {value} (no unit)"),
        Meaning::Alpha => format!("{owner}: alpha {value}"),
        Meaning::Offset => format!("{owner}: offset {value} (no unit)"),
    }
}

fn coefficients(all: &[Coefficient]) -> impl Iterator<Item = String> {
    let width = all.iter().map(|coefficient| coefficient.term.chars().count()).max().unwrap_or(0);
    all.iter().map(move |Coefficient { term, value, std_dev, .. }| {
        format!("{term:width$}  {value:>22.14e} +/- {std_dev:.11e}")
    })
}
