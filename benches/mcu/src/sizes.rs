//! The sizes measured. `build.rs` reads them too, to compile the C peers once for each.

/// Calls `$each!(n, d)` for every number of points and of inputs.
#[macro_export]
macro_rules! for_each_size {
    ($each:ident) => {
        $each!(32, 1);
        $each!(32, 3);
        $each!(64, 3);
        // Shows that nothing depends on a round number of points.
        $each!(30, 3);
    };
}
