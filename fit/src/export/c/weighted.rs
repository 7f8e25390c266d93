//! A model's own numbers, and the function that evaluates them. docs/formats.md has the formulas.

use super::header::{Header, template};
use super::{Group, kernel};
use crate::error::Result;
use crate::export::indented;
use crate::model::basis::{Basis, Kind, Waves};
use crate::model::{Features, Numbers};

/// The most features whose code is written out in full. More are computed and weighted in loops, since written out they
/// would take a kilobyte of an AVR's flash.
const MOST_UNROLLED: usize = 6;

pub fn write(header: &mut Header, group: &Group, numbers: &Numbers) -> Result<()> {
    let (size, suffix) = (numbers.weights.len(), &group.suffix);
    let features = write_features(header, &numbers.features, suffix)?;
    let each = group.parts.iter().filter_map(|part| part.shape.weighted());
    let weights = Vec::from_iter(each.map(|own| header.literals(own.weights.iter().copied())));
    let signature = group.signature(header.options);
    let define = |header: &mut Header, rest: String| {
        header.define(&format!("{signature}\n{{\n    $real features[{size}];\n{features}{rest}}}"));
    };
    if size <= MOST_UNROLLED
        && matches!(&numbers.features, Features::Basis(basis) if basis.knots().is_empty())
    {
        let statements = unrolled(header, &weights, &numbers.weight_factor);
        define(header, statements);
        return Ok(());
    }
    header.rows("The weights of each target.", &format!("$real $_weights{suffix}"), &weights);
    header.define(template!("dot"));
    let means: String = (0..weights.len())
        .map(|i| format!("    means[{i}] = $_dot($_weights{suffix}[{i}], features, {size});\n"))
        .collect();

    // Defines a factor if the model has it, and returns the call that applies it to the features.
    let mut solve = |factor: &[f64], name: &str, function: &str, helper: &str| {
        (!factor.is_empty()).then(|| {
            let entries = header.literals(factor.iter().copied());
            header.array("Row by row.", &format!("$real $_{name}{suffix}"), &entries);
            header.define(helper);
            format!("$_{function}($_{name}{suffix}, features, {size})")
        })
    };
    let whiten = solve(&numbers.kernel_factor, "kernel_factor", "whiten", template!("whiten"));
    let project = solve(&numbers.weight_factor, "weight_factor", "project", template!("project"));
    let prior = format!("$_kernel{suffix}(x, x)");
    let mut rest = match (whiten, project) {
        (None, None) => means,
        (Some(whiten), None) => format!(
            "{means}    if (variance) {{\n        *variance = {prior} - {whiten};\n    }}\n"
        ),
        (None, Some(project)) => format!(
            "    const $real learnt = {project};\n{means}    if (variance) {{\n        *variance = learnt;\n    }}\n"
        ),
        (Some(whiten), Some(project)) => format!(
            "    const $real unexplained = {prior} - {whiten};
    const $real learnt = {project};
{means}    if (variance) {{
        *variance = learnt + (unexplained < 0.0$f ? 0.0$f : unexplained);
    }}
"
        ),
    };
    if let Features::Basis(basis) = &numbers.features
        && !basis.knots().is_empty()
        && !header.options.mean_only
    {
        rest += &write_doubt_beyond(header, numbers, basis.trend_len(), suffix);
    }
    define(header, rest);
    Ok(())
}

/// Returns statements that do the work of the templates `project` and `dot`, without a loop or a stored array.
fn unrolled(header: &Header, weights: &[Vec<String>], factor: &[f64]) -> String {
    let (factor, size) = (header.literals(factor.iter().copied()), weights[0].len());
    let (mut statements, mut squares) = (String::new(), Vec::new());
    for row in (0..size).rev().filter(|_| !factor.is_empty()) {
        let entries = &factor[row * (row + 1) / 2..][..=row];
        let step = |column: usize| {
            format!("features[{column}] -= {} * features[{row}];\n", entries[column])
        };
        statements.extend((0..row).map(step));
        squares.push(format!("features[{row}] * {} * features[{row}]", entries[row]));
    }
    for (output, own) in weights.iter().enumerate() {
        let terms =
            own.iter().enumerate().map(|(index, weight)| format!("{weight} * features[{index}]"));
        statements +=
            &format!("means[{output}] = {};\n", Vec::from_iter(terms).join(" +\n           "));
    }
    if !squares.is_empty() {
        statements += &format!(
            "if (variance) {{\n    *variance = {};\n}}\n",
            squares.join(" +\n                ")
        );
    }
    indented(&statements)
}

