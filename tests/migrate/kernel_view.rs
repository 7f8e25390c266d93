//! The kernel view keeps its readings, so any change is exact.

use super::*;
use picogp::Error;
use picogp::tune::Workspace;

fn other_process<T: Real>() -> kernel::WithMean<kernel::Matern52<T>> {
    kernel::Matern52::new(real(2.5)).with_mean(real(-1.0))
}

/// Migrates nine steps, of which every third has its own noise, and expects those from `first` on.
fn check<M: Persist<Input: At> + Clone>(bytes: &[u8], new: M, first: u64, kept: usize) {
    let mut migrated = taught(new.clone(), 20..23);
    assert_eq!(migrated.migrate(bytes).map(counts), Ok([kept, 0, 9 - kept]));
    assert!(saved(&migrated) == saved(&taught(new, first..9)));
}

fn to_any_other<T: Real>() {
    let (old, noise) = (taught(stock::gp::<T>(), 0..9), Noise::std_dev(real(0.1)));
    for bytes in [bytes_of(old.record()), bytes_of(old.record().small()), golden::<T>(1, "gp")] {
        check(&bytes, Gp::<_, 30>::new(other_process::<T>(), noise), 0, 9);
        check(&bytes, Gp::<_, 4>::new(other_process::<T>(), noise), 5, 4);
        check(&bytes, Window::<_, 4>::new(stock::process::<T>(), noise), 5, 4);
        check(&bytes, InformativeWindow::<_, 5>::new(other_process::<T>(), noise), 0, 5);
    }
}

#[test]
fn any_capacity_policy_kernel_and_noise_give_the_bits_of_a_fresh_fit() {
    to_any_other::<f32>();
    to_any_other::<f64>();
}

#[test]
fn the_golden_windows_keep_their_readings() {
    let mut timed = Gp::<_, 8>::new(kernel::Matern12::new(9.0_f32).over_time(), stock::noise());
    let fresh = taught(timed.clone(), 3..9);
    assert_eq!(timed.migrate(&golden::<f32>(1, "window")).map(counts), Ok([6, 0, 0]));
    assert!(saved(&timed) == saved(&fresh));

    let mut gp = Gp::<_, 8>::new(other_process::<f64>(), stock::noise());
    gp.migrate(&golden::<f64>(1, "informative")).unwrap();
    assert!(gp.readings_with_noise().eq(taught(stock::informative(), 0..9).readings_with_noise()));
}

#[test]
fn a_reading_that_the_new_model_would_refuse_is_dropped() {
    let mut old = gp::<f32>(0.01);
    old.observe_all([(0.0, 1.0), (0.0, 1.1), (2.0, 0.0)]).unwrap();
    assert_eq!(gp::<f32>(0.0).migrate(&bytes_of(old.record())).map(counts), Ok([2, 0, 1]));
}

#[test]
fn several_outputs_are_carried_together() {
    let mut old = Window::<_, 6>::with_outputs::<2>(stock::process::<f32>(), stock::noise());
    let mut new = Gp::<_, 9>::with_outputs::<2>(other_process::<f32>(), stock::noise());
    let (mut fresh, readings) = (new.clone(), [(0.0, [1.0, 2.0]), (3.0, [0.0, -1.0])]);
    old.observe_all(readings).unwrap();
    fresh.observe_all(readings).unwrap();
    for record in [old.record(), old.record().small()] {
        new.migrate(&bytes_of(record)).unwrap();
        assert_eq!(new.predict(1.0), fresh.predict(1.0));
        assert_eq!(stock::gp::<f32>().migrate(&bytes_of(record)), Err(Error::DifferentModel));
    }
}

#[test]
fn a_time_is_not_taken_for_two_inputs() {
    let bytes = bytes_of(taught(stock::window::<f32>(), 0..4).record());
    let mut plane = Window::<_, 6>::new(rough::<f32, 2>(4.0), stock::noise());
    assert_refused(&mut plane, Error::DifferentModel, |model| model.migrate(&bytes));
}

#[test]
fn a_tuned_model_comes_back_with_its_parameters_or_not_at_all() {
    let mut tuned = taught(Robust::new(stock::gp::<f32>()), 0..9);
    tuned.model_mut().set_parameters(&[3.0, 7.0, 0.02], &mut Workspace::new()).unwrap();
    let (bytes, bare) = (bytes_of(tuned.record().with_parameters()), bytes_of(tuned.record()));
    let mut rebooted = Robust::new(stock::gp::<f32>());
    assert_refused(&mut rebooted, Error::NotInRecord, |model| model.restore_tuned(&bare));
    rebooted.restore_tuned(&bytes).unwrap();
    assert!(saved(&rebooted) == saved(&tuned));

    // The parameters suit this model, but the rest does not.
    assert_refused(&mut stock::gp::<f32>(), Error::DifferentModel, |model| {
        model.restore_tuned(&bytes)
    });
    let mut other = Robust::new(Gp::<_, 9>::new(kernel::Periodic::<f32>::new(1.0), stock::noise()));
    assert_refused(&mut other, Error::DifferentPrior, |model| model.restore_tuned(&bytes));
}
