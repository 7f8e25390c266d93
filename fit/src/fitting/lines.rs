//! A fit's report as people read it.

use super::{Fit, Report, Validation, tracker};
use crate::model::tracking::Tracking;
use crate::model::{Column, Description, Model, Output};
use crate::notice::Notice;
use crate::text::{Lines, Wording, block, counted, plain, quoted, rounded};

/// A longer list would bury the rest of the report.
const MOST_LISTED: usize = 100;

impl Fit {
    /// Returns the report for a person to read: the curve, the error to expect and what was left out.
    pub fn report(&self, wording: &dyn Wording) -> Lines {
        let model = &self.model;
        let names = |columns: Vec<&Column>| {
            Vec::from_iter(columns.iter().map(|column| plain(&column.name))).join(", ")
        };
        let targets = names(model.outputs().iter().map(Output::target).collect());
        let is_several = model.outputs().len() > 1;
        let mut lines = vec![(if is_several { "targets" } else { "target" }, targets)];
        let (time, inputs): (Vec<_>, Vec<_>) =
            model.inputs().iter().partition(|input| input.is_time());
        let (is_a_tracker, inputs) = (
            !time.is_empty(),
            if inputs.is_empty() { "none but the time".into() } else { names(inputs) },
        );
        let covered = |time: &Column| time.duration(time.scaled(time.max) - time.scaled(time.min));
        lines.extend(
            time.into_iter()
                .map(|time| ("time", format!("{}, over {}", plain(&time.name), covered(time)))),
        );
        lines.push(("inputs", inputs));
        for notice in &self.notices {
            let (name, reason) = match notice {
                Notice::RowNumber(name) => (name, "only numbers the rows"),
                Notice::Clock(name) => (name, "is a clock"),
                _ => continue,
            };
            lines.push(("ignored", format!("{}, which {reason}", quoted(name))));
        }
        let rows = model.outputs().iter().map(Output::rows).max().unwrap_or(0);
        lines.push(("rows", format!("{rows} used")));
        if is_several && !is_a_tracker {
            let how = if model.shares_a_factor() {
                "share one factor"
            } else {
                "each have a model of their own"
            };
            lines.extend([("outputs", how.into()), flash(model, wording)]);
        }
        for (output, report) in model.outputs().iter().zip(&self.reports) {
            lines.extend(is_several.then(|| ("target", plain(&output.target().name))));
            lines.extend(left_out(report, wording));
            match output.0.tracking() {
                Some(tracking) => lines.extend(of_a_tracker(output, tracking, report, wording)),
                None => lines.extend(findings(output, report)),
            }
            lines.extend((!is_several && !is_a_tracker).then(|| flash(model, wording)));
        }
        lines
    }

    /// Lists the forms of curve that were averaged, each with its weight.
    pub fn comparison(&self) -> Lines {
        let forms = self.reports.iter().flat_map(|report| &report.findings.forms);
        block("compared", forms.map(|(weight, form)| format!("{:>5.1}%  {form}", 100.0 * weight)))
    }
}

fn left_out(report: &Report, wording: &dyn Wording) -> Lines {
    // A rail may hold thousands of rows, which must not push the other faults off the list.
    let is_long = report.bad_rows.len() > MOST_LISTED;
    let runs = report.bad_rows.chunk_by(|a, b| is_long && a.fault == b.fault);
    let bad = runs.clone().take(MOST_LISTED).map(|run| match run {
        [first, .., last] => {
            format!(
                "{} rows from {} to {}",
                run.len(),
                wording.row(first.row),
                last.message(wording)
            )
        }
        _ => run[0].message(wording),
    });
    let more: usize = runs.skip(MOST_LISTED).map(<[_]>::len).sum();
    let more = (more > 0).then(|| format!("and {more} more"));
    let copies = match report.copies {
        0 => None,
        1 => Some("1 copy of another row".into()),
        count => Some(format!("{count} copies of other rows")),
    };
    block("left out", bad.chain(more).chain(copies))
}

fn of_a_tracker(
    output: &Output,
    tracking: &Tracking,
    report: &Report,
    wording: &dyn Wording,
) -> Lines {
    let step = |&(row, size): &(usize, f64)| {
        format!("{}: the level jumps by {}", wording.row(row), rounded(size))
    };
    let mut lines = block("steps", report.steps.iter().take(MOST_LISTED).map(step));
    lines.push(("model", output.summary()));
    lines.extend(tracker::lines(&output.0, tracking));
    let errors = |it| error_lines(it, "of each row, from those before it", "them");
    lines.extend(report.validation.iter().flat_map(errors));
    lines
}

