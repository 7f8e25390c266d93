//! Scoring a model on readings that it was not fitted to.

use super::{Predictor, Replayed};
use crate::notice::Notice;
use crate::statistics::{mean, root_mean_square};
use crate::text::{Lines, Wording, counted, rounded};

/// The least coverage that a 95% band may have before chance is allowed for. Real noise is not quite normal.
const FAIR_COVERAGE: f64 = 0.93;
/// A reading is far outside the band if it is off by this many times the band's reach, which no noise explains.
const FAR_OUTSIDE: f64 = 5.0;
/// A long log may have this share of such readings, as glitches. Among a few readings, one is a failure.
const MOST_GLITCHES: f64 = 0.01;

/// How well a model predicts other readings, in the target's units. Without a row, the figures are NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check {
    /// How many rows were scored.
    pub rows: usize,
    /// How many further rows could not be predicted.
    pub unanswered: usize,
    /// How many further rows a fresh tracker took to find its level.
    pub settling: usize,
    /// How many of the scored rows a tracker did not learn, as outliers.
    pub outliers: usize,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean of prediction − reading.
    pub bias: f64,
    /// The largest error, and the index of its row.
    pub worst: Option<(f64, usize)>,
    /// The share of the readings within the 95% band.
    pub coverage: f64,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Check {
    /// Whether the band clearly fails: it covers less than chance explains, or readings lie far outside it.
    pub fn has_failed(&self) -> bool {
        let is_a_failure = |notice: &Notice| {
            matches!(notice, Notice::NarrowBandElsewhere | Notice::FarOutsideTheBand { .. })
        };
        self.notices.iter().any(is_a_failure)
    }

    /// Returns the figures as a report for a person to read. `wording` names the rows that were given.
    pub fn report(&self, wording: &dyn Wording) -> Lines {
        let mut lines = vec![("rows", format!("{} used", self.rows))];
        let counts = [
            ("skipped", self.unanswered, "without an answer"),
            ("skipped", self.settling, "from which the tracker found its level"),
            ("outliers", self.outliers, "scored, but not learnt"),
        ];
        let counts = counts.into_iter().filter(|it| it.1 > 0);
        lines.extend(
            counts.map(|(label, count, what)| (label, format!("{} {what}", counted(count, "row")))),
        );
        lines.push(("RMSE", rounded(self.rmse)));
        lines.push(("bias", format!("{} (the mean of predicted - measured)", rounded(self.bias))));
        lines.extend(
            self.worst.map(|(error, row)| {
                ("worst", format!("{} on {}", rounded(error), wording.row(row)))
            }),
        );
        lines.push((
            "coverage",
            format!("{:.1}% of the rows are within the 95% band", 100.0 * self.coverage),
        ));
        lines
    }
}

impl Predictor {
    /// Scores the model on rows of raw inputs and a target. A tracker [replays](Self::replay) them.
    pub fn check<'a>(&self, rows: impl IntoIterator<Item = (&'a [f64], f64)>) -> Check {
        let (mut errors, mut covered, mut unanswered) = (Vec::new(), 0_usize, 0);
        let (rows, mut far_outside) = (Vec::from_iter(rows), Vec::new());
        let Replayed { predictions, settling, outliers, mut notices } =
            self.replay(rows.iter().copied());
        for (index, (estimate, (_, target))) in
            predictions.into_iter().zip(rows).enumerate().skip(settling)
        {
            let error = self.description.target.difference(estimate.mean, target);
            if error.is_finite() {
                errors.push((error, index));
                // An angle's reading is taken in the turn that lies nearest.
                let target = estimate.mean - error;
                covered += usize::from((estimate.low..=estimate.high).contains(&target));
                let reach = if error > 0.0 { estimate.low } else { estimate.high } - estimate.mean;
                // A tracker holds back such readings by design, and is none the worse for them.
                let is_held_back = outliers.binary_search(&index).is_ok();
                if error.abs() > FAR_OUTSIDE * reach.abs() && !is_held_back {
                    far_outside.push(index);
                }
            } else {
                unanswered += 1;
            }
        }
        let (rows, signed) = (errors.len(), || errors.iter().map(|&(error, _)| error));
        let coverage = covered as f64 / rows as f64;
        if is_too_narrow(coverage, rows) {
            notices.push(Notice::NarrowBandElsewhere);
        } else if far_outside.len() as f64 > MOST_GLITCHES * rows as f64 {
            notices
                .push(Notice::FarOutsideTheBand { rows: far_outside.len(), first: far_outside[0] });
        }
        Check {
            rows,
            settling,
            outliers: outliers.len(),
            unanswered,
            rmse: root_mean_square(signed()),
            bias: mean(signed()),
            worst: errors.iter().copied().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())),
            coverage,
            notices,
        }
    }
}

/// Whether a 95% band covered less of these rows than three standard errors explain.
pub fn is_too_narrow(coverage: f64, rows: usize) -> bool {
    coverage < FAIR_COVERAGE - 3.0 * (0.95 * 0.05 / rows as f64).sqrt()
}