/// Returns the statements that add the splines' extra variance beyond their knots.
fn write_doubt_beyond(header: &mut Header, numbers: &Numbers, size: usize, suffix: &str) -> String {
    // On knots that are one apart, the doubt one spacing beyond the last is the bend itself.
    let bend = Basis::splines(&Vec::from_iter((0..size).map(|knot| knot as f64)))
        .map_or(0.0, |basis| basis.doubt_beyond(&[size as f64], &|| numbers.mean_only().weights));
    header.define(template!("beyond"));
    format!(
        "    if (variance) {{
        const $real doubt = {} * $_beyond($_knots{suffix}, {size}, x[0]);
        *variance += doubt * doubt;
    }}
",
        header.literal(bend)
    )
}

/// Returns the statements that compute the features.
fn write_features(header: &mut Header, features: &Features, suffix: &str) -> Result<String> {
    let mut statements = match features {
        Features::Kernel { kernel, points } => {
            let (size, inputs) = (points.len(), points[0].len());
            kernel::write(header, kernel, inputs, suffix)?;
            let rows =
                Vec::from_iter(points.iter().map(|point| header.literals(point.iter().copied())));
            header.rows("In scaled units.", &format!("$real $_points{suffix}"), &rows);
            format!(
                "    for (size_t i = 0; i < {size}; i++) {{
        $real point[{inputs}];
        $^LOAD(point, $_points{suffix}[i]);
        features[i] = $_kernel{suffix}(x, point);
    }}
"
            )
        }
        Features::Basis(basis) if basis.knots().is_empty() && basis.trend_len() > MOST_UNROLLED => {
            let Kind::Monomials { factors, .. } = &basis.kind else {
                unreachable!("it has no knots")
            };
            let size = basis.trend_len();
            let rows = Vec::from_iter(
                factors[1..size].iter().map(|it| it.map(|it| it.to_string()).into()),
            );
            header.rows(
                "Each monomial is an earlier one times an input.",
                &format!("uint8_t $_factors{suffix}"),
                &rows,
            );
            format!(
                "    features[0] = 1.0$f;
    for (size_t i = 1; i < {size}; i++) {{
        uint8_t pair[2];
        $^LOAD(pair, $_factors{suffix}[i - 1]);
        features[i] = features[pair[0]] * x[pair[1]];
    }}
"
            )
        }
        Features::Basis(basis) if basis.knots().is_empty() => {
            let monomial = |(index, powers): (usize, &Vec<i32>)| {
                let factors = powers
                    .iter()
                    .enumerate()
                    .flat_map(|(i, &power)| (0..power).map(move |_| format!("x[{i}]")));
                let product = factors.reduce(|product, factor| format!("{product} * {factor}"));
                format!("    features[{index}] = {};\n", product.unwrap_or("1.0$f".into()))
            };
            basis.exponents().iter().enumerate().map(monomial).collect()
        }
        Features::Basis(splines) => {
            let knots = header.literals(splines.knots().iter().copied());
            header.array("In scaled units.", &format!("$real $_knots{suffix}"), &knots);
            header.define(template!("splines"));
            format!("    $_splines($_knots{suffix}, {}, x[0], features);\n", knots.len())
        }
    };
    if let Features::Basis(basis) = features
        && let Some(Waves { input, frequencies }) = &basis.waves
    {
        header.define(template!("wave"));
        for (&frequency, first) in frequencies.iter().zip((basis.trend_len()..).step_by(2)) {
            statements += &format!(
                "    $_wave({} * x[{input}], &features[{first}]);\n",
                header.literal(frequency)
            );
        }
    }
    Ok(statements)
}
