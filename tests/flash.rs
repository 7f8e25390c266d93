//! Models in NOR flash: power cuts, the flash's own errors, and wear.

mod common;
#[path = "flash/damage.rs"]
mod damage;
#[path = "flash/mock.rs"]
mod mock;

use common::*;
use mock::{Fault, Mock};
use picogp::flash::{Store, StoreError};
use picogp::prelude::*;
use picogp::tune::Workspace;
use picogp::{Error, ModelKind};

const FIRST_BOOT: StoreError<Fault> = StoreError::Record(Error::NotASavedModel);

fn store<const R: usize, const W: usize, const E: usize>(
    flash: &mut Mock<R, W, E>,
) -> Store<&mut Mock<R, W, E>> {
    let range = flash.range();
    Store::new(flash, range).unwrap()
}

/// What a device that starts with this flash has learnt, bit for bit.
fn boot<M: Persist + Clone, const R: usize, const W: usize, const E: usize>(
    fresh: &M,
    flash: &mut Mock<R, W, E>,
) -> Option<Vec<u8>> {
    let mut model = fresh.clone();
    match store(flash).migrate(&mut model) {
        Err(FIRST_BOOT) => None,
        outcome => outcome.map(|_| Some(saved(&model))).unwrap(),
    }
}

/// Cuts the power at each byte of the last of `saves` saves, in a range one page above the least.
fn cut_everywhere<M, const R: usize, const W: usize, const E: usize>(
    name: &str,
    fresh: &M,
    saves: u64,
) where
    M: Persist<Input: At> + Clone,
{
    let mut flash = Mock::<R, W, E>::new(2 * M::RECORD_SIZE.div_ceil(E) + 3);
    let version = |number: u64| taught(fresh.clone(), 0..number);
    let range = flash.range();
    // The earlier boots.
    (1..saves - 1).for_each(|number| store(&mut flash).save(version(number).record()).unwrap());
    let (old, new, next) = (version(saves - 1), version(saves), version(saves + 1));
    let allowed = [(saves > 1).then(|| saved(&old)), Some(saved(&new))];
    let next_power = flash.next_power.clone();
    let mut running = Store::new(flash, range).unwrap();
    if saves > 1 {
        running.save(old.record()).unwrap();
    }

    for power in 0.. {
        let mut store = running.clone();
        next_power.set(Some(power));
        let outcome = store.save(new.record());
        store.flash_mut().power = usize::MAX;
        let found = boot(fresh, store.flash_mut());
        if outcome.is_ok() {
            assert!(found == allowed[1] && power >= M::RECORD_SIZE, "{name}");
            break;
        }
        assert_eq!(outcome, Err(StoreError::Flash(Fault::PowerCut)));
        assert!(allowed.contains(&found), "{name}, cut after {power}");
        // Whatever the cut left, saving goes on.
        if power < 8 || power % 61 == 0 {
            store.save(next.record()).unwrap();
            assert!(
                boot(fresh, store.flash_mut()) == Some(saved(&next)),
                "{name}, cut after {power}"
            );
        }
    }
}

/// Three saves take a large record round the end of the range, and put a small one behind another in its page.
fn cut_on_each_size_of_page<M: Persist<Input: At> + Clone, const R: usize, const W: usize>(
    name: &str,
    fresh: &M,
) {
    cut_everywhere::<M, R, W, 256>(name, fresh, 3);
    cut_everywhere::<M, R, W, 1024>(name, fresh, 3);
    cut_everywhere::<M, R, W, 4096>(name, fresh, 3);
}

#[test]
fn a_cut_at_any_byte_leaves_the_old_model_or_the_new() {
    fn check<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
        cut_on_each_size_of_page::<M, 1, 1>(name, &fresh);
        cut_on_each_size_of_page::<M, 4, 4>(name, &fresh);
        cut_on_each_size_of_page::<M, 1, 8>(name, &fresh);
        cut_on_each_size_of_page::<M, 32, 32>(name, &fresh);
    }
    each_model!(f32, check);
}

