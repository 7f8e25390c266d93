//! How far an exported model is from its fit, and what to do where `f32` takes it too far.

use super::shape::Shape;
use super::{ExportOptions, Language, Part, fixed, table};
use crate::error::{Error, Result, ensure};
use crate::model::{Column, Curve, Description, Numbers, Prediction, Predictor};
use crate::notice::Notice;
use picogp::frozen::TOLERANCE;

const RANDOM_PROBES: usize = 1000;
/// The number of probes that a self-test repeats.
const SAMPLES: usize = 3;
/// Rounding of up to this many deviations of a reading is added to the noise, which it raises by 12% at most.
const MOST_ROUNDING: f64 = 0.5;
/// Rounding below these shares of the target's range is also added to the noise, since `f32` can do no better for
/// readings with no noise. The first share is for the mean. The second is for a standard deviation, which as the root
/// of a variance has half the digits.
const FINE_ROUNDING: [f64; 2] = [1e-5, 1e-3];
/// A probe is ignored if the fit's deviation or mean there is over this many times the target's range. The fit knows
/// nothing there that an export could lose.
const IGNORANT: f64 = 10.0;
/// The user is told if the exported noise is more than this many times the fit's.
const NOTABLE_RISE: f64 = 1.2;
/// The factor by which a C header's difference may exceed the library's. Of the headers that cli/tests/c/run compiles,
/// the worst is off by about half of this.
const MARGIN_FOR_C: f64 = 3.0;

/// The largest differences between an export and the `f64` fit. They are infinite if a prediction fails.
#[derive(Clone, Copy, Debug, Default)]
pub struct Difference {
    /// The largest difference in the mean, in the target's units.
    pub mean: f64,
    /// The largest difference in the observed standard deviation, in the target's units.
    pub std_dev: f64,
    /// The largest difference in either, measured in the fit's observed standard deviations at that point.
    beside_noise: f64,
}

/// Refuses units in which the exported arithmetic would overflow or vanish.
pub fn check_ranges(model: &Description, options: &ExportOptions) -> Result<()> {
    let fits =
        |value: f64| if options.f64 { value.is_normal() } else { (value as f32).is_normal() };
    let check = |column: &Column, sizes: [f64; 2]| {
        let cause = Error::OutOfScalarRange { column: column.name.clone(), single: !options.f64 };
        ensure(sizes.into_iter().all(fits), cause)
    };
    let target = &model.target;
    for column in model.columns() {
        let size = column.largest().max(column.center.abs());
        check(column, [column.scale, column.scale + size])?;
        check(column, [1.0 + (column.center / column.scale).abs(); 2])?;
    }
    if options.mean_only {
        return Ok(());
    }
    // A prediction holds variances, so the squares must be in range too.
    check(target, [model.noise_std_dev().powi(2), (8.0 * target.stretch(target.max)).powi(2)])
}

/// Prepares the model as the `options` ask. If `f32` is too coarse for that, it falls back on a table, or adds the
/// rounding to the model's noise. It returns [`Error::NeedsF64`] if neither will do.
pub(super) fn closest(
    fitted: &Description,
    options: &ExportOptions,
) -> Result<(Part, Vec<Notice>)> {
    let reference = Reference::new(fitted)?;
    let check = |(shape, curve)| reference.part(shape, &curve, options);
    let with_own_numbers = || -> Result<Part> {
        let numbers = reference.numbers.clone();
        let numbers =
            if options.language == Language::Rust { numbers } else { numbers.without_idle_terms() };
        let numbers = if options.mean_only { numbers.mean_only() } else { numbers };
        let curve = if options.f64 { numbers.curve::<f64>() } else { numbers.curve::<f32>() }?;
        Ok(check((Shape::Weighted(numbers), curve)))
    };

    let (curve, inputs) = (&reference.predictor.curve, fitted.inputs.len());
    let mut best = if options.table {
        check(table::asked_for(fitted, curve, options)?)
    } else if options.fixed_point {
        let part = check(fixed::convert(&reference.numbers, inputs, options.mean_only)?);
        ensure(part.difference.beside_noise <= TOLERANCE, fixed::refusal(true, inputs))?;
        part
    } else if options.f64 {
        with_own_numbers()?
    } else {
        let as_table = || Some(check(table::unasked(fitted, curve, options)?));
        let own = with_own_numbers().ok().filter(is_usable);
        own.or_else(as_table).ok_or(Error::NeedsF64)?
    };
    let is_as_asked = options.tolerance.is_some_and(|asked| best.difference.mean <= asked);
    ensure(options.f64 || is_as_asked || is_usable(&best), Error::NeedsF64)?;
    let mut notices = Vec::new();
    if best.shape.table().is_some() && !options.table {
        notices.push(Notice::TableInstead);
    }
    if best.difference.beside_noise > TOLERANCE && !options.mean_only {
        let rounding = best.difference.mean.max(best.difference.std_dev);
        best.model.add_noise(rounding);
        let (fitted, exported) = (fitted.noise_std_dev(), best.model.noise_std_dev());
        best.difference.std_dev += rounding;
        notices.extend(
            (exported > NOTABLE_RISE * fitted).then_some(Notice::NoiseRaised { fitted, exported }),
        );
    }
    if options.language != Language::Rust {
        allow_for_c(&mut best, options);
    }
    Ok((best, notices))
}

