//! How far an exported model is from its fit, and what to do where `f32` takes it too far.

use super::arithmetic::{Number, Scaling};
use super::shape::Shape;
use super::{ExportOptions, Language, Part, table};
use crate::error::{Error, Result, ensure};
use crate::kernel::padded;
use crate::model::{Column, Description, Form, Posterior, Prediction, Predictor};
use crate::notice::Notice;
use crate::sample;
use picogp::frozen::TOLERANCE;
use picogp::{Kernel, Real};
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
pub fn check_ranges(model: &Description, form: Form) -> Result<()> {
    let fits =
        |value: f64| if form.single { (value as f32).is_normal() } else { value.is_normal() };
    let check = |column: &Column, sizes: [f64; 2]| {
        let cause = Error::OutOfScalarRange { column: column.name.clone(), single: form.single };
        ensure(sizes.into_iter().all(fits), cause)
    };
    let target = &model.target;
    for column in model.inputs.iter().chain([target]) {
        check(column, [column.scale, column.scale + column.min.abs().max(column.max.abs())])?;
    }
    if form.mean_only {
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
    let (reference, form) = (Reference::new(fitted)?, options.form());
    let check = |model: Description, shape: Shape| {
        let predict = if form.single { as_exported::<f32> } else { as_exported::<f64> };
        let difference = reference.compare(form, |x| predict(&model, &shape, x));
        Part {
            model,
            shape,
            difference,
            fitted_noise: fitted.noise_std_dev(),
            samples: reference.probes.iter().take(SAMPLES).cloned().collect(),
        }
    };
    let attempt = |model: Description| -> Result<Part> {
        let model = if options.learnable { model.with_weights(form.single)? } else { model };
        let shape = Shape::of(&model, &*reference.predictor.frozen, options)?;
        Ok(check(model, shape))
    };

    let mut best = if options.f64 || options.table || options.fixed_point {
        attempt(fitted.clone())?
    } else {
        let as_table = || {
            let table = table::unasked(fitted, &*reference.predictor.frozen, options)?;
            Some(check(fitted.clone(), Shape::Compact(table)))
        };
        let mut best = None;
        improve(&mut best, || attempt(fitted.clone()).ok());
        improve(&mut best, || (!options.learnable).then(as_table)?);
        for floor in NOISE_FLOORS {
            improve(&mut best, || attempt(reference.with_noise_floor(floor)?).ok());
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

/// The mean and the observed deviation that the exported functions give.
fn as_exported<T: Real + Number>(model: &Description, shape: &Shape, inputs: &[f64]) -> [f64; 2] {
    let scaling = |column: &Column| Scaling {
        center: T::from_f64(column.center),
        scale: T::from_f64(column.scale),
    };
    let scaled = |(column, &raw): (&Column, &f64)| {
        let raw = T::from_f64(raw);
        scaling(column)
            .to_model(column.transform.map_or(raw, |transform| transform.apply(raw)))
            .to_f64()
    };
    let answer = shape.predict(&model.inputs.iter().zip(inputs).map(scaled).collect::<Vec<_>>());
    let (target, transform) = (scaling(&model.target), model.target.transform);
    let mean = target.to_raw(T::from_f64(answer.mean));
    let mean = transform.map_or(mean, |transform| transform.undo_mean(mean));
    let stretch = transform.map_or(T::ONE, |transform| transform.stretch(mean));
    let to_raw =
        |variance: f64| stretch * (T::from_f64(variance) * target.variance_factor()) * stretch;
    let noise_variance =
        model.raw_noise.map_or(to_raw(answer.noise_variance), |noise| T::from_f64(noise * noise));
    [mean, (to_raw(answer.variance) + noise_variance).sqrt()].map(T::to_f64)
}

/// The `f64` fit's predictions at its own points and all over the inputs' ranges.
struct Reference<'a> {
    model: &'a Description,
    predictor: Predictor,
    probes: Vec<(Vec<f64>, Prediction)>,
}

impl<'a> Reference<'a> {
    fn new(model: &'a Description) -> Result<Self> {
        let predictor = model.predictor()?;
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
        Ok(Self { model, predictor, probes })
    }

    fn compare(&self, form: Form, predict: impl Fn(&[f64]) -> [f64; 2]) -> Difference {
        let gap = |a: f64, b: f64| if (a - b).is_nan() { f64::INFINITY } else { (a - b).abs() };
        self.probes.iter().fold(Difference::default(), |largest, (x, expected)| {
            let [actual_mean, actual_std_dev] = predict(x);
            let mean = gap(actual_mean, expected.mean);
            let std_dev =
                if form.mean_only { 0.0 } else { gap(actual_std_dev, expected.observed_std_dev) };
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
        let expression = kernel.to_expression(self.model.inputs.len()).ok()?;
        let signal =
            points.iter().map(|x| expression.eval(&padded(x), &padded(x))).fold(0.0, f64::max);
        let targets =
            points.iter().map(|point| self.predictor.frozen.predict(point).mean).collect();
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
            self.compare(Form::AS_FITTED, with_rounded_input).beside_noise > TOLERANCE
        };
        let has_offset = size > 4.0 * width;
        (has_offset && (step > 1.0 || step > 1e-4 * width || moves_predictions())).then(|| {
            Notice::InputOffset { input: input.name.clone(), size, step, origin: input.min.floor() }
        })
    }
}
