//! A fit's report as people read it.

use super::choice::Alternative;
use super::family::{Coefficient, Hyperparameter, Meaning};
use super::{Fit, Report, Validation};
use crate::model::{Column, Model, Output};
use crate::notice::Notice;
use crate::text::{Lines, Wording, counted, plain, quoted, rounded};

impl Fit {
    /// The model, its error and its runners-up, for a person to read.
    pub fn report(&self, wording: &dyn Wording) -> Lines {
        let model = &self.model;
        let names = |columns: Vec<&Column>| {
            Vec::from_iter(columns.iter().map(|column| plain(&column.name))).join(", ")
        };
        let targets = names(model.outputs().iter().map(Output::target).collect());
        let is_several = model.outputs().len() > 1;
        let mut lines = vec![
            (if is_several { "targets" } else { "target" }, targets),
            ("inputs", names(model.inputs().iter().collect())),
        ];
        for notice in &self.notices {
            if let Notice::RowNumber(name) = notice {
                lines.push(("ignored", format!("{}, which only numbers the rows", quoted(name))));
            }
        }
        let rows = model.outputs().iter().map(Output::rows).max().unwrap_or(0);
        lines.push(("rows", format!("{rows} used")));
        if is_several {
            let how = if model.shares_a_factor() {
                "share one factor"
            } else {
                "each have a model of their own"
            };
            lines.extend([("outputs", how.into()), flash(model, wording)]);
        }
        for (output, report) in model.outputs().iter().zip(&self.reports) {
            lines.extend(is_several.then(|| ("target", plain(&output.target().name))));
            lines.extend(findings(output, report));
            lines.extend((!is_several).then(|| flash(model, wording)));
            lines.extend(compared(report));
        }
        lines
    }
}

fn findings(output: &Output, report: &Report) -> Lines {
    let mut lines = vec![("model", output.summary())];
    lines.extend(report.hyperparameters.iter().map(|parameter| ("", hyperparameter(parameter))));
    lines.extend(coefficients(&report.coefficients).map(|line| ("", line)));
    lines.push(("noise", noise(output, &report.notices)));
    lines.push(("95% band", band(output)));
    if let Some(validation) = report.validation {
        let (rmse, rows) = (rounded(validation.rmse), counted(validation.rows, "row"));
        lines.push(("RMSE", format!("{rmse} (leave-one-out, over {rows})")));
        let percent = 100.0 * validation.coverage;
        lines.push(("coverage", format!("{percent:.1}% of them are within the 95% band")));
    }
    if let Some((count, validation)) = report.set_points.zip(report.set_point_validation) {
        lines.push(("set points", format!("{count}; with each left out, {}", scores(&validation))));
    }
    if let Some(fleet) = &report.fleet {
        lines.push((
            "spread",
            format!("{} (standard deviation between units)", rounded(fleet.spread)),
        ));
        lines.extend(fleet.after_points.iter().enumerate().map(|(points, validation)| {
            let label = if points == 0 { "new unit" } else { "" };
            (label, format!("after {}: {}", counted(points, "point"), scores(validation)))
        }));
    }
    lines
}

fn scores(validation: &Validation) -> String {
    format!("RMSE {} and coverage {:.1}%", rounded(validation.rmse), 100.0 * validation.coverage)
}

fn flash(model: &Model, wording: &dyn Wording) -> (&'static str, String) {
    let [full, mean] = model.flash_bytes();
    let option = wording.option("mean-only");
    ("flash", format!("about {full} bytes, or {mean} with {option}, and the code"))
}

fn compared(report: &Report) -> Lines {
    if report.alternatives.len() <= 1 {
        return Vec::new();
    }
    let place = if report.fleet.is_some() {
        "of new units after their points"
    } else {
        "at set points left out"
    };
    let heading = ("compared", format!("  {:>10} {:>7}  {place}", "error", "bytes"));
    [heading]
        .into_iter()
        .chain(report.alternatives.iter().map(|model| ("", alternative(model))))
        .collect()
}

fn noise(model: &Output, notices: &[Notice]) -> String {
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

fn band(model: &Output) -> String {
    let reason = if model.is_noise_known() { "" } else { " (Student's t)" };
    format!("{:.2} observed standard deviations each way{reason}", model.std_devs_95())
}

fn alternative(Alternative { summary, rmse, flash_bytes, is_chosen }: &Alternative) -> String {
    let mark = if *is_chosen { '*' } else { ' ' };
    format!("{mark} {:>10} {flash_bytes:>7}  {summary}", rounded(*rmse))
}

fn hyperparameter(Hyperparameter { owner, meaning, value }: &Hyperparameter) -> String {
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
    all.iter().map(move |Coefficient { term, value, std_dev }| {
        format!("{term:width$}  {value:>22.14e} +/- {std_dev:.11e}")
    })
}
