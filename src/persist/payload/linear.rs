//! The payload of the weight view.

use super::regression::{self, SavedRegression, SavedStatement};
use super::{Migration, ModelKind, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::features::{FeatureMap, weights_of_a_constant};
use crate::identity::Identity;
use crate::linalg::{dot, packed_len, shifted_by};
use crate::model::LinearModel;
use crate::model::weights::{Prior, Statement, check_statements};
use crate::scalar::Real;
use nalgebra::SVector;

impl<T: Real, M, const F: usize, const R: usize> State for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    const KIND: u8 = ModelKind::Linear as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = F;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize = regression::size::<T>(F, R);
    const NOTES_SIZE: usize = (2 + packed_len(F) + F) * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        self.map.identify(identity.values(&[self.noise.to_variance(), self.forgetting.factor]));
        self.prior.identify(identity);
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        self.map.identify(layout);
        notes.scalars(&[self.noise.to_variance(), self.forgetting.factor], 2);
        notes.scalars(&self.prior.0.factor, packed_len(F));
        notes.scalars(self.prior.0.targets.as_flattened(), F);
    }

    fn write(&self, to: &mut Writer<'_>) {
        self.regression.write(F, to);
    }

    fn inspect(&self, Saved { payload: from, .. }: Saved<'_>) -> Result<()> {
        regression::inspect::<T>(F, R, from)
    }

    fn read(&mut self, Saved { payload: from, .. }: Saved<'_>) {
        self.regression.read(from);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(F));
        }
        let mut notes = saved.notes_for::<Self>()?;
        notes.check_rest::<T>()?;
        let settings = [self.noise.to_variance(), self.forgetting.factor];
        let old = SavedRegression::open(&saved, saved.payload, Some(notes.array()), settings)?;
        let factor = notes.take_scalars::<T>(packed_len(F));
        let old_prior = SavedStatement::rows(factor, F, move || [notes.scalar(); R]);

        // The readings have told nothing about a weight that was fixed, so that weight must stay fixed at the same
        // value.
        for fixed in old_prior.clone().filter(|statement| statement.variance <= T::ZERO) {
            let mut row = [T::ZERO; F];
            let ours = self.prior.statement(fixed.index, &mut row);
            let is_same = row == fixed.unchanged().features && [ours.mean; R] == fixed.targets;
            ensure(is_same && ours.variance == T::ZERO, Error::NotInRecord)?;
        }
        let mut shifts = [T::ZERO; F];
        if saved.shift::<T>() != T::ZERO {
            let weights = weights_of_a_constant(&self.map).ok_or(Error::NotInRecord)?;
            shifts = weights.map(|weight| weight * saved.shift());
        }
        let statements = old.statements(old_prior, |statement| {
            let statement = statement.unchanged::<F>();
            let targets = shifted_by(statement.targets, dot(&statement.features, &shifts));
            Statement { targets, ..statement }
        });
        statements.iter().try_for_each(|list| check_statements(&self.prior, list.clone()))?;

        self.reset();
        Ok(old.teach(&mut self.regression, &self.prior, statements, F).unwrap_or_else(|| {
            self.reset();
            Migration { dropped: F, ..Migration::default() }
        }))
    }

    fn clear_state(&mut self) {
        self.reset();
    }
}
