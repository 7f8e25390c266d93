//! Version 1 of the model file and of exported source, as first written. Never regenerate these:
//! they stand for the files that users keep. NumPy gave the expected values.

use crate::support::*;

#[path = "../golden/exact.rs"]
mod exact;
#[path = "../golden/exact_f64.rs"]
mod exact_f64;
#[path = "../golden/polynomial.rs"]
mod polynomial;
#[path = "../golden/polynomial_mean.rs"]
mod polynomial_mean;
mod sparse {
    include!("../golden/sparse.rs");
}
mod sparse_mean {
    include!("../golden/sparse_mean.rs");
}

/// Each query, with its expected mean and deviations.
fn cases(kind: &str) -> Vec<([f64; 2], Vec<f64>)> {
    let [queries, expected] = ["queries", &format!("{kind}_expected")]
        .map(|name| numbers(&project_file(&format!("tests/golden/{name}.csv"))));
    assert_eq!(queries.len(), expected.len());
    queries.into_iter().map(|query| [query[0], query[1]]).zip(expected).collect()
}

#[test]
fn model_files_still_predict() {
    for kind in ["exact", "sparse", "polynomial"] {
        let actual =
            Bench::with_golden(kind).predict(&project_file("tests/golden/queries.csv")).concat();
        let expected: Vec<_> = cases(kind).into_iter().flat_map(|(_, expected)| expected).collect();
        assert_all_near(&actual, &expected, 1e-7);
    }
}

#[test]
fn exported_source_still_compiles_and_predicts() {
    let check =
        |kind, predict: fn([f32; 2]) -> picogp::Prediction<f32>, mean: fn([f32; 2]) -> f32| {
            for (query, expected) in cases(kind) {
                let query = query.map(|x| x as f32);
                let (prediction, tolerance) = (predict(query), 0.01 * expected[2]);
                assert_near(prediction.mean.into(), expected[0], tolerance);
                assert_near(prediction.std_dev().into(), expected[1], tolerance);
                assert_near(prediction.observed_std_dev().into(), expected[2], tolerance);
                assert_near(mean(query).into(), expected[0], tolerance);
            }
            assert!(!predict([f32::NAN, 0.0]).is_valid() && mean([0.0, f32::INFINITY]).is_nan());
        };
    check("exact", exact::predict, exact::predict_mean);
    check("sparse", sparse::predict, sparse_mean::predict_mean);
    check("polynomial", polynomial::predict, polynomial_mean::predict_mean);
    for (query, expected) in cases("exact") {
        assert_near(exact_f64::predict(query).mean, expected[0], 1e-7);
    }
}

#[test]
fn export_still_writes_the_same_interface() {
    for (kind, options, file) in [
        ("exact", "", "exact"),
        ("exact", "--f64", "exact_f64"),
        ("sparse", "", "sparse"),
        ("sparse", "--mean-only", "sparse_mean"),
        ("polynomial", "", "polynomial"),
        ("polynomial", "--mean-only", "polynomial_mean"),
    ] {
        let bench = Bench::with_golden(kind);
        assert_eq!(bench.run(&format!("export model {options} -o model.rs")).stderr, "");
        let interface = |source: String| {
            Vec::from_iter(source.lines().filter(|line| line.starts_with("pub ")).map(String::from))
        };
        let (now, then) = (
            interface(bench.read("model.rs")),
            interface(project_file(&format!("tests/golden/{file}.rs"))),
        );
        assert!(!then.is_empty() && now.starts_with(&then), "{now:?}");
    }
}
