//! Tests of `PanelFactor` and `RowFactor` against nalgebra, at every size around a panel's edge and with
//! none, one and many right-hand sides.

use super::{
    Equation, Fall, PANEL_ROWS, Padded, PanelFactor, RowFactor, RowSystem, rows, rows_mut,
};
use crate::error::Error;
use nalgebra::{DMatrix, DVector};
use std::vec::Vec;

/// Three panels and one row, so that the last panel is full of padding.
const N: usize = 3 * PANEL_ROWS + 1;
/// More right-hand sides than any loop is unrolled for.
const MANY: usize = 5;

type Factor = PanelFactor<f64, N>;
type Sides<const R: usize> = Padded<[f64; R], N>;

/// Numbers without a pattern, the same on every run.
fn scattered(rows: usize, columns: usize) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, |i, j| libm::sin((1 + 7 * i * i + 13 * j + 3 * i * j) as f64))
}

fn covariance(size: usize) -> DMatrix<f64> {
    let root = scattered(size, N + 1);
    &root * root.transpose() + DMatrix::identity(size, size)
}

fn factor_of(matrix: &DMatrix<f64>) -> Factor {
    let mut factor = Factor::EMPTY;
    for row in 0..matrix.nrows() {
        factor.push_row_of(|column| matrix[(row, column)], |pivot| Ok(1.0 / pivot)).unwrap();
    }
    factor
}

fn sides_of<const R: usize>(matrix: &DMatrix<f64>) -> Sides<R> {
    let mut sides = Padded::filled([0.0; R]);
    for row in 0..matrix.nrows() {
        sides[row] = core::array::from_fn(|side| matrix[(row, side)]);
    }
    sides
}

fn matrix_of<const R: usize>(sides: &[[f64; R]], rows: usize) -> DMatrix<f64> {
    DMatrix::from_fn(rows, R, |row, side| sides[row][side])
}

/// Returns A⁻¹B.
fn solved(a: &DMatrix<f64>, b: &DMatrix<f64>) -> DMatrix<f64> {
    a.clone().cholesky().unwrap().solve(b)
}

/// Returns D⁻¹L⁻¹B, the form in which the factor's updates carry their right-hand sides.
fn carried<const R: usize>(factor: &Factor, b: &DMatrix<f64>) -> Sides<R> {
    let mut sides = sides_of(b);
    factor.forward(&mut sides);
    factor.scale(&mut sides);
    sides
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(expected) {
        assert!((actual - expected).abs() < 1e-11, "{actual} is not {expected}");
    }
}

#[track_caller]
fn assert_is_factor_of(factor: &Factor, matrix: &DMatrix<f64>) {
    let root = matrix.clone().cholesky().unwrap().unpack();
    let entry = |(i, j)| if i == j { 1.0 / root[(i, i)] } else { root[(i, j)] } / root[(j, j)];
    let expected: Vec<_> = super::packed_positions(matrix.nrows()).map(entry).collect();
    assert_close(&factor.entries().collect::<Vec<_>>(), &expected);
}

#[test]
fn growing_by_rows_gives_the_cholesky_factor() {
    for size in 0..=N {
        let (matrix, mut copy) = (covariance(size), factor_of(&covariance(N)));
        copy.copy_from(&factor_of(&matrix));
        assert_is_factor_of(&copy, &matrix);
        copy.set_entries(size, factor_of(&(&matrix * 2.0)).entries());
        assert_is_factor_of(&copy, &(matrix * 2.0));
    }
    assert_eq!(factor_of(&covariance(N)).push_row_of(|_| 1.0, Ok), Err(Error::Full));
}

fn solves<const R: usize>() {
    for size in 0..=N {
        let (matrix, b) = (covariance(size), scattered(size, R));
        let (factor, mut sides) = (factor_of(&matrix), sides_of::<R>(&b));
        let forms = factor.forward(&mut sides);
        factor.scale(&mut sides);
        factor.backward(&mut sides);
        let expected = solved(&matrix, &b);
        assert_close(matrix_of(&sides, size).as_slice(), expected.as_slice());
        assert_close(&forms, (b.transpose() * expected).diagonal().as_slice());
    }
}

#[test]
fn solving_carries_any_number_of_right_hand_sides() {
    solves::<0>();
    solves::<1>();
    solves::<MANY>();
}

#[test]
fn columns_of_the_inverse_are_found() {
    for size in 1..=N {
        let matrix = covariance(size);
        let (factor, inverse) = (factor_of(&matrix), matrix.try_inverse().unwrap());
        for index in 0..size {
            assert_close(&factor.inverse_column(index)[..size], inverse.column(index).as_slice());
            assert_close(&[factor.inverse_diagonal(index)], &[inverse[(index, index)]]);
        }
    }
}

