//! Models in integers, beside their originals in `f64` and in `f32`.

use crate::common::*;
use picogp::Error;
use picogp::frozen::FixedGp;
use picogp::prelude::*;
use proptest::prelude::*;

fn bell() -> kernel::Scaled<kernel::SquaredExponential<f64, 2, kernel::PerInput>> {
    kernel::SquaredExponential::per_input([1.0, 30.0]).with_variance(4.0)
}

fn input(random: &mut Random, reach: f64) -> [f32; 2] {
    [random.uniform(-reach, reach), 20.0 + 30.0 * random.uniform(-reach, reach)].map(|x| x as f32)
}

fn teach(model: &mut impl Model<Scalar = f64, Input = SVector<f64, 2>>, count: usize) {
    let (mut random, noise) = (Random::new(3), model.noise().to_std_dev());
    for _ in 0..count {
        let [x, y] = input(&mut random, 2.0).map(f64::from);
        model.observe([x, y], 1.0 + x.sin() + y / 40.0 + noise * random.normal()).unwrap();
    }
}

/// The largest `errors`, among the readings and far beyond them.
fn largest_errors(
    single: &impl Predict<Scalar = f32, Input = SVector<f32, 2>>,
    double: &impl Predict<Scalar = f64, Input = SVector<f64, 2>>,
) -> [f64; 2] {
    let mut random = Random::new(4);
    let queries = (0..600).map(|i| input(&mut random, [2.0, 4.0, 500.0][i % 3]));
    queries.fold([0.0; 2], |[mean, variance], x| {
        let prediction = single.predict(x);
        assert_eq!(single.predict_mean(x), prediction.mean);
        let errors = errors(prediction, double.predict(x.map(f64::from)));
        [mean.max(errors[0]), variance.max(errors[1])]
    })
}

/// Fixed point must be within a few times the error of `f32`, on either kind of model.
macro_rules! assert_as_accurate_as_f32 {
    (@frozen $model:expr) => {
        let model = $model;
        let fixed = largest_errors(&model.to_fixed().unwrap(), &model);
        let float = largest_errors(&model.to_f32().unwrap(), &model);
        assert!((0..2).all(|i| fixed[i] <= 3.0 * float[i]), "{fixed:?} beside {float:?}");
    };
    ($process:expr) => {
        for noise in [0.2, 0.02] {
            let mut exact = Gp::<_, 34>::new($process, Noise::std_dev(noise));
            let mut sparse = SparseGp::<_, 26>::new($process, Noise::std_dev(noise));
            sparse.place_on_grid([-2.0..=2.0, -40.0..=80.0], [5, 5]).unwrap();
            teach(&mut exact, 32);
            teach(&mut sparse, 300);
            assert_as_accurate_as_f32!(@frozen exact.freeze());
            assert_as_accurate_as_f32!(@frozen sparse.freeze());
        }
    };
}

#[test]
fn a_squared_exponential_is_as_accurate_as_in_f32() {
    assert_as_accurate_as_f32!(bell().with_mean(1.5));
}

#[test]
fn so_is_one_with_a_trend() {
    let slope = kernel::Linear::new().with_variance(1e-3).on_inputs::<2, 1>([1]);
    assert_as_accurate_as_f32!(kernel::Constant::new() + bell() + slope);
    assert_as_accurate_as_f32!(
        bell() + kernel::Polynomial::<_, 2, 1>::new(100.0).with_variance(1e-3)
    );
}

#[test]
fn the_mean_alone_is_that_of_the_whole() {
    let mut gp = Gp::<_, 12>::new(bell() + kernel::Linear::new(), Noise::std_dev(0.1));
    teach(&mut gp, 9);
    assert_eq!(
        &gp.freeze().mean_only().to_fixed().unwrap(),
        gp.freeze().to_fixed().unwrap().mean_only()
    );
}

#[test]
fn no_query_overflows() {
    // The points lie at both ends of what the integers hold.
    let mut gp = Gp::<_, 3>::new(smooth::<f64>().with_mean(2.0), Noise::std_dev(0.1));
    gp.observe_all([(-144.0, 1.0), (0.0, 3.0), (144.0, -1.0)]).unwrap();
    let fixed = gp.freeze().to_fixed().unwrap();
    for_all(2000, prop_oneof![any::<u32>().prop_map(f32::from_bits), -160.0..160.0_f32], |x| {
        if x.is_finite() {
            assert_agree(fixed.predict(x), gp.predict(f64::from(x)), 1e-3);
        } else {
            assert!(
                fixed.try_predict(x) == Err(Error::NonFiniteInput)
                    && fixed.predict_mean(x).is_nan()
            );
        }
    });

    let mut sloping = Gp::<_, 12>::new(bell() + kernel::Linear::new(), Noise::std_dev(0.1));
    teach(&mut sloping, 9);
    assert_eq!(sloping.freeze().to_fixed().unwrap().try_predict([1e30, 0.0]), Err(Error::Overflow));
}

/// The tests run with checks for overflow, so this would panic if any step relied on the numbers being right.
#[test]
fn numbers_that_were_tampered_with_never_panic() {
    for_all(
        256,
        (any::<[i32; 7]>(), any::<[u8; 2]>(), -200.0..200.0_f32),
        |([a, b, c, d, e, f, g], shifts, x)| {
            let curve = ([c, d], 1.0, 0.0, [0.0]);
            let model = FixedGp::v1(
                [[0.0, 1e7]],
                &[[a], [b]],
                curve,
                &[e, f, g],
                &shifts,
                1.0,
                None,
                Noise::variance(0.0),
            );
            assert!([x, a as f32 / 1e7].iter().all(|&x| model.predict(x).variance >= 0.0));
        },
    );
}

#[test]
fn other_kernels_are_refused() {
    fn cause(
        kernel: impl Kernel<Scalar = f64, Input = nalgebra::Vector1<f64>> + Clone,
        apart: f64,
        noise: f64,
    ) -> Option<Error> {
        let mut gp = Gp::<_, 20>::new(kernel, Noise::std_dev(noise));
        gp.observe_all((0..20).map(|i| (f64::from(i) * apart, f64::from(i).sin()))).unwrap();
        gp.freeze().to_fixed().err()
    }
    let causes = [
        cause(kernel::Matern52::new(1.0), 1.0, 0.1),
        cause(kernel::Matern52::new(1.0), 1e3, 0.1),
        cause(kernel::Periodic::new(1.0), 1.0, 0.1),
        cause(kernel::Linear::new(), 1.0, 0.1),
        cause(smooth() + kernel::SquaredExponential::new(5.0), 1.0, 0.1),
        cause(smooth() * kernel::Linear::new(), 1.0, 0.1),
        cause(smooth() + kernel::LinearQuadratic::new(), 1.0, 0.1),
        cause(smooth(), 16.0, 0.1),
    ];
    assert_eq!(causes, [Some(Error::NoFixedPointForm); 8]);
    assert_eq!(cause(smooth() * kernel::SquaredExponential::new(5.0), 1.0, 0.1), None);
    assert_eq!(cause(smooth(), 0.2, 1e-5), Some(Error::PrecisionLost));
}
