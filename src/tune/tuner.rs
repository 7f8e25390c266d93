//! Named parameters, their bounds, and restarts around the climbs.

use super::climb::{Bounds, Climb};
use super::{Report, Stop};
use crate::error::{Error, Result, ensure};
use crate::kernel::Parameter;
use crate::linalg::{front, front_mut};
use crate::scalar::{Real, const_ops, real};
use crate::term::PERIOD;
use core::array;
use core::ops::RangeInclusive;

/// How far a parameter may move from its start, as a factor, unless it is bounded.
const DEFAULT_REACH: f64 = 1e6;
/// How far from the start a restart may begin, in the logarithm: a factor of 100.
const RESTART_REACH: f64 = 4.6;

/// A bounded quasi-Newton search over the logarithms of up to P parameters, in about P² + 12P scalars.
///
/// A parameter is addressed by its [name](Parameter). `"lengthscale"` means all of that name, and `"lengthscale[2]"`
/// the third of them. The name of a term may be left out, as in `"drift"` for `"walk.drift"`. Unless bounded, each
/// parameter stays within a factor of 10⁶ of its start, and one that starts at zero stays there. Changing a setting
/// starts the search again.
#[derive(Clone, Debug)]
pub struct Tuner<T, const P: usize = 16> {
    start: [Parameter<T>; P],
    pub(super) count: usize,
    limits: Bounds<T, P>,
    restarts: usize,
    max_steps: usize,
    climb: Climb<T, P>,
    pub(super) progress: Progress<T, P>,
    pub(super) range: Option<AccurateRange<T>>,
}

#[derive(Clone, Debug)]
pub(super) struct Progress<T, const P: usize> {
    pub best: [T; P],
    pub report: Report<T>,
    climbs: usize,
    steps_in_climb: usize,
    /// Whether the current climb holds the best point.
    is_leading: bool,
    /// Whether the accurate range holds the best point back.
    is_limited: bool,
    random: u32,
}

/// The range in which one search takes the scalar to be accurate. The search's first trial decides it.
#[derive(Clone, Copy, Debug)]
pub(super) struct AccurateRange<T> {
    /// Whether the noise variance must stay in range too, and not only each held reading's variance given the others.
    pub with_noise: bool,
    /// The headroom that is lent to a start which could not be moved into range.
    pub allowance: T,
}

/// What an objective found at one trial.
#[derive(Clone, Copy)]
pub(super) struct Evaluation<T> {
    pub value: T,
    /// What the climb takes off the value, to keep away from a limit.
    pub penalty: T,
    /// Whether the penalty acts on a parameter that is free to move.
    pub is_limited: bool,
    /// How far rounding may have moved the value.
    pub rounding: T,
}

impl<T: Real> Evaluation<T> {
    pub fn of(value: T) -> Self {
        // A likelihood is a sum of up to hundreds of terms of about its size.
        let rounding = T::EPSILON * real(100.0) * (T::ONE + value.abs());
        Self { value, penalty: T::ZERO, is_limited: false, rounding }
    }
}

impl<T: Real, const P: usize> Progress<T, P> {
    fn new(start: &[Parameter<T>; P]) -> Self {
        Self {
            best: start.map(|parameter| parameter.value),
            report: Report { stop: Stop::Failed, log_marginal_likelihood: -T::INFINITY, steps: 0 },
            climbs: 0,
            steps_in_climb: 0,
            is_leading: false,
            is_limited: false,
            random: 1,
        }
    }
}

impl<T: Real> Tuner<T> {
    /// Creates a search that starts from these parameters, usually a model's
    /// [`parameters`](crate::ExactGp::parameters). It has room for 16 parameters.
    ///
    /// # Errors
    /// Those of [`with_capacity`](Self::with_capacity).
    pub fn new(parameters: impl IntoIterator<Item = Parameter<T>>) -> Result<Self> {
        Self::with_capacity(parameters)
    }
}

impl<T: Real, const P: usize> Tuner<T, P> {
    /// Creates a search as [`new`](Tuner::new) does, with room for P parameters.
    ///
    /// # Errors
    /// [`Error::WrongParameterCount`] if there are more than P; [`Error::InvalidBounds`] for a
    /// value that is negative or not finite.
    pub fn with_capacity(parameters: impl IntoIterator<Item = Parameter<T>>) -> Result<Self> {
        let (mut start, mut count) = ([Parameter::new("", T::ZERO); P], 0);
        for parameter in parameters {
            ensure(const_ops::is_non_negative(parameter.value), Error::InvalidBounds)?;
            *start.get_mut(count).ok_or(Error::WrongParameterCount)? = parameter;
            count += 1;
        }
        let limits = start.map(|Parameter { value, .. }| {
            let limits = [value * real(1.0 / DEFAULT_REACH), value * real(DEFAULT_REACH)];
            limits.map(|limit| if const_ops::is_positive(limit) { limit } else { value })
        });
        let (climb, progress) = (Climb::new([T::ZERO; P]), Progress::new(&start));
        Ok(Self { start, count, limits, restarts: 0, max_steps: 200, climb, progress, range: None })
    }

