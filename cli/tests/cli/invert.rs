//! `picogp invert`, and `export --inverse`.

use crate::support::*;

fn invert(bench: &Bench, readings: &str, options: &str) -> (Vec<Vec<f64>>, String) {
    bench.write("readings.csv", readings);
    let printed = bench.run(&format!("invert model readings.csv {options}"));
    assert!(printed.stdout.starts_with("value,std_dev,low,high\n"));
    (numbers(&printed.stdout), printed.stderr)
}

/// The textbook's s/b · √(1 + 1/n + (x − x̄)²/Sxx), for the line 1 + 2x with a residual sum of squares of 0.04.
#[test]
fn a_line_gives_the_classical_interval() {
    let bench = Bench::with_data("x,y\n0,1.1\n1,2.9\n2,5\n3,6.9\n4,9.1\n");
    bench.fit("--polynomial 1");
    let (rows, warnings) = invert(&bench, "y\n7\n", "");
    let (std_dev, student) = ((0.04_f64 / 3.0).sqrt() / 2.0 * 1.3_f64.sqrt(), 3.182_446_305);
    assert_all_near(
        &rows[0],
        &[3.0, std_dev, 3.0 - student * std_dev, 3.0 + student * std_dev],
        1e-8,
    );
    assert_eq!(warnings, "");
    assert_eq!(invert(&bench, "7\n", "").0, rows);
}

#[test]
fn a_reading_without_an_answer_keeps_its_row_and_names_its_cause() {
    let bench = Bench::with_data(&readings(1, 30, 0.01, |x| (x - 3.0).powi(2)));
    bench.fit("--polynomial 2");
    let (rows, warnings) = invert(&bench, "y\n4\n25\nNA\n80\n1\n", "");
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row[0].is_nan())),
        [true, false, true, true, true]
    );
    assert_near(rows[1][0], 8.0, 0.01);
    assert_contains(&warnings, "2 rows, the first on line 2: the curve turns back");
    assert_contains(&warnings, "1 row, the first on line 5: the reading is outside the range");
    assert_eq!(warnings.lines().count(), 3, "{warnings}");
}

#[test]
fn the_input_is_the_one_that_the_table_lacks() {
    let row = |i: i32| format!("{},{},{}\n", i % 4, i / 4, 10 * (i % 4) + i / 4);
    let bench = Bench::with_data(&format!("a,b,y\n{}", String::from_iter((0..16).map(row))));
    bench.fit("--polynomial 1 --noise 0.01");
    for (readings, options, expected) in [
        ("y,b\n21.5,1\n", "", 2.05),
        ("a,y\n2,21.5\n", "", 1.5),
        ("a,b,y\n2,1,21.5\n", "--input B", 1.5),
    ] {
        assert_near(invert(&bench, readings, options).0[0][0], expected, 1e-9);
    }
    bench.write("readings.csv", "y\n21.5\n");
    bench.refuses("invert model readings.csv", "there is no column \"b\"");
    bench.refuses(
        "invert model readings.csv --input c",
        "not one input of the model, which has \"a\", \"b\"",
    );
    assert_contains(&bench.run("export model --inverse --input b -o model.rs").stdout, "finds b");
    assert_contains(&bench.read("model.rs"), "|x| predict_mean([others[0], x])");
}

#[test]
fn the_interval_of_a_transformed_input_is_in_order_and_lopsided() {
    let bench = Bench::with_data("x,y\n1,10\n2,5\n5,2\n10,1\n");
    bench.fit("--polynomial 1 --inputs 1/x --noise 0.2");
    let [value, _, low, high] = invert(&bench, "y\n2\n", "").0[0][..] else { panic!() };
    assert_near(value, 5.0, 1e-9);
    assert!(low < value && high - value > value - low);
    assert_near(1.0 / low + 1.0 / high, 2.0 / value, 1e-9);
}
