//! A Matérn kernel as a term.

use super::{AnyInput, Chain, Chains, Conversion, Query, Term};
use crate::error::Result;
use crate::identity::Identity;
use crate::input::StoredInput;
use crate::kernel::state_space::StateSpace;
use crate::kernel::{ConstantMean, Parameter, Process};
use crate::scalar::Real;

/// A disturbance that comes and goes, with a Matérn kernel over time as its covariance.
///
/// It has one state for `Matern12`, two for `Matern32` and three for `Matern52`. Its parameters are
/// `"matern.variance"`, if the kernel has one, and `"matern.lengthscale"`. Alone, it is a [`TemporalGp`](crate::TemporalGp).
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
    /// Makes a term from this kernel, whose lengthscale is in ticks.
    pub const fn new(kernel: K) -> Self {
        Self { kernel }
    }
}

/// A Matérn kernel with a constant mean: either a [`Matern`] term, or the process that a `TemporalGp` is given. Other
/// crates cannot name this trait.
pub trait AsMatern {
    type Process: ConstantMean<Kernel: StateSpace>;
    const IS_TEMPORAL: bool;

    fn as_process(&self) -> &Self::Process;
    fn as_process_mut(&mut self) -> &mut Self::Process;
}

impl<K: StateSpace> AsMatern for Matern<K> {
    type Process = K;
    const IS_TEMPORAL: bool = false;

    fn as_process(&self) -> &K {
        &self.kernel
    }

    fn as_process_mut(&mut self) -> &mut K {
        &mut self.kernel
    }
}

impl<P: ConstantMean<Kernel: StateSpace>> AsMatern for P {
    type Process = P;
    const IS_TEMPORAL: bool = true;

    fn as_process(&self) -> &P {
        self
    }

    fn as_process_mut(&mut self) -> &mut P {
        self
    }
}

/// The states are f, f + f′/λ and f + 2f′/λ + f″/λ².
impl<T: Real, K, P, M: AsMatern<Process = P>> Term for M
where
    K: StateSpace<Scalar = T>,
    P: Process<Scalar = T, Input = K::Input, Kernel = K>,
{
    type Scalar = T;
    type Input = u64;
    type States = K::Order;

    const IS_TEMPORAL: bool = M::IS_TEMPORAL;
    const ALWAYS_MOVES: bool = true;
    const NOTES: usize = 1;

    #[inline(always)]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        let kernel = self.as_process().kernel();
        visit(
            which.first,
            Chain::Fading {
                len: K::ORDER,
                variance: kernel.variance(),
                frequency: kernel.frequency(),
            },
        );
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        let frequency = self.as_process().kernel().frequency();
        match loadings {
            [value, ..] if !query.is_rate => *value = T::ONE,
            [value, next, ..] => (*value, *next) = (-frequency, frequency),
            _ => {}
        }
        if query.is_rate { T::ZERO } else { self.constant() }
    }

    fn covariance(&self, [a, b]: [AnyInput<'_, T>; 2], _: u64) -> T {
        self.as_process()
            .kernel()
            .eval(&StoredInput::after(a.time.abs_diff(b.time)), &StoredInput::ORIGIN)
    }

    fn identify_term(&self, identity: &mut Identity) {
        self.as_process().identify_process(identity);
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), lists_means: bool) {
        // A temporal model's earlier records have an empty layout.
        if !(M::IS_TEMPORAL && lists_means) {
            layout.name("matern").count(K::ORDER);
        }
        note(self.as_process().kernel().frequency());
    }

    fn constant(&self) -> T {
        if M::IS_TEMPORAL { self.as_process().prior_mean(&K::Input::ORIGIN) } else { -T::ZERO }
    }

    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        if M::IS_TEMPORAL && from.lists_means {
            from.constant += (from.next_note)();
        }
        let ratio = (from.next_note)() / self.as_process().kernel().frequency();
        let [first, second, third] = [0, 1, 2].map(|i| states.get(i).copied().unwrap_or(T::ZERO));
        // These are f′/λ and f″/λ², with the new λ.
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
        let Parameter { name, value, .. } = self.as_process().kernel().parameter(index)?;
        Some(Parameter::new(
            if name == "variance" { "matern.variance" } else { "matern.lengthscale" },
            value,
        ))
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        self.as_process_mut().kernel_mut().set_parameter(index, value)
    }
}
