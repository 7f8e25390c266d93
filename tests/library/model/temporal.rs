//! The temporal model.

use crate::common::*;
use nalgebra::SMatrix;
use picogp::prelude::*;
use picogp::verify::strategies;
use picogp::{Error, StateSpace};
use proptest::prop_oneof;

fn check_temporal<T: Real, K>(kernel: K, steps: &[(u64, T)])
where
    K: StateSpace<Scalar = T, Input = SVector<T, 1>> + kernel::Stationary + Copy,
{
    let (noise, tolerance) = (Noise::std_dev(real(0.3)), by_precision::<T>(2e-4, 1e-11));
    let mut temporal = TemporalGp::new(kernel.with_variance(real(2.0)).with_mean(real(0.5)), noise);
    let mut exact =
        Gp::<_, 12>::new(kernel.over_time().with_variance(real(2.0)).with_mean(real(0.5)), noise);
    let mut time = 1_800_000_000_000;
    for (step, &(gap, y)) in steps.iter().enumerate() {
        time += gap;
        assert_agree(temporal.predict(time), exact.predict(time), tolerance);
        let reading = [(time, y, Noise::std_dev(real(0.2 + 0.1 * (step % 3) as f64)))];
        temporal.observe_all(reading).and(exact.observe_all(reading)).unwrap();
        assert_close(
            temporal.log_marginal_likelihood(),
            exact.log_marginal_likelihood(),
            tolerance,
        );
    }
}

in_both_precisions!(the_temporal_model_is_the_kernel_view);
fn the_temporal_model_is_the_kernel_view<T: Real>() {
    let gap = prop_oneof![0..3_u64, 0..400_u64, 0..4000_u64, 0..100_000_u64];
    let step = (gap, strategies::scalar::<T>(span(-2.0, 2.0)));
    for_all(24, proptest::collection::vec(step, 12), |steps| {
        check_temporal(kernel::Matern12::new(real(1000.0)), &steps);
        check_temporal(kernel::Matern32::new(real(1000.0)), &steps);
        check_temporal(kernel::Matern52::new(real(1000.0)), &steps);
    });
}

#[test]
fn time_cannot_run_backwards() {
    let mut model = TemporalGp::new(kernel::Matern32::new(5.0_f32), Noise::std_dev(0.1));
    assert_refused(&mut model, Error::TimeRunsBackwards, |model| {
        model.observe_all([(0, 1.0), (2, 1.0), (1, 1.0)])
    });
    model.observe_all([(0, 1.0), (2, 1.0), (2, 1.1)]).unwrap();
    assert_refused(&mut model, Error::TimeRunsBackwards, |model| model.observe(1, 1.0));
    assert_refused(&mut model, Error::NonFiniteTarget, |model| model.observe(3, f32::NAN));
    assert_refused(&mut model, Error::Overflow, |model| model.observe(3, f32::MAX));
    assert_eq!((model.last_time(), model.try_predict(1)), (Some(2), Err(Error::TimeRunsBackwards)));
    assert_close(model.predict(u64::MAX).variance, 1.0, 1e-6);
    model.clear();
    model.observe_with_noise(0, 1.0, Noise::std_dev(0.0)).unwrap();
    assert_refused(&mut model, Error::PrecisionLost, |model| {
        model.observe_with_noise(0, 2.0, Noise::std_dev(0.0))
    });
}

#[test]
fn the_rate_is_the_derivative_of_the_kernel_view() {
    let (kernel, noise) = (kernel::Matern52::new(100.0).with_variance(2.0), Noise::std_dev(0.1));
    let (mut temporal, mut exact) =
        (TemporalGp::new(kernel, noise), Gp::<_, 4>::new(kernel, noise));
    for (time, y) in [(0_u32, 0.0), (30, 0.5), (45, 0.6), (90, 1.5)] {
        temporal.observe(u64::from(time), y).and(exact.observe(f64::from(time), y)).unwrap();
    }
    let difference = exact
        .predict_joint(&[99.99, 100.01])
        .unwrap()
        .affine(&SMatrix::from([[-50.0], [50.0]]), 0.0)
        .unwrap();
    let rate = temporal.rate(100).unwrap();
    assert_all_close(
        &[rate.mean / difference.mean()[0], rate.variance / difference.covariance()[0]],
        &[1.0; 2],
        1e-5,
    );
}

#[test]
fn one_bad_timestamp_is_refused_or_undone() {
    let fresh = TemporalGp::new(kernel::Matern32::new(100.0_f32), Noise::std_dev(0.1));
    let (mut guarded, mut clean, mut unguarded) = (fresh.clone(), fresh.clone(), fresh.clone());
    guarded.set_longest_gap(60);
    guarded.observe(1000, 1.0).unwrap();
    assert_refused(&mut guarded, Error::GapTooLong, |model| model.observe(4_294_967_295, 1.0));
    assert_refused(&mut guarded, Error::GapTooLong, |model| {
        model.observe_all([(1060, 1.0), (1121, 1.0)])
    });
    guarded.observe(1001, 1.1).and(clean.observe_all([(1000, 1.0), (1001, 1.1)])).unwrap();
    assert_eq!(saved(&guarded), saved(&clean));

    unguarded.set_last_time(9999);
    assert_eq!(saved(&unguarded), saved(&fresh));
    unguarded.observe_all([(1000, 1.0), (4_294_967_295, 1.0)]).unwrap();
    let mut rebooted = fresh;
    rebooted.restore(&saved(&unguarded)).unwrap();
    rebooted.set_last_time(1000);
    rebooted.observe(1001, 1.1).unwrap();
    assert_eq!(rebooted.predict(1005), clean.predict(1005));
}
