//! Sequences that never turn back.

use nalgebra::DVector;

/// Each value rises by at least this much, so that rounding cannot make a level stretch fall.
const LEAST_RISE: f64 = 1e-7;

/// Whether the values never move against the `direction`, which is 1 or −1.
pub fn is_monotone(values: impl Iterator<Item = f64>, direction: f64) -> bool {
    values.map(|value| direction * value).is_sorted()
}

/// Returns the nearest sequence that never moves against the `direction`, where each value's move is measured in its
/// own tolerance. Neighbours that are out of order are pooled until none is.
pub fn nearest_monotone(
    values: &DVector<f64>,
    tolerances: &DVector<f64>,
    direction: f64,
) -> DVector<f64> {
    // The mean, the weight and the length of each pool.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (index, (value, tolerance)) in values.iter().zip(tolerances).enumerate() {
        let mut pool =
            (direction * value - LEAST_RISE * index as f64, (tolerances[0] / tolerance).powi(2), 1);
        while let Some((mean, weight, len)) = pools.pop_if(|before| before.0 > pool.0) {
            pool = (
                (mean * weight + pool.0 * pool.1) / (weight + pool.1),
                weight + pool.1,
                len + pool.2,
            );
        }
        pools.push(pool);
    }
    let pooled = pools.into_iter().flat_map(|(mean, _, len)| std::iter::repeat_n(mean, len));
    DVector::from_iterator(
        values.len(),
        pooled.zip(0..).map(|(mean, index)| direction * (mean + LEAST_RISE * f64::from(index))),
    )
}
