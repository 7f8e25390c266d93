//! Tables and fixed point, with the arithmetic of the library's `frozen::Table` and `frozen::FixedGp`.

use super::Group;
use super::header::{Header, quoted, template};
use crate::export::indented;
use crate::export::integer::Integers;
use crate::export::shape::{EXTRA_NODES, FixedNumbers, TableNumbers};

fn integers<N: ToString>(values: &[N]) -> Vec<String> {
    values.iter().map(N::to_string).collect()
}

pub fn write_table(header: &mut Header, group: &Group, table: &TableNumbers) {
    let (suffix, is_fixed) = (&group.suffix, table.units.is_some());
    let entry = if is_fixed { "int32_t" } else { "$real" };
    let node = |node: &Vec<f64>| {
        if is_fixed { integers(node) } else { header.literals(node.iter().copied()) }
    };
    let nodes = Vec::from_iter(table.nodes.iter().map(node));
    header.rows(
        "The B-spline coefficients of the mean, and of any variance.",
        &format!("{entry} $_nodes{suffix}"),
        &nodes,
    );
    if is_fixed {
        header.define(template!("high_product"));
    }
    header.define(if is_fixed { template!("cubic_fixed") } else { template!("cubic_float") });

    // `$_cubic` interpolates one quantity, given the first node that contributes and the weights along each input.
    let inputs = table.axes.len();
    let width = table.axes[inputs - 1].1 + EXTRA_NODES;
    let gather = format!(
        "for (size_t i = 0; i < 4; i++) {{\n    $^LOAD(nodes[i], $_nodes{suffix}[first + i][quantity]);\n}}"
    );
    let body = match inputs {
        1 => format!("{entry} nodes[4];\n{gather}\nreturn $_weigh(nodes, weights[0]);"),
        _ => format!(
            "{entry} nodes[4], rows[4];\nfor (size_t row = 0; row < 4; row++, first += {width}) {{\n{}    \
             rows[row] = $_weigh(nodes, weights[1]);\n}}\nreturn $_weigh(rows, weights[0]);",
            indented(&gather)
        ),
    };
    header.define(&format!(
        "static inline {entry} $_cubic{suffix}(size_t first, {entry} weights[{inputs}][4], size_t quantity)\n{{\n{}}}",
        indented(&body)
    ));

    let mut statements = format!("{entry} weights[{inputs}][4];\n");
    let mut inside = Vec::new();
    for (i, &([low, high], segments)) in table.axes.iter().enumerate() {
        let [low, rate, limit] = [low, segments as f64 / (high - low), segments as f64]
            .map(|value| header.literal(value));
        statements += &format!("const $real position{i} = (x[{i}] - {low}) * {rate};\n");
        inside.push(format!("position{i} >= 0.0$f && position{i} < {limit}"));
    }
    let locate = |i: usize| format!("$_locate(position{i}, weights[{i}])");
    let first =
        if inputs == 1 { locate(0) } else { format!("{} * {width} + {}", locate(0), locate(1)) };
    let quantity = |index: usize| {
        let cubic = format!("$_cubic{suffix}(first, weights, {index})");
        let Some(units) = &table.units else { return cubic };
        let [level, unit] = units[index].map(|value| header.literal(value.into()));
        format!("{level} + (float){cubic} * {unit}")
    };
    statements += &format!(
        "if (!({})) {{\n    means[0] = ($real)NAN;\n    return;\n}}\nconst size_t first = {first};\nmeans[0] = {};\n",
        inside.join(" && "),
        quantity(0)
    );
    if !header.options.mean_only {
        statements += &format!("if (variance) {{\n    *variance = fabs$f({});\n}}", quantity(1));
    }
    header.define(&format!("{}\n{{\n{}}}", group.signature(header.options), indented(&statements)));
}

