//! The functions that firmware calls, in the sensor's own units.

use super::Group;
use super::header::{Header, quoted};
use crate::export::{Part, indented, table};
use crate::model::{Column, Description};
use picogp::Transform;

/// A self-test allows this many times the difference that `export` reports, since a chip may round otherwise.
const SELF_TEST_MARGIN: f64 = 2.0;

pub fn write(header: &mut Header, parts: &[Part], groups: &[Group]) {
    let (inputs, outputs, has_error_bars) =
        (parts[0].model.inputs.len(), parts.len(), !header.options.mean_only);
    let line = |(index, Column { name, min, max, .. }): (usize, &Column)| {
        format!("\n  inputs[{index}]: {}, fitted from {min:?} to {max:?}", quoted(name))
    };
    let lines: String = parts[0].model.inputs.iter().enumerate().map(line).collect();
    header.declare(
        &format!("The inputs are raw, in the units of the table:{lines}"),
        &format!("#define $^INPUTS {inputs}"),
    );
    let targets =
        Vec::from_iter(parts.iter().map(|part| quoted(&part.model.target.name))).join(", ");
    if outputs > 1 {
        header.declare(
            &format!("Results are in this order: {targets}."),
            &format!("#define $^TARGETS {outputs}"),
        );
    }

    groups.iter().for_each(|group| write_scale_inputs(header, group));
    let own_suffix = |output: usize| if outputs > 1 { format!("_{output}") } else { String::new() };
    parts
        .iter()
        .enumerate()
        .for_each(|(output, part)| write_to_raw(header, &part.model, &own_suffix(output)));

    // Evaluates each group, and hands each of its outputs to `result`.
    let body = |variance: &str, result: &dyn Fn(usize, String) -> String| {
        let variable = if variance == ", &variance" { ", variance = 0.0$f" } else { "" };
        let mut statements =
            format!("$real x[{inputs}], scaled[{}]{variable};\n", groups[0].parts.len());
        for Group { parts, first, suffix } in groups {
            let failures: String =
                (0..parts.len()).map(|i| format!("    scaled[{i}] = ($real)NAN;\n")).collect();
            statements += &format!(
                "if ($_scale_inputs{suffix}(inputs, x)) {{\n    $_evaluate{suffix}(x, scaled{variance});\n}} else {{\n{failures}}}\n"
            );
            statements.extend(
                (0..parts.len()).map(|i| result(first + i, format!("scaled[{i}]")) + ";\n"),
            );
        }
        indented(&statements)
    };
    let give = |array: &str, output: usize, value: String| {
        if outputs == 1 {
            format!("return {value}")
        } else {
            format!("{array}[{output}] = {value}")
        }
    };
    let signature = |name: &str, result: &str, array: &str| match outputs {
        1 => format!("{result} $_{name}(const $real inputs[{inputs}])"),
        _ => format!("void $_{name}(const $real inputs[{inputs}], {result} {array}[{outputs}])"),
    };
    let cases = cases(header, parts);

    if has_error_bars {
        write_prediction_type(header, parts);
        let result = |output, mean| {
            give(
                "predictions",
                output,
                format!("$_with_error_bars{}({mean}, variance)", own_suffix(output)),
            )
        };
        let comment = format!(
            "Predicts {targets}, with error bars.\nThe mean is NaN and the deviations infinite {cases}"
        );
        header.function(
            &comment,
            &signature("predict", "$_prediction", "predictions"),
            &body(", &variance", &result),
        );
    }
    let result =
        |output, mean| give("means", output, format!("$_raw_mean{}({mean})", own_suffix(output)));
    let statements = body(if has_error_bars { ", NULL" } else { "" }, &result);
    header.function(
        &format!("Predicts {targets}, without error bars.\nA mean is NaN {cases}"),
        &signature("predict_mean", "$real", "means"),
        &statements,
    );

    let within = |(i, input): (usize, &Column)| {
        format!(
            "inputs[{i}] >= {} && inputs[{i}] <= {}",
            header.literal(input.min),
            header.literal(input.max)
        )
    };
    let within = Vec::from_iter(parts[0].model.inputs.iter().enumerate().map(within))
        .join(" &&\n           ");
    header.function(
        "Whether every input is within the range that was fitted. Outside, a prediction is a guess.",
        &format!("int $_is_in_range(const $real inputs[{inputs}])"),
        &format!("    return {within};\n"),
    );
}