fn grows_by_panels<const R: usize>() {
    let (mut factor, mut sides) = (Factor::EMPTY, Padded::filled([0.0; R]));
    for old in (0..=N - PANEL_ROWS).step_by(PANEL_ROWS) {
        let (matrix, b) = (covariance(old + PANEL_ROWS), scattered(old + PANEL_ROWS, R));
        let fill = |columns: &mut [[f64; PANEL_ROWS]]| {
            for (k, column) in columns.iter_mut().enumerate() {
                *column = core::array::from_fn(|r| matrix[(old + r, k)]);
            }
        };
        let finish = |r: usize, diagonal: f64, explained: f64, predicted: [f64; R]| {
            let pivot = diagonal - explained;
            Ok((1.0 / pivot, core::array::from_fn(|v| (b[(old + r, v)] - predicted[v]) / pivot)))
        };
        factor.push_panel(fill, |r, k| matrix[(old + r, old + k)], &mut sides, finish).unwrap();
        assert_eq!(factor, factor_of(&matrix), "the bits are those of growing by rows");
        let mut solution = sides;
        factor.backward(&mut solution);
        assert_close(matrix_of(&solution, factor.len()).as_slice(), solved(&matrix, &b).as_slice());
    }
}

#[test]
fn growing_by_panels_carries_any_number_of_right_hand_sides() {
    grows_by_panels::<0>();
    grows_by_panels::<1>();
    grows_by_panels::<MANY>();
}

fn shrinks<const R: usize>() {
    for (size, index) in (1..=N).flat_map(|size| (0..size).map(move |index| (size, index))) {
        let (matrix, b) = (covariance(size), scattered(size, R));
        let a = scattered(size + 1, 1).remove_row(0);
        let mut factor = factor_of(&matrix);
        let mut row = Padded::new(carried::<1>(&factor, &a).head().map(|[entry]| entry), 0.0);
        let mut sides = carried::<R>(&factor, &b);
        let Fall { weight, of_a, of_b } = factor.remove(index, &mut row, &mut sides);
        factor.truncate(size - 1);

        let smaller = matrix.clone().remove_row(index).remove_column(index);
        let [small_a, small_b] = [&a, &b].map(|sides| sides.clone().remove_row(index));
        assert_is_factor_of(&factor, &smaller);
        factor.backward(&mut row);
        factor.backward(&mut sides);
        assert_close(&row[..size - 1], solved(&smaller, &small_a).as_slice());
        assert_close(matrix_of(&sides, size - 1).as_slice(), solved(&smaller, &small_b).as_slice());
        let fall_of = |large, small| {
            a.transpose() * solved(&matrix, large) - small_a.transpose() * solved(&smaller, small)
        };
        assert_close(&[of_a * weight * of_a], fall_of(&a, &small_a).as_slice());
        assert_close(&of_b.map(|of_b| of_a * weight * of_b), fall_of(&b, &small_b).as_slice());
    }
}

#[test]
fn shrinking_at_any_row_carries_any_number_of_right_hand_sides() {
    shrinks::<0>();
    shrinks::<1>();
    shrinks::<MANY>();
}

/// Checks least squares with unit noise and a unit prior, on `size` of the factor's weights.
fn rotates<const R: usize>(size: usize) {
    let (features, targets) = (scattered(N + 3, size), scattered(N + 4, R).remove_row(0));
    let (mut factor, mut factor_carries) = (RowFactor::<f64, N>::ZERO, RowFactor::ZERO);
    let (mut sides, mut side_carries) = ([[0.0; R]; N], [[0.0; R]; N]);
    rows_mut(&mut factor).for_each(|(_, variance)| *variance = 1.0);
    for (x, y) in features.row_iter().zip(targets.row_iter()) {
        let mut equation = Equation { values: core::array::from_fn(|v| y[v]), variance: 1.0 };
        RowSystem { factor: &mut factor, sides: &mut sides }.rotate_in::<true, false>(
            &mut RowSystem { factor: &mut factor_carries, sides: &mut side_carries },
            x.clone_owned().as_mut_slice(),
            &mut equation,
        );
    }
    assert!(rows(&factor).skip(size).all(|(_, &variance)| variance == 1.0));

    let precision = features.transpose() * &features + DMatrix::identity(size, size);
    let weights = solved(&precision, &(features.transpose() * targets));
    let query = DVector::from_fn(size, |i, _| 0.5 - i as f64 / 4.0);
    let nothing = Equation { values: [0.0; R], variance: 0.0 };
    let answer = factor.project::<_, true>(&sides, query.clone().as_mut_slice(), nothing);
    assert_close(&answer.values, (query.transpose() * &weights).as_slice());
    assert_close(&[answer.variance], &[query.dot(&precision.cholesky().unwrap().solve(&query))]);
    factor.solve(&mut sides[..size]);
    assert_close(matrix_of(&sides, size).as_slice(), weights.as_slice());
}

#[test]
fn rotations_carry_any_number_of_right_hand_sides() {
    for size in 1..=N {
        rotates::<0>(size);
        rotates::<1>(size);
        rotates::<MANY>(size);
    }
}
