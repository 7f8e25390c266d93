//! A table as Rust source.

use super::{Entry, Table};
use crate::frozen::source::{Item, Writer, source_method};
use core::fmt;

impl<V: Entry, const D: usize, const Q: usize> Table<'_, V, D, Q> {
    source_method!();
}

impl<V: Entry, const D: usize, const Q: usize> Item for Table<'_, V, D, Q> {
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("Table", format_args!("'static, {}, {D}", V::TYPE), Q, 1)?;
        let (axes, nodes, units, noise) = self.v1_numbers();
        to.literal("The range and the segments of each input", axes)?;
        to.scalars("Nodes", nodes)?;
        to.literal("Units", units)?;
        to.noise(noise)
    }
}
