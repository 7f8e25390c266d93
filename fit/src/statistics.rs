//! Quantiles and tails, for bands and for telling a finding from chance.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

/// Beyond this, Student's t is the normal distribution to five digits.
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

/// The chance that one estimate of a variance, with these degrees of freedom, is at least `ratio` times
/// another, or for `None` the true one.
pub fn chance_of_ratio(ratio: f64, degrees: f64, other_degrees: Option<f64>) -> f64 {
    match other_degrees {
        _ if ratio.is_nan() => 1.0,
        _ if ratio == f64::INFINITY => 0.0,
        Some(other) => FisherSnedecor::new(degrees, other).map_or(1.0, |fisher| fisher.sf(ratio)),
        None => ChiSquared::new(degrees).map_or(1.0, |squares| squares.sf(ratio * degrees)),
    }
}

/// The standard deviation of values around zero, from their median size, which outliers hardly move.
pub fn robust_spread(values: impl Iterator<Item = f64>) -> f64 {
    /// Half of a normal variable's values lie within this many standard deviations.
    const MEDIAN_SIZE: f64 = 0.674_49;
    let mut sizes: Vec<_> = values.map(f64::abs).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() {
        0.0
    } else {
        *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 / MEDIAN_SIZE
    }
}

/// NaN if there are no values.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The root of the mean square, also of values whose squares would leave the range.
pub fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let (length, count) = values
        .fold((0.0_f64, 0.0_f64), |(length, count), value| (length.hypot(value), count + 1.0));
    length / count.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With two degrees of freedom the tails have closed forms.
    #[test]
    fn a_ratio_of_variances_has_the_tails_of_f_and_chi_squared() {
        assert!((chance_of_ratio(3.0, 2.0, Some(2.0)) - 1.0 / (1.0 + 3.0)).abs() < 1e-12);
        assert!((chance_of_ratio(3.0, 2.0, None) - (-3.0_f64).exp()).abs() < 1e-12);
        let chances = [f64::NAN, f64::INFINITY].map(|ratio| chance_of_ratio(ratio, 2.0, None));
        assert_eq!(chances, [1.0, 0.0]);
    }

    #[test]
    fn the_robust_spread_is_that_of_the_normal_values_among_outliers() {
        let normal = Normal::new(0.0, 3.0).unwrap();
        let values = (1..1000).map(|rank| normal.inverse_cdf(f64::from(rank) / 1000.0));
        assert!((robust_spread(values.chain([1e9, -1e9])) - 3.0).abs() < 0.02);
    }
}
