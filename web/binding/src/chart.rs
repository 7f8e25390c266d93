//! A `picogp_fit::Figure`, with lines of the file in place of the indices of rows.

use picogp_fit::{Figure, Scale};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    across: Axis,
    dots_label: String,
    line_label: String,
    panels: Vec<Panel>,
}

#[derive(Serialize, Tsify)]
pub struct Axis {
    name: String,
    #[tsify(type = r#""linear" | "log" | "utc""#)]
    scale: &'static str,
}

#[derive(Serialize, Tsify)]
pub struct Panel {
    up: Axis,
    readings: Vec<Reading>,
    line: Vec<[f64; 2]>,
    band: Vec<[f64; 3]>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    x: f64,
    y: f64,
    line: usize,
    /// The row's own values, in the order of the columns' names.
    values: Vec<f64>,
    is_left_out: bool,
}

impl Chart {
    pub fn new(figure: Figure, rows: &[&[f64]], lines: &[usize]) -> Self {
        let panel = |panel: picogp_fit::Panel| {
            let marks = panel
                .dots
                .iter()
                .map(|it| (it, false))
                .chain(panel.crosses.iter().map(|it| (it, true)));
            let reading = |(&([x, y], row), is_left_out): (&([f64; 2], usize), bool)| Reading {
                x,
                y,
                line: lines[row],
                values: rows[row].into(),
                is_left_out,
            };
            let readings = marks.map(reading).collect();
            Panel {
                up: axis(panel.up, panel.up_scale),
                readings,
                line: panel.line,
                band: panel.band,
            }
        };
        Self {
            across: axis(figure.across, figure.across_scale),
            dots_label: figure.dots_label,
            line_label: figure.line_label.into(),
            panels: figure.panels.into_iter().map(panel).collect(),
        }
    }
}

fn axis(name: String, scale: Scale) -> Axis {
    let scale = match scale {
        Scale::Linear => "linear",
        Scale::Logarithmic => "log",
        Scale::Dates => "utc",
    };
    Axis { name, scale }
}
