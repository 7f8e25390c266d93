//! Tables as people measure them, each with the most that its fit may be off.

use super::case::{Case, Dice, Fresh, levels};
use std::f64::consts::TAU;

pub struct Situation {
    pub name: &'static str,
    /// The most that the median error may be, and the median width of the band, beside those of the noise alone.
    pub error: f64,
    pub width: f64,
    pub make: fn(&mut Dice) -> Case,
}

const fn situation(
    name: &'static str,
    [error, width]: [f64; 2],
    make: fn(&mut Dice) -> Case,
) -> Situation {
    Situation { name, error, width, make }
}

pub fn load_cell(grams: f64) -> [f64; 2] {
    [8e3 + 410.0 * grams, grams]
}

/// A Vishay NTCLE100E3 of 10 kΩ, by the coefficients of its data sheet.
pub fn ohms(celsius: f64) -> f64 {
    let kelvins = celsius + 273.15;
    1e4 * (-14.6337 + 4791.842 / kelvins
        - 115_334.0 / kelvins.powi(2)
        - 3.730_535e6 / kelvins.powi(3))
    .exp()
}

pub fn thermistor(celsius: f64) -> [f64; 2] {
    [ohms(celsius), celsius]
}

fn divider(celsius: f64) -> [f64; 2] {
    [1023.0 * 22e3 / (ohms(celsius) + 22e3), celsius]
}

fn platinum(celsius: f64) -> [f64; 2] {
    [100.0 * (1.0 + 3.9083e-3 * celsius - 5.775e-7 * celsius * celsius), celsius]
}

fn hall(millitesla: f64) -> [f64; 2] {
    [2.5 + 2.0 * (millitesla / 70.0).tanh(), millitesla]
}

fn battery(volts: f64) -> [f64; 2] {
    [volts, 100.0 / (1.0 + (37.0 - 10.0 * volts).exp())]
}

fn converter(share: f64) -> [f64; 2] {
    [4095.0 * share, 3.1 * share - 3.0 * (share - 0.75).max(0.0).powi(2)]
}

/// It switches in another stage at 15 dB, and compresses near the top.
fn amplifier(setting: f64) -> [f64; 2] {
    let compression = 3.5 * ((setting - 40.0) / 3.5).exp().ln_1p();
    [setting, 0.9 * (setting - compression) + if setting > 15.0 { 1.3 } else { 0.0 }]
}

fn resolver(degrees: f64) -> [f64; 2] {
    let wave = |order: f64| (order * (degrees / 360.0 * TAU + 1.0)).sin();
    [degrees, 0.3 * wave(1.0) + 0.1 * wave(2.0) + 0.08 * wave(12.0)]
}

fn pressure([counts, celsius]: [f64; 2]) -> f64 {
    0.03 * counts * (1.0 - 6e-4 * celsius) + 1e-7 * counts * counts - 0.04 * celsius
}

const CHAMBER: [[f64; 2]; 2] = [[300.0, 3800.0], [0.0, 60.0]];

fn chamber(dice: &mut Dice) -> Case {
    let (counts, celsius) = (levels(300.0, 3800.0, 6, 1), levels(0.0, 60.0, 5, 1));
    let places = Vec::from_iter(
        celsius.iter().flat_map(|&celsius| counts.iter().map(move |&counts| [counts, celsius])),
    );
    Case::surface(dice, &places, CHAMBER, pressure, 0.04)
}

/// The bench warmed up while the pressure was stepped up.
fn warming_bench(dice: &mut Dice) -> Case {
    let place = |counts: f64| [counts, 20.0 + counts / 400.0 + 0.1 * dice.normal()];
    let places = Vec::from_iter(levels(300.0, 3800.0, 40, 1).into_iter().map(place));
    Case::surface(dice, &places, [CHAMBER[0], [21.0, 29.0]], pressure, 0.04)
}

/// The board warmed up, ever more slowly, while a curved sensor was stepped up. That had no effect on the sensor.
fn idle_thermometer(dice: &mut Dice) -> Case {
    let place =
        |counts: f64| [counts, 25.0 - 3.0 * (-counts / 2000.0).exp() + 0.03 * dice.normal()];
    let places = Vec::from_iter(levels(300.0, 3800.0, 21, 1).into_iter().map(place));
    let curved = |[counts, _]: [f64; 2]| 0.03 * counts - 6e-7 * counts * counts;
    Case::surface(dice, &places, [CHAMBER[0], [22.4, 24.5]], curved, 0.13)
}

