//! The lines of a report that say what a tracker's sensor does, in the sensor's own units.

use crate::model::tracking::{Filter, Part, Tracking};
use crate::model::{Column, Description};
use crate::text::{Lines, block, plain, rounded};

/// The lines between the model's summary and its errors.
pub fn lines(model: &Description, tracking: &Tracking) -> Lines {
    let (time, terms, mean) = (&model.inputs[0], &tracking.terms, &tracking.end.mean);
    let size = |value: f64| format!("{} {}", rounded(value), model.target.unit_in_words());
    let (span, gap) = (time.scaled(time.max) - time.scaled(time.min), f64::from(terms.gap));
    let durations = time.round_durations(gap..=span);
    let (ticks, duration) = durations
        .iter()
        .rfind(|it| it.0 <= span / 2.0)
        .cloned()
        .unwrap_or((gap, time.duration(gap)));
    let gaps = ticks / gap;
    let by = |change: f64| format!("by {} in {duration}", size(change));
    let drifts_by = |drift: f64| by(drift * gaps.sqrt());

    let mut lines = Lines::new();
    for (part, states) in terms.parts() {
        match part {
            Part::Level => {
                lines
                    .extend(terms.wander.map(|it| ("drift", format!("wanders {}", drifts_by(it)))));
                let Some(drift) = terms.trend else { continue };
                let way = if mean[1] < 0.0 { "falls" } else { "rises" };
                lines.push(("trend", format!("{way} {}", by(mean[1].abs() * gaps))));
                let change = size(drift * gaps * gaps.sqrt());
                let wander = format!("that rate wanders by {change} in the same time");
                lines.extend((drift > 0.0).then_some(("", wander)));
            }
            Part::Disturbance(it) => {
                let (size, life) = (size(it.size), time.duration(it.lengthscale));
                lines.push(("disturbance", format!("{size}, which fades within {life}")));
            }
            Part::Curve => {
                let effect = |(powers, &weight): (&Vec<u8>, &f64)| {
                    effect(&model.inputs[1..], powers, weight, size)
                };
                lines.extend(block("curve", terms.curve.iter().zip(&mean[states]).map(effect)));
                let ageing = |by| format!("each effect ages {by}, at the ends of its range");
                lines.extend(terms.ageing.map(|it| ("", ageing(drifts_by(it)))));
            }
            Part::Cycle(it) => {
                let amplitude = size(mean[states].iter().copied().fold(0.0, libm::hypot));
                let period = time.duration(it.period);
                let line = format!("repeats every {period}, with an amplitude of {amplitude}");
                lines.push(("cycle", line));
                let life = it.lengthscale.filter(|&ticks| ticks < span).map(|it| time.duration(it));
                lines.extend(life.map(|life| ("", format!("its shape is new after {life}"))));
            }
        }
    }
    let is_idle =
        |&(input, _): &(usize, &Column)| terms.curve.iter().all(|powers| powers[input] == 0);
    let idle = model.inputs[1..].iter().enumerate().filter(is_idle);
    lines.extend(idle.map(|(_, input)| ("no effect", format!("of {}", plain(&input.name)))));
    lines.push(("noise", format!("{} (standard deviation)", size(terms.noise))));

    let error_after = |(ticks, duration): &(f64, String)| {
        // A typical reading lies about half of the way to the ends of each range.
        let variances = [0.5, -0.5].map(|x| {
            let later = tracking.end.time.unwrap_or(0.0) + ticks;
            Filter::new(terms, tracking.end.clone())
                .forecast(later, &vec![x; model.inputs.len() - 1])[1]
        });
        format!(
            "{} after {duration} without a reference",
            size(libm::hypot((variances[0].midpoint(variances[1])).sqrt(), terms.noise))
        )
    };
    lines.extend(block("error", durations.iter().map(error_after)));
    lines
}

/// Describes one term of the curve, such as "-18 g per celsius".
fn effect(inputs: &[Column], powers: &[u8], weight: f64, size: impl Fn(f64) -> String) -> String {
    let used = || inputs.iter().zip(powers).filter(|(_, power)| **power > 0);
    let raw =
        used().fold(weight, |weight, (input, &power)| weight / input.scale.powi(power.into()));
    if let [(input, 1)] = Vec::from_iter(used())[..] {
        return format!("{} per {}", size(raw), input.unit_in_words());
    }
    let factor = |(input, &power): (&Column, &u8)| {
        let (sign, power) =
            (if input.center < 0.0 { '+' } else { '-' }, ["", "^2", "^3"][usize::from(power - 1)]);
        format!("({} {sign} {}){power}", plain(&input.label()), rounded(input.center.abs()))
    };
    format!("{} times {}", size(raw), Vec::from_iter(used().map(factor)).join(" * "))
}
