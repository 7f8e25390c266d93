//! The mixture on one basis: a Gaussian over its weights that has the mixture's mean and band at the probes.

use super::probes::Probes;
use super::trend::terms;
use crate::algebra::{column_of, least_squares, matrix_of, side_by_side};
use crate::error::{Error, Result};
use crate::model::Weights;
use crate::model::basis::Basis;
use nalgebra::{DMatrix, DVector};

/// The projected mean may differ from the mixture's by these shares of the curve's deviation: within the rows, and
/// beyond them.
const MEAN_SHARES: [f64; 2] = [0.8, 1.5];
/// A difference of more scaled units than this would show in a plot.
const VISIBLE: f64 = 0.05;
/// Within the rows, a visible difference may be at most this share of the curve's deviation.
const OF_A_WIDE_BAND: f64 = 0.25;
/// However well the curve is known, the projected mean may differ by this share of the noise.
const OF_THE_NOISE: f64 = 0.06;
/// The band may be narrower than the mixture's by these factors: within the rows, and beyond them.
const NARROWER: [f64; 2] = [1.25, 1.6];
/// The band may be wider than the mixture's by these factors: within the rows, and beyond them.
const WIDER: [f64; 2] = [1.4, 6.0];
/// A band that is too narrow is made up to within these factors of the mixture's: the first by adding to the noise, and
/// the second by a tail, such as the highest power.
const MADE_UP: [f64; 2] = [1.15, 1.25];
/// A tail makes up the band only at probes where the tail has more than this share of its largest size.
const LARGE_TAIL: f64 = 0.01;
/// No rows rule out a bend that is smaller than the curve's deviation. So each tail is at least that large, up to this
/// share of the noise, and the band keeps growing far beyond the probes.
const LEAST_TAIL: f64 = 0.1;
/// The weights together get an extra doubt of the first share of the least noise, and each weight gets the second share
/// of its own deviation. No weight then follows exactly from the others, which keeps their factor within the digits of
/// `f32`.
const JITTERS: [f64; 2] = [0.05, 0.003];
/// A line needs neither jitter, so it gets only this tiny share of the least noise.
const LINE_JITTER: f64 = 1e-4;

/// Fits a basis to values at the probes.
pub struct Projector<'a> {
    probes: &'a Probes,
    basis: &'a Basis,
    /// The indices of the terms that take part.
    free: Vec<usize>,
    /// The values of the free terms at each probe.
    design: DMatrix<f64>,
    /// The matrix that takes values at the probes to the weights of the free terms.
    solution: DMatrix<f64>,
}

/// A curve at the probes.
pub struct Mean {
    /// The weights of all the basis's terms, free or not.
    pub weights: DVector<f64>,
    pub values: DVector<f64>,
}

pub struct Projection {
    pub basis: Basis,
    pub mean: DVector<f64>,
    free: Vec<usize>,
    /// A root of the covariance of the free weights.
    root: DMatrix<f64>,
    /// How far the band is from the mixture's. Up to 1 is near enough.
    pub misfit: f64,
    /// For each probe: its inputs, whether it lies within the rows, the mean, and the deviation of the noise together
    /// with any doubt that the basis cannot express.
    pub probed: Vec<(Vec<f64>, bool, f64, f64)>,
}

/// How far a curve's mean may lie from the mixture's at each probe.
pub fn tolerances(probes: &Probes) -> DVector<f64> {
    DVector::from_fn(probes.len(), |probe, _| {
        let (deviation, [inside, beyond]) = (probes.deviations[probe], MEAN_SHARES);
        let own = match probes.is_inside[probe] {
            true => (inside * deviation).min(VISIBLE.max(OF_A_WIDE_BAND * deviation)),
            false => beyond * deviation,
        };
        libm::hypot(own, OF_THE_NOISE * probes.noises[probe])
    })
}

impl<'a> Projector<'a> {
    pub fn new(probes: &'a Probes, basis: &'a Basis, free: Vec<usize>) -> Result<Self> {
        let design = matrix_of(probes.inputs.iter().map(|x| terms(basis, x))).select_columns(&free);
        let tolerances = tolerances(probes);
        let least = tolerances.min();
        let weights = tolerances.map(|tolerance| least / tolerance);
        let weighted = DMatrix::from_fn(design.nrows(), design.ncols(), |probe, term| {
            design[(probe, term)] * weights[probe]
        });
        let mut solution = least_squares(weighted)?;
        solution.column_iter_mut().zip(&weights).for_each(|(mut column, &weight)| column *= weight);
        Ok(Self { probes, basis, free, design, solution })
    }

    /// Returns how far each weight may move on its own before the curve leaves the tolerances.
    pub fn weight_tolerances(&self) -> DVector<f64> {
        let tolerances = tolerances(self.probes);
        DVector::from_iterator(
            self.free.len(),
            self.design.column_iter().map(|term| term.component_div(&tolerances).norm().recip()),
        )
    }

