//! The dynamic model agrees with the kernel view of the same prior.

use crate::common::*;
use nalgebra::Matrix3;
use picogp::kernel::{Matern12, Matern32, Matern52, Process};
use picogp::prelude::*;
use picogp::term::{AsKernel, Cycle, Matern, RandomWalk, Term, Trend, Weights};
use picogp::{Gaussian, Timed};

const READINGS: usize = 14;

/// Draws the settings of terms. A third of the amplitudes are zero, which leaves those terms out of the sum.
struct Settings(Random);

impl Settings {
    fn amplitude<T: Real>(&mut self) -> T {
        real(self.0.uniform(-0.5, 1.0).max(0.0))
    }

    /// From far below the usual gap between readings to far above it.
    fn ticks(&mut self) -> f64 {
        10.0_f64.powf(self.0.uniform(1.0, 7.0)).round()
    }

    fn walk<T: Real>(&mut self) -> RandomWalk<T> {
        RandomWalk::new(self.amplitude(), 1000 + self.ticks() as u64)
            .with_variance(self.amplitude())
    }

    fn trend<T: Real>(&mut self) -> Trend<T> {
        let trend = Trend::new(self.amplitude(), 5000 + self.ticks() as u64);
        trend.with_variance(self.amplitude()).with_rise_variance(self.amplitude())
    }

    fn cycle<T: Real, const H: usize>(&mut self) -> Cycle<T, H> {
        Cycle::new(real(self.ticks() + 0.25)).with_variance(self.amplitude())
    }

    fn matern<T: Real, K>(&mut self, new: fn(T) -> K) -> Matern<kernel::Scaled<K>>
    where
        kernel::Scaled<K>: picogp::StateSpace,
        K: Kernel<Scalar = T>,
    {
        Matern::new(new(real(self.ticks())).with_variance(self.amplitude()))
    }

    /// Under a correlated prior with a mean.
    fn weights<T: Real>(&mut self) -> Weights<features::Quadratic<T>, 3> {
        let root = Matrix3::from_fn(|_, _| 0.4 * self.0.normal());
        let covariance = (root * root.transpose() + Matrix3::identity() * 0.05).map(real::<T>);
        let belief = Gaussian::new([(); 3].map(|()| self.amplitude()), covariance).unwrap();
        Weights::new(features::Quadratic::new(), WeightPrior::from_gaussian(&belief).unwrap())
    }
}

/// Teaches both views one stream, with uneven and zero gaps and some noises of their own.
fn assert_views_agree<T: Real, P: Term<Scalar = T, Input = Timed<T>>>(
    terms: P,
    process: impl Process<Scalar = T, Input = Timed<T>>,
    start: u64,
    random: &mut Random,
) {
    let (noise, tolerance) = (Noise::std_dev(real(0.3)), by_precision::<T>(1e-3, 1e-10));
    let (mut dynamic, mut kernel_view) =
        (DynamicGp::new(terms, noise), Gp::<_, READINGS>::new(process, noise));
    let mut time = start;
    for _ in 0..READINGS {
        let x = (time, real::<T>(random.uniform(-1.0, 1.0)));
        let forecast = kernel_view.predict(x);
        assert_agree(dynamic.predict(x), forecast, tolerance);
        let y = forecast.mean + forecast.observed_std_dev() * real(random.normal());
        let own = (random.normal() > 1.0).then(|| Noise::std_dev(real(random.uniform(0.2, 2.0))));
        dynamic.observe_all([(x, y, own)]).and(kernel_view.observe_all([(x, y, own)])).unwrap();
        time += random.uniform(-300.0, 2000.0) as u64;
    }
    let later = (time + 20_000, T::ONE);
    assert_agree(dynamic.predict(later), kernel_view.predict(later), tolerance);
    let likelihood = kernel_view.log_marginal_likelihood();
    assert_close(dynamic.log_marginal_likelihood(), likelihood, tolerance);
}

