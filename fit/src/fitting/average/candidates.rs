//! Every explanation of the readings that is considered, and the evidence for any one such candidate.

use super::corners;
use super::evidence::{Problem, Solved};
use super::extras::{Extra, Extras};
use super::form::Form;
use super::frame::Frame;
use super::framed::{Framed, stretch};
use super::hunt::Hunt;
use super::laws::{Law, Spot};
use super::menu::Menu;
use super::readings::{Reading, Readings};
use super::shapes::{Bends, Family, GENTLE_RATIO, Shape};
use super::sharing::{Sharing, Sharings};
use crate::algebra::matrix_of;
use crate::error::{Error, Result};
use crate::fitting::rows::Circle;
use crate::statistics::{mean, median, root_mean_square};
use nalgebra::{DMatrix, DVector};
use std::collections::BTreeMap;

/// The prior density of a trend's weight, which is about as large as a span.
const FREE_DENSITY: f64 = 0.25;
/// A noise that grows with the reading must be less than this share of a typical reading.
const MOST_RELATIVE_NOISE: f64 = 0.25;
/// In a log, a noise that grows with the reading has a floor of at least this share of the largest reading.
const LEAST_FLOOR_IN_A_LOG: f64 = 0.1;
/// The fewest readings that count as never turning back. Fewer are often in order by luck.
const LEAST_IN_ORDER: usize = 4;
/// Fewer readings cannot show a narrow peak, and a curve that could follow one would follow their typos.
const LEAST_FOR_A_PEAK: usize = 16;
/// Extras are sought in the residuals of a curve with at most this many smooth features for each input.
const MOST_SMOOTH: usize = 6;
/// The readings that each smooth feature needs, on the first try and on the second. There is a second try since, in a
/// short table, a knee may hide a step from a curve that is too stiff.
const READINGS_FOR_A_SMOOTH: [usize; 2] = [12, 4];

/// One explanation, as an index into each list. All zeros is a line with plain noise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub frame: usize,
    pub extras: usize,
    pub shape: usize,
    pub law: usize,
    pub ratio: usize,
    pub memory: usize,
}

/// A guess at the curve's value and slopes at one reading, in spans. The noise's laws and the scatter of repeats depend
/// on it.
#[derive(Clone)]
pub struct Guess {
    pub mean: f64,
    pub slopes: Vec<f64>,
}

/// What tells one [`Form`] from another: the indices of its frame and its extras, and its family.
pub type FormKey = (usize, usize, Family);

pub struct Candidates<'a> {
    pub readings: &'a Readings,
    frames: Vec<Framed>,
    bends: Bends,
    pub shapes: Vec<Shape>,
    /// The sets of cycles, steps and corners that were found. The first is empty.
    pub extras: Vec<Extras>,
    pub laws: Vec<(Law, f64)>,
    pub sharings: Sharings,
    redundancy: f64,
    circle: Option<Circle>,
    are_in_order: bool,
    /// Where each reading lies on the curve.
    spots: Vec<Spot>,
    /// For each reading, the sum of its rows' squared errors about the guessed slopes.
    scatters: Vec<f64>,
    /// For each reading, the curve's raw value and its spot, going by the guesses alone.
    guessed: Vec<(f64, Spot)>,
    /// The features of the forms that have been tried.
    designs: BTreeMap<FormKey, DMatrix<f64>>,
}

