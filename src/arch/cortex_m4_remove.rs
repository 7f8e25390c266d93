//! Deleting the first row and column of a factor, on the Cortex-M4F. `linalg::remove` has the method.
//!
//! | Registers | Hold over the tiles | Hold at the corner |
//! |---|---|---|
//! | s0 to s16 | A tile | The corner, the reciprocals, a side, the weight and the number 1 |
//! | s17 to s20 | What is left of the deleted column | The same, which become the leads of the new rotations |
//! | s21 to s28 | The leads and the gains of four rotations | The gains and the keeps of the new rotations |
//! | s29 to s31 | Products | Products, and what is left of a side |

use super::{as_type_mut, has_panels};
use core::mem::MaybeUninit;

/// What the sweep carries from one panel to the next. The assembly relies on the order.
#[repr(C)]
pub(crate) struct Carried<T, const R: usize> {
    /// The sweep is gentle while each panel leaves the weight more than this share.
    pub gentle_share: T,
    pub weight: T,
    pub left_of_a: T,
    pub left_of_b: [T; R],
}

/// Does `Rotation::apply` to each entry, with the lead, the gain and the keep in these registers.
macro_rules! apply {
    ($([$lead:literal $gain:literal $keep:literal] to $entry:literal with $left:literal),*) => {
        concat!($(
            "vmul.f32 s29, s", $lead, ", s", $entry, "\n",
            "vmul.f32 s30, s", $gain, ", s", $left, "\n",
            "vmul.f32 s", $entry, ", s", $keep, ", s", $entry, "\n",
            "vsub.f32 s", $left, ", s", $left, ", s29\n",
            "vadd.f32 s", $entry, ", s", $entry, ", s30\n",
        )*)
    };
}

/// Rotates one column of a tile, whose last entry comes from the next panel.
macro_rules! column {
    (quickly, $index:literal, $lead:literal, $gain:literal, [$($entry:literal)*], $last:literal) => {
        concat!(
            "vldr s", $last, ", [{next}, #16 * ", $index, "]\n",
            four!("vmul" [0 29 30 31] [$lead $lead $lead $lead] [$($entry)* $last]),
            four!("vsub" [17 18 19 20] [17 18 19 20] [0 29 30 31]),
            four!("vmul" [0 29 30 31] [$gain $gain $gain $gain] [17 18 19 20]),
            four!("vadd" [$($entry)* $last] [$($entry)* $last] [0 29 30 31]),
        )
    };
    (carefully, $index:literal, $lead:literal, $gain:literal, [$a:literal $b:literal $c:literal], $last:literal) => {
        concat!(
            "vldr s", $last, ", [{next}, #16 * ", $index, "]\n",
            "vldr s31, [{rotations}, #32 + 4 * ", $index, "]\n",
            apply!([$lead $gain 31] to $a with 17, [$lead $gain 31] to $b with 18),
            apply!([$lead $gain 31] to $c with 19, [$lead $gain 31] to $last with 20),
        )
    };
}

/// Rotates a panel's tiles. Each entry moves one row up, so a tile is stored from one register further on.
macro_rules! tiles {
    ($how:ident) => {
        concat!(
            "9: vldmia {own}!, {{s0-s15}}\n vldmia {rotations}, {{s21-s28}}\n",
            column!($how, 0, 21, 25, [1 2 3], 4),
            column!($how, 1, 22, 26, [5 6 7], 8),
            column!($how, 2, 23, 27, [9 10 11], 12),
            column!($how, 3, 24, 28, [13 14 15], 16),
            "add {next}, #64\n add {rotations}, #48\n vstmia {targets}!, {{s1-s16}}\n",
            "cmp {rotations}, {end_of_rotations}\n bne 9b",
        )
    };
}

/// Works out the gain and the keep that go with a lead, and brings its reciprocal and the weight up to date.
macro_rules! rotation {
    ([$lead:literal $gain:literal $keep:literal] for $reciprocal:literal) => {
        concat!(
            concat!("vmul.f32 s29, s14, s", $lead, "\n vmul.f32 s29, s29, s", $reciprocal, "\n"),
            concat!("vmul.f32 s30, s29, s", $lead, "\n vadd.f32 s30, s15, s30\n"),
            concat!("vdiv.f32 s", $keep, ", s15, s30\n vmul.f32 s14, s14, s", $keep, "\n"),
            concat!("vmul.f32 s", $gain, ", s29, s", $keep, "\n"),
            concat!("vmul.f32 s", $reciprocal, ", s", $reciprocal, ", s", $keep),
        )
    };
}

/// Rotates a panel's four entries of one side, which lie `stride` bytes apart. It leaves them in s10 to s13.
/// The flags say whether the panel is the last, whose fourth entry is zero.
macro_rules! side {
    ($at:literal, $stride:literal, $left:literal) => {
        concat!(
            concat!("vldr s31, [{carried}, #", $left, "]\n vldr s10, [", $at, " + ", $stride, "]\n"),
            concat!("vldr s11, [", $at, " + 2 * ", $stride, "]\n vldr s12, [", $at, " + 3 * ", $stride, "]\n"),
            concat!("ite ne\n vldrne s13, [", $at, " + 4 * ", $stride, "]\n vsubeq.f32 s13, s15, s15\n"),
            apply!([17 21 25] to 10 with 31, [18 22 26] to 11 with 31),
            apply!([19 23 27] to 12 with 31, [20 24 28] to 13 with 31),
            concat!("vstr s31, [{carried}, #", $left, "]"),
        )
    };
}