    /// Keeps the named parameters as they are.
    ///
    /// # Errors
    /// [`Error::UnknownParameter`].
    pub fn fix(&mut self, name: &str) -> Result<&mut Self> {
        self.limit(name, |value| Some([value, value]))
    }

    /// Keeps the named parameters in a range.
    ///
    /// # Errors
    /// [`Error::UnknownParameter`]; [`Error::InvalidBounds`] unless the range is finite and positive
    /// and holds their starting values.
    pub fn bound(&mut self, name: &str, range: RangeInclusive<T>) -> Result<&mut Self> {
        let limits = [*range.start(), *range.end()];
        let is_valid = limits.into_iter().all(const_ops::is_positive);
        self.limit(name, |value| (is_valid && range.contains(&value)).then_some(limits))
    }

    /// Climbs this many more times, from points within the bounds and a factor of 100 of the start.
    /// The points are the same on every run. The default is 0.
    pub fn restarts(&mut self, restarts: usize) -> &mut Self {
        self.restarts = restarts;
        self.rewind()
    }

    /// Ends each climb after this many steps. The default is 200.
    pub fn max_steps(&mut self, steps: usize) -> &mut Self {
        self.max_steps = steps;
        self.rewind()
    }

    /// Returns the best parameters so far.
    pub fn best(&self) -> impl Iterator<Item = Parameter<T>> {
        let best = front(&self.start, self.count).iter().zip(self.progress.best);
        best.map(|(start, value)| Parameter::new(start.name, value))
    }

    /// Takes one step on a likelihood of your own, such as a sparse model's over stored data. Returns a
    /// report once the search is over.
    ///
    /// `objective(values, gradient)` returns the value to maximise, or `None` where there is none,
    /// and fills `gradient` with its derivatives by the logarithms of `values`.
    pub fn step_with(
        &mut self,
        objective: impl FnOnce(&[T], &mut [T]) -> Option<T>,
    ) -> Option<Report<T>> {
        self.advance(|values, gradient| objective(values, gradient).map(Evaluation::of))
    }

    /// Takes one step. `objective` must give the gradient of its value less its penalty.
    pub(super) fn advance(
        &mut self,
        objective: impl FnOnce(&[T], &mut [T]) -> Option<Evaluation<T>>,
    ) -> Option<Report<T>> {
        if self.is_over() {
            return Some(self.progress.report);
        }
        let values = self.trial_values();
        let mut gradient = [T::ZERO; P];
        let found = objective(front(&values, self.count), front_mut(&mut gradient, self.count))
            .filter(|found| {
                found.value.is_finite() && gradient.iter().all(|slope| slope.is_finite())
            });
        let bounds = self.bounds();
        let result = found.map(|found| (found.value - found.penalty, gradient));
        let stop =
            self.climb.advance(result, found.map_or(T::ZERO, |found| found.rounding), &bounds);

        let progress = &mut self.progress;
        if let Some(found) =
            found.filter(|found| found.value > progress.report.log_marginal_likelihood)
        {
            (progress.best, progress.report.log_marginal_likelihood) = (values, found.value);
            (progress.is_leading, progress.is_limited) = (true, found.is_limited);
        }
        progress.report.steps += 1;
        progress.steps_in_climb += 1;
        let stop =
            stop.or((progress.steps_in_climb >= self.max_steps).then_some(Stop::StepLimit))?;
        if core::mem::take(&mut progress.is_leading) {
            progress.report.stop = if progress.is_limited { Stop::PrecisionLimit } else { stop };
        }
        (progress.climbs, progress.steps_in_climb) = (progress.climbs.saturating_add(1), 0);
        let mut start = bounds.map(|[lower, upper]| {
            progress.random = progress.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let share = T::from_count((progress.random >> 16) as usize) / real(65_536.0);
            let (lower, upper) =
                (lower.at_least(real(-RESTART_REACH)), upper.at_most(real(RESTART_REACH)));
            lower + (upper - lower) * share
        });
        // A period is found by a scan, so a restart keeps it.
        for ((start, given), reached) in start.iter_mut().zip(&self.start).zip(self.climb.trial) {
            if given.name == PERIOD {
                *start = reached;
            }
        }
        self.climb = Climb::new(start);
        self.is_over().then_some(self.progress.report)
    }