impl<'a> Candidates<'a> {
    /// Lists the candidates that the `menu` allows. There must be one of the `guesses` for each reading.
    pub fn new(readings: &'a Readings, menu: &Menu, guesses: &[Guess]) -> Result<Self> {
        let frames = Framed::all(readings, menu)?;
        let scales = Vec::from_iter(frames[0].frame.inputs.iter().map(|input| input.scale));
        let bends = Bends::new(readings.inputs(), menu.circle, &scales);
        let mut shapes = bends.shapes(readings.len(), menu.is_gentle);
        shapes.truncate(if menu.may_bend { usize::MAX } else { 1 });
        let mut candidates = Self {
            readings,
            frames,
            bends,
            shapes,
            extras: vec![Extras::default()],
            laws: Vec::new(),
            circle: menu.circle,
            are_in_order: readings.len() >= LEAST_IN_ORDER && readings.never_turn_back(),
            sharings: Sharings::new(readings, menu.may_wander && menu.redundancy.is_none()),
            redundancy: menu.redundancy.unwrap_or(1.0),
            spots: Vec::new(),
            scatters: Vec::new(),
            guessed: Vec::new(),
            designs: BTreeMap::new(),
        };
        candidates.set_guesses(guesses);
        if menu.may_repeat
            && (menu.redundancy.is_none() || readings.inputs() == 1 || menu.circle.is_some())
        {
            let [stiff, supple] = READINGS_FOR_A_SMOOTH
                .map(|each| (readings.len() / each).min(MOST_SMOOTH * readings.inputs()));
            let hunt = candidates.hunt(menu, &scales, stiff);
            let mut found = hunt.cycles_and_steps();
            if found.is_empty() && supple > stiff && readings.inputs() == 1 {
                found = candidates.hunt(menu, &scales, supple).cycles_and_steps();
            }
            found.extend(hunt.may_break.then(|| corners::find(&hunt)).into_iter().flatten());
            candidates.extras.extend(found);
        }
        Ok(candidates)
    }

    pub fn set_guesses(&mut self, guesses: &[Guess]) {
        let (each, spans) = (|| self.readings.all.iter().zip(guesses), &self.readings.spans);
        // The reading alone would let a curve that misses it claim a large noise there, and the guess alone may be zero.
        let size = |reading: &Reading, guess: &Guess| {
            reading.target.abs().max(spans.target.raw(guess.mean).abs())
        };
        self.spots = each()
            .map(|(it, guess)| Spot::new(spans, &it.inputs, size(it, guess), guess.slopes[0]))
            .collect();
        let guessed = |(reading, guess): (&Reading, &Guess)| {
            let raw = spans.target.raw(guess.mean).clamp(spans.target.min, spans.target.max);
            (raw, Spot::new(spans, &reading.inputs, raw, guess.slopes[0]))
        };
        self.guessed = each().map(guessed).collect();
        self.scatters =
            each().map(|(reading, guess)| reading.scatter_about(&guess.slopes)).collect();
        self.laws = Law::all(self.spots.iter());
        // A noise that could vanish at a standstill would reward a curve for being exact there, and for nothing else.
        let is_constant = self.readings.is_noise_known() || self.readings.missing_squares > 0.0;
        self.laws.truncate(if is_constant { 1 } else { usize::MAX });
        // What drifts in a log does not vanish with the reading.
        let least_floor = if self.redundancy > 1.0 { LEAST_FLOOR_IN_A_LOG } else { 0.0 };
        self.laws.retain(
            |(law, _)| !matches!(*law, Law::OfReading { floor, .. } if floor < least_floor),
        );
        // A tilt along an angle would jump where its turn ends.
        let angle = self.circle.map(|circle| circle.input);
        self.laws
            .retain(|(law, _)| !matches!(*law, Law::Tilted { input, .. } if Some(input) == angle));
    }

    /// Sets up a hunt for extras in what the trend and this `count` of smooth features leave unexplained.
    fn hunt(&self, menu: &Menu, scales: &[f64], count: usize) -> Hunt<'_> {
        let Framed { inputs, targets, trend, .. } = &self.frames[0];
        let features = |x: &Vec<f64>| {
            trend
                .at(x)
                .into_iter()
                .chain(self.bends.at(Family::Smooth, x).into_iter().take(count))
                .collect()
        };
        Hunt {
            inputs,
            targets: DVector::from_column_slice(targets),
            smooth: matrix_of(inputs.iter().map(features)),
            may_drift: menu.is_gentle,
            may_break: menu.redundancy.is_none()
                && self.readings.inputs() == 1
                && menu.circle.is_none(),
            circle: menu.circle.map(|it| (it.input, scales[it.input] / it.turn)),
        }
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = &Frame> {
        self.frames.iter().map(|framed| &framed.frame)
    }