/// Does the sweep of its twin `PanelFactor::remove_first`, for a factor of at most N rows. `lower` must be exactly the
/// panels of `reciprocals`. It does nothing and returns `None` unless the scalar is `f32` and the lengths suit.
#[inline(always)]
pub(crate) fn sweep<T: 'static, const N: usize, const R: usize>(
    lower: &mut [T],
    reciprocals: &mut [[T; 4]],
    (a, b): (&mut [T], &mut [[T; R]]),
    carried: &mut Carried<T, R>,
) -> Option<()> {
    let (lower, panels) = (as_type_mut::<T, f32>(lower)?, reciprocals.len());
    has_panels(lower, panels)
        .filter(|()| panels <= N / 4 + 1 && a.len().min(b.len()) >= 4 * panels)?;
    // Each panel but the last leaves four leads, four gains and four keeps here, before any are read.
    let mut rotations = MaybeUninit::<[[f32; 3]; N]>::uninit();
    let (lower, rotations) = (lower.as_mut_ptr(), rotations.as_mut_ptr());
    // SAFETY: the scalar and the lengths were checked, and the registers are declared.
    unsafe {
        assembly!([
            "add {next}, {targets}, #24",
            "2:",
            // The fourth row comes from the next panel. For the last panel any numbers will do.
            "cmp {panels}, #1", "it eq", "moveq {next}, {targets}",
            "mov {own}, {targets}",
            "mov {rotations}, {first_rotation}",
            "vldmia {own}!, {{s16-s19}}",
            "vldr s20, [{next}]",
            "add {next}, #16",
            "cmp {rotations}, {end_of_rotations}",
            "beq 4f",
            "cmp {is_gentle}, #0",
            "beq 3f",
            tiles!(quickly),

            // The corner's entries go straight to the registers of their new slots.
            "4:",
            "vmov.f32 s15, #1.0",
            "vldmia {own}!, {{s1-s2}}",
            "vldr s4, [{targets}]",
            "vldr s14, [{carried}, #4]",
            "vldr s6, [{reciprocals}, #4]", "vldr s7, [{reciprocals}, #8]", "vldr s8, [{reciprocals}, #12]",
            "subs {panels}, #1",
            "beq 5f",
            "vldr s3, [{next}]", "vldr s5, [{next}, #16]", "vldr s0, [{next}, #32]",
            "vldr s9, [{reciprocals}, #16]",
            "6:",
            "vmov.f32 s16, s14",
            rotation!([17 21 25] for 6),
            apply!([17 21 25] to 1 with 18, [17 21 25] to 2 with 19, [17 21 25] to 3 with 20),
            rotation!([18 22 26] for 7),
            apply!([18 22 26] to 4 with 19, [18 22 26] to 5 with 20),
            rotation!([19 23 27] for 8),
            apply!([19 23 27] to 0 with 20),
            rotation!([20 24 28] for 9),
            "vstmia {targets}!, {{s0-s5}}",
            "vstmia {reciprocals}!, {{s6-s9}}",
            "vstr s14, [{carried}, #4]",
            side!("{a}, #0", "4", "8"),
            "vstmia {a}!, {{s10-s13}}",
            ".set .Loutput, 0",
            ".rept {outputs}",
            side!("{b}, #.Loutput", "4 * {outputs}", "12 + .Loutput"),
            ".if {outputs} == 1",
            "vstmia {b}, {{s10-s13}}",
            ".else",
            "vstr s10, [{b}, #.Loutput]", "vstr s11, [{b}, #.Loutput + 4 * {outputs}]",
            "vstr s12, [{b}, #.Loutput + 8 * {outputs}]", "vstr s13, [{b}, #.Loutput + 12 * {outputs}]",
            ".endif",
            ".set .Loutput, .Loutput + 4",
            ".endr",
            "beq 7f",

            "vldr s29, [{carried}]",
            "vmul.f32 s16, s16, s29",
            "vstmia {end_of_rotations}!, {{s17-s28}}",
            "vcmp.f32 s14, s16", "vmrs APSR_nzcv, fpscr", "it le", "movle {is_gentle}, #0",
            "add {b}, #16 * {outputs}",
            // This is the start of the panel after the next.
            "add {next}, #72",
            "b 2b",

            "3:",
            tiles!(carefully),
            "b 4b",
            "5:",
            four!("vsub" [3 5 0 9] [15 15 15 15] [15 15 15 15]),
            "b 6b",
            "7:",
            ]
            outputs = const R,
            targets = inout(reg) lower => _,
            reciprocals = inout(reg) reciprocals.as_mut_ptr() => _,
            a = inout(reg) a.as_mut_ptr() => _,
            b = inout(reg) b.as_mut_ptr() => _,
            panels = inout(reg) panels => _,
            is_gentle = inout(reg) 1 => _,
            end_of_rotations = inout(reg) rotations => _,
            first_rotation = in(reg) rotations,
            carried = in(reg) core::ptr::from_mut(carried),
            own = out(reg) _, next = out(reg) _, rotations = out(reg) _,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("d8") _, out("d9") _, out("d10") _, out("d11") _, out("d12") _, out("d13") _, out("d14") _, out("d15") _,
            options(nostack),
        );
    }
    Some(())
}
