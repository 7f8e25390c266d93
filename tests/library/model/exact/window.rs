//! Removing readings, and the windows that do so when they are full.

use crate::common::*;
use nalgebra::Vector2;
use picogp::policy::{DropLeastInformative, DropOldest, WhenFull};
use picogp::prelude::*;
use picogp::verify::strategies;
use picogp::{Error, ExactGp};

/// A reading, and maybe a removal.
type Step<T> = ((Vector2<T>, T), Option<usize>);

/// Applies the steps, and compares with a fresh fit after each.
fn follow<T: Real, const N: usize, W: WhenFull>(steps: &[Step<T>], drops_oldest: bool) {
    let mut model = ExactGp::<_, N, W>::new(rough(1.5), Noise::std_dev(real(0.3)));
    let mut held: Vec<(Vector2<T>, T, Noise<T>)> = Vec::new();
    for (step, &((x, y), removal)) in steps.iter().enumerate() {
        let mut fresh = Gp::<_, 12>::new(rough(1.5), model.noise());
        if model.is_full() {
            // The reading that tells least has the highest share of noise in what the others predict.
            fresh.observe_all(&held).unwrap();
            let shares: Vec<T> =
                fresh.leave_one_out().map(|p| p.noise_variance / p.observed_variance()).collect();
            let before: Vec<_> = model.readings_with_noise().collect();
            let mut next = model.clone();
            next.observe(x, y).unwrap();
            let after: Vec<_> = next.readings_with_noise().take(N - 1).collect();
            let explains = |&i: &usize| [&before[..i], &before[i + 1..]].concat() == after;
            let is_due = |&i: &usize| {
                if drops_oldest {
                    i == 0
                } else {
                    shares.iter().all(|&s| s <= shares[i] + real(1e-4))
                }
            };
            held.remove(
                (0..N).filter(explains).find(is_due).expect("the right reading is dropped"),
            );
        }
        held.push((x, y, Noise::std_dev(real(0.2 + 0.013 * (step % 7) as f64))));
        model.observe_all(held.last()).unwrap();
        if let Some(index) = removal.filter(|&index| index < held.len()) {
            let (x, y, _) = held.remove(index);
            assert_eq!(model.remove(index), Ok((x, y)));
        }
        fresh.clear();
        fresh.observe_all(&held).unwrap();
        assert!(model.readings_with_noise().eq(fresh.readings_with_noise()));
        let tolerance = by_precision::<T>(1e-4, 1e-12);
        assert_close(model.log_marginal_likelihood(), fresh.log_marginal_likelihood(), tolerance);
        for query in [x, -x] {
            assert_agree(model.predict(query), fresh.predict(query), tolerance);
        }
    }
}

in_both_precisions!(any_adds_and_removes_equal_a_fresh_fit);
fn any_adds_and_removes_equal_a_fresh_fit<T: Real>() {
    let readings = strategies::data_set::<T, 2>(span(-2.0, 2.0), 48);
    let removals = proptest::collection::vec(proptest::option::weighted(0.2, 0..13_usize), 48);
    for_all(24, (readings, removals), |(readings, removals)| {
        let steps: Vec<_> = readings.into_iter().zip(removals).collect();
        follow::<T, 1, DropOldest>(&steps, true);
        follow::<T, 5, DropOldest>(&steps, true);
        follow::<T, 12, DropOldest>(&steps, true);
        follow::<T, 10, DropOldest>(&steps, true);
        follow::<T, 9, DropLeastInformative>(&steps, false);
    });
}

#[test]
fn removing_one_of_two_close_readings_loses_no_digits() {
    // The second reading's pivot grows by 10¹², which the cheaper rotation cannot follow.
    let readings: Vec<_> =
        [0.0, 1e-6].into_iter().chain((1..12).map(f64::from)).map(|x| (x, x.sin())).collect();
    let fresh = Gp::<_, 13>::new(smooth::<f64>(), Noise::variance(1e-13));
    let (mut reduced, mut direct) = (fresh.clone(), fresh);
    reduced.observe_all(&readings).and(direct.observe_all(&readings[1..])).unwrap();
    reduced.remove(0).unwrap();
    for x in [0.5, 3.5, 4.5, 5.5] {
        assert_close(reduced.predict(x).mean, direct.predict(x).mean, 1e-14);
        assert_close(reduced.predict(x).variance, direct.predict(x).variance, 1e-14);
    }
}

in_both_precisions!(a_window_takes_a_batch_of_any_length_or_none_of_it);
fn a_window_takes_a_batch_of_any_length_or_none_of_it<T: Real>() {
    let line = |range: std::ops::Range<i32>| {
        range.map(|i| (real::<T>(i.into()), real::<T>(f64::from(i).sin())))
    };
    let (half, nan, huge) = (real::<T>(0.5), real(f64::NAN), largest());
    let mut window = Window::<_, 6>::new(smooth::<T>(), Noise::std_dev(T::ZERO));
    window.observe_all(line(0..5)).unwrap();
    assert_refused(&mut window, Error::PrecisionLost, |window| window.observe(T::ONE, real(3.0)));
    assert_refused(&mut window, Error::Overflow, |window| {
        window.observe_all(line(5..20).chain([(half, huge)]))
    });
    window.observe_all(line(5..20)).unwrap();
    assert!(window.readings_with_noise().map(|(x, y, _)| (x[0], y)).eq(line(14..20)));
    assert_refused(&mut window, Error::NonFiniteTarget, |window| {
        window.observe_all(line(5..20).chain([(half, nan)]))
    });
    assert_refused(&mut window, Error::Overflow, |window| window.observe(half, huge));
}

