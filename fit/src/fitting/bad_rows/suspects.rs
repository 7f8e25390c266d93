//! Rows that may be bad. A bad row bends any curve that has learnt it, so most of these tests use no curve.

use super::{Cause, is_a_code};
use crate::fitting::rounding::Steps;
use crate::fitting::rows::Rows;
use crate::fitting::set_points::SetPoints;
use crate::fitting::two_valued::local_errors;
use crate::statistics::{extent, median, order_of, robust_spread, sort_by_number};
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// Values are far if the gap between them and the rest is this many times the range of the rest.
const FAR: f64 = 1.0;
/// At most this share of the rows is far, or stuck, at one end.
const MOST_AT_AN_END: f64 = 0.35;
/// A value is suspect if it comes this many times as often as most values do: within the range, and at an end.
const TOO_OFTEN: [f64; 2] = [3.0, 2.0];
/// Rows that share a value are not repeats if another column moves by this share of its range among them.
const MOVES_ON: f64 = 0.02;
/// A noisy input is stuck where it moves less than this share of what it does over the next rows.
const STUCK: f64 = 0.15;
/// An input that drifts onwards by this many standard errors is not stuck but slow, as at the steep end of a curve.
const CLEAR_DRIFT: f64 = 4.0;
/// A row strays if it lies this many times further from its repeats than they lie from each other.
const STRAYS: f64 = 10.0;
/// A row stands out if its error is this many times the usual error of its neighbours.
const STANDS_OUT: f64 = 5.0;
const NEIGHBOURS: usize = 15;
/// In a longer table, one row in this many is a neighbour, up to the most. Several spikes close together then cannot
/// set the usual error.
const ROWS_FOR_A_NEIGHBOUR: usize = 3;
const MOST_NEIGHBOURS: usize = 45;
/// A burst of bad rows has at most this share of the rows. A longer one is taken for two steps of the curve.
const LONGEST_BURST: f64 = 0.06;
/// With normal noise, the least of three neighbouring errors is usually this share of one error.
const LEAST_OF_THREE: f64 = 0.41;
/// A set point is odd if the others are this many times smoother without it.
const SMOOTHER: f64 = 10.0;
/// A few set points may also lie in line by luck. They must be so much smoother that luck has only this chance.
const BY_LUCK: f64 = 1e-4;
/// The numbers of set points among which an odd one is sought. Fewer cannot show it, and among more it moves little.
const SET_POINTS: RangeInclusive<usize> = 5..=100;

/// A row's place, and what is odd about it.
pub type Suspect = (usize, Cause);

