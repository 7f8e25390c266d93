//! How far an exported model is from its fit, and what to do where `f32` takes it too far.

use super::shape::Shape;
use super::{ExportOptions, Language, Part, fixed, table};
use crate::error::{Error, Result, ensure};
use crate::kernel::padded;
use crate::model::{Column, Curve, Description, Numbers, Posterior, Prediction, Predictor};
use crate::notice::Notice;
use crate::sample;
use picogp::Kernel;
use picogp::frozen::TOLERANCE;
use rand::RngExt;

const RANDOM_PROBES: usize = 1000;
/// How many of those a self-test repeats.
const SAMPLES: usize = 3;
/// Noise variances, beside the signal's, that `f32` can work with.
const NOISE_FLOORS: [f64; 2] = [1e-6, 1e-5];
/// Of the headers that cli/tests/c/run compiles, the worst is off by about half of this.
const MARGIN_FOR_C: f64 = 3.0;

/// The largest differences from the `f64` fit, which are infinite if a prediction fails.
#[derive(Clone, Copy, Debug, Default)]
pub struct Difference {
    /// Of the mean.
    pub mean: f64,
    /// Of the observed standard deviation.
    pub std_dev: f64,
    /// Of either, in the fit's observed standard deviations at that point.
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
    for column in model.inputs.iter().chain([target]) {
        let size = column.min.abs().max(column.max.abs()).max(column.center.abs());
        check(column, [column.scale, column.scale + size])?;
        check(column, [1.0 + (column.center / column.scale).abs(); 2])?;
    }
    if options.mean_only {
        return Ok(());
    }
    // A prediction holds variances.
    check(target, [model.noise_std_dev().powi(2), (8.0 * target.stretch(target.max)).powi(2)])
}

/// The model as the `options` ask for it. Where `f32` fails that, a table or a noisier model, if one is closer.
pub(super) fn closest(
    fitted: &Description,
    options: &ExportOptions,
) -> Result<(Part, Vec<Notice>)> {
    let reference = Reference::new(fitted)?;
    let check = |model: Description, (shape, curve): (Shape, Curve)| {
        let predict = if options.f64 {
            Description::predict_in::<f64>
        } else {
            Description::predict_in::<f32>
        };
        let difference = reference.compare(options.mean_only, |x| {
            let (_, [mean, _, observed_std_dev]) = predict(&model, &curve, x);
            [mean, observed_std_dev]
        });
        let samples = reference.probes.iter().take(SAMPLES).cloned().collect();
        Part { model, shape, difference, fitted_noise: fitted.noise_std_dev(), samples }
    };
    let with_own_numbers = |model: Description| -> Result<Part> {
        let model = if options.learnable { model.with_weights(!options.f64)? } else { model };
        let numbers = if model == *fitted { reference.numbers.clone() } else { model.numbers()? };
        let numbers = if options.mean_only { numbers.mean_only() } else { numbers };
        let curve = if options.f64 { numbers.curve::<f64>() } else { numbers.curve::<f32>() }?;
        Ok(check(model, (Shape::Weighted(numbers), curve)))
    };

    let (curve, inputs) = (&reference.predictor.curve, fitted.inputs.len());
    let mut best = if options.table {
        check(fitted.clone(), table::asked_for(fitted, curve, options)?)
    } else if options.fixed_point {
        let part =
            check(fitted.clone(), fixed::convert(&reference.numbers, inputs, options.mean_only)?);
        ensure(part.difference.beside_noise <= TOLERANCE, fixed::refusal(true, inputs))?;
        part
    } else if options.f64 {
        with_own_numbers(fitted.clone())?
    } else {
        let as_table = || Some(check(fitted.clone(), table::unasked(fitted, curve, options)?));
        let mut best = None;
        improve(&mut best, || with_own_numbers(fitted.clone()).ok());
        improve(&mut best, || (!options.learnable).then(as_table)?);
        for floor in NOISE_FLOORS {
            improve(&mut best, || with_own_numbers(reference.with_noise_floor(floor)?).ok());
        }
        best.ok_or(Error::NeedsF64)?
    };
    let notices = reference.notices(&best, options);
    if options.language != Language::Rust {
        allow_for_c(&mut best, options);
    }
    Ok((best, notices))
}

/// The difference is measured with the library's arithmetic. A header rounds in another order, and calls its own
/// C library, so it gets a margin on the part of the difference that is rounding.
fn allow_for_c(part: &mut Part, options: &ExportOptions) {
    let Difference { mean, std_dev, .. } = &mut part.difference;
    if part.shape.grid().is_some() {
        let rounding = table::rounding(&part.model, options);
        (*mean, *std_dev) = (*mean + rounding, *std_dev + rounding);
    } else {
        (*mean, *std_dev) = (*mean * MARGIN_FOR_C, *std_dev * MARGIN_FOR_C);
    }
}

