//! Running the binary in a scratch folder.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Fits the column y of data.csv, to the file `model`.
const FIT: &str = "fit data.csv --target y -o model";

pub struct Bench(tempfile::TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds this as data.csv.
    pub fn with_data(csv: &str) -> Self {
        let bench = Self::new();
        bench.write("data.csv", csv);
        bench
    }

    /// A folder that holds this model file of tests/golden as `model`.
    pub fn with_golden(name: &str) -> Self {
        let bench = Self::new();
        bench.write("model", &project_file(&format!("tests/golden/{name}.json")));
        bench
    }

    /// A folder that holds ten readings as data.csv, and the line through them as `model`.
    pub fn with_a_line() -> Self {
        let bench = Self::with_data(&readings(1, 10, 0.1, f64::sin));
        bench.fit("--polynomial 1");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_picogp"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn expect(&self, arguments: &str, codes: &[i32]) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let is_expected = output.status.code().is_some_and(|code| codes.contains(&code));
        assert!(is_expected, "picogp {arguments}: {}\n{stderr}", output.status);
        Printed { stdout, stderr }
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Printed {
        self.expect(arguments, &[0])
    }

    #[track_caller]
    pub fn fit(&self, options: &str) -> Printed {
        self.run(&format!("{FIT} {options}"))
    }

    /// Expects an error with these words, and not a panic.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &str) {
        assert_contains(&self.expect(arguments, &[1, 2]).stderr, words);
    }

    #[track_caller]
    pub fn refuses_to_fit(&self, options: &str, words: &str) {
        self.refuses(&format!("{FIT} {options}"), words);
    }

    pub fn predict(&self, queries: &str) -> Vec<Vec<f64>> {
        self.write("queries.csv", queries);
        numbers(&self.run("predict model queries.csv").stdout)
    }
}

#[track_caller]
pub fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} +/- {tolerance}");
}

#[track_caller]
pub fn assert_all_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_near(actual, expected, tolerance);
    }
}

/// A file of the repository, by its path from cli/.
pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The rows below the header of a plain CSV file.
pub fn numbers(csv: &str) -> Vec<Vec<f64>> {
    csv.lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect()
}

/// The first number after these words in a report.
#[track_caller]
pub fn number_after(report: &str, words: &str) -> f64 {
    assert_contains(report, words);
    let rest = report.split_once(words).unwrap().1;
    rest.split_whitespace().next().unwrap().trim_end_matches('%').parse().unwrap()
}

/// A table of x and y = `truth(x)` + noise, sorted by x from 0 to 10.
pub fn readings(seed: u64, rows: usize, noise: f64, truth: fn(f64) -> f64) -> String {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let row = |index| {
        let x = 10.0 * (index as f64 + generator.random::<f64>()) / rows as f64;
        format!("{x},{}\n", truth(x) + noise * generator.sample::<f64, _>(StandardNormal))
    };
    format!("x,y\n{}", (0..rows).map(row).collect::<String>())
}

/// A table of x and y with each row changed.
pub fn transformed(csv: &str, change: impl Fn(f64, f64) -> [f64; 2]) -> String {
    let rows = numbers(csv).into_iter().map(|row| change(row[0], row[1]));
    format!("x,y\n{}", rows.map(|[x, y]| format!("{x:e},{y:e}\n")).collect::<String>())
}
