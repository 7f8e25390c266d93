//! What the plots hold.

use crate::support::*;

/// The texts, and the number of circles and of polygons.
fn plot(csv: &str) -> (String, [usize; 2]) {
    let bench = Bench::with_data(csv);
    bench.fit("--polynomial 1");
    bench.run("plot model data.csv -o fit.svg");
    let svg = bench.read("fit.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    (
        tagged("text").filter_map(|node| node.text()).collect(),
        ["circle", "polygon"].map(|tag| tagged(tag).count()),
    )
}

#[test]
fn one_input_shows_the_data_and_a_band_under_plain_names() {
    let (texts, shapes) = plot(&readings(1, 25, 0.1, f64::sin).replacen('x', "<b>R&D</b>\x07", 1));
    assert_contains(&texts, r"<b>R&D</b>\u{7}");
    assert_contains(&texts, "residual");
    // Each row is in both panels, and the legend has one circle.
    assert_eq!(shapes, [51, 2]);
}

#[test]
fn several_inputs_show_the_curve_along_the_one_that_matters_most() {
    let (texts, shapes) = plot("a,b,y\n1,1,2\n2,1,3.1\n1,2,3\n3,5,7.9\n");
    assert_contains(&texts, "y at a = 2.000");
    assert_eq!(shapes, [9, 2]);
}

#[test]
fn awkward_ranges_get_readable_axes() {
    let csv = readings(1, 5000, 0.1, f64::sqrt);
    let (texts, shapes) = plot(&transformed(&csv, |x, y| [1.8e9 + x, y * 1e-200]));
    assert_contains(&texts, "x \u{2212} 1800000000");
    assert_contains(&texts, "y, in units of 1e-200");
    assert_contains(&texts, "4000 of 5000 rows");
    assert_eq!(shapes, [8001, 2]);
    assert_eq!(plot("x,y\n1,5\n2,5\n3,5\n").1, [7, 2]);
}
