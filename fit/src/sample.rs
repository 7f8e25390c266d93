//! Random choices that are the same on every run.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn generator() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// Returns up to `most` of the indices below `len`, shuffled, so that every prefix is a fair sample too. They are the
/// same on every run.
pub fn fair_sample(len: usize, most: usize) -> impl Iterator<Item = usize> {
    rand::seq::index::sample(&mut generator(), len, most.min(len)).into_iter()
}
