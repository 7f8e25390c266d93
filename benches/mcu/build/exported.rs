//! The workload's model and the tutorial's thermistor, as the tool exports them in Rust and in C.

use crate::workload;
use picogp_fit::{ExportOptions, Given, GivenColumn, Language, Model, Options, Series};
use std::{array, env, error::Error, fs, path::Path, path::PathBuf};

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
    export(&model, &folder.join("model"), None)?;
    export(&thermistor()?, &folder.join("thermistor"), Some(0.001))?;
    let chip: &[_] = match env::var("TARGET")?.starts_with("thumbv6m") {
        true => &["-mcpu=cortex-m0", "-mthumb"],
        false => &["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mthumb", "-mfloat-abi=hard"],
    };
    // Ordinary settings, and not the peers' -O3 -ffast-math.
    cc::Build::new()
        .no_default_flags(true)
        .inherit_rustflags(false)
        .flags(chip)
        .flags(["-O2", "-ffunction-sections", "-fdata-sections"])
        .include(folder)
        .file("c/exported.c")
        .compile("exported");
    Ok(())
}

fn export(model: &Model, stem: &Path, integer: Option<f64>) -> Result<(), Box<dyn Error>> {
    for path in ["rs", "h"].map(|ending| stem.with_extension(ending)) {
        let mut options = ExportOptions::default();
        (options.language, options.integer) = (Language::of_file(&path)?, integer);
        fs::write(path, model.export(&options)?.source)?;
    }
    Ok(())
}

/// The default fit of the tutorial's table.
fn thermistor() -> Result<Model, Box<dyn Error>> {
    let (mut ohms, mut celsius) = (Vec::new(), Vec::new());
    for (x, y) in include_str!("../../../docs/tutorial/bench.csv")
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once(','))
    {
        ohms.push(x.parse()?);
        celsius.push(y.parse()?);
    }
    let (inputs, targets) = ([Series::new("ohms", &ohms)], [Series::new("celsius", &celsius)]);
    Ok(picogp_fit::fit(&inputs, &targets, &Options::default(), &mut |_| {})?.model)
}
