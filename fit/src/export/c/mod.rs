//! The exported header: C99 that stands alone.
//!
//! It is put together from the templates in `templates/` and from lines that depend on the model. In both, `$_` stands
//! for the start of a name and `$^` for that of a macro, `$real` for the scalar type, and `$f` for the suffix of its
//! literals and functions.

mod compact;
mod header;
mod interface;
mod inverse;
mod kernel;
mod record;
mod tracker;
mod unit;
mod units;
mod weighted;

use super::shape::Shape;
use super::{ExportOptions, Extras, Part, groups, models};
use crate::error::Result;
use header::Header;
pub use header::identifier;
pub use tracker::{tracker_saved_size, write_tracker};
pub use unit::{KEPT_READINGS, saved_size};

/// Outputs that one function evaluates together: all of them if they share a factor, and otherwise one.
struct Group<'a> {
    parts: &'a [Part],
    /// The index of its first output.
    first: usize,
    /// The suffix that keeps this group's names distinct from another group's.
    suffix: String,
}

impl Group<'_> {
    /// Returns the signature of the group's function. That function works in scaled units, and skips the variance if it
    /// is given a null pointer.
    fn signature(&self, options: &ExportOptions) -> String {
        let (inputs, outputs) = (self.parts[0].model.inputs.len(), self.parts.len());
        let variance = if options.mean_only { "" } else { ", $real *variance" };
        format!(
            "static inline void $_evaluate{}(const $real x[{inputs}], $real means[{outputs}]{variance})",
            self.suffix
        )
    }
}

pub fn write<'a>(
    parts: &'a [Part],
    Extras { modes, integers }: &Extras,
    options: &ExportOptions,
    name: &str,
) -> Result<String> {
    let group = |(index, (suffix, parts)): (usize, (_, &'a [Part]))| Group {
        parts,
        first: index * parts.len(),
        suffix,
    };
    let groups: Vec<_> = groups(parts).enumerate().map(group).collect();

    let mut header = Header::new(name, options);
    for group in &groups {
        match &group.parts[0].shape {
            Shape::Weighted(numbers) => weighted::write(&mut header, group, numbers)?,
            Shape::Table(table) => compact::write_table(&mut header, group, table),
            Shape::Fixed(fixed) => compact::write_fixed(&mut header, group, fixed),
        }
    }
    interface::write(&mut header, parts, &groups);
    if let Some(modes) = modes {
        unit::write(&mut header, &parts[0].model, modes);
    }
    if let Some(curve) = integers {
        compact::write_integers(&mut header, &parts[0].model.target.name, curve);
    }
    if let Some(input) = options.inverse {
        inverse::write(&mut header, &parts[0].model, input);
    }
    interface::write_self_test(&mut header, parts);
    Ok(header.finish(&models(parts)))
}
