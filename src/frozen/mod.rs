//! Predict-only models, which can be a `static` in flash with no RAM and no start-up work.
//!
//! Fit in `f64` on a desktop or in a `build.rs`, then freeze, convert and write Rust source:
//!
//! ```
//! use picogp::prelude::*;
//!
//! let mut gp = Gp::<_, 32>::new(kernel::Matern52::new(2.0_f64), Noise::std_dev(0.1));
//! gp.observe_all([(0.0, 1.0), (1.0, 1.5), (3.0, 0.5)])?;
//!
//! let frozen = gp.freeze().to_f32()?;
//! assert!((f64::from(frozen.predict(2.0).mean) - gp.predict(2.0).mean).abs() < 1e-5);
//! let source = frozen.source("CALIBRATION")?.to_string(); // write it to a file, and `include!` that
//! assert!(source.contains("pub static CALIBRATION"));
//! # Ok::<(), picogp::Error>(())
//! ```
//!
//! `to_f32` checks its result. If `f32` would move a mean or a deviation by more than [`TOLERANCE`] of a reading's
//! deviation, at or between the readings, it fails with the cause. If the noise is zero, 1% of the prior's deviation
//! stands in for it.
//!
//! | Live model | Frozen, in scalars | Mean only |
//! |---|---|---|
//! | [`Gp`](crate::Gp) and the windows | [`FrozenGp`], N²/2 + (D + 4.5)N | [`FrozenMean`], (D + 1)N |
//! | [`SparseGp`](crate::SparseGp) | [`FrozenSparse`], M² + (D + 5)M | [`FrozenMean`], (D + 1)M |
//! | [`LinearModel`](crate::LinearModel) | [`FrozenLinear`], F²/2 + 1.5F | [`FrozenLinearMean`], F |
//!
//! Two more forms are for speed. A [`Table`] holds any model of one or two inputs, and predicts in constant time.
//! For a chip without an FPU, `to_fixed` turns a table, or a model of a squared exponential, into [integers](FixedGp).
//!
//! A model [with several outputs](crate::WithOutputs) freezes to the same types, with their number as a last
//! parameter. Each further output takes N, M or F scalars.
//!
//! The source calls the constructors named `v1` and `v1_outputs`. Their arguments are a stored format, which
//! `docs/formats.md` specifies, and which will compile in every later release.

mod agreement;
mod cancellation;
mod exact;
mod export;
mod fixed;
mod integer;
mod linear;
mod mean;
mod narrow;
mod source;
mod sparse;
mod table;

pub use agreement::TOLERANCE;
pub use exact::FrozenGp;
pub use export::Export;
pub use fixed::{FixedCurve, FixedGp, FixedMean, KernelPosterior};
pub use integer::{IntegerCurve, IntegerPiece};
pub use linear::{FrozenLinear, FrozenLinearMean};
pub use mean::FrozenMean;
pub use source::Source;
pub use sparse::FrozenSparse;
pub use table::{Entry, Table};

use crate::gaussian::WeightBelief;
use crate::input::vector;
use crate::linalg::{PanelFactor, RowFactor, packed_len};
use crate::scalar::Real;
use nalgebra::SVector;

/// Checks the length of a factor, which version 1 lists row by row.
const fn checked_rows<T, const N: usize>(rows: &[T]) -> &[T] {
    assert!(rows.len() == packed_len(N), "a factor of N rows has N(N + 1)/2 entries");
    rows
}

const fn factor_v1<T: Real, const N: usize>(rows: &[T]) -> PanelFactor<T, N> {
    PanelFactor::from_entries(checked_rows::<T, N>(rows))
}

/// Wraps each number of a single output in an array, which is how the numbers of several outputs are held.
const fn one_output<T: Real, const N: usize>(values: &[T; N]) -> [[T; 1]; N] {
    let (mut rows, mut i) = ([[T::ZERO]; N], 0);
    while i < N {
        rows[i] = [values[i]];
        i += 1;
    }
    rows
}

const fn weights_v1<T: Real, const F: usize, const R: usize>(
    targets: &[[T; R]; F],
    rows: &[T],
) -> WeightBelief<T, F, R> {
    let mut weights = WeightBelief { factor: RowFactor::ZERO, targets: *targets };
    weights.factor.items_mut().copy_from_slice(checked_rows::<T, F>(rows));
    weights
}

const fn points_v1<T: Real, const D: usize, const N: usize>(
    rows: &[[T; D]; N],
) -> [SVector<T, D>; N] {
    let (mut points, mut i) = ([vector([T::ZERO; D]); N], 0);
    while i < N {
        points[i] = vector(rows[i]);
        i += 1;
    }
    points
}
