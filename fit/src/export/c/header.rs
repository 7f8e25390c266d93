//! The text of a header as it grows: names, literals, arrays, comments and shared helpers.

use crate::export::{ExportOptions, summary};
use crate::model::Description;
use crate::text::plain;

const HEADING: &str =
    "Written by `picogp export`, C format 1. Export again rather than editing it.";
const LINE_WIDTH: usize = 100;

/// The bytes of the largest array on an AVR, whose sizes are signed and have 16 bits.
const AVR_LARGEST_ARRAY: usize = 32_767;

/// The bytes of flash that a model may use on an AVR. An AVR's pointers reach 64 KB, of which the vectors and the
/// program's other constants need some.
const AVR_NEAR_FLASH: usize = 60_000;

/// Includes the text of one of the files in `templates/`.
macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("templates/", $name, ".c.in"))
    };
}
pub(super) use template;

/// Turns any text into a prefix for names in C and C++: ASCII letters and digits, with single underscores between
/// words.
pub fn identifier(text: &str) -> String {
    // A letter outside ASCII is spelt as its code point, so that names that differ only in such letters stay distinct.
    let spell =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("u{:04x}", u32::from(c)) };
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name =
        words.map(|word| word.chars().map(spell).collect::<String>()).collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("model_{name}").trim_end_matches('_').into()
    }
}

pub struct Header<'a> {
    pub options: &'a ExportOptions,
    name: String,
    /// The public interface, which comes first in the header because the user reads it.
    declarations: Vec<String>,
    definitions: Vec<String>,
    /// The names that appear in the declarations, each with its `$_` or `$^`. All other names are private.
    public_names: Vec<String>,
    /// The bytes that each array takes on an AVR.
    array_bytes: Vec<usize>,
}

impl<'a> Header<'a> {
    pub fn new(name: &str, options: &'a ExportOptions) -> Self {
        Self {
            options,
            name: identifier(name),
            declarations: Vec::new(),
            definitions: Vec::new(),
            public_names: Vec::new(),
            array_bytes: Vec::new(),
        }
    }

