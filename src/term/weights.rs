//! A feature map as a term.

use super::inputs::MapInput;
use super::walk::ages;
use super::{
    AnyInput, Chain, Chains, Conversion, Query, Subject, Term, check_drift, check_lengthscale,
    check_variance,
};
use crate::error::{Error, Result, ensure, literal};
use crate::features::{FeatureMap, weights_of_a_constant};
use crate::gaussian::{WeightBelief, WeightPrior};
use crate::identity::Identity;
use crate::input::{entries, vector};
use crate::kernel::{OnInputs, Parameter};
use crate::linalg::{self, At, Count, each_state};
use crate::scalar::{Compensated, Real, const_ops, decay};
use nalgebra::SVector;

/// The term wᵀφ(x): a weighted sum of features, for any feature map and prior. Alone and with fixed weights, it is a
/// [`LinearModel`](crate::LinearModel).
///
/// The weights are fixed unless they are told how to change:
///
/// | | Weight i | Its covariance at times s ≤ t |
/// |---|---|---|
/// | [`with_drifts`](Self::with_drifts) | ages without limit, as a [`RandomWalk`](super::RandomWalk) | vᵢ + driftᵢ² s |
/// | [`with_lengthscales`](Self::with_lengthscales) | wanders within its prior | vᵢ e^(−(t − s)/ℓᵢ) |
///
/// If the prior is correlated, what changes is the part of each weight that the earlier ones do not
/// explain, and the later ones follow it. To let each change alone, add a second term for the change.
///
/// Its parameters are factors, which start at 1: `"weights.variance_factor"` on the prior's covariance, and
/// `"weights.drift_factor"` or `"weights.lengthscale_factor"` on all the drifts or lengthscales.
///
/// ```
/// use picogp::prelude::*;
///
/// // The zero is stable, and the gain ages by 1% in a month.
/// let month = 30 * 24; // in hours
/// let line = features::FromFn::new(|[volts]: [f32; 1]| [1.0, volts]);
/// let prior = WeightPrior::variance(1e-8).with_mean([0.0, 1.0]);
/// let sensor = term::Weights::new(line, prior).with_drifts([0.0, 0.01], month);
/// let mut model = DynamicGp::new(sensor, Noise::std_dev(0.001));
/// model.observe_all([((0, 2.0), 2.0), ((month, 2.0), 2.02)])?;
/// assert!((model.predict((month, 4.0)).mean - 4.04).abs() < 1e-3);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights<M: FeatureMap, const F: usize> {
    map: M,
    prior: WeightPrior<M::Scalar, F>,
    /// Whether the prior has a mean of zero and no correlation, so that the states are the weights.
    is_plain: bool,
    change: Change<M::Scalar, F>,
    variance_factor: M::Scalar,
    change_factor: M::Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change<T, const F: usize> {
    Fixed,
    Walking { drifts: [T; F], ticks: u64 },
    Fading { lengthscales: [T; F] },
}

impl<T: Real, const F: usize> Change<T, F> {
    const fn checked(self) -> Result<Self> {
        let mut i = 0;
        while i < F {
            let checked = match &self {
                Self::Fixed => Ok(()),
                Self::Walking { drifts, ticks } => check_drift(drifts[i], *ticks),
                Self::Fading { lengthscales } => check_lengthscale(lengthscales[i]),
            };
            if let Err(cause) = checked {
                return Err(cause);
            }
            i += 1;
        }
        Ok(self)
    }

