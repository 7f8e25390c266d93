//! The store gives the newest whole record, whatever has happened to the others.

use crate::common::*;
use crate::mock::{Correction, Mock};
use crate::{FIRST_BOOT, boot, store};
use picogp::flash::Store;
use picogp::prelude::*;

type Small = TemporalGp<Rough<f32>>;

/// A model whose last time tells which save it is.
fn numbered(number: u64) -> Small {
    taught(stock::temporal(), number..number + 1)
}

/// The number of the save that loads, and whether the store says that it fell back.
fn loaded<const R: usize, const W: usize, const E: usize>(
    flash: &mut Mock<R, W, E>,
) -> (u64, bool) {
    let mut model = stock::temporal::<f32>();
    let migration = store(flash).migrate(&mut model).unwrap();
    (model.last_time().unwrap(), migration.fell_back)
}

/// A flash after this many saves in one boot, and the bytes that the last of them changed.
fn after_saves<const E: usize>(saves: u64) -> (Mock<1, 8, E>, std::ops::Range<usize>) {
    let mut flash = Mock::<1, 8, E>::new(6);
    let mut running = store(&mut flash);
    running.erase().unwrap();
    (1..=saves).for_each(|number| running.save(numbered(number).record()).unwrap());
    // All but its header and its checksum is the same wherever it lies.
    let last = saved(&numbered(saves));
    let body = &last[24..last.len() - 4];
    let start = flash.bytes.windows(body.len()).position(|bytes| bytes == body).unwrap() - 24;
    (flash, start..start + last.len())
}

#[test]
fn a_flipped_bit_anywhere_loses_at_most_its_own_record_and_the_caller_can_tell() {
    fn check<const E: usize>(saves: u64) {
        let (mut flash, newest) = after_saves::<E>(saves);
        for address in flash.range().map(|address| address as usize) {
            // Every bit of what could be a header, and one of each other byte.
            let bits =
                if address % Small::SAVED_SIZE < 12 { 0..8 } else { address % 8..address % 8 + 1 };
            for bit in bits {
                flash.bytes[address] ^= 1 << bit;
                let is_hit = newest.contains(&address);
                let expected = (saves - u64::from(is_hit), is_hit);
                assert_eq!(loaded(&mut flash), expected, "bit {bit} at {address} after {saves}");
                flash.bytes[address] ^= 1 << bit;
            }
        }
    }
    // The newest is behind others in its page, starts a page, and has gone round the ring with one to a page.
    check::<512>(7);
    check::<256>(11);
    check::<128>(6);
}

#[test]
fn a_word_that_cannot_be_read_loses_at_most_its_own_record() {
    for correction in [Correction::Torn, Correction::TornAndErased] {
        for saves in [7, 9] {
            let (mut flash, newest) = after_saves::<512>(saves);
            flash.correction = correction;
            for address in flash.range().step_by(8).map(|address| address as usize) {
                let mut flash = flash.clone();
                flash.is_torn[address / 8] = true;
                let (number, fell_back) = loaded(&mut flash);
                assert_eq!(number, saves - u64::from(newest.contains(&address)), "{address}");
                assert!(fell_back || number == saves, "{address}");
                store(&mut flash).save(numbered(50).record()).unwrap();
                assert_eq!(loaded(&mut flash).0, 50, "{address}");
            }
        }
    }
}

#[test]
fn saving_goes_on_after_any_cut_on_flash_with_error_correction() {
    fn check<M: Persist<Input: At> + Clone>(name: &str, fresh: M, correction: Correction) {
        let [old, new, next] = [2, 4, 6].map(|steps| taught(fresh.clone(), 0..steps));
        let mut flash = Mock::<1, 8, 1024>::new(4);
        store(&mut flash).erase().unwrap();
        flash.correction = correction;
        assert!(boot(&fresh, &mut flash).is_none(), "{name}");
        store(&mut flash).save(old.record()).unwrap();
        for power in (0..M::RECORD_SIZE + 4).step_by(7) {
            let mut flash = Mock { power, ..flash.clone() };
            assert!(store(&mut flash).save(new.record()).is_err());
            flash.power = usize::MAX;
            assert!(boot(&fresh, &mut flash) == Some(saved(&old)), "{name}, cut after {power}");
            store(&mut flash).save(next.record()).unwrap();
            assert!(boot(&fresh, &mut flash) == Some(saved(&next)), "{name}, cut after {power}");
        }
    }
    each_model!(f32, check, Correction::Torn);
    each_model!(f32, check, Correction::TornAndErased);
}

#[test]
fn every_save_works_beside_a_worn_page() {
    for (address, value) in
        [(512 * 3, 0x00), (512 * 3 + 9, 0x80), (512 + 300, 0xFE), (512 * 8 + 50, 0xFF)]
    {
        for saves_in_a_boot in [1, 100] {
            let mut flash = Mock::<1, 8, 512>::new(10);
            flash.worn = Some((address, value));
            let range = flash.range();
            let mut running = Store::new(flash, range.clone()).unwrap();
            for number in 0..100 {
                if number % saves_in_a_boot == 0 {
                    running = Store::new(running.flash_mut().clone(), range.clone()).unwrap();
                }
                running.save(numbered(number).record()).unwrap();
                assert_eq!(loaded(running.clone().flash_mut()).0, number, "worn at {address}");
            }
        }
    }
}

#[test]
fn a_save_after_a_factory_reset_loads() {
    use embedded_storage::nor_flash::NorFlash;
    for uses_the_verb in [true, false] {
        let flash = Mock::<1, 8, 1024>::new(6);
        let range = flash.range();
        let mut running = Store::new(flash, range.clone()).unwrap();
        (0..11).for_each(|number| running.save(numbered(number).record()).unwrap());
        match uses_the_verb {
            true => running.erase().unwrap(),
            false => running.flash_mut().erase(range.start, range.end).unwrap(),
        }
        assert_eq!(running.migrate(&mut numbered(0)), Err(FIRST_BOOT));
        running.save(numbered(50).record()).unwrap();
        assert_eq!(loaded(running.flash_mut()), (50, false));
    }
}

#[test]
fn a_cut_in_a_factory_reset_brings_back_no_older_page() {
    let (flash, _) = after_saves::<128>(6);
    for power in 0..20 {
        let (mut flash, mut model) = (Mock { power, ..flash.clone() }, numbered(0));
        let is_erased = store(&mut flash).erase().is_ok();
        let found = store(&mut flash).migrate(&mut model).map(|_| model.last_time());
        assert_eq!(found, if is_erased { Err(FIRST_BOOT) } else { Ok(Some(6)) }, "{power}");
    }
}
