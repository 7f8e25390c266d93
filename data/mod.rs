//! The data sets, for the tests, the examples and the firmware's build script.

#![allow(dead_code, reason = "each program uses only some of them")]

/// A NIST regression problem with D inputs, and its certified solution.
pub struct Certified<const D: usize> {
    pub readings: Vec<([f64; D], f64)>,
    /// B0, B1, …
    pub coefficients: Vec<f64>,
    pub std_devs: Vec<f64>,
    pub residual_std_dev: f64,
}

pub fn pontius() -> Certified<1> {
    certified(include_str!("Pontius.dat"))
}

pub fn longley() -> Certified<6> {
    certified(include_str!("Longley.dat"))
}

pub fn filip() -> Certified<1> {
    certified(include_str!("Filip.dat"))
}

/// The certified values start at line 31, and the data, y first, at line 61.
fn certified<const D: usize>(text: &str) -> Certified<D> {
    let numbers =
        |line: &str| line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let rows: Vec<Vec<f64>> = text.lines().map(numbers).collect();
    let estimates = || rows[30..].iter().take_while(|row| row.len() == 2);
    let reading = |row: &Vec<f64>| (row[1..].try_into().expect("D inputs"), row[0]);
    Certified {
        readings: rows[60..].iter().filter(|row| !row.is_empty()).map(reading).collect(),
        coefficients: estimates().map(|row| row[0]).collect(),
        std_devs: estimates().map(|row| row[1]).collect(),
        residual_std_dev: rows[30..].iter().find(|row| row.len() == 1).expect("a deviation")[0],
    }
}

/// (week since the first, ppm), without the weeks that have no value.
pub fn co2_weekly() -> Vec<(u64, f64)> {
    let weeks = (0..).zip(fields(include_str!("co2_weekly.csv")));
    weeks.filter_map(|(week, (_date, ppm))| Some((week, ppm.parse().ok()?))).collect()
}

/// (year, ppm).
pub fn co2_monthly() -> Vec<(f64, f64)> {
    let number = |text: &str| text.parse().expect("a number");
    fields(include_str!("co2_monthly.csv")).map(|(year, ppm)| (number(year), number(ppm))).collect()
}

fn fields(csv: &str) -> impl Iterator<Item = (&str, &str)> {
    csv.lines().skip(1).map(|line| line.split_once(',').expect("two columns"))
}
