//! What has no peer: another kernel, the sparse model, tables and fixed point.

#![no_std]
#![no_main]

use core::array;
use mcu_bench::measure::{self, Report};
use mcu_bench::workload::{Readings, settings};
use picogp::prelude::*;

include!(concat!(env!("OUT_DIR"), "/forms.rs"));

const N: usize = 32;

#[track_caller]
fn assert_within(actual: [f32; 2], expected: [f32; 2], tolerance: f32) {
    assert!(
        (0..2).all(|i| (actual[i] - expected[i]).abs() <= tolerance),
        "{actual:?} is not {expected:?}"
    );
}

/// Measures the mean and the prediction under these names, and returns the latter.
#[inline(never)]
fn predictions<M: Predict<Scalar = f32, Input = SVector<f32, D>>, const D: usize>(
    [mean_name, predict_name]: [&str; 2],
    mut model: &M,
    query: &[f32; D],
) -> [f32; 2] {
    #[inline(never)]
    fn mean<M: Predict<Scalar = f32, Input = SVector<f32, D>>, const D: usize>(
        model: &M,
        x: &[f32; D],
    ) -> f32 {
        model.predict_mean(x)
    }

    #[inline(never)]
    fn predict<M: Predict<Scalar = f32, Input = SVector<f32, D>>, const D: usize>(
        model: &M,
        x: &[f32; D],
    ) -> [f32; 2] {
        let Prediction { mean, variance, .. } = model.predict(x);
        [mean, variance]
    }

    let report = Report { n: N, d: D };
    let alone = report.cost(mean_name, &mut model, query, |model, x| mean(*model, x));
    let both = report.cost(predict_name, &mut model, query, |model, x| predict(*model, x));
    assert!(alone == both[0], "{mean_name} differs from {predict_name}");
    both
}

#[inline(never)]
fn slide(
    model: &mut impl Model<Scalar = f32, Input = SVector<f32, 3>>,
    x: &[f32; 3],
    y: f32,
) -> bool {
    model.observe(x, y).is_ok()
}

#[board::entry]
fn main() -> ! {
    measure::main(|| {
        let (settings, mut readings, report) = (settings(), Readings::new(), Report { n: N, d: 3 });
        let xs: [[f32; 3]; N] = array::from_fn(|_| readings.input());
        let (ys, query) = (xs.map(|x| readings.target(&x)), readings.input());
        let (lengthscale, variance) = (settings.lengthscale, settings.kernel_variance);
        let noise = Noise::variance(settings.noise_variance);

        let mut rough =
            Window::<_, N>::new(kernel::Matern52::new(lengthscale).with_variance(variance), noise);
        assert!(rough.observe_all(xs.iter().zip(&ys)).is_ok());
        predictions(["matern52_mean", "matern52_predict"], &rough, &query);
        assert!(report.cost("matern52_slide", &mut rough, &query, |model, x| slide(model, x, 0.5)));

        let smooth = kernel::SquaredExponential::new(lengthscale).with_variance(variance);
        let mut sparse = SparseGp::<_, N>::new(smooth, noise);
        assert!(sparse.place_at(xs).and_then(|()| sparse.observe_all(xs.iter().zip(&ys))).is_ok());
        // With a point at each reading it is the exact model.
        assert_within(
            predictions(["sparse_mean", "sparse_predict"], &sparse, &query),
            QUERY_3.1,
            1e-4,
        );

        assert_within(
            predictions(["fixed_mean", "fixed_predict"], &FIXED, &query),
            QUERY_3.1,
            1e-6,
        );
        let one = predictions(["table_1d_mean", "table_1d"], &TABLE_1, &QUERY_1.0);
        let two = predictions(["table_2d_mean", "table_2d"], &TABLE_2, &QUERY_2.0);
        assert_within(one, QUERY_1.1, 0.01);
        assert_within(two, QUERY_2.1, 0.01);
        assert_within(
            predictions(["fixed_table_1d_mean", "fixed_table_1d"], &FIXED_TABLE_1, &QUERY_1.0),
            one,
            1e-6,
        );
        assert_within(
            predictions(["fixed_table_2d_mean", "fixed_table_2d"], &FIXED_TABLE_2, &QUERY_2.0),
            two,
            1e-6,
        );
    })
}
