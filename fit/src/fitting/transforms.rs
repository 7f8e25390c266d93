//! The changes of variable that may straighten a sensor's curve, and how likely each is before any row is seen.

use super::options::Series;
use super::rows::Rows;
use crate::model::{Column, Warp};
use crate::statistics::{median, sorted};
use picogp::Transform::{self, Ln, Logit, Reciprocal, Sqrt};

/// The chance that no transform is needed. Most sensors are nearly linear as they are.
const CHANCE_OF_NONE: f64 = 0.6;
/// Over a narrower range than this factor, a transform is all but a straight line.
const LEAST_SPAN: f64 = 1.2;
/// Set points are a decade apart at most, so a larger ratio between successive targets means that the lower is a zero.
const WIDEST_STEP: f64 = 15.0;
/// Readings crowd near their lowest if half of them lie within this share of their range from it.
const CROWDED: f64 = 0.15;
/// Readings that crowd may grow from a floor, which is tried at these shares of the range below the lowest reading.
const FLOOR_DEPTHS: [f64; 2] = [0.002, 0.02];
/// Absolute zero in °C, °F and kelvins, each with the readings that a thermistor may give, and its chance.
const TEMPERATURE_SCALES: [(f64, [f64; 2], f64); 3] =
    [(-273.15, [-100.0, 350.0], 1.0), (-459.67, [-150.0, 660.0], 0.1), (0.0, [170.0, 620.0], 0.5)];
/// The usual full scales of a voltage divider's output: a converter's counts, a ratio, or a supply in
/// volts or millivolts.
const FULL_SCALES: [f64; 20] = [
    255.0,
    1023.0,
    4095.0,
    8191.0,
    16383.0,
    32767.0,
    65535.0,
    262_143.0,
    8_388_607.0,
    16_777_215.0,
    1.0,
    100.0,
    1.8,
    2.5,
    3.0,
    3.3,
    5.0,
    2500.0,
    3300.0,
    5000.0,
];
/// A divider is built to reach at least this share of its full scale.
const LEAST_USE: f64 = 0.3;
/// A divider is built to swing over at least this share of its full scale.
const LEAST_SWING: f64 = 0.05;
/// Over fewer degrees, the reciprocal of a temperature is all but straight.
const LEAST_DEGREES: f64 = 8.0;

/// A thermistor's B constant is 2,000 to 5,000 K. This leaves room for °F, and for other laws of Arrhenius's kind.
const USUAL_B: std::ops::Range<f64> = 600.0..15_000.0;

/// A transform for each input, and one for the target.
#[derive(Clone, Debug, PartialEq)]
pub struct Transforms {
    pub inputs: Vec<Warp>,
    pub target: Warp,
}

impl Transforms {
    /// Returns the transforms that the user asked for.
    pub fn given(rows: &Rows) -> Self {
        let inputs = rows.inputs.iter().map(|input| Warp::of(input.transform)).collect();
        Self { inputs, target: Warp::of(rows.target.transform) }
    }

    pub fn none(inputs: usize) -> Self {
        Self { inputs: vec![Warp::NONE; inputs], target: Warp::NONE }
    }

    /// Returns the input columns and the target column of a model of the `rows` under these transforms.
    pub fn columns<'a>(&self, rows: &Rows<'a>) -> (Vec<Column>, Column) {
        let column = |(series, &warp): (&Series<'a>, _)| {
            Column::around(series.name, warp, rows.values(series))
        };
        (
            rows.inputs.iter().zip(&self.inputs).map(column).collect(),
            column((&rows.target, &self.target)),
        )
    }

    pub fn count(&self) -> usize {
        self.inputs.iter().chain([&self.target]).filter(|warp| warp.is_some()).count()
    }

    /// Returns the transforms that are worth trying, with their chances. The user's own come first.
    pub fn candidates(rows: &Rows) -> Vec<(Self, f64)> {
        let given = Self::given(rows);
        let mut others =
            if rows.inputs.len() == 1 { of_one_input(rows) } else { of_several_inputs(rows) };
        others.retain(|(transforms, _)| *transforms != given);
        let total: f64 = others.iter().map(|(_, weight)| weight).sum();
        others
            .iter_mut()
            .for_each(|(_, weight)| *weight *= (1.0 - CHANCE_OF_NONE) / total.max(1.0));
        others.insert(0, (given, CHANCE_OF_NONE));
        others
    }
}

