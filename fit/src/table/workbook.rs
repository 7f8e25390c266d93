//! The sheets of an .xlsx or .ods file, as text with a line for each of their rows.

use super::{Mark, within};
use crate::error::{Error, Result};
use crate::limits::{MAX_FILE_BYTES, MAX_SHEET_CELLS};
use crate::text::quoted;
use calamine::{Cell, Data, DataRef, Ods, Range, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use quick_xml::events::Event;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor};

/// Both formats are zip archives, which start with these bytes.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// A cell of an .ods file takes space if it has one of these attributes. A program may leave out a value's type.
const FILLED: [&str; 8] = [
    "office:value-type",
    "calcext:value-type",
    "office:value",
    "office:string-value",
    "office:date-value",
    "office:time-value",
    "office:boolean-value",
    "table:formula",
];

/// One sheet of cells.
pub struct Sheet {
    /// How a message names the sheet.
    pub place: String,
    pub text: String,
    /// Whether the workbook has no other sheet, hidden or not.
    pub is_alone: bool,
}

/// The sheets that a user sees. Numbers are written with this `mark`.
pub fn sheets(bytes: &[u8], mark: Mark) -> Result<impl Iterator<Item = Result<Sheet>>> {
    let mut book = open(bytes)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let is_alone = sheets.len() == 1;
    Ok(sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible).map(
        move |sheet| {
            let place = format!("sheet {}", quoted(&sheet.name));
            let range = range(&mut book, &sheet.name).map_err(|error| within(&place, error))?;
            Ok(Sheet { place, text: as_text(&range, mark)?, is_alone })
        },
    ))
}

fn unreadable(cause: impl Display) -> Error {
    Error::Table {
        cause: format!("this is not an .xlsx or .ods workbook that can be read: {cause}"),
        option: None,
    }
}

fn open(bytes: &[u8]) -> Result<Sheets<Cursor<&[u8]>>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    // The archive's `decompressed_size` gives up on archives written as a stream, as LibreOffice's are.
    let sizes = (0..archive.len()).filter_map(|i| Some(archive.by_index_raw(i).ok()?.size()));
    require!(
        sizes.fold(0, u64::saturating_add) <= MAX_FILE_BYTES,
        "unpacked, the file is over the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    );
    // Left to tell the format itself, calamine would not say why a file fails.
    let Ok(content) = archive.by_name("content.xml") else {
        return Xlsx::new(Cursor::new(bytes)).map(Sheets::Xlsx).map_err(unreadable);
    };
    check_ods(BufReader::new(content))?;
    Ods::new(Cursor::new(bytes)).map(Sheets::Ods).map_err(unreadable)
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    require!(
        rows.saturating_mul(columns) <= MAX_SHEET_CELLS,
        "{rows} rows of {columns} columns are over the limit of {MAX_SHEET_CELLS} cells: \
         delete stray cells, or save it as CSV"
    );
    Ok(())
}

/// Measures the sheets of an .ods file, for which calamine allocates all the space up to the furthest cell.
/// Faults in the XML are left for calamine to name.
fn check_ods(content: impl BufRead) -> Result<()> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut rows, mut columns, mut widest) = (0_usize, 0_usize, 0);
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        let attribute = |name| tag.try_get_attribute(name).ok().flatten();
        let repeats = |name| attribute(name).and_then(|a| a.value.parse().ok()).unwrap_or(1);
        match tag.name().as_ref() {
            "table:table" => (rows, widest) = (0, 0),
            "table:table-row" => {
                (rows, columns) = (rows.saturating_add(repeats("table:number-rows-repeated")), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = columns.saturating_add(repeats("table:number-columns-repeated"));
                if FILLED.into_iter().any(|name| attribute(name).is_some()) {
                    widest = columns.max(widest);
                    check_size(rows, widest)?;
                }
            }
            _ => {}
        }
    }
}

fn range(book: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Range<Data>> {
    let Sheets::Xlsx(book) = book else { return book.worksheet_range(name).map_err(unreadable) };
    // Read cell by cell, so that a distant cell is refused before the space up to it is allocated.
    let (mut reader, mut cells, mut end) =
        (book.worksheet_cells_reader(name).map_err(unreadable)?, Vec::new(), (0, 0));
    while let Some(cell) = reader.next_cell().map_err(unreadable)? {
        if *cell.get_value() != DataRef::Empty {
            let (row, column) = cell.get_position();
            end = (row.max(end.0), column.max(end.1));
            check_size(end.0 as usize + 1, end.1 as usize + 1)?;
            cells.push(Cell::new((row, column), Data::from(cell.get_value().clone())));
        }
    }
    Range::from_sparse(cells).map_err(unreadable)
}

fn as_text(range: &Range<Data>, mark: Mark) -> Result<String> {
    let rows_above = vec![b'\n'; range.start().unwrap_or_default().0 as usize];
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(rows_above);
    for row in range.rows() {
        writer.write_record(row.iter().map(|cell| spelt(cell, mark))).map_err(unreadable)?;
    }
    String::from_utf8(writer.into_inner().map_err(unreadable)?).map_err(unreadable)
}

fn spelt(cell: &Data, mark: Mark) -> String {
    match cell {
        Data::Float(number) if mark == Mark::Comma => number.to_string().replace('.', ","),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            // A time of day is stored as less than a day, and has no date.
            let has_date = time.is_datetime() && time.as_f64() >= 1.0;
            if has_date { format!("{year:04}-{month:02}-{day:02} {clock}") } else { clock }
        }
        _ => cell.to_string().replace(['\r', '\n'], " "),
    }
}
