//! The payload of the sparse model.

use super::points::{self, Points};
use super::regression::{self, SavedRegression, SavedStatement};
use super::sparse_points::{OldBasis, Translation};
use super::{Migration, ModelKind, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Process;
use crate::linalg::{front, packed_len};
use crate::model::sparse::{SparseBuffers, SparseGp};
use crate::model::weights::check_statements;
use crate::scalar::Real;
use core::borrow::BorrowMut;

const fn payload_size<P: Process>(capacity: usize, outputs: usize) -> usize {
    points::size::<P>(capacity)
        + packed_len(capacity) * size_of::<P::Scalar>()
        + regression::size::<P::Scalar>(capacity, outputs)
}

/// Returns the size of the notes: the noise variance, the forgetting factor, and the prior mean at each point.
const fn notes_size<T>(capacity: usize) -> usize {
    (2 + capacity) * size_of::<T>()
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> State
    for SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    const KIND: u8 = ModelKind::Sparse as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = M;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize = payload_size::<P>(M, R);
    const NOTES_SIZE: usize = notes_size::<T>(M);

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
        identity.values(&[self.forgetting.factor, self.jitter]);
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        points::describe::<P>(layout);
        notes.scalars(&[self.noise.to_variance(), self.forgetting.factor], 2);
        self.inducing_points().iter().for_each(|x| notes.scalars(&[self.process.prior_mean(x)], 1));
        notes.scalars::<T>(&[], M - self.inducing_points().len());
    }

    fn write(&self, to: &mut Writer<'_>) {
        let SparseBuffers { basis, regression } = self.buffers();
        points::write(&self.process, basis.points(), M, to);
        to.factor(&basis.factor);
        regression.write(basis.factor.len(), to);
    }

    fn inspect(&self, Saved { payload: mut from, .. }: Saved<'_>) -> Result<()> {
        Points::take::<P>(M, &mut from)?.check_probes(&self.process)?;
        from.check_triangle::<T>(M)?;
        regression::inspect::<T>(M, R, from)
    }

    fn read(&mut self, Saved { payload: mut from, .. }: Saved<'_>) {
        let SparseBuffers { basis, regression } = self.buffers_mut();
        let len = points::read::<P>(&mut basis.points, &mut from);
        from.factor(&mut basis.factor, len);
        regression.read(from);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let (points, len) = (self.buffers().basis.points, self.inducing_points().len());
        let outcome = self.take_over(saved);
        // The model may have taken points from the record, which it must not keep after an error.
        if saved.payload.has_failed() || (len == 0 && outcome.is_err()) {
            self.buffers_mut().basis.factor.clear();
            let _ = self.place_at(front(&points, len).iter().copied());
        }
        outcome
    }

    fn clear_state(&mut self) {
        self.reset();
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    fn take_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let (mut from, capacity) = (saved.payload, saved.header.capacity);
        let is_ours =
            saved.header.kind == Self::KIND && from.len() == payload_size::<P>(capacity, R);
        ensure(is_ours, Error::DifferentModel)?;
        let points = Points::take::<P>(capacity, &mut from)?;
        let has_no_points = self.inducing_points().is_empty();
        let has_its_points = points.inputs::<P::Input>().eq(self.inducing_points().iter().copied());
        if (has_no_points || has_its_points) && saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(points.len));
        }

        let factor = from;
        from.check_triangle::<T>(capacity)?;
        let (mut old_settings, mut means) = (None, None);
        if let Some(mut notes) = saved.notes {
            ensure(notes.len() == notes_size::<T>(capacity), Error::Corrupt)?;
            notes.check_rest::<T>()?;
            (old_settings, means) = (Some(notes.array()), Some(notes));
        }
        let settings = [self.noise.to_variance(), self.forgetting.factor];
        let regression = SavedRegression::open(&saved, from, old_settings, settings)?;
        if has_no_points && points.len > 0 {
            // The saved points may be too many, or too close together for a longer lengthscale.
            self.place_at(points.inputs::<P::Input>())
                .or_else(|_| self.place_among(points.inputs::<P::Input>()))?;
        }
        self.learn_from(&OldBasis { points, factor, means, shift: saved.shift() }, &regression)
    }

    fn learn_from(
        &mut self,
        old: &OldBasis<'_, T>,
        saved: &SavedRegression<'_, T, R>,
    ) -> Result<Migration> {
        let (len, noise) = (old.points.len, self.noise.to_variance());
        let (process, SparseBuffers { basis, regression }, forgetting) = self.parts_mut();
        let translation = match old.is_same_as(process, basis)? {
            true => None,
            false => Some(Translation::new(old, saved, process, basis, noise)?),
        };
        let statements = saved.statements(old.prior(), |statement| match &translation {
            Some(translation) => translation.apply(statement),
            None => SavedStatement::unchanged(statement),
        });
        statements.iter().try_for_each(|list| check_statements(basis, list.clone()))?;

        basis.reset(regression, forgetting);
        let Some(migration) = saved.teach(regression, basis, statements, len) else {
            basis.reset(regression, forgetting);
            return Ok(Migration { dropped: len, ..Migration::default() });
        };
        Ok(translation.map_or(migration, |translation| {
            let dropped = translation.points_out_of_reach();
            Migration { dropped, ..Migration::approximate(len - dropped) }
        }))
    }
}
