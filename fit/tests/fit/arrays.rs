//! Arrays in; a model, notices and progress out.

use crate::support::*;
use picogp_fit::{Error, ExportOptions, Method, Model, Notice, Series, Stage};

/// What Rust gives a new thread, unless the environment says otherwise.
const ORDINARY_STACK_BYTES: usize = 2 << 20;

struct Keywords;

impl picogp_fit::text::Wording for Keywords {
    fn option(&self, name: &str) -> String {
        format!("{name}=")
    }
}

#[test]
fn every_kind_of_model_is_fitted_and_exported_on_an_ordinary_stack() {
    let work = || {
        let polynomial = with_method(Method::Polynomial { degree: 10 });
        for options in [with_kernel("se", 64), with_kernel("se", 12), polynomial] {
            let model = try_fit(&sine(30), &options).unwrap().model;
            let model = Model::from_text(&model.to_text()).unwrap();
            assert!(
                (model.outputs()[0].predictor().unwrap().predict(&[5.0]).mean - 5.0_f64.sin())
                    .abs()
                    < 0.1
            );
            for mean_only in [false, true] {
                let mut options = ExportOptions::default();
                options.mean_only = mean_only;
                assert!(model.export(&options).unwrap().differences[0].mean < 0.01);
            }
        }
    };
    std::thread::Builder::new()
        .stack_size(ORDINARY_STACK_BYTES)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn progress_goes_through_the_stages_and_never_back() {
    let ([x, y], mut calls) = (sine(40), Vec::new());
    let (x, y) = (Series::new("x", &x), Series::new("y", &y));
    picogp_fit::fit(&[x], &[y], &with_kernel("se", 12), &mut |progress| calls.push(progress))
        .unwrap();
    let stages: Vec<_> = calls.chunk_by(|a, b| a.stage == b.stage).collect();
    let names: Vec<_> = stages.iter().map(|calls| calls[0].stage).collect();
    assert_eq!(
        names,
        [Stage::Choosing, Stage::Tuning, Stage::TuningSparse, Stage::Training, Stage::Checking]
    );
    assert!(stages.iter().all(|calls| calls.is_sorted_by_key(|call| call.done)));
    assert_eq!(calls.last().map(|last| (last.done, last.total)), Some((40, 40)));
}

#[test]
fn what_is_left_out_is_noticed() {
    let [x, mut y] = sine(30);
    y[3] = f64::NAN;
    let inputs = [Series::new("x", &x), Series::new("supply", &[3.3; 30])];
    let target = Series::new("y", &y);
    let fit = picogp_fit::fit(&inputs, &[target], &with_kernel("se", 64), &mut |_| {}).unwrap();
    assert_eq!(
        fit.notices,
        [Notice::IncompleteRows(1), Notice::ConstantInputs(vec!["supply".into()])]
    );
    assert_eq!((fit.model.outputs()[0].rows(), fit.model.inputs().len()), (29, 1));
    assert!(fit.model.outputs()[0].predictor().unwrap().predict(&[5.0, 3.3]).mean.is_nan());
}

#[test]
fn bad_arrays_and_options_name_their_cause() {
    let [x, y] = sine(30);
    let cause = |data, options| try_fit(&data, &options).unwrap_err();
    let unequal = [x[1..].to_vec(), y.clone()];
    assert_eq!(cause(unequal, with_kernel("se", 64)), Error::UnequalLengths("x".into()));
    assert_eq!(cause(sine(2), with_kernel("se", 64)), Error::TooFewRows { needed: 3, found: 2 });
    let no_points = cause([x, y], with_kernel("se", 0));
    assert_eq!(no_points.message(&Keywords), "points= must be from 1 to 1024");
}
