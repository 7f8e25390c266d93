//! Telling the caller how far a long job has come.

use std::fmt;

/// A part of a fit that may take long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Weighing the forms that the curve and its errors may have.
    Choosing,
    /// Searching for the hyperparameters of an exact model.
    Tuning,
    /// Searching for the points and hyperparameters of a sparse model.
    TuningSparse,
    /// A first pass over the rows, for the size of their residuals.
    FindingNoise,
    /// Learning every row.
    Training,
    /// Predicting each row from the others.
    Checking,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Choosing => "comparing models",
            Self::Tuning => "tuning",
            Self::TuningSparse => "tuning the sparse model",
            Self::FindingNoise => "finding the noise",
            Self::Training => "training",
            Self::Checking => "checking",
        })
    }
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done.
    pub stage: Stage,
    /// The steps that are done.
    pub done: usize,
    /// The most steps that the stage will take.
    pub total: usize,
}

/// The caller's callback.
pub(crate) type OnProgress<'a> = &'a mut dyn FnMut(Progress);

/// The most calls to the callback in one stage, so that a million rows do not make a million calls.
const MOST_CALLS: usize = 1000;

/// Counts the steps of one stage.
pub(crate) struct Meter<'a> {
    callback: OnProgress<'a>,
    progress: Progress,
}

impl<'a> Meter<'a> {
    pub fn start(callback: OnProgress<'a>, stage: Stage, total: usize) -> Self {
        let mut meter = Self { callback, progress: Progress { stage, done: 0, total } };
        meter.skip_to(0);
        meter
    }

    /// Advances by a share of what is left, for work whose length is not known.
    pub fn creep(&mut self) {
        /// A fit takes some hundreds of such steps.
        const SLOWNESS: usize = 100;
        self.skip_to(self.progress.done + (self.progress.total - self.progress.done) / SLOWNESS);
    }

    pub fn done(&self) -> usize {
        self.progress.done
    }

    pub fn step(&mut self) {
        self.progress.done += 1;
        if self.progress.done.is_multiple_of(self.progress.total / MOST_CALLS + 1) {
            self.skip_to(self.progress.done);
        }
    }

    pub fn skip_to(&mut self, done: usize) {
        self.progress.done = done.min(self.progress.total);
        (self.callback)(self.progress);
    }
}