pub fn write_fixed(header: &mut Header, group: &Group, model: &FixedNumbers) {
    let (suffix, size, inputs) = (&group.suffix, model.points.len(), model.axes.len());
    let power =
        |step: u8| format!("{}", libm::exp2(30.0 - (f64::from(step) + 0.5) / 256.0).round());
    header.array(
        "2^(30 - (i + 0.5)/256).",
        "uint32_t $_octave",
        &Vec::from_iter((0..=u8::MAX).map(power)),
    );
    header.define(template!("high_product"));
    header.define(template!("fixed_kernel"));
    let points = Vec::from_iter(model.points.iter().map(|point| integers(point)));
    header.rows("With 24 bits after the point.", &format!("int32_t $_points{suffix}"), &points);
    let weights = Vec::from_iter(model.curves.iter().map(|(weights, _)| integers(weights)));
    header.rows(
        "Of the mean, and of what any trend adds to the variance.",
        &format!("int32_t $_weights{suffix}"),
        &weights,
    );

    let mut statements = format!("int32_t query[{inputs}], k[{size}];\n");
    for (i, axis) in model.axes.iter().enumerate() {
        let [center, factor] = axis.map(|value| header.literal(value.into()));
        statements += &format!(
            "const float offset{i} = x[{i}] - {center};\nquery[{i}] = $_coordinate(offset{i} * {factor});\n"
        );
    }
    let curve = |index: usize| {
        let numbers = header.literals(model.curves[index].1.iter().map(|&number| number.into()));
        let slopes = numbers[2..].iter().enumerate().filter(|(_, slope)| *slope != "0.0f");
        let slopes: String = slopes.map(|(i, slope)| format!(" + {slope} * offset{i}")).collect();
        format!(
            "{} + (float)$_weighted_sum($_weights{suffix}[{index}], k, {size}) * {}{slopes}",
            numbers[1], numbers[0]
        )
    };
    statements += &format!(
        "for (size_t i = 0; i < {size}; i++) {{\n    k[i] = $_covariance(query, $_points{suffix}[i], {inputs});\n}}\nmeans[0] = {};\n",
        curve(0)
    );
    if !header.options.mean_only {
        let term = |index: usize| match index {
            1 => format!("    *variance += {};\n", curve(1)),
            _ => format!("    *variance += offset{} * ({});\n", index - 2, curve(index)),
        };
        let (trend, unit) = (
            String::from_iter((1..model.curves.len()).map(term)),
            header.literal(model.unit.into()),
        );
        statements += &format!(
            "if (variance) {{\n    *variance = (float)$_unexplained($_rows{suffix}, $_shifts{suffix}, k, {size}) * {unit};\n{trend}}}"
        );
        header.array(
            "The rows that explain the variance.",
            &format!("int32_t $_rows{suffix}"),
            &integers(&model.rows),
        );
        header.array(
            "The power of two by which each was divided.",
            &format!("uint8_t $_shifts{suffix}"),
            &integers(&model.shifts),
        );
        header.define(template!("fixed_variance"));
    }
    header.define(&format!("{}\n{{\n{}}}", group.signature(header.options), indented(&statements)));
}

pub fn write_integers(header: &mut Header, target: &str, curve: &Integers) {
    let row = |&(start, shift, coefficients): &(i32, u8, [i32; 4])| {
        integers(&[&[start, shift.into()], &coefficients[..]].concat())
    };
    let rows = Vec::from_iter(curve.pieces.iter().map(row));
    header.rows(
        "Where each cubic starts, the shift that makes a fraction, and its coefficients.",
        "int32_t $_pieces",
        &rows,
    );
    header.define(template!("high_product"));
    header.define(template!("read_integer"));
    let (first, last) = (curve.pieces[0].0, curve.last);
    let (hold, beyond) = match header.options.clamp {
        true => (
            format!("input = input < {first} ? {first} : input > {last} ? {last} : input;"),
            "is held to that",
        ),
        false => (
            format!("if (input < {first} || input > {last}) {{\n    return INT32_MIN;\n}}"),
            "gives INT32_MIN",
        ),
    };
    let statements = template!("integer")
        .replace("$HOLD", &hold)
        .replace("$COUNT", &rows.len().to_string())
        .replace("$BITS", &curve.fraction_bits.to_string());
    let comment = format!(
        "{}\nAn input that is not from {first} to {last} {beyond}.",
        curve.summary(&quoted(target))
    );
    header.function(&comment, "int32_t $_predict_integer(int32_t input)", &indented(&statements));
}
