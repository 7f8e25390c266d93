//! A year of a low-cost carbon monoxide sensor beside a reference analyser: read from a file, or simulated.

use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
use std::error::Error;
use std::f32::consts::TAU;

/// One hour in which every sensor worked.
#[derive(Clone, Copy)]
pub struct Hour {
    pub time: u64,
    /// Two metal-oxide sensors, °C and relative humidity.
    pub sensors: [f32; 4],
    /// The reference, in mg/m³.
    pub truth: f32,
}

const COLUMNS: [&str; 5] = ["PT08.S1(CO)", "PT08.S2(NMHC)", "T", "RH", "CO(GT)"];
const MISSING: f32 = -200.0;

/// Reads the Air Quality data set of S. De Vito and others (2008), as the UCI repository has it (number
/// 360): a row for each hour, with semicolons and decimal commas.
pub fn read(path: &str) -> Result<Vec<Hour>, Box<dyn Error>> {
    let mut file =
        csv::ReaderBuilder::new().delimiter(b';').trim(csv::Trim::All).from_path(path)?;
    let header = file.headers()?.clone();
    let mut hours = Vec::new();
    for (time, row) in (0..).zip(file.records()) {
        let (row, mut values) = (row?, [MISSING; 5]);
        for (value, name) in values.iter_mut().zip(COLUMNS) {
            let column = header.iter().position(|cell| cell == name);
            let cell =
                &row[column.ok_or(format!("there is no column {name} between semicolons"))?];
            if !cell.is_empty() {
                let fault = |_| format!("line {}: {cell:?} in {name} is not a number", time + 2);
                *value = cell.replace(',', ".").parse().map_err(fault)?;
            }
        }
        if !values.contains(&MISSING) {
            let [sensors @ .., truth] = values;
            hours.push(Hour { time, sensors, truth });
        }
    }
    Ok(hours)
}

/// A roadside with two rush hours a day, and sensors that feel the weather and lose gain as they age.
pub fn simulate() -> Vec<Hour> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut normal = || -> f32 { StandardNormal.sample(&mut rng) };
    let (mut weather, mut other_gases) = (0.0, 0.0);
    let hour = |time: u64| {
        let (day, year) = (TAU * (time % 24) as f32 / 24.0, time as f32 / 8760.0);
        weather = 0.98 * weather + 0.2 * normal();
        other_gases = 0.96 * other_gases + 0.06 * normal();
        let gas = (0.6 + 0.5 * (2.0 * day).sin() + 0.3 * weather + 0.2 * normal()).exp();
        let celsius = 18.0 + 9.0 * (TAU * year).sin() - 4.0 * day.cos() + normal();
        let humidity = 50.0 + 12.0 * day.cos() + 10.0 * weather + 3.0 * normal();
        let felt = (gas + other_gases) * (1.0 - 0.25 * year) + 0.02 * (celsius - 18.0);
        let sensors =
            [800.0 + 150.0 * felt + 45.0 * normal(), 600.0 + 180.0 * felt + 50.0 * normal()];
        let truth = gas + 0.1 * normal();
        Hour { time, sensors: [sensors[0], sensors[1], celsius, humidity], truth }
    };
    (0..8760).map(hour).collect()
}
