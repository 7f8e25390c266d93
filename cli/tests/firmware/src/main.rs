//! Prints an exported model's answer to each query, in the columns of `picogp predict`.

#![no_std]
#![no_main]

use core::hint::black_box;

#[cfg(feature = "model")]
mod model {
    include!(env!("MODEL_SOURCE"));
}

// `QUERIES`, and their type `Query`.
include!(env!("QUERIES_SOURCE"));

#[board::entry]
fn main() -> ! {
    for &query in QUERIES {
        answer(black_box(query));
    }
    board::exit(true)
}

#[cfg(feature = "error-bars")]
fn answer(query: Query) {
    let prediction = model::predict(query);
    let (latent, observed) = (prediction.std_dev(), prediction.observed_std_dev());
    board::println!("{},{latent},{observed}", prediction.mean);
}

#[cfg(all(feature = "model", not(feature = "error-bars")))]
fn answer(query: Query) {
    board::println!("{}", model::predict_mean(query));
}

#[cfg(not(feature = "model"))]
fn answer(query: Query) {
    board::println!("{}", query[0]);
}
