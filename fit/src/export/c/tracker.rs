//! Writes the C for a tracker. The code is in the `tracker_*` templates, and this module fills in what depends on the
//! fit.

use super::header::{Header, quoted, template};
use super::interface::{write_inputs, write_is_in_range, write_prediction_type};
use super::record;
use super::units::write_scale_inputs;
use crate::export::size::scalar_bytes;
use crate::export::tracker::{Tracker, monomial};
use crate::export::{ExportOptions, indented};
use crate::model::tracking::{Part, Tracking};
use std::f64::consts::TAU;

/// The bytes of a record besides its scalars: a header, two checksums and the age.
const RECORD_OVERHEAD: usize = 40;
/// The number of readings in the self-test.
const TESTED_READINGS: u32 = 6;
/// How many standard deviations a chip may be off at each reading of the self-test.
const TOLERANCE: f64 = 0.1;

/// Each function's comment and signature.
const FUNCTIONS: [(&str, &str); 4] = [
    (
        "Makes a unit as it leaves the factory. Call it once, before any other of these.",
        "void $_unit_init($_unit *unit)",
    ),
    (
        "Learns that the true value is the reference at this time, and returns a status.\nA reading far from the forecast is held back. Three in a row that agree are a step, which it follows.",
        "int $_unit_observe($_unit *unit, uint32_t time$PARAMETER, $real reference)",
    ),
    (
        "Forecasts from what the unit has learnt. The error bars grow with the time since the last reference.\nThe mean is NaN and the deviations infinite if there is no answer for the inputs.",
        "$_prediction $_unit_predict(const $_unit *unit, uint32_t time$PARAMETER)",
    ),
    (
        "The same without error bars.",
        "$real $_unit_predict_mean(const $_unit *unit, uint32_t time$PARAMETER)",
    ),
];

pub fn tracker_saved_size(tracker: &Tracker, options: &ExportOptions) -> usize {
    let states = tracker.tracking.terms.len();
    RECORD_OVERHEAD
        + (tracker.inputs().len() + 1 + states * (states + 3) / 2) * scalar_bytes(options)
}

pub fn write_tracker(tracker: &Tracker, options: &ExportOptions, name: &str) -> String {
    let (mut header, tracking) = (Header::new(name, options), tracker.tracking);
    let (columns, states) = (tracker.inputs(), tracking.terms.len());
    // The filter's unit is a power of two near the usual error. That costs no rounding, and keeps squares in range.
    let unit = libm::exp2(libm::log2(tracking.usual_error).round());
    let motions = motions(&header, tracking, unit);
    let with_inputs =
        |text: String, otherwise: &str| if columns.is_empty() { otherwise.into() } else { text };
    let values = [
        ("$PARAMETER", with_inputs(format!(", const $real inputs[{}]", columns.len()), "")),
        ("$ARGUMENT", with_inputs("inputs".into(), "NULL")),
        (
            "$KEEP_INPUTS",
            with_inputs(
                "memcpy(unit->inputs, inputs, sizeof unit->inputs);".into(),
                "(void)inputs;",
            ),
        ),
        ("$INPUTS", columns.len().to_string()),
        // C has no empty array.
        ("$ROOM", columns.len().max(1).to_string()),
        ("$STATES", states.to_string()),
        ("$TRIANGLE", (states * (states + 1) / 2).to_string()),
        ("$MOTIONS", motions.len().to_string()),
        ("$UNIT", header.literal(unit)),
        ("$LEVEL", header.literal(tracking.start.level)),
        ("$NOISE", header.literal((tracking.terms.noise / unit).powi(2))),
        ("$EPSILON", header.literal(if options.f64 { f64::EPSILON } else { f32::EPSILON.into() })),
        ("$LARGEST_STEP", header.literal(tracking.largest_step / unit)),
        ("$NEAR", format!("{}ul", tracking.terms.near())),
        ("$MAGIC", record::word(*b"pcgt")),
        ("$COLUMNS", record::columns(tracker.model)),
        (
            "$FIT",
            record::checksum(format!("{}{}", tracker.model.checksum(), options.f64).as_bytes()),
        ),
    ];
    let filled =
        |code: &str| values.iter().fold(code.to_owned(), |code, (mark, it)| code.replace(mark, it));

    let comment = format!(
        "A tracker of {}. Its members are private. A call that fails leaves what it has learnt as it was.\nEach time is in {}. The clock may wrap, or start again.",
        quoted(&tracker.model.target.name),
        tracker.model.inputs[0].ticks_in_words()
    );
    header.declare(&comment, &filled(template!("tracker_types")));
    write_prediction_type(&mut header, &[tracker.model]);
    if !columns.is_empty() {
        write_inputs(&mut header, columns);
        write_is_in_range(&mut header, columns);
        write_scale_inputs(&mut header, columns, "");
    }
    let functions = FUNCTIONS.map(|(comment, signature)| (comment, filled(signature)));
    record::declare(&mut header, tracker_saved_size(tracker, options), &functions);
    header.declare(
        "One more status: the reading is far from the forecast, and counts only if the next ones agree.",
        "enum { $^UNIT_HELD_BACK = $^UNIT_NOT_NEWER + 1 };",
    );

    record::define_helpers(&mut header);
    write_start(&mut header, tracking, unit);
    header.define(template!("tracker_motion"));
    write_motions(&mut header, tracking, &motions);
    write_loadings(&mut header, tracker);
    for code in
        [template!("tracker_filter"), template!("tracker_verbs"), template!("tracker_record")]
    {
        header.define(&filled(code));
    }
    let held_back = "    case $^UNIT_HELD_BACK: return \"the reading is far from the forecast, and is held back\";\n";
    header.define(&template!("message").replace("$MORE", held_back));
    write_self_test(&mut header, tracker);
    header.finish(&[tracker.model])
}

