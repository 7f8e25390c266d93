//! The sparse model goes through the function's values at its old points.

use super::*;
use picogp::Error;

type Prior<T> = kernel::WithMean<Smooth<T>>;

fn prior<T: Real>(lengthscale: f64, variance: f64, mean: f64) -> Prior<T> {
    kernel::SquaredExponential::new(real(lengthscale))
        .with_variance(real(variance))
        .with_mean(real(mean))
}

fn grid<P, T: Real, const M: usize>(
    process: P,
    noise: f64,
    points: usize,
    end: f64,
) -> SparseGp<P, M>
where
    P: kernel::Process<Scalar = T, Input = SVector<T, 1>>,
{
    let mut model = SparseGp::new(process, Noise::std_dev(real(noise)));
    model.place_on_grid([T::ZERO..=real(end)], [points]).unwrap();
    model
}

fn old<T: Real>() -> SparseGp<Prior<T>, 14> {
    grid(prior(3.0, 1.0, 0.0), 0.1, 12, 16.0)
}

fn check<T: Real>() {
    let (same, readings) = (prior::<T>(3.0, 1.0, 0.0), wave::<T>(300));
    let to = |new: SparseGp<Prior<T>, 24>, end| against_fresh_fit(old(), new, &readings, end);
    assert_outcome(to(grid(same, 0.3, 12, 16.0), 16.0), [12, 0, 0], 1e-3);
    assert_outcome(to(grid(same, 0.1, 20, 16.0), 16.0), [0, 12, 0], 0.05);
    assert_outcome(to(grid(same, 0.1, 8, 16.0), 16.0), [0, 12, 0], 0.1);
    assert_outcome(to(grid(prior(3.0, 1.0, 5.0), 0.1, 12, 16.0), 16.0), [0, 12, 0], 0.1);
    assert_outcome(to(grid(prior(4.5, 4.0, 1.0), 0.2, 12, 16.0), 16.0), [0, 12, 0], 0.05);
    assert_outcome(to(grid(prior(2.0, 0.5, 0.0), 0.1, 18, 16.0), 16.0), [0, 12, 0], 0.1);
    assert_outcome(to(grid(same, 0.1, 20, 28.0), 16.0), [0, 12, 0], 0.05);
    assert_outcome(to(grid(same, 0.1, 7, 8.0), 7.0), [0, 9, 3], 0.05);
    let rough = grid::<_, T, 24>(rough::<T, 1>(6.0), 0.1, 24, 16.0);
    // The old points tell a rough kernel nothing of what lies between them, so it is less sure there.
    assert_outcome(against_fresh_fit(old(), rough.clone(), &readings, 16.0), [0, 12, 0], 0.7);
    assert_outcome(against_fresh_fit(rough, old(), &readings, 16.0), [0, 24, 0], 0.1);
}

#[test]
fn other_points_and_hyperparameters_come_close_to_a_fresh_fit() {
    check::<f64>();
    check::<f32>();
}

#[test]
fn a_model_without_points_takes_the_old_ones_as_far_as_they_fit() {
    let mut old = old::<f32>();
    old.observe_all(wave::<f32>(100)).unwrap();
    let (bytes, noise) = (bytes_of(old.record()), Noise::std_dev(0.1));
    let mut larger = SparseGp::<_, 30>::new(*old.process(), noise);
    let migration = larger.migrate(&bytes).unwrap();
    assert!(migration.is_exact());
    assert_eq!(larger.inducing_points(), old.inducing_points());
    assert_outcome((counts(migration), largest_errors(&larger, &old, 16.0)), [12, 0, 0], 1e-3);

    let mut smaller = SparseGp::<_, 9>::new(*old.process(), noise);
    let migration = smaller.migrate(&bytes).unwrap();
    assert_outcome((counts(migration), largest_errors(&smaller, &old, 16.0)), [0, 12, 0], 0.2);

    let mut unfit = SparseGp::<_, 9>::new(prior(3.0, 1.0, 1e30), noise);
    assert_refused(&mut unfit, Error::Overflow, |model| model.migrate(&bytes));
}

#[test]
fn a_mean_function_may_change_where_the_record_knows_the_old_one() {
    let sloping =
        |slope: f64| kernel::SquaredExponential::new(3.0).with_mean_of(move |[x]| slope * x);
    let [old, mut new] = [0.1, -0.2].map(|slope| grid::<_, f64, 14>(sloping(slope), 0.1, 14, 16.0));
    assert_outcome(against_fresh_fit(old.clone(), new.clone(), &wave(100), 16.0), [0, 14, 0], 0.05);
    assert_refused(&mut new, Error::NotInRecord, |model| model.migrate(&as_version_1(&old)));
}

#[test]
fn version_1_moves_to_other_points_and_another_mean() {
    let mut old = old::<f64>();
    let mut new = grid::<_, f64, 20>(prior(3.5, 2.0, -2.0), 0.1, 16, 16.0);
    let mut fresh = new.clone();
    old.observe_all(wave::<f64>(100)).unwrap();
    fresh.observe_all(wave::<f64>(100)).unwrap();
    let migration = new.migrate(&as_version_1(&old)).unwrap();
    assert_outcome((counts(migration), largest_errors(&new, &fresh, 16.0)), [0, 12, 0], 0.05);

    // The golden file's points are a lengthscale apart, so a fresh fit would count its readings for less.
    let (bytes, mut restored) = (golden::<f32>(1, "sparse"), stock::sparse::<f32>());
    let mut finer = grid::<_, f32, 9>(stock::process(), 0.25, 9, 16.0);
    restored.restore(&bytes).unwrap();
    let migration = finer.migrate(&bytes).unwrap();
    assert_outcome((counts(migration), largest_errors(&finer, &restored, 16.0)), [0, 5, 0], 0.1);
}

#[test]
fn several_outputs_go_as_each_does_alone() {
    let wide = |process, points| {
        let mut model = SparseGp::<_, 14>::with_outputs::<2>(process, Noise::std_dev(0.1));
        model.place_on_grid([0.0..=16.0], [points]).unwrap();
        model
    };
    let other = prior::<f64>(4.5, 4.0, 1.0);
    let readings = Vec::from_iter(wave::<f64>(60).into_iter().map(|(x, y)| (x, [y, 2.0 - y * y])));
    let (mut both, mut moved) = (wide(prior(3.0, 1.0, 0.0), 12), wide(other, 9));
    both.observe_all(&readings).unwrap();
    moved.migrate(&bytes_of(both.record())).unwrap();
    for output in 0..2 {
        let (mut alone, mut expected) = (old::<f64>(), grid::<_, _, 14>(other, 0.1, 9, 16.0));
        alone.observe_all(readings.iter().map(|&(x, y)| (x, y[output]))).unwrap();
        expected.migrate(&bytes_of(alone.record())).unwrap();
        assert_agree(moved.predict(5.5)[output], expected.predict(5.5), 1e-9);
    }
}
