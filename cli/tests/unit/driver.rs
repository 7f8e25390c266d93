// The same as driver.c for the library's units, with its commands i, o and p. bench.py adds the units and `main`.

use picogp::{Error, Real, prelude::*};

/// `$at` makes the unit's input of a command's numbers.
macro_rules! obey {
    ($unit:expr, $at:expr) => {{
        let mut unit = $unit;
        for line in std::io::stdin().lines().map(Result::unwrap) {
            let numbers = Vec::from_iter(line.split(' ').skip(1).map(|it| it.parse::<f64>().unwrap()));
            if line.starts_with('p') {
                let (p, alone) = (unit.predict($at(&numbers)), unit.predict_mean($at(&numbers)));
                let [a, b, c, d] = [p.mean, p.std_dev(), p.observed_std_dev(), alone].map(Real::to_f64);
                println!("0 {a} {b} {c} {d}");
            } else if line.starts_with('o') {
                let status = match unit.observe($at(&numbers), Real::from_f64(numbers[numbers.len() - 1])) {
                    Ok(verdict) if format!("{verdict:?}") == "Outlier" => 9,
                    Ok(_) => 0,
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
    }};
}

fn inputs<T: Real, const D: usize>(numbers: &[f64]) -> [T; D] {
    std::array::from_fn(|index| T::from_f64(numbers[index]))
}