in_both_precisions!(random_sums_agree_with_their_kernel);
fn random_sums_agree_with_their_kernel<T: Real>() {
    fn check<T: Real>(terms: impl Term<Scalar = T, Input = Timed<T>> + Copy, random: &mut Random) {
        let start = random.uniform(0.0, 1e15) as u64;
        assert_views_agree(terms, AsKernel::new(terms, start).with_prior_mean(), start, random);
    }
    for_all(96, proptest::num::u64::ANY, |seed| {
        let mut draw = Settings(Random::new(seed));
        let rough = draw.matern::<T, _>(Matern12::<T>::new);
        let smooth = draw.matern(Matern32::<T>::new) + draw.matern(Matern52::<T>::new);
        let cycles =
            draw.cycle::<T, 2>() + draw.cycle::<T, 1>().with_lengthscale(real(draw.ticks()));
        let walks = draw.walk::<T>() + draw.trend().with_mean(draw.amplitude());
        let fixed = draw.weights::<T>();
        let ageing = draw.weights().with_drifts([(); 3].map(|()| draw.amplitude::<T>()), 9000);
        let lengthscales = reals::<T, 3>([draw.ticks(), f64::INFINITY, draw.ticks()]);
        let wandering = draw.weights().with_lengthscales(lengthscales);
        // The factor is triangular, so the order of the terms matters to it.
        check(fixed + rough + smooth + cycles + walks + ageing + wandering, &mut draw.0);
        check(wandering + ageing + walks + cycles + smooth + rough + fixed, &mut draw.0);
        check(smooth + fixed, &mut draw.0);
    });
}

// The same, with the kernel written by hand from the library's own kernels.
in_both_precisions!(terms_are_the_kernels_that_their_names_say);
fn terms_are_the_kernels_that_their_names_say<T: Real>() {
    let (map, prior) = (features::Quadratic::new(), WeightPrior::variances(reals([0.3, 1.0, 2.0])));
    let (weather, ageing) = (Matern52::new(real::<T>(3000.0)), real::<T>(8000.0));
    let curve = Weights::new(map, prior);
    let terms = curve + Matern::new(weather) + curve.with_lengthscales([ageing; 3]);
    let curve = kernel::FromFeatures::new(map, prior).ignoring_time();
    let kernel = curve
        + weather.over_time().ignoring_inputs()
        + curve * Matern12::new(ageing).over_time().ignoring_inputs();
    for seed in 0..20 {
        assert_views_agree(terms, kernel, u64::MAX / 3, &mut Random::new(seed));
    }
}

#[test]
fn covariances_follow_their_formulas() {
    fn at(terms: impl Term<Scalar = f64, Input = u64>, a: u64, b: u64) -> f64 {
        AsKernel::new(terms, 100).eval(&a, &b)
    }
    assert_close(at(RandomWalk::new(3.0, 10).with_variance(2.0), 150, 120), 2.0 + 9.0 * 2.0, 1e-14);
    // ∫₀² (2 − u)(5 − u) du = 26/3.
    let trend = Trend::new(3.0, 10).with_variance(2.0).with_rise_variance(0.5);
    assert_close(at(trend, 150, 120), 2.0 + 0.5 * 10.0 + 9.0 * 26.0 / 3.0, 1e-14);
    // cos 60° + cos 120° + cos 180° = −1.
    let cycle = Cycle::<_, 3>::new(60.0).with_variance(2.0).with_lengthscale(35.0);
    assert_close(at(cycle, 170, 100), -2.0 * (-2.0_f64).exp(), 1e-14);
}

#[test]
fn the_kernel_view_of_time_and_inputs_is_saved_and_tuned() {
    let kernel =
        Matern32::new(3.0_f32).ignoring_time() * Matern32::new(9.0).over_time().ignoring_inputs();
    let fresh = Window::<_, 8>::new(kernel, Noise::std_dev(0.1));
    let (mut model, mut restored) = (taught(fresh.clone(), 1 << 40..(1 << 40) + 12), fresh);
    restored.restore(&saved(&model)).unwrap();
    assert!(restored.readings_with_noise().eq(model.readings_with_noise()));
    let before = model.log_marginal_likelihood();
    let mut tuner = picogp::tune::Tuner::new(model.parameters()).unwrap();
    tuner.run(&mut model, &mut picogp::tune::Workspace::new()).unwrap();
    assert!(model.log_marginal_likelihood() > before + 1.0);
}
