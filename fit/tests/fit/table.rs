//! The reader of tables, on text as people save it.

use picogp_fit::limits::MAX_ROWS;
use picogp_fit::table::{Dialect, Mark, Rows, Table, value_of};
use picogp_fit::{Notice, Result};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn read_as(bytes: &[u8], wanted: &[&str], dialect: Dialect) -> Result<Rows> {
    Table::read(bytes.into(), wanted, dialect, |table| table.rows_named(wanted))
}

fn names(text: &str, wanted: &str) -> Vec<String> {
    Table::read(text.into(), &[wanted], Dialect::default(), |table| Ok(table.names().into()))
        .unwrap()
}

fn read(text: &str) -> Result<Rows> {
    read_as(text.as_bytes(), &["x", "y"], Dialect::default())
}

fn values(rows: Result<Rows>) -> Vec<f64> {
    rows.unwrap().complete().flatten().copied().collect()
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let message = read(text).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

/// One of the ways to save a table.
#[derive(Clone, Debug)]
struct Style {
    delimiter: &'static str,
    line_end: &'static str,
    encoding: &'static str,
    title: &'static str,
    padding: &'static str,
    trailing_columns: usize,
    has_decimal_commas: bool,
    has_header: bool,
    is_quoted: bool,
    is_shouted: bool,
    has_empty_rows: bool,
}

prop_compose! {
    fn styles()(
        delimiter in select(&[",", ";", "\t"]),
        line_end in select(&["\n", "\r\n", "\r"]),
        encoding in select(&["utf-8", "utf-8 bom", "utf-16le", "utf-16be", "windows-1252"]),
        title in select(&["", "Bench 3\n\n", "# gain; 2, \"high\n# 12 May\n", "Run 7, by hand\n"]),
        padding in select(&["", " "]),
        trailing_columns in 0..3_usize,
        [has_decimal_commas, has_header, is_quoted, is_shouted, has_empty_rows] in any::<[bool; 5]>(),
    ) -> Style {
        Style {
            delimiter, line_end, encoding, title, padding, trailing_columns,
            has_decimal_commas, has_header, is_quoted, is_shouted, has_empty_rows,
        }
    }
}

impl Style {
    fn save(&self, rows: &[[f64; 2]]) -> Vec<u8> {
        let line = |cells: [String; 3]| {
            let cells = cells.map(|cell| match self.is_quoted || cell.contains(self.delimiter) {
                true => format!("\"{cell}\""),
                false => format!("{0}{cell}{0}", self.padding),
            });
            let empty_row =
                if self.has_empty_rows { self.delimiter.repeat(2) + "\n\n" } else { String::new() };
            cells.join(self.delimiter)
                + &self.delimiter.repeat(self.trailing_columns)
                + "\n"
                + &empty_row
        };
        let number = |x: f64| {
            format!("{x:.2}").replace('.', if self.has_decimal_commas { "," } else { "." })
        };
        let mut text = self.title.to_owned();
        if self.has_header {
            text += &line(
                ["t °c", "note", "é"]
                    .map(|name| if self.is_shouted { name.to_uppercase() } else { name.into() }),
            );
        }
        text.extend(rows.iter().map(|&[x, y]| line([number(x), "fine, so far".into(), number(y)])));
        let text = text.replace('\n', self.line_end);
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            "utf-8" => text.into(),
            "utf-8 bom" => marked.into(),
            "utf-16le" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_style_gives_the_clean_numbers(
        style in styles(),
        hundredths in prop::collection::vec([-999_999..999_999, -999..999], 3..9),
    ) {
        let rows: Vec<_> = hundredths.iter().map(|row| row.map(|n| f64::from(n) / 100.0)).collect();
        let wanted = if style.has_header { ["t °c", "é"] } else { ["1", "3"] };
        prop_assert_eq!(values(read_as(&style.save(&rows), &wanted, Dialect::default())), rows.concat());
    }

    #[test]
    fn numbers_keep_every_bit(x in prop::num::f64::NORMAL, y in prop::num::f64::NORMAL) {
        prop_assert_eq!(values(read(&format!("x,y\n{x:e},{y}\n"))), [x, y]);
    }

    #[test]
    fn any_body_is_read_or_refused_with_a_line(body in "([0-9]{1,3}|[-,;.\"# e\t\r\n]|,|\n|\\PC){0,30}") {
        match read(&format!("x,y\n1,2\n{body}")) {
            Ok(rows) => prop_assert_eq!(rows.all().next(), Some(&[1.0, 2.0][..])),
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }

    #[test]
    fn noise_is_never_taken_for_the_wanted_table(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(read_as(&bytes, &["volts", "force"], Dialect::default()).is_err());
    }
}

#[test]
fn lines_that_are_not_rows_are_passed_over() {
    for text in [
        "# x,y\n1,2\n3,4\n",
        "sep=;\nx;y\nV;kg\n1;2\n3;4\n",
        "x,y\n1,2\n#5,6\n3,4\nEnd of log\n\0\0",
        "x,y\n1,2\nx,y\n3,4\n",
        "run,x,y\n#1,1,2\n#2,3,4\n",
        "run,x,y\na,1,2\nb,3,4\nTotal,4,6\n",
        "x,y,note\n1,2,\"two\nlines\"\n3,4\n",
    ] {
        assert_eq!(values(read(text)), [1.0, 2.0, 3.0, 4.0], "{text:?}");
    }
}

#[test]
fn thousands_are_read_only_where_the_file_or_the_user_settles_them() {
    assert_eq!(values(read("x;y\n1.234,5;2.000\n")), [1234.5, 2000.0]);
    assert_eq!(values(read("x,y\n\"1,234\",0.5\n")), [1234.0, 0.5]);
    assert_eq!(values(read("x;y\n1 234;\u{2212}0,5\n")), [1234.0, -0.5]);
    assert_refused("x;y\n1;0,5\n1.234;7\n", "line 3, column \"x\": \"1.234\" is ambiguous");
    assert_refused("x\ty\n1,234\t7\n", "line 2, column \"x\": \"1,234\" is ambiguous");
    for (mark, expected) in [(Mark::Point, 1234.0), (Mark::Comma, 1.234)] {
        let dialect = Dialect { decimal: Some(mark), ..Dialect::default() };
        assert_eq!(values(read_as(b"x\ty\n1,234\t7\n", &["x"], dialect)), [expected]);
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    assert_refused("x,y\n1,5,2,5\n", "line 2, column 3: \"2\" lies beyond");
    assert_refused("x;y\n0,5;1\n0.5;2\n", "decimal comma, but line 3");
    assert_refused(
        "Log\n\nx,y\r\n\r\n1,2\r\n\r\n3,4 V\r\n",
        "line 7, column \"y\": \"4 V\" mixes units with line 5",
    );
    assert_refused("x,y,note\n1,2,\"5 inch\n3,4,ok\n", "line 2, column 3: a quote opens");
    assert_refused("x,y\nE01,1\n", "give it to `missing`");
    assert_refused("x,y\n(9.25),1\n", "minus sign first");
    assert_refused("x,y,x\n1,2,3\n", "columns 1 and 3 are both named");
    assert_refused("x,z\n1,2\n", "no column \"y\" among \"x\", \"z\"");
    assert_refused("PK\x03\x04\x14\0\x06\0", "not an .xlsx or .ods workbook");
    assert_refused("\x7fELF\x02\x01\x01\0\0\x03", "not a text file");
    assert_refused("", "no table");
}

#[test]
fn every_gap_is_accounted_for() {
    let dialect = Dialect { missing: vec!["-200".into(), "ERR".into()], decimal: None };
    let text = b"x;y\n1;2\n3;-200,0\nerr;4\n5;\n\n6;NaN\n7;inf\n;\n8;9\n;\n;\n";
    let rows = read_as(text, &["x", "y"], dialect).unwrap();
    assert_eq!(
        rows.gaps().map(|(_, sentence)| sentence).collect::<Vec<_>>(),
        [
            "1 row with no value in any column, first on line 9",
            "1 row with no value in \"y\", first on line 5",
            "1 row marked as missing in \"x\", first on line 4",
            "1 row marked as missing in \"y\", first on line 3",
            "2 rows with NaN or infinity in \"y\", first on line 7",
            "1 line left blank, first on line 6",
        ]
    );
    assert_eq!(rows.all().count(), 8);
    assert_eq!(values(Ok(rows)), [1.0, 2.0, 8.0, 9.0]);
}

#[test]
fn too_many_rows_are_refused() {
    assert_refused(&format!("x,y\n{}", "1,2\n".repeat(MAX_ROWS + 1)), "limit");
}

#[test]
fn runs_of_spaces_are_one_delimiter() {
    for text in [
        "  x    y\n  1  2.0 \n\n  3  4.0\n",
        "Log of x and y\n# x y\n1 2\n3 4\n",
        "x[V] \"y (kg m)\"\n1,0 2\n3,0 4\n",
        "\"the run\" x y\n\"a b\" 1 2\nc 3 4\n",
    ] {
        assert_eq!(values(read(text)), [1.0, 2.0, 3.0, 4.0], "{text:?}");
    }
    assert_refused("x [V] y [kg]\n1 2\n3 4\n", "put a name that holds a space in quotes");
    assert_refused("the run x y\n7 1 2\n8 3 4\n", "line 2: only 3 of 4 cells");
    let one_column = read_as(b"raw x\n1 234\n2 345\n", &["raw x"], Dialect::default());
    assert_eq!(values(one_column), [1234.0, 2345.0]);
}

#[test]
fn times_are_seconds_since_1970() {
    let text = "x,y\n1970-01-02,1\n1970-01-01 00:01:00.5,2\nx,y\n1970-01-01T00:00-01:00,3\n";
    let rows = read(text).unwrap();
    assert_eq!([rows.is_time(0), rows.is_time(1)], [true, false]);
    assert_eq!(values(Ok(rows)), [86400.0, 1.0, 60.5, 2.0, 3600.0, 3.0]);
    assert_refused("x,y\n2026-03-01,1\n2026-03-02,1\n7,1\n", "a number in a column of times");
    assert_refused("x,y\n1,1\n2,1\n2026-03-02,1\n", "a time in a column of numbers");
}

#[test]
fn dates_are_read_as_spreadsheets_save_them() {
    let expected = values(read("x,y\n2026-03-01 14:05,1\n2026-03-13 00:00,2\n"));
    for [first, second] in [
        ["01/03/2026 14:05", "13/03/2026 00:00"],
        ["3/1/26 2:05 PM", "3/13/26 12:00:00 AM"],
        ["1.3.2026 14:05:00", "13.3.2026"],
        ["2026/03/01 14:05", "2026/03/13 0:00"],
        ["01-Mar-2026 14:05", "13-Mar-2026 00:00"],
    ] {
        assert_eq!(values(read(&format!("x,y\n{first},1\n{second},2\n"))), expected, "{first}");
    }
    assert_eq!(values(read("x;clock;y\n01/03/2026;14.05.00;1\n13/03/2026;00.00.00;2\n")), expected);
    assert_refused("x,y\n01/03/2026,1\n02/03/2026,2\n", "its day or its month first");
    assert_refused("x,y\n13/03/2026,1\n03/14/2026,2\n", "not spelt as the dates above it");
}

#[test]
fn other_spellings_of_times_are_named_as_the_cause() {
    let times = ["1 Mar 2026", "10:00", "2026-02-30", "31/02/2026", "2026-03-01T10:00[CET]"];
    for time in times {
        assert_refused(&format!("x,y\n{time},1\n"), "no valid date in a known spelling");
    }
}

#[test]
fn a_name_in_full_wins_over_one_with_a_unit() {
    assert_eq!(values(read("x [K],x,y\n9,1,2\n")), [1.0, 2.0]);
    assert_eq!(values(read("x (max),y (max)\n9,9\nx,y\n1,2\n")), [1.0, 2.0]);
    assert_refused("x [K],x [°C],y\n1,2,3\n", "could be \"x [K]\" or \"x [°C]\"");
}

#[test]
fn the_header_is_found_by_a_name_inside_a_transform() {
    for wanted in ["ln(x)", "sqrt(x)", "1/x"] {
        // By its shape alone, the line of units would be the header.
        let text = "x,y\nV,kg\n1,2\n";
        assert_eq!(names(text, wanted), ["x", "y"]);
        assert!(read_as(text.as_bytes(), &[wanted], Dialect::default()).is_err());
    }
}

#[test]
fn a_header_shows_that_three_digits_after_a_space_are_a_column() {
    let rows = read_as(b"x y\n100 201\n200 399\n", &["y"], Dialect::default());
    assert_eq!(values(rows), [201.0, 399.0]);
}

#[test]
fn a_stray_quote_in_a_title_is_no_wrapped_name() {
    let text = "\"Bench 3\n\"x\",\"y\"\n1,2\n3,4\n";
    assert_eq!(names(text, "2"), ["x", "y"]);
}

#[test]
fn names_keep_their_letters_in_the_encodings_of_windows() {
    let western = [
        "T [°C]",
        "T °C",
        "I (µA)",
        "µV",
        "Température",
        "Größe ±2",
        "m³/h",
        "°F",
        "W/m²",
        "Öl",
        "µg/m³",
    ];
    let encoded = western.map(|name| (name, Vec::from_iter(name.chars().map(|c| c as u8))));
    let others = [
        (
            "温度 [℃] センサー",
            b"\x89\xb7\x93\x78 [\x81\x8e] \x83\x5a\x83\x93\x83\x54\x81\x5b".to_vec(),
        ),
        ("Температура", b"\xd2\xe5\xec\xef\xe5\xf0\xe0\xf2\xf3\xf0\xe0".to_vec()),
    ];
    for (name, bytes) in encoded.into_iter().chain(others) {
        for [before, after] in [["", ",y\n1,2\n"], ["y;", "\r\n1;2\r\n"], ["", "|y\n1|2\n"]] {
            let file = [before.as_bytes(), &bytes, after.as_bytes()].concat();
            assert_eq!(read_as(&file, &[name], Dialect::default()).unwrap().names(), [name]);
        }
    }
}

#[test]
fn what_was_assumed_comes_back_as_a_notice() {
    let rows_of = |text: &str, names: &[&str]| {
        Table::read(text.into(), names, Dialect::default(), |table| table.rows_named(names))
            .unwrap()
    };
    assert_eq!(
        rows_of("1,2\n3,4\n", &["x", "y"]).notices,
        [Notice::NoHeader(vec!["x".into(), "y".into()])]
    );
    assert_eq!(rows_of("1 234\n", &["1"]).notices, [Notice::ReadAsOneNumber("1 234".into())]);
}

#[test]
fn a_typed_value_that_could_mean_two_things_is_refused() {
    for (text, value) in
        [("1.234", 1.234), ("1,5", 1.5), ("1,234.5", 1234.5), ("1970-01-02", 86_400.0)]
    {
        assert_eq!(value_of(text), Ok(value));
    }
    for text in ["1,234", "03/04/2026"] {
        assert!(value_of(text).unwrap_err().to_string().contains("two ways"), "{text}");
    }
}
