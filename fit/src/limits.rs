//! Limits on the size of a model and of a table.

/// The most inputs that a model may have.
pub const MAX_INPUTS: usize = 16;
/// The most points that a Gaussian process may keep.
pub const MAX_POINTS: usize = 1024;
/// The most named kernels in one expression.
pub const MAX_KERNELS: usize = 8;
/// The most levels of parentheses in one expression.
pub const MAX_DEPTH: usize = 8;
/// The most targets that a model may have.
pub const MAX_TARGETS: usize = 16;

/// The largest size of a table's file, in bytes. A workbook must also fit once it is unpacked.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The most rows that a table may have.
pub const MAX_ROWS: usize = 5_000_000;
/// The most columns that a table may have. A spreadsheet has this many, and may save them all even if they are empty.
pub const MAX_COLUMNS: usize = 16_384;
/// The most cells (rows times columns) in a workbook's sheet. Each takes 32 bytes of memory, empty or not.
pub const MAX_SHEET_CELLS: usize = 10_000_000;
/// The most lines of titles and comments above a table.
pub const MAX_PREAMBLE_LINES: usize = 1000;
/// How many bytes are searched for the header. The limit keeps long lines from being split many times over.
pub const MAX_PREAMBLE_BYTES: usize = 4 << 20;

/// The version of the model files that are written, which is also the latest that can be read.
pub(crate) const MODEL_FILE_VERSION: u64 = 3;
