//! The conversions between the sensor's own units and the model's, as in the library's `RawUnits`.

use super::header::{Header, template};
use crate::export::indented;
use crate::model::{Column, Description, NoiseCurve};
use picogp::Transform;

/// Returns C expressions in the variable `x` for [`Transform::apply`], [`undo_mean`](Transform::undo_mean) and
/// [`stretch`](Transform::stretch), with the column's origin and unit. The first two are not finite outside the domain.
/// They never call the C library there, so `errno` stays as it is.
pub fn transform_code(header: &mut Header, column: &Column, x: &str) -> Option<[String; 3]> {
    if matches!(column.transform, Some(Transform::Ln | Transform::Logit)) {
        header.define(if header.options.f64 {
            template!("log_double")
        } else {
            template!("log_float")
        });
    }
    let is_plain = (column.origin, column.unit) == (0.0, 1.0);
    let [origin, unit] = [column.origin, column.unit].map(|value| header.literal(value));
    let u = if is_plain { x.to_owned() } else { format!("(({x} - {origin}) / {unit})") };
    let only_if = |test: String, value: String| format!("{test} ? {value} : ($real)NAN");
    let is_positive = |value: &str| format!("{value} > 0.0$f");
    let [apply, undo, stretch] = match column.transform? {
        Transform::Ln => [format!("$_log({u})"), format!("exp$f({x})"), u],
        Transform::Sqrt => [
            only_if(format!("{u} >= 0.0$f"), format!("sqrt$f({u})")),
            format!("{x} < 0.0$f ? 0.0$f : {x} * {x}"),
            format!("2.0$f * sqrt$f({u})"),
        ],
        Transform::Reciprocal => [
            only_if(is_positive(&u), format!("1.0$f / {u}")),
            only_if(is_positive(x), format!("1.0$f / {x}")),
            format!("{u} * {u}"),
        ],
        Transform::Logit => [
            only_if(format!("{u} < 1.0$f"), format!("$_log({u} / (1.0$f - {u}))")),
            format!("1.0$f / (1.0$f + exp$f(-{x}))"),
            format!("{u} * (1.0$f - {u})"),
        ],
        Transform::Angle => {
            [format!("{u} - floor$f({u})"), format!("{x} - floor$f({x})"), "1.0$f".into()]
        }
        other => unreachable!("a model cannot have the transform {other:?}"),
    };
    Some(match is_plain {
        true => [apply, undo, stretch],
        false => [apply, format!("({undo}) * {unit} + {origin}"), format!("{unit} * {stretch}")],
    })
}

/// Returns a C expression for a column's raw `value`. An angle is brought within the turn that was fitted.
pub fn within_a_turn(header: &Header, column: &Column, value: &str) -> String {
    let [origin, turn] = [column.origin, column.unit].map(|value| header.literal(value));
    match column.full_turn() {
        Some(_) => format!("({value} - {turn} * floor$f(({value} - {origin}) / {turn}))"),
        None => value.into(),
    }
}

/// Defines the function that holds finite inputs to their ranges.
pub fn write_hold(header: &mut Header, columns: &[Column]) {
    let hold = |(i, column): (usize, &Column)| {
        let ([min, max], x) =
            ([column.min, column.max].map(|end| header.literal(end)), format!("held[{i}]"));
        format!(
            "{x} = {};
if (isfinite({x}) && ({x} < {min} || {x} > {max})) {{
    {x} = {x} < {min} ? {min} : {max};
    has_moved = 1;
}}
",
            within_a_turn(header, column, &format!("inputs[{i}]"))
        )
    };
    let (statements, inputs) =
        (String::from_iter(columns.iter().enumerate().map(hold)), columns.len());
    header.define(&format!(
        "/* Returns whether any input lay beyond its range. */
static inline int $_hold(const $real inputs[{inputs}], $real held[{inputs}])
{{
    int has_moved = 0;
{}    return has_moved;
}}",
        indented(&statements)
    ));
}

