//! Learning hyperparameters, and acting on predictions.

mod common;

use common::*;
use picogp::Error;
use picogp::acquisition::{Acquisition, Goal};
use picogp::kernel::Parameter;
use picogp::prelude::*;
use picogp::tune::{Stop, Tuner, Workspace};

type Smooth<T> = kernel::Scaled<kernel::SquaredExponential<T>>;

fn sine<T: Real>(lengthscale: f64, noise: f64) -> Window<Smooth<T>, 24> {
    let kernel = kernel::SquaredExponential::new(real(lengthscale)).with_variance(T::ONE);
    let (mut gp, mut random) = (Window::new(kernel, Noise::std_dev(real(noise))), Random::new(1));
    for _ in 0..30 {
        let x = random.uniform(-4.0, 4.0);
        gp.observe(real::<T>(x), real(x.sin() + 0.1 * random.normal())).unwrap();
    }
    gp
}

/// The best likelihood on a grid of all three parameters, in `f64`.
fn best_on_a_grid() -> f64 {
    let (mut gp, mut workspace) = (sine::<f64>(1.0, 0.1), Workspace::new());
    let axis = |center: f64| (-6..=6).map(move |i| center * 1.2_f64.powi(i));
    let grid =
        axis(1.0).flat_map(|a| axis(1.5).flat_map(move |b| axis(0.01).map(move |c| [a, b, c])));
    grid.map(|values| {
        gp.set_parameters(&values, &mut workspace).map(|()| gp.log_marginal_likelihood()).unwrap()
    })
    .fold(f64::MIN, f64::max)
}