    fn expanded(&self, code: &str) -> String {
        let (real, suffix) = if self.options.f64 { ("double", "") } else { ("float", "f") };
        let code = code.trim_end().replace("$real", real).replace("$f", suffix);
        let mut pieces = code.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (marked, rest) = piece.split_at(name_len(piece));
            let (is_macro, own) = (marked.starts_with('^'), &marked[1..]);
            // A private name starts with `picogp` and ends with the model's name, so it cannot clash with a user's
            // names or another header's.
            let name = match self.public_names.iter().any(|public| public == marked) {
                true => format!("{}_{own}", self.name),
                false => format!("picogp_{own}_of_{}", self.name),
            };
            text += &(if is_macro { name.to_uppercase() } else { name } + rest);
        }
        text + "\n"
    }

    /// Adds a declaration to the interface. The `comment` may be any text: it is escaped, and no `$` in it is expanded.
    pub fn declare(&mut self, comment: &str, code: &str) {
        let names = code.split('$').skip(1).map(|piece| piece[..name_len(piece)].to_owned());
        self.public_names.extend(names);
        self.declarations.push(commented(comment) + &self.expanded(code));
    }

    /// Adds code to the implementation, unless the same code is there already.
    pub fn define(&mut self, code: &str) {
        if !self.definitions.iter().any(|known| known == code) {
            self.definitions.push(code.into());
        }
    }

    /// Declares a public function, and defines it with these statements.
    pub fn function(&mut self, comment: &str, signature: &str, body: &str) {
        self.declare(comment, &format!("static inline {signature};"));
        self.define(&format!("static inline {signature}\n{{\n{body}}}"));
    }

    pub fn literal(&self, value: f64) -> String {
        match self.options.f64 {
            true => format!("{value:?}"),
            // A compiler warns of a literal that is too small for its type.
            false if (value as f32).abs() < f32::MIN_POSITIVE => "0.0f".into(),
            false => format!("{:?}f", value as f32),
        }
    }

    pub fn literals(&self, values: impl IntoIterator<Item = f64>) -> Vec<String> {
        values.into_iter().map(|value| self.literal(value)).collect()
    }

    /// Defines an array in flash.
    pub fn array(&mut self, comment: &str, declarator: &str, items: &[String]) {
        self.in_flash(comment, declarator, &[items.len()], &wrapped(items, "    "));
    }

    /// Defines an array of rows that are equally long.
    pub fn rows(&mut self, comment: &str, declarator: &str, rows: &[Vec<String>]) {
        let short: Vec<_> = rows.iter().map(|row| format!("{{{}}}", row.join(", "))).collect();
        let text = match short.iter().all(|row| row.len() < LINE_WIDTH) {
            true => wrapped(&short, "    "),
            false => rows
                .iter()
                .map(|row| format!("    {{\n{}    }},\n", wrapped(row, "        ")))
                .collect(),
        };
        self.in_flash(comment, declarator, &[rows.len(), rows[0].len()], &text);
    }

    fn in_flash(&mut self, comment: &str, declarator: &str, sizes: &[usize], text: &str) {
        let bytes_on_an_avr = if declarator.starts_with("uint8_t ") { 1 } else { 4 };
        self.array_bytes.push(sizes.iter().product::<usize>() * bytes_on_an_avr);
        let sizes = String::from_iter(sizes.iter().map(|size| format!("[{size}]")));
        self.define(&format!(
            "/* {comment} */\nstatic const {declarator}{sizes} $^FLASH = {{\n{text}}};"
        ));
    }

    pub fn finish(self, models: &[&Description]) -> String {
        let summaries = Vec::from_iter(models.iter().map(|model| summary(model))).join("\n");
        let heading = commented(&format!("{HEADING}\n{summaries}"));
        let guard = format!("PICOGP_{}_H", self.name);
        let [mut includes, flash, end] =
            [template!("includes"), template!("flash"), template!("end")]
                .map(|code| self.expanded(code));
        if self.options.f64 {
            includes += &self.expanded(template!("needs_double"));
        }
        let (largest, all) =
            (self.array_bytes.iter().max(), self.array_bytes.iter().sum::<usize>());
        if largest > Some(&AVR_LARGEST_ARRAY) || all > AVR_NEAR_FLASH {
            includes += &template!("too_large_for_avr").replace("$BYTES", &all.to_string());
        }
        let definitions = Vec::from_iter(self.definitions.iter().map(|code| self.expanded(code)));
        let (declarations, definitions) = (self.declarations.join("\n"), definitions.join("\n"));
        format!(
            "{heading}#ifndef {guard}\n#define {guard}\n\n{includes}\n{declarations}\n{flash}\n{definitions}\n{end}\n#endif\n"
        )
    }
}

/// Returns the length of the mark (`_` or `^`) and the name that follow a `$`.
fn name_len(piece: &str) -> usize {
    1 + piece[1..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len() - 1)
}

/// Quotes a name for use in a comment.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", plain(name))
}

/// Turns text into a C comment. Nothing in the text can end the comment, nest another or form a trigraph.
fn commented(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if matches!(
            (safe.chars().last(), c),
            (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')
        ) {
            safe.push(' ');
        }
        safe.push(c);
    }
    match safe.lines().count() {
        0 => safe,
        1 => format!("/* {safe} */\n"),
        _ => format!(
            "/*\n{} */\n",
            safe.lines()
                .map(|line| format!(" * {line}").trim_end().to_owned() + "\n")
                .collect::<String>()
        ),
    }
}

/// Writes items with commas after them, wrapped into indented lines.
fn wrapped(items: &[String], indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() + 2 <= LINE_WIDTH) {
            Some(line) => *line += &format!(" {item},"),
            None => lines.push(format!("{indent}{item},")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
