//! The unit that learns.

use super::{CONSTANT, FUNCTION, File, MODEL, code_span, list};
use crate::export::unit::{Modes, Term};

impl File<'_> {
    pub(super) fn unit(&self, modes: &Modes) -> String {
        let (model, scalar) = (self.first(), self.scalar);
        let columns =
            Vec::from_iter(model.inputs.iter().chain([&model.target]).map(|column| &column.name));
        let term = |Term { mode, power_of_the_mean, powers, factor }: &Term| {
            format!(
                "        ({mode}, {power_of_the_mean}, {powers:?}, {}),\n",
                scalar.literal(*factor)
            )
        };
        let terms = String::from_iter(modes.terms.iter().map(term));
        let rest =
            modes.fleet_rest.map_or("None".into(), |it| format!("Some({})", scalar.literal(it)));
        let (target, inputs) = (code_span(&model.target.name), model.inputs.len());
        let (scaling, usual, changes) = (
            self.scaling(&modes.target),
            modes.usual,
            list([modes.changes, modes.bends].map(|it| scalar.array(&it))),
        );
        format!(
            "\
/// One device's own calibration of {target}, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
pub type Unit = picogp::Unit<{scalar}, {inputs}>;

/// A unit as it leaves the factory. It has the mean of [`predict`], and expects to differ from that.
{FUNCTION}
pub const fn unit() -> Unit {{
    Unit::new(&PICOGP_UNIT_PRIOR)
}}

{CONSTANT}
static PICOGP_UNIT_PRIOR: picogp::UnitPrior<{scalar}, {inputs}> = picogp::UnitPrior::v1(
    (predict, predict_mean),
    (*{MODEL}.inputs(), {scaling}),
    &{columns:?},
    // Each term's mode, its power of the mean, its powers of the inputs, and its factor.
    (&[
{terms}    ], {usual}),
    {rest},
    {changes},
);
"
        )
    }
}
