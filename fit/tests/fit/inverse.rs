//! The interval of an inverse, on simulated lines.

use crate::support::*;
use picogp_fit::{Error, Method, Outliers};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// A reading without an answer counts as a miss. The standard error of each coverage is about 0.3%.
#[test]
fn it_covers_94_to_96_percent_from_few_rows_and_from_many() {
    const FITS: usize = 2500;
    const READINGS: usize = 4;
    let (mut generator, mut line) =
        (Xoshiro256PlusPlus::seed_from_u64(1), with_method(Method::Polynomial { degree: 1 }));
    // To look for bad rows would take most of the time.
    line.outliers = Outliers::Keep;
    for rows in [6, 30] {
        let (x, mut covered) =
            (Vec::from_iter((0..rows).map(|row| 10.0 * f64::from(row) / f64::from(rows - 1))), 0);
        for _ in 0..FITS {
            let truths = [(); READINGS].map(|()| generator.random_range(0.0..10.0));
            let mut read =
                |x: &f64| 3.0 - 2.0 * x + 0.3 * generator.sample::<f64, _>(StandardNormal);
            let fit = try_fit(&[x.clone(), x.iter().map(&mut read).collect()], &line).unwrap();
            let inverter = fit.model.outputs()[0].inverter(0).unwrap();
            let is_covered = |truth: &&f64| {
                inverter
                    .invert(read(truth), &[])
                    .is_ok_and(|found| (found.low..found.high).contains(truth))
            };
            covered += truths.iter().filter(is_covered).count();
        }
        let coverage = covered as f64 / (FITS * READINGS) as f64;
        assert!((0.94..=0.96).contains(&coverage), "{coverage} from {rows} rows");
    }
}

#[test]
fn the_inputs_must_be_the_models() {
    let model = try_fit(&sine(10), &with_method(Method::Polynomial { degree: 1 })).unwrap().model;
    assert_eq!(model.outputs()[0].inverter(1).err(), Some(Error::NoSuchInput(1)));
    assert_eq!(
        model.outputs()[0].inverter(0).unwrap().invert(0.0, &[1.0]),
        Err(Error::InputCount(2))
    );
}
