//! Tables that no curve of their input can follow: a response that turns back, and an angle that wraps.
//!
//! Both show when the rows are put in the order of the target, along which the input is still smooth.

use super::rows::Rows;
use crate::error::{Error, Result};
use crate::statistics::{extent, median, robust_spread, sort_by_number};

/// With fewer levels of the target, rows may seem to turn back or to wrap by chance.
const LEAST_LEVELS: usize = 8;
/// A table with more levels is cut into at most this many parts, and judged by their medians.
const MOST_LEVELS: usize = 60;
/// The input is smooth along the target if its noise is below this share of its range.
const SMOOTH: f64 = 0.03;
/// A move of the input is real if it is this many times its noise.
const REAL: f64 = 6.0;
/// At a seam, where an angle wraps, the input jumps by this share of its range. No other step is a third as large.
const SEAM: f64 = 0.7;
/// An angle's sensor is nearly linear, so on neither side of a seam is it this many times as steep as on the other.
const STEEPER: f64 = 4.0;
/// A branch with less than one level in this many is a burst of bad rows.
const LEVELS_FOR_A_BURST: usize = 15;
/// A branch whose steps in the target are this many times the usual is made of typos.
const WIDEST_STEP: f64 = 4.0;

/// Returns how far each y lies from the line through its two nearest neighbours, where `order` sorts the rows by x.
/// Each distance is scaled so that it has the deviation of the noise.
pub fn local_errors(x: &[f64], y: &[f64], order: &[usize]) -> Vec<f64> {
    let error = |rank: usize| {
        let first = rank.saturating_sub(1).min(order.len() - 3);
        let mut others = (first..first + 3).filter(|&it| it != rank).map(|it| order[it]);
        let (own, before, after) = (order[rank], others.next()?, others.next()?);
        let share = if x[after] == x[before] && x[own] == x[before] {
            0.5
        } else {
            (x[own] - x[before]) / (x[after] - x[before])
        };
        let error = (y[own] - y[before] - share * (y[after] - y[before]))
            / libm::hypot(libm::hypot(share, 1.0 - share), 1.0);
        error.is_finite().then_some(error)
    };
    (0..order.len()).filter(|_| order.len() >= 3).map(|rank| error(rank).unwrap_or(0.0)).collect()
}

pub fn check(rows: &Rows) -> Result<()> {
    let [input] = &rows.inputs[..] else { return Ok(()) };
    let mut points = Vec::from_iter(rows.values(&rows.target).zip(rows.values(input)));
    sort_by_number(&mut points, |it| it.0);
    let (all_targets, all_inputs): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
    let noise = robust_spread(
        local_errors(&all_targets, &all_inputs, &Vec::from_iter(0..points.len())).into_iter(),
    );
    let mut levels = Vec::from_iter(points.chunk_by(|a, b| a.0 == b.0));
    if levels.len() > MOST_LEVELS {
        levels = points.chunks(points.len().div_ceil(MOST_LEVELS)).collect();
    }
    let middle = |level: &&[(f64, f64)]| {
        (level[level.len() / 2].0, median(level.iter().map(|point| point.1)))
    };
    let (targets, inputs): (Vec<_>, Vec<_>) = levels.iter().map(middle).unzip();
    let (least, most) = extent(inputs.iter().copied());
    if levels.len() < LEAST_LEVELS || noise > SMOOTH * (most - least) || rows.circle.is_some() {
        return Ok(());
    }
    let names = || [input.name, rows.target.name].map(String::from);
    let steps = Vec::from_iter(inputs.windows(2).map(|pair| pair[1] - pair[0]));
    let seam = seam(&steps, most - least, REAL * noise);
    if let Some(seam) = seam.filter(|&seam| is_as_steep_after(seam, &targets, &inputs)) {
        let [input, target] = names();
        return Err(Error::Seam { input, target, at: targets[seam] });
    }
    match turn(&targets, &inputs, REAL * noise) {
        Some(turn) => {
            let [input, target] = names();
            Err(Error::TurnsBack { input, target, at: [inputs[turn], targets[turn]] })
        }
        None => Ok(()),
    }
}

/// Finds the level after which the input jumps across its range, against the direction that it has before and after.
fn seam(steps: &[f64], range: f64, real: f64) -> Option<usize> {
    let is_a_jump = |step: f64| step.abs() > SEAM * range;
    let first = steps
        .iter()
        .position(|&step| is_a_jump(step))
        .filter(|&it| it >= 2 && it + 2 < steps.len())?;
    let way = -steps[first].signum();
    let is_in_line = |&step: &f64| match is_a_jump(step) {
        true => way * step < 0.0,
        false => way * step > -real && step.abs() < SEAM * range / 3.0,
    };
    steps.iter().all(is_in_line).then_some(first)
}

/// Whether the curve is about as steep after a `seam` as before it. Rows that read zero again, since the load was taken
/// off before the log ended, look like a seam but are level.
fn is_as_steep_after(seam: usize, targets: &[f64], inputs: &[f64]) -> bool {
    let slope =
        |level: usize| (targets[level + 1] - targets[level]) / (inputs[level + 1] - inputs[level]);
    let [before, after] =
        [0..seam, seam + 1..inputs.len() - 1].map(|side| median(side.map(|it| slope(it).abs())));
    before.max(after) < STEEPER * before.min(after)
}

/// Finds the level at which the input stops and goes back. The two sides must overlap by two levels or more each.
fn turn(targets: &[f64], inputs: &[f64], real: f64) -> Option<usize> {
    let usual_step = median(targets.windows(2).map(|pair| pair[1] - pair[0]));
    [1.0, -1.0].into_iter().find_map(|way: f64| {
        let height = |level: usize| way * inputs[level];
        let peak = (0..inputs.len()).max_by(|&a, &b| height(a).total_cmp(&height(b)))?;
        let [below, above] = [Vec::from_iter((0..=peak).rev()), Vec::from_iter(peak..inputs.len())];
        let falls_away = |branch: &Vec<usize>| {
            let is_smooth = |pair: &[usize]| height(pair[1]) < height(pair[0]) + real;
            let are_near = |pair: &[usize]| {
                (targets[pair[1]] - targets[pair[0]]).abs() < WIDEST_STEP * usual_step
            };
            let real_falls =
                branch.iter().filter(|&&level| height(level) < height(peak) - real).count();
            real_falls >= (inputs.len() / LEVELS_FOR_A_BURST).max(2)
                && branch.windows(2).all(is_smooth)
                && branch.windows(2).take(2).all(are_near)
        };
        // Where one branch lies wholly beyond the other, the target is still a function of the input.
        let overlaps = |own: &Vec<usize>, other: &Vec<usize>| {
            let lowest = other.iter().map(|&level| height(level)).fold(f64::INFINITY, f64::min);
            own[1..].iter().filter(|&&level| height(level) > lowest).count() >= 2
        };
        (falls_away(&below)
            && falls_away(&above)
            && overlaps(&below, &above)
            && overlaps(&above, &below))
        .then_some(peak)
    })
}