fn write_start(header: &mut Header, tracking: &Tracking, unit: f64) {
    let (mut prior, len) = (tracking.terms.prior(&tracking.start), tracking.terms.len());
    prior.mean[0] = 0.0;
    // States are correlated only in pairs, so each column of the factor has at most one entry above the diagonal.
    let above = |state: usize| {
        state
            .checked_sub(1)
            .map_or(0.0, |row| prior.covariance[row * len + state] / prior.variance(state))
    };
    let explained =
        |state: usize| if state < len { above(state).powi(2) * prior.variance(state) } else { 0.0 };
    let row = |state: usize| {
        header.literals([
            prior.mean[state] / unit,
            above(state),
            (prior.variance(state) - explained(state + 1)) / (unit * unit),
        ])
    };
    let rows = Vec::from_iter((0..len).map(row));
    header.rows(
        "Before the first reading: each state's mean, and the last two entries of its column.",
        "$real $_start",
        &rows,
    );
}

/// Returns, for each term that moves over time, the C call that fills in its motion.
fn motions(header: &Header, tracking: &Tracking, unit: f64) -> Vec<String> {
    let (terms, variance) = (&tracking.terms, |size: f64| (size / unit).powi(2));
    let per_gap = 1.0 / f64::from(terms.gap);
    let motion = |(part, states): (Part, std::ops::Range<usize>)| {
        let (function, numbers) = match part {
            Part::Level => {
                let [level, rise] = terms.drifts().map(variance);
                ("walk", vec![per_gap, level, rise, variance(tracking.drift_while_off)])
            }
            Part::Disturbance(it) => ("fade", vec![it.frequency(), variance(it.size)]),
            Part::Curve => ("walk", vec![per_gap, variance(terms.ageing?), 0.0, 0.0]),
            Part::Cycle(it) => ("fade", vec![1.0 / it.lengthscale?, variance(it.size)]),
        };
        let links =
            if matches!(part, Part::Level | Part::Disturbance(_)) { states.len() } else { 1 };
        let numbers = header.literals(numbers).join(", ");
        Some(format!(
            "$_{function}(motion, {}, {}, {links}, ticks * {numbers});",
            states.start, states.end
        ))
    };
    terms.parts().filter_map(motion).collect()
}

