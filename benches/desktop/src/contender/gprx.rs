use gprx::kernel::{KernelSpec, RbfKernel};
use gprx::{
    FittedGpr, Fixed, GaussianLikelihood, Gpr, KernelExp, PredictOptions, Prediction, VarianceKind,
};

use super::Contender;
use crate::workload::{INPUTS, Input, LENGTHSCALE, NOISE_VARIANCE, Workload};

pub struct Gprx<'a> {
    xs: Vec<f64>,
    ys: &'a [f64],
    trainer: Gpr<Fixed>,
    model: FittedGpr<Fixed>,
    prediction: Prediction,
}

impl<'a> Gprx<'a> {
    /// Both kinds of `exp`, with and without the caches that serve an optimiser.
    pub fn configurations(workload: &'a Workload) -> impl Iterator<Item = Self> {
        [KernelExp::Accurate, KernelExp::FastApprox]
            .into_iter()
            .flat_map(|exp| {
                let kernel = KernelSpec::from(RbfKernel::new(LENGTHSCALE).unwrap());
                let noise = GaussianLikelihood::new(NOISE_VARIANCE).unwrap();
                let trainer = Gpr::new(kernel, noise).with_optimizer(Fixed).with_math(exp);
                [trainer.clone().with_prefer_speed(), trainer.with_prefer_memory()]
            })
            .map(|trainer| Self::new(workload, trainer))
    }

    fn new(workload: &'a Workload, trainer: Gpr<Fixed>) -> Self {
        let (xs, ys) = (workload.column_major(), &workload.ys);
        Self {
            model: factor(&trainer, &xs, ys),
            prediction: Prediction::default(),
            trainer,
            xs,
            ys,
        }
    }
}

fn factor(trainer: &Gpr<Fixed>, xs: &[f64], ys: &[f64]) -> FittedGpr<Fixed> {
    let fitted = trainer.clone().factor(xs, ys.len(), INPUTS, ys);
    fitted.map_err(|(_, error)| error).unwrap()
}

impl Contender for Gprx<'_> {
    fn library(&self) -> &'static str {
        "gprx"
    }

    /// `refit` would not be a fit: it cannot take new points.
    fn fit(&mut self) {
        self.model = factor(&self.trainer, &self.xs, self.ys);
    }

    fn predict(&mut self, x: &Input) -> (f64, f64) {
        let options = PredictOptions { variance_kind: VarianceKind::Latent };
        self.model.predict_with_into(x, 1, INPUTS, options, &mut self.prediction).unwrap();
        (self.prediction.mean[0], self.prediction.variance[0])
    }
}