/// Returns the rows that look odd without any curve, the oddest first. A row may be listed more than once, its most
/// telling cause first.
pub fn without_a_curve(rows: &Rows, steps: Steps) -> Vec<Suspect> {
    let columns = Vec::from_iter(
        rows.columns().map(|series| Vec::from_iter(rows.values(series).map(|it| it / 2.0))),
    );
    let orders = Vec::from_iter(columns.iter().map(|values| order_of(values)));
    let mut suspects = Vec::new();
    if let [input, targets] = &columns[..] {
        suspects.extend(strays(input, targets, &orders[1]).map(|row| (row, Cause::OffTheCurve)));
    }
    for (column, (values, order)) in columns.iter().zip(&orders).enumerate() {
        suspects.extend(far(values, order).into_iter().map(|row| (row, Cause::Far { column })));
        // A surface can bend to any few rows at its edge, so there a code is suspect even if it is not far.
        if columns.len() > 2 {
            suspects.extend(rare_codes(values, order).map(|row| (row, Cause::Far { column })));
        }
    }
    let mut is_left = vec![true; rows.len()];
    suspects.iter().for_each(|&(row, _)| is_left[row] = false);
    let orders = Vec::from_iter(
        orders
            .into_iter()
            .map(|order| Vec::from_iter(order.into_iter().filter(|&row| is_left[row]))),
    );
    if orders[0].len() < 3 {
        return Vec::new();
    }
    let target = columns.len() - 1;
    for (column, order) in orders.iter().enumerate() {
        let others = if column == target { 0..target } else { target..target + 1 };
        let stuck = repeated(&columns[column], order, &columns[others.clone()], &orders[others]);
        suspects.extend(stuck.into_iter().map(|row| (row, Cause::Stuck { column })));
    }
    if let [input, targets] = &columns[..] {
        let backwards = Vec::from_iter(orders[1].iter().rev().copied());
        for order in [&orders[1], &backwards] {
            suspects.extend(
                stuck_start(input, targets, order)
                    .iter()
                    .map(|&row| (row, Cause::Stuck { column: 0 })),
            );
        }
        suspects.iter().for_each(|&(row, _)| is_left[row] = false);
        let mut order = Vec::from_iter(orders[0].iter().copied().filter(|&row| is_left[row]));
        let (least, most) = rows.extent(&rows.target);
        let rounding = steps.resolution(most - least) / 2.0;
        let mut lone = unlike_neighbours(input, targets, &order, rounding);
        // Of two bad rows side by side, one may show only once the other is gone.
        let first = BTreeSet::from_iter(lone.iter().copied());
        order.retain(|row| !first.contains(row));
        if !lone.is_empty() && order.len() > NEIGHBOURS {
            lone.extend(unlike_neighbours(input, targets, &order, rounding));
        }
        suspects.extend(lone.iter().map(|&row| (row, Cause::OffTheCurve)));
    }
    // In a grid, all the rows at one level of an input share its label.
    for (series, input) in rows.inputs.iter().zip(&columns) {
        let levels = SetPoints::find(&Rows { inputs: vec![*series], ..rows.clone() });
        if levels.count > *SET_POINTS.end() {
            continue;
        }
        // Far rows may be good ones that the test needs, or bad ones that hide the odd set point.
        let all = levels.groups();
        let mut left = all.clone();
        left.iter_mut().for_each(|group| group.retain(|&row| is_left[row]));
        left.retain(|group| !group.is_empty());
        let odd = [all, left].iter().find_map(|it| odd_set_point(input, &columns[target], it));
        let odd = odd.unwrap_or_default();
        suspects.extend(odd.iter().map(|&row| (row, Cause::OffTheCurve)));
        // In a short table only the first few suspects can be set aside.
        sort_by_number(&mut suspects, |(row, _)| f64::from(odd.binary_search(row).is_err()));
    }
    suspects
}

/// Returns the rows beyond a wide gap at either end. One far value hides another, so each end is measured against the
/// middle.
pub fn far(values: &[f64], order: &[usize]) -> Vec<usize> {
    let at = |rank: usize| values[order[rank]];
    let most = (MOST_AT_AN_END * order.len() as f64) as usize;
    let (mut low, mut high) = (most, order.len() - 1 - most);
    loop {
        let reach = FAR * (at(high) - at(low));
        let below = low.checked_sub(1).map(|next| at(low) - at(next));
        let above = (high + 1 < order.len()).then(|| at(high + 1) - at(high));
        // The good rows grow from the middle, across the smaller gap. They cross any gap while they are too few, or
        // only one cluster of repeats.
        let must_grow = high - low + 1 + most < order.len() || reach == 0.0;
        match (below, above) {
            (Some(gap), other)
                if other.is_none_or(|other| gap <= other) && (must_grow || gap <= reach) =>
            {
                low -= 1
            }
            (_, Some(gap)) if must_grow || gap <= reach => high += 1,
            _ => return [&order[..low], &order[high + 1..]].concat(),
        }
    }
}

/// Returns the rows at either end whose value is an error code, and is rarer than a set point would be. The `values`
/// are halved.
fn rare_codes<'a>(values: &'a [f64], order: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
    let runs = Vec::from_iter(order.chunk_by(|&a, &b| values[a] == values[b]));
    let usual = median(runs.iter().map(|run| run.len() as f64));
    let is_rare = move |run: &[usize]| usual < 2.0 || 2.0 * (run.len() as f64) < usual;
    let ends = [runs[0], runs[runs.len() - 1]].into_iter();
    ends.filter(move |run| is_a_code(2.0 * values[run[0]]) && is_rare(run)).flatten().copied()
}

