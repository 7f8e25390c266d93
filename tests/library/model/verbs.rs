//! What holds for several models alike, on the inputs that break other libraries.

use crate::common::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::prelude::*;

fn interpolates<T: Real>(mut model: impl Line<T> + Persist + Joint) {
    let readings = pairs::<T, _>([(-1.0, 2.0), (0.5, -1.0), (2.0, 3.0)]);
    let [half, two, three, four] = reals::<T, _>([0.5, 2.0, 3.0, 4.0]);
    model.observe_all(&readings[..2]).unwrap();
    assert_refused(&mut model, Error::PrecisionLost, |model| model.observe(half, three));
    assert_refused(&mut model, Error::PrecisionLost, |model| {
        model.observe_all([(two, three), (two, four)])
    });
    model.observe(two, three).unwrap();
    readings.into_iter().for_each(|(x, y)| assert_predicts(&model, x.to_f64(), y.to_f64(), 0.0));
    let gram = model.prior_joint(&readings.map(|(x, _)| x)).unwrap();
    assert_close(
        model.log_marginal_likelihood(),
        gram.log_density(readings.map(|(_, y)| y)).unwrap(),
        1e-5,
    );
}

in_both_precisions!(zero_noise_interpolates_and_refuses_a_repeated_input);
fn zero_noise_interpolates_and_refuses_a_repeated_input<T: Real>() {
    interpolates::<T>(gp(0.0));
    interpolates::<T>(quadratic(0.0));
}

fn refuses_bad_data<T: Real>(mut model: impl Line<T> + Persist + Joint) {
    let (zero, half) = (T::ZERO, real::<T>(0.5));
    let first = pairs::<T, _>([(0.0, 1.0), (1.0, 2.0)]);
    model.observe_all(first).unwrap();
    let good = pairs::<T, _>([(1.5, 0.0), (2.0, 1.0), (2.5, 0.0), (3.0, 1.0), (3.5, 0.0)]);
    for bad in reals::<T, _>([f64::NAN, f64::INFINITY, f64::NEG_INFINITY]) {
        for (reading, cause) in [
            ((bad, zero), Error::NonFiniteInput),
            ((half, bad), Error::NonFiniteTarget),
            ((half, largest::<T>()), Error::Overflow),
        ] {
            assert_refused(&mut model, cause, |model| model.observe(reading.0, reading.1));
            assert_refused(&mut model, cause, |model| {
                model.observe_all(good.into_iter().chain([reading]))
            });
            assert_refused(&mut model, cause, |model| {
                model.observe_all(good.into_iter().chain([reading]).rev())
            });
            assert_eq!(model.score(reading.0, reading.1), Err(cause));
        }
        for noise in [
            Noise::std_dev(bad),
            Noise::variance(bad),
            Noise::std_dev(-T::ONE),
            Noise::variance(-T::ONE),
        ] {
            assert_refused(&mut model, Error::InvalidNoise, |model| {
                model.observe_with_noise(half, zero, noise)
            });
        }
        let prediction = model.predict(bad);
        assert!(
            !prediction.is_valid()
                && prediction.mean.to_f64().is_nan()
                && prediction.std_dev().to_f64() == f64::INFINITY
        );
        assert!(model.predict_mean(bad).to_f64().is_nan());
        assert_eq!(model.try_predict(bad), Err(Error::NonFiniteInput));
        assert_eq!(model.predict_joint(&[zero, bad]), Err(Error::NonFiniteInput));
        assert_eq!(model.prior_joint(&[bad]), Err(Error::NonFiniteInput));
    }
    // What the failures left past the end must not matter.
    let before = model.predict(real::<T>(0.3));
    model.clear();
    model.observe_all(first).unwrap();
    assert_eq!(model.predict(real::<T>(0.3)), before);
}