#[test]
fn a_cut_loses_nothing_of_several_outputs_or_of_a_unit() {
    use picogp::{OutputCount, Outputs};
    fn check<M: Persist<R> + Clone, const R: usize, const W: usize, const E: usize>(
        versions: &[M; 3],
    ) where
        Outputs: OutputCount<R>,
    {
        let [fresh, old, new] = versions;
        let mut flash = Mock::<1, W, E>::new(2 * M::RECORD_SIZE.div_ceil(E) + 3);
        store(&mut flash).save(old.record()).unwrap();
        for power in 0.. {
            let (mut flash, mut found) = (flash.clone(), fresh.clone());
            flash.power = power;
            let is_saved = store(&mut flash).save(new.record()).is_ok();
            flash.power = usize::MAX;
            store(&mut flash).migrate(&mut found).unwrap();
            let is = |model: &M| bytes_of(found.record()) == bytes_of(model.record());
            assert!(is(new) || !is_saved && is(old), "cut after {power}");
            if is_saved {
                break;
            }
        }
    }
    fn on_each_flash<M: Persist<R> + Clone, const R: usize>(version: impl Fn(i32) -> M)
    where
        Outputs: OutputCount<R>,
    {
        let versions = [0, 2, 5].map(version);
        check::<M, R, 1, 256>(&versions);
        check::<M, R, 4, 1024>(&versions);
        check::<M, R, 8, 2048>(&versions);
        check::<M, R, 32, 4096>(&versions);
    }
    on_each_flash(|count| {
        let mut model = Window::<_, 6>::with_outputs::<2>(stock::process::<f64>(), stock::noise());
        model.observe_all((0..count).map(f64::from).map(|x| (x, [x.sin(), x.cos()]))).unwrap();
        model
    });
    on_each_flash(|count| unit::taught(unit::Sensor::new(&unit::FIRST), 0..count));
}

#[test]
fn a_cut_loses_nothing_in_a_first_save_or_with_odd_sizes() {
    cut_everywhere::<_, 4, 8, 2048>("first", &stock::temporal::<f64>(), 1);
    cut_everywhere::<_, 3, 12, 264>("odd", &stock::window::<f32>(), 3);
    cut_everywhere::<_, 256, 256, 256>("whole pages", &stock::linear::<f64>(), 4);
}

#[test]
fn a_failed_read_reaches_the_caller_and_leaves_a_new_model_as_it_was() {
    fn check<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
        let mut flash = Mock::<1, 4, 256>::new(12);
        let learnt = taught(fresh.clone(), 0..9);
        store(&mut flash).save(learnt.record()).unwrap();
        for reads in 0.. {
            let mut model = fresh.clone();
            flash.reads = reads;
            let Err(cause) = store(&mut flash).migrate(&mut model) else {
                assert!(saved(&model) == saved(&learnt) && reads > 0, "{name}");
                break;
            };
            assert_eq!(cause, StoreError::Flash(Fault::Unreadable));
            assert!(saved(&model) == saved(&fresh), "{name} after {reads} reads");
        }
        flash.reads = 0;
        assert_eq!(
            store(&mut flash).save(fresh.record()),
            Err(StoreError::Flash(Fault::Unreadable))
        );
    }
    each_model!(f32, check);
}

#[test]
fn a_worn_page_is_reported_if_there_is_no_other_and_the_old_model_stays() {
    let (fresh, mut flash) = (stock::gp::<f32>(), Mock::<1, 4, 1024>::new(4));
    let old = taught(fresh.clone(), 0..3);
    store(&mut flash).save(old.record()).unwrap();
    flash.worn = Some((2 * 1024 + 100, 0xFF));
    assert_eq!(store(&mut flash).save(fresh.record()), Err(Error::NotWritten.into()));
    assert!(boot(&fresh, &mut flash) == Some(saved(&old)));
}

