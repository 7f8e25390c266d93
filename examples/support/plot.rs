//! Small SVG charts for the examples, written under `target/plots`.

#![allow(dead_code, reason = "each example uses only some of it")]

use picogp::Prediction;
use plotters::prelude::*;
use std::error::Error;

pub const BLUE: RGBColor = RGBColor(31, 102, 178);
pub const ORANGE: RGBColor = RGBColor(222, 120, 20);
pub const GREY: RGBColor = RGBColor(150, 150, 150);
pub const INK: RGBColor = RGBColor(30, 30, 30);

enum Mark {
    Line(u32),
    Dots(i32),
    Area,
}

struct Layer {
    label: &'static str,
    color: RGBColor,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

/// Layers are drawn in the order given. One with an empty label stays out of the legend.
pub struct Plot {
    title: String,
    axes: [&'static str; 2],
    layers: Vec<Layer>,
}

/// `count` even steps from `low` to `high`.
pub fn steps(low: f64, high: f64, count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |i| low + (high - low) * i as f64 / (count - 1) as f64)
}

impl Plot {
    pub fn new(title: &str, axes: [&'static str; 2]) -> Self {
        Self { title: title.to_owned(), axes, layers: Vec::new() }
    }

    pub fn line(
        self,
        label: &'static str,
        color: RGBColor,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.layer(label, color, Mark::Line(2), points)
    }

    pub fn thin_line(
        self,
        label: &'static str,
        color: RGBColor,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.layer(label, color, Mark::Line(1), points)
    }

    pub fn dots(self, label: &'static str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points: Vec<_> = points.into_iter().collect();
        self.layer(label, INK, Mark::Dots(if points.len() > 150 { 1 } else { 3 }), points)
    }

    /// The mean, and 1.96 deviations on each side of it.
    pub fn band(
        self,
        label: &'static str,
        predictions: &[(f64, Prediction<f64>)],
        std_dev: fn(&Prediction<f64>) -> f64,
    ) -> Self {
        let edge =
            |side: f64| predictions.iter().map(move |(x, p)| (*x, p.mean + side * std_dev(p)));
        self.area(label, edge(1.96), edge(-1.96)).line("mean", BLUE, edge(0.0))
    }

    pub fn area(
        self,
        label: &'static str,
        top: impl Iterator<Item = (f64, f64)>,
        bottom: impl DoubleEndedIterator<Item = (f64, f64)>,
    ) -> Self {
        self.layer(label, BLUE, Mark::Area, top.chain(bottom.rev()))
    }

    fn layer(
        mut self,
        label: &'static str,
        color: RGBColor,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.layers.push(Layer { label, color, mark, points: points.into_iter().collect() });
        self
    }

    pub fn save(self, name: &str) -> Result<(), Box<dyn Error>> {
        let range = |pick: fn(&(f64, f64)) -> f64, [below, above]: [f64; 2]| {
            let values = self.layers.iter().flat_map(|layer| layer.points.iter().map(pick));
            let (low, high) =
                values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
            low - below * (high - low)..high + above * (high - low)
        };
        let path = format!("target/plots/{name}.svg");
        std::fs::create_dir_all("target/plots")?;
        let canvas = SVGBackend::new(&path, (760, 420)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&canvas)
            .caption(&self.title, ("sans-serif", 20))
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d(range(|p| p.0, [0.0; 2]), range(|p| p.1, [0.04, 0.28]))?;
        let tick = |value: &f64| format!("{}", (value * 1e6).round() / 1e6 + 0.0);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(GREY.mix(0.2)).label_style(("sans-serif", 15));
        mesh.x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .draw()?;

        for Layer { label, color, mark, points } in self.layers {
            let (series, height, shade) = match mark {
                Mark::Line(width) => {
                    (chart.draw_series(LineSeries::new(points, color.stroke_width(width)))?, 1, 1.0)
                }
                Mark::Dots(size) => (
                    chart.draw_series(
                        points.into_iter().map(|p| Circle::new(p, size, color.filled())),
                    )?,
                    0,
                    1.0,
                ),
                Mark::Area => {
                    (chart.draw_series([Polygon::new(points, color.mix(0.18))])?, 5, 0.18)
                }
            };
            let (inset, height) = if height == 0 { (7, 2) } else { (0, height) };
            if !label.is_empty() {
                let swatch = move |(x, y)| {
                    Rectangle::new(
                        [(x + inset, y - height), (x + 18 - inset, y + height)],
                        color.mix(shade).filled(),
                    )
                };
                series.label(label).legend(swatch);
            }
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperMiddle).label_font(("sans-serif", 15));
        legend.draw()?;
        canvas.present()?;
        eprintln!("plot: {path}");
        Ok(())
    }
}
