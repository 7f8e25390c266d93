//! A model that goes on learning on the device, in the sensor's own units.

use super::{UNFORMATTED, Writer, code_span};
use crate::error::Result;
use crate::export::arithmetic::Code;
use crate::export::indented;
use picogp::frozen::Export;
use picogp::unit::KEPT_READINGS;
use std::fmt;

impl Writer<'_> {
    pub(super) fn learnable(&self) -> Result<String> {
        let (inputs, scalar, live) = (self.inputs_type(), self.scalar, self.live_type()?);
        let (target, observe) = (code_span(&self.model.target.name), indented(&self.observe()));
        let predict = indented(
            &self.raw_prediction("picogp::Predict::predict(&self.0.scaled, scale_inputs(inputs))"),
        );
        let predict_mean = indented(
            &self.raw_mean("picogp::Predict::predict_mean(&self.0.scaled, scale_inputs(inputs))"),
        );
        let inverse = self
            .options
            .inverse
            .map_or(String::new(), |input| format!("\n{}", indented(&self.inverse(input, true))));
        let start = match self.model.units {
            Some(_) => "A new unit of the fleet, before any reading of its own",
            None => "The fitted model, ready for more readings",
        };
        let columns = self.model.inputs.iter().chain([&self.model.target]);
        let columns: Vec<&str> = columns.map(|column| column.name.as_str()).collect();
        let (input_count, checksum) = (self.model.inputs.len(), self.model.checksum());
        Ok(format!(
            "\
/// {start}. It predicts as [`predict`] does.
#[allow(dead_code)]
#[must_use]
pub const fn unit() -> Unit {{
    Unit(picogp::unit::Learner::new(SCALED_MODEL.thaw()))
}}

/// A model of {target} that learns. Its inputs are those of [`predict`], and all is in raw units.
///
/// It has `picogp::Migrate`, which takes its newest {KEPT_READINGS} readings into a later fit of the same columns.
#[allow(dead_code)]
#[derive(Clone, Debug)]
pub struct Unit(picogp::unit::Learner<ScaledUnit>);

{UNFORMATTED}
type ScaledUnit = {live};

#[allow(dead_code, clippy::missing_errors_doc)]
{UNFORMATTED}
impl Unit {{
    /// The number of bytes that [`save`](Self::save) writes.
    pub const SAVED_SIZE: usize = <Self as picogp::unit::Unit>::SAVED_SIZE;

    /// Learns a reading. One that is not finite, or outside the domain of its transform, is an error and
    /// changes nothing.
    pub fn observe(&mut self, inputs: {inputs}, target: {scalar}) -> picogp::Result<()> {{
{observe}    }}

    /// As [`predict`], with what this unit has learnt.
    #[must_use]
    pub fn predict(&self, inputs: {inputs}) -> picogp::Prediction<{scalar}> {{
{predict}    }}

    /// As [`predict_mean`], with what this unit has learnt.
    #[must_use]
    pub fn predict_mean(&self, inputs: {inputs}) -> {scalar} {{
{predict_mean}    }}
{inverse}{SAVING}}}

{UNFORMATTED}
impl picogp::unit::Unit for Unit {{
    type Scaled = ScaledUnit;
    const COLUMNS: &'static [&'static str] = &{columns:?};
    const FIT: u32 = 0x{checksum};

    fn fresh() -> Self {{
        unit()
    }}

    fn learner(&self) -> &picogp::unit::Learner<ScaledUnit> {{
        &self.0
    }}

    fn learner_mut(&mut self) -> &mut picogp::unit::Learner<ScaledUnit> {{
        &mut self.0
    }}

    fn learn(&mut self, inputs: picogp::nalgebra::SVector<{scalar}, {input_count}>, target: {scalar}) -> picogp::Result<()> {{
        self.observe(inputs.into(), target)
    }}
}}
"
        ))
    }

    /// The statements of `observe`.
    fn observe(&self) -> String {
        let transform = self
            .model
            .target
            .transform
            .map(|transform| format!("picogp::Transform::{transform:?}"));
        let transformed =
            transform.as_ref().map_or("target".into(), |name| format!("{name}.apply(target)"));
        let (scaled, variance_factor) =
            (self.names.to_model(Code::atom(&transformed)), self.names.variance_factor());
        let ending = match transform.filter(|_| self.model.raw_noise.is_some()) {
            // The noise is constant in raw units, so the transform squeezes it. A root at zero has no stretch.
            Some(transform) => format!(
                "let stretch = {transform}.stretch(target);
    let variance = NOISE_VARIANCE / (stretch * ({variance_factor}) * stretch);
    let noise = picogp::Noise::variance(variance.min(1.0 / {}::EPSILON));
    picogp::Model::observe_with_noise(model, scale_inputs(inputs), scaled, noise)",
                self.scalar
            ),
            None => "picogp::Model::observe(model, scale_inputs(inputs), scaled)".into(),
        };
        format!(
            "    let (model, (center, scale)) = (&mut self.0.scaled, TARGET_SCALING);
    let scaled = {scaled};
    {ending}?;
    self.0.keep(inputs.into(), target);
    Ok(())
"
        )
    }

    fn live_type(&self) -> Result<String> {
        Ok(match (self.model.kernel_and_points(), self.model.basis_and_weights()?) {
            (Some((kernel, points)), _) => {
                let kernel = self.type_of(&kernel.to_expression(self.model.inputs.len())?)?;
                format!("picogp::SparseGp<{kernel}, {}>", points.len())
            }
            (None, Some((basis, _))) => {
                format!("picogp::LinearModel<{}, {}>", self.type_of(&basis.terms())?, basis.len)
            }
            (None, None) => unreachable!("a model has a kernel or a basis"),
        })
    }

    /// In the exported scalar.
    fn type_of(&self, prior: &impl Export<Single: Export>) -> Result<String> {
        fn text(prior: &impl Export) -> String {
            fmt::from_fn(|f| prior.write_type(f)).to_string()
        }
        Ok(if self.options.f64 { text(prior) } else { text(&prior.to_f32()?) })
    }
}

const SAVING: &str = "
    /// As `picogp::Persist::save`.
    pub fn save(&self, buffer: &mut [u8]) -> picogp::Result<usize> {
        picogp::unit::Unit::save(self, buffer)
    }

    /// As `picogp::Persist::restore`.
    pub fn restore(&mut self, bytes: &[u8]) -> picogp::Result<()> {
        picogp::unit::Unit::restore(self, bytes)
    }

    /// As `picogp::Persist::save_next`.
    pub fn save_next(&self, slots: [&[u8]; 2], buffer: &mut [u8]) -> picogp::Result<usize> {
        picogp::unit::Unit::save_next(self, slots, buffer)
    }

    /// As `picogp::Persist::restore_newest`.
    pub fn restore_newest(&mut self, slots: [&[u8]; 2]) -> picogp::Result<()> {
        picogp::unit::Unit::restore_newest(self, slots)
    }
";