#[test]
fn a_range_that_cannot_work_is_refused() {
    let mut flash = Mock::<1, 4, 256>::new(6);
    #[expect(clippy::reversed_empty_ranges)]
    for range in [0..256, 128..640, 0..600, 1024..2048, 1024..0] {
        assert_eq!(Store::new(&mut flash, range).err(), Some(Error::InvalidFlashRange));
    }
    // Three pages each, in a range of four.
    let gp = stock::gp::<f32>();
    assert_eq!(store(&mut flash).save(gp.record()), Err(Error::FlashTooSmall.into()));
    assert_eq!(flash.erases, [0; 6]);
    assert_eq!(store(&mut flash).save(gp.record().small()), Ok(()));
}

#[test]
fn a_tuned_model_comes_back_into_other_firmware() {
    let (mut tuned, mut flash) = (taught(stock::gp::<f32>(), 0..9), Mock::<4, 8, 256>::new(4));
    tuned.set_parameters(&[3.0, 7.0, 0.02], &mut Workspace::new()).unwrap();
    store(&mut flash).save(tuned.record().small().with_parameters()).unwrap();

    let info = store(&mut flash).info().unwrap();
    assert_eq!((info.kind, info.readings, info.has_parameters), (ModelKind::Gp, Some(9), true));
    let mut updated = Window::<_, 20>::new(stock::process::<f32>(), stock::noise());
    assert!(store(&mut flash).restore_tuned(&mut updated).unwrap().is_exact());
    assert_agree(updated.predict(3.5), tuned.predict(3.5), 1e-6);
}

#[test]
fn restoring_takes_only_the_same_model_and_leaves_the_record_for_a_migration() {
    let (learnt, mut flash) = (taught(stock::gp::<f32>(), 0..9), Mock::<4, 8, 256>::new(8));
    store(&mut flash).save(learnt.record()).unwrap();
    let (mut same, mut other) =
        (stock::gp::<f32>(), Window::<_, 20>::new(stock::process::<f32>(), stock::noise()));
    store(&mut flash).restore(&mut same).unwrap();
    assert_eq!(saved(&same), saved(&learnt));
    assert_eq!(
        store(&mut flash).restore(&mut other),
        Err(StoreError::Record(Error::DifferentModel))
    );
    assert!(other.is_empty() && store(&mut flash).migrate(&mut other).unwrap().is_exact());
}

#[test]
fn the_two_slots_of_save_next_are_found() {
    let (fresh, mut flash) = (stock::informative::<f32>(), Mock::<1, 4, 512>::new(4));
    let mut last = None;
    for steps in 1..5 {
        let (model, mut buffer) = (taught(fresh.clone(), 0..steps), [0xFF; 512]);
        let slot =
            model.save_next([&flash.bytes[512..1024], &flash.bytes[1024..1536]], &mut buffer);
        flash.bytes[512 * (1 + slot.unwrap())..][..512].copy_from_slice(&buffer);
        last = Some(saved(&model));
    }
    assert!(boot(&fresh, &mut flash) == last);
    store(&mut flash).save(fresh.record()).unwrap();
    assert!(boot(&fresh, &mut flash) == Some(saved(&fresh)));
}

/// The figures in `docs/saving.md`.
#[test]
fn a_thousand_saves_wear_the_pages_alike() {
    fn erases<M: Persist>(record: picogp::Record<'_, M>, saves_in_a_boot: usize) -> usize {
        let mut flash = Mock::<1, 8, 4096>::new(10);
        for _ in 0..1000 / saves_in_a_boot {
            let mut store = store(&mut flash);
            (0..saves_in_a_boot).for_each(|_| store.save(record).unwrap());
        }
        let ours = &flash.erases[1..9];
        assert!(ours.iter().max().unwrap() - ours.iter().min().unwrap() <= 1, "{ours:?}");
        ours.iter().sum()
    }
    let (gp, linear) = (sine::<f32>(1.0, 0.1), stock::linear::<f32>());
    let sizes = [gp.record().size(), gp.record().small().size(), linear.record().size()];
    assert_eq!(sizes, [1648, 244, 200]);
    // A page holds 2, 16 and 20 of them.
    let counts = [
        erases(gp.record(), 1000),
        erases(gp.record().small(), 1000),
        erases(linear.record(), 1000),
    ];
    assert_eq!(counts, [500, 63, 50]);
    assert_eq!(erases(linear.record(), 1), 1000);
}