/// A bath never reaches its setting exactly.
pub fn baths(dice: &mut Dice, truth: fn(f64) -> [f64; 2], count: usize) -> Case {
    let settings =
        Vec::from_iter(levels(-10.0, 90.0, count, 4).iter().map(|it| it + 0.03 * dice.normal()));
    Case::read(dice, &settings, truth, |_| 0.04)
}

pub fn masses(dice: &mut Dice, count: usize, repeats: usize) -> Case {
    Case::read(dice, &levels(0.0, 2000.0, count, repeats), load_cell, |_| 0.5)
}

pub fn unsettled(dice: &mut Dice) -> Case {
    let errors = dice.settling(7, 12, 0.9);
    Case::with_errors(dice, &levels(0.0, 2000.0, 7, 12), load_cell, |_| 0.5, &errors)
}

pub fn smoothed_log(dice: &mut Dice) -> Case {
    let errors = dice.wandering(200, 0.85);
    Case::with_errors(dice, &levels(0.0, 2000.0, 200, 1), load_cell, |_| 0.5, &errors)
}

pub fn percent_of_reading(dice: &mut Dice) -> Case {
    Case::read(dice, &levels(50.0, 2000.0, 12, 5), load_cell, |grams| 0.005 * grams)
}

/// Up and down again, with a hysteresis that is the only error to speak of.
fn hysteresis(dice: &mut Dice) -> Case {
    let settings = [levels(0.0, 2000.0, 40, 1), levels(1990.0, 10.0, 40, 1)].concat();
    let errors = Vec::from_iter(
        (0..80).map(|row| if row < 40 { 0.95 } else { -0.95 } + 0.3 * dice.normal()),
    );
    Case::with_errors(dice, &settings, load_cell, |_| 2.0, &errors)
}

/// Student's t with four degrees of freedom.
fn long_tails(dice: &mut Dice) -> Case {
    let mut error =
        |_| dice.normal() / (0..4).map(|_| dice.normal().powi(2) / 2.0).sum::<f64>().sqrt();
    let errors = Vec::from_iter((0..60).map(&mut error));
    Case::with_errors(dice, &levels(0.0, 2000.0, 60, 1), load_cell, |_| 0.5, &errors)
}

fn beyond(dice: &mut Dice, truth: fn(f64) -> [f64; 2]) -> Case {
    baths(dice, truth, 9).read_later(dice, [90.0, 115.0], truth, |_| 0.04)
}

fn dilutions(dice: &mut Dice) -> Case {
    let standards = [0.0, 0.5, 2.0, 10.0, 50.0, 200.0].map(|it| [it; 4]).concat();
    Case::of_references(
        dice,
        &standards,
        [0.5, 200.0],
        |ppm| 3.0 + 85.0 * ppm,
        |it| f64::hypot(0.02 * it, 1.5),
    )
}

fn rails(dice: &mut Dice) -> Case {
    let case = Case::of_references(
        dice,
        &levels(0.0, 5.0, 41, 1),
        [0.3, 4.0],
        |volts| 250.0 * volts,
        |_| 0.8,
    );
    let stuck = Vec::from_iter((0..41).filter(|&row| case.columns[0][row] > 1023.0));
    case.spoilt(0, &stuck, |_| 1023.0)
}

/// The baths are whole degrees and so is the sensor, so the table shows no error at all.
fn whole_degrees(dice: &mut Dice) -> Case {
    let read = |celsius: f64| [(celsius + 2.0).round(), celsius];
    let case = Case::read(dice, &levels(10.0, 60.0, 11, 1), read, |_| 0.0);
    let later = |it: Fresh| Fresh { truth: it.inputs[0] - 2.0, noise: 12_f64.sqrt().recip(), ..it };
    Case { fresh: case.fresh.into_iter().map(later).collect(), ..case }
}