    fn times(self, factor: T) -> Self {
        match self {
            Self::Fixed => self,
            Self::Walking { drifts, ticks } => {
                Self::Walking { drifts: drifts.map(|drift| drift * factor), ticks }
            }
            Self::Fading { lengthscales } => {
                Self::Fading { lengthscales: lengthscales.map(|length| length * factor) }
            }
        }
    }
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize> Weights<M, F> {
    /// Makes a term with fixed weights on these features.
    pub const fn new(map: M, prior: WeightPrior<T, F>) -> Self {
        let is_plain = prior.0.is_plain();
        Self {
            map,
            prior,
            is_plain,
            change: Change::Fixed,
            variance_factor: T::ONE,
            change_factor: T::ONE,
        }
    }

    /// Lets each weight move by its own standard deviation in this many `ticks`. A weight whose drift is zero stays
    /// fixed. This replaces any lengthscales. Use this form for literals.
    ///
    /// # Panics
    /// Where [`try_with_drifts`](Self::try_with_drifts) returns an error.
    #[track_caller]
    pub const fn with_drifts(mut self, drifts: [T; F], ticks: u64) -> Self {
        self.change = literal(Change::Walking { drifts, ticks }.checked());
        self
    }

    /// [`with_drifts`](Self::with_drifts) for values known at run time.
    ///
    /// # Errors
    /// [`Error::InvalidDrift`].
    pub fn try_with_drifts(self, drifts: [T; F], ticks: u64) -> Result<Self> {
        Ok(Self { change: Change::Walking { drifts, ticks }.checked()?, ..self })
    }

    /// Lets each weight wander, so that it is a new draw from its prior after its own number of ticks. A weight whose
    /// lengthscale is infinite stays fixed. This replaces any drifts. Use this form for literals.
    ///
    /// # Panics
    /// Where [`try_with_lengthscales`](Self::try_with_lengthscales) returns an error.
    #[track_caller]
    pub const fn with_lengthscales(mut self, lengthscales: [T; F]) -> Self {
        self.change = literal(Change::Fading { lengthscales }.checked());
        self
    }

    /// [`with_lengthscales`](Self::with_lengthscales) for values known at run time.
    ///
    /// # Errors
    /// [`Error::InvalidLengthscale`].
    pub fn try_with_lengthscales(self, lengthscales: [T; F]) -> Result<Self> {
        Ok(Self { change: Change::Fading { lengthscales }.checked()?, ..self })
    }

    /// Makes the term see only the chosen `inputs` among the model's D sensor inputs, counted from 0. Use this form for
    /// literals. For a choice made at run time, wrap the map with [`OnInputs::try_new`].
    ///
    /// ```
    /// use picogp::prelude::*;
    ///
    /// let (bumps, prior) = (features::Splines::<f32, 6>::new(0.0..=100.0), WeightPrior::variance(1.0));
    /// let by_celsius = term::Weights::new(bumps, prior).on_inputs::<2, 1>([0]);
    /// let by_humidity = term::Weights::new(bumps, prior).on_inputs::<2, 1>([1]);
    /// let mut model = DynamicGp::new(by_celsius + by_humidity, Noise::std_dev(0.1));
    /// model.observe((0, [21.0, 55.0]), 0.4)?;
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Panics
    /// If an index is D or more.
    #[track_caller]
    pub const fn on_inputs<const D: usize, const S: usize>(
        self,
        inputs: [usize; S],
    ) -> Weights<OnInputs<M, D, S>, F>
    where
        M: FeatureMap<Input = SVector<T, S>> + Copy,
    {
        let Self { map, prior, is_plain, change, variance_factor, change_factor } = self;
        Weights {
            map: OnInputs::new(map, inputs),
            prior,
            is_plain,
            change,
            variance_factor,
            change_factor,
        }
    }

    /// The variances of the prior's independent statements, which are the states.
    #[inline(always)]
    fn variances(&self) -> impl Iterator<Item = T> {
        (0..F).map(|i| self.variance(i))
    }

    #[inline(always)]
    fn variance(&self, i: usize) -> T {
        self.prior
            .0
            .factor
            .get(linalg::packed_len(i) + i)
            .map_or(T::ZERO, |&it| it * self.variance_factor)
    }

    /// Writes the features as `loadings` on the prior's independent statements, and returns the prior mean.
    #[inline(always)]
    fn project(&self, point: AnyInput<'_, T>, loadings: &mut [T; F]) -> T
    where
        M::Input: MapInput<T>,
    {
        *loadings = *entries(&self.map.features(&MapInput::of(point)));
        if self.is_plain { -T::ZERO } else { self.project_on_statements(loadings) }
    }

    #[inline(never)]
    fn project_on_statements(&self, features: &mut [T; F]) -> T {
        let [mean] = self.prior.0.project_means(features);
        mean
    }
}

/// The states are the prior's independent statements Gᵢ·w, less their means. If the prior is not
/// correlated, those are the weights.
impl<T: Real, M, const F: usize> Term for Weights<M, F>
where
    M: FeatureMap<Scalar = T, Input: MapInput<T>, Output = SVector<T, F>>,
{
    type Scalar = T;
    type Input = <M::Input as MapInput<T>>::WithTime;
    type States = Count<F>;
    const HAS_WEIGHTS: bool = true;
    const NOTES: usize = linalg::packed_len(F) + F;

    #[inline(always)]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        let (factor, states) =
            (self.change_factor, (which.first..which.first + F).zip(self.variances()));
        let walk = |variance, drift, ticks| Chain::Walk {
            len: 1,
            start: [variance, T::ZERO],
            drift,
            ticks,
        };
        match &self.change {
            Change::Fixed if which.only_moving => {}
            Change::Fixed => {
                states.for_each(|(state, variance)| visit(state, walk(variance, T::ZERO, 1)))
            }
            Change::Walking { drifts, ticks } => {
                for ((state, variance), &drift) in states.zip(drifts) {
                    visit(state, walk(variance, drift * factor, *ticks));
                }
            }
            Change::Fading { lengthscales } => {
                let fading = |i: usize| Chain::Fading {
                    len: 1,
                    variance: self.variance(i),
                    frequency: T::ONE / (*lengthscales.at(i) * factor),
                };
                match which.is_brief {
                    true => each_state::<T, Count<F>>(
                        F,
                        #[inline(always)]
                        |i| visit(which.first + i, fading(i)),
                    ),
                    false => (0..F).for_each(|i| visit(which.first + i, fading(i))),
                }
            }
        }
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        if query.is_rate {
            return T::ZERO;
        }
        loadings.first_chunk_mut().map_or(T::ZERO, |loadings| self.project(query.at, loadings))
    }

    #[inline(always)]
    fn variance_beyond(&self, query: Query<'_, T>, states: &[Compensated<T>]) -> T {
        let weights = || {
            let mut belief = self.prior.0;
            let targets = belief.targets.as_flattened_mut().iter_mut();
            targets.zip(states).for_each(|(target, state)| *target += state.sum);
            vector(belief.mean(F))
        };
        let doubt = self.map.doubt_beyond(&MapInput::of(query.at), &weights);
        if query.is_rate { T::ZERO } else { doubt * doubt }
    }

    fn covariance(&self, points: [AnyInput<'_, T>; 2], start: u64) -> T {
        let change = self.change.times(self.change_factor);
        let covariances = (0..F).zip(self.variances()).map(|(i, variance)| match &change {
            Change::Fixed => variance,
            Change::Walking { drifts, ticks } => {
                variance + drifts[i] * drifts[i] * ages(points, start, *ticks)[0]
            }
            Change::Fading { lengthscales } => {
                let apart = T::from_ticks(points[0].time.abs_diff(points[1].time));
                variance * decay(apart / lengthscales[i])
            }
        });
        let [a, b] = points.map(|point| {
            let mut loadings = [T::ZERO; F];
            self.project(point, &mut loadings);
            loadings
        });
        linalg::weighted_dot(covariances, &a, &b)
    }

    fn identify_term(&self, identity: &mut Identity) {
        self.map.identify(identity.name("weights").count(F));
        self.prior.identify(identity.values(&[self.variance_factor, self.change_factor]));
        match &self.change {
            Change::Fixed => identity,
            Change::Walking { drifts, ticks } => {
                identity.name("drifts").ticks(*ticks).values(drifts)
            }
            Change::Fading { lengthscales } => identity.name("lengthscales").values(lengthscales),
        };
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), _: bool) {
        self.map.identify(layout.name("weights").count(F));
        let WeightBelief { factor, targets } = &self.prior.0;
        factor.iter().chain(targets.as_flattened()).for_each(|&number| note(number));
    }

    /// The weights are μ + G⁻¹s. Those two parts are converted separately, since s may be far the smaller.
    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        let mut old = WeightBelief::<T, F>::ZERO;
        let numbers = old.factor.iter_mut().chain(old.targets.as_flattened_mut());
        numbers.for_each(|number| *number = (from.next_note)());
        if from.subject == Subject::SavedVariances {
            let variances = states.iter_mut().zip(linalg::diagonal(&old.factor));
            return variances
                .for_each(|(state, variance)| *state = variance * self.variance_factor);
        }
        let (mut departures, means) = ([T::ZERO; F], old.mean(F));
        linalg::copy(&mut departures, states);
        old.factor.solve(departures.as_chunks_mut::<1>().0);

        let statements = linalg::rows(&self.prior.0.factor).zip(self.prior.0.targets);
        for ((i, state), ((row, _), [target])) in (0..F).zip(states).zip(statements) {
            *state = departures[i] + linalg::dot(row, &departures);
            if from.subject == Subject::Mean {
                *state += means[i] + linalg::dot(row, &means) - target;
            }
        }
    }

