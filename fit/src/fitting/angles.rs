//! Columns that wrap. Each is cut open once, so that the fit sees plain numbers, and the model then wraps its queries
//! and its answers.

use super::rows::{Circle, Rows};
use crate::model::{Column, Description};
use crate::statistics::{extent, median, sort_by_number};
use picogp::Transform;

/// An input goes all the way round if no gap between its readings is wider than this share of a turn.
const WIDEST_GAP: f64 = 0.15;
/// A wider gap still leaves the circle closed if it is within this many times the usual gap, and a third of a turn.
const UNEVEN_GAP: f64 = 1.5;
/// A target winds with its input if it jumps by this share of its range in one place.
const JUMP: f64 = 0.6;
/// The cut at a jump lies this share of the gap from the lowest target, where a reference starts its turn.
const BESIDE_THE_START: f64 = 0.1;

/// The angle columns of some rows, as plain numbers that do not wrap.
pub struct Unwrapped {
    /// For each input and then the target, if it is an angle: where its turn starts, and its values. Those of an input
    /// lie within that turn, and those of the target go on from one turn into the next.
    cuts: Vec<Option<(f64, Vec<f64>)>>,
    circle: Option<Circle>,
}

/// Moves `value` by whole turns into the turn that starts at `start`.
fn from(start: f64, value: f64, turn: f64) -> f64 {
    start + (value - start).rem_euclid(turn)
}

impl Unwrapped {
    pub fn new(rows: &Rows) -> Self {
        let mut unwrapped = Self { cuts: Vec::new(), circle: None };
        for (input, series) in rows.inputs.iter().enumerate() {
            let cut = series.full_turn.map(|turn| {
                let (start, winds) = cut(rows, series.values, turn);
                unwrapped.circle =
                    unwrapped.circle.or(winds.map(|winds| Circle { input, turn, winds }));
                (start, series.values.iter().map(|&value| from(start, value, turn)).collect())
            });
            unwrapped.cuts.push(cut);
        }
        if let Some(turn) = rows.target.full_turn {
            let is_signed = rows.values(&rows.target).any(|value| value < -turn / 4.0);
            let start = if is_signed { -turn / 2.0 } else { 0.0 };
            let values = continued(&unwrapped.of(rows), turn);
            if let Some(circle) = &mut unwrapped.circle {
                let (least, most) = extent(rows.indices.iter().map(|&index| values[index]));
                circle.winds = most - least > turn / 2.0;
            }
            unwrapped.cuts.push(Some((start, values)));
        }
        unwrapped
    }

    /// Returns the `rows` with their angle columns replaced by the unwrapped ones.
    pub fn of<'a>(&'a self, rows: &Rows<'a>) -> Rows<'a> {
        let columns = rows.columns().zip(&self.cuts);
        let values = columns.map(|(series, cut)| cut.as_ref().map_or(series.values, |it| &it.1));
        Rows { circle: self.circle, ..rows.with_values(values) }
    }

    /// Makes a `model` of the unwrapped `rows` take and give angles.
    pub fn wrap(&self, rows: &Rows, model: &mut Description) {
        let columns = model.inputs.iter_mut().chain([&mut model.target]);
        let all = columns.zip(rows.columns()).zip(&self.cuts);
        for (index, ((column, series), cut)) in all.enumerate() {
            let (Some(turn), &Some((origin, _))) = (series.full_turn, cut) else { continue };
            let (center, scale) = ((column.center - origin) / turn, column.scale / turn);
            *column = Column {
                transform: Some(Transform::Angle),
                origin,
                unit: turn,
                center,
                scale,
                ..column.clone()
            };
            if self.circle.is_some_and(|circle| circle.input == index) {
                // The very end of the turn is its start again.
                (column.min, column.max) =
                    (origin, origin + turn * (1.0 - 4.0 * f64::from(f32::EPSILON)));
            }
        }
    }
}

/// Returns where an input's turn should start and, if its readings go all the way round, whether the
/// target winds with it.
fn cut(rows: &Rows, values: &[f64], turn: f64) -> (f64, Option<bool>) {
    let within_a_turn = rows.indices.iter().map(|&index| from(0.0, values[index], turn));
    let mut points = Vec::from_iter(within_a_turn.zip(rows.values(&rows.target)));
    sort_by_number(&mut points, |it| it.0);
    let len = points.len();
    let gap = |after: usize| (points[(after + 1) % len].0 - points[after].0).rem_euclid(turn);
    let widest = (0..len).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
    let usual = median((0..len).map(gap).filter(|&gap| gap > gap_of_repeats(turn)));
    let start = |after: usize, share: f64| {
        f64::from(from(-turn / 2.0, points[after].0 + share * gap(after), turn) as f32)
    };
    if gap(widest) > (WIDEST_GAP * turn).max(UNEVEN_GAP * usual).min(turn / 3.0) {
        return (start(widest, 0.5), None);
    }
    // A median of three rows ignores a bad row, and keeps a jump where it is.
    let level = |at: usize| median((at + len - 1..=at + len + 1).map(|it| points[it % len].1));
    let step = |after: usize| level(after + 1) - level(after);
    let (least, most) = extent((0..len).map(level));
    let is_a_jump = |&after: &usize| {
        step(after).abs() > JUMP * (most - least) && rows.target.full_turn.is_none()
    };
    match Vec::from_iter((0..len).filter(is_a_jump))[..] {
        [after] => (
            start(after, if step(after) < 0.0 { 1.0 - BESIDE_THE_START } else { BESIDE_THE_START }),
            Some(true),
        ),
        _ => (0.0, Some(false)),
    }
}

/// Repeats at one angle lie nearer together than this.
fn gap_of_repeats(turn: f64) -> f64 {
    turn / 1000.0
}

/// Returns the targets without their jumps of a turn, along whichever input makes them smoothest. Without inputs, it
/// goes by the order of the rows.
fn continued(rows: &Rows, turn: f64) -> Vec<f64> {
    /// Each target is put in the turn nearest to the median of this many before it, so that one bad
    /// row cannot add a turn.
    const MEMORY: usize = 3;
    let along = |input: Option<&[f64]>| {
        let (mut order, mut values) = (rows.indices.clone(), rows.target.values.to_vec());
        input.iter().for_each(|input| sort_by_number(&mut order, |&it| input[it]));
        let mut roughness = 0.0;
        for rank in 1..order.len() {
            let expected =
                median(order[rank.saturating_sub(MEMORY)..rank].iter().map(|&index| values[index]));
            values[order[rank]] = from(expected - turn / 2.0, values[order[rank]], turn);
            roughness += (values[order[rank]] - expected).abs();
        }
        (roughness, values)
    };
    let all = rows.inputs.iter().map(|input| along(Some(input.values)));
    all.min_by(|a, b| a.0.total_cmp(&b.0)).map_or_else(|| along(None).1, |(_, values)| values)
}
