//! Saving and restoring: the identity, every kind of wrong bytes, and power cuts.

mod fingerprint;
mod record;

use crate::common::stock::{noise, process};
use crate::common::*;
use picogp::Error;
use picogp::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

fn carries_on<M: Persist<Input: At> + Clone>(name: &str, fresh: M, steps: u64, stale_steps: u64) {
    let original = taught(fresh.clone(), 0..steps);
    let mut bytes = vec![0xA5; M::SAVED_SIZE + 3];
    assert_eq!(original.save(&mut bytes), Ok(M::SAVED_SIZE));
    let mut restored = taught(fresh, 40..40 + stale_steps);
    restored.restore(&bytes).unwrap();
    assert!(bytes == [saved(&restored), vec![0xA5; 3]].concat(), "{name}");
    assert_eq!(original.predict(M::Input::at(99)), restored.predict(M::Input::at(99)), "{name}");
    let [original, restored] = [original, restored].map(|model| taught(model, steps..steps + 9));
    assert!(saved(&original) == saved(&restored), "{name}");
}

#[test]
fn restore_after_save_is_the_identity() {
    for_all(128, (0..20_u64, 0..20_u64), |(steps, stale_steps)| {
        each_model!(f32, carries_on, steps, stale_steps);
        each_model!(f64, carries_on, steps, stale_steps);
    });
}

fn refuses<M: Persist<Input: At>>(name: &str, fresh: M, bytes: &[u8]) {
    let mut model = taught(fresh, 0..4);
    let before = saved(&model);
    assert!(
        model.restore(bytes).is_err() && model.restore_newest([bytes, bytes]).is_err(),
        "{name}"
    );
    assert!(saved(&model) == before, "{name}");
}

#[test]
fn arbitrary_bytes_never_load() {
    for_all(128, (vec(any::<u8>(), 0..900), 0..900_u32), |(bytes, size)| {
        each_model!(f32, refuses, &bytes);
        each_model!(f32, refuses, &[b"pcgp", &size.to_le_bytes()[..], &bytes].concat());
    });
}

/// Even with a right checksum, altered bytes are refused or give a model that answers honestly.
fn survives_forgery<M: Persist<Input: At>>(_: &str, fresh: M, edits: &[(usize, u8)]) {
    let mut model = taught(fresh, 0..9);
    let mut bytes = saved(&model);
    edits.iter().for_each(|&(index, byte)| bytes[index % M::SAVED_SIZE] = byte);
    reseal(&mut bytes);
    let before = saved(&model);
    assert!(model.restore(&bytes).is_ok() || saved(&model) == before);
    let _ = model.observe(M::Input::at(20), Real::ONE);
    let prediction = model.predict(M::Input::at(21));
    assert!(prediction.variance >= Real::ZERO, "{prediction:?}");
}

#[test]
fn forged_bytes_never_panic() {
    let byte = prop_oneof![any::<u8>(), Just(0x7F), Just(0xFF)];
    for_all(128, vec((any::<usize>(), byte), 1..6), |edits| {
        each_model!(f32, survives_forgery, &edits);
    });
}

fn notices_damage<M: Persist<Input: At>>(name: &str, fresh: M) {
    let mut model = taught(fresh, 0..9);
    let bytes = saved(&model);
    for index in 0..bytes.len() {
        assert_eq!(model.restore(&bytes[..index]), Err(Error::BufferTooSmall), "{name}");
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        let cause = model.restore(&flipped).unwrap_err();
        assert!(index < 8 || cause == Error::Corrupt, "{name} at {index}: {cause}");
    }
    for erased in [0x00, 0xFF] {
        assert_eq!(model.restore(&vec![erased; bytes.len()]), Err(Error::NotASavedModel));
    }
    assert_eq!(model.save(&mut vec![0; bytes.len() - 1]), Err(Error::BufferTooSmall));
    let mut newer = bytes.clone();
    newer[12] = 4;
    reseal(&mut newer);
    assert_eq!(model.restore(&newer), Err(Error::UnsupportedVersion));
    assert!(saved(&model) == bytes, "{name}");
}

#[test]
fn damage_is_noticed() {
    each_model!(f32, notices_damage);
}

