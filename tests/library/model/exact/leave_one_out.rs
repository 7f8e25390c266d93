//! Predicting each reading from the others.

use crate::common::*;
use picogp::Error;
use picogp::prelude::*;

#[test]
fn leave_one_out_equals_refitting() {
    let readings =
        [(0.0, 0.1, 0.1), (0.7, 0.8, 0.3), (1.1, 3.0, 0.1), (2.0, 0.9, 0.2), (2.6, 0.4, 0.1)];
    let mut full = gp::<f64>(0.01);
    assert_eq!(full.leave_one_out_accuracy(), Err(Error::NotEnoughData));
    full.observe_all(readings.map(|(x, y, noise)| (x, y, Noise::std_dev(noise)))).unwrap();
    let (mut squares, mut covered) = (0.0, 0.0);
    for ((index, (x, y, noise)), left_out) in
        readings.into_iter().enumerate().zip(full.leave_one_out())
    {
        let mut rest = full.clone();
        rest.remove(index).unwrap();
        let p = rest.predict(x);
        assert_all_close(
            &[left_out.mean, left_out.variance, left_out.noise_variance],
            &[p.mean, p.variance, noise * noise],
            1e-12,
        );
        squares += (y - p.mean).powi(2);
        covered += f64::from((y - p.mean).abs() < 1.96 * left_out.observed_std_dev());
    }
    let accuracy = full.leave_one_out_accuracy().unwrap();
    assert!(accuracy.count() == 5 && covered > 0.0 && covered < 5.0);
    assert_all_close(
        &[accuracy.rmse().unwrap(), accuracy.coverage().unwrap()],
        &[(squares / 5.0_f64).sqrt(), covered / 5.0],
        1e-12,
    );
}
