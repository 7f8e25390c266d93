//! A model's numbers as a call of the library's `v1` constructor. docs/formats.md specifies the arguments.

use super::{Scalar, Typed, kernel, list};
use crate::error::Result;
use crate::export::shape::{FixedNumbers, Shape, TableNumbers};
use crate::export::{Part, indented};
use crate::model::basis::{Kind, Waves};
use crate::model::{Features, Numbers};

/// The number of items on each line of an array.
const LINE_LEN: usize = 5;

/// Writes the frozen model of these `parts`. If there are several, they share a factor.
pub fn frozen(parts: &[Part], scalar: Scalar) -> Result<Typed> {
    let noise = noise(parts[0].model.noise_variance, scalar);
    Ok(match &parts[0].shape {
        Shape::Weighted(_) => weighted(
            &Vec::from_iter(parts.iter().filter_map(|part| part.shape.weighted())),
            scalar,
        )?,
        Shape::Table(table) => self::table(table, scalar, &noise),
        Shape::Fixed(fixed) => self::fixed(fixed, &noise),
    })
}

fn noise(variance: f64, scalar: Scalar) -> String {
    format!("picogp::Noise::variance({}),\n", scalar.literal(variance))
}

/// Writes the model's kernel or its feature map.
fn prior(features: &Features, scalar: Scalar) -> Result<Typed> {
    let basis = match features {
        Features::Kernel { kernel, points } => {
            let inputs = points[0].len();
            return Ok(kernel::write(&kernel.to_tree(inputs)?, inputs, scalar));
        }
        Features::Basis(basis) => basis,
    };
    let (inputs, len) = (basis.inputs, basis.trend_len());
    let trend = match basis.kind {
        Kind::Monomials { degree, .. } => Typed::new(
            "features::Monomials",
            &format!("{scalar}, {inputs}, {degree}, {len}"),
            "new()",
        ),
        Kind::Splines { .. } => {
            let call = format!("from_knots({})", scalar.array(basis.knots()));
            Typed::new("features::Splines", &format!("{scalar}, {len}"), &call)
        }
    };
    let Some(Waves { input, frequencies }) = &basis.waves else { return Ok(trend) };
    let parameters = format!("{}, {}, {}", trend.type_name, frequencies.len(), basis.len);
    let call = format!("new({}, {input}, {})", trend.value, scalar.array(frequencies));
    Ok(Typed::new("features::Waves", &parameters, &call))
}

/// Writes one frozen model from the numbers of `each` output. The outputs share a factor.
pub fn weighted(each: &[&Numbers], scalar: Scalar) -> Result<Typed> {
    let (numbers, noise) = (each[0], noise(each[0].noise_variance, scalar));
    let (prior, size) = (prior(&numbers.features, scalar)?, numbers.weights.len());
    let weight = |row: usize| match each {
        [only] => scalar.literal(only.weights[row]),
        _ => list(each.iter().map(|output| scalar.literal(output.weights[row]))),
    };
    let factor =
        |label, entries: &[f64]| slice(label, entries.iter().map(|&entry| scalar.literal(entry)));
    let weights = slice("Weights", (0..size).map(weight));
    let kernel_factor = factor("The factor of the kernel's matrix", &numbers.kernel_factor);
    let posterior = slice("The targets of the weights' posterior", (0..size).map(weight))
        + &factor("The factor of its precision", &numbers.weight_factor);
    let points = match &numbers.features {
        Features::Kernel { points, .. } => {
            Some(slice("Points", points.iter().map(|point| scalar.array(point))))
        }
        Features::Basis(_) => None,
    };
    let (kind, arguments) =
        match (points, numbers.kernel_factor.is_empty(), numbers.weight_factor.is_empty()) {
            (None, _, true) => ("FrozenLinearMean", weights),
            (None, _, false) => ("FrozenLinear", posterior + &noise),
            (Some(points), true, _) => ("FrozenMean", points + &weights),
            (Some(points), false, true) => {
                ("FrozenGp", points + &weights + &kernel_factor + &noise)
            }
            (Some(points), false, false) => {
                ("FrozenSparse", points + &kernel_factor + &posterior + &noise)
            }
        };
    let (constructor, outputs) = match each.len() {
        1 => ("v1", String::new()),
        count => ("v1_outputs", format!(", {count}")),
    };
    let parameters = format!("{}, {size}{outputs}", prior.type_name);
    Ok(call(kind, &parameters, constructor, &format!("{},\n{arguments}", prior.value)))
}

fn table(table: &TableNumbers, scalar: Scalar, noise: &str) -> Typed {
    let axes = list(
        table.axes.iter().map(|(range, segments)| format!("({}, {segments})", scalar.array(range))),
    );
    let quantities = table.nodes[0].len();
    let node =
        |node: &Vec<f64>| if table.units.is_some() { list(node) } else { scalar.array(node) };
    let (entry, units) = match &table.units {
        Some(units) => ("i32".into(), format!("{units:?}")),
        None => (scalar.to_string(), list(vec!["()"; quantities])),
    };
    let arguments = argument("The range and the segments of each input", &axes)
        + &slice("Nodes", table.nodes.iter().map(node))
        + &argument("Units", &units)
        + noise;
    call(
        "Table",
        &format!("'static, {entry}, {}, {quantities}", table.axes.len()),
        "v1",
        &arguments,
    )
}

fn fixed(fixed: &FixedNumbers, noise: &str) -> Typed {
    let curve = |(weights, rest): &(Vec<i32>, Vec<f32>)| {
        format!("({weights:?}, {:?}, {:?}, {:?})", rest[0], rest[1], &rest[2..])
    };
    let parameters = format!("{}, {}", fixed.axes.len(), fixed.points.len());
    let mean = argument("The centre and the factor of each input", &format!("{:?}", fixed.axes))
        + &slice("Points", fixed.points.iter().map(list))
        + &argument("The mean", &curve(&fixed.curves[0]));
    if fixed.rows.is_empty() {
        return call("FixedMean", &parameters, "v1", &mean);
    }
    let trend = match &fixed.curves[1..] {
        [] => "None".into(),
        [first, further @ ..] => {
            format!("Some(({}, {}))", curve(first), list(further.iter().map(curve)))
        }
    };
    let arguments = mean
        + &slice("The rows that explain the variance", &fixed.rows)
        + &slice("Their shifts", &fixed.shifts)
        + &argument("The unit of the variance", &format!("{:?}", fixed.unit))
        + &argument("What a trend adds to it", &trend)
        + noise;
    call("FixedGp", &parameters, "v1", &arguments)
}

fn call(kind: &str, parameters: &str, constructor: &str, arguments: &str) -> Typed {
    let call = format!("{constructor}(\n{})", indented(arguments));
    Typed::new(&format!("frozen::{kind}"), parameters, &call)
}

fn argument(label: &str, value: &str) -> String {
    format!("// {label}.\n{value},\n")
}

fn slice(label: &str, items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let lines: String =
        items.chunks(LINE_LEN).map(|line| format!("    {},\n", line.join(", "))).collect();
    argument(label, &format!("&[\n{lines}]"))
}
