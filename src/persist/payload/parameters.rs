//! A tuned model's parameters: a fingerprint of their names, without the names of their terms, and then their values.

use super::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::scalar::Real;

fn names<T>(parameters: impl Iterator<Item = Parameter<T>>) -> u64 {
    let mut identity = Identity::new();
    parameters.for_each(|parameter| _ = identity.name(parameter.short_name()));
    identity.finish().into()
}

pub(super) fn write<T: Real, I: Iterator<Item = Parameter<T>>>(
    parameters: impl Fn() -> I,
    to: &mut Writer<'_>,
) {
    to.word(names(parameters()), 4);
    parameters().for_each(|parameter| to.scalars(&[parameter.value], 1));
}

/// Reads the saved values of these `parameters`, after checking their names.
pub(super) fn read<T: Real>(
    parameters: impl Iterator<Item = Parameter<T>>,
    mut from: Reader<'_>,
) -> Result<impl ExactSizeIterator<Item = T>> {
    ensure(from.len() > 0, Error::NotInRecord)?;
    ensure(from.word(4) == names(parameters), Error::DifferentPrior)?;
    Ok(from.values())
}
