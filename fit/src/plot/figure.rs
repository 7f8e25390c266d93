//! What a plot shows, as numbers that any front end can draw.

use crate::statistics::extent;

/// Panels, one above the other, along the same horizontal axis.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// What the model is.
    pub title: String,
    /// The name of the horizontal axis.
    pub across: String,
    /// How that axis is best drawn.
    pub across_scale: Scale,
    /// What the first panel's dots are.
    pub dots_label: String,
    /// What its line is.
    pub line_label: &'static str,
    /// The first has the readings, and the last their residuals.
    pub panels: Vec<Panel>,
}

/// Each of its points is a place across and a height.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Panel {
    /// The name of the vertical axis.
    pub up: String,
    /// How that axis is best drawn.
    pub up_scale: Scale,
    /// Rows that were used, each with its index.
    pub dots: Vec<([f64; 2], usize)>,
    /// Those that were left out. They should not stretch the axes, so one that lies beyond is drawn at the edge.
    pub crosses: Vec<([f64; 2], usize)>,
    /// The model's mean, or a line at zero.
    pub line: Vec<[f64; 2]>,
    /// Places across, each with the low and the high end of the 95% band.
    pub band: Vec<[f64; 3]>,
}

/// How an axis is best drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    #[default]
    Linear,
    /// By ratios.
    Logarithmic,
    /// With dates. Its values are seconds since 1970-01-01 UTC.
    Dates,
}

impl Panel {
    /// The band's outline.
    pub(super) fn outline(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let highs = self.band.iter().map(|&[x, _, high]| [x, high]);
        highs.chain(self.band.iter().rev().map(|&[x, low, _]| [x, low]))
    }

    /// All that the axes must hold.
    pub(super) fn marks(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        self.dots.iter().map(|dot| dot.0).chain(self.line.iter().copied()).chain(self.outline())
    }

    /// The panel of the residuals.
    pub(super) fn of_residuals(
        [mut dots, crosses]: [Vec<([f64; 2], usize)>; 2],
        band: Vec<[f64; 3]>,
    ) -> Self {
        dots.retain(|([_, error], _)| error.is_finite());
        let (left, right) =
            extent(dots.iter().map(|dot| dot.0[0]).chain(band.iter().map(|at| at[0])));
        let line = vec![[left, 0.0], [right, 0.0]];
        Self { up: "residual".into(), up_scale: Scale::Linear, dots, crosses, line, band }
    }
}