fn write_motions(header: &mut Header, tracking: &Tracking, motions: &[String]) {
    if tracking.terms.disturbance.is_some()
        || tracking.terms.cycles.iter().any(|cycle| cycle.lengthscale.is_some())
    {
        header.define(template!("tracker_fade"));
    }
    let case = |(term, call)| format!("    case {term}: {call} break;\n");
    let cases = String::from_iter(motions.iter().enumerate().map(case));
    header.define(&format!(
        "$^APART void $_find_motion(uint8_t term, $real ticks, $_motion *motion)
{{
    memset(motion, 0, sizeof *motion);
    switch (term) {{
{cases}    default: break;
    }}
}}"
    ));
}

fn write_loadings(header: &mut Header, tracker: &Tracker) {
    let (terms, inputs) = (&tracker.tracking.terms, tracker.inputs().len());
    let (mut statements, is_usable) = match inputs {
        0 => ("(void)inputs;\n".to_owned(), "1"),
        _ => (
            format!("$real x[{inputs}];\nconst int is_usable = $_scale_inputs(inputs, x);\n"),
            "is_usable",
        ),
    };
    statements += "(void)age;\n";
    for (part, states) in terms.parts() {
        let set = |(state, value): (usize, String)| format!("loadings[{state}] = {value};\n");
        let product = |powers: &Vec<u8>| monomial(powers, |input| format!("x[{input}]"));
        match part {
            Part::Level | Part::Disturbance(_) => {
                statements.extend(states.zip(["1.0$f", "0.0$f"].map(String::from)).map(set))
            }
            Part::Curve => statements.extend(states.zip(terms.curve.iter().map(product)).map(set)),
            Part::Cycle(cycle) => {
                header.define(
                    &template!("tracker_cycle")
                        .replace("$RADIANS", &header.literal(TAU / 2_f64.powi(32))),
                );
                let pace = (2_f64.powi(64) / cycle.period) as u64;
                statements += &format!(
                    "$_harmonics(age * 0x{pace:016X}ull, {}, loadings + {});\n",
                    cycle.harmonics, states.start
                );
            }
        }
    }
    header.define(&format!(
        "/* What each state is multiplied by, so many ticks after the first reading. Returns whether the inputs can be used. */
static inline int $_find_loadings(uint64_t age, const $real *inputs, $real *loadings)
{{
{}    return {is_usable};
}}",
        indented(&statements)
    ));
}

/// Writes the self-test. It holds a few readings that lie one deviation to either side of the forecast, with the
/// desktop's forecasts for them.
fn write_self_test(header: &mut Header, tracker: &Tracker) {
    let (columns, gap) = (tracker.inputs(), tracker.tracking.terms.gap);
    let (mut replay, mut rows) = (tracker.tracking.replay_afresh(), Vec::new());
    for index in 0..TESTED_READINGS {
        let inputs =
            Vec::from_iter(columns.iter().map(|input| input.at(f64::from(index % 3) / 2.0)));
        let scaled = columns.iter().zip(&inputs).map(|(input, &raw)| input.scaled(raw));
        let x = Vec::from_iter([f64::from(index * gap)].into_iter().chain(scaled));
        let (forecast, _) = replay.next(&x, f64::NAN);
        let (mean, deviation) = (forecast.mean, forecast.observed_std_dev());
        let reading = mean + if index % 2 == 0 { deviation } else { -deviation };
        replay.next(&x, reading);
        rows.push(header.literals([reading, mean, deviation].into_iter().chain(inputs)));
    }
    header.rows(
        "A reading, the mean and the deviation that are forecast for it, and its inputs.",
        "$real $_samples",
        &rows,
    );
    let statements = template!("tracker_self_test")
        .replace("$ROWS", &rows.len().to_string())
        .replace("$WIDTH", &rows[0].len().to_string())
        .replace(
            "$WHERE",
            &format!("i * (uint32_t){gap}{}", if columns.is_empty() { "" } else { ", sample + 3" }),
        )
        .replace("$TOLERANCE", &header.literal(TOLERANCE));
    header.function(super::interface::SELF_TEST, "int $_self_test(void)", &indented(&statements));
}
