//! Derivatives of predictions in the input.

use crate::common::*;
use crate::model::formulas::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::prelude::*;
use picogp::verify::strategies;

fn check_slopes(model: &impl Slope<Scalar = f64, Input = Vector2<f64>>, x: Vector2<f64>) {
    let slopes = model.slopes(x).unwrap();
    for (i, step) in [Vector2::x(), Vector2::y()].into_iter().enumerate() {
        let (above, below) = (model.predict(x + step * 1e-5), model.predict(x - step * 1e-5));
        assert_close(slopes.mean[i], (above.mean - below.mean) / 2e-5, 1e-6);
        assert_close(slopes.variance[i], (above.variance - below.variance) / 2e-5, 1e-6);
    }
    assert_eq!(model.slopes([0.0, f64::NAN]), Err(Error::NonFiniteInput));
}

#[test]
fn slopes_equal_finite_differences() {
    for_all(64, (readings::<f64>(), strategies::input(-2.0..=2.0)), |(readings, x)| {
        macro_rules! check {
            ($model:expr) => {{
                let mut model = $model;
                model.observe_all(&readings).unwrap();
                check_slopes(&model, x);
                check_slopes(&model.freeze(), x);
                let (mean, slopes) = (model.freeze().mean_only(), model.slopes(x).unwrap());
                assert_all_close(
                    mean.mean_slope(x).unwrap().as_slice(),
                    slopes.mean.as_slice(),
                    1e-12,
                );
                assert_eq!(mean.mean_slope([f64::NAN, 0.0]), Err(Error::NonFiniteInput));
            }};
        }
        let (kernel, noise) =
            (kernel::Matern52::new(1.5) + kernel::Linear::new(), Noise::std_dev(0.1));
        check!(Gp::<_, 14>::new(kernel.with_mean(3.0), noise));
        check!(Gp::<_, 14>::new(kernel.with_mean_of(|[a, b]| a * f64::sin(b)), noise));
        check!(LinearModel::new(
            features::Monomials::<_, 2, 2, 6>::new(),
            WeightPrior::variance(2.0),
            noise
        ));
        let own = features::FromFn::new(|[a, b]: [f64; 2]| [1.0, a.exp(), (a * b).cos()]);
        check!(LinearModel::new(own, WeightPrior::variance(2.0), noise));
        let mut sparse = SparseGp::<_, 7>::new(kernel.with_mean_of(|[x, y]| x * y * y), noise);
        sparse.place_on_grid([-2.0..=2.0, -1.0..=1.0], [3, 2]).unwrap();
        check!(sparse);
    });
}

in_both_precisions!(a_users_function_has_a_slope_at_any_scale);
fn a_users_function_has_a_slope_at_any_scale<T: Real>() {
    // A function, an input in its own units, and the derivative there.
    type Case = (fn(f64) -> f64, f64, f64);
    let cases: [Case; 11] = [
        (f64::sin, 0.0, 1.0),
        (f64::sin, 1e-30, 1.0),
        (f64::ln, 1e-9, 1e9),
        (f64::ln, 1e9, 1e-9),
        (|farads| (farads * 1e9).powi(3), 2e-9, 12e9),
        (|metres| (-(metres * 1e6).powi(2)).exp(), 1e-6, -2e6 / std::f64::consts::E),
        (|pascals| ((pascals - 101_325.0) / 10.0).tanh(), 101_325.0, 0.1),
        (|newtons| 1.0 + newtons / 1e6, 0.0, 1e-6),
        (|kelvin| 1.0 / kelvin, 300.0, -1.0 / 90_000.0),
        (|x| x.clamp(-1.0, 1.0), 0.999, 1.0),
        (|x| x.clamp(-1.0, 1.0), 1.5, 0.0),
    ];
    for (function, x, expected) in cases {
        let process = smooth::<T>().with_mean_of(|[x]| real(function(x.to_f64())));
        let slope = Gp::<_, 1>::new(process, stock::noise()).slopes(real::<T>(x)).unwrap().mean.x;
        let error = (slope.to_f64() - expected).abs();
        assert!(
            error <= by_precision::<T>(2e-4, 2e-9) * expected.abs(),
            "{slope} for {expected} at {x}"
        );
    }
    let root = Gp::<_, 1>::new(smooth::<T>().with_mean_of(|[x]| x.sqrt()), stock::noise());
    assert_eq!(root.slopes(-T::ONE), Err(Error::Overflow));
}

#[test]
fn the_slope_exists_at_a_reading() {
    let mut gp = Gp::<_, 2>::new(kernel::Matern32::new(1.0_f32), Noise::variance(0.01));
    gp.observe_all([(0.0, 0.0), (1.0, 1.0)]).unwrap();
    assert_close(gp.slopes(0.0).unwrap().mean[0], 0.681_621, 1e-6);
    let mut model = quadratic::<f32>(0.01);
    model.observe(1.0, 3.01).unwrap();
    assert_close(model.slopes(2.0).unwrap().mean[0], 5.0, 1e-6);
}
