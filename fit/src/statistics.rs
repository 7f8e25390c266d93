//! Quantiles and tails, for bands and for telling a finding from chance.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// Beyond this many degrees of freedom, Student's t is the normal distribution to five digits.
const MANY_DEGREES: f64 = 1e5;

/// How many standard deviations leave this `chance` outside on both sides together, if the deviation
/// was estimated with these degrees of freedom or, for `None`, is known.
pub fn two_sided_limit(chance: f64, degrees_of_freedom: Option<f64>) -> f64 {
    let student = degrees_of_freedom.filter(|&degrees| degrees < MANY_DEGREES);
    -match student.map(|degrees| StudentsT::new(0.0, 1.0, degrees)) {
        Some(Ok(student)) => student.inverse_cdf(chance / 2.0),
        Some(Err(_)) => f64::NEG_INFINITY,
        None => Normal::standard().inverse_cdf(chance / 2.0),
    }
}

/// The standard deviation of values around zero, from their median size, which outliers hardly move.
pub fn robust_spread(values: impl Iterator<Item = f64>) -> f64 {
    /// Half of a normal variable's values lie within this many standard deviations.
    const MEDIAN_SIZE: f64 = 0.674_49;
    median(values.map(f64::abs)) / MEDIAN_SIZE
}

/// Returns the median, which for an even count is the higher of the middle two. It is 0 if there are no values.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

/// Returns Pearson's correlation, or 0 if either series is constant.
pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let standardised = |values: &[f64]| {
        let middle = mean(values.iter().copied());
        let spread = std_dev(values).max(f64::MIN_POSITIVE);
        Vec::from_iter(values.iter().map(|value| (value - middle) / spread))
    };
    mean(standardised(a).into_iter().zip(standardised(b)).map(|(a, b)| a * b))
}

/// Returns the root mean square of the values about their mean.
pub fn std_dev(values: &[f64]) -> f64 {
    let middle = mean(values.iter().copied());
    root_mean_square(values.iter().map(|value| value - middle))
}

/// Returns the values, from the least to the greatest.
pub fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Returns how far each value lies above the one before.
pub fn steps(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

/// Returns the indices of the values, from that of the least to that of the greatest.
pub fn order_of(values: &[f64]) -> Vec<usize> {
    // Each value moves with its index, since in a long table looking it up would miss the cache.
    let mut pairs = Vec::from_iter(values.iter().copied().zip(0..));
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, index)| index).collect()
}

/// Sorts the items by a number, from the least to the greatest. Equal items keep their order.
///
/// Every sort of this crate's floats goes through [`order_of`] or [`sorted`], since each further sort takes long to compile.
pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> f64) {
    let order = order_of(&Vec::from_iter(items.iter().map(number)));
    let mut unsorted = Vec::from_iter(items.drain(..).map(Some));
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

/// Returns how far a curve has moved towards a row that it learnt, as a share of the way, from the curve's `doubt` and
/// the `noise` there.
pub fn leverage(doubt: f64, noise: f64) -> f64 {
    /// The formula holds only if the errors are independent, so its result is capped.
    const MOST: f64 = 0.8;
    (doubt / noise).powi(2).min(MOST)
}

/// The least and the greatest value.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), x| (min.min(x), max.max(x)))
}

/// Returns the mean, or NaN if there are no values.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Returns the root of the mean square, even where the squares would overflow or underflow.
pub fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let (length, count) = values.fold((0.0_f64, 0.0_f64), |(length, count), value| {
        (libm::hypot(length, value), count + 1.0)
    });
    length / count.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_robust_spread_is_that_of_the_normal_values_among_outliers() {
        let normal = Normal::new(0.0, 3.0).unwrap();
        let values = (1..1000).map(|rank| normal.inverse_cdf(f64::from(rank) / 1000.0));
        assert!((robust_spread(values.chain([1e9, -1e9])) - 3.0).abs() < 0.02);
    }
}