/// Returns the rows of a value that comes far more often than other values do, while one of the `others` moves on.
fn repeated(
    values: &[f64],
    order: &[usize],
    others: &[Vec<f64>],
    orders: &[Vec<usize>],
) -> Vec<usize> {
    let runs = Vec::from_iter(order.chunk_by(|&a, &b| values[a] == values[b]));
    let usual = median(runs.iter().map(|run| run.len() as f64));
    let moves_on = |run: &[usize]| {
        others.iter().zip(orders).any(|(other, order)| {
            let (least, most) = extent(run.iter().map(|&row| other[row]));
            most - least > MOVES_ON * (other[order[order.len() - 1]] - other[order[0]])
        })
    };
    let commonest = (0..runs.len()).max_by_key(|&run| runs[run].len()).unwrap_or(0);
    let is_suspect = |&run: &usize| {
        let (count, is_an_end) = (runs[run].len() as f64, run == 0 || run + 1 == runs.len());
        (is_an_end || run == commonest)
            && count >= TOO_OFTEN[usize::from(is_an_end)] * usual
            && count <= MOST_AT_AN_END * order.len() as f64
            && moves_on(runs[run])
    };
    (0..runs.len()).filter(is_suspect).flat_map(|run| runs[run].iter().copied()).collect()
}

/// Returns the first rows in the `order` of the target, if a noisy input stands still over them and then starts to
/// move.
fn stuck_start<'a>(input: &[f64], targets: &[f64], order: &'a [usize]) -> &'a [usize] {
    let way = |count: usize| (targets[order[count - 1]] - targets[order[0]]).abs();
    // For each number of first rows, the distance from their least input to their greatest.
    let ranges =
        Vec::from_iter(order.iter().scan((f64::INFINITY, f64::NEG_INFINITY), |range, &row| {
            *range = (range.0.min(input[row]), range.1.max(input[row]));
            Some(range.1 - range.0)
        }));
    let drifts = drifts(order.iter().map(|&row| input[row]));
    let is_stuck = |&count: &usize| {
        let further = order
            .partition_point(|&row| (targets[row] - targets[order[0]]).abs() < 1.5 * way(count));
        let further = further.clamp(count + 1, order.len() - 1);
        let [before, after] = [
            ranges[count - 1] / way(count),
            (ranges[further] - ranges[count - 1]) / (way(further + 1) - way(count)),
        ];
        // The repeats at a set point stand still too, but the target then jumps to the next.
        way(count) > (MOVES_ON * way(order.len())).max(way(further + 1) / 3.0)
            && before < STUCK * after
            && drifts[count - 1] * (input[order[further]] - input[order[0]]).signum() < CLEAR_DRIFT
    };
    let count = (3..=(MOST_AT_AN_END * order.len() as f64) as usize).rfind(is_stuck).unwrap_or(0);
    // The input also moves little over a narrow peak, but a stuck one stays close to one end of its range.
    let [stuck, all] =
        [&order[..count], order].map(|rows| extent(rows.iter().map(|&row| input[row])));
    let is_at_an_end = (stuck.1 - all.0).min(all.1 - stuck.0) < STUCK * (all.1 - all.0);
    &order[..if is_at_an_end { count } else { 0 }]
}

/// Returns, for each number of first `values`, the slope of a line through them divided by its standard error.
fn drifts(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut mean, mut squares, mut products) = (0.0, 0.0, 0.0);
    let drift = |(value, before): (f64, u32)| {
        let (count, surprise) = (f64::from(before + 1), value - mean);
        mean += surprise / count;
        squares += surprise * (value - mean);
        products += surprise * (count - 1.0) / 2.0;
        let explained = products * products / (count * (count * count - 1.0) / 12.0);
        let size = ((count - 2.0) * explained / (squares - explained).max(0.0)).sqrt();
        if size.is_nan() { 0.0 } else { size.copysign(products) }
    };
    values.zip(0..).map(drift).collect()
}

/// Returns the rows whose input is far from those of their repeats, given the `order` of an exact target. Such a row
/// may lie beyond all the others, where it has no neighbours to be unlike.
fn strays(input: &[f64], targets: &[f64], order: &[usize]) -> impl Iterator<Item = usize> {
    let (least, most) = extent(order.iter().map(|&row| input[row]));
    let stray = move |repeats: &[usize]| {
        let &row = repeats.iter().find(|&&row| input[row] == least || input[row] == most)?;
        let (low, high) = extent(repeats.iter().filter(|&&it| it != row).map(|&it| input[it]));
        let gap = (input[row] - high).max(low - input[row]);
        let is_far = gap > (STRAYS * (high - low)).max(MOVES_ON * (most - least));
        // A row that lies further out than the other rows reach, or holds an error code, is better named for that.
        (is_far && gap < (most - least) / 2.0 && !is_a_code(2.0 * input[row])).then_some(row)
    };
    order.chunk_by(|&a, &b| targets[a] == targets[b]).filter(|it| it.len() > 2).filter_map(stray)
}

