//! The mixture of the candidates, each weighed by its evidence.

use super::candidates::{Candidate, Candidates, Guess};
use super::evidence::Amplitude;
use super::extras::Extra;
use super::form::Form;
use super::frame::Frame;
use super::laws::{Law, Spot};
use super::readings::Readings;
use super::search::Tried;
use super::shapes::Family;
use crate::algebra::root_of;
use crate::error::{Error, Result, ensure};
use crate::sample::fair_sample;
use crate::statistics::{mean, sort_by_number};
use nalgebra::{DMatrix, DVector};
use std::collections::BTreeMap;

/// The mixture is this many draws from the candidates, evenly spaced by weight.
const DRAWS: usize = 80;
/// This many of the widest draws are dropped. They lie beyond a 95% band, yet their squares would decide its width.
const WIDEST_DROPPED: usize = 2;
/// Forms that leave out an input get at most this share of the mixture. They are there to add a doubt. An effect that
/// the rows cannot see may still be real, and the other forms must keep the doubt about that.
const MOST_IDLE: f64 = 0.25;
/// The number of places at which the draws' widths are compared.
const PLACES: usize = 12;
/// The step of a slope's differences, in spans.
const SLOPE_STEP: f64 = 1e-4;
/// A slope counts as at most this many times the steepest between two readings. A square root is infinitely steep at
/// zero, but noise in the input does not make its error infinite.
const STEEPER: f64 = 4.0;

/// The draws of one form, as one Gaussian over its weights.
pub struct Part {
    pub share: f64,
    pub form: Form,
    pub mean: DVector<f64>,
    root: DMatrix<f64>,
}

/// What one draw says about the noise.
#[derive(Clone, Copy)]
pub struct Draw {
    pub law: Law,
    /// The noise is this times the law, in spans.
    pub noise: f64,
    pub degrees_of_freedom: Option<f64>,
    /// Whether the noise is just what the user said.
    pub is_as_given: bool,
    /// See [`Sharing::redundancy`](super::sharing::Sharing::redundancy).
    pub redundancy: f64,
    /// The share of the noise's variance that wanders.
    pub wander: f64,
}

/// The weighed average of the likely candidates. All its predictions are in spans.
pub struct Mixture {
    /// One part for each form that was drawn, the heaviest first.
    pub parts: Vec<Part>,
    pub draws: Vec<Draw>,
    pub spans: Frame,
    /// The chance of each candidate that was tried, whether or not it was drawn.
    pub chances: BTreeMap<Candidate, f64>,
    /// The family of each shape.
    pub families: Vec<Family>,
    pub frames: Vec<Frame>,
    /// The extras in each set.
    pub extras: Vec<Vec<Extra>>,
    largest_slope: f64,
}

/// A draw with its curve, whose weights end with the last feature that its shape uses.
struct Drawn {
    draw: Draw,
    /// How many times it was drawn.
    count: usize,
    mean: DVector<f64>,
    root: DMatrix<f64>,
}

/// A place midway between one reading and the next, at which the widths of a form's draws are compared.
struct Place {
    reading: usize,
    /// The form's features, in spans.
    features: DVector<f64>,
}

impl Mixture {
    pub fn new(candidates: &mut Candidates, tried: &Tried) -> Result<Self> {
        let all = || {
            tried.iter().flat_map(|(&it, amplitudes)| {
                amplitudes.iter().map(move |amplitude| (it, amplitude))
            })
        };
        let top = all().map(|(_, it)| it.log_evidence).fold(f64::NEG_INFINITY, f64::max);
        let is_idle = |it: Candidate| candidates.frame(it).idle.is_some();
        let [idle, others]: [f64; 2] = [true, false].map(|kind| {
            let own = all().filter(|&(it, _)| is_idle(it) == kind);
            own.map(|(_, it)| libm::exp(it.log_evidence - top)).sum()
        });
        ensure(others > 0.0, Error::Undetermined)?;
        let most_idle = others * MOST_IDLE / (1.0 - MOST_IDLE);
        let discount = if idle > most_idle { most_idle / idle } else { 1.0 };
        let total = others + discount * idle;
        let (mut chances, mut chosen) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let mut reached = 0.5;
        for (candidate, amplitude) in all() {
            let factor = if is_idle(candidate) { discount } else { 1.0 };
            let chance = factor * libm::exp(amplitude.log_evidence - top) / total;
            *chances.entry(candidate).or_default() += chance;
            reached += chance * DRAWS as f64;
            if reached >= 1.0 {
                chosen.entry(candidate).or_default().push((*amplitude, reached as usize));
                reached = reached.fract();
            }
        }
        let (mut forms, mut drawn) = (BTreeMap::new(), Vec::new());
        for (candidate, amplitudes) in chosen {
            let key = candidates.form_key(candidate);
            let (form, places) = forms.entry(key).or_insert_with(|| {
                let form = candidates.form(key);
                let places = Place::all(candidates.readings, &form);
                (form, places)
            });
            for it in Drawn::of(candidates, candidate, form, &amplitudes)? {
                drawn.push((it.log_width(candidates, places), key, it));
            }
        }
        sort_by_number(&mut drawn, |it| it.0);
        let mut draws = Vec::new();
        for (_, _, it) in &mut drawn {
            it.count = it.count.min(DRAWS - WIDEST_DROPPED - draws.len());
            draws.extend(std::iter::repeat_n(it.draw, it.count));
        }
        drawn.retain(|it| it.2.count > 0);

        let mut parts = Vec::new();
        for (key, (form, _)) in forms {
            let own = Vec::from_iter(drawn.iter().filter(|it| it.1 == key).map(|it| &it.2));
            if !own.is_empty() {
                parts.push(Part::new(form, &own, draws.len())?);
            }
        }
        sort_by_number(&mut parts, |it| -it.share);
        Ok(Self {
            parts,
            draws,
            spans: candidates.readings.spans.clone(),
            chances,
            families: candidates.shapes.iter().map(|it| it.family).collect(),
            largest_slope: STEEPER * candidates.readings.steepest_slope().unwrap_or(f64::INFINITY),
            extras: candidates.extras.iter().map(|it| it.all.clone()).collect(),
            frames: candidates.frames().cloned().collect(),
        })
    }