    fn add_level(&self, level: T, states: &mut [T], may_fade: bool) -> bool {
        let fades = matches!(self.change, Change::Fading { .. });
        let Some(weights) = weights_of_a_constant(&self.map).filter(|_| may_fade || !fades) else {
            return false;
        };
        let mut changes = weights;
        for (change, (row, _)) in changes.iter_mut().zip(linalg::rows(&self.prior.0.factor)) {
            *change += linalg::dot(row, &weights);
        }
        let mut pairs = changes.into_iter().zip(self.variances());
        let is_free = pairs.all(|(change, variance)| change == T::ZERO || variance > T::ZERO);
        if is_free {
            states.iter_mut().zip(changes).for_each(|(state, change)| *state += level * change);
        }
        is_free
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        Some(match (index, &self.change) {
            (0, _) => Parameter::new("weights.variance_factor", self.variance_factor),
            (1, Change::Walking { .. }) => {
                Parameter::new("weights.drift_factor", self.change_factor)
            }
            (1, Change::Fading { .. }) => {
                Parameter::new("weights.lengthscale_factor", self.change_factor)
            }
            _ => return None,
        })
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        ensure(self.parameter(index).is_some(), Error::UnknownParameter)?;
        if index == 0 {
            check_variance(value)?;
            linalg::diagonal(&self.prior.0.factor)
                .try_for_each(|variance| check_variance(variance * value))?;
            self.variance_factor = value;
        } else {
            self.change.times(value).checked()?;
            ensure(const_ops::is_non_negative(value), Error::InvalidDrift)?;
            self.change_factor = value;
        }
        Ok(())
    }
}
