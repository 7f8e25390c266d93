//! Rust source for a frozen model.

use super::Export;
use crate::error::{Error, Result, ensure};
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
    limits: Limits,
    further_outputs: &'a [Source<'a>],
}

/// How much of each point and of a map's features is written.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub inputs: usize,
    pub features: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(model: &'a dyn Item, name: &'a str) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let is_valid =
            name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(is_allowed);
        ensure(is_valid, Error::InvalidName)?;
        let limits = Limits { inputs: usize::MAX, features: usize::MAX };
        Ok(Self { model, name, limits, further_outputs: &[] })
    }

    /// Writes the outputs of other models too, on this one's factor. It is for a number of outputs that is
    /// chosen at run time. The others must differ from this one only in the targets that they have learnt.
    #[must_use]
    pub fn with_outputs_of(self, others: &'a [Self]) -> Self {
        Self { further_outputs: others, ..self }
    }

    fn models(&self) -> impl Iterator<Item = &'a dyn Item> + Clone {
        core::iter::once(self.model).chain(self.further_outputs.iter().map(|other| other.model))
    }

    fn outputs(&self) -> usize {
        self.models().map(Item::outputs).sum()
    }

    /// Writes only the first `inputs` coordinates of each point. It is for a kernel that is chosen at
    /// run time, pads its inputs with zeros, and [exports](Export) itself without the padding.
    #[must_use]
    pub fn truncate_inputs(self, inputs: usize) -> Self {
        Self { limits: Limits { inputs, ..self.limits }, ..self }
    }

    /// Writes only the first `features` weights of a linear model, for a map that pads in the same way.
    #[must_use]
    pub fn truncate_features(self, features: usize) -> Self {
        Self { limits: Limits { features, ..self.limits }, ..self }
    }

    /// How many scalars the `static` holds beside its kernel or feature map, which is what it costs in
    /// flash. A count and the padding of a factor add up to a dozen more, whatever the size.
    pub fn scalar_count(&self) -> usize {
        let (_, size) = self.model.shape(self.limits);
        self.model.shared_scalars(self.limits) + size * self.outputs()
    }
}

impl Display for Source<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (kind, size) = self.model.shape(self.limits);
        writeln!(f, "/// A model frozen by picogp.")?;
        writeln!(f, "#[rustfmt::skip]")?;
        writeln!(
            f,
            "#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]"
        )?;
        write!(f, "pub static {}: picogp::frozen::{kind}<\n    ", self.name)?;
        self.model.write_parameter(self.limits, f)?;
        match self.outputs() {
            1 => writeln!(f, ",\n    {size},\n> = picogp::frozen::{kind}::v1(")?,
            outputs => writeln!(
                f,
                ",\n    {size},\n    {outputs},\n> = picogp::frozen::{kind}::v1_outputs("
            )?,
        }
        self.model.write_arguments(&mut Arguments { f, source: *self })?;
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
    /// The name of its type, and its size.
    fn shape(&self, limits: Limits) -> (&'static str, usize);

    /// How many scalars it has beside its outputs' own.
    fn shared_scalars(&self, limits: Limits) -> usize;

    fn outputs(&self) -> usize {
        1
    }

    /// One of an output's own numbers: a weight, or a target of the weights' posterior.
    fn own_number(&self, _row: usize, _output: usize) -> &dyn fmt::Debug {
        &0
    }

    /// What its type takes before the size, such as its process or feature map.
    fn write_parameter(&self, limits: Limits, f: &mut Formatter<'_>) -> fmt::Result;

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result;
}

/// Writes the arguments of a `v1` constructor.
pub(super) struct Arguments<'a, 'b> {
    f: &'a mut Formatter<'b>,
    source: Source<'a>,
}

impl Arguments<'_, '_> {
    pub fn value(&mut self, value: &impl Export) -> fmt::Result {
        writeln!(self.f, "    {},", fmt::from_fn(|f| value.write_value(f)))
    }

    pub fn literal(&mut self, label: &str, value: impl fmt::Debug) -> fmt::Result {
        writeln!(self.f, "    // {label}.\n    {value:?},")
    }

    /// The items for the inputs that are written.
    pub fn for_inputs<'i, X>(&self, items: &'i [X]) -> &'i [X] {
        front(items, self.source.limits.inputs)
    }

    pub fn noise<T: Real>(&mut self, noise: Noise<T>) -> fmt::Result {
        writeln!(self.f, "    picogp::Noise::variance({:?}),", noise.to_variance())
    }

    pub fn points<T: Real, const D: usize>(&mut self, points: &[SVector<T, D>]) -> fmt::Result {
        writeln!(self.f, "    // Points.\n    &[")?;
        for point in points {
            writeln!(self.f, "        {:?},", self.for_inputs(entries(point)))?;
        }
        writeln!(self.f, "    ],")
    }

    /// The outputs' own targets, and the factor that they share.
    pub fn weights<T: Real>(&mut self, factor: &[T]) -> fmt::Result {
        self.own_numbers("The targets of the weights' posterior")?;
        self.scalars("The factor of its precision", front(factor, packed_len(self.size())))
    }

    /// A number for each row, or for several outputs an array.
    pub fn own_numbers(&mut self, label: &str) -> fmt::Result {
        let (source, rows) = (self.source, 0..self.size());
        if source.outputs() == 1 {
            return self.scalars(label, rows.map(|row| source.model.own_number(row, 0)));
        }
        writeln!(self.f, "    // {label}, for each output.\n    &[")?;
        for row in rows {
            let numbers = source.models().flat_map(|model| {
                (0..model.outputs()).map(move |output| model.own_number(row, output))
            });
            let list = fmt::from_fn(|f| f.debug_list().entries(numbers.clone()).finish());
            writeln!(self.f, "        {list},")?;
        }
        writeln!(self.f, "    ],")
    }

    fn size(&self) -> usize {
        self.source.model.shape(self.source.limits).1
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
        /// Rust source for a `static` of this name that holds the model, in its own scalar type.
        ///
        /// # Errors
        /// [`InvalidName`](crate::Error::InvalidName).
        pub fn source<'a>(&'a self, name: &'a str) -> $crate::Result<$crate::frozen::Source<'a>> {
            $crate::frozen::Source::new(self, name)
        }
    };
}
pub(super) use source_method;
