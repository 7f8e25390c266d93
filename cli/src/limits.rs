//! The largest tables that the tool reads. docs/cli.md lists the same.

pub const MAX_FILE_BYTES: u64 = 1 << 30;
pub const MAX_ROWS: usize = 5_000_000;
/// Lines of titles and comments above a table.
pub const MAX_PREAMBLE_LINES: usize = 1000;
