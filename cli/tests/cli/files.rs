//! Outputs are never damaged, and damaged models are never used.

use crate::support::*;
use std::process::Stdio;

#[test]
fn a_failed_run_leaves_the_output_alone() {
    let bench = Bench::with_data("x,y\n1,2\n2,oops\n3,4\n4,5\n");
    bench.write("kept", "precious");
    bench.refuses("fit data.csv --target y -o kept", "line 3, column \"y\"");
    bench.refuses("export data.csv -o kept", "not a model file");
    bench.refuses("plot data.csv data.csv -o kept", "not a model file");
    assert_eq!(bench.read("kept"), "precious");
    assert_eq!(bench.path("").read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_output_alone() {
    let bench = Bench::with_data(&readings(1, 30, 0.1, f64::sin));
    bench.fit("--polynomial 5");
    bench.write("kept", "precious");
    // A limit of one block on a file's size stands for a disk that fills up. The source is longer.
    let script = r#"trap "" XFSZ; ulimit -f 1; exec "$0" export model -o kept"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_picogp")]).current_dir(bench.path(""));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_contains(&String::from_utf8(output.stderr).unwrap(), "File too large");
    assert_eq!(bench.read("kept"), "precious");
    assert_eq!(bench.path("").read_dir().unwrap().count(), 3, "the draft is removed");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    let bench = Bench::with_data(&readings(1, 10, 0.1, f64::sin));
    std::fs::create_dir(bench.path("folder")).unwrap();
    for (link, target) in [("model", "folder/link"), ("folder/link", "real"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, bench.path(link)).unwrap();
    }
    bench.fit("--polynomial 1");
    assert!(bench.path("model").is_symlink() && bench.path("folder/link").is_symlink());
    assert_contains(&bench.read("folder/real"), "picogp-model");
    bench.refuses("export model -o loop", "cannot write loop");
}

#[test]
fn an_input_is_never_overwritten() {
    let csv = readings(1, 10, 0.1, f64::sin);
    let bench = Bench::with_data(&csv);
    bench.fit("");
    std::fs::hard_link(bench.path("data.csv"), bench.path("alias")).unwrap();
    bench.refuses("fit data.csv --target y -o ./data.csv", "also an input");
    bench.refuses("plot model data.csv -o alias", "also an input");
    bench.refuses("export model -o model", "also an input");
    bench.refuses("export model -o nowhere/model.rs", "folder does not exist");
    assert_eq!(bench.read("data.csv"), csv);
}

/// Runs a command whose standard output has no reader, and returns its exit status and its standard error.
fn into_a_closed_pipe(bench: &Bench, arguments: &str) -> (Option<i32>, String) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = bench.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let bench = Bench::with_data(&readings(1, 10, 0.1, f64::sqrt));
    for arguments in ["fit data.csv --target y --polynomial 1 -o model", "predict model data.csv"] {
        assert_eq!(into_a_closed_pipe(&bench, arguments), (Some(0), String::new()));
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failed_check() {
    let bench = Bench::with_data("x,y,z\n0,0.1,0.1\n1,0.9,1.9\n2,2,4\n3,2.9,5.9\n4,4.1,8.1\n");
    bench.fit("--target z --inputs x --polynomial 1");
    assert_eq!(into_a_closed_pipe(&bench, "check model data.csv"), (Some(0), String::new()));
    // Only the second target fails, after the first one's report has met the closed pipe.
    bench.write("later.csv", "x,y,z\n1,1,50\n2,2,50\n3,3,50\n");
    let (status, warnings) = into_a_closed_pipe(&bench, "check model later.csv");
    assert_eq!(status, Some(3), "{warnings}");
    assert!(
        warnings.starts_with("warning: \"z\": ") && !warnings.contains("panicked"),
        "{warnings}"
    );
}

#[test]
fn damaged_edited_and_newer_models_are_refused() {
    let bench = Bench::with_data(&project_file("tests/golden/queries.csv"));
    let golden = project_file("tests/golden/sparse.json");
    for (from, to, words) in [
        ("\"version\": 1", "\"version\": 4", "install a newer picogp"),
        ("\"rows\": ", "\"rows\": 1", "checksum"),
        ("\"rows\"", "\"extra\": 1, \"rows\"", "unknown field"),
        ("\"noise_variance\": ", "\"noise_variance\": -", "must be positive"),
        ("\"scale\": ", "\"scale\": -", "impossible range or scale"),
        ("[\"lengthscale\", ", "[\"lengthscale\", -", "lengthscale must be positive"),
        ("matern52", "rq", "do not fit the kernel"),
        ("\"targets\": [", "\"targets\": [1, ", "finite numbers"),
        ("\"factor\": [", "\"factor\": [[1], ", "rows"),
    ] {
        bench.write("model", &golden.replace(from, to));
        bench.refuses("predict model data.csv", words);
    }
    for end in (40..golden.len() - 2).step_by(199) {
        bench.write("model", &golden[..golden.floor_char_boundary(end)]);
        bench.refuses("predict model data.csv", "damaged");
    }
}

#[test]
fn white_space_in_a_model_is_free() {
    let (bench, queries) =
        (Bench::with_golden("polynomial"), project_file("tests/golden/queries.csv"));
    let expected = bench.predict(&queries);
    bench.write("model", &bench.read("model").replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(bench.predict(&queries), expected);
}

#[test]
fn source_of_another_language_is_never_overwritten() {
    let bench = Bench::with_a_line();
    for name in ["main.c", "main.cpp", "sketch.ino"] {
        bench.write(name, "precious");
        bench
            .refuses(&format!("export model -o {name}"), ".h or .hpp for a C header, .rs for Rust");
        bench.refuses(&format!("plot model data.csv -o {name}"), "must end in .svg");
        assert_eq!(bench.read(name), "precious");
    }
    bench.write("device.yaml", "precious");
    bench.refuses("export model -o device.yaml", "it may be your own");
    assert_eq!(bench.read("device.yaml"), "precious");
    // Its own package is replaced.
    bench.run("export model -o probe.yaml");
    bench.run("export model --learnable -o probe.yaml");
    assert_contains(&bench.read("probe_esphome.h"), "probe_unit_observe");
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_behind_standard_output_is_never_replaced() {
    let bench = Bench::with_a_line();
    bench.write("log", "precious");
    for name in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"] {
        let log = std::fs::File::options().append(true).open(bench.path("log")).unwrap();
        let output =
            bench.command(&format!("export model -o {name}")).stdout(log).output().unwrap();
        assert_contains(&String::from_utf8(output.stderr).unwrap(), "an open stream");
        assert_eq!(bench.read("log"), "precious");
    }
    assert_contains(&bench.run("export model -o /dev/stdout").stdout, "pub fn predict");
}

#[test]
fn a_model_that_is_larger_than_any_can_be_is_refused_unparsed() {
    let bench = Bench::with_golden("sparse");
    let padding = format!("\"targets\": [{}", "0,".repeat(1_200_000));
    bench.write("model", &bench.read("model").replace("\"targets\": [", &padding));
    bench.refuses("predict model data.csv", "larger than any model can be");
}
