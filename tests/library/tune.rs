//! Learning hyperparameters.

use crate::common::*;
use picogp::Error;
use picogp::kernel::Parameter;
use picogp::prelude::*;
use picogp::tune::{Stop, Tuner, Workspace};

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

in_both_precisions!(each_step_leaves_a_whole_model_and_the_last_is_the_best);
fn each_step_leaves_a_whole_model_and_the_last_is_the_best<T: Real>() {
    let (mut gp, mut workspace) = (sine::<T>(0.3, 0.5), Workspace::new());
    let mut tuner = Tuner::new(gp.parameters()).unwrap();
    let report = loop {
        let before = gp.log_marginal_likelihood();
        let report = tuner.step(&mut gp, &mut workspace).unwrap();
        assert!(gp.log_marginal_likelihood() >= before);
        let mut fresh = Gp::<_, 32>::new(*gp.process(), gp.noise());
        fresh.observe_all(gp.readings_with_noise()).unwrap();
        assert_agree(gp.predict(real::<T>(0.3)), fresh.predict(real::<T>(0.3)), 1e-2);
        if let Some(report) = report {
            break report;
        }
    };
    assert!(
        report.log_marginal_likelihood.to_f64() >= best_on_a_grid() && report.steps < 60,
        "{report:?}"
    );
    assert!(
        report.stop == Stop::Converged || (size_of::<T>() == 4 && report.stop == Stop::NoProgress)
    );
    assert!(tuner.best().eq(gp.parameters()));
    assert_eq!(tuner.step(&mut gp, &mut workspace), Ok(Some(report)));
}

in_both_precisions!(fixed_and_bounded_parameters_hold);
fn fixed_and_bounded_parameters_hold<T: Real>() {
    let mut gp = sine::<T>(0.3, 0.5);
    let mut tuner = Tuner::<T, 3>::with_capacity(gp.parameters()).unwrap();
    tuner.fix("variance").unwrap().bound("lengthscale[0]", span(0.1, 0.9)).unwrap().restarts(2);
    tuner.run(&mut gp, &mut Workspace::new()).unwrap();
    let (values, mut gradient): (Vec<_>, _) =
        (gp.parameters().map(|p| p.value).collect(), [T::ZERO; 3]);
    gp.log_marginal_likelihood_gradient(&mut gradient).unwrap();
    assert_eq!(values[0], T::ONE);
    assert!(
        values[1] <= real(0.9)
            && values[1] > real(0.8999)
            && gradient[1] > T::ZERO
            && gradient[2].abs() < real(0.05),
        "{values:?} {gradient:?}"
    );
}

in_both_precisions!(tuning_exact_data_breaks_nothing);
fn tuning_exact_data_breaks_nothing<T: Real>() {
    let mut gp = Gp::<_, 32>::new(smooth().with_variance(T::ONE), Noise::<T>::std_dev(real(0.1)));
    let inputs = (0..20).map(|i| real::<T>(f64::from(i) / 5.0));
    gp.observe_all(inputs.map(|x| (x, real::<T>(x.to_f64().sin())))).unwrap();
    let before = gp.log_marginal_likelihood();
    let report = Tuner::new(gp.parameters())
        .unwrap()
        .restarts(2)
        .run(&mut gp, &mut Workspace::new())
        .unwrap();
    assert!(report.log_marginal_likelihood > before + real(20.0));
    assert_close(gp.predict(real::<T>(1.1)).mean, 1.1_f64.sin(), 2e-3);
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
