//! The largest of everything that a model or a table may have.

/// Inputs of one model.
pub const MAX_INPUTS: usize = 16;
/// Points of a Gaussian process.
pub const MAX_POINTS: usize = 1024;
/// Named kernels in one expression.
pub const MAX_KERNELS: usize = 8;
/// Levels of parentheses in one expression.
pub const MAX_DEPTH: usize = 8;
/// Targets of one model.
pub const MAX_TARGETS: usize = 16;

/// Bytes of a table's file, for a workbook also once it is unpacked.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Rows of a table.
pub const MAX_ROWS: usize = 5_000_000;
/// Columns of a table: as many as a spreadsheet has, since it may save them all, empty.
pub const MAX_COLUMNS: usize = 16_384;
/// Rows times columns of a workbook's sheet, which is held in memory at 32 bytes a cell, empty or not.
pub const MAX_SHEET_CELLS: usize = 10_000_000;
/// Lines of titles and comments above a table.
pub const MAX_PREAMBLE_LINES: usize = 1000;
/// How far the header is looked for, so that long lines are not split many times over.
pub const MAX_PREAMBLE_BYTES: usize = 4 << 20;