/// The steps are far larger than the noise, so the target climbs like a staircase.
fn coarse_log(dice: &mut Dice) -> Case {
    let mut case = Case::read(dice, &levels(24.0, 30.0, 200, 1), |it| [100.0 * it, it], |_| 0.05);
    let round = |celsius: &mut f64| *celsius = (2.0 * *celsius).round() / 2.0;
    case.columns[1].iter_mut().for_each(round);
    for fresh in &mut case.fresh {
        round(&mut fresh.reading);
        fresh.noise = fresh.noise.hypot(0.5 / 12_f64.sqrt());
    }
    case
}

/// The output of a DAC cannot come near either of its supplies.
fn saturating(dice: &mut Dice) -> Case {
    let (low, high) = (dice.between(0.15, 0.4), dice.between(2.8, 3.1));
    let volts = |code: f64| [code, (3.3 * code / 4095.0).clamp(low, high)];
    Case::read(dice, &levels(0.0, 4095.0, 33, 1), volts, |_| 0.002)
}

fn dead_band(dice: &mut Dice) -> Case {
    let start = dice.between(10.0, 30.0);
    let speed = |duty: f64| [duty, 30.0 * (duty - start).max(0.0)];
    Case::read(dice, &levels(0.0, 100.0, 21, 1), speed, |_| 3.0)
}

/// The motor starts at a lower duty when its supply is higher.
fn dead_band_in_a_grid(dice: &mut Dice) -> Case {
    let duties = levels(0.0, 100.0, 15, 1);
    let at = |volts: f64| duties.iter().map(move |&duty| [duty, volts]);
    let places = Vec::from_iter([10.0, 12.0, 14.0].into_iter().flat_map(at));
    let speed = |[duty, volts]: [f64; 2]| 30.0 * (duty * volts / 12.0 - 20.0).max(0.0);
    Case::surface(dice, &places, [[0.0, 100.0], [10.0, 14.0]], speed, 3.0)
}

/// The flow is exactly zero, without any noise, until the valve opens.
fn late_valve(dice: &mut Dice) -> Case {
    let start = dice.between(50.0, 75.0);
    let flow = |opening: f64| [opening, 0.2 * (opening - start).max(0.0).powi(2)];
    let case = Case::read(dice, &levels(0.0, 100.0, 60, 1), flow, |it| 0.2 * f64::from(it > 0.0));
    case.read_later(dice, [start, 100.0], flow, |_| 0.2)
}

/// The cups stand still in the two lightest winds, and then start at a good speed.
fn anemometer(dice: &mut Dice) -> Case {
    let hertz = |wind: f64| [wind, if wind < 1.2 { 0.0 } else { 2.3 * (wind - 0.6) }];
    Case::read(dice, &levels(0.0, 20.0, 21, 1), hertz, |_| 0.1)
}

fn resonance(dice: &mut Dice, half_width: f64) -> Case {
    let middle = dice.between(400.0, 600.0);
    let gain = |hertz: f64| [hertz, 1.0 + 5.0 / (1.0 + ((hertz - middle) / half_width).powi(2))];
    Case::read(dice, &levels(0.0, 1000.0, 50, 1), gain, |_| 0.03)
}

