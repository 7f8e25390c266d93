//! One device's own calibration, which outlives the fit that it started from.
//!
//! A unit in exported C does the same, step for step: see the `unit_*` files in fit/src/export/c/templates.

mod belief;
pub(crate) mod kept;
mod prior;

pub use prior::UnitPrior;

use super::{Model, Noise, Observation, Predict, Prediction, Sealed};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::input::{IntoInput, entries};
use crate::linalg::{At, span};
use crate::scalar::{Real, real};
use belief::Belief;
use core::marker::PhantomData;
use kept::{KEPT_READINGS, Kept};
use nalgebra::SVector;
use prior::Place;

/// A reading is surprising beyond four deviations, which is this many variances.
const SURPRISING: f64 = 16.0;
/// About one reference in a hundred may have a slipped decimal point. So a slip is declared only if ten times the
/// reference, or a tenth of it, fits better by this many variances.
const SLIP: f64 = 9.0;
/// Once a unit has a reading, its offset's prior variance grows by this factor, so that one point sets the offset and
/// leaves the gain alone.
const FREE_OFFSET: f64 = 100.0;
/// The number of sizes of a change that are weighed. Each size but the least has `ODDS_AGAINST_A_CHANGE` taken off its
/// log probability, which leaves those sizes 10% between them.
const SIZES: usize = 7;
const ODDS_AGAINST_A_CHANGE: f64 = 4.0;
/// A reading counts for at most this many usual readings, and for at least the reciprocal of this number.
pub(crate) const HEAVIEST: f64 = 1e6;

/// The model that `picogp export --learnable` gives: a fit, corrected by the readings of one device.
///
/// One reading sets its offset, two its gain, and more correct its shape. A reference that is read again is averaged
/// with its repeats, or followed if it has moved. A reading that is absurd for this unit is refused, as
/// [`Error::SlippedDecimalPoint`] or [`Error::AbsurdReading`]. [`clear`](Model::clear) returns it to the factory's state.
///
/// A unit keeps and saves only raw readings, so its record loads under any later fit of the same columns. Other columns
/// give [`Error::DifferentModel`]. Exported source sets the parameter E in order to read records of versions 1 and 2.
#[derive(Clone, Debug)]
pub struct Unit<T: 'static, const D: usize, E = ()> {
    pub(crate) prior: &'static UnitPrior<T, D>,
    /// How many readings the unit has learnt.
    pub(crate) count: u32,
    /// The kept readings. The first `len` are in use, and the first `earlier` of those are from before the latest run.
    pub(crate) kept: [Kept<T, D>; KEPT_READINGS],
    pub(crate) len: usize,
    pub(crate) earlier: usize,
    /// `settle` works out this belief and `log_evidence` from the kept readings.
    belief: Belief<T>,
    log_evidence: T,
    earlier_fit: PhantomData<E>,
}

impl<T: Real, const D: usize, E> Unit<T, D, E> {
    /// A unit without readings of its own.
    pub const fn new(prior: &'static UnitPrior<T, D>) -> Self {
        Self {
            prior,
            count: 0,
            kept: [Kept { x: [T::ZERO; D], reference: T::ZERO, weight: T::ZERO }; KEPT_READINGS],
            len: 0,
            earlier: 0,
            belief: prior.belief(),
            log_evidence: T::ZERO,
            earlier_fit: PhantomData,
        }
    }

    pub(crate) fn readings(&self) -> &[Kept<T, D>] {
        span(&self.kept, 0, self.len)
    }

    /// Restores a saved reading, unless this fit has no answer there, and returns whether it did. Call
    /// [`settle`](Self::settle) after the last reading.
    pub(crate) fn take_back(&mut self, reading: Kept<T, D>, is_earlier: bool) -> bool {
        let is_usable = self.prior.locate(reading.x, reading.reference).is_ok();
        let Some(place) = self.kept.get_mut(self.len).filter(|_| is_usable) else { return false };
        (*place, self.len) = (reading, self.len + 1);
        self.earlier += usize::from(is_earlier);
        true
    }

