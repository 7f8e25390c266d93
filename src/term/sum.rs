//! Adding terms, and giving them a mean.

use super::inputs::Join;
use super::{
    AnyInput, Chain, Chains, Conversion, Cycle, Matern, Query, RandomWalk, Term, Trend, Weights,
    parameters,
};
use crate::error::Result;
use crate::features::FeatureMap;
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::linalg::{Length, Plus, span};
use crate::scalar::{Compensated, Real};
use core::ops::Add;

/// The sum of two independent terms, from `+`. In a `const`, write `Sum(a, b)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sum<A, B>(pub A, pub B);

impl<A: Term, B: Term> Sum<A, B> {
    /// The index at which the states of each term start. A chain's step costs the square of the number of states before
    /// it, so the states that always move go before any weights.
    const STARTS: [usize; 2] = match A::HAS_WEIGHTS && B::ALWAYS_MOVES {
        true => [B::States::LEN, 0],
        false => [0, A::States::LEN],
    };

    #[inline(always)]
    fn split<X>(states: &mut [X]) -> (&mut [X], &mut [X]) {
        let (front, back) =
            states.split_at_mut((Self::STARTS[0] + Self::STARTS[1]).min(states.len()));
        if Self::STARTS[0] == 0 { (front, back) } else { (back, front) }
    }
}

impl<T: Real, A, B> Term for Sum<A, B>
where
    A: Term<Scalar = T, Input: Join<B::Input, T>>,
    B: Term<Scalar = T>,
{
    type Scalar = T;
    type Input = <A::Input as Join<B::Input, T>>::Both;
    type States = Plus<A::States, B::States>;
    const COUNT: usize = A::COUNT + B::COUNT;
    const HAS_WEIGHTS: bool = A::HAS_WEIGHTS || B::HAS_WEIGHTS;
    const ALWAYS_MOVES: bool = A::ALWAYS_MOVES && B::ALWAYS_MOVES;
    const NOTES: usize = A::NOTES + B::NOTES;

    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "a reference to `visit` would not be inlined")]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        self.0.chains(
            Chains { first: which.first + Self::STARTS[0], ..which },
            #[inline(always)]
            |first, chain| visit(first, chain),
        );
        self.1.chains(Chains { first: which.first + Self::STARTS[1], ..which }, visit);
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        let (first, second) = Self::split(loadings);
        match query.only.map(|index| index.checked_sub(A::COUNT)) {
            None => self.0.loadings(query, first) + self.1.loadings(query, second),
            Some(None) => self.0.loadings(query, first),
            Some(only) => self.1.loadings(Query { only, ..query }, second),
        }
    }

    #[inline(always)]
    fn variance_beyond(&self, query: Query<'_, T>, states: &[Compensated<T>]) -> T {
        let [first, second] = Self::STARTS.map(|start| span(states, start, states.len()));
        match query.only.map(|index| index.checked_sub(A::COUNT)) {
            None => self.0.variance_beyond(query, first) + self.1.variance_beyond(query, second),
            Some(None) => self.0.variance_beyond(query, first),
            Some(only) => self.1.variance_beyond(Query { only, ..query }, second),
        }
    }

    fn covariance(&self, points: [AnyInput<'_, T>; 2], start: u64) -> T {
        self.0.covariance(points, start) + self.1.covariance(points, start)
    }

    fn identify_term(&self, identity: &mut Identity) {
        self.0.identify_term(identity);
        self.1.identify_term(identity);
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), lists_means: bool) {
        self.0.describe_states(layout, note, lists_means);
        self.1.describe_states(layout, note, lists_means);
    }

    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        let (first, second) = Self::split(states);
        self.0.convert_states(from, first);
        self.1.convert_states(from, second);
    }

    fn constant(&self) -> T {
        self.0.constant() + self.1.constant()
    }

    fn add_level(&self, level: T, states: &mut [T], may_fade: bool) -> bool {
        let (first, second) = Self::split(states);
        self.0.add_level(level, first, may_fade) || self.1.add_level(level, second, may_fade)
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        match index.checked_sub(parameters(&self.0).count()) {
            None => self.0.parameter(index),
            Some(index) => self.1.parameter(index),
        }
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        match index.checked_sub(parameters(&self.0).count()) {
            None => self.0.set_parameter(index, value),
            Some(index) => self.1.set_parameter(index, value),
        }
    }
}

/// A term or a sum with a known constant added, from `with_mean`. The constant belongs to the share of the first term
/// inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithMean<P: Term> {
    terms: P,
    mean: P::Scalar,
}

impl<T: Real, P: Term<Scalar = T>> Term for WithMean<P> {
    type Scalar = T;
    type Input = P::Input;
    type States = P::States;
    const COUNT: usize = P::COUNT;
    const HAS_WEIGHTS: bool = P::HAS_WEIGHTS;
    const ALWAYS_MOVES: bool = P::ALWAYS_MOVES;
    const NOTES: usize = P::NOTES;

    #[inline(always)]
    fn chains(&self, which: Chains, visit: impl FnMut(usize, Chain<T>)) {
        self.terms.chains(which, visit);
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        let counts = !query.is_rate && matches!(query.only, None | Some(0));
        self.terms.loadings(query, loadings) + if counts { self.mean } else { T::ZERO }
    }

    #[inline(always)]
    fn variance_beyond(&self, query: Query<'_, T>, states: &[Compensated<T>]) -> T {
        self.terms.variance_beyond(query, states)
    }

    fn covariance(&self, points: [AnyInput<'_, T>; 2], start: u64) -> T {
        self.terms.covariance(points, start)
    }

    fn identify_term(&self, identity: &mut Identity) {
        self.terms.identify_term(identity.name("mean").values(&[self.mean]));
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), lists_means: bool) {
        if lists_means {
            layout.name("mean");
            note(self.mean);
        }
        self.terms.describe_states(layout, note, lists_means);
    }

    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        if from.lists_means {
            from.constant += (from.next_note)();
        }
        self.terms.convert_states(from, states);
    }

    fn constant(&self) -> T {
        self.mean + self.terms.constant()
    }

    fn add_level(&self, level: T, states: &mut [T], may_fade: bool) -> bool {
        self.terms.add_level(level, states, may_fade)
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        self.terms.parameter(index)
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        self.terms.set_parameter(index, value)
    }
}

/// Rust allows neither a blanket `Add` nor `const` trait methods, so each type gets its own.
macro_rules! operators {
    ($([$($generics:tt)*] $term:ty;)*) => {$(
        impl<$($generics)*> $term
        where
            Self: Term,
        {
            /// Adds a known constant to the term, such as 101,325 Pa. In `f32`, such a constant is held better here
            /// than in a state.
            pub const fn with_mean(self, mean: <Self as Term>::Scalar) -> WithMean<Self> {
                WithMean { terms: self, mean }
            }
        }

        impl<Other, $($generics)*> Add<Other> for $term
        where
            Self: Term,
            Other: Term<Scalar = <Self as Term>::Scalar>,
        {
            type Output = Sum<Self, Other>;

            fn add(self, other: Other) -> Self::Output {
                Sum(self, other)
            }
        }
    )*};
}

operators! {
    [K] Matern<K>;
    [T] RandomWalk<T>;
    [T] Trend<T>;
    [T, const H: usize] Cycle<T, H>;
    [M: FeatureMap, const F: usize] Weights<M, F>;
    [A, B] Sum<A, B>;
    [P: Term] WithMean<P>;
}