pub const SITUATIONS: [Situation; 57] = [
    // Well measured.
    situation("load cell, 8 masses", [0.45, 1.3], |dice| masses(dice, 8, 3)),
    situation("thermistor, 9 baths", [0.55, 1.35], |dice| baths(dice, thermistor, 9)),
    situation("platinum, 5 baths", [0.6, 1.8], |dice| {
        Case::read(dice, &levels(0.0, 400.0, 5, 4), platinum, |_| 0.05)
    }),
    situation("Hall sensor, 40 fields", [0.65, 1.4], |dice| {
        Case::read(dice, &levels(-100.0, 100.0, 40, 1), hall, |_| 0.5)
    }),
    situation("converter with a knee", [0.6, 1.3], |dice| {
        Case::read(dice, &levels(0.0, 1.0, 90, 1), converter, |_| 4e-3)
    }),
    situation("pressure and temperature", [0.6, 1.4], chamber),
    situation("resolver with harmonics", [0.6, 1.4], |dice| {
        Case::read(dice, &levels(0.0, 357.0, 120, 1), resolver, |_| 0.01)
    }),
    // Few rows, or few set points.
    situation("line, 5 rows", [0.8, 2.2], |dice| masses(dice, 5, 1)),
    situation("thermistor, 3 baths", [20.0, 120.0], |dice| baths(dice, thermistor, 3)),
    situation("divider, 4 baths", [3.0, 15.0], |dice| baths(dice, divider, 4)),
    situation("battery, 7 rows", [4.0, 12.0], |dice| {
        Case::read(dice, &levels(3.2, 4.2, 7, 1), battery, |_| 0.3)
    }),
    situation("distance, 8 rows", [0.9, 2.2], |dice| {
        Case::read(dice, &levels(10.0, 80.0, 8, 1), |cm| [27.0 / (cm + 2.0), cm], |_| 0.3)
    }),
    situation("light sensor, 7 levels", [0.8, 2.0], |dice| {
        let lux = [2.0, 7.0, 25.0, 80.0, 250.0, 900.0, 3000.0].map(|it| [it; 4]).concat();
        let counts = |lux: f64| 4095.0 / (1.0 + 20.0 * lux.powf(-0.75));
        Case::of_references(dice, &lux, [3.0, 2500.0], counts, |_| 1.5)
    }),
    situation("amplifier that changes range", [5.0, 4.0], |dice| {
        Case::read(dice, &levels(0.0, 46.0, 24, 1), amplifier, |_| 0.04)
    }),
    // Good rows that look bad.
    situation("motor with a dead band", [1.0, 1.6], dead_band),
    situation("output that saturates", [2.0, 2.5], saturating),
    situation("dead band in a grid", [3.0, 4.0], dead_band_in_a_grid),
    situation("valve that opens late", [1.5, 2.0], late_valve),
    situation("anemometer that sticks", [2.0, 2.5], anemometer),
    situation("resonance", [1.5, 2.5], |dice| resonance(dice, 60.0)),
    situation("narrow resonance", [1.5, 2.5], |dice| resonance(dice, 30.0)),
    situation("diode, 8 voltages", [0.7, 1.6], |dice| {
        let current = |volts: f64| [volts, 1e-5 * (volts / 0.05).exp()];
        Case::read(dice, &levels(0.3, 0.7, 8, 5), current, |_| 0.01)
    }),
    // Errors with a structure.
    situation("sensor of whole degrees", [0.3, 1.6], whole_degrees),
    situation("log in steps of 0.5 °C", [1.0, 1.5], coarse_log),
    situation("baths that had not settled", [0.7, 1.8], unsettled),
    situation("smoothed log", [0.6, 1.6], smoothed_log),
    situation("log of a weak signal", [0.6, 1.6], |dice| {
        let (errors, bias) = (dice.wandering(300, 0.9), |it: f64| [it, 0.02 * it + 3e-4 * it * it]);
        Case::with_errors(dice, &levels(20.0, 60.0, 300, 1), bias, |_| 0.05, &errors)
    }),
    situation("hysteresis", [0.4, 1.8], hysteresis),
    situation("run pasted twice", [0.55, 1.5], |dice| masses(dice, 14, 1).pasted_twice()),
    situation("noise with long tails", [0.35, 1.3], long_tails),
    situation("three pH buffers", [0.9, 2.5], |dice| {
        let buffers = [4.01, 7.0, 10.01].map(|it| [it; 5]).concat();
        Case::of_references(dice, &buffers, [4.0, 10.0], |ph| 410.0 - 58.0 * ph, |_| 0.5)
    }),
    situation("noise of 0.5% of the reading", [0.45, 1.4], percent_of_reading),
    situation("dilutions", [0.8, 1.7], dilutions),
    situation("divider, noise in the counts", [0.6, 1.5], |dice| {
        Case::of_references(
            dice,
            &levels(-20.0, 110.0, 14, 4),
            [-20.0, 110.0],
            |it| divider(it)[0],
            |_| 0.6,
        )
    }),
    // Bad rows.
    situation("slipped decimal point", [0.6, 1.4], |dice| {
        baths(dice, thermistor, 9).spoilt(1, &[18], |it| it / 10.0)
    }),
    situation("typo in an input", [0.6, 1.6], |dice| {
        masses(dice, 15, 1).spoilt(0, &[6], |it| it + 3e4)
    }),
    situation("wrong sign among repeats", [0.6, 1.6], |dice| {
        let percents = [0.0, 5.0, 10.0, 20.9, 50.0, 100.0].map(|it| [it; 4]).concat();
        let case =
            Case::of_references(dice, &percents, [0.0, 100.0], |it| 0.3 + 0.48 * it, |_| 0.03);
        case.spoilt(0, &[14], |it| -it)
    }),
    situation("typo among 6 uneven masses", [0.8, 2.2], |dice| {
        let grams = [0.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
        Case::read(dice, &grams, load_cell, |_| 0.5).spoilt(0, &[3], |it| it / 10.0)
    }),
    situation("set point with a stale label", [0.45, 1.3], |dice| {
        masses(dice, 11, 4).spoilt(1, &[20, 21, 22, 23], |it| it - 200.0)
    }),
    situation("error codes", [0.5, 1.4], |dice| {
        let case = Case::read(dice, &levels(0.0, 70.0, 50, 1), thermistor, |_| 0.05);
        case.spoilt(1, &[0, 31], |_| 85.0).spoilt(1, &[12, 13, 14], |_| -127.0).spoilt(
            0,
            &[40],
            |_| 0.0,
        )
    }),
    situation("five typos, two side by side", [0.5, 1.4], |dice| {
        let case = masses(dice, 45, 1).spoilt(1, &[8, 20, 26], |it| it + 90.0);
        case.spoilt(1, &[13, 21], |it| it + 140.0)
    }),
    situation("wrong last row", [1.0, 2.0], |dice| {
        masses(dice, 10, 1).spoilt(1, &[9], |it| it + 40.0)
    }),
    situation("frozen last rows", [0.6, 1.5], |dice| {
        let case = masses(dice, 20, 1).read_later(dice, [0.0, 1600.0], load_cell, |_| 0.5);
        let last = case.columns[1][16];
        case.spoilt(1, &[17, 18, 19], |_| last)
    }),
    situation("stuck start", [0.5, 1.4], |dice| {
        let case = masses(dice, 40, 1).read_later(dice, [300.0, 2000.0], load_cell, |_| 0.5);
        case.spoilt(0, &[1, 2, 3, 4], |_| 8e3)
    }),
    situation("converter at its rail", [0.6, 1.5], rails),
    situation("typo in a grid", [0.7, 1.5], |dice| chamber(dice).spoilt(2, &[5], |it| it - 3.0)),
    situation("wrong level in a grid", [0.8, 1.6], |dice| {
        chamber(dice).spoilt(2, &[2, 8, 14, 20, 26], |it| it - 15.0)
    }),
    situation("85 °C in a grid up to 60 °C", [0.7, 1.5], |dice| {
        chamber(dice).spoilt(1, &[3, 10], |_| 85.0)
    }),
    situation("−127 °C in a grid", [0.7, 1.5], |dice| chamber(dice).spoilt(1, &[6], |_| -127.0)),
    situation("40% of the rows read zero", [0.5, 1.4], |dice| {
        let dropped = Vec::from_iter((0..60).filter(|row| [1, 3].contains(&(row % 5))));
        Case::read(dice, &levels(200.0, 2000.0, 60, 1), load_cell, |_| 0.5).spoilt(
            1,
            &dropped,
            |_| 0.0,
        )
    }),
    situation("spikes close together", [0.3, 1.3], |dice| {
        let case = masses(dice, 150, 1).spoilt(1, &[70, 75], |it| it + 200.0);
        case.spoilt(1, &[72, 77], |it| it + 90.0)
    }),
    situation("burst in a log", [0.3, 1.3], |dice| {
        masses(dice, 150, 1).spoilt(1, &[60, 61, 62, 63, 64, 65], |it| it + 200.0)
    }),
    // Beyond the rows.
    situation("thermistor, 25 °C beyond", [5.0, 15.0], |dice| beyond(dice, thermistor)),
    situation("divider, 25 °C beyond", [5.0, 15.0], |dice| beyond(dice, divider)),
    situation("Hall sensor, 20% beyond", [15.0, 40.0], |dice| {
        Case::read(dice, &levels(-80.0, 80.0, 40, 1), hall, |_| 0.5).read_later(
            dice,
            [80.0, 112.0],
            hall,
            |_| 0.5,
        )
    }),
    situation("inputs that moved together", [10.0, 40.0], warming_bench),
    situation("idle input that mimics a bend", [15.0, 40.0], idle_thermometer),
];
