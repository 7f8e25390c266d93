//! Writes the Rust for a unit, which learns one device's own calibration.

use super::{CONSTANT, FUNCTION, File, MODEL, code_span, list};
use crate::error::Result;
use crate::export::indented;
use crate::export::unit::{Modes, Term};

impl File<'_> {
    pub(super) fn unit(&self, modes: &Modes) -> Result<String> {
        let (model, scalar) = (self.first(), self.scalar);
        let columns = Vec::from_iter(model.columns().map(|column| &column.name));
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
            scalar.scaling(&modes.target),
            modes.usual,
            list([modes.changes, modes.bends].map(|it| scalar.array(&it))),
        );
        let (parameter, earlier) = match model.is_earlier {
            true => (", PicogpEarlierFit", self.earlier_fit()?),
            false => ("", String::new()),
        };
        Ok(format!(
            "\
/// One device's own calibration of {target}, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
pub type Unit = picogp::Unit<{scalar}, {inputs}{parameter}>;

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
{earlier}"
        ))
    }

    /// Writes the type that reads the records of version 1 or 2 that a unit saved under this fit.
    fn earlier_fit(&self) -> Result<String> {
        let (scalar, inputs) = (self.scalar, self.first().inputs.len());
        let model = self.first().with_weights(scalar.is_f64)?;
        let frozen = super::model::weighted(&[&model.numbers()?], scalar)?;
        let live = frozen.type_name.replace("frozen::FrozenLinear", "LinearModel");
        let live = live.replace("frozen::FrozenSparse", "SparseGp");
        let checksum = match model.kernel_and_points() {
            Some(_) => "None".into(),
            None => format!("Some(0x{})", model.checksum()),
        };
        Ok(format!(
            "
/// With this, a [`Unit`] also reads all that is in a record of version 1 or 2.
#[derive(Clone, Debug)]
pub struct PicogpEarlierFit;

{CONSTANT}
#[allow(clippy::type_complexity)]
impl picogp::EarlierFit<{scalar}, {inputs}> for PicogpEarlierFit {{
    const PAYLOAD_SIZE: usize = picogp::EarlierRecord::<{scalar}, {inputs}>::payload_size::<{live}>();

    fn recall(record: picogp::EarlierRecord<'_, {scalar}, {inputs}>) {{
        static FIT: {} =
{}        ;
        record.recall({MODEL}.around(FIT.thaw()), {checksum}, INPUT_RANGES);
    }}
}}
",
            frozen.type_name,
            indented(&indented(&indented(&frozen.value)))
        ))
    }
}
