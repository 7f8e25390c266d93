//! A fit, and all that the page asks of it.

use crate::chart::Chart;
use crate::table::Spelling;
use crate::wording::{Page, refusal};
use picogp_fit::table::{ColumnChoice, Columns, value_of};
use picogp_fit::text::labelled;
use picogp_fit::{ExportOptions, Fit, Model, Notice, Options, Outliers, Progress};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// What the user has chosen, by the names of columns.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    target: String,
    time: Option<String>,
    /// The inputs that the user has picked. Without them, the fit chooses.
    inputs: Option<Vec<String>>,
    /// The lines that the user has left out. Without them, the fit chooses.
    left_out: Option<Vec<usize>>,
}

/// What the page shows of a fit.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    sentence: String,
    warnings: Vec<String>,
    report: String,
    /// For each of the model's inputs: its name, its name as a sentence would use it, and a value to try.
    inputs: Vec<(String, String, String)>,
    /// The names of the columns in a reading's `values`.
    names: Vec<String>,
    is_a_tracker: bool,
    /// Each line that the fit left out, and why.
    faults: Vec<(usize, String)>,
    chart: Chart,
}

/// One file to download.
#[derive(Serialize, Tsify)]
pub struct Download {
    name: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    bytes: Vec<u8>,
    usage: String,
    report: String,
    warnings: Vec<String>,
}

#[wasm_bindgen]
pub struct Fitted {
    columns: Columns,
    fit: Fit,
    /// The lines of the rows that the fit was given.
    lines: Vec<usize>,
}

#[wasm_bindgen]
impl Fitted {
    #[wasm_bindgen(constructor)]
    pub fn new(
        bytes: Vec<u8>,
        spelling: Ts<Spelling>,
        choice: Ts<Choice>,
        #[wasm_bindgen(unchecked_param_type = "(stage: string, share: number) => void")]
        on_progress: &js_sys::Function,
    ) -> Result<Self, JsError> {
        let Choice { target, time, inputs, left_out } = choice.to_rust()?;
        let (targets, inputs, time) = (&[target], inputs.as_deref(), time.as_deref());
        let wanted = ColumnChoice { targets, inputs, time, ..ColumnChoice::default() };
        let columns =
            Columns::read(bytes, wanted, spelling.to_rust()?.dialect()).map_err(refusal)?;
        let given = columns.without(left_out.as_deref().unwrap_or_default());

        let mut options = Options::default();
        options.outliers = if left_out.is_some() { Outliers::Keep } else { options.outliers };
        let mut tell = |Progress { stage, done, total, .. }| {
            // A page that has stopped listening is about to stop this worker.
            let _ = on_progress.call2(
                &JsValue::NULL,
                &stage.to_string().into(),
                &(done as f64 / total.max(1) as f64).into(),
            );
        };
        let fit =
            given.fit(options, &mut tell).map_err(|error| Page(&given.lines).refusal(&error))?;
        Ok(Self { columns, fit, lines: given.lines })
    }

    pub fn findings(&self) -> Result<Ts<Findings>, JsError> {
        let Self { columns, fit, lines } = self;
        let (page, output, report) = (Page(lines), &fit.model.outputs()[0], &fit.reports[0]);
        let own = Vec::from_iter(output.inputs().iter().chain([output.target()]));
        let used = Vec::from_iter(own.iter().filter_map(|column| columns.values(&column.name)));
        let table = Vec::from_iter(
            (0..columns.lines.len())
                .map(|row| Vec::from_iter(used.iter().map(|values| values[row]))),
        );
        let rows = Vec::from_iter(table.iter().map(Vec::as_slice));
        let is_left_out = |row: usize| {
            let given = lines.binary_search(&columns.lines[row]);
            given.map_or(true, |own| report.bad_rows.iter().any(|bad| bad.row == own))
        };
        let figure = output.figure(&rows, &is_left_out).map_err(refusal)?;

        // The bad rows have a list of their own.
        let notices = columns
            .notices
            .iter()
            .chain(&fit.notices)
            .chain(&report.notices)
            .filter(|it| !matches!(it, Notice::BadRows(_)));
        let lost = columns.gaps.iter().filter(|(gap, _)| gap.is_row());
        let skipped = lost.map(|(_, rows)| format!("skipped {rows}"));
        Ok(Findings {
            sentence: fit.in_a_sentence(),
            warnings: notices.map(|notice| notice.message(&page)).chain(skipped).collect(),
            report: labelled(&columns.with_remarks(fit.report(&page))),
            inputs: output
                .inputs()
                .iter()
                .map(|input| (input.name.clone(), input.in_words(), input.example()))
                .collect(),
            names: own.iter().map(|column| column.in_words()).collect(),
            is_a_tracker: output.inputs()[0].is_time(),
            faults: report
                .bad_rows
                .iter()
                .map(|bad| (lines[bad.row], bad.message(&page)))
                .collect(),
            chart: Chart::new(figure, &rows, &columns.lines),
        }
        .into_ts()?)
    }

    /// Predicts from what the user has typed for each input, and returns a sentence.
    pub fn predict(&self, texts: Vec<String>) -> Result<String, JsError> {
        let inputs: Result<Vec<_>, _> = texts.iter().map(|text| value_of(text)).collect();
        inputs
            .and_then(|inputs| self.fit.model.outputs()[0].in_a_sentence(&inputs))
            .map_err(refusal)
    }

    /// Exports as `picogp export` does to a file of this name. A name that ends in `.json` gives the model file.
    pub fn download(&self, name: String, is_learnable: bool) -> Result<Ts<Download>, JsError> {
        let text = self.fit.model.to_text();
        if name.ends_with(".json") {
            let usage =
                format!("picogp check {name} another_day.csv\npicogp export {name} --help\n");
            return Ok(Download {
                name,
                bytes: text.into(),
                usage,
                report: String::new(),
                warnings: Vec::new(),
            }
            .into_ts()?);
        }
        let mut options = ExportOptions::default();
        options.learnable = is_learnable;
        // The tool exports a model that it has read back from its file, so the page does the same.
        let package = Model::from_text(&text)
            .and_then(|model| model.package(Path::new(&name), &options))
            .map_err(refusal)?;
        let (name, bytes) = match &package.files[..] {
            [only] => only.clone(),
            _ => (name.replace(".yaml", "_esphome.zip"), package.zipped()),
        };
        let warnings =
            package.export.notices.iter().map(|notice| notice.message(&Page(&[]))).collect();
        Ok(Download {
            name,
            bytes,
            report: labelled(&package.export.report),
            usage: package.usage,
            warnings,
        }
        .into_ts()?)
    }
}
