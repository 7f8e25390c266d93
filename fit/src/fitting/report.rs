//! What a fit found out about one target.

use super::choice::Alternative;
use super::family::{Coefficient, Hyperparameter};
use super::recipe::Candidate;
use super::robust::Outcome;
use super::{Validation, diagnosis};
use crate::notice::Notice;

/// What a fit found out about one target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Its kernel's parameters, if its model is a Gaussian process.
    pub(super) hyperparameters: Vec<Hyperparameter>,
    /// Its coefficients, if that is a polynomial. In a fleet their deviations hold the spread between units.
    pub(super) coefficients: Vec<Coefficient>,
    /// The model and the runners-up, smallest first, if it was chosen from several.
    pub(super) alternatives: Vec<Alternative>,
    /// How well it predicts each row from the others, if any row can be left out.
    pub validation: Option<Validation>,
    /// The number of set points, if most of them were read more than once, and not in a fleet.
    pub(super) set_points: Option<usize>,
    /// How well it then predicts each set point from the others, if one lies between others.
    pub(super) set_point_validation: Option<Validation>,
    /// If the rows are of several units.
    pub fleet: Option<Fleet>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// How the units of a fleet differ, and what to expect of a new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fleet {
    /// The standard deviation between units without the noise, over the rows and in the target's units. If
    /// the target is transformed, it is for the middle of its range.
    pub spread: f64,
    /// How well units that were left out are predicted after 0, 1, 2 and 3 points of their own, as far as they
    /// have rows to spare. Each point is as far as can be from the earlier ones.
    pub after_points: Vec<Validation>,
}

impl Report {
    pub(super) fn new(Outcome { folded, candidate, alternatives, outliers }: &Outcome) -> Self {
        let (fitted, fleet) = (&candidate.fitted, Fleet::new(candidate));
        let mut notices = Vec::from_iter(
            (!outliers.is_empty()).then(|| Notice::OutliersLeftOut(outliers.clone())),
        );
        notices.extend_from_slice(&fitted.notices);
        notices.extend(diagnosis::notices(folded, candidate));
        let set_points = (folded.set_points.have_repeats() && fleet.is_none())
            .then_some(folded.set_points.count);
        Self {
            hyperparameters: fitted.hyperparameters.clone(),
            coefficients: fitted.coefficients.clone(),
            alternatives: alternatives.clone(),
            validation: Validation::new(candidate, &fitted.left_out),
            set_points,
            set_point_validation: set_points.and(Validation::new(candidate, &fitted.held_out)),
            fleet,
            notices,
        }
    }
}

impl Fleet {
    fn new(candidate: &Candidate) -> Option<Self> {
        let Candidate { data, fitted, .. } = candidate;
        let spread = fitted.spread? * data.target.stretch(data.target.at(0.5));
        let after_points = fitted
            .after_points
            .iter()
            .map_while(|predictions| Validation::new(candidate, predictions));
        Some(Self { spread, after_points: after_points.collect() })
    }
}