/// When a query cannot be answered.
fn cases(header: &Header, parts: &[Part]) -> String {
    let mut cases = "if an input is not finite".to_owned();
    if parts.iter().any(|part| part.model.has_a_transform()) {
        cases += ",\nor a value is outside the domain of its transform";
    }
    if header.options.clamp {
        cases += ".\nAny other input is held to its range";
    } else if parts.iter().any(|part| part.shape.grid().is_some()) {
        cases += &format!(
            ",\nor an input is beyond the table, which reaches {}% past its range",
            100.0 * table::MARGIN
        );
    }
    cases + "."
}

fn write_prediction_type(header: &mut Header, parts: &[Part]) {
    header.declare(
        "std_dev is how well the function is known, and observed_std_dev how far a new reading may fall.",
        "typedef struct {\n    $real mean, std_dev, observed_std_dev;\n} $_prediction;",
    );
    let factors = header.literals(parts.iter().map(|part| part.model.std_devs_95()));
    let (form, value) = match &factors[..] {
        [factor] => ("", factor.clone()),
        _ => ("\nIt initialises an array.", format!("{{{}}}", factors.join(", "))),
    };
    let comment = format!(
        "95% of readings lie within this many observed standard deviations of the mean.{form}"
    );
    header.declare(&comment, &format!("#define $^STD_DEVS_95 {value}"));
}

/// As [`Transform::apply`], [`undo_mean`](Transform::undo_mean) and [`stretch`](Transform::stretch), of a variable. The first
/// two are not finite outside the domain, and the library is never called there, so `errno` stays as it is.
pub fn transform_code(transform: Transform, x: &str) -> [String; 3] {
    let only_if = |test: &str, value: String| format!("{x} {test} 0.0$f ? {value} : ($real)NAN");
    match transform {
        Transform::Ln => [only_if(">", format!("log$f({x})")), format!("exp$f({x})"), x.into()],
        Transform::Sqrt => [
            only_if(">=", format!("sqrt$f({x})")),
            format!("{x} < 0.0$f ? 0.0$f : {x} * {x}"),
            format!("2.0$f * sqrt$f({x})"),
        ],
        Transform::Reciprocal => [
            only_if(">", format!("1.0$f / {x}")),
            only_if(">", format!("1.0$f / {x}")),
            format!("{x} * {x}"),
        ],
        other => unreachable!("a model cannot have the transform {other:?}"),
    }
}

fn write_scale_inputs(header: &mut Header, Group { parts, suffix, .. }: &Group) {
    let (columns, mut statements) = (&parts[0].model.inputs, String::new());
    for (i, column) in columns.iter().enumerate() {
        let x = format!("x[{i}]");
        let mut value = format!("inputs[{i}]");
        let mut assign = |new: &dyn Fn(&str) -> String| {
            statements += &format!("{x} = {};\n", new(&std::mem::replace(&mut value, x.clone())))
        };
        if header.options.clamp {
            let [min, max] = [column.min, column.max].map(|end| header.literal(end));
            assign(&|raw| format!("{raw} < {min} ? {min} : {raw} > {max} ? {max} : {raw}"));
        }
        if let Some(transform) = column.transform {
            assign(&|raw| transform_code(transform, raw)[0].clone());
        }
        let [center, scale] = [column.center, column.scale].map(|value| header.literal(value));
        assign(&|value| format!("({value} - {center}) / {scale}"));
    }
    let inputs = columns.len();
    header.define(&format!(
        "/* Returns whether the inputs can be used. */
static inline int $_scale_inputs{suffix}(const $real inputs[{inputs}], $real x[{inputs}])
{{
{}    for (size_t i = 0; i < {inputs}; i++) {{
        if (!isfinite(inputs[i]) || !isfinite(x[i])) {{
            return 0;
        }}
    }}
    return 1;
}}",
        indented(&statements)
    ));
}