    /// Returns each part's share at raw inputs. An input outside a form's domain rules that form out, unless it would
    /// rule out every form.
    fn shares_at(&self, inputs: &[f64]) -> Vec<f64> {
        let has_none = !self.parts.iter().any(|part| part.form.frame.accepts(inputs));
        let shares = self
            .parts
            .iter()
            .map(|part| part.share * f64::from(has_none || part.form.frame.accepts(inputs)));
        let total: f64 = shares.clone().sum();
        shares.map(|share| share / total).collect()
    }

    pub fn mean(&self, inputs: &[f64]) -> f64 {
        let of_part = |(share, Part { form, mean, .. }): (f64, &Part)| {
            let scaled = mean.dot(&DVector::from(form.features(&form.frame.scaled(inputs))));
            share * form.frame.in_spans(scaled, &self.spans)[0]
        };
        self.shares_at(inputs).into_iter().zip(&self.parts).map(of_part).sum()
    }

    /// Returns the mean at raw inputs, and one deviation of each of its independent doubts.
    pub fn mean_and_doubts(&self, inputs: &[f64]) -> (f64, Vec<f64>) {
        let (overall, mut doubts) = (self.mean(inputs), Vec::new());
        for (share, Part { form, mean, root, .. }) in
            self.shares_at(inputs).into_iter().zip(&self.parts)
        {
            let x = form.frame.scaled(inputs);
            let features = DVector::from(form.features(&x));
            let [own, stretch] = form.frame.in_spans(mean.dot(&features), &self.spans);
            let within = root.tr_mul(&features);
            let within = within
                .iter()
                .copied()
                .chain(form.doubts(&x, mean.as_slice()))
                .map(|it| it * stretch);
            doubts.extend(within.chain([own - overall]).map(|doubt| doubt * share.sqrt()));
        }
        (overall, doubts)
    }

    /// Returns the mean's slope along each input, at raw inputs. Beyond the rows it is the slope at their edge.
    pub fn slopes(&self, inputs: &[f64]) -> Vec<f64> {
        let each = self.spans.inputs.iter().zip(inputs);
        let inputs = Vec::from_iter(each.map(|(it, x)| x.clamp(it.min, it.max)));
        let along = |(index, column): (usize, &crate::model::Column)| {
            // The step is short beside the value, for an input that spans decades, and stays within the range.
            let size = inputs[index].abs().clamp(SLOPE_STEP * column.scale, column.scale);
            let ends = [-1.0, 1.0].map(|side| {
                (inputs[index] + side * SLOPE_STEP * size).clamp(column.min, column.max)
            });
            let [low, high] = ends
                .map(|end| self.mean(&[&inputs[..index], &[end], &inputs[index + 1..]].concat()));
            let slope = (high - low) / (ends[1] / column.scale - ends[0] / column.scale);
            if slope.is_finite() {
                slope.clamp(-self.largest_slope, self.largest_slope)
            } else {
                0.0
            }
        };
        self.spans.inputs.iter().enumerate().map(along).collect()
    }

    pub fn guesses(&self, readings: &Readings) -> Vec<Guess> {
        readings
            .all
            .iter()
            .map(|it| Guess { mean: self.mean(&it.inputs), slopes: self.slopes(&it.inputs) })
            .collect()
    }