in_both_precisions! {
    #[test]
    fn each_step_leaves_a_whole_model_and_the_last_is_the_best() {
        let (mut gp, mut workspace) = (sine::<T>(0.3, 0.5), Workspace::new());
        let mut tuner = Tuner::new(gp.parameters()).unwrap();
        let report = loop {
            let before = gp.log_marginal_likelihood();
            let report = tuner.step(&mut gp, &mut workspace).unwrap();
            assert!(gp.log_marginal_likelihood() >= before);
            let mut fresh = Gp::<_, 24>::new(*gp.process(), gp.noise());
            fresh.observe_all(gp.readings()).unwrap();
            assert_agree(gp.predict(0.3), fresh.predict(0.3), 1e-2);
            if let Some(report) = report {
                break report;
            }
        };
        assert!(report.log_marginal_likelihood.to_f64() >= best_on_a_grid() && report.steps < 60, "{report:?}");
        assert!(report.stop == Stop::Converged || (size_of::<T>() == 4 && report.stop == Stop::NoProgress));
        assert!(tuner.best().eq(gp.parameters()));
        assert_eq!(tuner.step(&mut gp, &mut workspace), Ok(Some(report)));
    }

    #[test]
    fn fixed_and_bounded_parameters_hold() {
        let mut gp = sine::<T>(0.3, 0.5);
        let mut tuner = Tuner::<T, 3>::with_capacity(gp.parameters()).unwrap();
        tuner.fix("variance").unwrap().bound("lengthscale[0]", 0.1..=0.9).unwrap().restarts(2);
        tuner.run(&mut gp, &mut Workspace::new()).unwrap();
        let (values, mut gradient): (Vec<_>, _) = (gp.parameters().map(|p| p.value).collect(), [0.0; 3]);
        gp.log_marginal_likelihood_gradient(&mut gradient).unwrap();
        assert_eq!(values[0], 1.0);
        assert!(values[1] <= 0.9 && values[1] > 0.8999 && gradient[1] > 0.0 && gradient[2].abs() < 0.05, "{values:?} {gradient:?}");
    }

    #[test]
    fn tuning_exact_data_breaks_nothing() {
        let mut gp = Gp::<_, 20>::new(kernel::SquaredExponential::new(1.0).with_variance(1.0), Noise::<T>::std_dev(0.1));
        gp.observe_all((0..20).map(|i| (i as T / 5.0, (i as T / 5.0).sin()))).unwrap();
        let before = gp.log_marginal_likelihood();
        let report = Tuner::new(gp.parameters()).unwrap().restarts(2).run(&mut gp, &mut Workspace::new()).unwrap();
        assert!(report.log_marginal_likelihood > before + 20.0);
        assert_close(gp.predict(1.1).mean, 1.1_f64.sin(), 2e-3);
    }

    /// A model that predicts this mean and deviation everywhere.
    fn belief(mean: T, std_dev: T) -> Prediction<T> {
        Gp::<_, 1>::new(kernel::Constant::new().with_variance(std_dev * std_dev).with_mean(mean), Noise::std_dev(1.0)).predict(0.0)
    }

    #[test]
    fn acquisitions_follow_their_integrals() {
        for (mean, std_dev, best) in [(0.0, 1.0, 0.0), (1.0, 0.5, 0.2), (-1.0, 2.0, 4.9), (-1.0, 2.0, 5.1), (0.0, 1.0, 7.0)] {
            // The midpoint rule over improvements of up to 12 deviations.
            let density = |gain: f64| (-0.5 * ((best + gain - mean) / std_dev).powi(2)).exp() / (std::f64::consts::TAU.sqrt() * std_dev);
            let integral = |power| (0..120_000).map(|i| (f64::from(i) + 0.5) * 1e-4 * std_dev).map(|gain| gain.powi(power) * density(gain) * 1e-4 * std_dev).sum::<f64>();
            for (goal, sign) in [(Goal::Maximize, 1.0), (Goal::Minimize, -1.0)] {
                let (p, best) = (belief(real(sign * mean), real(std_dev)), real(sign * best));
                let score = |acquisition: Acquisition<T>| acquisition.score(goal, &p).unwrap().to_f64();
                let tolerance = by_precision::<T>(2e-5, 1e-7);
                assert_close(score(Acquisition::ProbabilityOfImprovement { best }) / integral(0), 1.0, tolerance);
                assert_close(score(Acquisition::ExpectedImprovement { best }) / integral(1), 1.0, tolerance);
                assert_close(score(Acquisition::LogExpectedImprovement { best }), integral(1).ln(), tolerance);
                assert_close(score(Acquisition::ConfidenceBound { std_devs: 2.0 }), mean + 2.0 * std_dev, 1e-6);
                assert_close(score(Acquisition::Variance), std_dev * std_dev, 1e-6);
            }
        }
    }

    #[test]
    fn acquisitions_hold_in_the_tail_and_without_doubt() {
        let score = |acquisition: Acquisition<T>, mean, std_dev| acquisition.score(Goal::Maximize, &belief(mean, std_dev));
        assert_close(score(Acquisition::LogExpectedImprovement { best: 20.0 }, 0.0, 1.0).unwrap(), -206.917_839, by_precision::<T>(2e-7, 3e-9));
        for (mean, gain, chance) in [(2.0, 1.0, 1.0), (1.0, 0.0, 0.0), (0.0, 0.0, 0.0)] {
            assert_eq!(score(Acquisition::ExpectedImprovement { best: 1.0 }, mean, 0.0), Ok(gain));
            assert_eq!(score(Acquisition::LogExpectedImprovement { best: 1.0 }, mean, 0.0), Ok(gain.ln()));
            assert_eq!(score(Acquisition::ProbabilityOfImprovement { best: 1.0 }, mean, 0.0), Ok(chance));
        }
        assert_eq!(score(Acquisition::ExpectedImprovement { best: T::NAN }, 0.0, 1.0), Err(Error::NonFiniteTarget));
        assert_eq!(score(Acquisition::Variance, T::NAN, 1.0), Err(Error::NonFiniteMean));
    }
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

/// Maximises a function of the logarithms of two parameters.
fn climb(
    tuner: &mut Tuner<f64>,
    function: impl Fn(f64, f64) -> Option<[f64; 3]>,
) -> (Stop, [f64; 2]) {
    let objective = |values: &[f64], gradient: &mut [f64]| {
        let [value, slopes @ ..] = function(values[0].ln(), values[1].ln())?;
        gradient.copy_from_slice(&slopes);
        Some(value)
    };
    let report = std::iter::repeat_with(|| tuner.step_with(objective)).flatten().next().unwrap();
    let best: Vec<_> = tuner.best().map(|parameter| parameter.value.ln()).collect();
    (report.stop, [best[0], best[1]])
}

#[test]
fn the_optimiser_solves_known_problems() {
    let tuner = || {
        Tuner::new([Parameter::new("a", (-1.2_f64).exp()), Parameter::new("b", 1.0_f64.exp())])
            .unwrap()
    };
    let rosenbrock = |x: f64, y: f64| {
        let valley = y - x * x;
        Some([
            -(1.0 - x).powi(2) - 100.0 * valley * valley,
            2.0 * (1.0 - x) + 400.0 * x * valley,
            -200.0 * valley,
        ])
    };
    let (stop, top) = climb(&mut tuner(), rosenbrock);
    assert_eq!(stop, Stop::Converged);
    assert_all_close(&top, &[1.0, 1.0], 1e-3);
    let (stop, top) = climb(tuner().bound("a", 0.1..=0.5_f64.exp()).unwrap(), rosenbrock);
    assert_eq!(stop, Stop::AtBound);
    assert_all_close(&top, &[0.5, 0.25], 1e-4);
    assert_eq!(climb(tuner().max_steps(3), rosenbrock).0, Stop::StepLimit);
    assert_eq!(climb(&mut tuner(), |_, _| None).0, Stop::Failed);
    assert_eq!(climb(&mut tuner(), |x, _| (x < 0.0).then_some([x, 1.0, 0.0])).0, Stop::NoProgress);

    // Two hills, of which the start is on the lower.
    let hills = |x: f64, y: f64| {
        Some([x - (x * x - 1.5).powi(2) - y * y, 1.0 - 4.0 * x * (x * x - 1.5), -2.0 * y])
    };
    assert!(climb(&mut tuner(), hills).1[0] < 0.0);
    assert!(climb(tuner().restarts(5), hills).1[0] > 0.0);
}

#[test]
fn readings_with_their_own_noise_keep_it() {
    let mut gp = Gp::<_, 3>::new(kernel::Matern32::new(1.0), Noise::variance(0.1));
    gp.observe_with_noise(0.0, 1.0, Noise::variance(0.25)).and(gp.observe(50.0, 1.0)).unwrap();
    gp.set_parameters(&[1.0, 3.0], &mut Workspace::new()).unwrap();
    assert_all_close(&[gp.predict_mean(0.0), gp.predict_mean(50.0)], &[0.8, 0.25], 1e-12);
    let mut gradient = [0.0; 2];
    gp.log_marginal_likelihood_gradient(&mut gradient).unwrap();
    assert_close(gradient[1], 0.5 * 3.0 * (1.0 / 16.0 - 1.0 / 4.0), 1e-12);
}

#[test]
fn mistakes_name_their_cause() {
    let (mut gp, mut workspace) = (sine::<f32>(1.0, 0.1), Workspace::new());
    let mut tuner = Tuner::new(gp.parameters()).unwrap();
    for name in ["period", "lengthscale[1]", "lengthscale[]", "lengthscale[x]", ""] {
        assert_eq!(tuner.fix(name).err(), Some(Error::UnknownParameter), "{name}");
    }
    for range in [2.0..=3.0, 0.0..=2.0, 0.5..=f32::INFINITY] {
        assert_eq!(tuner.bound("lengthscale", range).err(), Some(Error::InvalidBounds));
    }
    assert_eq!(
        Tuner::<_, 2>::with_capacity(gp.parameters()).err(),
        Some(Error::WrongParameterCount)
    );
    for (values, cause) in [
        (&[1.0, 1.0][..], Error::WrongParameterCount),
        (&[2.0, -1.0, 0.1], Error::InvalidLengthscale),
        (&[2.0, 1.0, f32::NAN], Error::InvalidNoise),
    ] {
        assert_refused(&mut gp, cause, |gp| gp.set_parameters(values, &mut workspace));
    }
    gp.clear();
    assert_eq!(tuner.run(&mut gp, &mut workspace), Err(Error::NotEnoughData));
}
