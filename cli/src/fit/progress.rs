//! Progress bars, which appear only on a terminal and leave nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(task: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {elapsed}")
        .expect("the template is well formed");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}
