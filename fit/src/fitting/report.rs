//! What a fit found out about one target.

use super::average::Findings;
use super::formula::formula;
use super::named::Named;
use super::outcome::{Curve, Outcome};
use super::recipe::Candidate;
use super::{Validation, diagnosis};
use crate::error::Result;
use crate::notice::{BadRow, Notice};

/// What a fit found out about one target.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The error to expect of new readings and the band's coverage of the fitted rows, if these can be known.
    pub validation: Option<Validation>,
    /// Whether `validation` comes from leaving out each row in turn.
    pub(super) is_leave_one_out: bool,
    /// The rows that were left out as bad, in order.
    pub bad_rows: Vec<BadRow>,
    /// For a tracker, each sudden jump of the level: the row at which it starts, and its size.
    pub steps: Vec<(usize, f64)>,
    /// How many further rows were left out because they only copy another.
    pub(super) copies: usize,
    /// The curve as an equation in the raw columns, if that equation is short.
    pub formula: Option<String>,
    /// The raw inputs at which one more reading would help most, unless the user named the model.
    pub(super) least_certain: Option<Vec<f64>>,
    pub(super) findings: Findings,
    /// A line for each parameter of a kernel, or each coefficient of a polynomial that the user named. In a fleet the
    /// coefficients' deviations include the spread between units.
    pub(super) parameters: Vec<String>,
    /// How well a named model predicts each set point from the others, if one lies between others.
    pub(super) set_point_validation: Option<Validation>,
    /// How the units differ, if the rows come from several units.
    pub fleet: Option<Fleet>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// How the units of a fleet differ, and what to expect of a new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fleet {
    /// The standard deviation between units, without the noise, averaged over the rows and in the target's units. If
    /// the target is transformed, this holds for the middle of its range.
    pub spread: f64,
    /// How well a unit that was left out is predicted after it has learnt 0, 1, 2 and 3 points of its own. The list is
    /// shorter if no unit has rows to spare. Each point is as far as can be from the earlier ones.
    pub after_points: Vec<Validation>,
}

impl Report {
    pub(super) fn new(outcome: &Outcome) -> Result<Self> {
        let Outcome { rows, average, bad_rows, .. } = outcome;
        let mut report = Self {
            bad_rows: bad_rows.clone(),
            copies: outcome.copies,
            findings: average.as_ref().map(|average| average.findings()).unwrap_or_default(),
            notices: Vec::from_iter(Notice::of_bad_rows(bad_rows)),
            ..Self::default()
        };
        match &outcome.curve {
            Curve::Averaged(projected) => {
                report.formula = projected
                    .polynomial
                    .as_ref()
                    .and_then(|(degree, weights)| formula(&projected.model, *degree, weights));
                report.least_certain = Some(projected.least_certain.clone());
            }
            Curve::Named(named) => report.take_in(named),
        }
        if let (None, Some(average)) = (report.validation, average) {
            let model = outcome.model();
            report.validation =
                Some(Validation::expected(model, rows, average.expected_error(model)?)?);
        }
        report.notices.extend(
            report.findings.is_one_sweep.then(|| Notice::OneSweep(rows.inputs[0].name.into())),
        );
        report.notices.extend(report.validation.and_then(|it| diagnosis::overall(rows, it.rmse)));
        Ok(report)
    }

    fn take_in(&mut self, Named { folded, candidate, has_plain_errors }: &Named) {
        let fitted = &candidate.fitted;
        self.parameters = fitted.parameters.clone();
        let Findings { set_points, .. } = self.findings;
        self.findings = match has_plain_errors {
            true => Findings { set_points, ..Findings::default() },
            false => Findings {
                forms: Vec::new(),
                cycles: Vec::new(),
                steps: Vec::new(),
                corners: Vec::new(),
                ..self.findings.clone()
            },
        };
        self.fleet = Fleet::new(candidate);
        self.notices.extend_from_slice(&fitted.notices);
        self.notices.extend(diagnosis::notices(folded, candidate, *has_plain_errors));
        if *has_plain_errors || self.fleet.is_some() {
            self.validation = Validation::new(candidate, &fitted.left_out);
            self.is_leave_one_out = self.validation.is_some();
            self.set_point_validation =
                self.findings.set_points.and(Validation::new(candidate, &fitted.held_out));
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