/// Widens the reported difference for C. The difference is measured with the library's arithmetic, but a header rounds
/// in another order and calls its own C library. So the part that is rounding gets a margin.
fn allow_for_c(part: &mut Part, options: &ExportOptions) {
    let Difference { mean, std_dev, .. } = &mut part.difference;
    if part.shape.table().is_some() {
        let rounding = table::rounding(&part.model, options);
        (*mean, *std_dev) = (*mean + rounding, *std_dev + rounding);
    } else {
        (*mean, *std_dev) = (*mean * MARGIN_FOR_C, *std_dev * MARGIN_FOR_C);
    }
}

fn is_usable(Part { model, difference, .. }: &Part) -> bool {
    let range = model.target.max - model.target.min;
    difference.beside_noise <= MOST_ROUNDING
        || difference.mean <= FINE_ROUNDING[0] * range
            && difference.std_dev <= FINE_ROUNDING[1] * range
}

/// The `f64` fit's predictions at its own points and all over the inputs' ranges.
struct Reference<'a> {
    model: &'a Description,
    numbers: Numbers,
    predictor: Predictor,
    probes: Vec<(Vec<f64>, Prediction)>,
}

impl<'a> Reference<'a> {
    fn new(model: &'a Description) -> Result<Self> {
        let numbers = model.numbers()?;
        let predictor = model.predictor_of(&numbers)?;
        let anywhere = model.random_inputs(RANDOM_PROBES).into_iter();
        let raw = |point: &Vec<f64>| {
            model.inputs.iter().zip(point).map(|(input, &x)| input.raw(x)).collect()
        };
        let own = model.kernel_and_points().into_iter().flat_map(|(_, points)| points).map(raw);
        let mut probes =
            Vec::from_iter(anywhere.chain(own).map(|x| (x.clone(), predictor.predict(&x))));
        probes.retain(|(_, estimate)| !estimate.mean.is_nan());
        // Where inputs move together, the corners of their ranges lie far from every row.
        let least = probes.iter().map(|(_, it)| it.observed_std_dev).fold(f64::INFINITY, f64::min);
        let most = IGNORANT * least.max(model.target.max - model.target.min);
        let is_near =
            |mean: f64| model.target.scaled(mean).abs() <= IGNORANT || model.target.is_constant();
        probes.retain(|(_, estimate)| estimate.observed_std_dev <= most && is_near(estimate.mean));
        Ok(Self { model, numbers, predictor, probes })
    }

    /// Makes a part of this `shape`, and compares the `curve` that predicts from it with the fit.
    fn part(&self, shape: Shape, curve: &Curve, options: &ExportOptions) -> Part {
        let (model, mut difference) = (self.model.clone(), Difference::default());
        let size = |gap: f64| if gap.is_nan() { f64::INFINITY } else { gap.abs() };
        for (x, expected) in &self.probes {
            let (_, [mean, _, std_dev]) = match options.f64 {
                true => model.predict_in::<f64>(curve, x),
                false => model.predict_in::<f32>(curve, x),
            };
            let mean = size(model.target.difference(mean, expected.mean));
            let std_dev =
                if options.mean_only { 0.0 } else { size(std_dev - expected.observed_std_dev) };
            let beside_noise = mean.max(std_dev) / expected.observed_std_dev;
            difference.mean = difference.mean.max(mean);
            difference.std_dev = difference.std_dev.max(std_dev);
            difference.beside_noise = difference.beside_noise.max(beside_noise);
        }
        let samples = self.probes.iter().take(SAMPLES).cloned().collect();
        Part { fitted_noise: model.noise_std_dev(), model, shape, difference, samples }
    }
}
