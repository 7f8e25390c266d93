//! Exported tables and fixed point, against what version 1 wrote.

#[path = "../../golden/v1_compact.rs"]
mod exported;

use super::{queries, readings};
use crate::common::*;
use picogp::prelude::*;

fn original() -> Gp<impl kernel::ConstantMean<Scalar = f64, Input = SVector<f64, 2>> + Clone, 7> {
    let kernel = kernel::SquaredExponential::per_input([4.0, 6.0])
        + kernel::Linear::new().with_variance(0.01);
    let mut gp = Gp::new(kernel.with_mean(0.5), Noise::std_dev(0.3));
    gp.observe_all(readings(6, 0.1)).unwrap();
    gp
}

#[test]
fn the_golden_source_still_predicts_what_its_model_does() {
    let gp = original();
    for x in queries() {
        let expected = gp.predict(x.map(f64::from));
        assert_agree(exported::FIXED.predict(x), expected, 1e-5);
        assert_close(exported::FIXED_MEAN.predict_mean(x), expected.mean, 1e-6);
        assert_agree(exported::TABLE.predict(x), expected, 0.03);
        assert_agree(exported::FIXED_TABLE.predict(x), exported::TABLE.predict(x), 1e-5);
        let along = f64::from(x[0]);
        assert_close(exported::MEAN_TABLE.predict_mean(along), gp.predict_mean([along, 0.0]), 0.01);
    }
}

#[test]
fn a_compiled_model_writes_its_own_source_again() {
    let items = [
        exported::FIXED.source("FIXED"),
        exported::FIXED_MEAN.source("FIXED_MEAN"),
        exported::TABLE.source("TABLE"),
        exported::FIXED_TABLE.source("FIXED_TABLE"),
        exported::MEAN_TABLE.source("MEAN_TABLE"),
    ];
    assert_eq!(
        items.map(|item| item.unwrap().to_string()).join("\n"),
        include_str!("../../golden/v1_compact.rs")
    );
}
