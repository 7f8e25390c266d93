use super::formula::NAMES;
use super::{Expression, Formula, Point, Role, padded};
use crate::limits::{MAX_DEPTH, MAX_KERNELS};
use picogp::Kernel;
use picogp::kernel::Hyperparameters;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each kernel with its parameters at 1, between the inputs 0.3 and 0.8, from the textbook.
fn textbook_value(name: &str) -> f64 {
    let (r, [root_3, root_5]) = (0.5_f64, [3.0_f64.sqrt(), 5.0_f64.sqrt()]);
    match name {
        "se" => libm::exp(-r * r / 2.0),
        "matern12" => libm::exp(-r),
        "matern32" => (1.0 + root_3 * r) * libm::exp(-root_3 * r),
        "matern52" => (1.0 + root_5 * r + 5.0 * r * r / 3.0) * libm::exp(-root_5 * r),
        "rq" => 1.0 / (1.0 + r * r / 2.0),
        "periodic" => libm::exp(-2.0 * libm::sin(std::f64::consts::PI * r).powi(2)),
        "linear" => 1.0 + 0.3 * 0.8,
        "constant" => 1.0,
        _ => panic!("no formula for {name}"),
    }
}

/// An expression in full parentheses, and its value.
fn expressions() -> impl Strategy<Value = (String, f64)> {
    let leaf = (0..NAMES.len(), any::<bool>()).prop_map(|(index, is_shouted)| {
        let name = NAMES[index].0;
        (if is_shouted { name.to_uppercase() } else { name.into() }, textbook_value(name))
    });
    leaf.prop_recursive(3, MAX_KERNELS as u32, 2, |inner| {
        (inner.clone(), inner, any::<bool>(), " {0,2}").prop_map(|((a, x), (b, y), is_sum, gap)| {
            let (operator, value) = if is_sum { ('+', x + y) } else { ('*', x * y) };
            (format!("({a}{gap}{operator}{gap}{b}){gap}"), value)
        })
    })
}

fn value_of(text: &str) -> f64 {
    Expression::<f64>::new(&text.parse().unwrap(), 1).eval(&padded(&[0.3]), &padded(&[0.8]))
}

fn error_of(text: &str) -> String {
    text.parse::<Formula>().unwrap_err().to_string()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_expression_means_what_it_says_and_prints_the_same((text, expected) in expressions()) {
        let formula: Formula = text.parse().unwrap();
        prop_assert!((value_of(&text) / expected - 1.0).abs() < 1e-12);
        prop_assert_eq!(formula.to_string().parse::<Formula>().unwrap(), formula);
    }

    #[test]
    fn any_text_parses_or_is_refused_with_a_place(text in "(se|rq|periodic|[()+* ]|1|\\PC){0,7}") {
        match text.parse::<Formula>() {
            Ok(formula) => prop_assert_eq!(formula.to_string().parse::<Formula>().unwrap(), formula),
            Err(error) => prop_assert!(error.to_string().contains("at character")),
        }
    }

    #[test]
    fn slots_match_the_parameters((text, _) in expressions(), inputs in 1..=16_usize) {
        let formula: Formula = text.parse().unwrap();
        let expected = formula.slots(inputs).into_iter().map(|slot| match slot.role {
            Role::Variance => "variance",
            Role::Lengthscale(_) | Role::Smoothness => "lengthscale",
            Role::Alpha => "alpha",
            Role::Period(_) => "period",
            Role::Offset => "offset",
        });
        prop_assert!(Expression::<f64>::new(&formula, inputs).parameters().map(|p| p.name).eq(expected));
    }

    #[test]
    fn gradients_match_finite_differences((text, _) in expressions(), inputs in 1..=3_usize) {
        let kernel = Expression::<f64>::new(&text.parse().unwrap(), inputs);
        let values: Vec<_> = (0..kernel.parameter_count()).map(|i| 0.7 + 0.03 * i as f64).collect();
        let [a, b]: [Point; 2] = [[0.1, 0.5, -0.3], [0.4, 0.2, 0.3]].map(|x| padded(&x[..inputs]));
        let mut gradient = vec![0.0; values.len()];
        kernel.with_values(&values).unwrap().add_gradient(&a, &b, 1.0, &mut gradient);
        for (index, slope) in gradient.into_iter().enumerate() {
            let [up, down] = [1e-5_f64, -1e-5].map(|step| {
                let mut nudged = values.clone();
                nudged[index] *= libm::exp(step);
                kernel.with_values(&nudged).unwrap().eval(&a, &b)
            });
            prop_assert!(((up - down) / 2e-5 - slope).abs() < 1e-6 * (1.0 + slope.abs()));
        }
    }
}

#[test]
fn a_product_binds_tighter_than_a_sum() {
    let [se, periodic, rq] = ["se", "periodic", "rq"].map(textbook_value);
    assert!((value_of("se*periodic + rq") - (se * periodic + rq)).abs() < 1e-12);
    assert!((value_of("se + periodic*rq") - (se + periodic * rq)).abs() < 1e-12);
}

#[test]
fn mistakes_are_located() {
    assert!(error_of("se + matern").contains("matern52, rq"));
    assert!(error_of("se + matern").ends_with("at character 6, but found \"matern\""));
    assert!(error_of("(se + rq").starts_with("expected a closing parenthesis"));
    assert!(error_of("se rq").starts_with("expected + or *"));
    assert!(error_of("periodic(-1)").starts_with("expected a positive period"));
}

#[test]
fn the_limits_are_exact() {
    let nested = |depth| format!("{}se{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value_of(&nested(MAX_DEPTH)), value_of("se"));
    assert!(error_of(&nested(MAX_DEPTH + 1)).contains("limit"));
    assert!(error_of(&nested(1_000_000)).contains("limit"));
    assert_eq!(value_of(&["constant"; MAX_KERNELS].join("+")), MAX_KERNELS as f64);
    assert!(error_of(&["se"; MAX_KERNELS + 1].join("*")).contains("limit"));
}
