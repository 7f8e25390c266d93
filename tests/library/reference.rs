//! Answers computed in 50-digit arithmetic by `tests/reference/generate.py`.

use crate::common::{assert_all_close, assert_close};
use nalgebra::{SMatrix, SVector};
use picogp::Gaussian;
use picogp::kernel::{Differentiable, Hyperparameters};
use picogp::prelude::*;
use serde_json::Value;

const TOLERANCE: f64 = 1e-9;

fn cases(json: &str) -> Vec<Value> {
    serde_json::from_str(json).unwrap()
}

/// All the numbers inside, in order.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn points<const D: usize>(value: &Value) -> Vec<[f64; D]> {
    numbers(value).as_chunks().0.to_vec()
}

fn noise(case: &Value) -> Noise<f64> {
    Noise::variance(numbers(&case["noise_variance"])[0])
}

#[track_caller]
fn expect(actual: &[f64], case: &Value, key: &str) {
    assert_all_close(actual, &numbers(&case[key]), TOLERANCE);
}

/// Teaches the model the case's readings, and checks what both views can answer at its Q queries.
fn check_model<const D: usize, const Q: usize>(
    model: &mut impl Joint<Scalar = f64, Input = SVector<f64, D>>,
    case: &Value,
) {
    model.observe_all(points::<D>(&case["x"]).into_iter().zip(numbers(&case["y"]))).unwrap();
    let queries: [[f64; D]; Q] = points(&case["queries"]).try_into().unwrap();
    let joint = model.predict_joint(&queries).unwrap();
    expect(joint.mean().as_slice(), case, "mean");
    expect(joint.covariance().as_slice(), case, "latent_covariance");
    expect(&queries.map(|x| model.predict(x).mean), case, "mean");
    expect(&queries.map(|x| model.predict_mean(x)), case, "mean");
    let variances = queries.map(|x| model.predict(x).variance);
    assert_all_close(&variances, joint.covariance().diagonal().as_slice(), 1e-12);
    expect(&[model.log_marginal_likelihood()], case, "log_marginal_likelihood");
}

/// Sets the kernel's parameters from the case's keys, given in the kernel's order.
fn check_kernel<K, const D: usize>(mut kernel: K, keys: &[&str], case: &Value) -> Gp<K, 16>
where
    K: Hyperparameters<Scalar = f64, Input = SVector<f64, D>>,
{
    for (index, key) in keys.iter().enumerate() {
        kernel.set_parameter(index, numbers(&case["parameters"][key])[0]).unwrap();
        assert!(key.contains(kernel.parameter(index).unwrap().name));
    }
    let mut gp = Gp::new(kernel, noise(case));
    check_model::<D, 5>(&mut gp, case);

    let mut gradient = vec![f64::NAN; keys.len() + 1];
    gp.log_marginal_likelihood_gradient(&mut gradient).unwrap();
    for (key, slope) in keys.iter().chain(&["noise_variance"]).zip(gradient) {
        expect(&[slope], &case["gradient_by_log_parameter"], key);
    }
    let (means, variances): (Vec<_>, Vec<_>) =
        gp.leave_one_out().map(|p| (p.mean, p.observed_variance())).unzip();
    expect(&means, case, "leave_one_out_mean");
    expect(&variances, case, "leave_one_out_observed_variance");
    gp
}

fn check_smooth<K, const D: usize>(kernel: K, keys: &[&str], case: &Value)
where
    K: Hyperparameters<Scalar = f64, Input = SVector<f64, D>> + Differentiable,
{
    let gp = check_kernel(kernel, keys, case);
    let slopes = points::<D>(&case["queries"])
        .into_iter()
        .flat_map(|x| gp.slopes(x).unwrap().mean.data.0[0]);
    expect(&slopes.collect::<Vec<_>>(), case, "mean_gradient");
}

