//! The kernel view.

mod leave_one_out;
mod window;

use crate::common::*;
use crate::model::formulas::*;
use nalgebra::{Vector1, Vector2};
use picogp::Error;
use picogp::prelude::*;

in_both_precisions!(the_kernel_view_conditions_its_prior_in_any_order);
fn the_kernel_view_conditions_its_prior_in_any_order<T: Real>() {
    for_all(64, (readings::<T>(), queries(), 0..14_usize), |(readings, queries, split)| {
        let kernel = kernel::Matern52::<T, 2>::new(real(1.5)).with_variance(real(2.0));
        let mean = |x: &Vector2<T>| T::ONE - x.y * real(0.5);
        let fresh = Gp::<_, 14>::new(
            kernel.with_mean_of(|x: [T; 2]| mean(&x.into())),
            Noise::std_dev(real(0.4)),
        );
        let (mut batched, mut single, mut reversed) = (fresh.clone(), fresh.clone(), fresh);
        let (first, second) = readings.split_at(split.min(readings.len()));
        batched.observe_all(first).and_then(|()| batched.observe_all(second)).unwrap();
        readings.iter().for_each(|&(x, y, noise)| single.observe_with_noise(x, y, noise).unwrap());
        reversed.observe_all(readings.iter().rev()).unwrap();
        assert_eq!(saved(&batched), saved(&single));
        for model in [batched, reversed] {
            check_against_the_formulas(&model, mean, |a, b| kernel.eval(a, b), &readings, &queries);
        }
    });
}

in_both_precisions!(small_cases_have_their_known_answers);
fn small_cases_have_their_known_answers<T: Real>() {
    let mut gp = gp::<T>(0.01);
    assert_predicts(&gp, 1.0, 0.0, 1.0);
    assert_eq!((gp.log_marginal_likelihood(), gp.is_empty(), gp.is_full()), (T::ZERO, true, false));
    gp.observe(T::ONE, real(2.0)).unwrap();
    assert_predicts(&gp, 1.0, 1.980_198, 0.009_900_99);
    gp.observe(T::ONE, real(3.0)).unwrap();
    assert_predicts(&gp, 1.0, 2.487_562, 0.004_975_12);

    gp.clear();
    gp.observe_all(pairs::<T, _>([(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)])).unwrap();
    assert_predicts(&gp, 1.5, 0.661_668, 0.025_020_5);
    assert_eq!(gp.remove(0), Ok((Vector1::new(T::ZERO), T::ZERO)));
    assert_predicts(&gp, 1.5, 0.545_920, 0.036_454_1);

    gp.clear();
    gp.observe_all(reals::<T, _>([0.0, 0.5, 1.0]).map(|x| (x, x))).unwrap();
    assert_close(gp.log_marginal_likelihood(), -1.805_457_861, by_precision::<T>(1e-5, 1e-9));
}

in_both_precisions!(a_full_model_says_so);
fn a_full_model_says_so<T: Real>() {
    let mut gp = gp::<T>(0.01);
    let line = |count| (0..count).map(|i| (real::<T>(f64::from(i)), T::ONE));
    assert_refused(&mut gp, Error::Full, |gp| gp.observe_all(line(10)));
    gp.observe_all(line(9)).unwrap();
    assert!(gp.is_full() && !gp.is_empty() && gp.len() == 9);
    assert_refused(&mut gp, Error::Full, |gp| gp.observe(real::<T>(0.5), T::ZERO));
    assert_refused(&mut gp, Error::IndexOutOfRange, |gp| gp.remove(9));
}

in_both_precisions!(a_draw_repeats_at_a_repeated_input);
fn a_draw_repeats_at_a_repeated_input<T: Real>() {
    let mut gp = gp::<T>(0.01);
    gp.observe_all(pairs::<T, _>([(0.0, 0.0), (1.0, 1.0)])).unwrap();
    let points: [T; 21] =
        std::array::from_fn(|i| real(if i == 20 { 7.0 } else { i as f64 } / 19.0));
    for joint in [gp.prior_joint(&points).unwrap(), gp.predict_joint(&points).unwrap()] {
        let mut random = Random::new(1);
        let draws: Vec<SVector<T, 21>> = (0..1000).map(|_| joint.sample(&mut random.0)).collect();
        assert!(draws.iter().all(|draw| draw[7] == draw[20]));
        let offsets = draws.iter().map(|draw| draw[10] - joint.mean()[10]);
        let spread = offsets.map(|offset| offset * offset).sum::<T>() / real(1000.0);
        assert_close(spread / joint.covariance()[(10, 10)], 1.0, 0.15);
    }
}

#[test]
fn the_variance_is_never_negative() {
    let mut gp = gp::<f32>(1e-6);
    gp.observe_all([0.0, 0.25, 0.5, 0.75, 1.0].map(|x| (x, x))).unwrap();
    assert!((0..=1000).all(|i| (0.0..2.5e-6).contains(&gp.predict(i as f32 / 1000.0).variance)));
}

#[test]
fn lost_precision_is_reported() {
    let mut gp = gp::<f32>(1e-7);
    gp.observe(0.0, 0.0).unwrap();
    assert_refused(&mut gp, Error::PrecisionLost, |gp| gp.observe(1e-3, 0.0));
    gp.observe(4e-3, 0.0).unwrap();
}

/// 1 for inputs less than 1 apart, which is no kernel.
struct Boxcar;

impl Kernel for Boxcar {
    type Scalar = f32;
    type Input = Vector1<f32>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f32 {
        f32::from((a.x - b.x).abs() < 1.0)
    }
}

#[test]
fn a_false_kernel_gives_errors_and_no_negative_variance() {
    let mut gp = Gp::<_, 4>::new(Boxcar, Noise::variance(0.5));
    gp.observe_all([(-0.75, 0.0), (0.75, 0.0)]).unwrap();
    assert_eq!(gp.predict(0.0).variance, 0.0);
    assert_refused(&mut gp, Error::PrecisionLost, |gp| gp.observe(0.0, 0.0));
    gp.observe_all([(-0.75, 0.0), (0.75, 0.0)]).unwrap();
    assert_eq!(gp.try_predict(0.0), Err(Error::PrecisionLost));
}

#[test]
fn borrowed_buffers_start_empty_and_behave_the_same() {
    let (mut buffers, mut owned) = (Buffers::default(), gp::<f32>(0.01));
    owned.observe(0.0, 1.0).unwrap();
    for _ in 0..2 {
        let mut borrowed = Gp::new_in(smooth::<f32>(), Noise::variance(0.01), &mut buffers);
        borrowed.observe(0.0, 1.0).unwrap();
        assert_eq!(saved(&borrowed), saved(&owned));
        let _: &Gp<_, 9, _> = &borrowed;
    }
}
