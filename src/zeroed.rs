//! [`Zeroable`] for the large types, so that `bytemuck::zeroed_box` makes them without the stack.
//!
//! A zeroed buffer is the same as one from `new`. A zeroed frozen model has no points and no noise.

#![allow(unsafe_code)]

use crate::frozen::{FixedGp, FixedMean, FrozenGp, FrozenSparse};
use crate::kernel::Process;
use crate::tune::Workspace;
use crate::{Buffers, Real, SparseBuffers};
use bytemuck::Zeroable;

// SAFETY: it holds only floats, integers and inputs, which are sealed to floats and `u64`.
unsafe impl<P: Process, const N: usize, const R: usize> Zeroable for Buffers<P, N, R> {}

// SAFETY: as for `Buffers`.
unsafe impl<P: Process, const M: usize, const R: usize> Zeroable for SparseBuffers<P, M, R> {}

// SAFETY: as for `Buffers`.
unsafe impl<T: Real, const N: usize> Zeroable for Workspace<T, N> {}

// SAFETY: as for `Buffers`, except for the process, which the bound requires to be `Zeroable`.
unsafe impl<P: Process + Zeroable, const N: usize> Zeroable for FrozenGp<P, N> {}

// SAFETY: as for `FrozenGp`.
unsafe impl<P: Process + Zeroable, const M: usize> Zeroable for FrozenSparse<P, M> {}

// SAFETY: it holds only floats, integers and flags.
unsafe impl<const D: usize, const N: usize> Zeroable for FixedGp<D, N> {}

// SAFETY: as for `FixedGp`.
unsafe impl<const D: usize, const N: usize> Zeroable for FixedMean<D, N> {}
