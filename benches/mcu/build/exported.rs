//! The workload's model as the tool exports it, in Rust and in C, with the answer of the `f64` original.

use crate::workload;
use picogp_fit::{ExportOptions, Given, GivenColumn, Language};
use std::{array, env, error::Error, fs, path::PathBuf};

const N: usize = 32;

/// A centre and a scale like those of a fit, so that the compilers cannot leave the scaling out.
fn column(name: &str, raw: [f32; N]) -> GivenColumn {
    let (center, scale) = (0.1, 2.0);
    let values = raw.iter().map(|&raw| (f64::from(raw) - center) / scale).collect();
    GivenColumn { name: name.into(), values, center, scale }
}

pub fn write() -> Result<(), Box<dyn Error>> {
    let mut readings = workload::Readings::new();
    let xs: [[f32; 3]; N] = array::from_fn(|_| readings.input());
    let (ys, query) = (xs.map(|x| readings.target(&x)), readings.input::<3>());
    let workload::Settings { lengthscale, kernel_variance, noise_variance, .. } =
        workload::settings();
    let (length, noise_variance) = (f64::from(lengthscale) / 2.0, f64::from(noise_variance) / 4.0);
    let given = Given {
        inputs: (0..3).map(|i| column(&format!("x{i}"), xs.map(|x| x[i]))).collect(),
        targets: vec![column("y", ys)],
        kernel: "se".parse()?,
        parameters: vec![f64::from(kernel_variance) / 4.0, length, length, length],
        row_noises: vec![noise_variance; N],
        noise_variance,
    };
    let (model, folder) = (given.to_model()?, PathBuf::from(env::var("OUT_DIR")?));

    let answer = model.outputs()[0].predictor()?.predict(&query.map(f64::from));
    let answer = [answer.mean, answer.std_dev, answer.observed_std_dev].map(|value| value as f32);
    fs::write(folder.join("query.rs"), format!("({query:?}, {answer:?})"))?;
    for path in ["model.rs", "model.h"].map(|name| folder.join(name)) {
        let mut options = ExportOptions::default();
        options.language = Language::of_file(&path).unwrap();
        fs::write(path, model.export(&options)?.source)?;
    }
    // Ordinary settings, and not the peers' -O3 -ffast-math.
    cc::Build::new()
        .no_default_flags(true)
        .inherit_rustflags(false)
        .flags(["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mthumb", "-mfloat-abi=hard"])
        .flags(["-O2", "-ffunction-sections", "-fdata-sections"])
        .include(folder)
        .file("c/exported.c")
        .compile("exported");
    Ok(())
}
