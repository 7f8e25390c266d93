//! Derivatives of predictions in the input.

use crate::common::*;
use crate::model::formulas::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::prelude::*;
use picogp::verify::strategies;

fn check_slopes(
    mut model: impl Slope<Scalar = f64, Input = Vector2<f64>> + Model,
    readings: &Readings<f64>,
    x: Vector2<f64>,
) {
    model.observe_all(readings).unwrap();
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
        let (process, noise) = (
            (kernel::Matern52::new(1.5) + kernel::Linear::new()).with_mean(3.0),
            Noise::std_dev(0.1),
        );
        check_slopes(Gp::<_, 14>::new(process, noise), &readings, x);
        check_slopes(
            LinearModel::new(
                features::Monomials::<_, 2, 2, 6>::new(),
                WeightPrior::variance(2.0),
                noise,
            ),
            &readings,
            x,
        );
        let mut sparse = SparseGp::<_, 7>::new(process, noise);
        sparse.place_on_grid([-2.0..=2.0, -1.0..=1.0], [3, 2]).unwrap();
        check_slopes(sparse, &readings, x);
    });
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