    pub(super) fn free_parameters(&self) -> [bool; P] {
        self.limits.map(|[lower, upper]| lower < upper)
    }

    pub(super) fn is_over(&self) -> bool {
        self.progress.climbs > self.restarts
    }

    /// Returns the index, the given value and the limits of each cycle's period that is free to move.
    pub(super) fn periods(&self) -> impl Iterator<Item = (usize, T, [T; 2])> + use<T, P> {
        let each = self.start.into_iter().zip(self.limits).enumerate();
        let free =
            each.filter(|(_, (start, [lower, upper]))| start.name == PERIOD && lower < upper);
        free.map(|(index, (start, limits))| (index, start.value, limits))
    }

    /// Gives one parameter a value that was found outside the climb, both for the next trial and as the best so far.
    pub(super) fn move_to(&mut self, index: usize, value: T, likelihood: T) {
        let slots = self.climb.trial.iter_mut().zip(&mut self.progress.best).zip(&self.start);
        if let Some(((trial, best), start)) = { slots }.nth(index) {
            (*trial, *best) = (value.ln() - start.value.ln(), value);
            self.progress.report.log_marginal_likelihood = likelihood;
        }
    }

    pub(super) fn is_starting_a_climb(&self) -> bool {
        self.progress.steps_in_climb == 0
    }

    /// Starts this climb with a larger value of the last parameter, unless the user's bounds forbid it.
    pub(super) fn start_last_from(&mut self, value: T) {
        let last = self.count.saturating_sub(1);
        let (Some(start), Some([lower, upper]), Some(trial)) =
            (self.start.get(last), self.limits.get_mut(last), self.climb.trial.get_mut(last))
        else {
            return;
        };
        let is_unbounded = lower < upper && *upper == start.value * real(DEFAULT_REACH);
        if is_unbounded && self.progress.climbs == 0 {
            *upper = (value * real(DEFAULT_REACH)).at_most(T::LARGEST);
        }
        if value <= *upper {
            *trial = value.ln() - start.value.ln();
        }
    }

    /// Returns the limits in the climb's coordinates, which are ln(value/start).
    fn bounds(&self) -> Bounds<T, P> {
        array::from_fn(|i| {
            let start = self.start[i].value;
            self.limits[i]
                .map(|limit| if limit == start { T::ZERO } else { limit.ln() - start.ln() })
        })
    }

    pub(super) fn trial_values(&self) -> [T; P] {
        array::from_fn(|i| {
            let [lower, upper] = self.limits[i];
            (self.start[i].value * self.climb.trial[i].exp()).at_least(lower).at_most(upper)
        })
    }

    fn limit(&mut self, name: &str, limits: impl Fn(T) -> Option<[T; 2]>) -> Result<&mut Self> {
        let (name, wanted) = match split_index(name.as_bytes()) {
            Some((name, index)) => (name, Some(index)),
            None => (name.as_bytes(), None),
        };
        let (mut changed, mut result) = (self.limits, Err(Error::UnknownParameter));
        let all = front(&self.start, self.count).iter().zip(&mut changed);
        let named = all.filter(|(parameter, _)| {
            [parameter.name, parameter.short_name()].iter().any(|own| own.as_bytes() == name)
        });
        for (index, (parameter, slot)) in named.enumerate() {
            if wanted.is_none_or(|wanted| wanted == index) {
                *slot = limits(parameter.value).ok_or(Error::InvalidBounds)?;
                result = Ok(());
            }
        }
        result?;
        self.limits = changed;
        Ok(self.rewind())
    }

    fn rewind(&mut self) -> &mut Self {
        (self.climb, self.progress) = (Climb::new([T::ZERO; P]), Progress::new(&self.start));
        self.range = None;
        self
    }
}

/// Splits `name[index]`. It works on bytes, because `str`'s searches and parsers keep panic paths.
fn split_index(text: &[u8]) -> Option<(&[u8], usize)> {
    let (name, rest) = text.split_at_checked(text.iter().position(|&byte| byte == b'[')?)?;
    let [_, digits @ .., b']'] = rest else { return None };
    let append = |index: usize, digit: &u8| {
        let digit = digit.is_ascii_digit().then(|| usize::from(digit - b'0'))?;
        index.checked_mul(10)?.checked_add(digit)
    };
    Some((name, digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())?))
}
