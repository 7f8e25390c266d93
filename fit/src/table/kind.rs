//! What a column holds, going by its cells.

use super::cell::{Cell, is_a_label, looks_like_a_reading, quantity};
use super::dates::is_time;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Numbers, with or without a unit, and no more text than numbers.
    Numbers,
    Times,
    /// Texts that seem meant as numbers.
    Unreadable,
    Other,
}

#[derive(Clone, Default)]
pub struct Tally {
    numbers: usize,
    texts: usize,
    /// How many of the texts seem meant as numbers.
    like_readings: usize,
    has_time: bool,
    /// These three fields count numbers that could be samples' names, such as `2b`: the letter of the first, how many
    /// there are, and whether their letters differ. One letter throughout is a unit.
    letter: Option<String>,
    labels: usize,
    do_letters_differ: bool,
}

impl Tally {
    pub fn add(&mut self, text: &str, cell: Cell) {
        match cell {
            Cell::Number => {
                self.numbers += 1;
                if let Some((_, letter)) = is_a_label(text).then(|| quantity(text)).flatten() {
                    self.labels += 1;
                    self.do_letters_differ |=
                        self.letter.get_or_insert_with(|| letter.into()) != letter;
                }
            }
            Cell::Text => {
                self.texts += 1;
                self.like_readings += usize::from(looks_like_a_reading(text));
                self.has_time = self.has_time || is_time(text);
            }
            Cell::Absent(_) => {}
        }
    }

    pub fn kind(&self) -> Kind {
        let Self { numbers, texts, .. } = *self;
        if self.do_letters_differ && self.labels == numbers {
            Kind::Other
        } else if numbers > 0 && numbers >= texts {
            Kind::Numbers
        } else if self.has_time {
            Kind::Times
        } else if texts > 0 && 3 * (numbers + self.like_readings) > numbers + texts {
            Kind::Unreadable
        } else {
            Kind::Other
        }
    }
}
