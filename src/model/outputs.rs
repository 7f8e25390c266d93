//! One output or several: the types that let the same verbs serve both.

use super::exact::{Buffers, ExactGp, WhenFull};
use super::linear::LinearModel;
use super::sparse::{SparseBuffers, SparseGp};
use crate::features::FeatureMap;
use crate::kernel::Process;

/// The type of the model `M` with R outputs, up to 16, that share their inputs, prior and noise.
///
/// It gives the answers of R models of the type `M`, for little more memory and time than one. Make it with
/// `with_outputs` in place of `new`, on a [`LinearModel`], a [`Gp`](crate::Gp), a window or a [`SparseGp`].
/// It has the usual verbs, which take and give [arrays](PerOutput). It saves, freezes and exports as `M` does.
///
/// Tuning, slopes, the inverse and [`Robust`](crate::Robust) need a model of one output. Tune such a model, and give
/// its kernel to the model of several outputs.
///
/// ```
/// use picogp::prelude::*;
///
/// type Gyro = WithOutputs<Window<kernel::Matern52<f32>, 32>, 3>;
/// let mut bias: Gyro = Window::with_outputs::<3>(kernel::Matern52::new(20.0), Noise::std_dev(0.02));
/// let celsius = 25.0;
/// bias.observe(celsius, [0.3, -0.1, 0.7])?;
/// let [x, y, z] = bias.predict(celsius);
/// assert!((z.mean - 0.7).abs() < 0.01 && x.std_dev() == y.std_dev());
/// # Ok::<(), picogp::Error>(())
/// ```
pub type WithOutputs<M, const R: usize> = <M as Widen<R>>::Wide;

/// A plain `V` for a model of one output, and `[V; R]` for one [of several](WithOutputs).
pub type PerOutput<V, const R: usize> = <Outputs as OutputCount<R>>::Each<V>;

/// The marker type that implements [`OutputCount`].
#[derive(Debug)]
pub struct Outputs;

/// The bound `Outputs: OutputCount<R>` says that a model can have R outputs. Only code that is generic in R needs it.
#[diagnostic::on_unimplemented(message = "a model has 1 to 16 outputs")]
pub trait OutputCount<const R: usize> {
    /// See [`PerOutput`].
    type Each<V: Copy>: Copy;

    /// Converts the array that every model computes with to the type that its caller sees.
    fn from_array<V: Copy>(values: [V; R]) -> Self::Each<V>;

    /// Converts the type that the caller sees back to an array.
    fn to_array<V: Copy>(values: Self::Each<V>) -> [V; R];
}

impl OutputCount<1> for Outputs {
    type Each<V: Copy> = V;

    #[inline(always)]
    fn from_array<V: Copy>([value]: [V; 1]) -> V {
        value
    }

    #[inline(always)]
    fn to_array<V: Copy>(value: V) -> [V; 1] {
        [value]
    }
}

/// Implements `OutputCount` for each count listed, because stable Rust cannot say "any count but one".
macro_rules! several_outputs {
    ($($count:literal)*) => {$(
        impl OutputCount<$count> for Outputs {
            type Each<V: Copy> = [V; $count];

            #[inline(always)]
            fn from_array<V: Copy>(values: [V; $count]) -> [V; $count] {
                values
            }

            #[inline(always)]
            fn to_array<V: Copy>(values: [V; $count]) -> [V; $count] {
                values
            }
        }
    )*};
}

several_outputs!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

/// Names a model's type with R outputs. Other crates cannot name this trait.
pub trait Widen<const R: usize> {
    type Wide;
}

impl<M: FeatureMap, const F: usize, const R: usize> Widen<R> for LinearModel<M, F> {
    type Wide = LinearModel<M, F, R>;
}

impl<P: Process, const N: usize, W: WhenFull, const R: usize> Widen<R> for ExactGp<P, N, W> {
    type Wide = ExactGp<P, N, W, Buffers<P, N, R>, R>;
}

impl<P: Process, const M: usize, const R: usize> Widen<R> for SparseGp<P, M> {
    type Wide = SparseGp<P, M, SparseBuffers<P, M, R>, R>;
}