/// The transforms that one column allows, with their weights. A column with a transform of its own allows only that.
struct Choices {
    given: Warp,
    range: (f64, f64),
    median: f64,
    is_an_angle: bool,
    may_be_logarithmic: bool,
}

type Weighted = Vec<(Warp, f64)>;

impl Choices {
    fn of_input<'a>(rows: &Rows<'a>, series: &Series<'a>) -> Self {
        let is_an_angle = series.full_turn.is_some();
        Self {
            given: Warp::of(series.transform),
            range: rows.extent(series),
            median: median(rows.values(series)),
            is_an_angle,
            may_be_logarithmic: !is_an_angle,
        }
    }

    /// Returns the choices for the target. If its lowest values are zeros that noise made positive, their logarithms
    /// would be arbitrary, so it gets none.
    fn of_target(rows: &Rows) -> Self {
        let targets = sorted(rows.values(&rows.target));
        let starts_at_zero =
            targets[0] > 0.0 && targets.windows(2).any(|pair| pair[1] > WIDEST_STEP * pair[0]);
        let choices = Self::of_input(rows, &rows.target);
        Self { may_be_logarithmic: choices.may_be_logarithmic && !starts_at_zero, ..choices }
    }

    fn as_given(&self) -> Weighted {
        vec![(self.given, 1.0)]
    }

    fn allowed(&self, warps: impl IntoIterator<Item = (Warp, f64)>) -> Weighted {
        let is_allowed = |(warp, _): &(Warp, f64)| match self.given.is_some() {
            true => *warp == self.given,
            false => (warp.apply(self.range.0) - warp.apply(self.range.1)).is_normal(),
        };
        warps.into_iter().filter(is_allowed).collect()
    }

    fn bent(&self, transform: Transform) -> Weighted {
        let is_worthwhile = self.may_be_logarithmic && self.range.1 > LEAST_SPAN * self.range.0;
        self.allowed(is_worthwhile.then_some((Warp::of(Some(transform)), 1.0)))
    }

    /// The logarithm of the height above a floor, for readings that crowd near their lowest and have no logarithm of
    /// their own.
    fn above_a_floor(&self) -> Weighted {
        let (low, span) = (self.range.0, self.range.1 - self.range.0);
        let is_worthwhile =
            self.median - low < CROWDED * span && !self.is_an_angle && self.bent(Ln).is_empty();
        let floor = |depth: f64| {
            // A round number keeps the formula short.
            let power = libm::log10(depth * span).floor();
            let digits = ((low - depth * span) / libm::pow(10.0, power)).floor();
            let origin = format!("{digits}e{power}").parse().unwrap_or(f64::NAN);
            (Warp { transform: Some(Ln), origin, unit: 1.0 }, 1.0)
        };
        self.allowed(FLOOR_DEPTHS.into_iter().filter(|_| is_worthwhile).map(floor))
    }

    /// The logarithm of a resistance that is read as it is, or through a divider.
    fn resistance(&self) -> Weighted {
        [self.bent(Ln), self.shares()].concat()
    }

    /// The logit of the column's share of a full scale, for each full scale that the column may have.
    fn shares(&self) -> Weighted {
        let is_used = |&full_scale: &f64| {
            self.may_be_logarithmic
                && self.range.1 > LEAST_USE * full_scale
                && self.range.1 - self.range.0 > LEAST_SWING * full_scale
        };
        let divider = |unit| (Warp { transform: Some(Logit), origin: 0.0, unit }, 1.0);
        let mut dividers = self.allowed(FULL_SCALES.into_iter().filter(is_used).map(divider));
        let count = dividers.len() as f64;
        dividers.iter_mut().for_each(|(_, weight)| *weight /= count);
        dividers
    }

    /// The reciprocal of an absolute temperature.
    fn temperature(&self) -> Weighted {
        let fits = |(_, [low, high], _): &(f64, [f64; 2], f64)| {
            *low < self.range.0
                && self.range.1 < *high
                && self.range.1 - self.range.0 > LEAST_DEGREES
        };
        let warp =
            |(origin, _, weight)| (Warp { transform: Some(Reciprocal), origin, unit: 1.0 }, weight);
        self.allowed(
            TEMPERATURE_SCALES.into_iter().filter(|_| !self.is_an_angle).filter(fits).map(warp),
        )
    }
}

