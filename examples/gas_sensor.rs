//! Keeps a gas sensor calibrated for a year in `f32`, from a reference that it sees now and then.
//!
//! `cargo run --release --example gas_sensor -- [FILE [NOISE_GUESS]]` prints CSV. Without a file the sensor
//! is simulated. The guess, 0.25 unless given, is for the robust models. `docs/performance.md` has the results.

#[path = "support/gas.rs"]
mod gas;
#[path = "support/plot.rs"]
mod plot;

use gas::Hour;
use picogp::term::{Cycle, Matern, Term, Weights};
use picogp::{Timed, prelude::*, tune::Tuner};
use plot::{BLUE, Plot};
use rand_distr::{Distribution, StandardUniform};
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
use std::error::Error;
use std::ops::{Range, RangeInclusive};

const NOISE: Noise<f32> = Noise::std_dev(0.25);
const TUNING_HOURS: u64 = 2200;
/// The step comes at the start of these hours, which are not scored.
const AFTER_STEP: Range<u64> = 5000..5084;

const FEATURES: features::FromFn<f32, 4, 6> =
    features::FromFn::new(|[s1, s2, celsius, humidity]| {
        let u = (s2 - 950.0) / 250.0;
        [1.0, (s1 - 1100.0) / 200.0, u, u * u, (celsius - 18.0) / 9.0, (humidity - 50.0) / 17.0]
    });

fn linear(noise: Noise<f32>) -> picogp::Result<impl Model<Scalar = f32, Input = SVector<f32, 4>>> {
    let mut model = LinearModel::new(FEATURES, WeightPrior::variance(4.0), noise);
    model.set_forgetting(0.98).map(|()| model)
}

/// Lengthscales and the period are in hours.
fn terms() -> impl Term<Scalar = f32, Input = Timed<f32, 4>> + Clone {
    let curve = Weights::new(FEATURES, WeightPrior::variance(4.0));
    let ageing = Weights::new(FEATURES, WeightPrior::variance(0.05)).with_lengthscales([1000.0; 6]);
    let level = Matern::new(kernel::Matern12::new(24.0).with_variance(0.05));
    let daily = Cycle::<_, 2>::new(24.0).with_variance(0.02).with_lengthscale(2000.0);
    curve + ageing + level + daily
}

/// The reference is there for two weeks, and then for every seventh hour.
fn is_learnt(hour: &Hour) -> bool {
    hour.time < 336 || hour.time.is_multiple_of(7)
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Clean,
    /// One in twenty of the learnt readings is off by 20.
    Outliers,
    /// The truth rises by 5.
    Step,
}

impl Stream {
    const ALL: [(&str, Self); 3] =
        [("clean", Self::Clean), ("outliers", Self::Outliers), ("step", Self::Step)];

    fn hours(self, clean: &[Hour]) -> impl Iterator<Item = Hour> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        clean.iter().map(move |hour| {
            let chance: f32 = StandardUniform.sample(&mut rng);
            let change = match self {
                Self::Outliers if is_learnt(hour) && chance < 0.05 => {
                    20.0_f32.copysign(chance - 0.025)
                }
                Self::Step if hour.time >= AFTER_STEP.start => 5.0,
                _ => 0.0,
            };
            Hour { truth: hour.truth + change, ..*hour }
        })
    }
}

/// An hour that was not learnt, and the 95% band that the model gave for it.
type Forecast = (Hour, RangeInclusive<f32>);

fn follow<M: Model<Scalar = f32>>(
    mut model: M,
    input: fn(&Hour) -> M::Input,
    band: fn(&M, M::Input) -> picogp::Result<RangeInclusive<f32>>,
    hours: impl Iterator<Item = Hour>,
) -> picogp::Result<Vec<Forecast>> {
    let mut forecasts = Vec::new();
    for hour in hours {
        if is_learnt(&hour) {
            model.observe(input(&hour), hour.truth)?;
        } else {
            forecasts.push((hour, band(&model, input(&hour))?));
        }
    }
    Ok(forecasts)
}

fn sensors(hour: &Hour) -> SVector<f32, 4> {
    hour.sensors.into()
}

