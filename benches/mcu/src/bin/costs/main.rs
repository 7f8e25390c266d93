//! What picogp's other models cost, and how cost grows with size. scripts/costs.py has their bars.
//!
//! `cargo run --release --bin costs --target thumbv7em-none-eabihf`

#![no_std]
#![no_main]

mod dynamic;
mod kalman;

use board::{instructions, println, stack_bytes};
use core::hint::black_box;
use core::mem::MaybeUninit;
use mcu_bench::workload::Readings;
use picogp::Timed;
use picogp::nalgebra::SVector;
use picogp::prelude::*;

type Se = kernel::Scaled<kernel::SquaredExponential<f32, 3>>;

const KERNEL: Se = kernel::SquaredExponential::new(1.0).with_variance(1.0);
const NOISE: Noise<f32> = Noise::variance(0.01);

/// The readings that bring a model to a steady state, and those that are then measured.
const WARM_UP: usize = 300;
const MEASURED: u32 = 64;
/// The usual ticks between readings: a hundredth of a lengthscale.
const STEP: u32 = 10;

/// The instructions of some calls.
#[derive(Default)]
struct Tally {
    sum: u32,
    worst: u32,
}

impl Tally {
    /// Apart from its caller, none of whose work can then move into the count.
    #[inline(never)]
    fn count<R: Copy>(&mut self, call: impl FnOnce() -> R) -> R {
        let mut result = MaybeUninit::uninit();
        let (call, place) = black_box((call, &mut result));
        let mut written = None;
        let cost = black_box(instructions(|| written = Some(place.write(call()))));
        (self.sum, self.worst) = (self.sum + cost, self.worst.max(cost));
        *written.expect("the region has run")
    }

    fn mean(&self) -> u32 {
        self.sum.div_ceil(MEASURED)
    }
}

/// Prints the mean and the worst cost of a reading, of a prediction and of a mean alone.
#[inline(never)]
fn report<M: Persist<Scalar = f32>>(
    name: &str,
    size: usize,
    model: &mut M,
    mut next: impl FnMut() -> (M::Input, f32),
) {
    let (model, mut accepted) = (black_box(model), true);
    (0..WARM_UP).map(|_| next()).for_each(|(x, y)| accepted &= model.observe(x, y).is_ok());
    let [mut observe, mut predict, mut mean] = [(); 3].map(|()| Tally::default());
    for (x, y) in (0..MEASURED).map(|_| next()) {
        let asked = &*model;
        accepted &= predict.count(move || asked.predict(black_box(x))).is_valid();
        accepted &= mean.count(move || asked.predict_mean(black_box(x))).is_finite();
        let taught = &mut *model;
        accepted &= observe.count(move || taught.observe(black_box(x), y)).is_ok();
    }
    let (x, y) = next();
    let stack = stack_bytes(|| accepted &= model.observe(black_box(x), y).is_ok());
    assert!(accepted, "{name} failed");
    let (worst_observe, worst_predict) = (observe.worst, predict.worst);
    let [observe, predict, mean] = [observe, predict, mean].map(|it| it.mean());
    let (ram, saved) = (size_of::<M>(), M::SAVED_SIZE);
    println!(
        "{name},{size},{observe},{predict},{ram},{stack},{saved},{mean},{worst_observe},{worst_predict}"
    );
}

fn in_space<const D: usize>() -> impl FnMut() -> (SVector<f32, D>, f32) {
    let mut readings = Readings::new();
    move || {
        let x: [f32; D] = readings.input();
        (x.into(), readings.target(&x))
    }
}

/// Uneven steps are from 1 to 31 ticks, and one in 16 is a pause of 400.
fn in_time(is_uneven: bool) -> impl FnMut() -> (u64, f32) {
    let (mut time, mut count) = (0_u32, 0);
    move || {
        count += 1;
        time += match is_uneven {
            false => STEP,
            true if count % 16 == 0 => 400,
            true => 1 + count * 13 % 31,
        };
        (time.into(), libm::sinf(time as f32 / 1000.0))
    }
}

fn in_both(is_uneven: bool) -> impl FnMut() -> (Timed<f32>, f32) {
    let (mut space, mut time) = (in_space(), in_time(is_uneven));
    move || {
        let ((inputs, y), (time, _)) = (space(), time());
        (Timed { time, inputs }, y)
    }
}

fn sparse<const M: usize>(name: &str, forgetting: f32) {
    let (mut model, mut readings) = (SparseGp::<_, M>::new(KERNEL, NOISE), Readings::new());
    let placed = model.place_at((0..M).map(|_| readings.input::<3>()));
    assert!(placed.and(model.set_forgetting(forgetting)).is_ok(), "placing failed");
    report(name, M, &mut model, in_space());
}

#[board::entry]
fn main() -> ! {
    println!(
        "model,size,observe,predict,ram_bytes,stack_bytes,saved_bytes,mean,worst_observe,worst_predict"
    );
    let mut quadratic =
        LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1.0), NOISE);
    report("linear", 3, &mut quadratic, in_space());
    assert!(quadratic.set_forgetting(0.99).is_ok());
    report("linear with forgetting", 3, &mut quadratic, in_space());
    let ten = features::Monomials::<_, 3, 2, 10>::new();
    report("linear", 10, &mut LinearModel::new(ten, WeightPrior::variance(1.0), NOISE), in_space());

    macro_rules! each_size {
        ($name:literal, $model:ident: $($n:literal)*) => {
            $(report($name, $n, &mut $model::<_, $n>::new(KERNEL, NOISE), in_space());)*
        };
    }
    each_size!("window", Window: 8 16 32 64 128);
    each_size!("informative window", InformativeWindow: 32 64);
    sparse::<16>("sparse", 1.0);
    sparse::<32>("sparse", 1.0);
    sparse::<64>("sparse", 1.0);
    sparse::<32>("sparse with forgetting", 0.999);

    report(
        "temporal",
        1,
        &mut TemporalGp::new(kernel::Matern12::new(1000.0), NOISE),
        in_time(false),
    );
    report(
        "temporal",
        2,
        &mut TemporalGp::new(kernel::Matern32::new(1000.0), NOISE),
        in_time(false),
    );
    report(
        "temporal",
        3,
        &mut TemporalGp::new(kernel::Matern52::new(1000.0), NOISE),
        in_time(false),
    );

    dynamic::report_all();
    let quadratic = LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1.0), NOISE);
    report("robust linear", 3, &mut Robust::new(quadratic), in_space());
    board::exit(board::counter_is_exact())
}
