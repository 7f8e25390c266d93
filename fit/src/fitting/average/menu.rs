//! The forms of curve and of error that a fit allows.

use crate::fitting::rows::{Circle, Rows};
use crate::fitting::transforms::Transforms;

/// What the average may choose from.
#[derive(Clone)]
pub struct Menu {
    pub transforms: Vec<(Transforms, f64)>,
    /// The degree of the trend.
    pub degree: usize,
    /// Whether there may be more to the curve than its trend.
    pub may_bend: bool,
    /// Whether the curve must be free of wiggles, and of small steps and corners.
    pub is_gentle: bool,
    /// Whether the curve may have cycles and steps.
    pub may_repeat: bool,
    pub may_wander: bool,
    pub circle: Option<Circle>,
    /// In a log, how many rows tell as much as one independent row.
    pub redundancy: Option<f64>,
}

impl Menu {
    /// Returns the menu of every form.
    pub fn full(rows: &Rows) -> Self {
        let mut transforms = Transforms::candidates(rows);
        transforms.truncate(if rows.circle.is_some() { 1 } else { usize::MAX });
        Self {
            transforms,
            degree: 1,
            may_bend: true,
            is_gentle: false,
            may_repeat: true,
            may_wander: true,
            circle: rows.circle,
            redundancy: None,
        }
    }

    /// Returns a menu whose only curve is a polynomial of this degree, under the user's own transforms.
    pub fn polynomial(rows: &Rows, degree: usize) -> Self {
        let transforms = vec![(Transforms::given(rows), 1.0)];
        Self {
            transforms,
            degree,
            may_bend: false,
            is_gentle: false,
            may_repeat: false,
            may_wander: true,
            circle: None,
            redundancy: None,
        }
    }
}
