//! Times picogp beside gprx and friedrich, and prints CSV. Run it with `cargo run --release`.
//!
//! Times are microseconds for one fit, or for the mean and variance at one input. `speedup` is the
//! better peer's time over picogp's.

mod contender;
mod timing;
mod workload;

use std::hint::black_box;

use contender::Contender;
use workload::Workload;

const LIBRARIES: [&str; 3] = ["picogp", "gprx", "friedrich"];

/// Loose enough for gprx's approximate `exp`; a wrong hyperparameter is out by far more.
const TOLERANCE: f64 = 1e-6;

fn main() {
    // gprx runs on the global pool. Joining it spares gprx a hand-over to another thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().unwrap();

    println!("operation,n,{},speedup", LIBRARIES.join(","));
    compare::<32>();
    compare::<64>();
    compare::<256>();
}

fn compare<const N: usize>() {
    let workload = Workload::new(N);
    let mut contenders = contender::all::<N>(&workload);

    let fit = timing::fastest(&mut contenders, |contender| black_box(contender).fit());
    assert_agreement(&mut contenders, &workload);
    let mut predict = timing::fastest(&mut contenders, |contender| {
        for x in &workload.queries {
            black_box(contender.predict(black_box(x)));
        }
    });
    for time in &mut predict {
        *time /= workload.queries.len() as f64;
    }

    for (operation, times) in [("fit", fit), ("predict", predict)] {
        // A library is credited with its fastest configuration.
        let [picogp, gprx, friedrich] = LIBRARIES.map(|library| {
            let own = contenders.iter().zip(&times).filter(|(c, _)| c.library() == library);
            own.map(|(_, &time)| time).fold(f64::INFINITY, f64::min)
        });
        let speedup = gprx.min(friedrich) / picogp;
        println!("{operation},{N},{picogp:.3},{gprx:.3},{friedrich:.3},{speedup:.2}");
    }
}

fn assert_agreement(contenders: &mut [Box<dyn Contender + '_>], workload: &Workload) {
    let (first, others) = contenders.split_first_mut().unwrap();
    for x in workload.queries.iter().chain(&workload.xs) {
        let a = first.predict(x);
        for other in &mut *others {
            let b = other.predict(x);
            assert!(
                (a.0 - b.0).abs() <= TOLERANCE && (a.1 - b.1).abs() <= TOLERANCE,
                "at {x:?}, {} predicts {a:?} and {} {b:?}",
                first.library(),
                other.library(),
            );
        }
    }
}