#[test]
fn kernel_view() {
    use kernel::*;
    let each = ["variance", "lengthscale_0", "lengthscale_1", "lengthscale_2"];
    let (line, periodic) = (SquaredExponential::<_, 1>::new(1.0), Periodic::<_, 1>::new(1.0));
    let cases = cases(include_str!("../reference/kernel_view.json"));
    assert_eq!(cases.len(), 9);
    for case in &cases {
        match case["name"].as_str().unwrap() {
            "sine" => check_smooth(line.with_variance(1.0), &["variance", "lengthscale"], case),
            "squared_exponential" => check_smooth(
                SquaredExponential::per_input([1.0; 3]).with_variance(1.0),
                &each,
                case,
            ),
            "matern12" => {
                check_kernel(Matern12::per_input([1.0; 3]).with_variance(1.0), &each, case);
            }
            "matern32" => {
                check_smooth(Matern32::per_input([1.0; 3]).with_variance(1.0), &each, case)
            }
            "matern52" => {
                check_smooth(Matern52::per_input([1.0; 3]).with_variance(1.0), &each, case)
            }
            "rational_quadratic" => {
                let kernel = RationalQuadratic::<_, 3>::new(1.0).with_variance(1.0);
                check_smooth(kernel, &["variance", "lengthscale", "alpha"], case);
            }
            "periodic" => check_smooth(
                periodic.with_variance(1.0),
                &["variance", "lengthscale", "period"],
                case,
            ),
            "polynomial2" => check_smooth(
                Polynomial::<_, 3, 2>::new(1.0).with_variance(1.0),
                &["variance", "offset"],
                case,
            ),
            "composite" => {
                let kernel =
                    (line * periodic).with_variance(1.0) + Matern32::new(1.0).with_variance(1.0);
                let keys = [
                    "variance",
                    "decay_lengthscale",
                    "periodic_lengthscale",
                    "period",
                    "matern_variance",
                    "matern_lengthscale",
                ];
                check_smooth(kernel, &keys, case);
            }
            other => panic!("no kernel for the case {other}"),
        }
    }
}

#[test]
fn weight_view_and_its_kernel() {
    let cases = cases(include_str!("../reference/weight_space.json"));
    assert_eq!(cases.len(), 2);
    for case in &cases {
        let covariance = SMatrix::from_row_slice(&numbers(&case["prior_covariance"]));
        let prior =
            WeightPrior::from_gaussian(&Gaussian::new([0.0; 3], covariance).unwrap()).unwrap();
        let map = features::Quadratic::new();
        let mut model = LinearModel::new(map, prior, noise(case));
        check_model::<1, 4>(&mut model, case);
        expect(model.weights().unwrap().mean().as_slice(), case, "weight_mean");
        expect(model.weights().unwrap().covariance().as_slice(), case, "weight_covariance");
        check_model::<1, 4>(
            &mut Gp::<_, 3>::new(kernel::FromFeatures::new(map, prior), noise(case)),
            case,
        );
    }
}

#[test]
fn gaussian() {
    let case = &cases(include_str!("../reference/gaussian.json"))[0];
    let covariance = SMatrix::from_row_slice(&numbers(&case["covariance"]));
    let joint = Gaussian::new(points::<4>(&case["mean"])[0], covariance).unwrap();
    let conditional =
        joint.conditional([0, 1], [2, 3], points::<2>(&case["observed_b"])[0]).unwrap();
    expect(conditional.mean().as_slice(), case, "a_given_b_mean");
    expect(conditional.covariance().as_slice(), case, "a_given_b_covariance");

    let independent = joint.block::<0, 2>().sum_with_independent(&joint.block::<2, 2>()).unwrap();
    let dependent = joint.sum_of_components([0, 1], [2, 3]).unwrap();
    expect(independent.mean().as_slice(), case, "sum_mean");
    expect(dependent.mean().as_slice(), case, "sum_mean");
    expect(independent.covariance().as_slice(), case, "independent_sum_covariance");
    expect(dependent.covariance().as_slice(), case, "joint_sum_covariance");
    let density = joint.log_density(points::<4>(&case["point"])[0]).unwrap();
    assert_close(density, numbers(&case["log_density"])[0], TOLERANCE);
}