#[test]
fn a_window_with_little_noise_stays_accurate() {
    let mut window = Window::<_, 16>::new(smooth::<f32>(), Noise::variance(1e-5));
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let x = random.uniform(-3.0, 3.0).round() as f32;
        window.observe(x, x.sin()).unwrap();
        assert!((window.predict(x).mean - x.sin()).abs() < 1e-4);
    }
    let mut lenient = Window::<_, 4>::new(smooth::<f32>(), Noise::variance(1e-12));
    lenient.observe_all([(0.0, 1.0), (0.0, 2.0)]).unwrap();
    assert_close(lenient.predict(0.0).mean, 1.5, 0.02);
    assert_close(lenient.predict(0.0).variance / (32.0 * f32::EPSILON), 1.0, 0.1);
}

#[test]
fn keeping_what_tells_most_survives_a_dwelling_sensor() {
    fn worst_error<W: WhenFull>() -> f32 {
        let (mut model, mut random) =
            (ExactGp::<_, 24, W>::new(smooth(), Noise::std_dev(0.05)), Random::new(2));
        for step in 0..1000 {
            let x =
                if step < 100 { random.uniform(-3.0, 3.0) } else { 1.0 + 0.01 * random.normal() };
            model.observe(x as f32, (x.sin() + 0.05 * random.normal()) as f32).unwrap();
        }
        (-10..=10)
            .map(|i| 0.28 * i as f32)
            .map(|x| (model.try_predict(x).unwrap().mean - x.sin()).abs())
            .fold(0.0, f32::max)
    }
    let (plain, informative) = (worst_error::<DropOldest>(), worst_error::<DropLeastInformative>());
    println!("worst error: plain {plain:.2}, informative {informative:.2}");
    assert!(informative < 0.15 && plain > 0.9);
}

#[test]
fn a_window_over_time_does_not_age() {
    let run = |start: u64| {
        let ten_seconds = kernel::SquaredExponential::new(10_000.0_f32).over_time();
        let mut window = Window::<_, 32>::new(ten_seconds, Noise::std_dev(0.1));
        let step = |i: u64| {
            window.observe(start + 997 * i, (i as f32 / 10.0).sin()).unwrap();
            window.predict(start + 997 * i + 500)
        };
        (0..60).map(step).collect::<Vec<_>>()
    };
    assert_close(run(0)[59].mean, 5.95_f64.sin(), 0.1);
    assert_eq!(run(180 * 86_400_000), run(0));
    assert_eq!(run(1_800_000_000_000), run(0));
}

#[test]
fn a_stuck_converter_leaves_nothing_behind() {
    fn check<W: WhenFull>(outlier: f32) {
        let mut readings: Vec<_> = (0..20).map(|i| i as f32 / 4.0).map(|x| (x, x.sin())).collect();
        readings.insert(5, (1.3, outlier));
        let mut model = ExactGp::<_, 21, W>::new(smooth(), Noise::std_dev(0.01));
        model.observe_all(&readings).unwrap();
        let mut slid = model.clone();
        model.remove(5).unwrap();
        assert_close(model.predict(2.75).mean, 2.75_f64.sin(), 1e-3);
        // Readings beside it make it the least informative, too.
        for x in (0..200).map(|i| 1.25 + 0.1 * (i as f32).sin()) {
            if slid.readings_with_noise().any(|(_, y, _)| y == outlier) {
                slid.observe(x, x.sin()).unwrap();
            }
        }
        assert_close(slid.predict(2.75).mean, 2.75_f64.sin(), 1e-3);
    }
    for outlier in [65_535.0, 4_294_967_295.0] {
        check::<DropOldest>(outlier);
        check::<DropLeastInformative>(outlier);
    }
}

#[test]
fn a_huge_first_input_does_not_stop_a_window() {
    let mut window = Window::<_, 4>::new(kernel::Matern52::new(1.0_f32), Noise::std_dev(0.1));
    window.observe_all([(1e20, 5.0), (0.0, 1.0)]).unwrap();
    assert_close(window.predict(0.0).mean, 1.0 / 1.01, 1e-6);
    assert_eq!(window.slopes(0.0).unwrap().mean[0], 0.0);
}

#[test]
fn replaying_readings_with_their_noise_gives_the_same_model() {
    let (original, mut replayed) = (taught(stock::gp::<f32>(), 0..9), stock::gp());
    replayed.observe_all(original.readings_with_noise()).unwrap();
    assert_eq!(saved(&replayed), saved(&original));
}