    /// One term's values at the probes.
    pub fn term(&self, index: usize) -> DVector<f64> {
        self.design.column(index).into()
    }

    /// Returns the nearest curve to these `values`, after `adjust` has had the chance to change its weights.
    pub fn nearest(&self, values: &DVector<f64>, adjust: impl Fn(&mut DVector<f64>)) -> Mean {
        let mut own = &self.solution * values;
        // One step of refinement brings back the last digits of readings that have no noise.
        own += &self.solution * (values - &self.design * &own);
        adjust(&mut own);
        let mut weights = DVector::zeros(self.basis.len);
        self.free.iter().zip(&own).for_each(|(&term, &weight)| weights[term] = weight);
        Mean { weights, values: &self.design * own }
    }

    /// Fits the band around a `mean`. The gap between that mean and the mixture's own counts as one more doubt.
    ///
    /// Each of the `tails` is a curve on this basis that is small within the rows and large beyond them. As much of
    /// each is added to the doubts as the band needs beyond the rows.
    pub fn around(&self, mean: &Mean, tails: &[DVector<f64>]) -> Projection {
        let (probes, len) = (self.probes, self.free.len());
        let variances = |doubts: &DMatrix<f64>| doubts.map(|it| it * it).column_sum();
        // A root with a column for each weight has the same covariance as one with a column for each doubt.
        let narrowed = |root: DMatrix<f64>| root.transpose().qr().r().transpose();
        let gap = &probes.means - &mean.values;
        let wanted =
            probes.deviations.zip_map(&gap, |deviation, gap| deviation * deviation + gap * gap);
        let mut root = narrowed(side_by_side(&[
            &(&self.solution * &probes.doubts),
            &column_of(&(&self.solution * gap)),
        ]));
        let least_tail = probes.deviations.min().min(LEAST_TAIL * probes.noises.min());
        for tail in tails {
            let expressed = variances(&(&self.design * &root));
            let lack = |probe: usize| {
                let noise = probes.noises[probe].powi(2);
                ((wanted[probe] + noise) / MADE_UP[1].powi(2) - noise - expressed[probe])
                    .max(0.0)
                    .sqrt()
                    / tail[probe].abs()
            };
            let large = LARGE_TAIL * tail.amax();
            let size = (0..probes.len())
                .filter(|&probe| !probes.is_inside[probe] && tail[probe].abs() > large)
                .map(lack)
                .fold(least_tail, f64::max);
            root = side_by_side(&[&root, &column_of(&(&self.solution * tail * size))]);
        }
        let [of_noise, of_own] = if len > 2 { JITTERS } else { [LINE_JITTER, 0.0] };
        let least = of_noise * probes.noises.min() / (len as f64).sqrt();
        let jitters = DMatrix::from_diagonal(
            &variances(&root).map(|variance| libm::hypot(least, of_own * variance.sqrt())),
        );
        let root = narrowed(side_by_side(&[&root, &jitters]));

        let expressed = variances(&(&self.design * &root));
        let (mut misfit, mut probed) = (0.0_f64, Vec::new());
        for probe in 0..probes.len() {
            let (noise, side) =
                (probes.noises[probe].powi(2), usize::from(!probes.is_inside[probe]));
            let narrowing = libm::log((wanted[probe] + noise) / (expressed[probe] + noise)) / 2.0;
            let own =
                (narrowing / libm::log(NARROWER[side])).max(-narrowing / libm::log(WIDER[side]));
            misfit = misfit.max(probes.weighed(probe, own));
            let missing =
                ((wanted[probe] + noise) / MADE_UP[0].powi(2) - expressed[probe]).max(noise);
            probed.push((
                probes.inputs[probe].clone(),
                side == 0,
                mean.values[probe],
                missing.sqrt(),
            ));
        }
        Projection {
            basis: self.basis.clone(),
            mean: mean.weights.clone(),
            free: self.free.clone(),
            root,
            misfit,
            probed,
        }
    }
}

impl Projection {
    /// Returns the weights as the library holds a Gaussian: as independent statements, each about one weight and the
    /// weights before it.
    pub fn weights(&self) -> Result<Weights> {
        let len = self.basis.len;
        let (mut from_statements, mut variances) = (DMatrix::identity(len, len), vec![0.0; len]);
        for (column, &term) in self.free.iter().enumerate() {
            let deviation = self.root[(column, column)];
            variances[term] = deviation * deviation;
            for (row, &later) in self.free.iter().enumerate().skip(column) {
                from_statements[(later, term)] = self.root[(row, column)] / deviation;
            }
        }
        let factor = from_statements
            .solve_lower_triangular(&DMatrix::identity(len, len))
            .ok_or(Error::Undetermined)?;
        let entry =
            |(row, column)| if row == column { variances[row] } else { factor[(row, column)] };
        let packed = (0..len).flat_map(|row| (0..=row).map(move |column| (row, column))).map(entry);
        Ok(Weights::unpack((&factor * &self.mean).iter().copied(), packed, len))
    }
}
