//! A record opens only in the kind of model that saved it.

use crate::common::stock::{linear, noise, process};
use crate::common::*;
use nalgebra::Vector1;
use picogp::Error;
use picogp::prelude::*;

#[derive(Clone, Copy)]
struct Own(f32);

impl Kernel for Own {
    type Scalar = f32;
    type Input = Vector1<f32>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f32 {
        (-(a.x - b.x).abs() / self.0).exp()
    }
}

#[test]
fn another_model_is_refused() {
    fn differs(from: impl Persist<Input: At>, mut to: impl Persist, cause: Error) {
        let bytes = saved(&taught(from, 0..5));
        assert_refused(&mut to, cause, |model| model.restore(&bytes));
    }
    fn gp<P: kernel::Process>(process: P) -> Gp<P, 5> {
        Gp::new(process, noise())
    }
    let ours = || gp(process::<f32>());
    differs(ours(), gp(process::<f64>()), Error::DifferentScalar);
    differs(ours(), Gp::<_, 6>::new(process::<f32>(), noise()), Error::DifferentModel);
    differs(ours(), Window::<_, 5>::new(process::<f32>(), noise()), Error::DifferentModel);
    differs(ours(), gp(kernel::Matern32::<f32, 2>::new(4.0)), Error::DifferentModel);
    differs(ours(), Gp::<_, 5>::new(process::<f32>(), Noise::std_dev(0.3)), Error::DifferentPrior);
    differs(
        ours(),
        gp(kernel::Matern52::<f32>::new(4.0).with_variance(2.0).with_mean(0.5)),
        Error::DifferentPrior,
    );
    for [lengthscale, variance, mean] in
        [[4.000_001, 2.0, 0.5], [4.0, 2.000_001, 0.5], [4.0, 2.0, 0.500_001]]
    {
        differs(
            ours(),
            gp(kernel::Matern32::<f32>::new(lengthscale).with_variance(variance).with_mean(mean)),
            Error::DifferentPrior,
        );
    }
    differs(gp(Own(4.0)), gp(Own(4.01)), Error::DifferentPrior);
    differs(
        gp(Own(4.0).with_mean_of(|[x]| x)),
        gp(Own(4.0).with_mean_of(|[x]: [_; 1]| -x)),
        Error::DifferentPrior,
    );

    let named = |name| {
        let map = features::FromFn::new(|x: [f32; 1]| x).named(name);
        LinearModel::new(map, WeightPrior::variance(1.0), noise())
    };
    differs(named("v1"), named("v2"), Error::DifferentPrior);

    let mut steady = linear::<f32>();
    steady.set_forgetting(1.0).unwrap();
    differs(linear::<f32>(), steady.clone(), Error::DifferentPrior);
    differs(
        steady.clone(),
        LinearModel::new(features::Quadratic::<f32>::new(), WeightPrior::variance(5.0), noise()),
        Error::DifferentPrior,
    );
    differs(
        steady,
        LinearModel::new(
            features::Monomials::<f32, 1, 2, 3>::new(),
            WeightPrior::variance(4.0),
            noise(),
        ),
        Error::DifferentPrior,
    );
}

#[test]
fn every_built_in_fingerprint_is_pinned() {
    use {features as f, kernel::*};
    let stationary = SquaredExponential::per_input([1.0_f32, 2.0]) * Matern12::new(1.0)
        + Matern52::new(2.0) * RationalQuadratic::new(1.0).with_alpha(3.0)
        + Periodic::new(1.0).with_period(2.0).on_inputs([1])
        + Constant::new()
        + White::new();
    let trends = Linear::new()
        + LinearQuadratic::new()
        + Polynomial::<_, 2, 3>::new(0.5)
        + Monomials::<_, 2, 2>::without_constant();
    let one = WeightPrior::variance(1.0);
    let maps = FromFeatures::new(
        f::Normalized::new(f::Polynomial::<_, 2, 1, 3>::new(1.0), [0.0..=1.0, 2.0..=3.0]),
        one,
    ) + FromFeatures::new(f::Monomials::<_, 2, 1, 3>::new(), one)
        + FromFeatures::new(f::LinearQuadratic::<_, 2, 5>::new(), WeightPrior::variance(2.0))
        + FromFeatures::new(f::ExponentialSeries::<_, 3>::new(1.0), one)
            .plus(Own(1.0))
            .on_inputs([0]);
    let mut gp = Gp::<_, 1>::new((stationary + trends + maps).with_mean_of(|_| 0.0), noise());
    gp.restore(include_bytes!("../../golden/v1_every_kernel.bin")).unwrap();
}
