//! Frozen models, and their conversion to `f32`.

mod compact_source;
mod fixed;
pub mod source;
mod table;

use crate::common::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::frozen::{Export, TOLERANCE};
use picogp::prelude::*;

fn readings(count: usize, noise: f64) -> Vec<([f64; 2], f64)> {
    let mut random = Random::new(1);
    let mut reading = || {
        let x = [(); 2].map(|()| f64::from(random.uniform(-3.0, 3.0) as f32));
        (x, x[0].sin() + 0.2 * x[1] + noise * random.normal())
    };
    (0..count).map(|_| reading()).collect()
}

fn queries() -> impl Iterator<Item = [f32; 2]> {
    (-6..=6).flat_map(|i| (-3..=3).map(move |j| [i as f32 / 2.0, j as f32]))
}

/// Checks the frozen forms of a model against it, with tolerances for [mean, variance, mean only].
fn check_frozen(
    live: &impl Predict<Scalar = f64, Input = Vector2<f64>>,
    frozen: &impl Predict<Scalar = f64, Input = Vector2<f64>>,
    single: &impl Predict<Scalar = f32, Input = Vector2<f32>>,
    mean_only: impl Fn([f32; 2]) -> f32,
    tolerances: [f64; 3],
) {
    for x in queries() {
        let expected = live.predict(x.map(f64::from));
        assert_eq!(frozen.predict(x.map(f64::from)), expected);
        let [mean, variance] = errors(single.predict(x), expected);
        let alone = (f64::from(mean_only(x)) - expected.mean).abs() / expected.observed_std_dev();
        assert!(
            [mean, variance, alone].iter().zip(tolerances).all(|(&error, most)| error <= most),
            "{mean} {variance} {alone}"
        );
    }
    assert!(
        !single.predict([f32::INFINITY, 0.0]).is_valid()
            && mean_only([0.0, f32::INFINITY]).is_nan()
    );
}

#[test]
fn frozen_models_keep_their_accuracy_in_f32() {
    for (std_dev, tolerances) in [(0.1, [2e-4, 1.5e-4, 5e-4]), (0.01, [2e-2, 1.5e-2, 6e-2])] {
        let (smooth, noise) =
            (kernel::SquaredExponential::per_input([1.0, 4.0]), Noise::std_dev(std_dev));
        let mut gp = Gp::<_, 64>::new(smooth, noise);
        gp.observe_all(readings(63, std_dev)).unwrap();
        let frozen = gp.freeze();
        let (single, mean) = (frozen.to_f32().unwrap(), frozen.mean_only().to_f32().unwrap());
        check_frozen(&gp, &frozen, &single, |x| mean.predict_mean(x), tolerances);

        let mut sparse = SparseGp::<_, 40>::new(smooth, noise);
        sparse
            .place_on_grid([-3.0..=3.0, -3.0..=3.0], [12, 3])
            .and(sparse.observe_all(readings(500, std_dev)))
            .unwrap();
        let frozen = sparse.freeze();
        let (single, mean) = (frozen.to_f32().unwrap(), frozen.mean_only().to_f32().unwrap());
        check_frozen(&sparse, &frozen, &single, |x| mean.predict_mean(x), tolerances);

        let mut linear = LinearModel::new(
            features::Monomials::<_, 2, 3, 10>::new(),
            WeightPrior::variance(1e4),
            noise,
        );
        linear.observe_all(readings(500, std_dev)).unwrap();
        let frozen = linear.freeze();
        let (single, mean) = (frozen.to_f32().unwrap(), frozen.mean_only().to_f32().unwrap());
        check_frozen(&linear, &frozen, &single, |x| mean.predict_mean(x), tolerances);
    }
}

