//! What an export tells the user.

use super::shape::EXTRA_NODES;
use super::unit::USUAL_SPREAD;
use super::{ExportOptions, Extras, Language, Part, c, size};
use crate::text::{Lines, plain, rounded};

pub fn lines(
    parts: &[Part],
    Extras { modes, integers }: &Extras,
    options: &ExportOptions,
    flash_bytes: usize,
) -> Lines {
    let inputs: Vec<_> = parts[0].model.inputs.iter().map(|input| plain(&input.name)).collect();
    let mut lines = vec![("inputs", format!("[{}]", inputs.join(", ")))];
    if let Language::C { name } = &options.language {
        lines.push(("C names", format!("{name}_predict_mean and so on")));
    }
    if let Some(input) = options.inverse {
        lines.push(("inverse", format!("finds {}", inputs[input])));
    }
    for part in parts {
        if parts.len() > 1 {
            lines.push(("target", plain(&part.model.target.name)));
        }
        if let Some(table) = part.shape.table() {
            let counts =
                Vec::from_iter(table.axes.iter().map(|axis| (axis.1 + EXTRA_NODES).to_string()));
            lines.push(("table", format!("{} nodes", counts.join(" by "))));
        }
        if part.shape.table().is_some() || !options.f64 {
            lines.extend(difference(part, options));
        }
    }
    lines.push(("flash", format!("about {flash_bytes} bytes, and the code")));
    lines.extend(integers.iter().map(|curve| {
        let (tolerance, bytes) = (rounded(curve.tolerance()), curve.flash_bytes());
        (
            "integers",
            format!(
                "in steps of {:?}, within {tolerance} of the fit, from {bytes} bytes of their own",
                curve.unit
            ),
        )
    }));
    if let Some(modes) = modes {
        let percent = (100.0 * options.spread.unwrap_or(USUAL_SPREAD)) as f32;
        let expects = match parts[0].model.units {
            Some(units) => format!("differs as the fleet's {units} units did"),
            None => format!("may differ by {percent}% of the span in its offset and its gain"),
        };
        let bytes = size::ram_bytes(inputs.len(), modes, options);
        lines.extend([("unit", expects), ("RAM", format!("about {bytes} bytes for each unit"))]);
        if options.language != Language::Rust {
            let bytes = c::saved_size(inputs.len(), size::scalar_bytes(options));
            lines.push(("record", format!("at most {bytes} bytes")));
        }
    }
    lines
}

fn difference(part: &Part, options: &ExportOptions) -> Lines {
    let scalar = match (options.f64, options.fixed_point) {
        (true, _) => "f64",
        (false, true) => "i32",
        (false, false) => "f32",
    };
    let [mean, std_dev, noise] =
        [part.difference.mean, part.difference.std_dev, part.fitted_noise].map(rounded);
    let mut lines = vec![(
        scalar,
        format!("largest difference from the f64 fit: {mean} in the mean (the noise is {noise})"),
    )];
    if !options.mean_only {
        lines.push(("", format!("and {std_dev} in the observed standard deviation")));
    }
    lines
}
