//! Tables: the tolerance between the points that were checked, monotony, and the edges.

use crate::common::*;
use picogp::Error;
use picogp::frozen::Table;
use picogp::prelude::*;
use proptest::prelude::*;

fn curve(mean: impl Fn(f64) -> f64) -> impl Fn([f64; 1]) -> picogp::Result<Prediction<f64>> {
    move |[x]| Ok(Prediction::from_parts(mean(x), 0.0, 0.0))
}

/// Builds a table of eight random readings, and tries it and its fixed point at random queries.
fn holds_its_tolerance<const D: usize>(
    kernel: impl Kernel<Scalar = f64, Input = SVector<f64, D>>,
    seed: u64,
    tolerance: f64,
) {
    let (mut random, mut gp) =
        (Random::new(seed), Gp::<_, 8>::new(kernel.with_mean(50.0), Noise::std_dev(0.2)));
    for _ in 0..8 {
        gp.observe([(); D].map(|()| random.uniform(-2.0, 3.0)), 50.0 + random.normal()).unwrap();
    }
    let (mut floats, mut integers) = (vec![[0.0_f32; 2]; 8000], vec![[0; 2]; 8000]);
    let table =
        Table::build(&mut floats, [(); D].map(|()| -2.0..=3.0), tolerance, |x| gp.try_predict(x))
            .unwrap();
    let fixed = table.to_fixed(&mut integers).unwrap();
    for _ in 0..2000 {
        let x = [(); D].map(|()| random.uniform(-2.0, 3.0) as f32);
        let (actual, expected) = (table.predict(x), gp.predict(x.map(f64::from)));
        let off = (f64::from(actual.std_dev()) - expected.std_dev()).abs();
        assert!((f64::from(actual.mean) - expected.mean).abs() <= tolerance, "{x:?}");
        assert!(off <= tolerance.min(0.1 * expected.std_dev().max(tolerance)), "{x:?}");
        assert_eq!((actual.noise_variance, table.predict_mean(x)), (0.04, actual.mean));
        assert_all_close(
            &[fixed.predict(x).mean, fixed.predict(x).variance],
            &[actual.mean, actual.variance],
            1e-6,
        );
    }
}

#[test]
fn a_table_holds_its_tolerance_everywhere() {
    for_all(6, (any::<u64>(), -3.5..-1.0), |(seed, digits)| {
        let tolerance = 10_f64.powf(digits);
        holds_its_tolerance::<1>(kernel::SquaredExponential::new(0.7), seed, tolerance);
        holds_its_tolerance::<1>(kernel::Matern32::new(1.0), seed, tolerance);
        // It has a kink at each reading.
        holds_its_tolerance::<1>(kernel::Matern12::new(3.0), seed, 10.0 * tolerance);
    });
    holds_its_tolerance(kernel::SquaredExponential::per_input([1.5, 8.0]), 1, 0.001);
    holds_its_tolerance::<2>(kernel::Matern52::new(2.0), 2, 0.02);
}

#[test]
fn a_cubic_in_each_input_needs_only_the_first_grid() {
    let cubic = |[x, y]: [f64; 2]| (x * x * x - 2.0 * x) * (y * y * y - y * y) + 3.0;
    let mut buffer = [[0.0_f64]; 49];
    let table = Table::build(&mut buffer, [-1.0..=2.0, -1.0..=1.5], 1e-12, |x| {
        Ok(Prediction::from_parts(cubic(x), 0.0, 0.0))
    });
    assert_close(table.unwrap().predict_mean([0.3, 1.1]), cubic([0.3, 1.1]), 1e-13);
}

#[test]
fn an_input_that_matters_less_gets_fewer_segments() {
    let wave = |[x, y]: [f64; 2]| Ok(Prediction::from_parts(y + (5.0 * x).sin(), 0.0, 0.0));
    let mut buffer = [[0.0_f32]; 1000];
    let ([(_, rough), (_, straight)], ..) =
        Table::build(&mut buffer, [0.0..=4.0, 0.0..=4.0], 1e-3, wave).unwrap().v1_numbers();
    assert!(rough > 40 && straight == 4, "{rough} and {straight}");
}

