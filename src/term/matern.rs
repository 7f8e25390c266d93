//! A Matérn kernel as a term.

use super::{AnyInput, ChainTransition, Conversion, Query, Sealed, Term};
use crate::error::Result;
use crate::identity::Identity;
use crate::input::StoredInput;
use crate::kernel::state_space::StateSpace;
use crate::kernel::{Hyperparameters, Parameter};
use crate::scalar::Real;

/// A disturbance that comes and goes, with a Matérn kernel over time as its covariance.
///
/// It has one state for `Matern12`, two for `Matern32` and three for `Matern52`. Its parameters are the
/// kernel's. Alone, it is the model that a [`TemporalGp`](crate::TemporalGp) runs.
///
/// ```
/// use picogp::prelude::*;
///
/// let weather = term::Matern::new(kernel::Matern32::new(3600.0_f32).with_variance(4.0));
/// let model = DynamicGp::new(weather, Noise::std_dev(0.1));
/// assert!((model.predict(0).std_dev() - 2.0).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matern<K> {
    kernel: K,
}

impl<K: StateSpace> Matern<K> {
    /// The term of this kernel, whose lengthscale is in ticks.
    pub const fn new(kernel: K) -> Self {
        Self { kernel }
    }
}

impl<K> Sealed for Matern<K> {}

/// The states are f, f + f′/λ and f + 2f′/λ + f″/λ².
impl<T: Real, K: StateSpace<Scalar = T> + Hyperparameters> Term for Matern<K> {
    type Scalar = T;
    type Input = u64;
    type States = K::Order;
    const NOTES: usize = 1;

    fn steps(&self, elapsed: Option<u64>, visit: &mut impl FnMut(&ChainTransition<T>)) {
        visit(&ChainTransition::matern(
            K::ORDER,
            self.kernel.variance(),
            self.kernel.frequency(),
            elapsed,
        ));
    }

    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        match loadings {
            [value, ..] if !query.is_rate => *value = T::ONE,
            [value, next, ..] => {
                (*value, *next) = (-self.kernel.frequency(), self.kernel.frequency())
            }
            _ => {}
        }
        T::ZERO
    }

    fn covariance(&self, [a, b]: [AnyInput<'_, T>; 2], _: u64) -> T {
        self.kernel.eval(&StoredInput::after(a.time.abs_diff(b.time)), &StoredInput::ORIGIN)
    }

    fn identify_term(&self, identity: &mut Identity) {
        self.kernel.identify(identity);
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), _: bool) {
        layout.name("matern").count(K::ORDER);
        note(self.kernel.frequency());
    }

    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        let ratio = (from.next_note)() / self.kernel.frequency();
        let [first, second, third] = [0, 1, 2].map(|i| states.get(i).copied().unwrap_or(T::ZERO));
        // f′/λ and f″/λ² in the new λ.
        let (slope, bend) =
            ((second - first) * ratio, ((third - second) - (second - first)) * ratio * ratio);
        crate::linalg::copy(states, &[first, first + slope, first + slope + slope + bend]);
    }

    fn add_level(&self, level: T, states: &mut [T], may_fade: bool) -> bool {
        if may_fade {
            states.iter_mut().for_each(|state| *state += level);
        }
        may_fade
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        self.kernel.parameter(index)
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        self.kernel.set_parameter(index, value)
    }
}