    /// Returns whether a reading is surprising, or an error that says why it cannot be believed.
    fn judge(&self, place: &Place<T>, residual: T, reading: &Kept<T, D>) -> Result<bool> {
        let (expected, noise) = (self.belief.mean(&place.modes), place.noise / reading.weight);
        let doubt = self.belief.variance(&place.modes) + place.doubt;
        let square = |residual: T| (residual - expected) * (residual - expected);
        let is_beyond =
            |residual: T, variance: T| square(residual) > (variance + noise) * real(SURPRISING);
        let is_surprising = is_beyond(residual, doubt);
        // The corrected reference must also be nearer to the fit. Otherwise a slip that had once been believed would
        // lock out the true readings.
        let was_meant = |factor: f64| {
            let meant = self.prior.residual(place, reading.reference * real(factor));
            let is_likelier = square(residual) - square(meant) > (doubt + noise) * real(SLIP);
            is_likelier && !is_beyond(meant, doubt) && meant.abs() < residual.abs()
        };
        ensure(!was_meant(10.0) && !was_meant(0.1), Error::SlippedDecimalPoint)?;
        // Far beyond the fitted range the doubt grows without limit, and must not excuse a mistyped input.
        let change = self.prior.changes[1] * self.prior.changes[1];
        let allowed = doubt.at_most(change * real(SURPRISING)) + change;
        ensure(!is_beyond(residual, allowed), Error::AbsurdReading).map(|()| is_surprising)
    }

    /// Finds the weights from the kept readings.
    ///
    /// Most units have the fit's shape and keep their offset, but some do not. So the readings decide how large a shift
    /// and a change of shape to allow for: next to none, unless they show one.
    pub(crate) fn settle(&mut self) {
        if self.len == 0 {
            return self.belief = self.prior.belief();
        }
        let (least, mut shift) = (self.prior.changes[0], T::ZERO);
        if self.earlier > 0 {
            shift = self.likely_size(|size| [size, least]);
        }
        let shape = self.likely_size(|size| [shift, size]);
        self.refit([shift, shape]);
        let of_mode = |mode: usize| self.prior.bends[mode - 1] * self.belief.weights[mode].abs();
        self.refit([shift, shape.at_least(of_mode(1)).at_least(of_mode(2))]);
    }

    /// Returns the likely size of a change: the mean of the trial sizes on a logarithmic scale, each weighed by its
    /// evidence. `sizes` turns a trial size into the argument of `refit`.
    fn likely_size(&mut self, sizes: impl Fn(T) -> [T; 2]) -> T {
        let [least, most] = self.prior.changes;
        let step = (most / least).ln() / T::from_count(SIZES - 1);
        let (mut scores, mut best) = ([T::ZERO; SIZES], -T::INFINITY);
        for (index, score) in scores.iter_mut().enumerate() {
            self.refit(sizes(least * (step * T::from_count(index)).exp()));
            *score =
                self.log_evidence - if index > 0 { real(ODDS_AGAINST_A_CHANGE) } else { T::ZERO };
            best = best.at_least(*score);
        }
        let (mut total, mut steps) = (T::ZERO, T::ZERO);
        for index in 0..SIZES {
            let chance = (*scores.at(index) - best).exp();
            (total, steps) = (total + chance, steps + chance * T::from_count(index));
        }
        least * (step * steps / total).exp()
    }

    /// Learns the kept readings afresh. `shift` is the prior deviation of the earlier readings' shift, and `shape` is
    /// the prior deviation of each mode of the shape.
    fn refit(&mut self, [shift, shape]: [T; 2]) {
        let prior = self.prior;
        let mut variances = prior.variances(shape * shape);
        variances[0] = shift * shift;
        if prior.fleet_rest.is_none() {
            variances[1] = real(FREE_OFFSET);
        }
        (self.belief, self.log_evidence) = (Belief::new(variances), T::ZERO);
        for (index, kept) in self.kept.iter().enumerate().take(self.len) {
            if let Ok((mut place, residual)) = prior.locate(kept.x, kept.reference) {
                place.modes[0] = if index < self.earlier { T::ONE } else { T::ZERO };
                let noise = place.noise / kept.weight + place.doubt;
                self.log_evidence += self.belief.learn(&place.modes, residual, noise);
            }
        }
    }

