//! Tables as people save them give the clean table's model, or a message that names the cause.

use crate::support::*;
use std::path::Path;

const CLEAN: &str = "adc,volts\n100,1.02\n200,1.98\n300,3.05\n400,3.97\n500,5.01\n";
/// The least-squares line through `CLEAN`, at its five rows.
const LINE: [f64; 5] = [1.012, 2.009, 3.006, 4.003, 5.0];

/// A folder with this file of tests/tables as data.csv. Its content tells its format.
fn bench_with(name: &str) -> Bench {
    let bench = Bench::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables");
    std::fs::copy(folder.join(name), bench.path("data.csv")).unwrap();
    bench
}

fn fit_line(columns: &str) -> String {
    format!("fit data.csv --polynomial 1 -o model {columns}")
}

#[track_caller]
fn assert_means(rows: &[Vec<f64>], expected: &[f64]) {
    assert_all_near(&Vec::from_iter(rows.iter().map(|row| row[0])), expected, 1e-4);
}

#[track_caller]
fn assert_gives_the_line(bench: &Bench, columns: &str) {
    bench.run(&fit_line(columns));
    assert_means(&numbers(&bench.run("predict model data.csv").stdout), &LINE);
}

#[test]
fn spaces_set_columns_apart() {
    assert_gives_the_line(&bench_with("whitespace.txt"), "--target 2");
    assert_gives_the_line(&Bench::with_data(&CLEAN.replace(',', "   ")), "--target volts");
}

#[test]
fn three_digits_after_a_space_are_not_read_as_thousands_in_silence() {
    let bench = Bench::with_data("100 201\n200 399\n300 600\n");
    bench.run(&fit_line("--target 2"));
    assert_means(&bench.predict("200\n"), &[400.0]);
    assert_contains(&bench.run("predict model data.csv").stderr, "is read as one number");
}

#[test]
fn times_are_an_input_only_when_asked_for() {
    let bench = bench_with("dates.txt");
    bench.refuses(&fit_line("--target volts"), "ignored \"time\"");
    assert_gives_the_line(&bench, "--target volts --inputs time");
    for queries in ["time\n2026-03-03T12:00+02:00\n", "2026-03-03 10:00\n", "time\n1772532000\n"] {
        assert_means(&bench.predict(queries), &[3.006]);
    }
}

#[test]
fn units_and_labels_in_cells_give_the_plain_table_s_model() {
    let plain = "adc,volts\n100,1.02\n200,1.98\n300,3.05\n400,3.97\n";
    let spellings = [
        "adc,volts\n0x64,1.02 V\n0xC8,1.98V\n0x12c,3.05 V\n0X190,3.97 V\n",
        "adc;volts\n100 %;1,02 m/s2\n200 %;1,98 m/s2\n300 %;3,05 m/s2\n400 %;3,97 m/s2\n4 rows\n",
        "9:59:58.120 -> adc,volts\n9:59:59.120 -> 100,1.02\n10:00:00.1 -> 200,1.98\n10:00:01.1 -> 300,3.05\n10:00:02.1 -> 400,3.97\n",
        "Booting\nadc: 100, volts: 1.02\nadc: 200, volts: 1.98\nadc: 300, volts: 3.05\nadc: 400, volts: 3.97\nadc: 5",
        "adc = 100\tvolts = 1.02 V\nadc = 200\tvolts = 1.98 V\nadc = 300\tvolts = 3.05 V\nadc = 400\tvolts = 3.97 V\n",
        "12:00:00.120 -> adc:100,volts:1.02\n12:00:01.120 -> adc:200,volts:1.98\n12:00:02.120 -> adc:300,volts:3.05\n12:00:03.120 -> adc:400,volts:3.97\n",
    ];
    let predictions = |table: &str, columns| {
        let bench = Bench::with_data(table);
        bench.run(&fit_line(columns));
        bench.predict("adc\n250\n")
    };
    for (table, columns) in
        spellings.iter().flat_map(|table| [(table, "--target volts"), (table, "--target 2")])
    {
        assert_eq!(predictions(table, columns), predictions(plain, columns), "{table}");
    }
}

#[test]
fn units_that_differ_and_readings_that_cannot_be_read_are_refused() {
    let fit = fit_line("--target y");
    Bench::with_data("x,y\n900 mV,1\n1.2 V,2\n1.5 V,3\n")
        .refuses(&fit, "line 3, column \"x\": \"1.2 V\" mixes units");
    Bench::with_data("x,raw,y\n1,3FA0,1\n2,40C1,2\n4,41FF,3\n")
        .refuses(&fit, "looks like readings");
    let bench = Bench::with_data("sample,x,y\n1a,1 V,1\n1b,2 V,2\n2a,3 V,3.1\n");
    assert_contains(&bench.run(&fit).stdout, "inputs      x\n");
    bench.write("queries.csv", "x\n1500 mV\n");
    bench.refuses("predict model queries.csv", "is in \"mV\", but the model was fitted in \"V\"");
}

#[test]
fn a_column_s_number_finds_the_same_header_as_its_name() {
    for file in ["wrapped-header.txt", "preamble.txt"] {
        let bench = bench_with(file);
        bench.run(&fit_line("--target kPa"));
        let by_name = bench.read("model");
        assert_gives_the_line(&bench, "--target 2 --inputs 1");
        bench.run(&fit_line("--target 2"));
        assert_eq!(bench.read("model"), by_name);
    }
}

