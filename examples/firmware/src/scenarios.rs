//! What the firmware does. The build script runs the same code on the desktop, in both precisions.

use picogp::acquisition::{Acquisition, Goal};
use picogp::kernel::{Scaled, SquaredExponential, WithMean};
use picogp::policy::{DropLeastInformative, DropOldest, Refuse, WhenFull};
use picogp::prelude::*;
use picogp::tune::{Tuner, Workspace};
use picogp::{ExactGp, Result};
use rand_xoshiro::{Xoshiro128PlusPlus, rand_core::SeedableRng};

pub const WEEKS: usize = 104;

#[derive(Debug)]
pub struct Data {
    /// NIST's Pontius load cell, as (load, deflection), and its certified coefficients of x², x and 1.
    pub load_cell: [(f32, f32); 40],
    pub certified: [f32; 3],
    /// Mauna Loa CO2, as (week, ppm).
    pub co2: [(u64, f32); WEEKS],
}

/// What an answer must be near.
#[allow(dead_code, reason = "only the build script reads it")]
pub enum Truth {
    Known {
        value: f32,
        tolerance: f32,
    },
    /// The same scenario's answer in `f64`.
    Double {
        tolerance: f32,
    },
}

type Report<'a, T> = &'a mut dyn FnMut(&'static str, T, Truth);

pub fn run<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    load_cell(data, report)?;
    kernel_view(data, report)?;
    window::<T, DropOldest>("window", data, report)?;
    window::<T, DropLeastInformative>("informative window", data, report)?;
    forgetting(data, report)?;
    sparse(data, report)?;
    temporal(data, report)?;
    dynamic(data, report)?;
    robust(data, report)?;
    tuning(data, report)
}

fn real<T: Real>(value: f32) -> T {
    T::from_f64(value.into())
}

pub fn weeks<T: Real>(co2: &[(u64, f32)]) -> impl Iterator<Item = (T, T)> + Clone {
    co2.iter().map(|&(week, ppm)| (real(week as f32), real(ppm)))
}

type Co2<T> = WithMean<Scaled<SquaredExponential<T>>>;

fn co2_process<T: Real>() -> Co2<T> {
    SquaredExponential::new(real(10.0)).with_variance(real(9.0)).with_mean(real(332.0))
}

pub fn co2_model<T: Real, W: WhenFull>() -> ExactGp<Co2<T>, 32, W> {
    ExactGp::new(co2_process(), Noise::std_dev(real(0.35)))
}

/// Reports a prediction for a reading that the model has not seen.
fn foresee<T: Real>(
    label: &'static str,
    prediction: Prediction<T>,
    ppm: f32,
    report: Report<'_, T>,
) {
    report(label, prediction.mean, Truth::Known { value: ppm, tolerance: 1.2 });
    report("  against f64", prediction.mean, Truth::Double { tolerance: 2e-3 });
    report("  its deviation", prediction.std_dev(), Truth::Double { tolerance: 2e-4 });
}

/// Learns all weeks but the last, with a power cut halfway, and predicts the last.
#[inline(never)]
fn survive<T: Real, M: Persist<Scalar = T>, const BYTES: usize>(
    label: &'static str,
    model: &mut M,
    input: impl Fn(u64) -> M::Input,
    data: &Data,
    report: Report<'_, T>,
) -> Result<()> {
    let [history @ .., (last, ppm)] = &data.co2;
    for (index, &(week, ppm)) in history.iter().enumerate() {
        model.observe(input(week), real(ppm))?;
        if index == WEEKS - 8 {
            let mut flash = [0xFF; BYTES];
            model.save(&mut flash)?;
            model.clear();
            model.restore(&flash)?;
        }
    }
    foresee(label, model.try_predict(input(*last))?, *ppm, report);
    report("  its likelihood", model.log_marginal_likelihood(), Truth::Double { tolerance: 0.02 });
    Ok(())
}

/// Room to save any of these models, in `f64` too where that is the desktop.
const BYTES: usize = if cfg!(target_os = "none") { 3000 } else { 6000 };

fn week<T: Real>(week: u64) -> picogp::nalgebra::Vector1<T> {
    picogp::nalgebra::Vector1::new(real(week as f32))
}

#[inline(never)]
fn load_cell<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let vague = WeightPrior::variance(real::<T>(1e6));
    let mut model =
        LinearModel::new(features::Quadratic::new(), vague, Noise::std_dev(real(2.05e-4)));
    for (load, deflection) in data.load_cell {
        model.observe(real::<T>(load), real(deflection))?;
    }
    let weights = model.weights()?;
    for (i, label) in ["load cell: x²", "load cell: x", "load cell: 1"].into_iter().enumerate() {
        let value = data.certified[i];
        report(label, weights.mean()[i], Truth::Known { value, tolerance: value.abs() * 1e-4 });
    }
    let prediction = model.try_predict(real::<T>(2e6))?;
    report("load cell at 2e6", prediction.mean, Truth::Double { tolerance: 1e-6 });
    report("  its deviation", prediction.std_dev(), Truth::Double { tolerance: 1e-9 });

    // A reading with a noise of its own takes another way through the library, which must round alike everywhere too.
    model.clear();
    for (load, deflection) in data.load_cell {
        model.observe_with_noise(real::<T>(load), real(deflection), Noise::std_dev(real(3e-4)))?;
    }
    let value = data.certified[2];
    let offset = model.weights()?.mean()[2];
    report("  1, with its own noise", offset, Truth::Known { value, tolerance: value * 1e-3 });
    Ok(())
}

