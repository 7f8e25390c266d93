//! How a transform is spelt: in a column's name, and in the model file.

use picogp::Transform;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const NAMES: [(&str, Transform); 3] =
    [("ln", Transform::Ln), ("sqrt", Transform::Sqrt), ("reciprocal", Transform::Reciprocal)];

/// The transform and the name within `ln(ohms)`, `sqrt(ohms)`, `reciprocal(ohms)` or `1/ohms`.
///
/// ```
/// use picogp_fit::{Transform, split_transform};
///
/// assert_eq!(split_transform("1/T (K)"), Some((Transform::Reciprocal, "T (K)")));
/// assert_eq!(split_transform("T (K)"), None);
/// ```
pub fn split_transform(text: &str) -> Option<(Transform, &str)> {
    let text = text.trim();
    if let Some(("1", name)) = text.split_once('/').map(|(one, name)| (one.trim_end(), name.trim()))
    {
        let within = name.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
        return Some((Transform::Reciprocal, within.unwrap_or(name).trim()));
    }
    let (function, name) = text.strip_suffix(')')?.split_once('(')?;
    let known = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(function.trim_end()));
    known.map(|&(_, transform)| (transform, name.trim()))
}

/// What [`split_transform`] splits.
pub fn label(transform: Option<Transform>, name: &str) -> String {
    match transform {
        None => name.into(),
        Some(Transform::Reciprocal) => format!("1/{name}"),
        Some(transform) => format!("{}({name})", name_of(transform)),
    }
}

fn name_of(transform: Transform) -> &'static str {
    NAMES.iter().find(|&&(_, known)| known == transform).map_or("unknown", |(name, _)| name)
}

pub fn serialize<S: Serializer>(transform: &Option<Transform>, to: S) -> Result<S::Ok, S::Error> {
    transform.map(name_of).serialize(to)
}

pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Transform>, D::Error> {
    let name = String::deserialize(from)?;
    let known = NAMES.iter().find(|&&(known, _)| known == name);
    known
        .map(|&(_, transform)| Some(transform))
        .ok_or_else(|| de::Error::custom("unknown transform"))
}
