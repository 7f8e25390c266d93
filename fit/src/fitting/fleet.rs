//! Fits a fleet of units (devices of one kind) with a polynomial whose coefficients differ from unit to unit.
//!
//! Its evidence has no closed form, so the degree and the transforms are chosen by how well units that were left out
//! are predicted after a few points of their own. Of the recipes that do about equally well, the smallest wins.

use super::average::set_points;
use super::contender::margin;
use super::data::NoiseKind;
use super::family::Family;
use super::named::Named;
use super::options::{Method, Outliers, Series};
use super::recipe::{Candidate, FoldedRows, Recipe};
use super::rows::Rows;
use super::transforms::Transforms;
use super::uneven_noise;
use crate::error::Result;
use crate::model::basis::Basis;
use crate::notice::BadRow;
use crate::progress::{Meter, OnProgress, Stage};
use crate::statistics::{mean, robust_spread, root_mean_square};

/// The rows on which recipes are compared.
const SCREENING_ROWS: usize = 600;
const HIGHEST_DEGREE: usize = 6;
/// With fewer units, the error of one that is left out is mostly luck, so single rows are left out instead.
const FEW_UNITS: usize = 6;
/// A search stops after this many degrees in a row that gain nothing. An odd curve gains only at every second degree.
const MOST_IDLE_DEGREES: usize = 2;
/// A degree or a transform must lower ln(error) by this much divided by the number of rows. Akaike's criterion
/// asks for 1. On simulated sensors 1.5 did better, and 3 began to miss real bends.
const LUCK_FOR_A_DEGREE: f64 = 1.5;
/// A row is bad if the rest of its unit misses it by this many times the usual error. The second limit is
/// for `Outliers::Likely`.
const BAD: [f64; 2] = [8.0, 4.5];
/// The most rounds of the search for bad rows. Each round takes out at most the worst row of each unit.
const MOST_ROUNDS: usize = 3;

/// Fits the fleet, and also returns the rows that it found to be bad. The `rows` have lost their
/// grossest faults already.
pub fn fit<'a>(
    rows: &Rows<'a>,
    method: &Method,
    outliers: Outliers,
    on_progress: OnProgress,
) -> Result<(Named<'a>, Vec<BadRow>)> {
    let (mut rows, mut bad_rows) = (rows.clone(), Vec::new());
    for _ in (0..MOST_ROUNDS).filter(|_| outliers != Outliers::Keep) {
        let limit = BAD[usize::from(outliers == Outliers::Likely)];
        let found = worst_of_each_unit(&rows, &with_its_noise(&rows, method, on_progress)?, limit);
        if found.is_empty() {
            break;
        }
        rows.indices.retain(|&index| found.iter().all(|bad| bad.row != index));
        bad_rows.extend(found);
    }
    let means = Means::of(&rows);
    let learnt = means.as_ref().map_or(rows.clone(), |it| it.rows(&rows));
    let mut candidate = with_its_noise(&learnt, method, on_progress)?;
    if let Some(means) = &means {
        candidate.model.add_noise(means.lost_noise);
        candidate.model.rows = rows.len();
    }
    let folded = FoldedRows::without_folds(rows);
    Ok((Named { folded, candidate, has_plain_errors: means.is_none() }, bad_rows))
}

/// Rows that each hold the mean of one unit's repeats at one set point, since repeats may share most of their error.
struct Means {
    /// The inputs and then the target.
    columns: Vec<Vec<f64>>,
    units: Vec<usize>,
    /// The deviation by which a single reading scatters more than such a mean does.
    lost_noise: f64,
}

impl Means {
    fn of(rows: &Rows) -> Option<Self> {
        let (units, mut groups) = (rows.units().filter(|_| rows.noise.is_none())?, Vec::new());
        for places in units {
            let own = rows.with_indices(places.iter().map(|&place| rows.indices[place]).collect());
            let indices =
                |point: Vec<usize>| Vec::from_iter(point.iter().map(|&it| own.indices[it]));
            groups.extend(set_points(&own).into_iter().map(indices));
        }
        (3 * groups.len() <= 2 * rows.len()).then_some(())?;
        let middle = |series: &Series, group: &[usize]| {
            mean(group.iter().map(|&index| series.values[index]))
        };
        let column = |series| groups.iter().map(|group| middle(series, group)).collect();
        let columns = rows.columns().map(column).collect();
        let units =
            groups.iter().map(|group| rows.group.map_or(0, |units| units[group[0]])).collect();
        let mut means = Self { columns, units, lost_noise: 0.0 };
        // The inputs differ between repeats too, so the scatter is taken about the pooled curve.
        let pooled = FoldedRows::without_folds(Rows { group: None, ..means.rows(rows) });
        let degree = Basis::highest_degree(rows.inputs.len()).min(3);
        let recipe = Recipe::given(rows, Family::Polynomial { degree, within_levels: true });
        let pooled = recipe.fit(&pooled, &mut |_| {}).ok()?;
        let curve = pooled.model.predictor().ok()?;
        let error =
            |&index: &usize| rows.target.values[index] - curve.predict(&rows.inputs_at(index)).mean;
        let about_its_mean = |group: &Vec<usize>| {
            let middle = mean(group.iter().map(error));
            Vec::from_iter(group.iter().map(|index| error(index) - middle))
        };
        means.lost_noise = root_mean_square(groups.iter().flat_map(about_its_mean));
        Some(means)
    }

