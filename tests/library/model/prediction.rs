//! What a prediction and a score say.

use crate::common::*;
use picogp::prelude::*;

in_both_precisions!(latent_and_observed_differ_by_the_noise);
fn latent_and_observed_differ_by_the_noise<T: Real>() {
    let mut gp = Gp::<_, 1>::new(smooth::<T>(), Noise::std_dev(real(0.5)));
    gp.observe(T::ZERO, T::ONE).unwrap();
    let (p, score) = (gp.predict(T::ZERO), gp.score(T::ZERO, real(2.0)).unwrap());
    let expected = [0.8, 0.2, 0.45, 0.2_f64.sqrt(), 0.45_f64.sqrt()];
    assert_all_close(
        &[p.mean, p.variance, p.observed_variance(), p.std_dev(), p.observed_std_dev()],
        &expected,
        1e-6,
    );
    let density = -0.5 * (1.44 / 0.45 + (std::f64::consts::TAU * 0.45).ln());
    assert_all_close(
        &[score.standardized_residual, score.log_density],
        &[1.2 / 0.45_f64.sqrt(), density],
        1e-6,
    );
}
