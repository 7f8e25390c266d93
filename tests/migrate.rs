//! Each migration beside a fresh fit of the same readings.

mod common;
#[path = "migrate/filters.rs"]
mod filters;
#[path = "migrate/kernel_view.rs"]
mod kernel_view;
#[path = "migrate/records.rs"]
mod records;
#[path = "migrate/sparse.rs"]
mod sparse;
#[path = "migrate/truth.rs"]
mod truth;
#[path = "migrate/unit.rs"]
mod unit;
#[path = "migrate/weight_view.rs"]
mod weight_view;

use common::*;
use picogp::Migration;
use picogp::prelude::*;

/// A file of `tests/golden`. Each holds the first nine steps of `taught`.
fn golden<T>(version: u8, name: &str) -> Vec<u8> {
    let (root, scalar) = (env!("CARGO_MANIFEST_DIR"), std::any::type_name::<T>());
    std::fs::read(format!("{root}/tests/golden/v{version}_{name}_{scalar}.bin")).unwrap()
}

/// What the first release would have saved of a model whose payload has not changed since.
fn as_version_1(model: &impl Persist) -> Vec<u8> {
    let mut bytes = saved(model);
    let notes = u32::from_le_bytes(bytes[36..40].try_into().unwrap());
    bytes.drain(24..40 + notes as usize);
    let size = bytes.len() as u32;
    bytes[4..8].copy_from_slice(&size.to_le_bytes());
    bytes[12] = 1;
    reseal(&mut bytes);
    bytes
}

fn counts(Migration { exact, approximate, dropped, .. }: Migration) -> [usize; 3] {
    [exact, approximate, dropped]
}

/// Noisy readings of a wave between 0 and 16.
fn wave<T: Real>(count: usize) -> Vec<(T, T)> {
    let mut random = Random::new(7);
    let reading = |_| {
        let x = random.uniform(0.0, 16.0);
        (real(x), real(0.5 + (x / 2.5).sin() + 0.1 * random.normal()))
    };
    (0..count).map(reading).collect()
}

/// Teaches `old` the readings and migrates it into `new`. Returns the counts, and the largest `errors` from 0 to
/// `end` against a `new` that learnt them itself.
fn against_fresh_fit<T: Real>(
    mut old: impl Line<T> + Persist,
    mut new: impl Line<T> + Persist + Clone,
    readings: &[(T, T)],
    end: f64,
) -> ([usize; 3], [f64; 2]) {
    let mut fresh = new.clone();
    old.observe_all(readings).unwrap();
    fresh.observe_all(readings).unwrap();
    let migration = new.migrate(&bytes_of(old.record())).unwrap();
    if migration.is_exact() {
        let tolerance = T::EPSILON.to_f64().sqrt() * 4.0;
        assert_close(new.log_marginal_likelihood(), fresh.log_marginal_likelihood(), tolerance);
    }
    (counts(migration), largest_errors(&new, &fresh, end))
}

fn largest_errors<T: Real>(actual: &impl Line<T>, expected: &impl Line<T>, end: f64) -> [f64; 2] {
    let queries = (0..=40).map(|step| real::<T>(f64::from(step) / 40.0 * end));
    let all = queries.map(|x| errors(actual.predict(x), expected.predict(x)));
    all.fold([0.0; 2], |worst, errors| [worst[0].max(errors[0]), worst[1].max(errors[1])])
}

#[track_caller]
fn assert_outcome((counts, errors): ([usize; 3], [f64; 2]), expected: [usize; 3], tolerance: f64) {
    println!("{} {counts:?} {errors:?}", std::panic::Location::caller());
    assert_eq!(counts, expected);
    assert!(errors[0].max(errors[1]) <= tolerance, "off by {errors:?}");
}
