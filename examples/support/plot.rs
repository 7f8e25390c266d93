//! Small SVG charts for the examples, written under `target/plots`.

#![allow(dead_code, reason = "each example uses only some of it")]

use picogp::Prediction;
use plotters::prelude::*;
use std::error::Error;

pub const BLUE: RGBColor = RGBColor(31, 102, 178);
pub const ORANGE: RGBColor = RGBColor(222, 120, 20);
pub const GREY: RGBColor = RGBColor(150, 150, 150);
pub const INK: RGBColor = RGBColor(30, 30, 30);

const BAND_SHADE: f64 = 0.18;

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
        let range = |pick: fn(&(f64, f64)) -> f64, margin: f64| {
            let values = self.layers.iter().flat_map(|layer| layer.points.iter().map(pick));
            let (low, high) =
                values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
            low - margin * (high - low)..high + margin * (high - low)
        };
        let path = format!("target/plots/{name}.svg");
        std::fs::create_dir_all("target/plots")?;
        let canvas = SVGBackend::new(&path, (760, 420)).into_drawing_area();
        canvas.fill(&WHITE)?;
        // The legend has a strip of its own, where it cannot hide anything.
        let canvas = canvas.margin(12, 0, 0, 0).titled(&self.title, ("sans-serif", 20))?;
        let (legend, below) = canvas.split_vertically(28);
        let mut chart = ChartBuilder::on(&below)
            .margin(12)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d(range(|p| p.0, 0.0), range(|p| p.1, 0.04))?;
        let tick = |value: &f64| format!("{}", (value * 1e6).round() / 1e6 + 0.0);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(GREY.mix(0.2)).label_style(("sans-serif", 15));
        mesh.x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .draw()?;

        let mut left = 72;
        for Layer { label, color, mark, points } in self.layers {
            // The swatch's half width and half height.
            let (width, height, shade) = match mark {
                Mark::Line(width) => {
                    chart.draw_series(LineSeries::new(points, color.stroke_width(width)))?;
                    (9, 1, 1.0)
                }
                Mark::Dots(size) => {
                    let dots = points.into_iter().map(|p| Circle::new(p, size, color.filled()));
                    chart.draw_series(dots)?;
                    (2, 2, 1.0)
                }
                Mark::Area => {
                    chart.draw_series([Polygon::new(points, color.mix(BAND_SHADE))])?;
                    (9, 5, BAND_SHADE)
                }
            };
            if !label.is_empty() {
                let corners = [(left + 9 - width, 18 - height), (left + 9 + width, 18 + height)];
                legend.draw(&Rectangle::new(corners, color.mix(shade).filled()))?;
                legend.draw(&Text::new(label, (left + 24, 13), ("sans-serif", 15)))?;
                left += 48 + 7 * label.len() as i32;
            }
        }
        canvas.present()?;
        eprintln!("plot: {path}");
        Ok(())
    }
}