/// Unless the `best` is close enough, takes `another` if that is much closer.
fn improve(best: &mut Option<Part>, another: impl FnOnce() -> Option<Part>) {
    let to_beat = best.as_ref().map_or(f64::INFINITY, |best| best.difference.beside_noise);
    if to_beat > TOLERANCE
        && let Some(other) = another().filter(|other| other.difference.beside_noise < to_beat / 2.0)
    {
        *best = Some(other);
    }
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
        let mut generator = sample::generator();
        let anywhere = (0..RANDOM_PROBES)
            .map(|_| model.inputs.iter().map(|input| input.at(generator.random())).collect());
        let raw = |point: &Vec<f64>| {
            model.inputs.iter().zip(point).map(|(input, &x)| input.raw(x)).collect()
        };
        let own = model.kernel_and_points().into_iter().flat_map(|(_, points)| points).map(raw);
        let probe = |x: Vec<f64>| {
            let estimate = predictor.predict(&x);
            (x, estimate)
        };
        let probes = anywhere
            .chain(own)
            .map(probe)
            .filter(|(_, estimate)| !estimate.mean.is_nan())
            .collect();
        Ok(Self { model, numbers, predictor, probes })
    }

    fn compare(&self, mean_only: bool, predict: impl Fn(&[f64]) -> [f64; 2]) -> Difference {
        let gap = |a: f64, b: f64| if (a - b).is_nan() { f64::INFINITY } else { (a - b).abs() };
        self.probes.iter().fold(Difference::default(), |largest, (x, expected)| {
            let [actual_mean, actual_std_dev] = predict(x);
            let mean = gap(actual_mean, expected.mean);
            let std_dev =
                if mean_only { 0.0 } else { gap(actual_std_dev, expected.observed_std_dev) };
            Difference {
                mean: largest.mean.max(mean),
                std_dev: largest.std_dev.max(std_dev),
                beside_noise: largest
                    .beside_noise
                    .max(mean.max(std_dev) / expected.observed_std_dev),
            }
        })
    }

    /// An exact model through the fit's means at its points, if the fit's noise is below the floor.
    fn with_noise_floor(&self, floor: f64) -> Option<Description> {
        let (kernel, points) = self.model.kernel_and_points()?;
        let expression = kernel.to_expression::<f64>(self.model.inputs.len()).ok()?;
        let signal =
            points.iter().map(|x| expression.eval(&padded(x), &padded(x))).fold(0.0, f64::max);
        let targets = points.iter().map(|point| (self.predictor.curve)(point).mean).collect();
        (floor * signal > self.model.noise_variance).then(|| Description {
            noise_variance: floor * signal,
            raw_noise: self
                .model
                .raw_noise
                .map(|noise| noise * (floor * signal / self.model.noise_variance).sqrt()),
            posterior: Posterior::Exact {
                kernel: kernel.clone(),
                points: points.to_vec(),
                targets,
                noise_shares: None,
            },
            ..self.model.clone()
        })
    }

    fn notices(&self, part: &Part, options: &ExportOptions) -> Vec<Notice> {
        let (fitted, mut notices) = (self.model, Vec::new());
        if !options.f64 {
            notices.extend((0..fitted.inputs.len()).filter_map(|input| self.input_notice(input)));
        }
        if part.shape.grid().is_some() && !options.table {
            notices.push(Notice::TableInstead);
        }
        if part.model.noise_variance > fitted.noise_variance {
            notices.push(Notice::NoiseRaised {
                fitted: fitted.noise_std_dev(),
                exported: part.model.noise_std_dev(),
            });
        }
        let std_devs = part.difference.beside_noise;
        if std_devs > TOLERANCE && options.tolerance.is_some() && options.table {
            notices.push(Notice::CoarseTable { std_devs });
        } else if std_devs > TOLERANCE && !options.f64 {
            notices.push(Notice::ChangedByF32 {
                std_devs,
                is_polynomial: fitted.kernel_and_points().is_none(),
            });
        }
        notices
    }

    /// Names an input whose offset uses up its digits, as a timestamp's does.
    fn input_notice(&self, index: usize) -> Option<Notice> {
        let input = &self.model.inputs[index];
        let (size, width) = (input.min.abs().max(input.max.abs()), input.max - input.min);
        let step = f64::from((size as f32).next_up() - size as f32);
        let moves_predictions = || {
            let with_rounded_input = |x: &[f64]| {
                let mut x = x.to_vec();
                x[index] = f64::from(x[index] as f32);
                let estimate = self.predictor.predict(&x);
                [estimate.mean, estimate.observed_std_dev]
            };
            self.compare(false, with_rounded_input).beside_noise > TOLERANCE
        };
        let has_offset = size > 4.0 * width;
        (has_offset && (step > 1.0 || step > 1e-4 * width || moves_predictions())).then(|| {
            Notice::InputOffset { input: input.name.clone(), size, step, origin: input.min.floor() }
        })
    }
}