#[test]
fn a_line_of_units_is_no_query_even_where_the_input_has_none() {
    let bench = bench_with("units-row-dash.csv");
    bench.run(&fit_line("--target kPa --inputs counts"));
    let rows = numbers(&bench.run("predict model data.csv").stdout);
    assert_means(&rows, &[1.08, 2.07, 3.06, 4.05, 5.04]);
}

#[test]
fn a_spreadsheet_s_error_is_a_query_and_no_comment() {
    let bench = Bench::with_data("1,3,1\n2,1,2\n3,4,3.1\n4,1,4\n5,5,5\n");
    bench.run(&fit_line("--target 3"));
    let expected = bench.predict("2,1\n");
    for error in ["#N/A", "#REF!"] {
        for delimiter in [",", ";", "\t", "|", " "] {
            let rows = bench.predict(&format!("{error}{delimiter}3\n2{delimiter}1\n"));
            assert!(rows[0][0].is_nan(), "{error}{delimiter}");
            assert_eq!(rows[1..], expected);
        }
    }
}

#[test]
fn a_name_is_found_without_its_unit() {
    let bench = Bench::with_data(&CLEAN.replace("adc,volts", "PT104\nR_0 (Ω),PT104 [°C]"));
    assert_gives_the_line(&bench, "--target PT104");
    assert_gives_the_line(&bench, "--target pt104 --inputs R_0");
    assert_means(&bench.predict("R_0\n300\n"), &[3.006]);
    bench.write("other.csv", "R_0 (kΩ)\n0.3\n");
    bench.refuses("predict model other.csv", "no column \"R_0 (Ω)\"");

    let bench = Bench::with_data(CLEAN);
    bench.run(&fit_line("--target volts"));
    assert_means(&bench.predict("Run 2\nn,adc [counts]\n1,300\n"), &[3.006]);
}

#[test]
fn too_many_columns_are_refused() {
    let row = |columns| vec!["1"; columns].join(",") + "\n";
    let refusal = "there are more than 16384 columns, which is the limit";
    Bench::with_data(&row(16_385)).refuses(&fit_line("--target 2"), refusal);
    let below_a_table = Bench::with_data(&(CLEAN.to_owned() + &row(16_385)));
    below_a_table.refuses(&fit_line("--target volts"), &format!("line 7: {refusal}"));
    let padded = CLEAN.replace('\n', &(",".repeat(16_382) + "\n"));
    assert_gives_the_line(&Bench::with_data(&padded), "--target volts");
}

#[test]
fn a_workbook_is_read_from_the_first_sheet_with_the_table() {
    for file in ["bench.xlsx", "bench.ods"] {
        let bench = bench_with(file);
        assert_gives_the_line(&bench, "--target volts --inputs adc");
        assert_gives_the_line(&bench, "--target 3 --inputs 2 --decimal comma");
        assert_gives_the_line(&bench, "--target volts --inputs time");
        assert_means(&bench.predict("time\n2026-03-03T10:00:00Z\n"), &[3.006]);
        bench
            .refuses(&fit_line("--target broken"), "sheet \"Readings\": line 6, column \"broken\"");
        bench.refuses(&fit_line("--target amps"), "sheet \"Readings\": line 3: there is no column");
    }
}

#[test]
fn a_workbook_that_is_too_large_or_damaged_is_refused() {
    let arguments = fit_line("--target volts");
    bench_with("stray-cell.xlsx").refuses(&arguments, "over the limit of 10000000 cells");
    for file in ["last-cell.ods", "last-cell-untyped.ods"] {
        bench_with(file).refuses(&arguments, "1048576 rows of 1024 columns are over the limit");
    }
    let bench = bench_with("bench.xlsx");
    let whole = std::fs::read(bench.path("data.csv")).unwrap();
    std::fs::write(bench.path("data.csv"), &whole[..whole.len() / 2]).unwrap();
    bench.refuses(&arguments, "not an .xlsx or .ods workbook that can be read");
}

#[test]
fn a_workbook_that_would_unpack_beyond_the_limit_is_refused() {
    // The signature of an entry in a zip archive's directory, and the offsets of two of its fields.
    let (signature, flags, unpacked_size) = (b"PK\x01\x02", 8, 24);
    let (written_at_once, written_as_a_stream) = (0, 8);
    for file in ["bench.xlsx", "bench.ods"] {
        for way in [written_at_once, written_as_a_stream] {
            let bench = bench_with(file);
            let mut bytes = std::fs::read(bench.path("data.csv")).unwrap();
            let entry = bytes.windows(4).rposition(|window| window == signature).unwrap();
            bytes[entry + flags] = way;
            bytes[entry + unpacked_size..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
            std::fs::write(bench.path("data.csv"), bytes).unwrap();
            bench.refuses(&fit_line("--target volts"), "unpacked, the file is over the limit");
        }
    }
}

#[test]
fn a_hidden_sheet_is_passed_over_and_the_report_names_the_other() {
    let bench = bench_with("hidden-first.xlsx");
    assert_contains(&bench.fit("--polynomial 1").stdout, "sheet \"new\"");
    // The visible sheet has y = 2x, and two cells whose formulas fail. The hidden one has y = −x.
    assert_near(bench.predict("x\n4\n")[0][0], 8.0, 0.02);
}

#[test]
fn every_error_of_a_formula_is_a_missing_value() {
    let bench =
        Bench::with_data("x,y\n1,2\n2,#SPILL!\n3,6.1\n4,#CALC!\n5,10\n6,#WERT!\n7,Err:502\n");
    bench.fit("--polynomial 1");
    assert_near(bench.predict("x\n4\n")[0][0], 8.0, 0.1);
}
