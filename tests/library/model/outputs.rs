//! Several outputs on one factor give the answers of as many models.

#[path = "../../golden/v1_outputs.rs"]
mod exported;

use crate::common::*;
use crate::frozen::source::first_difference;
use picogp::Error;
use picogp::prelude::*;

type Readings<T> = Vec<(T, [T; 3], Option<Noise<T>>)>;

/// One reading has its own noise, and one output of another is far off.
fn readings<T: Real>(seed: u64, count: usize) -> Readings<T> {
    let mut random = Random::new(seed);
    let reading = |index| {
        let (x, fault) = (random.uniform(0.0, 8.0), if index == 1 { 5.0 } else { 0.0 });
        let y = [x.sin(), 0.2 * x + fault, -1.0].map(|y| y + 0.25 * random.normal());
        (real(x), reals(y), (index == 2).then(|| Noise::std_dev(real(0.5))))
    };
    (0..count).map(reading).collect()
}

/// Calls `check(name, the model of one output, that of three)` for each kind.
macro_rules! each_pair {
    ($T:ty, $check:ident $(, $argument:expr)*) => {{
        let (process, noise) = (stock::process::<$T>(), stock::noise::<$T>());
        let prior = WeightPrior::variance(real::<$T>(4.0)).with_mean(reals([0.0, 0.25, -0.5]));
        let map = features::Quadratic::<$T>::new();
        $check("gp", Gp::<_, 20>::new(process, noise), Gp::<_, 20>::with_outputs::<3>(process, noise) $(, $argument)*);
        $check("window", Window::<_, 6>::new(process, noise), Window::<_, 6>::with_outputs::<3>(process, noise) $(, $argument)*);
        let three = InformativeWindow::<_, 6>::with_outputs::<3>(process, noise);
        $check("informative", stock::informative::<$T>(), three $(, $argument)*);

        let (mut one, mut three) = (LinearModel::new(map, prior, noise), LinearModel::with_outputs::<3>(map, prior, noise));
        $check("linear", one.clone(), three.clone() $(, $argument)*);
        one.set_forgetting(real(0.875)).and(three.set_forgetting(real(0.875))).unwrap();
        $check("forgetting", one, three $(, $argument)*);

        let (mut one, mut three) = (SparseGp::<_, 6>::new(process, noise), SparseGp::<_, 6>::with_outputs::<3>(process, noise));
        one.place_on_grid([span(0.0, 8.0)], [5]).and(three.place_on_grid([span(0.0, 8.0)], [5])).unwrap();
        $check("sparse", one, three $(, $argument)*);
    }};
}

trait Three<T>: Persist<3, Scalar = T, Input = SVector<T, 1>> + Clone {}
impl<T, M: Persist<3, Scalar = T, Input = SVector<T, 1>> + Clone> Three<T> for M {}

fn agrees<T: Real>(
    name: &str,
    one: impl Line<T> + Clone,
    mut three: impl Three<T>,
    readings: &Readings<T>,
) {
    let (batch, singly) = readings.split_at(readings.len() / 2);
    three.observe(T::ONE, [T::ONE; 3]).unwrap();
    three.clear();
    three.observe_all(batch).unwrap();
    for &(x, y, noise) in singly {
        match noise {
            Some(noise) => three.observe_with_noise(x, y, noise).unwrap(),
            None => three.observe(x, y).unwrap(),
        }
    }
    let (x, mut likelihood, tolerance) = (real::<T>(3.3), T::ZERO, by_precision::<T>(1e-5, 1e-13));
    for output in 0..3 {
        let mut one = one.clone();
        one.observe_all(readings.iter().map(|&(x, y, noise)| (x, y[output], noise))).unwrap();
        assert_agree(three.predict(x)[output], one.predict(x), tolerance);
        assert_close(three.predict_mean(x)[output], one.predict_mean(x), tolerance);
        assert_eq!(three.noise(), one.noise(), "{name}");
        likelihood += one.log_marginal_likelihood();
    }
    assert_close(three.log_marginal_likelihood(), likelihood, tolerance);
}

in_both_precisions!(three_outputs_are_three_models);
fn three_outputs_are_three_models<T: Real>() {
    for_all(24, (0..u64::MAX, 0..20_usize), |(seed, count)| {
        each_pair!(T, agrees, &readings::<T>(seed, count));
    });
}

#[test]
fn a_fault_in_any_output_refuses_the_whole_reading() {
    fn check(name: &str, _: impl Line<f32>, mut three: impl Three<f32>) {
        three.observe_all(readings(1, 9)).unwrap();
        let before = bytes_of(three.record());
        for (bad, cause) in [(f32::NAN, Error::NonFiniteTarget), (f32::MAX, Error::Overflow)] {
            for output in 0..3 {
                let y = std::array::from_fn(|i| if i == output { bad } else { 0.0 });
                assert_eq!(three.observe(1.0, y), Err(cause), "{name}");
                assert_eq!(three.observe_with_noise(1.0, y, stock::noise()), Err(cause), "{name}");
            }
        }
        assert_eq!(
            three.observe_all([(1.0, [0.0; 3]), (f32::NAN, [0.0; 3])]),
            Err(Error::NonFiniteInput)
        );
        assert!(bytes_of(three.record()) == before, "{name}");
        assert_eq!(three.try_predict(f32::NAN), Err(Error::NonFiniteInput));
        assert!(three.predict_mean(f32::INFINITY).iter().all(|mean| mean.is_nan()));
    }
    each_pair!(f32, check);
}

