//! Drawing dots, a line and a band as SVG.

use super::axis::{Axis, shortest};
use anyhow::Result;
use plotters::prelude::*;

const LINE: RGBColor = RGBColor(0, 100, 180);
const BAND: RGBColor = RGBColor(190, 218, 240);
const DOTS: RGBColor = RGBColor(30, 30, 30);
const FONT: &str = "sans-serif";

pub struct Figure {
    pub title: String,
    pub axis_names: [String; 2],
    pub dots: Vec<(f64, f64)>,
    pub dots_label: String,
    pub line: Vec<(f64, f64)>,
    pub line_label: &'static str,
    /// The outline of the 95% band, or nothing.
    pub band: Vec<(f64, f64)>,
}

impl Figure {
    pub fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, (900, 600)))?;
        Ok(svg)
    }

    fn draw(&self, backend: SVGBackend) -> Result<()> {
        let all = || self.dots.iter().chain(&self.line).chain(&self.band);
        let (across, up) = (Axis::around(all().map(|at| at.0)), Axis::around(all().map(|at| at.1)));
        let place = |&(x, y): &(f64, f64)| (across.place(x), up.place(y));

        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(self.title.replace('`', ""), (FONT, 20))
            .margin(20)
            .x_label_area_size(50)
            .y_label_area_size(80)
            .build_cartesian_2d(across.range.clone(), up.range.clone())?;
        let tick = |value: &f64| shortest((value * 1e9).round() / 1e9);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 16))
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc(across.title(&self.axis_names[0]))
            .y_desc(up.title(&self.axis_names[1]))
            .draw()?;

        if !self.band.is_empty() {
            chart
                .draw_series([Polygon::new(self.band.iter().map(place).collect::<Vec<_>>(), BAND)])?
                .label("95% of readings")
                .legend(|(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], BAND.filled()));
        }
        let (radius, opacity) = if self.dots.len() > 300 { (2, 0.4) } else { (3, 0.8) };
        chart
            .draw_series(
                self.dots
                    .iter()
                    .map(|at| Circle::new(place(at), radius, DOTS.mix(opacity).filled())),
            )?
            .label(&self.dots_label)
            .legend(|(x, y)| Circle::new((x + 10, y), 3, DOTS.filled()));
        chart
            .draw_series(LineSeries::new(self.line.iter().map(place), LINE.stroke_width(2)))?
            .label(self.line_label)
            .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], LINE.stroke_width(2)));

        let legend = emptiest_corner(all().map(place), &across, &up);
        chart
            .configure_series_labels()
            .position(legend)
            .background_style(WHITE.mix(0.8))
            .label_font((FONT, 16))
            .draw()?;
        Ok(area.present()?)
    }
}

fn emptiest_corner(
    marks: impl Iterator<Item = (f64, f64)> + Clone,
    across: &Axis,
    up: &Axis,
) -> SeriesLabelPosition {
    use SeriesLabelPosition::{LowerLeft, LowerRight, UpperLeft, UpperRight};
    let is_near = |axis: &Axis, end: f64, value: f64| {
        (value - end).abs() < 0.3 * (axis.range.end - axis.range.start)
    };
    let (left, right, bottom, top) =
        (across.range.start, across.range.end, up.range.start, up.range.end);
    let corners = [
        (UpperLeft, left, top),
        (UpperRight, right, top),
        (LowerLeft, left, bottom),
        (LowerRight, right, bottom),
    ];
    let emptiest = corners.into_iter().min_by_key(|&(_, x, y)| {
        marks.clone().filter(|at| is_near(across, x, at.0) && is_near(up, y, at.1)).count()
    });
    emptiest.map_or(UpperLeft, |(corner, ..)| corner)
}
