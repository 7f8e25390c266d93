//! Small data sets, and fits of them.

use picogp_fit::{Fit, Method, Options, Series};

/// A sine at `rows` inputs from 0 to 10, with a little noise that has no pattern.
pub fn sine(rows: usize) -> [Vec<f64>; 2] {
    let x: Vec<_> = (0..rows).map(|row| 10.0 * row as f64 / rows as f64).collect();
    let y = x.iter().map(|x| x.sin() + 0.05 * (1e3 * x * x).sin()).collect();
    [x, y]
}

pub fn try_fit([x, y]: &[Vec<f64>; 2], options: &Options) -> picogp_fit::Result<Fit> {
    let (x, y) = (Series::new("x", x), Series::new("y", y));
    picogp_fit::fit(&[x], &[y], options, &mut |_| {})
}

pub fn with_method(method: Method) -> Options<'static> {
    let mut options = Options::default();
    options.method = method;
    options
}

pub fn with_kernel(formula: &str, points: usize) -> Options<'static> {
    let mut options = with_method(Method::Kernel(formula.parse().unwrap()));
    options.points = points;
    options
}