pub fn write_scale_inputs(header: &mut Header, columns: &[Column], suffix: &str) {
    let mut statements = String::new();
    for (i, column) in columns.iter().enumerate() {
        let mut value = format!("inputs[{i}]");
        if let Some([apply, ..]) = transform_code(header, column, &value) {
            value = format!("x[{i}]");
            statements += &format!("{value} = {apply};\n");
        }
        let [center, scale] = [column.center, column.scale].map(|value| header.literal(value));
        statements += &format!("x[{i}] = ({value} - {center}) / {scale};\n");
        // Only a reciprocal can make an infinite input finite.
        if column.transform == Some(Transform::Reciprocal) {
            statements += &format!("x[{i}] = isfinite(inputs[{i}]) ? x[{i}] : ($real)NAN;\n");
        }
    }
    let inputs = columns.len();
    header.define(&format!(
        "/* Returns whether the inputs can be used. */
static inline int $_scale_inputs{suffix}(const $real inputs[{inputs}], $real x[{inputs}])
{{
{}    for (size_t i = 0; i < {inputs}; i++) {{
        if (!isfinite(x[i])) {{
            return 0;
        }}
    }}
    return 1;
}}",
        indented(&statements)
    ));
}

pub fn write_to_raw(header: &mut Header, model: &Description, suffix: &str) {
    let [center, scale] =
        [model.target.center, model.target.scale].map(|value| header.literal(value));
    let unscaled = format!("scaled * {scale} + {center}");
    let statements = match transform_code(header, &model.target, "value") {
        None => format!("const $real mean = {unscaled};"),
        Some([_, undo, _]) => {
            format!("const $real value = {unscaled};\n    const $real mean = {undo};")
        }
    };
    let is_positive =
        if model.target.transform == Some(Transform::Ln) { " && mean > 0.0$f" } else { "" };
    header.define(&format!(
        "$^APART $real $_raw_mean{suffix}($real scaled)\n{{\n    {statements}\n    return isfinite(mean){is_positive} ? mean : ($real)NAN;\n}}"
    ));
    if header.options.mean_only {
        return;
    }
    // As in the library's `undo_prediction`, a root near zero is stretched as a typical reading is.
    let (typical, at) = match model.target.transform {
        Some(Transform::Sqrt) => {
            let noise = header.literal(model.noise_variance);
            let square = format!("2.0$f * {scale} * {scale} * (variance + {noise})");
            (format!("    const $real typical = {square};\n"), "(mean < typical ? typical : mean)")
        }
        _ => (String::new(), "mean"),
    };
    let stretch = transform_code(header, &model.target, at)
        .map_or(scale.clone(), |[.., stretch]| format!("{scale} * ({stretch})"));
    let beside_raw = |square: String| format!("sqrt$f(stretch * variance * stretch + {square})");
    let mut on_curve = "    (void)x;\n".to_owned();
    let observed = match (&model.noise_curve, model.raw_noise) {
        (Some(NoiseCurve { input, points }), _) => {
            let rows = Vec::from_iter(points.iter().map(|&point| header.literals(point)));
            header.rows(
                "Places in scaled units, and the noise there.",
                &format!("$real $_noise{suffix}"),
                &rows,
            );
            header.define(template!("noise_curve"));
            let place = input.map_or("scaled".into(), |input| format!("x[{input}]"));
            on_curve += &format!(
                "    const $real noise = $_noise_at($_noise{suffix}, {}, {place});\n",
                points.len()
            );
            beside_raw("noise * noise".into())
        }
        (None, Some(noise)) => beside_raw(header.literal(noise * noise)),
        (None, None) => {
            format!("stretch * sqrt$f(variance + {})", header.literal(model.noise_variance))
        }
    };
    header.define(&format!(
        "static inline $_prediction $_with_error_bars{suffix}(const $real *x, $real scaled, $real variance)
{{
{on_curve}{typical}    const $real mean = $_raw_mean{suffix}(scaled), stretch = {stretch};
    /* Rounding can take a variance just below zero. */
    variance = variance < 0.0$f ? 0.0$f : variance;
    const $real std_dev = stretch * sqrt$f(variance);
    const $real observed_std_dev = {observed};
    const $_prediction prediction = {{mean, std_dev, observed_std_dev}};
    const $_prediction invalid = {{($real)NAN, ($real)INFINITY, ($real)INFINITY}};
    return isfinite(mean + observed_std_dev) ? prediction : invalid;
}}"
    ));
}