    fn predict_with(&self, belief: &Belief<T>, x: &SVector<T, D>) -> Result<Prediction<T>> {
        let (place, target) = (self.prior.place(*entries(x))?, &self.prior.target);
        let mean = target.to_raw(place.mean + belief.mean(&place.modes));
        let stretch = target.stretch(mean);
        let variance = (belief.variance(&place.modes) + place.doubt) * stretch * stretch;
        let prediction = Prediction::from_parts(mean, variance, place.noise * stretch * stretch);
        ensure((mean + prediction.observed_variance()).is_finite(), Error::Overflow)
            .map(|()| prediction)
    }
}

impl<T: 'static, const D: usize, E> Sealed for Unit<T, D, E> {}

impl<T: Real, const D: usize, E> Predict for Unit<T, D, E> {
    type Scalar = T;
    type Input = SVector<T, D>;

    fn predict_outputs(&self, x: &SVector<T, D>) -> Result<[Prediction<T>; 1]> {
        self.predict_with(&self.belief, x).map(|prediction| [prediction])
    }

    fn predict_means(&self, x: impl IntoInput<SVector<T, D>>) -> [T; 1] {
        let place = self.prior.place_of_the_mean(*entries(&x.into_input()));
        let mean = self.prior.target.to_raw(place.mean + self.belief.mean(&place.modes));
        [if mean.is_finite() { mean } else { T::NAN }]
    }
}

impl<T: Real, const D: usize, E> Model for Unit<T, D, E> {
    fn learn(&mut self, reading: Observation<SVector<T, D>, T, [T; 1]>) -> Result<()> {
        let Observation { x, y: reference, noise } = reading.only().checked()?;
        let mut new = Kept { x: *entries(&x), reference, weight: T::ONE };
        let (place, residual) = self.prior.locate(new.x, reference)?;
        if let Some(own) = noise {
            let weight = self.noise_of_reading_at(&x).to_variance() / own;
            new.weight = weight.at_least(real(1.0 / HEAVIEST)).at_most(real(HEAVIEST));
        }
        let is_surprising = self.judge(&place, residual, &new)?;
        // Repeats of an angle are averaged, so they must lie in the same turn.
        new.x.iter_mut().zip(&self.prior.inputs).for_each(|(x, it)| *x = it.within_a_turn(*x));
        self.keep(new, is_surprising);
        self.count = self.count.saturating_add(1);
        self.settle();
        Ok(())
    }

    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<SVector<T, D>, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        let mut trial = Self { ..*self };
        readings.try_for_each(|reading| trial.learn(reading)).map(|()| *self = trial)
    }

    /// Returns the log likelihood of the readings as they are kept, in scaled units.
    fn log_marginal_likelihood(&self) -> T {
        self.log_evidence
            - T::from_count(self.len) * real::<T>(core::f64::consts::TAU).ln() * real(0.5)
    }

    /// Returns the noise at the centre of the fitted inputs.
    fn noise(&self) -> Noise<T> {
        self.noise_of_reading_at(&self.prior.inputs.map(|input| input.to_raw(T::ZERO)).into_input())
    }

    fn noise_of_reading_at(&self, x: &SVector<T, D>) -> Noise<T> {
        Noise::variance(self.predict_with(&self.belief, x).map_or(T::ZERO, |it| it.noise_variance))
    }

    fn clear(&mut self) {
        *self = Self::new(self.prior);
    }

    fn discount(&mut self, share: T) {
        for kept in self.kept.iter_mut().take(self.len) {
            kept.weight = (kept.weight * share).at_least(real(1.0 / HEAVIEST));
        }
        self.settle();
    }

    fn prior_at(&self, x: &SVector<T, D>) -> Moments<T> {
        let fresh = self.predict_with(&self.prior.belief(), x);
        let Prediction { mean, variance, .. } = fresh.unwrap_or(Prediction::INVALID);
        Moments { mean, variance }
    }
}