#[test]
fn a_power_cut_at_any_byte_leaves_the_old_model_or_the_new() {
    type Tracker = Window<Rough<f32>, 4>;
    let fresh = Tracker::new(process(), noise());
    let mut flash = [[0xFF; Tracker::SAVED_SIZE]; 2];
    let reboot = |flash: &[[u8; Tracker::SAVED_SIZE]; 2]| {
        let mut model = fresh.clone();
        model.restore_newest([&flash[0], &flash[1]]).map(|()| saved(&model)).ok()
    };
    let mut old = None;
    for generation in 1..5 {
        let model = taught(fresh.clone(), 0..3 * generation);
        let (new, mut buffer) = (Some(saved(&model)), [0; Tracker::SAVED_SIZE]);
        let slot = model.save_next([&flash[0], &flash[1]], &mut buffer).unwrap();
        // Flash is erased and then written; EEPROM is overwritten.
        let erasing = (0..buffer.len()).map(|index| (index, 0xFF)).filter(|_| generation % 2 == 0);
        for (index, byte) in erasing.chain(buffer.into_iter().enumerate()) {
            let found = reboot(&flash);
            assert!(found == old || found == new, "generation {generation}, byte {index}");
            flash[slot][index] = byte;
        }
        assert!(reboot(&flash) == new);
        old = new;
    }
}

#[test]
fn slots_that_are_cut_short_are_refused() {
    let model = taught(stock::gp::<f32>(), 0..5);
    let (record, erased) = (saved(&model), vec![0xFF; saved(&model).len()]);
    let mut buffer = record.clone();
    for len in [1, 24, 28, record.len() - 1] {
        for slots in [[&record, &erased], [&erased, &erased], [&record, &record]] {
            let cut = slots.map(|slot| &slot[..len]);
            assert_eq!(model.save_next(cut, &mut buffer), Err(Error::BufferTooSmall));
        }
        // A file that a power cut left short is the one to write again.
        assert_eq!(model.save_next([&record, &record[..len]], &mut buffer), Ok(1));
    }
    assert_eq!(model.save_next([&[], &[]], &mut buffer), Ok(0));
}

#[test]
fn the_front_of_a_larger_record_names_the_difference() {
    let mut small = Gp::<_, 4>::new(process::<f32>(), noise());
    let len = saved(&small).len();
    let mut torn = saved(&small);
    torn[5..].fill(0xFF);
    for (bytes, cause) in [
        (saved(&stock::gp::<f32>()), Error::DifferentModel),
        (saved(&stock::sparse::<f32>()), Error::DifferentModel),
        (saved(&Gp::<_, 4>::new(rough::<f32, 2>(4.0), noise())), Error::DifferentModel),
        (saved(&Gp::<_, 4>::new(process::<f64>(), noise())), Error::DifferentScalar),
        (torn, Error::Corrupt),
    ] {
        assert_refused(&mut small, cause, |model| model.restore(&bytes[..len]));
        assert_refused(&mut small, cause, |model| {
            model.restore_newest([&[0xFF; 99], &bytes[..len]])
        });
    }
}

/// Records have grown since version 1, so the second of two slots that lie back to back has moved.
#[test]
fn slots_that_lie_back_to_back_survive_a_record_that_grows() {
    fn check<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
        let path = format!("{}/tests/golden/v1_{name}_f32.bin", env!("CARGO_MANIFEST_DIR"));
        let numbered = |sequence: u8| {
            let mut record = std::fs::read(&path).unwrap();
            record[8] = sequence;
            reseal(&mut record);
            record
        };
        let boot = |eeprom: &[u8]| {
            let (first, second) = eeprom.split_at(M::SAVED_SIZE);
            let [mut restored, mut migrated] = [fresh.clone(), fresh.clone()];
            restored.restore_newest([first, second]).unwrap();
            assert!(migrated.migrate_newest([first, second]).unwrap().is_exact());
            assert!(saved(&restored) == saved(&migrated), "{name}");
            restored
        };
        for (first, second) in [(numbered(4), numbered(5)), (numbered(6), numbered(5))] {
            let mut eeprom = [first, second].concat();
            eeprom.resize(2 * M::SAVED_SIZE, 0xFF);
            let old = boot(&eeprom);
            // With its first record damaged, the second must still be found.
            let mut damaged = eeprom.clone();
            damaged[5] ^= 1;
            assert!(saved(&boot(&damaged)) == saved(&old), "{name}");

            let (new, mut buffer) = (taught(old.clone(), 9..12), vec![0; M::SAVED_SIZE]);
            let slots = eeprom.split_at(M::SAVED_SIZE).into();
            let start = new.save_next(slots, &mut buffer).unwrap() * M::SAVED_SIZE;
            for (index, byte) in buffer.into_iter().enumerate() {
                if index % 16 == 0 {
                    assert!(saved(&boot(&eeprom)) == saved(&old), "{name}, cut at {index}");
                }
                eeprom[start + index] = byte;
            }
            assert!(saved(&boot(&eeprom)) == saved(&new), "{name}");
        }
    }
    each_model!(f32, check);
}