    fn rows<'a>(&'a self, like: &Rows<'a>) -> Rows<'a> {
        let rows = like.with_values(self.columns.iter().map(Vec::as_slice));
        Rows { group: Some(&self.units), indices: (0..self.units.len()).collect(), ..rows }
    }
}

/// Chooses a recipe and fits it. If its errors follow a noise law, fits it again under that law.
fn with_its_noise(rows: &Rows, method: &Method, on_progress: OnProgress) -> Result<Candidate> {
    let folded = FoldedRows::without_folds(rows.clone());
    let recipe = match *method {
        Method::Polynomial { degree } => {
            Recipe::given(rows, Family::Polynomial { degree, within_levels: false })
        }
        _ => choose(&FoldedRows::new(rows.sample(SCREENING_ROWS)), on_progress)?,
    };
    uneven_noise::refit(recipe.fit(&folded, on_progress)?, &folded, on_progress)
}

fn choose(folded: &FoldedRows, on_progress: OnProgress) -> Result<Recipe> {
    let (rows, variants) = (folded.rows.len(), Transforms::candidates(&folded.rows));
    let mut meter = Meter::start(on_progress, Stage::Choosing, variants.len());
    let most = HIGHEST_DEGREE
        .min(Basis::highest_degree(folded.rows.inputs.len()))
        .min(folded.set_points.count.max(2) - 1);
    let are_few = folded.rows.units().is_some_and(|units| units.len() < FEW_UNITS);
    let error_of = |it: Candidate| {
        it.weighted_error(if are_few { &it.fitted.left_out } else { &it.fitted.held_out })
    };
    // `scored` holds each recipe with its error and its size.
    let (mut scored, mut best_error, mut best_degree) = (Vec::new(), f64::INFINITY, most);
    for (transforms, _) in variants {
        let (mut least, mut idle) = (f64::INFINITY, 0);
        // A fleet is dear to fit, and a transform that needs a higher degree than the best so far will not win.
        for degree in 1..=most.min(best_degree + 1) {
            let family = Family::Polynomial { degree, within_levels: true };
            let recipe = Recipe { transforms: transforms.clone(), noise: NoiseKind::Raw, family };
            let size = degree + transforms.count();
            let luck = libm::exp(LUCK_FOR_A_DEGREE * size as f64 / rows as f64);
            let error = luck * recipe.fit(folded, &mut |_| {}).map_or(f64::NAN, error_of);
            scored.extend(error.is_finite().then_some((error, size, recipe)));
            (least, idle) = if error < least { (error, 0) } else { (least, idle + 1) };
            if error * margin(rows) < best_error {
                (best_error, best_degree) = (error, degree);
            }
            if idle == MOST_IDLE_DEGREES {
                break;
            }
        }
        meter.step();
    }
    let least = scored.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
    let as_good = scored.into_iter().filter(|it| it.0 <= least * margin(rows));
    let plane = Recipe::given(&folded.rows, Family::Polynomial { degree: 1, within_levels: false });
    Ok(as_good.min_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0))).map_or(plane, |it| it.2))
}

/// Returns the worst row of each unit, if it is beyond the `limit`. Only the worst is taken because a bad row bends its
/// own unit's curve, which then misses that unit's other rows too.
fn worst_of_each_unit(rows: &Rows, candidate: &Candidate, limit: f64) -> Vec<BadRow> {
    /// An error below this share of the target's range comes from rounding in the arithmetic.
    const ROUNDING: f64 = 1e-6;
    let Candidate { data, fitted, .. } = candidate;
    let size = |place: usize| {
        fitted.left_out[place].map_or(0.0, |it| {
            (data.reading(place).y - it.mean).abs() / it.observed_std_dev().max(ROUNDING)
        })
    };
    let usual = robust_spread((0..rows.len()).map(size));
    let usual = if rows.noise.is_some() { usual.max(1.0) } else { usual.max(ROUNDING) };
    let worst =
        |places: Vec<usize>| places.into_iter().max_by(|&a, &b| size(a).total_cmp(&size(b)));
    let all_worst = rows.units().into_iter().flatten().filter_map(worst);
    let bad_row = |place: usize| {
        let expected = fitted.left_out[place].map_or(f64::NAN, |it| data.target.raw(it.mean));
        rows.off_the_curve(rows.indices[place], expected)
    };
    all_worst.filter(|&place| size(place) > limit * usual).map(bad_row).collect()
}
