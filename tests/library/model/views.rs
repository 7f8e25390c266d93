//! The kernel view and the weight view agree.

use crate::common::*;
use nalgebra::SMatrix;
use picogp::Gaussian;
use picogp::prelude::*;
use picogp::verify::strategies;

in_both_precisions!(both_views_agree_with_the_conditional_of_the_joint_gaussian);
fn both_views_agree_with_the_conditional_of_the_joint_gaussian<T: Real>() {
    let inputs = strategies::input::<T, 4>(span(-2.0, 2.0));
    let targets = strategies::input::<T, 3>(span(-2.0, 2.0));
    for_all(64, (inputs, targets), |(x, y)| {
        let kernel = kernel::Monomials::<T, 1, 2>::new();
        let covariance = kernel.gram(&x.data.0[0]) + SMatrix::identity() * real::<T>(0.25);
        let joint = Gaussian::new([T::ZERO; 4], covariance).unwrap();
        let conditional = joint.conditional([3], [0, 1, 2], y).unwrap();
        let (mut weight_view, mut kernel_view) =
            (quadratic::<T>(0.25), Gp::<_, 3>::new(kernel, Noise::std_dev(real(0.5))));
        weight_view.observe_all((0..3).map(|i| (x[i], y[i]))).unwrap();
        kernel_view.observe_all((0..3).map(|i| (x[i], y[i]))).unwrap();
        let expected = [
            conditional.mean()[0],
            conditional.covariance()[0],
            joint.block::<0, 3>().log_density(y).unwrap(),
        ];
        for (p, likelihood) in [
            (weight_view.predict(x[3]), weight_view.log_marginal_likelihood()),
            (kernel_view.predict(x[3]), kernel_view.log_marginal_likelihood()),
        ] {
            assert_all_close(
                &[p.mean, p.observed_variance(), likelihood],
                &expected,
                by_precision::<T>(1e-4, 1e-12),
            );
        }
    });
}
