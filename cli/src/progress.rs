//! A progress bar, which appears only on a terminal and leaves nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use picogp_fit::Progress;

/// A callback that draws the bar until it is dropped.
pub fn bar() -> impl FnMut(Progress) {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {elapsed}")
        .expect("the template is well formed");
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    move |progress| {
        bar.set_message(progress.stage.to_string());
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    }
}