    pub fn frame(&self, it: Candidate) -> &Frame {
        &self.frames[it.frame].frame
    }

    pub fn spot(&self, reading: usize) -> &Spot {
        &self.spots[reading]
    }

    /// Returns the logarithm of a candidate's prior chance, or `None` if its indices do not go together.
    pub fn log_chance(&self, it: Candidate) -> Option<f64> {
        let (framed, shape, (_, of_law)) =
            (self.frames.get(it.frame)?, self.shapes.get(it.shape)?, self.laws.get(it.law)?);
        let (extras, (_, of_sharing)) =
            (self.extras.get(it.extras)?, self.sharings.get(it.ratio, it.memory)?);
        // A rough curve is slow to solve, and can mimic a transform of its input. A transform of its target still helps:
        // it lets the curve be roughest where it is highest, as a resonance is.
        let [own, given] = [framed, &self.frames[0]].map(|it| &it.frame.transforms);
        let is_needless = shape.family == Family::Rough
            && own.target != given.target
            && (own.inputs != given.inputs || self.readings.len() < LEAST_FOR_A_PEAK);
        // A square root of an input that starts near zero has no answer just below the rows. It is therefore allowed
        // only as the sensor's own law, which leaves a gentle curve.
        let is_needless = is_needless
            || it.frame > 0 && framed.frame.ends_with_its_rows() && shape.ratio > GENTLE_RATIO;
        // A curve that wiggles could be flat at each exact reference, and so hide any effect of the idle input.
        let is_needless = is_needless || framed.frame.idle.is_some() && shape.ratio > GENTLE_RATIO;
        let of_weights = extras.log_chance + framed.trend.len() as f64 * libm::log(FREE_DENSITY);
        (!is_needless && (it.extras == 0 || it.frame == 0))
            .then(|| libm::log(framed.chance * shape.chance * of_law * of_sharing) + of_weights)
    }

    /// About how many multiplications it takes to [`solve`](Self::solve).
    pub fn cost(&self, it: Candidate) -> usize {
        let (rows, columns) = (
            self.readings.len(),
            self.shapes[it.shape].deviations.len() + 2 * self.extras[it.extras].all.len() + 4,
        );
        (rows + 12 * rows.min(columns)) * columns * columns + 40 * rows + 2000 * columns
    }

    pub fn form_key(&self, it: Candidate) -> FormKey {
        (it.frame, it.extras, self.shapes[it.shape].family)
    }

    pub fn form(&self, (frame, extras, family): FormKey) -> Form {
        let Framed { frame, trend, .. } = &self.frames[frame];
        Form {
            frame: frame.clone(),
            trend: trend.clone(),
            extras: self.extras[extras].all.clone(),
            bends: self.bends.clone(),
            family,
        }
    }

    pub fn sharing(&self, it: Candidate) -> Result<Sharing> {
        Ok(self.sharings.get(it.ratio, it.memory).ok_or(Error::Undetermined)?.0)
    }

    /// Returns, for each reading, the noise for σ = 1 and the stretch of the candidate's frame.
    ///
    /// Both depend on the curve's value, for which the reading mostly stands in. With a wander the guess is used:
    /// otherwise a curve far from all the rows would shrink their scatter, and the wander would excuse that distance.
    fn noises_and_stretches(&self, it: Candidate) -> [Vec<f64>; 2] {
        let (framed, law) = (&self.frames[it.frame], self.laws[it.law].0);
        let at = |(row, reading): (usize, &Reading)| {
            let (spot, stretch) = match &self.guessed[row] {
                (raw, spot) if it.memory > 0 => (spot, stretch(&framed.frame, self.readings, *raw)),
                _ => (&self.spots[row], framed.stretches[row]),
            };
            (reading.known_noise.unwrap_or(law.at(spot)), stretch)
        };
        let (noises, stretches) = self.readings.all.iter().enumerate().map(at).unzip();
        [noises, stretches]
    }

