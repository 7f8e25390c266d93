//! One slow sweep of many rows, in which even a tiny misfit stands far out of the noise.

use super::case::{Case, Dice, levels};
use super::{fit, score};
use picogp_fit::Options;
use picogp_fit::text::Wording;

const NOISE: f64 = 0.05;
const LIMITS: [f64; 2] = [15.0, 85.5];

fn sweep(dice: &mut Dice, rows: usize, curve: impl Fn(f64) -> f64) -> Case {
    Case::read(dice, &levels(0.0, 100.0, rows, 1), |x| [x, curve(x)], |_| NOISE)
}

#[test]
fn corners_and_steps_are_not_taken_for_cycles_or_for_a_drift() {
    let saturating: fn(&mut Dice) -> Case =
        |dice| sweep(dice, 2000, |x| x.clamp(LIMITS[0], LIMITS[1]));
    let stepping = |dice: &mut Dice| sweep(dice, 2000, |x| if x > 37.0 { x + 0.5 } else { x });
    for make in [saturating, stepping] {
        let score = score(make, &Options::default(), 3);
        assert!(score.error < 0.5 && score.width < 1.3 && score.coverage > 0.92, "{score:?}");
    }
}

#[test]
fn two_long_rails_are_left_out_whole_and_reported_in_a_line_each() {
    struct Plain;
    impl Wording for Plain {}

    let mut case = sweep(&mut Dice::new(0), 20_000, |x| x);
    case.columns[1].iter_mut().for_each(|it| *it = it.clamp(LIMITS[0], LIMITS[1]));
    let fitted = fit(&case, &Options::default());
    let at_a_rail = (0..20_000).filter(|&row| LIMITS.contains(&case.columns[1][row]));
    assert!(fitted.reports[0].bad_rows.iter().map(|bad| bad.row).eq(at_a_rail));
    let middle = fitted.model.outputs()[0].predictor().unwrap().predict(&[50.0]);
    assert!((0.9..1.5).contains(&(middle.observed_std_dev / NOISE)), "{middle:?}");
    let report = fitted.report(&Plain);
    assert_eq!(report.iter().filter(|line| line.1.contains("is stuck at")).count(), 2);
}
