//! Leave-one-out for the models that keep no readings, against fitting without each.

use crate::common::*;
use picogp::prelude::*;
use picogp::{Accuracy, Error, Result};

type Readings<T> = [(T, T, Noise<T>); 6];

fn readings<T: Real>() -> Readings<T> {
    [
        [0.0, 0.1, 0.2],
        [0.7, 0.8, 0.3],
        [1.1, 3.0, 0.2],
        [1.5, 1.0, 0.5],
        [2.0, 0.9, 0.2],
        [2.6, 0.4, 0.3],
    ]
    .map(|[x, y, noise]| (real(x), real(y), Noise::std_dev(real(noise))))
}

fn check<T: Real, M: Line<T> + Clone>(
    fresh: M,
    leave_one_out: impl Fn(&M) -> (Vec<Result<Prediction<T>>>, Result<Accuracy<T>>),
) {
    let (readings, mut full, mut expected_accuracy) = (readings(), fresh.clone(), Accuracy::new());
    full.observe_all(readings).unwrap();
    let ((left_out, accuracy), tolerance) = (leave_one_out(&full), by_precision::<T>(1e-4, 1e-12));
    assert_eq!(left_out.len(), readings.len());
    for (index, (x, y, noise)) in readings.into_iter().enumerate() {
        let mut rest = fresh.clone();
        rest.observe_all(readings[..index].iter().chain(&readings[index + 1..])).unwrap();
        let mut expected = rest.predict(x);
        expected.noise_variance = noise.to_variance();
        assert_agree(left_out[index].unwrap(), expected, tolerance);
        expected_accuracy.add(&expected, y).unwrap();
    }
    assert_eq!(accuracy.unwrap().coverage(), expected_accuracy.coverage());
    assert_close(accuracy.unwrap().rmse().unwrap(), expected_accuracy.rmse().unwrap(), tolerance);
}

in_both_precisions!(leave_one_out_equals_refitting);
fn leave_one_out_equals_refitting<T: Real>() {
    check(quadratic::<T>(0.01), |model| {
        (model.leave_one_out(readings()).collect(), model.leave_one_out_accuracy(readings()))
    });
    // Three points are too few for some of these readings, and enough for others.
    let mut sparse = SparseGp::<_, 4>::new(rough::<T, 1>(2.0), Noise::std_dev(real(0.1)));
    sparse.place_on_grid([span(0.0, 2.0)], [3]).unwrap();
    check(sparse, |model| {
        (model.leave_one_out(readings()).collect(), model.leave_one_out_accuracy(readings()))
    });
}

#[test]
fn what_cannot_be_left_out_says_why() {
    let vague = WeightPrior::variance(1e20);
    let mut model = LinearModel::new(features::Quadratic::new(), vague, Noise::std_dev(0.1));
    let readings = [(0.0, 1.0), (0.0, 1.2), (1.0, 2.0), (2.0, 5.0)];
    model.observe_all(readings).unwrap();
    let causes: Vec<_> = model.leave_one_out(readings).map(|left_out| left_out.err()).collect();
    assert_eq!(causes, [None, None, Some(Error::NotEnoughData), Some(Error::NotEnoughData)]);
    assert_eq!(model.leave_one_out_accuracy(readings).unwrap().count(), 2);
    assert_eq!(model.leave_one_out_accuracy(&readings[2..]), Err(Error::NotEnoughData));
    assert_eq!(model.leave_one_out_accuracy([(0.0, f64::NAN)]), Err(Error::NonFiniteTarget));
    model.set_forgetting(0.99).unwrap();
    assert_eq!(model.leave_one_out_accuracy(readings), Err(Error::ReadingsHaveFaded));
}

#[test]
fn a_reading_beyond_a_spline_s_knots_has_the_mean_of_a_fit_without_it() {
    let splines = features::Splines::<f64, 5>::new(0.0..=1.0);
    let fresh = LinearModel::new(splines, WeightPrior::variance(100.0), Noise::std_dev(0.01));
    let readings = Vec::from_iter((0..=30).map(|i| f64::from(i) / 20.0).map(|x| (x, x * x)));
    let (mut full, mut rest) = (fresh.clone(), fresh);
    full.observe_all(readings.iter().copied()).unwrap();
    rest.observe_all(readings[..30].iter().copied()).unwrap();
    let left_out = full.leave_one_out([readings[30]]).next().unwrap().unwrap();
    assert!((left_out.mean - rest.predict_mean(1.5)).abs() < 1e-8, "{left_out:?}");
}
