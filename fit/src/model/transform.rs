//! A column's change of variable, and how it is spelt: in a column's name, and in the model file.

use picogp::Transform;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const NAMES: [(&str, Transform); 5] = [
    ("ln", Transform::Ln),
    ("sqrt", Transform::Sqrt),
    ("reciprocal", Transform::Reciprocal),
    ("logit", Transform::Logit),
    ("angle", Transform::Angle),
];
/// How many of the first `NAMES` a user can write around a column's name. The others need a full scale too.
const WRITABLE: usize = 3;

/// A transform of (raw − origin)/unit, or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    pub transform: Option<Transform>,
    pub origin: f64,
    pub unit: f64,
}

impl Warp {
    pub const NONE: Self = Self::of(None);

    pub const fn of(transform: Option<Transform>) -> Self {
        Self { transform, origin: 0.0, unit: 1.0 }
    }

    pub fn is_some(&self) -> bool {
        self.transform.is_some()
    }

    /// Transforms a raw value. The result is NaN outside the domain.
    pub fn apply(&self, raw: f64) -> f64 {
        self.transform.map_or(raw, |transform| transform.apply((raw - self.origin) / self.unit))
    }

    pub fn undo(&self, value: f64) -> f64 {
        let undo = |transform: Transform| transform.undo_mean(value) * self.unit + self.origin;
        self.transform.map_or(value, undo)
    }

    /// A name within the transform, such as `ln(ohms)`.
    pub fn label(&self, name: &str) -> String {
        let Self { origin, unit, .. } = *self;
        let sign = if origin < 0.0 { '+' } else { '-' };
        let moved =
            if origin == 0.0 { name.into() } else { format!("{name} {sign} {}", origin.abs()) };
        match self.transform {
            None | Some(Transform::Angle) => name.into(),
            Some(Transform::Logit) => format!("ln({name}/({unit} - {name}))"),
            Some(Transform::Reciprocal) if origin != 0.0 => format!("1/({moved})"),
            Some(Transform::Reciprocal) => format!("1/{name}"),
            Some(transform) => format!("{}({moved})", name_of(transform)),
        }
    }
}

/// Splits `ln(ohms)`, `sqrt(ohms)`, `reciprocal(ohms)` or `1/ohms` into the transform and the name.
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
    let mut writable = NAMES[..WRITABLE].iter();
    let known = writable.find(|(known, _)| known.eq_ignore_ascii_case(function.trim_end()));
    known.map(|&(_, transform)| (transform, name.trim()))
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
