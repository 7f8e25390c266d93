//! A Gaussian process on nalgebra's fixed-size Cholesky factor, which slides in O(N²).

use mcu_bench::{Gp, Prediction, workload::Settings};
use nalgebra::{Cholesky, Const, DimAdd, DimSub, SMatrix, SVector, U1};

#[derive(Clone, Copy)]
struct Kernel {
    variance: f32,
    /// −1 / (2ℓ²)
    rate: f32,
}

impl Kernel {
    #[inline(always)]
    fn eval<const D: usize>(self, a: &[f32; D], b: &[f32; D]) -> f32 {
        let difference = SVector::from(*a) - SVector::from(*b);
        self.variance * libm::expf(self.rate * difference.norm_squared())
    }
}

pub struct Model<const N: usize, const D: usize> {
    kernel: Kernel,
    noise: f32,
    xs: [[f32; D]; N],
    ys: SVector<f32, N>,
    factor: Cholesky<f32, Const<N>>,
    /// (K + σ²I)⁻¹ y
    alpha: SVector<f32, N>,
}

impl<const N: usize, const D: usize> Model<N, D> {
    pub fn new(settings: Settings) -> Self {
        Self {
            kernel: Kernel {
                variance: settings.kernel_variance,
                rate: -0.5 / (settings.lengthscale * settings.lengthscale),
            },
            noise: settings.noise_variance,
            xs: [[0.0; D]; N],
            ys: SVector::zeros(),
            factor: Cholesky::pack_dirty(SMatrix::zeros()),
            alpha: SVector::zeros(),
        }
    }

    #[inline(always)]
    fn covariances(&self, x: &[f32; D], out: &mut SVector<f32, N>) {
        let kernel = self.kernel;
        for (k, xi) in out.as_mut_slice().iter_mut().zip(&self.xs) {
            *k = kernel.eval(xi, x);
        }
    }
}

// `M` is N − 1, the size of the factor in the middle of a slide.
impl<const N: usize, const M: usize, const D: usize> Gp<N, D> for Model<N, D>
where
    Const<N>: DimSub<U1, Output = Const<M>>,
    Const<M>: DimAdd<U1, Output = Const<N>>,
{
    #[inline(never)]
    fn fit(&mut self, xs: &[[f32; D]; N], ys: &[f32; N]) -> bool {
        self.xs = *xs;
        self.ys = SVector::from(*ys);
        // The factorisation reads only the lower triangle.
        let kernel = self.kernel;
        let mut gram = SMatrix::<f32, N, N>::zeros();
        for (j, (column, x)) in gram.data.0.iter_mut().zip(xs).enumerate() {
            column[j] = kernel.variance + self.noise;
            for (k, xi) in column[j + 1..].iter_mut().zip(&xs[j + 1..]) {
                *k = kernel.eval(xi, x);
            }
        }
        let Some(factor) = Cholesky::new(gram) else {
            return false;
        };
        self.factor = factor;
        self.alpha = self.factor.solve(&self.ys);
        true
    }

    #[inline(never)]
    fn mean(&self, x: &[f32; D]) -> f32 {
        let kernel = self.kernel;
        let terms = self.xs.iter().zip(self.alpha.as_slice());
        terms.map(|(xi, alpha)| alpha * kernel.eval(xi, x)).sum()
    }

    #[inline(never)]
    fn predict(&self, x: &[f32; D]) -> Prediction {
        let mut k = SVector::zeros();
        self.covariances(x, &mut k);
        let mean = k.dot(&self.alpha);
        let lower = self.factor.l_dirty();
        lower.solve_lower_triangular_unchecked_mut(&mut k);
        Prediction { mean, variance: self.kernel.variance - k.norm_squared() }
    }

    #[inline(never)]
    fn slide(&mut self, x: &[f32; D], y: f32) -> bool {
        self.xs.copy_within(1.., 0);
        self.xs[N - 1] = *x;
        self.ys.as_mut_slice().copy_within(1.., 0);
        self.ys[N - 1] = y;
        let mut column = SVector::zeros();
        self.covariances(x, &mut column);
        column[N - 1] += self.noise;
        slide_factor(&mut self.factor, &column);
        self.alpha = self.factor.solve(&self.ys);
        // `insert_column` has no error: a failure leaves NaN on the diagonal.
        self.factor.l_dirty()[(N - 1, N - 1)] > 0.0
    }
}

/// Stands alone so that nalgebra's two routines have one caller for each `N` and are inlined, as
/// in a firmware with one model. Otherwise they return whole matrices through the stack.
#[inline(never)]
fn slide_factor<const N: usize, const M: usize>(
    factor: &mut Cholesky<f32, Const<N>>,
    column: &SVector<f32, N>,
) where
    Const<N>: DimSub<U1, Output = Const<M>>,
    Const<M>: DimAdd<U1, Output = Const<N>>,
{
    *factor = factor.remove_column(0).insert_column(M, *column);
}
