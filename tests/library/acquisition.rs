//! Acting on predictions.

use crate::common::*;
use picogp::Error;
use picogp::acquisition::{Acquisition, Goal};
use picogp::prelude::*;

/// What a model predicts that has this mean and deviation everywhere.
fn belief<T: Real>(mean: f64, std_dev: f64) -> Prediction<T> {
    let process =
        kernel::Constant::<T>::new().with_variance(real(std_dev * std_dev)).with_mean(real(mean));
    Gp::<_, 1>::new(process, Noise::std_dev(T::ONE)).predict(T::ZERO)
}

in_both_precisions!(acquisitions_follow_their_integrals);
fn acquisitions_follow_their_integrals<T: Real>() {
    for (mean, std_dev, best) in
        [(0.0, 1.0, 0.0), (1.0, 0.5, 0.2), (-1.0, 2.0, 4.9), (-1.0, 2.0, 5.1), (0.0, 1.0, 7.0)]
    {
        // The midpoint rule over improvements of up to 12 deviations.
        let density = |gain: f64| {
            (-0.5 * ((best + gain - mean) / std_dev).powi(2)).exp()
                / (std::f64::consts::TAU.sqrt() * std_dev)
        };
        let integral = |power| {
            (0..120_000)
                .map(|i| (f64::from(i) + 0.5) * 1e-4 * std_dev)
                .map(|gain| gain.powi(power) * density(gain) * 1e-4 * std_dev)
                .sum::<f64>()
        };
        for (goal, sign) in [(Goal::Maximize, 1.0), (Goal::Minimize, -1.0)] {
            let (p, best) = (belief(sign * mean, std_dev), real(sign * best));
            let score = |acquisition: Acquisition<T>| acquisition.score(goal, &p).unwrap().to_f64();
            let tolerance = by_precision::<T>(2e-5, 1e-7);
            assert_close(
                score(Acquisition::ProbabilityOfImprovement { best }) / integral(0),
                1.0,
                tolerance,
            );
            assert_close(
                score(Acquisition::ExpectedImprovement { best }) / integral(1),
                1.0,
                tolerance,
            );
            assert_close(
                score(Acquisition::LogExpectedImprovement { best }),
                integral(1).ln(),
                tolerance,
            );
            assert_close(
                score(Acquisition::ConfidenceBound { std_devs: real(2.0) }),
                mean + 2.0 * std_dev,
                1e-6,
            );
            assert_close(score(Acquisition::Variance), std_dev * std_dev, 1e-6);
        }
    }
}

in_both_precisions!(acquisitions_hold_in_the_tail_and_without_doubt);
fn acquisitions_hold_in_the_tail_and_without_doubt<T: Real>() {
    let score = |acquisition: Acquisition<T>, mean, std_dev| {
        acquisition.score(Goal::Maximize, &belief(mean, std_dev))
    };
    assert_close(
        score(Acquisition::LogExpectedImprovement { best: real(20.0) }, 0.0, 1.0).unwrap(),
        -206.917_839,
        by_precision::<T>(2e-7, 3e-9),
    );
    for (mean, gain, chance) in [(2.0, 1.0, 1.0), (1.0, 0.0, 0.0), (0.0, 0.0, 0.0)] {
        assert_eq!(
            score(Acquisition::ExpectedImprovement { best: T::ONE }, mean, 0.0),
            Ok(real(gain))
        );
        assert_eq!(
            score(Acquisition::LogExpectedImprovement { best: T::ONE }, mean, 0.0),
            Ok(real(f64::ln(gain)))
        );
        assert_eq!(
            score(Acquisition::ProbabilityOfImprovement { best: T::ONE }, mean, 0.0),
            Ok(real(chance))
        );
    }
    assert_eq!(
        score(Acquisition::ExpectedImprovement { best: real::<T>(f64::NAN) }, 0.0, 1.0),
        Err(Error::NonFiniteTarget)
    );
    assert_eq!(score(Acquisition::Variance, f64::NAN, 1.0), Err(Error::NonFiniteMean));
}

#[test]
fn the_choice_is_the_best_candidate() {
    let gp = sine::<f32>(1.0, 0.1);
    let candidates = [-1.5, 0.0, 1.5, 9.0];
    let pick = |acquisition: Acquisition<f32>, goal| {
        acquisition.choose(goal, &gp, candidates).unwrap().candidate
    };
    assert_eq!(pick(Acquisition::ConfidenceBound { std_devs: 0.5 }, Goal::Maximize), 1.5);
    assert_eq!(pick(Acquisition::ConfidenceBound { std_devs: 0.5 }, Goal::Minimize), -1.5);
    assert_eq!(pick(Acquisition::Variance, Goal::Minimize), 9.0);
    // Every improvement has underflowed, and they still have an order.
    let hopeless = Acquisition::ExpectedImprovement { best: 100.0 }
        .choose(Goal::Maximize, &gp, &candidates)
        .unwrap();
    assert_eq!((hopeless.index, hopeless.score), (3, 0.0));
    assert_eq!(
        Acquisition::Variance.choose(Goal::Maximize, &gp, [0.0; 0]),
        Err(Error::NotEnoughData)
    );
    assert_eq!(
        Acquisition::Variance.choose(Goal::Maximize, &gp, [f32::NAN]),
        Err(Error::NonFiniteInput)
    );
}
