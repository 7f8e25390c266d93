//! The largest of everything that the tool accepts. docs/cli.md lists the same.

pub const MAX_FILE_BYTES: u64 = 1 << 30;
pub const MAX_ROWS: usize = 5_000_000;
pub const MAX_INPUTS: usize = 16;
pub const MAX_POINTS: usize = 1024;
/// Named kernels in one expression.
pub const MAX_KERNELS: usize = 8;
/// Levels of parentheses in one expression.
pub const MAX_DEPTH: usize = 8;
/// Lines of titles and comments above a table.
pub const MAX_PREAMBLE_LINES: usize = 1000;
