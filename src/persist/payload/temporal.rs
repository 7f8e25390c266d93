//! The payload that a temporal model had in versions 1 and 2.
//!
//! Its states were f, f′/λ and f″/λ², and their covariance a plain matrix.

use super::Reader;
use crate::error::Result;
use crate::linalg::{Length, Vector, add_multiple, copy};
use crate::model::dynamic::Filter;
use crate::scalar::{Compensated, Real};

pub(super) const fn size<T>() -> usize {
    4 + 8 + (6 + 6 + 2) * size_of::<T>()
}

pub(super) fn inspect<T: Real>(mut from: Reader<'_>) -> Result<()> {
    from.check_time()?;
    from.check_triangle::<T>(3)?;
    from.check_rest::<T>()
}

/// Reads the payload into a `filter` that has been cleared.
pub(super) fn read<T: Real, L: Length>(filter: &mut Filter<T, L>, mut from: Reader<'_>) {
    let (Some(time), [a, b, c, d, e, f]) = (from.time(), from.array::<T, 6>()) else { return };
    let (mut covariance, mean) =
        ([[a, b, d], [b, c, e], [d, e, f]], [(); 3].map(|()| from.sum::<T>()));
    (filter.time, filter.has_started, filter.log_likelihood) = (time, true, from.sum());
    filter.times.fill(time);
    let [_, second, third] = in_a_chain(mean.map(|mean| mean.sum));
    copy(&mut filter.mean, &[mean[0], Compensated::of(second), Compensated::of(third)]);

    // Cholesky's elimination splits the covariance into independent parts.
    for state in 0..L::LEN.min(3) {
        let (row, mut part) = (covariance[state], Vector::ZERO);
        if row[state] > T::ZERO {
            let column = row.map(|entry| entry / row[state]);
            covariance
                .iter_mut()
                .zip(column)
                .for_each(|(rest, share)| add_multiple(rest, -share, &row));
            copy(&mut part, &in_a_chain(column));
            filter.covariance.add_outer(row[state], &part, L::LEN);
        }
    }
}

/// Converts f, f′/λ and f″/λ² to the states of a [`term::Matern`](crate::term::Matern).
fn in_a_chain<T: Real>([value, slope, bend]: [T; 3]) -> [T; 3] {
    [value, value + slope, value + slope + slope + bend]
}
