//! A tracker, as a sum of the library's terms.

use super::{CONSTANT, FUNCTION, HEADING, Scalar, Typed, code_span, input_docs, limits, list};
use crate::export::tracker::{Tracker, monomial};
use crate::export::{ExportOptions, indented, summary};
use crate::model::tracking::{Cycle, Disturbance, Tracking};

pub fn write_tracker(tracker: &Tracker, options: &ExportOptions) -> String {
    let (Tracker { model, tracking }, scalar) = (tracker, Scalar { is_f64: options.f64 });
    let sum = |sum, next| Typed::pair("term::Sum", sum, next);
    let mut constants = String::new();
    let mut named = Vec::new();
    for (name, Typed { type_name, value }) in terms(tracker, scalar) {
        constants += &indented(&format!("let {name} = {value};"));
        named.push(Typed { type_name, value: name });
    }
    let Typed { type_name, value } =
        named.into_iter().reduce(sum).expect("every tracker has a level");

    let [level, noise, largest_step, drift_while_off] = [
        tracking.start.level,
        tracking.terms.noise,
        tracking.largest_step,
        tracking.drift_while_off,
    ]
    .map(|it| scalar.literal(it));
    let columns = Vec::from_iter(model.columns().map(|column| &column.name));
    let (summary, target, gap) =
        (summary(model), code_span(&model.target.name), tracking.terms.gap);
    let (input, inputs) = match tracker.inputs() {
        [] => ("a time", String::new()),
        inputs => ("`(time, inputs)`", format!("///\n{}", input_docs(inputs))),
    };
    let tick = code_span(&tracker.model.inputs[0].ticks_in_words());
    let mut items = vec![format!(
        "\
{HEADING}
// {summary}

/// The terms that add up to {target}.
#[rustfmt::skip]
pub type Terms = picogp::term::WithMean<{type_name}>;

/// The model alone, before its first reading. Its input is {input}, and the time is in {tick}.
{inputs}{FUNCTION}
{CONSTANT}
pub const fn model() -> picogp::DynamicGp<Terms> {{
{constants}    let terms = {value};
    picogp::DynamicGp::new(terms.with_mean({level}), picogp::Noise::std_dev({noise}))
}}

/// That model, guarded against outliers and against a clock that wraps or starts again.
#[allow(dead_code)]
pub type Unit = picogp::Tracker<Terms>;

/// A unit as it leaves the factory. It has the verbs of `picogp::prelude`, as any model does.
{FUNCTION}
{CONSTANT}
pub const fn unit() -> Unit {{
    Unit::new(model(), picogp::TrackerSettings {{
        columns: &{columns:?},
        usual_gap: {gap},
        largest_step: {largest_step},
        drift_while_off: {drift_while_off},
    }})
}}
"
    )];
    items.extend(
        (!tracker.inputs().is_empty()).then(|| limits::ranges(scalar, tracker.inputs(), "")),
    );
    items.push(limits::band(scalar, &[model]));
    items.join("\n")
}

/// Writes the tracker's terms, each with the name of its variable.
fn terms(tracker: &Tracker, scalar: Scalar) -> Vec<(String, Typed)> {
    let Tracking { terms, start, .. } = tracker.tracking;
    let (gap, [wander, bend]) = (terms.gap, terms.drifts().map(|drift| scalar.literal(drift)));
    let variance = |std_dev: f64| scalar.literal(std_dev * std_dev);
    let term = |name: &str, kind: &str, parameters: &str, call: String| {
        (name.to_owned(), Typed::new(&format!("term::{kind}"), parameters, &call))
    };

    let call = format!(
        "<{scalar}>::new({wander}, {gap}).with_variance({})",
        variance(start.level_std_dev)
    );
    let mut all = vec![term("level", "RandomWalk", &scalar.to_string(), call)];
    if terms.trend.is_some() {
        let call = format!(
            "<{scalar}>::new({bend}, {gap}).with_variance(0.0).with_rise_variance({})",
            variance(start.rise_std_dev)
        );
        all.push(term("trend", "Trend", &scalar.to_string(), call));
    }
    if let Some(Disturbance { size, lengthscale, is_smooth }) = terms.disturbance {
        let kernel = format!("picogp::kernel::Matern{}", if is_smooth { 32 } else { 12 });
        let call = format!(
            "new({kernel}::<{scalar}>::new({}).with_variance({}))",
            scalar.literal(lengthscale),
            variance(size)
        );
        all.push(term(
            "disturbance",
            "Matern",
            &format!("picogp::kernel::Scaled<{kernel}<{scalar}>>"),
            call,
        ));
    }
    // A curve without terms still takes the inputs, so that the calls are the same under every fit of these columns.
    if !tracker.inputs().is_empty() {
        let (parameters, call) = curve(tracker, scalar);
        all.push(term("curve", "Weights", &parameters, call));
    }
    for (index, &Cycle { period, harmonics, size, lengthscale }) in terms.cycles.iter().enumerate()
    {
        let mut call = format!(
            "<{scalar}, {harmonics}>::new({}).with_variance({})",
            scalar.literal(period),
            variance(size)
        );
        call.extend(
            lengthscale.map(|ticks| format!(".with_lengthscale({})", scalar.literal(ticks))),
        );
        all.push(term(&format!("cycle_{index}"), "Cycle", &format!("{scalar}, {harmonics}"), call));
    }
    all
}

/// Returns the type parameters of the curve's `Weights` term, and the call that makes the term.
fn curve(tracker: &Tracker, scalar: Scalar) -> (String, String) {
    let (Tracking { terms, start, .. }, inputs) = (tracker.tracking, tracker.inputs());
    let is_used = |&(input, _): &(usize, _)| terms.curve.iter().any(|powers| powers[input] > 0);
    let scaled = |(index, input)| {
        format!("let x{index} = {}.to_model(inputs[{index}]);\n", scalar.scaling(input))
    };
    let product = |powers: &Vec<u8>| monomial(powers, |input| format!("x{input}"));
    let body = String::from_iter(inputs.iter().enumerate().filter(is_used).map(scaled))
        + &list(terms.curve.iter().map(product));

    let (len, argument) = (terms.curve.len(), if terms.curve.is_empty() { "_" } else { "inputs" });
    let sizes = format!("<{scalar}, {}, {len}>", inputs.len());
    let means = list(start.weights.iter().map(|[mean, _]| scalar.literal(*mean)));
    let variances =
        list(start.weights.iter().map(|[_, std_dev]| scalar.literal(std_dev * std_dev)));
    let arguments = format!(
        "picogp::features::FromFn::{sizes}::new(|{argument}| {{\n{}}}),\npicogp::WeightPrior::variances({variances}).with_mean({means}),",
        indented(&body)
    );
    let mut call = format!("new(\n{})", indented(&arguments));
    call.extend(
        terms.ageing.map(|drift| {
            format!(".with_drifts([{}; {len}], {})", scalar.literal(drift), terms.gap)
        }),
    );
    (format!("picogp::features::FromFn{sizes}, {len}"), call)
}
