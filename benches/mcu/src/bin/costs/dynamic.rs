//! Three dynamic models, at even and at uneven steps, and the same three as dense filters.

use crate::kalman::{Kalman, Matrix};
use crate::{MEASURED, NOISE, STEP, Tally, WARM_UP, in_both, in_time, report};
use board::println;
use core::array::from_fn;
use core::f64::consts::TAU;
use core::hint::black_box;
use libm::{cos, exp, sin, sqrt};
use picogp::features::{FeatureMap, Splines};
use picogp::{Timed, prelude::*};

const BUMPS: Splines<f32, 12> = Splines::new(-3.0..=3.0);
/// In ticks.
const LENGTHSCALE: u64 = 1000;
const PERIOD: f32 = 864.0;
const LIFE_OF_A_BUMP: f32 = 1e5;
/// Of the trend and of the walk, in one lengthscale.
const DRIFT: f32 = 0.1;
/// The filters agree within this many deviations of a reading, or one of them is wrong.
const TOLERANCE: f32 = 0.02;

pub fn report_all() {
    let slow = term::Trend::new(DRIFT, LENGTHSCALE)
        + term::Matern::new(kernel::Matern32::new(LENGTHSCALE as f32));
    let clock = DynamicGp::new(slow + term::Cycle::<_, 2>::new(PERIOD), NOISE);
    let curve = term::Weights::new(BUMPS, WeightPrior::variance(1.0));
    let gyro = DynamicGp::new(curve + term::RandomWalk::new(DRIFT, LENGTHSCALE), NOISE);
    let ageing = DynamicGp::new(curve.with_lengthscales([LIFE_OF_A_BUMP; 12]), NOISE);

    report("dynamic: trend + Matérn + cycle", 8, &mut clock.clone(), in_time(false));
    report("dynamic: splines + walk", 13, &mut gyro.clone(), in_both(false));
    report("dynamic: splines that drift", 12, &mut ageing.clone(), in_both(false));
    report("uneven: trend + Matérn + cycle", 8, &mut clock.clone(), in_time(true));
    report("uneven: splines + walk", 13, &mut gyro.clone(), in_both(true));
    report("uneven: splines that drift", 12, &mut ageing.clone(), in_both(true));

    let bumps = |x: Timed<f32>| -> [f32; 12] { BUMPS.features(&x.inputs).into() };
    race(
        "trend + Matérn + cycle",
        dense_clock(),
        |_| from_fn(|i| [1.0, 0.0][i % 2]),
        clock,
        in_time(false),
    );
    let walked = f64::from(DRIFT * DRIFT) * f64::from(STEP) / LENGTHSCALE as f64;
    let with_a_walk = |x| {
        let bumps = bumps(x);
        from_fn(|i| bumps.get(i).copied().unwrap_or(1.0))
    };
    race(
        "splines + walk",
        diagonal::<13>(|i| [1.0, if i == 12 { walked } else { 0.0 }]),
        with_a_walk,
        gyro,
        in_both(false),
    );
    let fade = exp(-f64::from(STEP) / f64::from(LIFE_OF_A_BUMP));
    race(
        "splines that drift",
        diagonal(|_| [fade, 1.0 - fade * fade]),
        bumps,
        ageing,
        in_both(false),
    );
}

/// Prints the costs of the `peer`, once its answers have been found to be the `model`'s.
#[inline(never)]
fn race<M: Model<Scalar = f32>, const S: usize>(
    name: &str,
    mut peer: Kalman<S>,
    loadings: impl Fn(M::Input) -> [f32; S] + Copy,
    mut model: M,
    mut next: impl FnMut() -> (M::Input, f32),
) {
    let (peer, [mut observe, mut predict]) =
        (black_box(&mut peer), [(); 2].map(|()| Tally::default()));
    for (index, (x, y)) in (0..WARM_UP + MEASURED as usize).map(|_| next()).enumerate() {
        if index >= WARM_UP {
            let asked = &*peer;
            let [mean, variance] =
                predict.count(move || asked.predict(&black_box(loadings(black_box(x)))));
            let (ours, taught) = (model.predict(x), &mut *peer);
            let gap = (mean - ours.mean).abs() + (libm::sqrtf(variance) - ours.std_dev()).abs();
            assert!(gap < TOLERANCE * ours.observed_std_dev(), "{name}: the filters disagree");
            observe.count(move || taught.observe(&black_box(loadings(black_box(x))), y));
        } else {
            peer.observe(&loadings(x), y);
        }
        assert!(model.observe(x, y).is_ok());
    }
    let (ram, means) = (size_of::<Kalman<S>>(), [observe.mean(), predict.mean()]);
    println!(
        "kalman: {name},{S},{},{},{ram},,,,{},{}",
        means[0], means[1], observe.worst, predict.worst
    );
}

/// Each state has its own fade and drift, and starts with a variance of 1.
fn diagonal<const S: usize>(of_state: impl Fn(usize) -> [f64; 2]) -> Kalman<S> {
    let matrix = |value: &dyn Fn(usize) -> f64| {
        from_fn(|i| from_fn(|j| if i == j { value(i) as f32 } else { 0.0 }))
    };
    let (transition, drift) = (matrix(&|i| of_state(i)[0]), matrix(&|i| of_state(i)[1]));
    Kalman {
        transition,
        drift,
        covariance: matrix(&|_| 1.0),
        mean: [0.0; S],
        noise: NOISE.to_variance(),
    }
}

/// Four pairs of states: a level and its rise, the Matérn process and its slope over λ, and two harmonics that turn.
fn dense_clock() -> Kalman<8> {
    let (step, walked) = (f64::from(STEP) / LENGTHSCALE as f64, f64::from(DRIFT * DRIFT));
    let (tau, turn) = (sqrt(3.0) * step, TAU * f64::from(STEP) / f64::from(PERIOD));
    let matern = [[1.0 + tau, tau], [-tau, 1.0 - tau]].map(|row| row.map(|it| it * exp(-tau)));
    let turned = |angle: f64| [[cos(angle), sin(angle)], [-sin(angle), cos(angle)]];
    let of_trend = [[step * step / 3.0, step / 2.0], [step / 2.0, 1.0]]
        .map(|row| row.map(|it| it * walked * step));
    // What keeps the variance of both its states at 1.
    let of_matern = from_fn(|i| {
        from_fn(|j| f64::from(i == j) - matern[i][0] * matern[j][0] - matern[i][1] * matern[j][1])
    });
    let of_pairs = |pairs: [[[f64; 2]; 2]; 4]| -> Matrix<8> {
        from_fn(|i| {
            from_fn(|j| if i / 2 == j / 2 { pairs[i / 2][i % 2][j % 2] as f32 } else { 0.0 })
        })
    };
    Kalman {
        transition: of_pairs([[[1.0, step], [0.0, 1.0]], matern, turned(turn), turned(2.0 * turn)]),
        drift: of_pairs([of_trend, of_matern, [[0.0; 2]; 2], [[0.0; 2]; 2]]),
        ..diagonal(|_| [0.0; 2])
    }
}
