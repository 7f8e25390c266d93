//! What `fit` tells the user, in the user's units.

use super::data::Data;
use crate::model::{Form, Model};
use crate::output::warn;
use crate::text::{counted, plain, rounded};
use picogp::Accuracy;

pub fn lines(
    data: &Data,
    model: &Model,
    details: Vec<String>,
    accuracy: &Accuracy<f64>,
) -> Vec<(&'static str, String)> {
    let inputs: Vec<_> = model.inputs.iter().map(|input| plain(&input.name)).collect();
    let mut lines = vec![("target", plain(&model.target.name)), ("inputs", inputs.join(", "))];
    lines.extend(data.ignored_columns.iter().map(|column| ("ignored", column.clone())));
    lines.push(("rows", format!("{} used", model.rows)));
    lines.extend(data.skipped_rows.iter().map(|rows| ("skipped", rows.clone())));
    lines.push(("model", model.description()));
    lines.extend(details.into_iter().map(|detail| ("", detail)));
    lines.push(("noise", format!("{} (standard deviation)", rounded(model.noise_std_dev()))));
    if let (Some(rmse), Some(coverage)) = (accuracy.rmse(), accuracy.coverage()) {
        let rows = counted(accuracy.count() as usize, "row");
        lines.push((
            "RMSE",
            format!("{} (leave-one-out, over {rows})", rounded(rmse * model.target.scale)),
        ));
        lines.push((
            "coverage",
            format!("{:.1}% of them are within the 95% band", 100.0 * coverage),
        ));
    }
    let [full, mean] =
        [false, true].map(|mean_only| model.flash_bytes(Form { single: true, mean_only }));
    lines.push(("flash", format!("about {full} bytes, or {mean} with --mean-only, and the code")));
    lines
}

pub fn warn_about_quality(data: &Data, accuracy: &Accuracy<f64>) {
    const FEW_ROWS: f64 = 10.0;
    let rows = accuracy.count() as f64;
    let chance = 3.0 * (0.95 * 0.05 / rows).sqrt();
    if rows < FEW_ROWS {
        warn("with so few rows the noise and the error bars are rough guesses");
    } else if accuracy
        .rmse()
        .is_some_and(|rmse| rmse * rmse > 0.9 * data.variance(data.inputs.len()))
    {
        warn(
            "the model predicts hardly better than the target's mean: look for outliers, or try other inputs or another kernel",
        );
    } else if accuracy.coverage().is_some_and(|coverage| coverage < 0.93 - chance) {
        warn(
            "the error bars are too narrow: look for outliers, or try another kernel or more --points",
        );
    }
}
