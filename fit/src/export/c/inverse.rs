//! The function from a reading back to one input.

use super::header::{Header, quoted, template};
use super::units::transform_code;
use crate::export::indented;
use crate::model::{Column, Description};
use picogp::Transform;

const STATUS: &str = "\
typedef enum {
    $^OK,
    /* The reading or another input is not finite, or the model has no answer there. */
    $^NOT_FINITE,
    /* The reading lies outside the fitted range by more than its noise. */
    $^READING_OUT_OF_RANGE,
    $^CURVE_IS_FLAT,
    $^CURVE_TURNS_BACK
} $_status;";

pub fn write(header: &mut Header, model: &Description, input: usize) {
    let (column, inputs, mean_only) =
        (&model.inputs[input], model.inputs.len(), header.options.mean_only);
    let [at_x, at_found, at_edge] =
        ["x", "found[0]", "edge"].map(|x| transform_code(header, column, x));
    header.declare("", STATUS);

    // The search goes along the transformed input.
    let place = format!("inputs[{input}] = {};", at_x.map_or("x".into(), |[_, undo, _]| undo));
    let along = |name: &str, statements: String| {
        format!(
            "static inline $real $_{name}_along(const void *unit, $real *inputs, $real x)\n{{\n{}}}",
            indented(&statements)
        )
    };
    let call = |verb: &str| match header.options.learnable {
        true => format!("(unit ? $_unit_{verb}((const $_unit *)unit, inputs) : $_{verb}(inputs))"),
        false => format!("$_{verb}(inputs)"),
    };
    let mean = format!("(void)unit;\n{place}\nreturn {};", call("predict_mean"));
    let spread = match mean_only {
        true => format!("(void)inputs;\n(void)x;\nreturn {};", header.literal(model.least_noise())),
        false => format!("{place}\nreturn {}.observed_std_dev;", call("predict")),
    };
    header.define(&along("mean", mean));
    header.define(&along("spread", format!("(void)unit;\n{spread}")));
    // The step is about the cube root of the scalar's precision.
    let (digits, halvings, step) =
        if header.options.f64 { (53, 21, 1.0 / 65536.0) } else { (24, 7, 1.0 / 128.0) };
    let search = template!("search")
        .replace("$HALVINGS", &halvings.to_string())
        .replace("$DIGITS", &digits.to_string());
    header.define(&search.replace("$STEP", &header.literal(step)));

    let mut values: Vec<_> = (0..inputs - 1).map(|i| format!("others[{i}]")).collect();
    values.insert(input, "0.0$f".into());
    let (low, high) = column.transformed_range();
    let mut statements = format!(
        "$real inputs[{inputs}] = {{{}}}, found[2];
const $_status status = $_search($UNIT, reading, inputs, {}, {}, found);
if (status != $^OK) {{\n    return status;\n}}\n",
        values.join(", "),
        header.literal(low),
        header.literal(high)
    );
    if let (Some([_, undo, stretch]), Some([_, far, _])) = (at_found, at_edge) {
        // As in the library's `undo_inverse`, the raw error bar reaches the far end of a wide one.
        let outwards = match column.transform {
            Some(Transform::Reciprocal) => "-4.0$f",
            Some(Transform::Logit) => "(found[0] > 0.0$f ? -4.0$f : 4.0$f)",
            Some(Transform::Angle) => "0.0$f",
            _ => "4.0$f",
        };
        statements += &format!(
            "const $real edge = found[0] + {outwards} * found[1];
found[0] = {undo};
found[1] *= {stretch};
const $real bent = fabs$f(({far}) - found[0]) / 4.8$f;
if (!isfinite(found[1])) {{
    return $^READING_OUT_OF_RANGE;
}} else if (!isfinite(bent)) {{
    return $^CURVE_IS_FLAT;
}}
found[1] = bent > found[1] ? bent : found[1];
"
        );
    }
    let (name, result, ending) = if mean_only {
        ("invert_mean", "$real *value", "*value = found[0];")
    } else {
        header.declare(
            "An input, and its standard deviation from the curve and the noise.",
            "typedef struct {\n    $real value, std_dev;\n} $_inverse;",
        );
        ("invert", "$_inverse *inverse", "inverse->value = found[0];\ninverse->std_dev = found[1];")
    };

    let other = |(i, other): (usize, &Column)| format!("\n  others[{i}]: {}", quoted(&other.name));
    let lines = String::from_iter(model.inputs_beside(input).enumerate().map(other));
    let parameter =
        if inputs > 1 { format!("const $real others[{}], ", inputs - 1) } else { String::new() };
    let body = indented(&format!("{statements}{ending}\nreturn $^OK;"));
    header.function(
        &format!("Finds the {} that gives this reading of {}. It writes its result only if it succeeds.{lines}", quoted(&column.name), quoted(&model.target.name)),
        &format!("$_status $_{name}($real reading, {parameter}{result})"),
        &body.replace("$UNIT", "NULL"),
    );
    if header.options.learnable {
        header.function(
            "The same, with what a unit has learnt.",
            &format!(
                "$_status $_unit_invert(const $_unit *unit, $real reading, {parameter}{result})"
            ),
            &body.replace("$UNIT", "unit"),
        );
    }
}