    pub fn solve(&mut self, it: Candidate, for_weights: bool) -> Result<Solved> {
        let key = self.form_key(it);
        if !self.designs.contains_key(&key) {
            let form = self.form(key);
            self.designs.insert(
                key,
                matrix_of(self.frames[it.frame].inputs.iter().map(|x| form.features(x))),
            );
        }
        let (design, framed, all) =
            (&self.designs[&key], &self.frames[it.frame], &self.readings.all);
        let (deviations, sharing) = (&self.shapes[it.shape].deviations, self.sharing(it)?);
        let free =
            framed.trend.len() + self.extras[it.extras].all.iter().map(Extra::len).sum::<usize>();
        let law = self.laws[it.law].0;
        let [noises, stretches] = self.noises_and_stretches(it);

        let last = free + deviations.len();
        // An error in the frame is the raw error over the stretch.
        let mut columns = DMatrix::from_fn(all.len(), last + 1, |row, column| {
            let entry = match column.checked_sub(free) {
                None => design[(row, column)],
                Some(bend) => deviations
                    .get(bend)
                    .map_or(framed.targets[row], |it| it * design[(row, column)]),
            };
            entry * stretches[row] / noises[row]
        });
        let mut log_volume = sharing.whiten(&mut columns, all.iter().map(|reading| reading.count));
        // This is the transform's Jacobian, which a reading's own stretch cancels.
        log_volume += framed
            .stretches
            .iter()
            .zip(&stretches)
            .map(|(own, used)| libm::log(own / used))
            .sum::<f64>();
        let (mut count, mut scatter) = (0.0, self.readings.missing_squares / sharing.own);
        for ((reading, noise), squares) in all.iter().zip(&noises).zip(&self.scatters) {
            log_volume += reading.count * libm::log(*noise)
                + (reading.count - 1.0) * libm::log(sharing.own) / 2.0;
            (count, scatter) =
                (count + reading.count, scatter + squares / (noise * noise * sharing.own));
        }
        let problem = Problem {
            columns: columns / self.redundancy.sqrt(),
            free,
            count: count / self.redundancy,
            scatter: scatter / self.redundancy,
            log_volume: log_volume / self.redundancy,
            steady_share: if it.memory == 0 { sharing.shared } else { 0.0 },
            shape_ratio: self.shapes[it.shape].ratio,
            known_scatter: self
                .readings
                .is_noise_known()
                .then(|| if it.memory == 0 { sharing.own.sqrt().recip() } else { 1.0 }),
            typical_noise: libm::exp(mean(noises.iter().map(|&noise| libm::log(noise)))),
            noise_in_order: self.are_in_order.then(|| root_mean_square(noises.iter().copied())),
        };
        let mut solved = problem.solve(for_weights)?;
        // A law takes the reading for the curve's value, which is fair only while the noise is a small share of the
        // reading.
        if let Law::OfReading { .. } = law {
            let share = median(
                all.iter()
                    .zip(&noises)
                    .map(|(it, noise)| noise * self.readings.spans.target.scale / it.target.abs()),
            );
            solved.amplitudes.retain(|amplitude| amplitude.sigma * share < MOST_RELATIVE_NOISE);
        }
        Ok(solved)
    }

    /// Returns the law of a new reading's noise, and that law's factor for σ = 1.
    pub fn new_noise(&self, it: Candidate) -> (Law, f64) {
        match Option::<Vec<f64>>::from_iter(
            self.readings.all.iter().map(|reading| reading.known_noise),
        ) {
            Some(known) => Law::describing(&self.spots, &known),
            None => (self.laws[it.law].0, 1.0),
        }
    }
}
