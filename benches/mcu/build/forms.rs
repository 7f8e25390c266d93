//! The workload's model as tables and in fixed point, with the answers of the `f64` original.

use crate::workload;
use picogp::frozen::Table;
use picogp::prelude::*;
use std::{array, env, error::Error, fs, path::Path};

const N: usize = 32;
/// A tenth of the noise's deviation.
const TOLERANCE: f64 = 0.01;

type Smooth<const D: usize> = Gp<kernel::Scaled<kernel::SquaredExponential<f64, D>>, N>;

/// The model, and source for its query and its answer.
fn fitted<const D: usize>() -> picogp::Result<(Smooth<D>, String)> {
    let (settings, mut readings) = (workload::settings(), workload::Readings::new());
    let kernel = kernel::SquaredExponential::new(settings.lengthscale.into())
        .with_variance(settings.kernel_variance.into());
    let mut gp = Gp::new(kernel, Noise::variance(settings.noise_variance.into()));
    let xs: [[f32; D]; N] = array::from_fn(|_| readings.input());
    gp.observe_all(xs.map(|x| (x.map(f64::from), f64::from(readings.target(&x)))))?;
    let query: [f32; D] = readings.input();
    let answer = gp.try_predict(query.map(f64::from))?;
    let answer = [answer.mean as f32, answer.variance as f32];
    Ok((gp, format!("const QUERY_{D}: ([f32; {D}], [f32; 2]) = ({query:?}, {answer:?});\n")))
}

fn tables<const D: usize>() -> picogp::Result<String> {
    let ((gp, query), mut floats, mut integers) =
        (fitted::<D>()?, vec![[0.0_f32; 2]; 4096], vec![[0; 2]; 4096]);
    let table =
        Table::build(&mut floats, [(); D].map(|()| -3.0..=3.0), TOLERANCE, |x| gp.try_predict(x))?;
    let (fixed, names) =
        (table.to_fixed(&mut integers)?, [format!("TABLE_{D}"), format!("FIXED_TABLE_{D}")]);
    Ok(format!("{query}{}{}", table.source(&names[0])?, fixed.source(&names[1])?))
}

pub fn write() -> Result<(), Box<dyn Error>> {
    let (gp, query) = fitted::<3>()?;
    let source = format!(
        "{query}{}{}{}",
        gp.freeze().to_fixed()?.source("FIXED")?,
        tables::<1>()?,
        tables::<2>()?
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("forms.rs"), source)?)
}
