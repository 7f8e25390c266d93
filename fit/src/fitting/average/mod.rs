//! The default fit: an average over every form that the curve and its errors may have, each weighed by its evidence.
//!
//! Where the forms disagree, the band is wide. The average is then projected on one small basis, and so becomes an
//! ordinary model in the weight view. docs/fitting.md explains the method.

// Each module uses only those above it.
mod frame;
mod menu;
mod monotone;
mod shapes;
mod trend;

mod extras;
mod laws;
mod readings;
mod sharing;

mod hunt;

mod corners;
mod evidence;
mod form;
mod framed;

mod candidates;
mod search;

mod mixture;

mod logs;
mod noise;

mod probes;
mod projection;

mod ladder;

mod findings;
mod model;

pub use findings::Findings;
pub use laws::{Law, Spot};
pub use logs::STRETCHES;
pub use menu::Menu;
pub use model::{Projected, Wishes};
pub use readings::set_points;

use super::rows::Rows;
use super::standstill::Standstill;
use crate::algebra::{least_squares, matrix_of};
use crate::error::Result;
use crate::statistics::{median, robust_spread, root_mean_square};
use candidates::{Candidate, Candidates, Guess};
use mixture::Mixture;
use noise::Noise;
use readings::Readings;
use search::Search;

/// If the noise likely shrinks below this share of its largest size, the guesses at the curve are renewed and the
/// search is run again.
const SMALL_FLOOR: f64 = 0.05;
/// The most times that the guesses are renewed.
const MOST_SECOND_GUESSES: usize = 2;
/// Wandering candidates that depend on the guesses must together have more chance than this to be worth new guesses.
const WORTH_A_GUESS: f64 = 0.1;
/// A log's noise is known from a few stretches, and so no better than from this many independent readings.
const DEGREES_OF_A_LOG: f64 = 12.0;
/// A log's noise is raised in steps of this factor, until it covers the stretches that were left out.
const FACTOR_STEP: f64 = 1.02;
const MOST_FACTOR_STEPS: usize = 2000;
/// Wiggles are small if the noise, with them counted in, is less than this many times the scatter within a reading.
const SMALL_WIGGLES: f64 = 4.0;
/// With fewer rows, a curve's misses understate its error.
const FEW_ROWS: usize = 30;

/// A function that is called now and then, so that a caller can show progress or stop the work.
pub type OnStep<'a> = &'a mut dyn FnMut();

/// The average over the forms of curve and of noise that some rows allow.
pub struct Average {
    readings: Readings,
    menu: Menu,
    mixture: Mixture,
    /// The least factor on the mixture's noise. For a log, it makes the band cover stretches that were left out.
    noise_factor: f64,
}

impl Average {
    pub fn new(rows: &Rows, mut menu: Menu, on_step: OnStep) -> Result<Self> {
        let mut readings = Readings::new(rows);
        // Rows without any noise would make the noise seem so small that the curve follows that of the other rows.
        if let Some(standstill) = Standstill::find(rows).filter(|_| rows.noise.is_none())
            && let Ok(others) = Self::new(&standstill.others(rows), menu.clone(), on_step)
        {
            let noise = others.typical_noise() * others.readings.spans.target.scale
                / readings.spans.target.scale;
            readings.missing_squares =
                standstill.share * readings.mean_count() * readings.len() as f64 * noise * noise;
        }
        // Two rows and their noise are how a user asks for a two-point line.
        menu.may_bend &= rows.len() > 2;
        // Two set points say nothing of a bend, so every transform would only be a guess.
        menu.transforms.truncate(if readings.len() <= 2 { 1 } else { usize::MAX });
        // In one long sweep, nothing tells a wiggle of the curve from a drift in time. It is safer to take small
        // wiggles for drift.
        if menu.may_bend && menu.may_wander && readings.are_stretches && readings.are_one_sweep() {
            let gentle =
                Self::of(readings.clone(), Menu { is_gentle: true, ..menu.clone() }, on_step)?;
            if gentle.noise_over_scatter() < SMALL_WIGGLES {
                return Ok(gentle);
            }
        }
        Self::of(readings, menu, on_step)
    }

    fn of(readings: Readings, mut menu: Menu, on_step: OnStep) -> Result<Self> {
        let mut candidates = Candidates::new(&readings, &menu, &first_guesses(&readings)?)?;
        let pilot = mix(&mut candidates, on_step, |search| search.quickly())?;
        let mut guesses = pilot.guesses(&readings);
        candidates.set_guesses(&guesses);
        // Only along one sweep can a curve follow a wander. Otherwise the wander shows in the pilot's residuals.
        if !readings.are_one_sweep() && readings.are_in_sequence && menu.may_wander {
            let residuals = logs::residuals(&readings, &pilot);
            (menu.may_wander, menu.redundancy) =
                (logs::may_wander(&residuals), logs::redundancy(&readings, &residuals));
            candidates = Candidates::new(&readings, &menu, &guesses)?;
        }
        let mut mixture = mix(&mut candidates, on_step, |search| search.thoroughly())?;
        for round in 0..MOST_SECOND_GUESSES {
            let floor = |it: &Candidate| match candidates.laws[it.law].0 {
                Law::OfReading { floor, .. } => Some(floor),
                _ => None,
            };
            // A guess that took the noise for constant is poor where the readings are small.
            let is_poor =
                mixture.chance_that(|it| floor(it).is_some_and(|floor| floor < SMALL_FLOOR)) > 0.5;
            // A guess that allowed for no wander has followed the wander, which flatters the candidates that depend on
            // that guess.
            let needs_a_guess = |it: &Candidate| {
                floor(it).is_some() || candidates.frame(*it).transforms.target.is_some()
            };
            let has_followed = round == 0
                && mixture.chance_that(|it| it.memory > 0 && needs_a_guess(it)) > WORTH_A_GUESS;
            if !is_poor && !has_followed {
                break;
            }
            guesses = mixture.guesses(&readings);
            candidates.set_guesses(&guesses);
            mixture = mix(&mut candidates, on_step, |search| search.thoroughly())?;
        }
        let mut average = Self { mixture, menu, noise_factor: 1.0, readings };
        if average.is_a_log() {
            average.noise_factor = average.errors_of_stretches(&guesses, on_step)?;
        }
        Ok(average)
    }

