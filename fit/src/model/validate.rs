//! What must hold of a model before anything computes with it.

use super::{Column, Description, NoiseCurve, Posterior, Triangle, Weights};
use crate::error::{Error, ensure};
use crate::limits::{MAX_INPUTS, MAX_POINTS, MAX_TARGETS};
use crate::text::quoted;

/// A result whose error says in words what is wrong.
type Result<T> = std::result::Result<T, String>;

impl Description {
    /// Validates a whole model, of which this is the first output and `others` are the rest.
    pub fn validate_with(&self, others: &[Self]) -> Result<()> {
        ensure(others.len() < MAX_TARGETS, format!("a model has 1 to {MAX_TARGETS} outputs"))?;
        let names =
            |model: &Self| Vec::from_iter(model.inputs.iter().map(|input| input.name.clone()));
        ensure(
            others.iter().all(|other| names(other) == names(self)),
            "the outputs must have the same inputs",
        )?;
        [self].into_iter().chain(others).try_for_each(Self::validate)
    }

    pub fn validate(&self) -> Result<()> {
        let inputs = self.inputs.len();
        ensure(
            (1..=MAX_INPUTS).contains(&inputs),
            format!("a model has 1 to {MAX_INPUTS} inputs"),
        )?;
        self.columns().try_for_each(Column::validate)?;
        let has_its_time = |(index, input): (usize, &Column)| {
            input.is_time() == (index == 0 && self.tracking().is_some())
        };
        ensure(
            self.inputs.iter().enumerate().all(has_its_time),
            "only a tracker's first input is a time",
        )?;
        ensure(is_positive(self.noise_variance), "the noise variance must be positive")?;
        let mut optional = self.degrees_of_freedom.into_iter().chain(self.raw_noise);
        ensure(
            optional.all(is_positive),
            "the degrees of freedom and the raw noise must be positive",
        )?;
        if let Some(NoiseCurve { input, points }) = &self.noise_curve {
            let is_valid = input.is_none_or(|input| input < inputs)
                && (1..=MAX_POINTS).contains(&points.len())
                && points.iter().all(|&[place, std_dev]| place.is_finite() && is_positive(std_dev))
                && points.is_sorted_by(|a, b| (a[0] as f32) < b[0] as f32);
            ensure(is_valid, "the noise curve must have rising places and positive deviations")?;
        }
        self.left_out
            .iter()
            .try_for_each(|row| validate_numbers("a row that was left out", row, inputs + 1))?;
        if let Some((kernel, points)) = self.kernel_and_points() {
            kernel.to_expression::<f64>(inputs).map_err(in_words)?;
            ensure(
                (1..=MAX_POINTS).contains(&points.len()),
                format!("a model has 1 to {MAX_POINTS} points"),
            )?;
            points.iter().try_for_each(|point| validate_numbers("a point", point, inputs))?;
        }
        if let Some((basis, weights)) = self.basis_and_weights().map_err(in_words)? {
            weights.validate(basis.len)?;
        }
        match &self.posterior {
            Posterior::Exact { points, targets, noise_shares, .. } => {
                let are_valid = |shares: &Vec<f64>| {
                    shares.len() == points.len() && shares.iter().copied().all(is_positive)
                };
                ensure(
                    noise_shares.iter().all(are_valid),
                    "each point's share of the noise must be positive",
                )?;
                validate_numbers("the targets", targets, points.len())
            }
            Posterior::Sparse { points, kernel_factor, weights, .. } => {
                kernel_factor.validate(points.len())?;
                weights.validate(points.len())
            }
            Posterior::Spline { .. } | Posterior::Monotone { .. } => {
                Ok(ensure(inputs == 1, "a spline has one input")?)
            }
            Posterior::Polynomial { .. } => Ok(()),
            Posterior::Tracker(tracking) => tracking.validate(inputs - 1),
        }
    }
}

fn in_words(error: Error) -> String {
    match error {
        Error::Damaged(how) => how,
        other => other.to_string(),
    }
}

impl Column {
    fn validate(&self) -> Result<()> {
        let is_valid = (self.origin as f32).is_finite()
            && (self.unit > 0.0 && (self.unit as f32).is_normal())
            && self.accepts(self.min)
            && self.accepts(self.max)
            && picogp::Scaling::try_new(self.center, self.scale).is_ok()
            && self.min <= self.max;
        ensure(
            is_valid,
            format!("the column {} has an impossible range or scale", quoted(&self.name)),
        )
    }
}

impl Weights {
    fn validate(&self, len: usize) -> Result<()> {
        validate_numbers("the weights' targets", &self.targets, len)?;
        self.factor.validate(len)
    }
}

impl Triangle {
    fn validate(&self, rows: usize) -> Result<()> {
        ensure(self.0.len() == rows, format!("a factor must have {rows} rows"))?;
        self.0.iter().enumerate().try_for_each(|(i, row)| {
            validate_numbers("a factor's row", row, i + 1)?;
            ensure(row[i] >= 0.0, "a factor's diagonal must not be negative".into())
        })
    }
}

fn validate_numbers(what: &str, numbers: &[f64], len: usize) -> Result<()> {
    let is_valid = numbers.len() == len && numbers.iter().all(|number| number.is_finite());
    ensure(is_valid, format!("{what} must be {len} finite numbers"))
}

fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}
