// The same as driver.c for the library's unit, with its commands i, o and p. ./run adds the units and `main`.

use picogp::{Error, Real, Unit, prelude::*};

fn obey<T: Real, const D: usize>(mut unit: Unit<T, D>) {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let numbers = Vec::from_iter(line.split(' ').skip(1).map(|it| T::from_f64(it.parse().unwrap())));
        let inputs = || <[T; D]>::try_from(&numbers[..D]).unwrap();
        if line.starts_with('p') {
            let (p, alone) = (unit.predict(inputs()), unit.predict_mean(inputs()));
            let [a, b, c, d] = [p.mean, p.std_dev(), p.observed_std_dev(), alone].map(Real::to_f64);
            println!("0 {a} {b} {c} {d}");
        } else if line.starts_with('o') {
            let status = match unit.observe(inputs(), numbers[D]) {
                Ok(()) => 0,
                Err(Error::AbsurdReading) => 2,
                Err(Error::SlippedDecimalPoint) => 3,
                Err(_) => 1,
            };
            println!("{status}");
        } else {
            unit.clear();
            println!("0");
        }
    }
}