#[test]
fn what_does_not_fit_f32_is_refused() {
    let mut precise = Gp::<_, 40>::new(kernel::SquaredExponential::new(30.0), Noise::std_dev(1e-5));
    precise.observe_all(readings(40, 0.0)).unwrap();
    assert_eq!(precise.freeze().to_f32().err(), Some(Error::PrecisionLost));
    let mut huge = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(1e30),
        Noise::std_dev(1e-30),
    );
    huge.observe(1.0, 1.0).unwrap();
    assert_eq!(huge.freeze().to_f32().err(), Some(Error::Overflow));
    assert_eq!(kernel::Matern12::<f64>::new(1e-30).to_f32(), Err(Error::InvalidLengthscale));
    for name in ["", "model", "1ST", "A B", "A: u8 = 0; static B"] {
        assert_eq!(precise.freeze().source(name).err(), Some(Error::InvalidName));
    }
}

#[test]
fn a_model_frozen_in_place_of_a_larger_one_keeps_nothing_of_it() {
    let new = |lengthscale| (kernel::Matern52::new(lengthscale), Noise::std_dev(lengthscale / 9.0));
    let [large, small] = [(11, new(1.0)), (5, new(2.0))].map(|(count, (kernel, noise))| {
        let (mut gp, mut sparse) =
            (Gp::<_, 11>::new(kernel, noise), SparseGp::<_, 11>::new(kernel, noise));
        let readings = readings(count, 0.1);
        sparse.place_at(readings.iter().map(|(x, _)| x)).unwrap();
        gp.observe_all(&readings).and(sparse.observe_all(&readings)).unwrap();
        (gp, sparse)
    });
    let (mut gp, mut sparse) = (large.0.freeze(), large.1.freeze());
    let (mut single_gp, mut single_sparse) = (gp.to_f32().unwrap(), sparse.to_f32().unwrap());
    small.0.freeze_into(&mut gp);
    small.1.freeze_into(&mut sparse);
    gp.to_f32_into(&mut single_gp, TOLERANCE)
        .and(sparse.to_f32_into(&mut single_sparse, TOLERANCE))
        .unwrap();
    assert_eq!((gp, sparse), (small.0.freeze(), small.1.freeze()));
    assert_eq!(Ok(single_gp), small.0.freeze().to_f32());
    assert_eq!(Ok(single_sparse), small.1.freeze().to_f32());
}

#[test]
fn a_thawed_model_carries_on_as_the_live_one_does() {
    macro_rules! check {
        ($model:expr) => {{
            let live = taught($model, 0..9);
            let thawed = taught(live.freeze().thaw(), 9..15);
            assert_agree(thawed.predict(2.5), taught(live, 9..15).predict(2.5), 1e-12);
        }};
    }
    let mut sparse = SparseGp::<_, 6>::new(stock::process::<f64>(), stock::noise());
    sparse.place_on_grid([0.0..=16.0], [5]).unwrap();
    check!(sparse);
    check!(quadratic::<f64>(0.1));
}

#[test]
fn a_correction_sits_on_a_model_in_flash() {
    static FACTORY: picogp::frozen::FrozenLinearMean<features::Quadratic<f32>, 3> =
        picogp::frozen::FrozenLinearMean::v1(features::Quadratic::new(), &[1.0, 0.0, 5.0]);
    fn predict_mean(inputs: [f32; 1]) -> f32 {
        FACTORY.predict_mean(inputs)
    }
    type Prior = kernel::WithMeanOf<kernel::Matern32<f32>, 1>;
    const PRIOR: Prior = kernel::WithMeanOf::new(kernel::Matern32::new(1.0), predict_mean);

    let mut gp = Gp::<_, 4>::new(PRIOR, Noise::variance(1.0));
    gp.observe(2.0, 11.0).unwrap();
    assert_eq!([gp.predict(2.0).mean, gp.predict(100.0).mean], [10.0, 10_005.0]);
    // It is the same model under the other spelling.
    let other = kernel::Matern32::new(1.0).with_mean_of(|x| FACTORY.predict_mean(x));
    assert_eq!(Gp::<_, 4>::new(other, Noise::variance(1.0)).restore(&saved(&gp)), Ok(()));
}
