//! What the average tells about the sensor, beside its model.

use super::Average;
use super::candidates::Candidate;
use super::extras::Extra;
use super::noise::{self, Sample};
use super::shapes::Family;
use crate::model::Description;
use crate::statistics::{mean, root_mean_square, sort_by_number};
use crate::text::{counted, plain};
use std::collections::BTreeMap;

/// A named polynomial keeps independent errors of constant size unless their chance is below this.
const HARDLY_PLAIN: f64 = 0.01;
/// A kernel keeps independent errors of constant size unless their chance is below this.
const SELDOM_PLAIN: f64 = 0.25;
/// A finding is reported if its chance is above this.
const LIKELY: f64 = 0.9;
/// A wander is reported if it is more than this share of the noise's variance.
const WORTH_TELLING: f64 = 0.4;
/// A form with less weight than this is not listed.
const LEAST_LISTED: f64 = 0.005;

/// What the average found out about the curve and its errors. Inputs and periods are in raw units.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The forms of the curve, with their weights, the heaviest first.
    pub forms: Vec<(f64, String)>,
    /// The number of set points, if most were read more than once.
    pub set_points: Option<usize>,
    pub do_repeats_share_an_error: bool,
    pub does_the_noise_wander: bool,
    /// Whether the rows pass along their only input just once, and their noise wanders or may do so.
    pub is_one_sweep: bool,
    /// The input and the period of each cycle.
    pub cycles: Vec<(usize, f64)>,
    /// The inputs on either side of each step.
    pub steps: Vec<[f64; 2]>,
    /// The input at each corner, where the slope changes at once.
    pub corners: Vec<f64>,
}

impl Average {
    pub fn findings(&self) -> Findings {
        let (mixture, form) = (&self.mixture, &self.mixture.parts[0].form);
        let mut forms = BTreeMap::<String, f64>::new();
        for (&candidate, chance) in &mixture.chances {
            *forms.entry(self.in_words(candidate)).or_default() += chance;
        }
        let mut forms = Vec::from_iter(forms.into_iter().map(|(words, chance)| (chance, words)));
        forms.retain(|(chance, _)| *chance >= LEAST_LISTED);
        sort_by_number(&mut forms, |it| -it.0);

        let does_wander =
            self.is_a_log() || mean(mixture.draws.iter().map(|draw| draw.wander)) > WORTH_TELLING;
        let is_plain = mixture
            .chance_that(|it| it.ratio == 0 && mixture.families[it.shape] == Family::Smooth)
            > HARDLY_PLAIN;
        let mut findings = Findings {
            forms,
            set_points: (self.readings.mean_count() >= 1.5 && !self.readings.are_stretches)
                .then_some(self.readings.len()),
            do_repeats_share_an_error: mixture.chance_that(|it| it.ratio > 0 && it.memory == 0)
                > LIKELY,
            does_the_noise_wander: does_wander,
            is_one_sweep: self.readings.are_one_sweep()
                && (does_wander || self.readings.are_stretches && !is_plain),
            ..Findings::default()
        };
        for extra in &form.extras {
            match *extra {
                Extra::Cycle { input, frequency } => {
                    findings.cycles.push((input, form.frame.inputs[input].scale / frequency))
                }
                Extra::Step { from, to } => {
                    findings.steps.push([from, to].map(|x| form.frame.inputs[0].raw(x)))
                }
                Extra::Corner { at, .. } => findings.corners.push(form.frame.inputs[0].raw(at)),
            }
        }
        findings
    }

    fn in_words(&self, candidate: Candidate) -> String {
        let frame = &self.mixture.frames[candidate.frame];
        let used = frame.inputs.iter().enumerate().filter(|&(index, _)| Some(index) != frame.idle);
        let inputs = Vec::from_iter(used.map(|(_, input)| plain(&input.label())));
        let shape = match (candidate.shape, self.mixture.families[candidate.shape], inputs.len()) {
            (0, _, 1) => "a line",
            (0, ..) => "a plane",
            (_, Family::Smooth, _) => "a smooth curve",
            _ => "a rough curve",
        };
        let inputs = inputs.join(", ");
        let extras = match &self.mixture.extras[candidate.extras][..] {
            [] => String::new(),
            all @ [Extra::Corner { .. }, ..] => format!(", with {}", counted(all.len(), "corner")),
            [_] => ", with 1 cycle or step".into(),
            all => format!(", with {} cycles or steps", all.len()),
        };
        format!("{shape} in {inputs} for {}{extras}", plain(&frame.target.label()))
    }

    /// Whether the errors are clearly not independent, or clearly vary along the range.
    pub fn has_structure(&self) -> bool {
        // Beside a curve that may bend, a shared error is never certain, since a wiggle explains the same rows.
        let least_plain = if self.menu.may_bend { SELDOM_PLAIN } else { HARDLY_PLAIN };
        self.is_a_log()
            || self.mixture.chance_that(|it| it.law == 0 && it.ratio == 0) < least_plain
            || self.readings.is_noise_known() && self.mixture.degrees_of_freedom().is_some()
    }

    /// Returns a function from raw inputs to the raw deviation that a row there must be taken to have, if the rows are
    /// fitted as independent.
    pub fn effective_noise(&self) -> impl Fn(&[f64]) -> f64 {
        let of_draws = mean(self.mixture.draws.iter().map(|draw| draw.redundancy));
        let (noise, factor) =
            (self.noise(), (of_draws * self.menu.redundancy.unwrap_or(1.0)).sqrt());
        move |inputs| noise.at(inputs) * factor * self.mixture.spans.target.scale
    }

    /// Gives a `model` of the same rows the noise of a new reading, and leaves its curve as it is.
    pub fn lend_noise(&self, model: &mut Description) {
        let (noise, spans) = (self.noise(), &self.mixture.spans.target);
        let sample = |reading: &super::readings::Reading| Sample {
            inputs: model
                .inputs
                .iter()
                .zip(&reading.inputs)
                .map(|(column, &raw)| column.scaled(raw))
                .collect(),
            mean: model
                .target
                .scaled(spans.raw(self.mixture.mean(&reading.inputs)).clamp(spans.min, spans.max)),
            noise: noise.at(&reading.inputs) * spans.scale,
            is_inside: true,
        };
        let samples = Vec::from_iter(self.readings.all.iter().map(sample));
        noise::describe_raw(model, &samples, noise.input);
        model.degrees_of_freedom = self.degrees_of_freedom();
    }

    /// Returns the RMS error that a `model` of the same rows expects of new readings: at the inputs that were read and,
    /// with one input, midway between them too.
    pub fn expected_error(&self, model: &Description) -> crate::Result<f64> {
        let mut places =
            Vec::from_iter(self.readings.all.iter().map(|reading| reading.inputs.clone()));
        if let [input] = &model.inputs[..] {
            sort_by_number(&mut places, |it| it[0]);
            let middle = |pair: &[Vec<f64>]| {
                vec![input.raw((input.scaled(pair[0][0]) + input.scaled(pair[1][0])) / 2.0)]
            };
            places.extend(Vec::from_iter(places.windows(2).map(middle)));
        }
        let predictor = model.predictor()?;
        Ok(root_mean_square(
            places
                .iter()
                .map(|x| predictor.predict(x).observed_std_dev)
                .filter(|it| it.is_finite()),
        ))
    }
}