    /// Returns the ratio of the whole noise to the part that shows as scatter within a reading.
    fn noise_over_scatter(&self) -> f64 {
        let all = &self.readings.all;
        let scatter: f64 =
            all.iter().map(|it| it.scatter_about(&self.mixture.slopes(&it.inputs))).sum();
        let own = (scatter / all.iter().map(|it| it.count - 1.0).sum::<f64>()).sqrt();
        self.typical_noise() / own
    }

    /// Returns the root mean square of the noise over the readings, in spans.
    fn typical_noise(&self) -> f64 {
        let noise = self.noise();
        root_mean_square(self.readings.all.iter().map(|it| noise.at(&it.inputs)))
    }

    /// Returns the share of the target's deviation that a first guess at the curve leaves in a typical row.
    pub fn unexplained(rows: &Rows, menu: &Menu) -> Result<f64> {
        let readings = Readings::new(rows);
        let mut candidates = Candidates::new(&readings, menu, &first_guesses(&readings)?)?;
        let pilot = mix(&mut candidates, &mut || {}, |search| search.quickly())?;
        let targets =
            Vec::from_iter(rows.values(&rows.target).map(|y| readings.spans.target.scaled(y)));
        let errors = rows
            .indices
            .iter()
            .zip(&targets)
            .map(|(&index, y)| y - pilot.mean(&rows.inputs_at(index)));
        let middle = median(targets.iter().copied());
        // A curve that has learnt few rows misses them by less than its noise.
        let noise = median(pilot.draws.iter().map(|draw| draw.noise));
        let error = robust_spread(errors).max(if rows.len() < FEW_ROWS { noise } else { 0.0 });
        Ok(error
            / robust_spread(targets.iter().map(|y| y - middle))
                .max(root_mean_square(targets.iter().map(|y| y - middle)) / 2.0))
    }

    /// Returns how many set points, stretches or single rows the average has learnt.
    pub fn readings(&self) -> usize {
        self.readings.len()
    }

    /// Whether the rows are a log, whose neighbours are nearly the same reading.
    pub fn is_a_log(&self) -> bool {
        self.menu.redundancy.is_some()
    }

    /// Returns the degrees of freedom of the noise's estimate, or `None` if the noise is as the user said.
    fn degrees_of_freedom(&self) -> Option<f64> {
        let most = if self.is_a_log() { DEGREES_OF_A_LOG } else { f64::INFINITY };
        self.mixture.degrees_of_freedom().map(|degrees| degrees.min(most))
    }

    fn noise(&self) -> Noise<'_> {
        let mut noise = Noise::new(&self.mixture, &self.readings);
        noise.at_least(self.noise_factor);
        noise
    }

    /// Returns the factor on the mixture's own noise with which the band covers each stretch of a log, when only the
    /// other stretches are fitted.
    fn errors_of_stretches(&self, guesses: &[Guess], on_step: OnStep) -> Result<f64> {
        let (noise, mut errors) = (self.noise(), Vec::new());
        for stretch in 0..STRETCHES {
            let [rest, left_out] = logs::split(&self.readings.all, stretch)
                .map(|all| Readings { all, ..self.readings.clone() });
            let mut candidates =
                Candidates::new(&rest, &self.menu, &logs::split(guesses, stretch)[0])?;
            let others = mix(&mut candidates, on_step, |search| search.quickly())?;
            for (reading, target) in left_out.all.iter().zip(&left_out.targets()) {
                let ((mean, doubts), own) =
                    (others.mean_and_doubts(&reading.inputs), noise.at(&reading.inputs));
                errors.push(
                    [mean - target, doubts.iter().fold(0.0, |length, &it| libm::hypot(length, it))]
                        .map(|it| it / own),
                );
            }
        }
        // The band has the doubt about the curve already.
        let fits = |factor: &f64| {
            root_mean_square(
                errors.iter().map(|&[error, doubt]| error / libm::hypot(*factor, doubt)),
            ) <= 1.0
        };
        let factors = std::iter::successors(Some(1.0), |factor| Some(factor * FACTOR_STEP));
        Ok(noise.factor()
            * factors.take(MOST_FACTOR_STEPS).find(fits).ok_or(crate::Error::Undetermined)?)
    }
}

fn mix(
    candidates: &mut Candidates,
    on_step: OnStep,
    run: fn(Search) -> search::Tried,
) -> Result<Mixture> {
    let tried = run(Search::new(candidates, on_step));
    Mixture::new(candidates, &tried)
}

/// Returns the first guesses at the curve: the readings themselves, with the slopes of a plane through them. Unlike a
/// curve, a plane cannot be flat at each set point.
fn first_guesses(readings: &Readings) -> Result<Vec<Guess>> {
    let terms = readings
        .all
        .iter()
        .map(|reading| [vec![1.0], readings.spans.scaled(&reading.inputs)].concat());
    let plane = least_squares(matrix_of(terms))? * readings.targets();
    Ok(readings
        .targets()
        .iter()
        .map(|&mean| Guess { mean, slopes: plane.as_slice()[1..].to_vec() })
        .collect())
}
