//! The payload of the dynamic view.

use super::State;
use super::bytes::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::linalg::{Length, packed_len};
use crate::model::dynamic::{DynamicBuffers, DynamicGp};
use crate::scalar::Real;
use crate::term::Term;
use core::borrow::BorrowMut;

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> State for DynamicGp<P, S> {
    const KIND: u8 = 7;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::States::LEN;
    const PAYLOAD_SIZE: usize =
        4 + 8 + 2 * (packed_len(Self::CAPACITY) + Self::CAPACITY + 1) * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        self.terms.identify_term(identity.values(&[self.noise.to_variance()]));
    }

    fn write(&self, to: &mut Writer<'_>) {
        let filter = self.filter();
        to.time(filter.last_time());
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.sum], 1));
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.carry], 1));
        to.sums(&filter.mean);
        to.sums(&[filter.log_likelihood]);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        let has_started = from.clone().time().is_some();
        from.check_time()?;
        ensure(has_started || from.0.iter().all(|&byte| byte == 0), Error::Corrupt)?;
        from.check_triangle::<T>(Self::CAPACITY)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, mut from: Reader<'_>) {
        let (filter, time) = (self.filter_mut(), from.time());
        (filter.has_started, filter.time) = (time.is_some(), time.unwrap_or(0));
        filter.covariance.iter_mut().for_each(|entry| entry.sum = from.scalar());
        filter.covariance.iter_mut().for_each(|entry| entry.carry = from.scalar());
        filter.mean.iter_mut().for_each(|mean| *mean = from.sum());
        filter.log_likelihood = from.sum();
    }
}