fn write_to_raw(header: &mut Header, model: &Description, suffix: &str) {
    let [center, scale] =
        [model.target.center, model.target.scale].map(|value| header.literal(value));
    let code = |x| model.target.transform.map(|transform| transform_code(transform, x));
    let unscaled = format!("scaled * {scale} + {center}");
    let statements = match code("value") {
        None => format!("const $real mean = {unscaled};"),
        Some([_, undo, _]) => {
            format!("const $real value = {unscaled};\n    const $real mean = {undo};")
        }
    };
    let is_positive =
        if model.target.transform == Some(Transform::Ln) { " && mean > 0.0$f" } else { "" };
    header.define(&format!(
        "static inline $real $_raw_mean{suffix}($real scaled)\n{{\n    {statements}\n    return isfinite(mean){is_positive} ? mean : ($real)NAN;\n}}"
    ));
    if header.options.mean_only {
        return;
    }
    // As in the library's `undo_prediction`, a root near zero is stretched as a typical reading is.
    let (typical, at) = match model.target.transform {
        Some(Transform::Sqrt) => {
            let noise = header.literal(model.noise_variance);
            let square = format!("2.0$f * {scale} * {scale} * (variance + {noise})");
            (format!("    const $real typical = {square};\n"), "mean < typical ? typical : mean")
        }
        _ => (String::new(), "mean"),
    };
    let stretch = code(at).map_or(scale.clone(), |[.., stretch]| format!("{scale} * ({stretch})"));
    let observed = match model.raw_noise {
        None => format!("stretch * sqrt$f(variance + {})", header.literal(model.noise_variance)),
        Some(noise) => {
            format!("sqrt$f(stretch * variance * stretch + {})", header.literal(noise * noise))
        }
    };
    header.define(&format!(
        "static inline $_prediction $_with_error_bars{suffix}($real scaled, $real variance)
{{
{typical}    const $real mean = $_raw_mean{suffix}(scaled), stretch = {stretch};
    /* Rounding can take a variance just below zero. */
    variance = variance < 0.0$f ? 0.0$f : variance;
    const $real std_dev = stretch * sqrt$f(variance);
    const $real observed_std_dev = {observed};
    const $_prediction prediction = {{mean, std_dev, observed_std_dev}};
    const $_prediction invalid = {{($real)NAN, ($real)INFINITY, ($real)INFINITY}};
    return isfinite(mean) && isfinite(observed_std_dev) ? prediction : invalid;
}}"
    ));
}

pub fn write_self_test(header: &mut Header, parts: &[Part]) {
    let (inputs, outputs, mean_only) =
        (parts[0].model.inputs.len(), parts.len(), header.options.mean_only);
    let rounding = if header.options.f64 { f64::EPSILON.sqrt() } else { f32::EPSILON.into() };
    let mut rows = Vec::new();
    for Part { samples, difference, .. } in parts {
        rows.extend(samples.iter().map(|(x, expected)| {
            let size = expected.mean.abs() + expected.observed_std_dev;
            let allowed =
                SELF_TEST_MARGIN * (difference.mean.max(difference.std_dev) + rounding * size);
            header.literals(x.iter().copied().chain([
                expected.mean,
                expected.observed_std_dev,
                allowed,
            ]))
        }));
    }
    header.rows(
        "Inputs, the fit's mean and observed deviation there, and how far a chip may be off.",
        "$real $_samples",
        &rows,
    );

    let (result, function, mean) = if mean_only {
        ("$real", "$_predict_mean", "")
    } else {
        ("$_prediction", "$_predict", ".mean")
    };
    let call = match outputs {
        1 => format!("const {result} actual = {function}(sample);"),
        _ => format!(
            "{result} all[{outputs}];\n{function}(sample, all);\nconst {result} actual = all[i / {}];",
            rows.len() / outputs
        ),
    };
    let check = |value: String, column: usize| {
        format!("wrong += !(fabs$f({value} - sample[{column}]) <= sample[{}]);\n", inputs + 2)
    };
    let mut checks =
        format!("$real sample[{}];\n$^LOAD(sample, $_samples[i]);\n{call}\n", inputs + 3)
            + &check(format!("actual{mean}"), inputs);
    if !mean_only {
        checks += &check("actual.observed_std_dev".into(), inputs + 1);
    }
    let statements = format!(
        "/* A compiler that assumes all numbers to be finite would have removed the checks of the inputs. */
volatile $real no_number = ($real)NAN;
int wrong = isfinite(no_number) ? 1 : 0;
for (size_t i = 0; i < {}; i++) {{\n{}}}\nreturn wrong;",
        rows.len(),
        indented(&checks)
    );
    header.function(
        "Checks a few stored answers on this chip, with this compiler, and returns how many are wrong.\nIt takes no flash unless it is called.",
        "int $_self_test(void)",
        &indented(&statements),
    );
}