in_both_precisions!(bad_data_changes_nothing);
fn bad_data_changes_nothing<T: Real>() {
    refuses_bad_data::<T>(gp(0.01));
    refuses_bad_data::<T>(quadratic(0.01));
}

#[test]
fn overflow_is_reported() {
    let mut model = LinearModel::new(
        features::FromFn::new(|x: [f32; 1]| x),
        WeightPrior::variance(1.0),
        Noise::variance(0.01),
    );
    assert_refused(&mut model, Error::Overflow, |model| model.observe(1e20, 1e20));
    assert_eq!(model.try_predict(1e20), Err(Error::Overflow));
    let mut gp = Gp::<_, 2>::new(kernel::Linear::new(), Noise::variance(0.01_f32));
    assert_refused(&mut gp, Error::Overflow, |gp| gp.observe(1e20, 1.0));
}

#[test]
fn the_units_of_the_target_do_not_matter() {
    fn check<M: Model<Scalar = f32, Input = Vector2<f32>>>(
        new: impl Fn(Rough<f32, 2>, Noise<f32>) -> M,
    ) {
        let run = |unit: f32| {
            let process = kernel::Matern32::new(6.0).with_variance(unit * unit).with_mean(unit);
            let mut model = new(process, Noise::std_dev(0.01 * unit));
            (0..20)
                .map(|i| i as f32 / 10.0)
                .for_each(|x| model.observe([x, 0.0], x.sin() * unit).unwrap());
            let prediction = model.predict([1.05, 0.0]);
            [prediction.mean / unit, prediction.std_dev() / unit * 100.0]
        };
        for unit in [1e-12, 1e-9, 1e12] {
            assert_all_close(&run(unit), &run(1.0), 0.02);
        }
    }
    check(Window::<_, 9>::new);
    check(|process, noise| {
        let mut model = SparseGp::<_, 5>::new(process, noise);
        model.place_on_grid([0.0..=2.0, -1.0..=1.0], [5, 1]).map(|()| model).unwrap()
    });
}

/// Teaches six readings from a sensor, whose read number `bad_read` gives `bad`, and counts the reads.
fn teach_from_a_sensor(
    model: &mut impl Line<f32>,
    bad_read: usize,
    bad: f32,
) -> picogp::Result<()> {
    let reads = std::cell::Cell::new(0);
    let read = |i: usize| {
        reads.set(reads.get() + 1);
        (i as f32 / 4.0, if reads.get() == bad_read { bad } else { 1.0 })
    };
    model.observe_all((0..6).map(read))
}

#[test]
fn a_batch_that_changes_between_its_passes_spoils_nothing() {
    fn check<M: Line<f32> + Persist + Clone>(fresh: M, may_keep_some: bool) {
        let mut clean = fresh.clone();
        teach_from_a_sensor(&mut clean, 0, 0.0).unwrap();
        for (bad_read, bad) in (1..=12).flat_map(|read| [(read, f32::NAN), (read, 1e30)]) {
            let (mut model, mut expected) = (fresh.clone(), fresh.clone());
            match teach_from_a_sensor(&mut model, bad_read, bad) {
                Ok(()) => expected = clean.clone(),
                Err(Error::ReadingsChanged) if may_keep_some => {
                    expected.observe_all((0..bad_read - 7).map(|i| (i as f32 / 4.0, 1.0))).unwrap();
                }
                Err(cause) => assert!(matches!(cause, Error::NonFiniteTarget | Error::Overflow)),
            }
            assert!(saved(&model) == saved(&expected), "{bad} at read {bad_read}");
        }
    }
    let mut large = SparseGp::<_, 24>::new(smooth(), Noise::std_dev(0.1));
    large.place_on_grid([0.0..=9.0], [20]).unwrap();
    check(large, true);
    check(stock::sparse(), false);
    check(quadratic(0.01), false);
    check(gp(0.01), false);
    check(Window::<_, 4>::new(smooth(), Noise::std_dev(0.1)), false);
}
