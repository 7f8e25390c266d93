use friedrich::gaussian_process::GaussianProcess;
use friedrich::{kernel::SquaredExp, prior::ZeroPrior};
use nalgebra::{DMatrix, DVector};

use super::Contender;
use crate::workload::{INPUTS, Input, LENGTHSCALE, NOISE_VARIANCE, Workload};

type Model = GaussianProcess<SquaredExp, ZeroPrior>;

pub struct Friedrich {
    xs: DMatrix<f64>,
    ys: DVector<f64>,
    query: DMatrix<f64>,
    model: Model,
}

impl Friedrich {
    pub fn new(workload: &Workload) -> Self {
        let xs = DMatrix::from_vec(workload.xs.len(), INPUTS, workload.column_major());
        let ys = DVector::from_column_slice(&workload.ys);
        Self { model: train(&xs, &ys), query: DMatrix::zeros(1, INPUTS), xs, ys }
    }
}

/// The raw constructor skips the builder's O(N²) guess at the hyperparameters.
fn train(xs: &DMatrix<f64>, ys: &DVector<f64>) -> Model {
    let kernel = SquaredExp::new(LENGTHSCALE, 1.0);
    let noise_std_dev = NOISE_VARIANCE.sqrt();
    Model::new(ZeroPrior {}, kernel, noise_std_dev, None, xs.clone(), ys.clone())
}

impl Contender for Friedrich {
    fn library(&self) -> &'static str {
        "friedrich"
    }

    fn fit(&mut self) {
        self.model = train(&self.xs, &self.ys);
    }

    fn predict(&mut self, x: &Input) -> (f64, f64) {
        self.query.copy_from_slice(x);
        let (mean, variance) = self.model.predict_mean_variance(&self.query);
        (mean[0], variance[0])
    }
}