fn of_one_input(rows: &Rows) -> Vec<(Transforms, f64)> {
    let (x, y) = (Choices::of_input(rows, &rows.inputs[0]), Choices::of_target(rows));
    let laws = [
        // Steinhart and Hart's law for a thermistor, and the same law backwards.
        (x.resistance(), y.temperature(), 2.0),
        (x.temperature(), y.resistance(), 0.5),
        (x.resistance(), y.as_given(), 0.7),
        (x.bent(Sqrt), y.as_given(), 0.5),
        (x.bent(Reciprocal), y.as_given(), 0.7),
        // Logistic and exponential growth, a power law, and two kinds of hyperbola.
        (x.as_given(), y.shares(), 0.3),
        (x.as_given(), y.bent(Ln), 1.0),
        (x.as_given(), y.above_a_floor(), 0.3),
        (x.bent(Ln), y.bent(Ln), 1.0),
        // A power law through a divider, as that of a light or gas sensor, and the same law backwards.
        (x.shares(), y.bent(Ln), 0.5),
        (x.bent(Ln), y.shares(), 0.2),
        (x.as_given(), y.bent(Reciprocal), 0.4),
        (x.bent(Reciprocal), y.bent(Reciprocal), 0.4),
    ];
    let mut all = Vec::new();
    for (inputs, targets, weight) in laws {
        for (&(input, of_input), &(target, of_target)) in
            inputs.iter().flat_map(|input| targets.iter().map(move |target| (input, target)))
        {
            if is_like_a_thermistor(input, &x, target, &y)
                && is_like_a_thermistor(target, &y, input, &x)
            {
                let transforms = Transforms { inputs: vec![input], target };
                all.push((transforms, weight * of_input * of_target));
            }
        }
    }
    all
}

/// Whether the B constant is a usual one, if the warps are those of a resistance and a temperature.
/// Any other pair passes.
fn is_like_a_thermistor(
    resistance: Warp,
    of_one: &Choices,
    temperature: Warp,
    of_other: &Choices,
) -> bool {
    let swing = |warp: Warp, (low, high)| (warp.apply(high) - warp.apply(low)).abs();
    let b = swing(resistance, of_one.range) / swing(temperature, of_other.range);
    let is_a_temperature =
        temperature.transform == Some(Reciprocal) && temperature != of_other.given;
    let is_a_resistance = matches!(resistance.transform, Some(Ln | Logit));
    !(is_a_temperature && is_a_resistance) || USUAL_B.contains(&b)
}

/// Returns the logarithm of each input alone and of all together, each with and without the logarithm of the target.
fn of_several_inputs(rows: &Rows) -> Vec<(Transforms, f64)> {
    let given = Transforms::given(rows);
    let (mut for_inputs, mut all) = (vec![given.inputs.clone()], given.inputs.clone());
    for (index, input) in rows.inputs.iter().enumerate() {
        for (warp, _) in Choices::of_input(rows, input).bent(Ln) {
            let mut one = given.inputs.clone();
            (one[index], all[index]) = (warp, warp);
            for_inputs.push(one);
        }
    }
    if !for_inputs.contains(&all) {
        for_inputs.push(all);
    }
    let mut targets = vec![given.target];
    targets.extend(Choices::of_target(rows).bent(Ln).into_iter().map(|(warp, _)| warp));
    targets.dedup();
    let with_target = |target| {
        for_inputs.iter().map(move |inputs| (Transforms { inputs: inputs.clone(), target }, 1.0))
    };
    targets.into_iter().flat_map(with_target).collect()
}
