//! The binding to a peer that implements `c/peer.h`.

/// Measures the C peer that `build.rs` compiled and linked under the name `$peer`.
#[macro_export]
macro_rules! measure_c_peer {
    ($peer:literal) => {
        macro_rules! measure {
            ($n:literal, $d:literal) => {
                $crate::measure_c_gp!($peer, $n, $d)
            };
        }
        $crate::for_each_size!(measure);
        $crate::measure_c_linear!($peer);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! measure_c_gp {
    ($peer:literal, $n:literal, $d:literal) => {{
        use $crate::{Prediction, workload::Settings};

        // SAFETY: the signatures are those of c/peer.h. The C side keeps no pointer, and only one
        // thread touches its static model.
        unsafe extern "C" {
            #[link_name = concat!($peer, "_", $n, "_", $d, "_init")]
            safe fn init(settings: &Settings);
            #[link_name = concat!($peer, "_", $n, "_", $d, "_fit")]
            safe fn fit(xs: &[[f32; $d]; $n], ys: &[f32; $n]) -> bool;
            #[link_name = concat!($peer, "_", $n, "_", $d, "_mean")]
            safe fn mean(x: &[f32; $d]) -> f32;
            #[link_name = concat!($peer, "_", $n, "_", $d, "_predict")]
            safe fn predict(x: &[f32; $d]) -> Prediction;
            #[link_name = concat!($peer, "_", $n, "_", $d, "_slide")]
            safe fn slide(x: &[f32; $d], y: f32) -> bool;
        }

        struct Model;

        impl $crate::Gp<$n, $d> for Model {
            fn fit(&mut self, xs: &[[f32; $d]; $n], ys: &[f32; $n]) -> bool {
                fit(xs, ys)
            }

            fn mean(&self, x: &[f32; $d]) -> f32 {
                mean(x)
            }

            fn predict(&self, x: &[f32; $d]) -> Prediction {
                predict(x)
            }

            fn slide(&mut self, x: &[f32; $d], y: f32) -> bool {
                slide(x, y)
            }
        }

        init(&$crate::workload::settings());
        $crate::measure::gp(&mut Model);
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! measure_c_linear {
    ($peer:literal) => {{
        use $crate::{Prediction, workload::Settings};

        // SAFETY: as for the Gaussian process.
        unsafe extern "C" {
            #[link_name = concat!($peer, "_linear_init")]
            safe fn init(settings: &Settings);
            #[link_name = concat!($peer, "_linear_update")]
            safe fn update(x: f32, y: f32);
            #[link_name = concat!($peer, "_linear_predict")]
            safe fn predict(x: f32) -> Prediction;
        }

        struct Model;

        impl $crate::Linear for Model {
            fn update(&mut self, x: f32, y: f32) -> bool {
                update(x, y);
                true
            }

            fn predict(&self, x: f32) -> Prediction {
                predict(x)
            }
        }

        init(&$crate::workload::settings());
        $crate::measure::linear(&mut Model);
    }};
}
