//! Readings as rows for the weight view's engine.

use super::{Basis, SparseBuffers, SparseGp};
use crate::error::{Error, Result, ensure};
use crate::kernel::Process;
use crate::linalg::shifted_by;
use crate::model::Observation;
use crate::model::weights::{Learner, Prior, Row};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    /// Borrows the process and the learner at once.
    pub(super) fn split(&mut self) -> (&P, Learner<'_, T, Basis<P::Input, T, M>, M, R>) {
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        let noise = self.noise.to_variance();
        (&self.process, Learner { regression, prior: basis, noise, forgetting: self.forgetting })
    }
}

pub(super) fn row<T: Real, P: Process<Scalar = T>, const M: usize, const R: usize>(
    process: &P,
    basis: &Basis<P::Input, T, M>,
    reading: Observation<P::Input, T, [T; R]>,
) -> Result<Row<T, M, R>> {
    reading.check()?;
    ensure(basis.len() > 0, Error::NoInducingPoints)?;
    let Observation { x, y, noise } = reading;
    let (features, unexplained) = basis.features(process, &x);
    Ok(Row { features, target: shifted_by(y, -process.prior_mean(&x)), noise, unexplained })
}