/// Returns the rows that lie further from the line between their neighbours than noise or `rounding` explains. Among
/// few rows, one bad row moves most of those lines, so the furthest row is always suspect.
fn unlike_neighbours(input: &[f64], targets: &[f64], order: &[usize], rounding: f64) -> Vec<usize> {
    let errors = local_errors(input, targets, order);
    // A bad row also gives its two neighbours an error, so a few bad rows would make the usual error seem large. That
    // is therefore taken from the least of each three errors, which is large only at a bad row itself.
    let least = |three: &[f64]| three.iter().fold(f64::INFINITY, |least, it| it.abs().min(least));
    let usual = Vec::from_iter(errors.windows(3).map(|three| least(three) / LEAST_OF_THREE));
    // Rows of one and the same target, as in a dead band, say nothing of the noise beside them.
    let is_level =
        |rank: usize| order[rank..][..3].iter().all(|&row| targets[row] == targets[order[rank]]);
    let spread =
        |ranks: Range<usize>| robust_spread(ranks.filter(|&it| !is_level(it)).map(|it| usual[it]));
    let overall = spread(0..usual.len());
    let largest = errors.iter().fold(0.0, |most, it| it.abs().max(most));
    let stands_out = |&rank: &usize| {
        let size = errors[rank].abs();
        if errors.len() <= NEIGHBOURS {
            return size > 0.9 * largest;
        }
        let count = (errors.len() / ROWS_FOR_A_NEIGHBOUR)
            .clamp(NEIGHBOURS, MOST_NEIGHBOURS)
            .min(usual.len());
        let first = rank.saturating_sub(count / 2 + 1).min(usual.len() - count);
        let stands_out = super::chance_size(errors.len()).max(STANDS_OUT);
        size > (stands_out * overall).max(rounding)
            && size > stands_out * spread(first..first + count)
    };
    let mut ranks = Vec::from_iter((0..errors.len()).filter(stands_out));
    // Only the two ends of a burst of bad rows are unlike their neighbours.
    let is_a_burst = |&&[first, last]: &&[usize; 2]| {
        let around = [first.wrapping_sub(2), first.midpoint(last), last + 2];
        let around = Option::<Vec<_>>::from_iter(around.map(|rank| order.get(rank).copied()));
        (last - first) as f64 <= LONGEST_BURST * order.len() as f64
            && around.is_some_and(|three| {
                local_errors(input, targets, &three)[1].abs() > errors[first].abs()
            })
    };
    let bursts =
        ranks.array_windows().filter(is_a_burst).flat_map(|&[first, last]| first + 1..last);
    ranks.extend(Vec::from_iter(bursts));
    ranks.into_iter().map(|rank| order[rank]).collect()
}

/// Returns the rows of the one set point, between others, without which the rest are far smoother. A wrong label gives
/// all the repeats at a set point the same error, so none of them is unlike its neighbours.
fn odd_set_point(input: &[f64], targets: &[f64], set_points: &[Vec<usize>]) -> Option<Vec<usize>> {
    let count = Some(set_points.len()).filter(|count| SET_POINTS.contains(count))?;
    let [x, y] = [input, targets].map(|values| {
        Vec::from_iter(set_points.iter().map(|rows| median(rows.iter().map(|&row| values[row]))))
    });
    let roughness = |left_out: Option<usize>| {
        let others = Vec::from_iter((0..count).filter(|&point| Some(point) != left_out));
        local_errors(&x, &y, &others).into_iter().fold(0.0, |most, error| error.abs().max(most))
    };
    let each = (1..count - 1).map(|point| (roughness(Some(point)), point));
    let (without, odd) = each.min_by(|a, b| a.0.total_cmp(&b.0))?;
    // Beside a line's two numbers, the other set points have this many errors that must all be small.
    let errors = (count - 3) as f64;
    let needed = libm::pow(count as f64 / BY_LUCK, errors.recip()).max(SMOOTHER);
    (roughness(None) > needed * without).then(|| set_points[odd].clone())
}