#[test]
fn an_outlier_in_one_output_leaves_a_window_without_a_trace() {
    let mut window = Window::<_, 6>::with_outputs::<3>(stock::process::<f32>(), stock::noise());
    let mut spared = window.clone();
    window.observe(4.0, [0.0, 0.0, 1e9]).unwrap();
    window.observe_all(readings(2, 6)).and(spared.observe_all(readings(2, 6))).unwrap();
    assert_agree(window.predict(4.0)[2], spared.predict(4.0)[2], 1e-4);
}

#[test]
fn the_noise_is_estimated_from_all_outputs() {
    let level = features::FromFn::new(|_: [f64; 1]| [1.0]);
    let mut model =
        LinearModel::with_outputs::<2>(level, WeightPrior::variance(1e12), Noise::std_dev(1.0));
    model.observe_all([(0.0, [1.0, 7.0]), (0.0, [3.0, 1.0]), (0.0, [2.0, 4.0])]).unwrap();
    // The squares are 2 and 18, with two degrees of freedom each.
    assert_close(model.estimate_noise().unwrap().to_variance(), 5.0, 1e-9);
}

#[test]
fn borrowed_buffers_start_empty() {
    let (process, noise) = (stock::process::<f32>(), stock::noise());
    let (mut buffers, mut sparse_buffers) = (Buffers::new(), SparseBuffers::new());
    for _ in 0..2 {
        let mut gp = Gp::<_, 1, _>::with_outputs_in::<2>(process, noise, &mut buffers);
        assert_eq!(gp.observe(0.0, [1.0, 2.0]), Ok(()));
        let mut sparse =
            SparseGp::<_, 1, _>::with_outputs_in::<2>(process, noise, &mut sparse_buffers);
        assert_eq!(sparse.observe(0.0, [1.0, 2.0]), Err(Error::NoInducingPoints));
        sparse.place_at([0.0]).unwrap();
    }
}

/// The golden files hold nine readings, and are never rewritten.
#[test]
fn records_open_and_carry_on() {
    fn check(name: &str, mut one: impl Persist + Line<f32>, fresh: impl Three<f32>) {
        let path = format!("{}/tests/golden/v1_outputs_{name}.bin", env!("CARGO_MANIFEST_DIR"));
        let (mut relearnt, mut restored, readings) = (fresh.clone(), fresh, readings(3, 12));
        relearnt.observe_all(&readings[..9]).unwrap();
        let golden = std::fs::read(path).unwrap();
        assert_eq!(one.restore(&golden), Err(Error::DifferentModel));
        assert_eq!(restored.restore(&saved(&one)), Err(Error::DifferentModel));
        assert_eq!(restored.restore_newest([&[], &golden]), Ok(()), "{name}");
        let (now, payload) = (bytes_of(restored.record()), &golden[24..golden.len() - 4]);
        assert!(now[..now.len() - 4].ends_with(payload) && golden[19] == 2, "{name}");
        assert_eq!(restored.save_next([&golden, &[]], &mut now.clone()), Ok(1));
        relearnt.observe_all(&readings[9..]).and(restored.observe_all(&readings[9..])).unwrap();
        for (restored, relearnt) in restored.predict(2.0).into_iter().zip(relearnt.predict(2.0)) {
            assert_agree(restored, relearnt, 1e-4);
        }
    }
    each_pair!(f32, check);
}

#[test]
fn frozen_and_exported_models_keep_every_output() {
    let (process, noise, mut source) = (stock::process::<f64>(), stock::noise(), String::new());
    macro_rules! check {
        ($live:expr, $full:ident, $means:ident) => {{
            let mut live = $live;
            live.observe_all(readings(3, 9)).unwrap();
            let (frozen, expected) = (live.freeze(), live.predict(2.5));
            let (full, means) = (frozen.to_f32().unwrap(), frozen.mean_only().to_f32().unwrap());
            assert_eq!(frozen.predict(2.5), expected);
            for actual in [full.predict(2.5), exported::$full.predict(2.5)] {
                (0..3).for_each(|output| assert_agree(actual[output], expected[output], 1e-4));
            }
            for actual in [
                full.predict_mean(2.5),
                means.predict_mean(2.5),
                exported::$means.predict_mean(2.5),
            ] {
                assert_all_close(&actual, &expected.map(|prediction| prediction.mean), 1e-5);
            }
            source += &full.source(stringify!($full)).unwrap().to_string();
            source += &means.source(stringify!($means)).unwrap().to_string();
        }};
    }
    let mut sparse = SparseGp::<_, 6>::with_outputs::<3>(process, noise);
    sparse.place_on_grid([0.0..=8.0], [3]).unwrap();
    let (map, prior) = (features::Quadratic::new(), WeightPrior::variance(4.0));
    check!(Window::<_, 4>::with_outputs::<3>(process, noise), GP, GP_MEANS);
    check!(sparse, SPARSE, SPARSE_MEANS);
    check!(LinearModel::with_outputs::<3>(map, prior, noise), LINEAR, LINEAR_MEANS);
    assert_eq!(first_difference(&source, include_str!("../../golden/v1_outputs.rs")), None);
}

#[test]
fn three_outputs_take_little_more_memory_than_one() {
    type One = Window<kernel::Matern52<f32>, 32>;
    assert!(size_of::<WithOutputs<One, 3>>() as f64 <= 1.35 * size_of::<One>() as f64);
}