#[inline(never)]
fn kernel_view<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let mut gp = co2_model::<T, Refuse>();
    gp.observe_all(weeks::<T>(&data.co2[..64]).step_by(2))?;
    let (unseen, ppm) = data.co2[21];
    foresee("kernel view", gp.try_predict(week(unseen))?, ppm, report);
    report("  its slope", gp.slopes(week(unseen))?.mean[0], Truth::Double { tolerance: 1e-3 });

    let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
    let draw = gp.predict_joint(&[unseen, unseen + 1, unseen + 2].map(week))?.sample(&mut rng);
    report("  a draw", draw[0], Truth::Known { value: ppm, tolerance: 1.2 });

    let highest = Acquisition::ExpectedImprovement { best: real(334.0) };
    let next = highest.choose(Goal::Maximize, &gp, (0..50).map(week))?;
    report("  the week of the peak", next.candidate[0], Truth::Double { tolerance: 0.0 });
    Ok(())
}

#[inline(never)]
fn window<T: Real, W: WhenFull>(
    label: &'static str,
    data: &Data,
    report: Report<'_, T>,
) -> Result<()> {
    survive::<T, _, BYTES>(label, &mut co2_model::<T, W>(), week, data, report)
}

#[inline(never)]
fn forgetting<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let line = features::FromFn::new(|[week]: [T; 1]| [T::ONE, week - real(100.0)]);
    let prior = WeightPrior::variances([real(25.0), real(0.1)]).with_mean([real(332.0), T::ZERO]);
    let mut model = LinearModel::new(line, prior, Noise::std_dev(real(0.35)));
    model.set_forgetting(real(0.7))?;
    survive::<T, _, BYTES>("forgetting", &mut model, week, data, report)
}

#[inline(never)]
fn sparse<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let mut model = SparseGp::<_, 18>::new(co2_process::<T>(), Noise::std_dev(real(0.35)));
    model.place_on_grid([T::ZERO..=real(110.0)], [18])?;
    survive::<T, _, BYTES>("sparse", &mut model, week, data, report)
}

#[inline(never)]
fn temporal<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let process =
        kernel::Matern52::new(real::<T>(15.0)).with_variance(real(9.0)).with_mean(real(332.0));
    let mut model = TemporalGp::new(process, Noise::std_dev(real(0.35)));
    survive::<T, _, BYTES>("temporal", &mut model, |week| week, data, report)?;
    report(
        "  its rate",
        model.rate(data.co2[WEEKS - 1].0)?.mean,
        Truth::Double { tolerance: 1e-4 },
    );
    Ok(())
}

fn trend_and_seasons<T: Real>() -> impl term::Term<Scalar = T, Input = u64> {
    let trend = term::Trend::new(real::<T>(0.3), 52).with_variance(real(9.0));
    let seasons = term::Cycle::<T, 2>::new(real(52.18)).with_variance(real(3.0));
    let weather = kernel::Matern32::new(real::<T>(10.0)).with_variance(real(0.3));
    trend.with_mean(real(332.0)) + seasons + term::Matern::new(weather)
}

#[inline(never)]
fn dynamic<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let mut model = DynamicGp::new(trend_and_seasons::<T>(), Noise::std_dev(real(0.35)));
    survive::<T, _, BYTES>("dynamic", &mut model, |week| week, data, report)?;
    let seasons = model.share(1, data.co2[WEEKS - 1].0)?;
    report("  the seasons' share", seasons.mean, Truth::Double { tolerance: 1e-3 });
    Ok(())
}

/// From a guess of the noise that is ten times too high, and then with one wild reading.
#[inline(never)]
fn robust<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let model = DynamicGp::new(trend_and_seasons::<T>(), Noise::std_dev(real(3.5)));
    let (mut model, (last, ppm)) = (Robust::new(model), data.co2[WEEKS - 1]);
    survive::<T, _, BYTES>("robust", &mut model, |week| week, data, report)?;
    report("  its noise", model.noise().to_std_dev(), Truth::Known { value: 0.3, tolerance: 0.1 });
    model.observe(last, real(999.0))?;
    let band = model.band(last)?;
    report("  its band after a fault", *band.end(), Truth::Known { value: ppm, tolerance: 1.5 });
    Ok(())
}

/// Tunes the lengthscale and the noise from a poor start, a step at a time.
#[inline(never)]
fn tuning<T: Real>(data: &Data, report: Report<'_, T>) -> Result<()> {
    let (mut gp, mut workspace) = (co2_model::<T, Refuse>(), Workspace::new());
    gp.observe_all(weeks::<T>(&data.co2[..64]).step_by(2))?;
    gp.set_parameters(&[9.0, 2.0, 2.0].map(real), &mut workspace)?;
    report(
        "likelihood before tuning",
        gp.log_marginal_likelihood(),
        Truth::Double { tolerance: 0.01 },
    );
    let mut tuner = Tuner::<T, 3>::with_capacity(gp.parameters())?;
    tuner.fix("variance")?;
    while tuner.step(&mut gp, &mut workspace)?.is_none() {}
    report(
        "likelihood after tuning",
        gp.log_marginal_likelihood(),
        Truth::Double { tolerance: 0.1 },
    );
    for parameter in gp.parameters().skip(1) {
        report(parameter.name, parameter.value, Truth::Double { tolerance: 0.05 });
    }
    Ok(())
}
