//! The largest tables that the tool reads. docs/tables.md lists the same.

/// For a workbook, also once it is unpacked.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
pub const MAX_ROWS: usize = 5_000_000;
/// As many as a spreadsheet has, since it may save them all, empty.
pub const MAX_COLUMNS: usize = 16_384;
/// Rows times columns. A sheet is held in memory at 32 bytes a cell, empty or not.
pub const MAX_SHEET_CELLS: usize = 10_000_000;
/// Lines of titles and comments above a table.
pub const MAX_PREAMBLE_LINES: usize = 1000;
/// How far the header is looked for, so that long lines are not split many times over.
pub const MAX_PREAMBLE_BYTES: usize = 4 << 20;