fn timed(hour: &Hour) -> Timed<f32, 4> {
    Timed { time: hour.time, inputs: sensors(hour) }
}

fn gaussian<M: Model<Scalar = f32>>(model: &M, x: M::Input) -> picogp::Result<RangeInclusive<f32>> {
    let prediction = model.try_predict(x)?;
    let reach = 1.96 * prediction.observed_std_dev();
    Ok(prediction.mean - reach..=prediction.mean + reach)
}

fn middle(band: &RangeInclusive<f32>) -> f32 {
    band.start().midpoint(*band.end())
}

fn report(model: &str, (name, stream): (&str, Stream), forecasts: &[Forecast]) {
    let is_scored =
        |(hour, _): &&Forecast| stream != Stream::Step || !AFTER_STEP.contains(&hour.time);
    let scored = || forecasts.iter().filter(is_scored);
    let squares: f32 = scored().map(|(hour, band)| (hour.truth - middle(band)).powi(2)).sum();
    let covered = scored().filter(|(hour, band)| band.contains(&hour.truth)).count();
    let count = scored().count() as f32;
    println!("{model},{name},{:.4},{:.4}", (squares / count).sqrt(), covered as f32 / count);
}

/// The rows around the step. The axis counts them and not the hours, since a real file has gaps.
fn draw(forecasts: &[Forecast]) -> Result<(), Box<dyn Error>> {
    let step = forecasts.partition_point(|(hour, _)| hour.time < AFTER_STEP.start);
    let near = step.saturating_sub(40)..forecasts.len().min(step + 80);
    let points = |value: fn(&Forecast) -> f32| {
        near.clone().map(move |row| (row as f64 - step as f64, f64::from(value(&forecasts[row]))))
    };
    if near.len() < 2 {
        return Ok(());
    }
    let axes = ["forecasts since the step", "CO, mg/m³"];
    Plot::new("robust_dynamic follows a step, from every seventh hour", axes)
        .area("95% band", points(|(_, band)| *band.end()), points(|(_, band)| *band.start()))
        .line("prediction", BLUE, points(|(_, band)| middle(band)))
        .dots("reference, not learnt", points(|(hour, _)| hour.truth))
        .save("gas_sensor")
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let hours = match arguments.next() {
        Some(path) => gas::read(&path).map_err(|cause| format!("{path}: {cause}"))?,
        None => gas::simulate(),
    };
    let guess = match arguments.next() {
        Some(text) => Noise::std_dev(text.parse()?).checked()?,
        None => NOISE,
    };
    if hours.iter().all(is_learnt) {
        return Err("there are no complete rows to score after the first two weeks".into());
    }

    let mut tuned = DynamicGp::new(terms(), NOISE);
    let recording = hours.iter().filter(|hour| is_learnt(hour) && hour.time < TUNING_HOURS);
    Tuner::new(tuned.parameters())?
        .run_on(&mut tuned, recording.map(|hour| (timed(hour), hour.truth)))?;
    tuned.clear();

    println!("model,stream,rmse,coverage");
    for case @ (_, stream) in Stream::ALL {
        let hours = || stream.hours(&hours);
        report("linear", case, &follow(linear(NOISE)?, sensors, gaussian, hours())?);
        report("dynamic", case, &follow(DynamicGp::new(terms(), NOISE), timed, gaussian, hours())?);
        if stream == Stream::Clean {
            report("dynamic_tuned", case, &follow(tuned.clone(), timed, gaussian, hours())?);
        }
        let robust = Robust::new(linear(guess)?);
        report("robust_linear", case, &follow(robust, sensors, Robust::band, hours())?);
        let robust = Robust::new(DynamicGp::new(terms(), guess));
        let forecasts = follow(robust, timed, Robust::band, hours())?;
        report("robust_dynamic", case, &forecasts);
        if stream == Stream::Step {
            draw(&forecasts)?;
        }
    }
    Ok(())
}

fn main() {
    if let Err(cause) = run() {
        eprintln!("error: {cause}");
        std::process::exit(1);
    }
}
