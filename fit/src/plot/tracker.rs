//! A tracker on its way along a log: its forecasts, each of its terms, and its errors.

use super::MOST_DOTS;
use super::figure::{Figure, Panel, Scale};
use crate::model::Description;
use crate::model::tracking::{Part, Tracking};

/// One row as it is drawn.
struct Moment {
    index: usize,
    across: f64,
    reading: f64,
    mean: f64,
    /// Half the width of the band.
    reach: f64,
    shares: Vec<f64>,
}

/// Plots a tracker against time. Each of the `rows` holds the time, the inputs and the target.
pub fn along_time(
    model: &Description,
    tracking: &Tracking,
    rows: &[&[f64]],
    is_left_out: &dyn Fn(usize) -> bool,
) -> Figure {
    let (time, std_devs) = (&model.inputs[0], model.std_devs_95());
    let seconds = time.clock.filter(|clock| clock.is_dated).and_then(|clock| clock.seconds);
    let mut replay = tracking.replay(rows.first().map_or(0.0, |row| time.scaled(row[0])));
    let (mut moments, mut outliers) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let x =
            Vec::from_iter(model.inputs.iter().zip(*row).map(|(input, &raw)| input.scaled(raw)));
        let (across, reading) = (row[0] * seconds.unwrap_or(1.0), row[x.len()]);
        let (forecast, verdict) =
            replay.next(&x, if is_left_out(index) { f64::NAN } else { reading });
        let (mean, reach) = (forecast.mean, std_devs * forecast.observed_std_dev());
        let moment = || Moment { index, across, reading, mean, reach, shares: replay.shares() };
        match verdict {
            _ if is_left_out(index) => outliers.push(moment()),
            // The first forecasts are so wide that they would hide the others.
            Some(_) if replay.is_settled && index % rows.len().div_ceil(MOST_DOTS) == 0 => {
                moments.push(moment())
            }
            _ => {}
        }
    }

    let trace = |height: &dyn Fn(&Moment) -> f64| {
        moments.iter().map(|it| [it.across, height(it)]).collect()
    };
    let marks = |height: fn(&Moment) -> f64| {
        [&moments, &outliers].map(|moments| {
            Vec::from_iter(moments.iter().map(|it| ([it.across, height(it)], it.index)))
        })
    };
    let band = |middle: fn(&Moment) -> f64| {
        moments.iter().map(|it| [it.across, middle(it) - it.reach, middle(it) + it.reach]).collect()
    };
    let ([dots, crosses], up) = (marks(|it| it.reading), model.target.in_words());
    let mut panels = vec![Panel {
        up,
        dots,
        crosses,
        line: trace(&|it| it.mean),
        band: band(|it| it.mean),
        ..Panel::default()
    }];
    for (index, (part, _)) in tracking.terms.parts().enumerate() {
        let up = match part {
            Part::Level => "level".into(),
            Part::Disturbance(_) => "disturbance".into(),
            Part::Curve => "curve".into(),
            Part::Cycle(cycle) => format!("cycle of {}", time.duration(cycle.period)),
        };
        panels.push(Panel { up, line: trace(&|it| it.shares[index]), ..Panel::default() });
    }
    panels.push(Panel::of_residuals(marks(|it| it.reading - it.mean), band(|_| 0.0)));
    Figure {
        title: model.summary(),
        across: time.in_words(),
        across_scale: if seconds.is_some() { Scale::Dates } else { Scale::Linear },
        dots_label: "measured".into(),
        line_label: "forecast",
        panels,
    }
}
