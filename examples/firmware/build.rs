//! Runs the scenarios on the desktop, and writes the data and the desktop's answers for the firmware.
//! Also fits a model in `f64` and exports it, as any build script can.

#[path = "../../data/mod.rs"]
mod data;
#[path = "src/bin/twins/digests.rs"]
mod digests;
#[path = "src/scenarios.rs"]
mod scenarios;

use picogp::frozen::Table;
use picogp::prelude::*;
use scenarios::{Data, Truth, WEEKS};
use std::{env, error::Error, fs, path::Path};

fn answers<T: Real>(data: &Data) -> picogp::Result<Vec<(T, Truth)>> {
    let mut answers = Vec::new();
    scenarios::run(data, &mut |_, value, truth| answers.push((value, truth)))?;
    Ok(answers)
}

fn main() -> Result<(), Box<dyn Error>> {
    let pontius = data::pontius();
    let load_cell: Vec<_> = pontius.readings.iter().map(|&([x], y)| (x as f32, y as f32)).collect();
    let certified = [2, 1, 0].map(|power| pontius.coefficients[power] as f32);
    // From the end of 1975, and with one week missing.
    let co2: Vec<_> =
        data::co2_weekly().into_iter().skip_while(|&(week, _)| week < 930).take(WEEKS).collect();
    let co2: Vec<_> = co2.iter().map(|&(week, ppm)| (week - co2[0].0, ppm as f32)).collect();
    let data = Data { load_cell: load_cell[..].try_into()?, certified, co2: co2[..].try_into()? };

    let desktop = answers::<f32>(&data)?.into_iter().zip(answers::<f64>(&data)?).map(
        |((single, truth), (double, _))| {
            let (center, tolerance) = match truth {
                Truth::Known { value, tolerance } => (value, tolerance),
                Truth::Double { tolerance } => (double as f32, tolerance),
            };
            (single.to_bits(), center - tolerance..=center + tolerance)
        },
    );
    let desktop: Vec<_> = desktop.collect();

    let mut gp = scenarios::co2_model::<f64, picogp::policy::Refuse>();
    gp.observe_all(scenarios::weeks::<f64>(&data.co2[..32]))?;
    let frozen = gp.freeze().to_f32()?;

    let source = format!(
        "static DATA: Data = {data:?};\n\
         /// The bits that the desktop gets in `f32`, and the range of right answers.\n\
         static DESKTOP: &[(u32, core::ops::RangeInclusive<f32>)] = &{desktop:?};\n\
         /// The desktop's prediction for week 10 by the model that `FROZEN` holds.\n\
         const FROZEN_MEAN: f32 = {:?};\n{}",
        frozen.predict(10.0).mean,
        frozen.source("FROZEN")?,
    );

    let (fixed, mut floats, mut integers) = (gp.freeze().to_fixed()?, [[0.0; 2]; 99], [[0; 2]; 99]);
    let table = Table::build(&mut floats, [0.0..=31.0], 0.01, |x| gp.try_predict(x))?
        .to_fixed(&mut integers)?;
    let twins = format!(
        "const DESKTOP_DIGESTS: [u32; 8] = {:?};\n{}{}",
        digests::digests(&fixed, &table)?,
        fixed.source("FIXED")?,
        table.source("FIXED_TABLE")?,
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("desktop.rs"), source)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("twins.rs"), twins)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
