//! Drawing dots, a line and a band as SVG.

use super::axis::Axis;
use super::figure::{Figure, Panel};
use plotters::coord::Shift;
use plotters::prelude::*;

type Result<T> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;

const LINE: RGBColor = RGBColor(0, 100, 180);
const BAND: RGBColor = RGBColor(190, 218, 240);
const DOTS: RGBColor = RGBColor(30, 30, 30);
const LEFT_OUT: RGBColor = RGBColor(200, 40, 30);
const FONT: &str = "sans-serif";

const WIDTH: u32 = 900;
const TITLE_HEIGHT: u32 = 30;
/// The heights of the first panel and of each further one.
const HEIGHTS: [u32; 2] = [540, 250];

impl Figure {
    pub(super) fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        let height = TITLE_HEIGHT + HEIGHTS[0] + HEIGHTS[1] * (self.panels.len() as u32 - 1);
        self.draw(SVGBackend::with_string(&mut svg, (WIDTH, height)))?;
        Ok(svg)
    }

    fn draw(&self, backend: SVGBackend) -> Result<()> {
        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        let mut rest = area.titled(&self.title.replace('`', ""), (FONT, 20))?;
        let across = Axis::around(self.panels[0].marks().map(|at| at[0]), self.across_scale);
        for (index, panel) in self.panels.iter().enumerate() {
            let own;
            (own, rest) = rest.split_vertically(HEIGHTS[index.min(1)]);
            self.draw_panel(&own, panel, &across, index == 0)?;
        }
        area.present()
    }

    fn draw_panel(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
        panel: &Panel,
        across: &Axis,
        has_legend: bool,
    ) -> Result<()> {
        let up = Axis::around(panel.marks().map(|at| at[1]), panel.up_scale);
        let place = |[x, y]: [f64; 2]| (across.place(x), up.place(y));
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_right(30)
            .x_label_area_size(50)
            .y_label_area_size(90)
            .build_cartesian_2d(across, &up)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 16))
            .x_label_formatter(&|&place| across.tick(place))
            .y_label_formatter(&|&place| up.tick(place))
            .x_desc(across.title(&self.across))
            .y_desc(up.title(&panel.up))
            .draw()?;

        if !panel.band.is_empty() {
            chart
                .draw_series([Polygon::new(panel.outline().map(place).collect::<Vec<_>>(), BAND)])?
                .label("95% of readings")
                .legend(|(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], BAND.filled()));
        }
        let (radius, opacity) = if panel.dots.len() > 300 { (2, 0.4) } else { (3, 0.8) };
        chart
            .draw_series(
                panel
                    .dots
                    .iter()
                    .map(|dot| Circle::new(place(dot.0), radius, DOTS.mix(opacity).filled())),
            )?
            .label(&self.dots_label)
            .legend(|(x, y)| Circle::new((x + 10, y), 3, DOTS.filled()));
        chart
            .draw_series(LineSeries::new(
                panel.line.iter().copied().map(place),
                LINE.stroke_width(2),
            ))?
            .label(self.line_label)
            .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], LINE.stroke_width(2)));

        if !panel.crosses.is_empty() {
            let held = |axis: &Axis, value: f64| {
                axis.place(value).max(axis.range.start).min(axis.range.end)
            };
            let cross = |at| Cross::new(at, 5, LEFT_OUT.stroke_width(2));
            chart
                .draw_series(
                    panel.crosses.iter().map(|&([x, y], _)| cross((held(across, x), held(&up, y)))),
                )?
                .label("left out")
                .legend(|(x, y)| Cross::new((x + 10, y), 4, LEFT_OUT.stroke_width(2)));
        }

        if has_legend {
            chart
                .configure_series_labels()
                .position(emptiest_corner(panel.marks().map(place), across, &up))
                .background_style(WHITE.mix(0.8))
                .label_font((FONT, 16))
                .draw()?;
        }
        Ok(())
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