    /// Returns the spot on the curve at raw inputs.
    pub fn spot(&self, inputs: &[f64]) -> Spot {
        let needs_slope = self.draws.iter().any(|draw| matches!(draw.law, Law::OfInput { .. }));
        let slope = if needs_slope { self.slopes(inputs)[0] } else { 0.0 };
        Spot::new(&self.spans, inputs, self.spans.target.raw(self.mean(inputs)), slope)
    }

    /// The chance that a statement about the candidate holds.
    pub fn chance_that(&self, holds: impl Fn(&Candidate) -> bool) -> f64 {
        self.chances.iter().filter(|(it, _)| holds(it)).map(|(_, chance)| chance).sum()
    }

    /// Returns the degrees of freedom of the noise's estimate, or `None` unless most draws estimate the noise.
    pub fn degrees_of_freedom(&self) -> Option<f64> {
        let estimated =
            Vec::from_iter(self.draws.iter().filter_map(|draw| draw.degrees_of_freedom));
        (2 * estimated.len() > self.draws.len())
            .then(|| mean(estimated.into_iter()).round().max(1.0))
    }
}

impl Drawn {
    fn of(
        candidates: &mut Candidates,
        candidate: Candidate,
        form: &Form,
        amplitudes: &[(Amplitude, usize)],
    ) -> Result<Vec<Self>> {
        let (solved, sharing) =
            (candidates.solve(candidate, true)?, candidates.sharing(candidate)?);
        let ((law, factor), deviations) =
            (candidates.new_noise(candidate), &candidates.shapes[candidate.shape].deviations);
        let scales = [vec![1.0; form.free()], deviations.clone()].concat();
        let one = |&(amplitude, count): &(Amplitude, usize)| {
            let (mut mean, mut root) = solved.weights(&amplitude)?;
            for (weight, &scale) in scales.iter().enumerate() {
                mean[weight] *= scale;
                root.row_mut(weight).scale_mut(scale);
            }
            let draw = Draw {
                law,
                noise: factor * amplitude.sigma,
                degrees_of_freedom: amplitude.degrees_of_freedom,
                is_as_given: amplitude.degrees_of_freedom.is_none() && amplitude.sigma == 1.0,
                redundancy: sharing.redundancy(candidates.readings.mean_count()),
                wander: if candidate.memory > 0 { sharing.shared } else { 0.0 },
            };
            Ok(Self { draw, count, mean, root })
        };
        amplitudes.iter().map(one).collect()
    }

    /// Returns the mean logarithm of a new reading's deviation at the `places`.
    fn log_width(&self, candidates: &Candidates, places: &[Place]) -> f64 {
        let at = |Place { reading, features }: &Place| {
            let doubt = self.root.tr_mul(&features.rows(0, self.mean.len())).norm();
            libm::log(libm::hypot(
                doubt,
                self.draw.noise * self.draw.law.at(candidates.spot(*reading)),
            ))
        };
        mean(places.iter().map(at))
    }
}

impl Place {
    fn all(Readings { all, spans, .. }: &Readings, form: &Form) -> Vec<Self> {
        let after = |reading: usize| {
            let [own, next] =
                [reading, (reading + 1) % all.len()].map(|it| form.frame.scaled(&all[it].inputs));
            let between =
                Vec::from_iter(own.iter().zip(next).map(|(own, next)| (own + next) / 2.0));
            let stretch = form.frame.target.stretch(all[reading].target) / spans.target.scale;
            Self { reading, features: DVector::from(form.features(&between)) * stretch }
        };
        fair_sample(all.len(), PLACES).map(after).collect()
    }
}

impl Part {
    fn new(form: Form, own: &[&Drawn], all: usize) -> Result<Self> {
        let count = own.iter().map(|it| it.count as f64).sum::<f64>();
        let used = own.iter().map(|it| it.mean.len()).max().unwrap_or(0);
        let padded = |it: &Drawn| it.mean.clone().resize_vertically(used, 0.0);
        let mean =
            own.iter().map(|it| padded(it) * (it.count as f64 / count)).sum::<DVector<f64>>();
        let mut covariance = DMatrix::zeros(used, used);
        for it in own {
            let (share, gap, len) = (it.count as f64 / count, padded(it) - &mean, it.mean.len());
            covariance.view_mut((0, 0), (len, len)).gemm(
                share,
                &it.root,
                &it.root.transpose(),
                1.0,
            );
            covariance.ger(share, &gap, &gap, 1.0);
        }
        // The features that no draw uses have a weight of exactly zero.
        let len = form.features(&vec![0.0; form.frame.inputs.len()]).len();
        let (mean, root) =
            (mean.resize_vertically(len, 0.0), root_of(covariance)?.resize_vertically(len, 0.0));
        Ok(Self { share: count / all as f64, form, mean, root })
    }
}
