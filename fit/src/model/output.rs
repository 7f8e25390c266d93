//! A fitted model as its user sees it: an output for each target.

use super::{Column, Description};

/// A fitted model, from [`fit`](crate::fit) or [`from_text`](Self::from_text).
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Vec<Output>);

/// The part of a [`Model`] that predicts one target.
#[derive(Clone, Debug)]
pub struct Output(pub(crate) Description);

impl Model {
    /// The inputs, in the order that predictions take them, with the first output's transforms.
    pub fn inputs(&self) -> &[Column] {
        self.0[0].inputs()
    }

    /// Returns an output for each target, in order. There is at least one.
    pub fn outputs(&self) -> &[Output] {
        &self.0
    }

    pub(crate) fn descriptions(&self) -> Vec<&Description> {
        self.0.iter().map(|output| &output.0).collect()
    }

    /// Returns the texts that stood for a missing value in the fitted table, so that other tables can be read alike.
    pub fn missing_markers(&self) -> &[String] {
        &self.0[0].0.missing
    }

    /// Sets the [`missing_markers`](Self::missing_markers), which the model's file keeps.
    #[cfg(feature = "table")]
    pub(crate) fn set_missing_markers(&mut self, markers: &[String]) {
        self.0.iter_mut().for_each(|output| output.0.missing = markers.into());
    }
}

impl From<Output> for Model {
    fn from(output: Output) -> Self {
        Self(vec![output])
    }
}

impl Output {
    /// The inputs, in the order that predictions take them.
    pub fn inputs(&self) -> &[Column] {
        &self.0.inputs
    }

    /// Returns the column that this output predicts.
    pub fn target(&self) -> &Column {
        &self.0.target
    }

    /// Returns the number of rows that this output has learnt.
    pub fn rows(&self) -> usize {
        self.0.rows
    }

    /// The standard deviation of a reading's noise; if it varies, a typical one.
    pub fn noise_std_dev(&self) -> f64 {
        self.0.noise_std_dev()
    }

    /// Describes the model's kind and size in words.
    pub fn summary(&self) -> String {
        self.0.summary()
    }
}
