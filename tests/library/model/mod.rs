//! The models, each in its own module, and what several of them share.

mod dynamic;
mod exact;
mod formulas;
mod inverse;
mod linear;
mod outputs;
mod prediction;
mod raw_units;
mod robust;
mod slopes;
mod sparse;
mod temporal;
mod tracker;
mod unit;
mod verbs;
mod views;
mod weights;