/// Returns the lines for the RMSE and the coverage. They say `how` the error was found, and `which` rows were covered.
fn error_lines(validation: &Validation, how: &str, which: &str) -> Lines {
    let percent = 100.0 * validation.coverage;
    vec![
        ("RMSE", format!("{} ({how})", rounded(validation.rmse))),
        ("coverage", format!("{percent:.1}% of {which} are within the 95% band")),
    ]
}

fn findings(output: &Output, report: &Report) -> Lines {
    let mut lines = vec![("model", output.summary())];
    let (found, name) = (&report.findings, |input: usize| plain(&output.inputs()[input].name));
    lines.extend(report.formula.iter().map(|formula| ("curve", formula.clone())));
    let place = |input: usize, x: f64| place_on(&output.inputs()[input], x);
    let at = |input: usize, x: f64| format!("{} = {}", name(input), place(input, x));
    let cycle = |&(input, period): &_| format!("every {} in {}", rounded(period), name(input));
    lines.extend(block("cycles", found.cycles.iter().map(cycle)));
    let step = |&[from, to]: &[f64; 2]| format!("between {} and {}", at(0, from), place(0, to));
    lines.extend(block("steps", found.steps.iter().map(step)));
    lines.extend(block("corners", found.corners.iter().map(|&x| format!("at {}", at(0, x)))));
    lines.extend(block("", report.parameters.iter().cloned()));
    lines.push(("noise", noise(&output.0)));
    if found.do_repeats_share_an_error {
        lines.push(("", "repeats at a set point share a part of it".into()));
    }
    if found.does_the_noise_wander {
        lines.push(("", "it wanders, so neighbouring rows share most of it".into()));
    }
    lines.push(("95% band", band(&output.0)));
    if let Some(validation) = report.validation {
        let how = format!("leave-one-out, over {}", counted(validation.rows, "row"));
        lines.extend(match report.is_leave_one_out {
            true => error_lines(&validation, &how, "them"),
            false => error_lines(&validation, "to expect of new readings", "the fitted rows"),
        });
    }
    if let Some(count) = found.set_points {
        let tested =
            report.set_point_validation.map(|it| format!("; with each left out, {}", scores(&it)));
        lines.push(("set points", format!("{count}{}", tested.unwrap_or_default())));
    }
    if let Some(inputs) = &report.least_certain {
        let each = Vec::from_iter(inputs.iter().enumerate().map(|(input, &x)| at(input, x)));
        lines.push(("measure", format!("one more reading would help most at {}", each.join(", "))));
    }
    if let Some(fleet) = &report.fleet {
        lines.push((
            "spread",
            format!("{} (standard deviation between units)", rounded(fleet.spread)),
        ));
        lines.extend(fleet.after_points.iter().enumerate().map(|(points, validation)| {
            let label = if points == 0 { "new unit" } else { "" };
            (label, format!("after {}: {}", counted(points, "point"), scores(validation)))
        }));
    }
    lines
}

/// Formats a value of an input, with enough digits to tell where in its range it lies.
fn place_on(input: &Column, value: f64) -> String {
    let (value, range) =
        (input.full_turn().map_or(value, |turn| value.rem_euclid(turn)), input.max - input.min);
    let decimals = (3.0 - libm::log10(range).floor()).clamp(0.0, 12.0) as usize;
    if value.abs() > 10.0 * range && value.abs() < 1e19 {
        format!("{value:.decimals$}")
    } else {
        rounded(value)
    }
}

fn scores(validation: &Validation) -> String {
    format!("RMSE {} and coverage {:.1}%", rounded(validation.rmse), 100.0 * validation.coverage)
}

fn flash(model: &Model, wording: &dyn Wording) -> (&'static str, String) {
    let [full, mean] = model.flash_bytes();
    let option = wording.option("mean-only");
    ("flash", format!("about {full} bytes, or {mean} with {option}, and the code"))
}

fn noise(model: &Description) -> String {
    let (least, most) = model.noise_range();
    let given = if model.degrees_of_freedom.is_none() { ", as given" } else { "" };
    let (low, high, what) = (rounded(least), rounded(most), format!("(standard deviation{given})"));
    match most > least {
        true => format!("{low} to {high} {what}; the noise varies over the range"),
        false => format!("{low} {what}"),
    }
}

fn band(model: &Description) -> String {
    let reason = if model.degrees_of_freedom.is_none() { "" } else { " (Student's t)" };
    format!("{:.2} observed standard deviations each way{reason}", model.std_devs_95())
}
