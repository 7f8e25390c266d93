//! Finding the periods that stand out in unevenly spaced readings.

use crate::statistics::sort_by_number;
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftDirection};

/// The number of frequencies within the width of one peak, so that the highest of them lies near its top.
const OVERSAMPLING: usize = 4;
/// The readings are spread over a grid with this many nodes to the shortest period, up to about `MOST_NODES` in all.
const NODES_FOR_A_PERIOD: f64 = 4.0;
const MOST_NODES: f64 = (1 << 20) as f64;

/// A period, and the amplitude of the sine that has it.
#[derive(Clone, Copy)]
pub struct Peak {
    pub period: f64,
    pub amplitude: f64,
}

/// Returns the periodogram's peaks between two periods, highest first. Each of the `points` is a place and a value.
pub fn peaks(points: &[(f64, f64)], [shortest, longest]: [f64; 2]) -> Vec<Peak> {
    let (first, last) = crate::statistics::extent(points.iter().map(|point| point.0));
    let spacing = (shortest / NODES_FOR_A_PERIOD).max((last - first) / MOST_NODES);
    if !(spacing.is_normal() && shortest < longest) {
        return Vec::new();
    }
    let len = (OVERSAMPLING * (((last - first) / spacing) as usize + 2)).next_power_of_two();
    let mut grid = vec![Complex::new(0.0, 0.0); len];
    for &(place, value) in points {
        let position = (place - first) / spacing;
        grid[position as usize].re += value * (1.0 - position.fract());
        grid[position as usize + 1].re += value * position.fract();
    }
    Radix4::new(len, FftDirection::Forward).process(&mut grid);

    // The FFT calls the system's own sine, whose last bit must not reach the fit.
    let rounded = |size: f64| f64::from(size as f32);
    let sizes = Vec::from_iter(grid[..len / 2].iter().map(|it| rounded(libm::hypot(it.re, it.im))));
    let peak = |(near, cycles): (&[f64], u32)| {
        // Find the top of the parabola through the three neighbouring sizes.
        let shift = (near[0] - near[2]) / (2.0 * (near[0] - 2.0 * near[1] + near[2]));
        let period = spacing * len as f64 / (f64::from(cycles) + shift);
        let is_a_peak =
            near[1] > near[0] && near[1] >= near[2] && (shortest..=longest).contains(&period);
        is_a_peak.then_some(Peak { period, amplitude: 2.0 * near[1] / points.len() as f64 })
    };
    let mut peaks = Vec::from_iter(sizes.windows(3).zip(1..).filter_map(peak));
    sort_by_number(&mut peaks, |it| -it.amplitude);
    peaks
}