#[test]
fn a_monotone_curve_stays_monotone() {
    // Each would make an ordinary spline overshoot.
    let curves: [fn(f64) -> f64; 3] =
        [|x| (20.0 * (x - 0.4)).tanh(), |x| -x.max(0.5), |x| x.powi(6)];
    for (mean, sign) in curves.into_iter().zip([1.0, -1.0, 1.0]) {
        let mut buffer = [[0.0_f64]; 64];
        let table = Table::build(&mut buffer, [0.0..=1.0], 0.2, curve(mean)).unwrap();
        let values: Vec<_> =
            (0..=1000).map(|step| sign * table.predict_mean(f64::from(step) / 1000.0)).collect();
        assert!(values.is_sorted_by(|a, b| *a <= b + 1e-15));
    }
    let steps = |[x, y]: [f64; 2]| Ok(Prediction::from_parts((20.0 * (x - y)).tanh(), 0.0, 0.0));
    let mut buffer = vec![[0.0_f64]; 2000];
    let table = Table::build(&mut buffer, [0.0..=1.0, 0.0..=1.0], 0.2, steps).unwrap();
    for_all(2000, (0.0..0.99, 0.0..0.99), |(x, y)| {
        let here = table.predict_mean([x, y]);
        assert!(
            table.predict_mean([x + 0.01, y]) >= here - 1e-15
                && table.predict_mean([x, y + 0.01]) <= here + 1e-15
        );
    });
}

#[test]
fn the_ends_are_inside_and_all_beyond_is_refused() {
    for_all(64, (-1e3..1e3_f32, 1e-1..1e3_f32), |(low, width)| {
        let (mut floats, mut integers, high) = ([[0.0_f32; 2]; 7], [[0; 2]; 7], low + width);
        let table =
            Table::build(&mut floats, [low.into()..=high.into()], 0.01, curve(|x| x)).unwrap();
        let fixed = table.to_fixed(&mut integers).unwrap();
        for x in [low, high] {
            assert_all_close(&[table.predict_mean(x), fixed.predict_mean(x)], &[x, x], 1e-3);
        }
        for x in [low.next_down(), high + 0.01 * width, f32::MAX, f32::MIN] {
            assert_eq!([table.try_predict(x), fixed.try_predict(x)], [Err(Error::OutsideTable); 2]);
            assert!(table.predict_mean(x).is_nan());
        }
        for x in [f32::NAN, -f32::NAN, f32::INFINITY] {
            assert_eq!(
                [table.try_predict(x), fixed.try_predict(x)],
                [Err(Error::NonFiniteInput); 2]
            );
        }
    });
    let mut buffer = [[0.0_f32; 2]; 7];
    let table = Table::build(&mut buffer, [0.0..=1.0], 0.01, curve(|x| 2.0 * x + 1.0)).unwrap();
    assert_close(table.predict_mean(-0.0), 1.0, 1e-6);
    assert_close(table.invert(2.5, 0.0..=1.0, |x| x).unwrap().value, 0.75, 1e-5);
}

#[test]
fn what_cannot_be_built_is_refused_by_its_cause() {
    let build = |room: usize, end: f64, tolerance: f64, size: f64| {
        Table::build(
            &mut vec![[0.0_f32; 2]; room],
            [0.0..=end],
            tolerance,
            curve(|x| size * x.sin()),
        )
        .err()
    };
    assert_eq!(build(100, 6.0, 1e-3, 1.0), None);
    assert_eq!(
        [build(6, 6.0, 1e3, 1.0), build(12, 6.0, 1e-3, 1.0), build(500, 6.0, 1e-9, 1.0)],
        [Some(Error::TableTooSmall); 3]
    );
    assert_eq!(
        [0.0, -1.0, f64::NAN].map(|bad| build(100, 6.0, bad, 1.0)),
        [Some(Error::InvalidTolerance); 3]
    );
    assert_eq!(
        [0.0, -1.0, f64::NAN, 1e300].map(|bad| build(100, bad, 0.1, 1.0)),
        [Some(Error::InvalidRange); 4]
    );
    assert_eq!([1e38, f64::NAN].map(|bad| build(100, 6.0, 0.1, bad)), [Some(Error::Overflow); 2]);
}

#[test]
fn a_narrow_bump_is_found_anywhere_in_the_range() {
    for place in [101.0, 104.0, 109.0] {
        let bump = |x: f64| (-25.0 * (x - place).powi(2)).exp();
        let mut buffer = [[0.0_f64]; 300];
        let table = Table::build(&mut buffer, [100.0..=110.0], 0.01, curve(bump)).unwrap();
        assert_close(table.predict_mean(place), 1.0, 0.01);
    }
}

#[test]
fn a_tight_buffer_is_used_to_its_last_node() {
    let nodes = |room: usize| {
        let mut buffer = vec![[0.0_f64]; room];
        let table = Table::build(&mut buffer, [0.0..=20.0], 1e-4, curve(f64::sin)).unwrap();
        table.v1_numbers().1.len()
    };
    let with_room_to_spare = nodes(1000);
    assert_eq!(nodes(with_room_to_spare - 1), with_room_to_spare - 1);
}
