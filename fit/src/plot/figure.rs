//! What a plot shows, as numbers that any front end can draw.

use crate::statistics::extent;

/// Panels, one above the other, along the same horizontal axis.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// A summary of the model.
    pub title: String,
    /// The name of the horizontal axis.
    pub across: String,
    /// How the horizontal axis is best drawn.
    pub across_scale: Scale,
    /// The legend's label for the first panel's dots.
    pub dots_label: String,
    /// The legend's label for the first panel's line.
    pub line_label: &'static str,
    /// The panels from top to bottom. The first has the readings, and the last has their residuals.
    pub panels: Vec<Panel>,
}

/// One panel of a figure. Each point is a horizontal and a vertical coordinate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Panel {
    /// The name of the vertical axis.
    pub up: String,
    /// How the vertical axis is best drawn.
    pub up_scale: Scale,
    /// Rows that were used, each with its index.
    pub dots: Vec<([f64; 2], usize)>,
    /// Rows that were left out. They should not stretch the axes, so a row beyond the axes is drawn at the edge.
    pub crosses: Vec<([f64; 2], usize)>,
    /// The model's mean, or a line at zero.
    pub line: Vec<[f64; 2]>,
    /// Horizontal coordinates, each with the low and the high end of the 95% band there.
    pub band: Vec<[f64; 3]>,
}

/// How an axis is best drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Equal differences take equal space.
    #[default]
    Linear,
    /// Equal ratios take equal space.
    Logarithmic,
    /// The ticks are dates. The axis's values are seconds since 1970-01-01 UTC.
    Dates,
}

impl Panel {
    /// The band's outline.
    pub(super) fn outline(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let highs = self.band.iter().map(|&[x, _, high]| [x, high]);
        highs.chain(self.band.iter().rev().map(|&[x, low, _]| [x, low]))
    }

    /// Returns every point that the axes must hold.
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
