//! Rust source for a frozen model.

use super::export::{Export, value_of};
use crate::error::{Error, Result, ensure};
use crate::gaussian::WeightBelief;
use crate::input::entries;
use crate::linalg::{front, packed_len};
use crate::model::Noise;
use crate::scalar::Real;
use core::fmt::{self, Display, Formatter};
use nalgebra::SVector;

/// The Rust source of a `pub static` that holds a frozen model. It is written by [`Display`].
///
/// It names everything by its full path from `picogp`, and its numbers read back exactly.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    model: &'a dyn Item,
    name: &'a str,
}

impl<'a> Source<'a> {
    pub(super) fn new(model: &'a dyn Item, name: &'a str) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let is_valid =
            name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(is_allowed);
        ensure(is_valid, Error::InvalidName).map(|()| Self { model, name })
    }
}

impl Display for Source<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "/// A model frozen by picogp.")?;
        writeln!(f, "#[rustfmt::skip]")?;
        writeln!(
            f,
            "#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]"
        )?;
        write!(f, "pub static {}: ", self.name)?;
        self.model.write(&mut Writer { f })?;
        writeln!(f, ");")
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A frozen model, as its source needs it.
pub(super) trait Item {
    /// Writes the [type and constructor](Writer::start), and then each of the constructor's arguments.
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result;
}

/// Writes the call of a `v1` constructor.
pub(super) struct Writer<'a, 'b> {
    f: &'a mut Formatter<'b>,
}

impl Writer<'_, '_> {
    /// Writes the model's type and opens the call. The `parameter` is what the type takes before the size, such as its
    /// process or feature map.
    pub fn start(
        &mut self,
        kind: &str,
        parameter: impl Display,
        size: usize,
        outputs: usize,
    ) -> fmt::Result {
        writeln!(self.f, "picogp::frozen::{kind}<\n    {parameter},\n    {size},")?;
        match outputs {
            1 => writeln!(self.f, "> = picogp::frozen::{kind}::v1("),
            _ => writeln!(self.f, "    {outputs},\n> = picogp::frozen::{kind}::v1_outputs("),
        }
    }

    pub fn value(&mut self, value: &impl Export) -> fmt::Result {
        writeln!(self.f, "    {},", value_of(value))
    }

    pub fn literal(&mut self, label: &str, value: impl fmt::Debug) -> fmt::Result {
        writeln!(self.f, "    // {label}.\n    {value:?},")
    }

    pub fn noise<T: Real>(&mut self, noise: Noise<T>) -> fmt::Result {
        writeln!(self.f, "    picogp::Noise::variance({:?}),", noise.to_variance())
    }

    pub fn points<T: Real, const D: usize>(&mut self, points: &[SVector<T, D>]) -> fmt::Result {
        self.rows("Points", points.iter().map(entries))
    }

    /// Writes the first `len` statements: each output's targets, and the factor that they share.
    pub fn weights<T: Real, const F: usize, const R: usize>(
        &mut self,
        weights: &WeightBelief<T, F, R>,
        len: usize,
    ) -> fmt::Result {
        self.per_output("The targets of the weights' posterior", front(&weights.targets, len))?;
        self.scalars("The factor of its precision", front(&weights.factor, packed_len(len)))
    }

    /// Writes a number for each row or, for several outputs, an array for each row.
    pub fn per_output<T: Real, const R: usize>(
        &mut self,
        label: &str,
        rows: &[[T; R]],
    ) -> fmt::Result {
        match R {
            1 => self.scalars(label, rows.as_flattened()),
            _ => self.rows(format_args!("{label}, for each output"), rows),
        }
    }

    fn rows(
        &mut self,
        label: impl Display,
        rows: impl IntoIterator<Item: fmt::Debug>,
    ) -> fmt::Result {
        writeln!(self.f, "    // {label}.\n    &[")?;
        rows.into_iter().try_for_each(|row| writeln!(self.f, "        {row:?},"))?;
        writeln!(self.f, "    ],")
    }

    pub fn scalars<V: fmt::Debug>(
        &mut self,
        label: &str,
        values: impl IntoIterator<Item = V>,
    ) -> fmt::Result {
        write!(self.f, "    // {label}.\n    &[")?;
        for (index, value) in values.into_iter().enumerate() {
            let gap = if index % 5 == 0 { "\n        " } else { " " };
            write!(self.f, "{gap}{value:?},")?;
        }
        writeln!(self.f)?;
        writeln!(self.f, "    ],")
    }
}

/// Gives a frozen model its `source` method.
macro_rules! source_method {
    () => {
        /// Returns Rust source for a `static` of this name that holds the model, in its own scalar type.
        ///
        /// # Errors
        /// [`InvalidName`](crate::Error::InvalidName).
        pub fn source<'a>(&'a self, name: &'a str) -> $crate::Result<$crate::frozen::Source<'a>> {
            $crate::frozen::Source::new(self, name)
        }
    };
}
pub(super) use source_method;
