//! Publishing a mean while others read it.

use crate::common::*;
use picogp::frozen::{FrozenLinearMean, FrozenMean};
use picogp::prelude::*;
use picogp::{Error, Snapshot};

#[test]
fn each_model_writes_its_mean_in_place() {
    let (mut mean, gp) =
        (FrozenMean::new(rough::<f64, 1>(1.0)), taught(stock::informative(), 0..9));
    assert_eq!(mean.predict_mean(3.0), 0.5);
    gp.freeze_mean_into(&mut mean);
    assert_eq!(mean.predict_mean(3.0), gp.predict_mean(3.0));

    let sparse = taught(stock::sparse(), 0..9);
    sparse.freeze_mean_into(&mut mean);
    assert_close(mean.predict_mean(3.0), sparse.predict_mean(3.0), 1e-12);

    let (mut mean, linear) =
        (FrozenLinearMean::new(features::Quadratic::new()), taught(stock::linear::<f64>(), 0..9));
    linear.freeze_mean_into(&mut mean);
    assert_close(mean.predict_mean(3.0), linear.predict_mean(3.0), 1e-12);
}

#[test]
fn a_copy_that_is_in_use_is_never_written() {
    let snapshot = Snapshot::new(0, 0);
    snapshot.read(|held| {
        assert_eq!(snapshot.publish(|value| *value = 1), Ok(()));
        assert_eq!(snapshot.publish(|value| *value = 2), Err(Error::Busy));
        assert_eq!((*held, snapshot.read(|value| *value)), (0, 1));
    });
    let outcome = snapshot.publish(|value| {
        *value = 3;
        assert_eq!(snapshot.read(|value| *value), 1);
        assert_eq!(snapshot.publish(|value| *value = 4), Err(Error::Busy));
    });
    assert_eq!((outcome, snapshot.read(|value| *value)), (Ok(()), 3));
}

#[test]
fn a_reader_on_another_thread_never_sees_half_an_update() {
    let snapshot = Snapshot::new([0; 64], [0; 64]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (1..=2000).for_each(|number| while snapshot.publish(|all| all.fill(number)).is_err() {})
        });
        let mut last = 0;
        while last < 2000 {
            let all = snapshot.read(|all| *all);
            assert!(all == [all[0]; 64] && all[0] >= last);
            last = all[0];
        }
    });
}
