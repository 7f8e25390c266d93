//! Learning hyperparameters by maximising the log marginal likelihood.
//!
//! ```
//! use picogp::prelude::*;
//! use picogp::tune::{Tuner, Workspace};
//!
//! let kernel = kernel::SquaredExponential::new(0.3_f32).with_variance(1.0);
//! let mut gp = Gp::<_, 16>::new(kernel, Noise::std_dev(0.5));
//! gp.observe_all((0..16).map(|i| (i as f32 / 2.0, (i as f32 / 2.0).sin())))?;
//! let before = gp.log_marginal_likelihood();
//!
//! let mut tuner = Tuner::new(gp.parameters())?;
//! tuner.fix("variance")?.bound("noise_variance", 1e-3..=1.0)?;
//! let report = tuner.run(&mut gp, &mut Workspace::new())?;
//! assert!(report.log_marginal_likelihood > before + 20.0);
//! # Ok::<(), picogp::Error>(())
//! ```
//!
//! Firmware calls [`Tuner::step`] instead, between other work. Trials are factored in the [`Workspace`], and a trial is
//! copied into the model only if it is better, so after any step the model is whole and no worse. The one exception is
//! a start with too little noise for the scalar.

mod climb;
mod dynamic;
mod exact;
mod period;
mod tuner;

pub use crate::model::exact::Workspace;
pub use tuner::Tuner;

/// How tuning ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Report<T> {
    /// Why the best of the climbs stopped.
    pub stop: Stop,
    /// The highest log marginal likelihood that was found.
    pub log_marginal_likelihood: T,
    /// The number of steps taken. Each is one evaluation of the likelihood and its gradient.
    pub steps: usize,
}

/// Why a climb stopped. A climb is the search from one starting point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Stop {
    /// The gradient vanished.
    Converged,
    /// The climb reached the top within the bounds, but a bound holds a parameter back. If you set no bounds, the start
    /// was off by a factor of a million: check the units and the mean.
    AtBound,
    /// No step gained anything at this precision. In `f32` this is a usual way to reach the top.
    NoProgress,
    /// The climb used up its steps: see [`Tuner::max_steps`].
    StepLimit,
    /// The likelihood could not be evaluated at any start.
    Failed,
    /// The readings favour less noise, relative to the kernel's variance, than the scalar is accurate for: see
    /// [`Tuner::step`]. Either they are smoother than `f32` can tell, or they have a large offset that belongs in
    /// `with_mean`. The weight view and `f64` can handle less noise.
    PrecisionLimit,
}
