//! What `fit` tells the user.

use super::columns::Columns;
use anyhow::Result;
use picogp_fit::text::{counted, plain, quoted, rounded};
use picogp_fit::{
    Alternative, Coefficient, ExportOptions, Fit, Hyperparameter, Meaning, Model, Notice,
};

pub fn lines(columns: &Columns, fit: &Fit) -> Result<Vec<(&'static str, String)>> {
    let model = &fit.model;
    let inputs: Vec<_> = model.inputs().iter().map(|input| plain(&input.name)).collect();
    let mut lines = vec![("target", plain(&model.target().name)), ("inputs", inputs.join(", "))];
    let time = |name: &String| ("", format!("{} is in seconds since 1970-01-01 UTC", quoted(name)));
    lines.extend(columns.times.iter().map(time));
    lines.extend(columns.ignored_columns.iter().map(|column| ("ignored", column.clone())));
    for notice in &fit.notices {
        if let Notice::RowNumber(name) = notice {
            lines.push(("ignored", format!("{}, which only numbers the rows", quoted(name))));
        }
    }
    lines.push(("rows", format!("{} used", model.rows())));
    lines.extend(columns.skipped_rows.iter().map(|rows| ("skipped", rows.clone())));
    lines.push(("model", model.summary()));
    lines.extend(fit.hyperparameters.iter().map(|parameter| ("", hyperparameter(parameter))));
    lines.extend(coefficients(&fit.coefficients).map(|line| ("", line)));
    lines.push(("noise", noise(fit)));
    lines.push(("95% band", band(model)));
    if let Some(validation) = fit.validation {
        let (rmse, rows) = (rounded(validation.rmse), counted(validation.rows, "row"));
        lines.push(("RMSE", format!("{rmse} (leave-one-out, over {rows})")));
        let percent = 100.0 * validation.coverage;
        lines.push(("coverage", format!("{percent:.1}% of them are within the 95% band")));
    }
    if let Some((count, validation)) = fit.set_points.zip(fit.set_point_validation) {
        let (rmse, percent) = (rounded(validation.rmse), 100.0 * validation.coverage);
        let line = format!("{count}; with each left out, RMSE {rmse} and coverage {percent:.1}%");
        lines.push(("set points", line));
    }
    let mut options = ExportOptions::default();
    let full = model.flash_bytes(&options)?;
    options.mean_only = true;
    let mean = model.flash_bytes(&options)?;
    lines.push(("flash", format!("about {full} bytes, or {mean} with --mean-only, and the code")));
    if fit.alternatives.len() > 1 {
        lines.push((
            "compared",
            format!("  {:>10} {:>7}  at set points left out", "error", "bytes"),
        ));
        lines.extend(fit.alternatives.iter().map(|model| ("", alternative(model))));
    }
    Ok(lines)
}

fn noise(Fit { model, notices, .. }: &Fit) -> String {
    let noise = rounded(model.noise_std_dev());
    let is_uneven = notices.iter().any(|notice| matches!(notice, Notice::NoiseVaries { .. }));
    match (model.is_noise_known(), model.does_noise_vary()) {
        (true, _) => format!("{noise} (standard deviation, as given)"),
        (false, false) if is_uneven => {
            format!("{noise} (standard deviation) on average; the noise varies over the range")
        }
        (false, false) => format!("{noise} (standard deviation)"),
        (false, true) => {
            let (name, middle) = (plain(&model.target().name), rounded(model.target().at(0.5)));
            format!(
                "{noise} (standard deviation) where {name} is {middle}; the noise varies with it"
            )
        }
    }
}

fn band(model: &Model) -> String {
    let reason = if model.is_noise_known() { "" } else { " (Student's t)" };
    format!("{:.2} observed standard deviations each way{reason}", model.std_devs_95())
}

fn alternative(Alternative { summary, rmse, flash_bytes, is_chosen, .. }: &Alternative) -> String {
    let mark = if *is_chosen { '*' } else { ' ' };
    format!("{mark} {:>10} {flash_bytes:>7}  {summary}", rounded(*rmse))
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
