//! A table as Rust source.

use super::{Entry, Table};
use crate::frozen::source::{Arguments, Item, TypeName, source_method};
use core::fmt;

impl<V: Entry, const D: usize, const Q: usize> Table<'_, V, D, Q> {
    source_method!();
}

impl<V: Entry, const D: usize, const Q: usize> Item for Table<'_, V, D, Q> {
    fn type_name(&self) -> TypeName {
        TypeName { kind: "Table", size: Q, outputs: 1 }
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'static, {}, {D}", V::TYPE)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        let (axes, nodes, units, noise) = self.v1_numbers();
        arguments.literal("The range and the segments of each input", axes)?;
        arguments.scalars("Nodes", nodes)?;
        arguments.literal("Units", units)?;
        arguments.noise(noise)
    }
}
