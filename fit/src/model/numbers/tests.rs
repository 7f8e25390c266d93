use super::*;
use picogp::features::Monomials;
use picogp::prelude::*;

const READINGS: [([f32; 2], f32); 7] = [
    ([-0.9, 0.3], 1.0),
    ([-0.5, -0.8], 0.2),
    ([-0.1, 0.9], -0.4),
    ([0.2, 0.1], 0.0),
    ([0.4, -0.4], 0.7),
    ([0.7, 0.6], -1.1),
    ([0.95, -0.2], 0.3),
];
const NOISE: Noise<f32> = Noise::std_dev(0.05);

fn wide(numbers: impl Iterator<Item = f32>) -> Vec<f64> {
    numbers.map(f64::from).collect()
}

fn assert_same_bits(
    features: Features,
    [weights, kernel_factor, weight_factor]: [Vec<f64>; 3],
    model: &impl Predict<Scalar = f32, Input = SVector<f32, 2>>,
) {
    let noise_variance = NOISE.to_variance().into();
    let curve = Numbers { features, weights, kernel_factor, weight_factor, noise_variance }
        .curve::<f32>()
        .unwrap();
    for x in [[0.0, 0.0], [0.33, -0.71], [-1.4, 0.52]] {
        assert_eq!(curve(&x.map(f64::from)), widened(model.predict(x)));
    }
}

#[test]
fn every_form_has_the_bits_of_the_library() {
    let formula = "matern52".parse().unwrap();
    let stored = StoredKernel::new(&formula, &crate::kernel::Expression::new(&formula, 2));
    let kernel = picogp::kernel::Matern52::per_input([1.0_f32; 2]).with_variance(1.0);
    let at = |count: usize| Features::Kernel {
        kernel: stored.clone(),
        points: READINGS[..count].iter().map(|(x, _)| wide(x.iter().copied())).collect(),
    };

    let mut exact = Gp::<_, 7>::new(kernel, NOISE);
    exact.observe_all(READINGS).unwrap();
    let frozen = exact.freeze();
    let (weights, factor) = frozen.v1_numbers();
    assert_same_bits(at(7), [wide(weights), wide(factor), Vec::new()], &exact);

    let mut sparse = SparseGp::<_, 5>::new(kernel, NOISE);
    sparse.place_at(READINGS[..5].iter().map(|(x, _)| x)).unwrap();
    sparse.observe_all(READINGS).unwrap();
    let frozen = sparse.freeze();
    let (kernel_factor, targets, factor) = frozen.v1_numbers();
    assert_same_bits(at(5), [wide(targets), wide(kernel_factor), wide(factor)], &sparse);

    let mut linear =
        LinearModel::new(Monomials::<f32, 2, 4, 15>::new(), WeightPrior::variance(1.0), NOISE);
    linear.observe_all(READINGS).unwrap();
    let frozen = linear.freeze();
    let (targets, factor) = frozen.v1_numbers();
    let quartic = Features::Basis(Basis::monomials(2, 4).unwrap().into());
    assert_same_bits(quartic, [wide(targets), Vec::new(), wide(factor)], &linear);
}
