//! The functions that firmware calls, in the sensor's own units.

use super::Group;
use super::header::{Header, quoted, template};
use super::units::{within_a_turn, write_hold, write_scale_inputs, write_to_raw};
use crate::export::{Part, indented, models, table_margin};
use crate::model::{Column, Description};

/// A self-test allows this many times the difference that `export` reports, since a chip may round differently.
const SELF_TEST_MARGIN: f64 = 2.0;
pub const SELF_TEST: &str = "Checks a few stored answers on this chip, with this compiler, and returns how many are wrong.\nIt takes no flash unless it is called.";

pub fn write(header: &mut Header, parts: &[Part], groups: &[Group]) {
    let (inputs, outputs, has_error_bars) =
        (parts[0].model.inputs.len(), parts.len(), !header.options.mean_only);
    write_inputs(header, &parts[0].model.inputs);
    let targets =
        Vec::from_iter(parts.iter().map(|part| quoted(&part.model.target.name))).join(", ");
    if outputs > 1 {
        header.declare(
            &format!("Results are in this order: {targets}."),
            &format!("#define $^TARGETS {outputs}"),
        );
    }

    groups
        .iter()
        .for_each(|group| write_scale_inputs(header, &group.parts[0].model.inputs, &group.suffix));
    let own_suffix = |output: usize| if outputs > 1 { format!("_{output}") } else { String::new() };
    parts
        .iter()
        .enumerate()
        .for_each(|(output, part)| write_to_raw(header, &part.model, &own_suffix(output)));

    // Evaluates each group at the raw inputs in `from`, and hands each of its outputs to `result`.
    let body = |from: &str, variance: &str, result: &dyn Fn(usize, String) -> String| {
        let variable = if variance == ", &variance" { ", variance = 0.0$f" } else { "" };
        let mut statements =
            format!("$real x[{inputs}], scaled[{}]{variable};\n", groups[0].parts.len());
        for Group { parts, first, suffix } in groups {
            let failures: String =
                (0..parts.len()).map(|i| format!("    scaled[{i}] = ($real)NAN;\n")).collect();
            statements += &format!(
                "if ($_scale_inputs{suffix}({from}, x)) {{\n    $_evaluate{suffix}(x, scaled{variance});\n}} else {{\n{failures}}}\n"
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
    let (cases, is_clamped) = (cases(header, parts), header.options.clamp);
    if is_clamped {
        write_hold(header, &parts[0].model.inputs);
    }

    if has_error_bars {
        write_prediction_type(header, &models(parts));
        let result = |output, mean| {
            give(
                "predictions",
                output,
                format!("$_with_error_bars{}(x, {mean}, variance)", own_suffix(output)),
            )
        };
        let comment = format!(
            "Predicts {targets}, with error bars.\nThe mean is NaN and the deviations infinite {cases}"
        );
        let mut statements = body("inputs", ", &variance", &result);
        if is_clamped {
            let unheld = signature("predict_unheld", "$_prediction", "predictions");
            header.define(&format!("static inline {unheld}\n{{\n{statements}}}"));
            header.define(template!("widen"));
            statements = held_prediction(inputs, outputs);
        }
        header.function(
            &comment,
            &signature("predict", "$_prediction", "predictions"),
            &statements,
        );
    }
    let result =
        |output, mean| give("means", output, format!("$_raw_mean{}({mean})", own_suffix(output)));
    let variance = if has_error_bars { ", NULL" } else { "" };
    let statements = match is_clamped {
        true => {
            format!("    $real held[{inputs}];\n    $_hold(inputs, held);\n")
                + &body("held", variance, &result)
        }
        false => body("inputs", variance, &result),
    };
    header.function(
        &format!("Predicts {targets}, without error bars.\nA mean is NaN {cases}"),
        &signature("predict_mean", "$real", "means"),
        &statements,
    );
    write_is_in_range(header, &parts[0].model.inputs);
}

pub fn write_inputs(header: &mut Header, columns: &[Column]) {
    let line = |(index, Column { name, min, max, .. }): (usize, &Column)| {
        format!("\n  inputs[{index}]: {}, fitted from {min:?} to {max:?}", quoted(name))
    };
    let lines: String = columns.iter().enumerate().map(line).collect();
    header.declare(
        &format!("The inputs are raw, in the units of the table:{lines}"),
        &format!("#define $^INPUTS {}", columns.len()),
    );
}

pub fn write_is_in_range(header: &mut Header, columns: &[Column]) {
    let inputs = columns.len();
    let within = |(i, input): (usize, &Column)| {
        let value = within_a_turn(header, input, &format!("inputs[{i}]"));
        format!(
            "{value} >= {} && {value} <= {}",
            header.literal(input.min),
            header.literal(input.max)
        )
    };
    let within = Vec::from_iter(columns.iter().enumerate().map(within)).join(" &&\n           ");
    header.function(
        "Whether every input is within the range that was fitted. Outside, a prediction is a guess.",
        &format!("int $_is_in_range(const $real inputs[{inputs}])"),
        &format!("    return {within};\n"),
    );
}

/// Returns the statements that predict at the clamped inputs, and widen the error bars if clamping moved any input.
fn held_prediction(inputs: usize, outputs: usize) -> String {
    let statements = match outputs {
        1 => "const $_prediction at_limit = $_predict_unheld(held);
return has_moved ? $_widen(at_limit, $_predict_unheld(inputs)) : at_limit;"
            .into(),
        _ => format!(
            "$_predict_unheld(held, predictions);
if (has_moved) {{
    $_prediction beyond[{outputs}];
    $_predict_unheld(inputs, beyond);
    for (size_t i = 0; i < {outputs}; i++) {{
        predictions[i] = $_widen(predictions[i], beyond[i]);
    }}
}}"
        ),
    };
    indented(&format!(
        "$real held[{inputs}];\nconst int has_moved = $_hold(inputs, held);\n{statements}"
    ))
}

/// Lists the cases in which a prediction has no answer, as the end of a sentence in a comment.
fn cases(header: &Header, parts: &[Part]) -> String {
    let mut cases = "if an input is not finite".to_owned();
    if parts.iter().any(|part| part.model.has_a_transform()) {
        cases += ",\nor a value is outside the domain of its transform";
    }
    if header.options.clamp {
        cases +=
            ".\nAny other input is held to its range, and an error bar grows by what that changes";
    } else if let Some(percent) = table_margin(parts) {
        cases +=
            &format!(",\nor an input is beyond the table, which reaches {percent}% past its range");
    }
    cases + "."
}

pub fn write_prediction_type(header: &mut Header, models: &[&Description]) {
    header.declare(
        "std_dev is how well the function is known, and observed_std_dev how far a new reading may fall.",
        "typedef struct {\n    $real mean, std_dev, observed_std_dev;\n} $_prediction;",
    );
    let factors = header.literals(models.iter().map(|model| model.std_devs_95()));
    let (form, value) = match &factors[..] {
        [factor] => ("", factor.clone()),
        _ => ("\nIt initialises an array.", format!("{{{}}}", factors.join(", "))),
    };
    let comment = format!(
        "95% of readings lie within this many observed standard deviations of the mean.{form}"
    );
    header.declare(&comment, &format!("#define $^STD_DEVS_95 {value}"));
}

pub fn write_self_test(header: &mut Header, parts: &[Part]) {
    let (inputs, outputs, mean_only) =
        (parts[0].model.inputs.len(), parts.len(), header.options.mean_only);
    let rounding = if header.options.f64 { f64::EPSILON.sqrt() } else { f32::EPSILON.into() };
    /// The share of a deviation by which an `f64` header may be off. There is no finer type to measure its rounding.
    const SHARE_IN_F64: f64 = 0.1;
    let least_share = if header.options.f64 { SHARE_IN_F64 } else { 0.0 };
    let mut rows = Vec::new();
    for Part { samples, difference, .. } in parts {
        rows.extend(samples.iter().map(|(x, expected)| {
            let size = expected.mean.abs() + expected.observed_std_dev;
            let allowed =
                SELF_TEST_MARGIN * (difference.mean.max(difference.std_dev) + rounding * size);
            let allowed = allowed.max(least_share * expected.observed_std_dev);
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
    header.function(SELF_TEST, "int $_self_test(void)", &indented(&statements));
}
