//! One model of each kind, and one stream of readings to teach them.
//!
//! The files in `tests/golden` were saved from these, so their settings cannot change.

use super::{Rough, real, rough};
use nalgebra::Vector1;
use picogp::prelude::*;
use picogp::{Error, Timed};

/// Calls `check(name, fresh model, arguments…)` for each kind of model. It is a macro because a
/// closure cannot be generic.
macro_rules! each_model {
    ($T:ty, $check:ident $(, $argument:expr)*) => {{
        use $crate::common::stock;
        $check("gp", stock::gp::<$T>() $(, $argument)*);
        $check("window", stock::window::<$T>() $(, $argument)*);
        $check("informative", stock::informative::<$T>() $(, $argument)*);
        $check("linear", stock::linear::<$T>() $(, $argument)*);
        $check("sparse", stock::sparse::<$T>() $(, $argument)*);
        $check("temporal", stock::temporal::<$T>() $(, $argument)*);
        $check("dynamic", stock::dynamic::<$T>() $(, $argument)*);
        $check("robust", stock::robust::<$T>() $(, $argument)*);
    }};
}
pub(crate) use each_model;

pub fn process<T: Real>() -> Rough<T> {
    rough(4.0)
}

pub fn noise<T: Real>() -> Noise<T> {
    Noise::std_dev(real(0.25))
}

pub fn gp<T: Real>() -> Gp<Rough<T>, 13> {
    Gp::new(process(), noise())
}

pub fn window<T: Real>() -> Window<kernel::OverTime<kernel::Matern32<T>>, 6> {
    Window::new(kernel::Matern32::new(real(4.0)).over_time(), noise())
}

pub fn informative<T: Real>() -> InformativeWindow<Rough<T>, 6> {
    InformativeWindow::new(process(), noise())
}

pub fn linear<T: Real>() -> LinearModel<features::Quadratic<T>, 3> {
    let mut model =
        LinearModel::new(features::Quadratic::new(), WeightPrior::variance(real(4.0)), noise());
    model.set_forgetting(real(0.96875)).unwrap();
    model
}

pub fn sparse<T: Real>() -> SparseGp<Rough<T>, 6> {
    let mut model = SparseGp::new(process(), noise());
    model.place_on_grid([T::ZERO..=real(16.0)], [5]).unwrap();
    model.set_forgetting(real(0.96875)).unwrap();
    model
}

pub fn temporal<T: Real>() -> TemporalGp<Rough<T>> {
    TemporalGp::new(process(), noise())
}

pub fn dynamic<T: Real>() -> DynamicGp<impl term::Term<Scalar = T, Input = Timed<T>> + Clone> {
    let line = features::FromFn::<T, 1, 2>::new(|[x]| [x, T::ONE]);
    let prior = WeightPrior::variance(real(0.25));
    let terms = term::Weights::new(line, prior).with_drifts([real(0.125), T::ZERO], 8)
        + term::Trend::new(real(0.5), 16).with_mean(real(0.5))
        + term::Matern::new(kernel::Matern52::new(real(4.0)).with_variance(real(2.0)))
        + term::Cycle::<T, 1>::new(real(4.5)).with_lengthscale(real(32.0));
    DynamicGp::new(terms, noise())
}

pub fn robust<T: Real>() -> Robust<LinearModel<features::Quadratic<T>, 3>> {
    Robust::new(linear())
}

/// Any kind of input, from a count of steps.
pub trait At {
    fn at(step: u64) -> Self;
}

impl At for u64 {
    fn at(step: u64) -> Self {
        step
    }
}

impl<T: Real> At for Vector1<T> {
    fn at(step: u64) -> Self {
        Self::new(real((step * 5 % 17) as f64))
    }
}

impl<T: Real> At for Timed<T> {
    fn at(step: u64) -> Self {
        Self { time: step, inputs: At::at(step) }
    }
}

/// Teaches these steps of one fixed stream, as far as the model has room.
pub fn taught<M: Model<Input: At>>(mut model: M, steps: std::ops::Range<u64>) -> M {
    for step in steps {
        let noise = if step % 3 == 0 { Noise::std_dev(real(0.5)) } else { model.noise() };
        let (x, y) = (M::Input::at(step), real((step % 4) as f64 - 1.25));
        let outcome =
            if step % 3 == 0 { model.observe_with_noise(x, y, noise) } else { model.observe(x, y) };
        assert!(matches!(outcome, Ok(()) | Err(Error::Full)));
    }
    model
}
