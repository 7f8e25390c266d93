//! A tracker on its way along a log: its forecasts, each of its terms, and its errors.

use super::axis::Scale;
use super::figure::{Figure, Panel};
use super::{MOST_DOTS, residuals};
use crate::model::Description;
use crate::model::tracking::{Part, Tracking, Verdict};
use crate::statistics::extent;

/// One row as it is drawn.
struct Moment {
    across: f64,
    reading: f64,
    mean: f64,
    /// Half the width of the band.
    reach: f64,
    shares: Vec<f64>,
}

/// Each of the `rows` holds the time, the inputs and the target.
pub fn along_time(model: &Description, tracking: &Tracking, rows: &[&[f64]]) -> Figure {
    let (time, std_devs) = (&model.inputs[0], model.std_devs_95());
    let seconds = time.clock.filter(|clock| clock.is_dated).and_then(|clock| clock.seconds);
    let mut replay = tracking.replay(rows.first().map_or(0.0, |row| time.scaled(row[0])));
    let (mut moments, mut outliers) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let x =
            Vec::from_iter(model.inputs.iter().zip(*row).map(|(input, &raw)| input.scaled(raw)));
        let (across, reading) = (row[0] * seconds.unwrap_or(1.0), row[x.len()]);
        let (forecast, verdict) = replay.next(&x, reading);
        let (mean, reach) = (forecast.mean, std_devs * forecast.observed_std_dev());
        let moment = || Moment { across, reading, mean, reach, shares: replay.shares() };
        match verdict {
            Some(Verdict::Outlier) => outliers.push(moment()),
            // The first forecasts are so wide that they would hide the others.
            Some(_) if replay.is_settled && index % rows.len().div_ceil(MOST_DOTS) == 0 => {
                moments.push(moment())
            }
            _ => {}
        }
    }

    let trace = |moments: &[Moment], height: &dyn Fn(&Moment) -> f64| {
        Vec::from_iter(moments.iter().map(|it| (it.across, height(it))))
    };
    let band = |middle: fn(&Moment) -> f64| {
        let [upper, lower] =
            [1.0, -1.0].map(|side| trace(&moments, &|it| middle(it) + side * it.reach));
        upper.into_iter().chain(lower.into_iter().rev()).collect()
    };
    let [dots, crosses] = [&moments, &outliers].map(|moments| trace(moments, &|it| it.reading));
    let (up, line) = (model.target.name.clone(), trace(&moments, &|it| it.mean));
    let mut panels =
        vec![Panel { up, dots, crosses, line, band: band(|it| it.mean), ..Panel::default() }];
    for (index, (part, _)) in tracking.terms.parts().enumerate() {
        let up = match part {
            Part::Level => "level".into(),
            Part::Disturbance(_) => "disturbance".into(),
            Part::Curve => "curve".into(),
            Part::Cycle(cycle) => format!("cycle of {}", time.duration(cycle.period)),
        };
        panels.push(Panel {
            up,
            line: trace(&moments, &|it| it.shares[index]),
            ..Panel::default()
        });
    }
    let errors = [&moments, &outliers].map(|moments| trace(moments, &|it| it.reading - it.mean));
    panels.push(residuals(errors, extent(moments.iter().map(|it| it.across)), band(|_| 0.0)));
    Figure {
        title: model.summary(),
        across: time.name.clone(),
        across_scale: if seconds.is_some() { Scale::Dates } else { Scale::Linear },
        dots_label: "measured".into(),
        line_label: "forecast",
        panels,
    }
}
