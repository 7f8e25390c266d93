//! A model as source that firmware compiles.

mod arithmetic;
mod precision;
mod rust;

pub use precision::Difference;

use crate::error::Result;
use crate::model::{Description, Form, Frozen, Model};
use crate::notice::Notice;
use picogp::frozen::Source;
use picogp::kernel::Hyperparameters;

/// The name of the library's model within the source.
const STATIC_NAME: &str = "SCALED_MODEL";

/// What to export. The default is the whole model in `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Leave out the error bars, for a much smaller and faster model.
    pub mean_only: bool,
    /// Compute in `f64`.
    pub double: bool,
    /// Hold each input to the range that was fitted.
    pub clamp: bool,
}

impl ExportOptions {
    fn form(&self) -> Form {
        Form { single: !self.double, mean_only: self.mean_only }
    }
}

/// Exported source, and what is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The text of a Rust file.
    pub source: String,
    /// The size of its numbers, without the code that reads them.
    pub flash_bytes: usize,
    /// How far its answers are from the fit's, if it is in `f32`.
    pub difference: Option<Difference>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Model {
    /// Writes the model as source, and in `f32` compares that with the fit all over the inputs' ranges.
    ///
    /// # Errors
    /// [`Error::OutOfScalarRange`](crate::Error::OutOfScalarRange),
    /// [`Error::NeedsF64`](crate::Error::NeedsF64), and those of [`predictor`](Self::predictor).
    pub fn export(&self, options: &ExportOptions) -> Result<Export> {
        let form = options.form();
        precision::check_ranges(&self.0, form)?;
        let (model, frozen, difference, notices) = if form.single {
            let narrowed = precision::narrow(&self.0, form)?;
            (narrowed.model, narrowed.frozen, Some(narrowed.difference), narrowed.notices)
        } else {
            (self.0.clone(), self.0.to_frozen(form)?, None, Vec::new())
        };
        let source = rust::write(&model, &*frozen, options)?;
        Ok(Export { source, flash_bytes: model.flash_bytes(form)?, difference, notices })
    }

    /// The size of the exported numbers, without the code that reads them.
    ///
    /// # Errors
    /// Those of [`predictor`](Self::predictor).
    pub fn flash_bytes(&self, options: &ExportOptions) -> Result<usize> {
        self.0.flash_bytes(options.form())
    }
}

impl Description {
    /// The library's source for a form of this model, without the padding.
    fn item<'a>(&self, frozen: &'a dyn Frozen) -> Result<Source<'a>> {
        let source = frozen.source(STATIC_NAME)?.truncate_inputs(self.inputs.len());
        Ok(source.truncate_features(self.basis_and_weights()?.map_or(0, |(basis, _)| basis.len)))
    }

    pub(crate) fn flash_bytes(&self, form: Form) -> Result<usize> {
        /// A kernel may keep a number that it derives from a parameter beside it.
        const SCALARS_FOR_A_PARAMETER: usize = 2;
        /// A centre and a scale.
        const SCALARS_FOR_A_COLUMN: usize = 2;

        let inputs = self.inputs.len();
        let parameters = match self.kernel_and_points() {
            Some((kernel, _)) => kernel.to_expression(inputs)?.parameter_count(),
            None => 0,
        };
        // The count is the same in either scalar, and `f32` may not hold the model.
        let frozen = self.to_frozen(Form { single: false, ..form })?;
        let scalars = self.item(&*frozen)?.scalar_count()
            + SCALARS_FOR_A_PARAMETER * parameters
            + self.basis_and_weights()?.map_or(0, |(basis, _)| basis.knot_count())
            + SCALARS_FOR_A_COLUMN * (inputs + 1);
        Ok(scalars * if form.single { size_of::<f32>() } else { size_of::<f64>() })
    }
}
