//! The few matrix operations that a fit needs, each of which fails rather than hangs or panics.

use crate::error::{Error, Result};
use nalgebra::{DMatrix, DVector, Dyn, SVD};

/// A decomposition takes a few iterations for each row, so this is never reached by one that converges.
const MOST_ITERATIONS: usize = 20_000;
/// A least-squares fit ignores a direction whose singular value is below this share of the largest.
const SINGULAR: f64 = 1e-12;

/// Builds a matrix from its rows, which must be equally long.
pub fn matrix_of(rows: impl Iterator<Item = Vec<f64>>) -> DMatrix<f64> {
    let rows = Vec::from_iter(rows);
    DMatrix::from_fn(rows.len(), rows.first().map_or(0, Vec::len), |row, column| rows[row][column])
}

/// Joins the blocks into one matrix, from left to right.
pub fn side_by_side(blocks: &[&DMatrix<f64>]) -> DMatrix<f64> {
    let entries = blocks.iter().flat_map(|block| block.iter().copied());
    DMatrix::from_iterator(
        blocks[0].nrows(),
        blocks.iter().map(|block| block.ncols()).sum(),
        entries,
    )
}

pub fn column_of(vector: &DVector<f64>) -> DMatrix<f64> {
    DMatrix::from_column_slice(vector.len(), 1, vector.as_slice())
}

/// Returns the singular value decomposition, with the values in falling order.
pub fn decompose(matrix: DMatrix<f64>, with_u: bool, with_v: bool) -> Result<SVD<f64, Dyn, Dyn>> {
    let is_usable = !matrix.is_empty() && matrix.iter().all(|entry| entry.is_finite());
    let svd = is_usable.then(|| matrix.try_svd(with_u, with_v, f64::EPSILON, MOST_ITERATIONS));
    svd.flatten().ok_or(Error::Undetermined)
}

/// Returns how far a matrix's rows spread along each principal axis, the widest first, and all the axes as columns.
pub fn principal_axes(matrix: DMatrix<f64>) -> Result<(DVector<f64>, DMatrix<f64>)> {
    let columns = matrix.ncols();
    let svd = decompose(matrix.qr().r().resize_vertically(columns, 0.0), false, true)?;
    Ok((svd.singular_values, svd.v_t.ok_or(Error::Undetermined)?.transpose()))
}

/// Returns the matrix that takes targets to the weights of their least-squares fit.
pub fn least_squares(design: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let svd = decompose(design, true, true)?;
    let least = SINGULAR * svd.singular_values[0];
    svd.pseudo_inverse(least).map_err(|_| Error::Undetermined)
}

/// Returns a matrix S with as few columns as possible, for which SSᵀ is the covariance.
pub fn root_of(covariance: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let svd = decompose(covariance, true, false)?;
    let values = &svd.singular_values;
    let rank = values.iter().filter(|&&value| value > f64::EPSILON * values[0]).count();
    let axes = svd.u.ok_or(Error::Undetermined)?;
    Ok(DMatrix::from_fn(axes.nrows(), rank, |row, column| {
        axes[(row, column)] * values[column].sqrt()
    }))
}
