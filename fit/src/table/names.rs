//! Which column a name stands for.

use super::cell::is_number;
use crate::split_transform;

/// Returns the columns that fit a name best: exactly, or else ignoring case, or else ignoring a unit in brackets.
pub fn matching(names: &[String], wanted: &str) -> Vec<usize> {
    let rules: [fn(&str, &str) -> bool; 3] = [|a, b| a == b, is_same, is_same_but_for_unit];
    let fitting = |fits: fn(&str, &str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&column| fits(&names[column], wanted)).collect()
    };
    rules.into_iter().map(fitting).find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// A column for each wanted name, or failing that for the name inside a transform such as `ln(x)`.
pub fn positions(names: &[String], wanted: &[&str]) -> Option<Vec<usize>> {
    let first = |name| matching(names, name).first().copied();
    wanted.iter().map(|name| first(name).or_else(|| first(split_transform(name)?.1))).collect()
}

pub fn is_same(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    !a.is_empty() && a.split_whitespace().eq(b.split_whitespace())
}

/// Only one of the two may have a unit, so that `T [K]` is never taken for `T [°C]`.
fn is_same_but_for_unit(name: &str, wanted: &str) -> bool {
    let adds_unit = |long: &str, short| {
        let stem = long.strip_suffix([']', ')']).and_then(|rest| rest.rsplit_once(['[', '(']));
        stem.is_some_and(|(stem, _)| is_same(stem, short)) && !is_number(short)
    };
    adds_unit(name, wanted) || split_transform(wanted).is_none() && adds_unit(wanted, name)
}
