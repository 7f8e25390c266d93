//! Opening a model's file, and finding its columns by name.

use crate::arguments::ModelFile;
use crate::input;
use anyhow::{Result, bail};
use picogp_fit::table::{matching, text_of};
use picogp_fit::text::{quoted, quoted_list};
use picogp_fit::{Model, Output};

pub fn load(ModelFile { path, target }: &ModelFile) -> Result<Model> {
    let model = input::read(path, |bytes| Model::from_text(&text_of(&bytes)?))?;
    let Some(name) = target else { return Ok(model) };
    Ok(model.outputs()[position("target", target_names(&model), name)?].clone().into())
}

/// Returns the model's only output, for a command that takes one target.
pub fn only_output(model: &Model) -> Result<&Output> {
    let [output] = model.outputs() else {
        let names = quoted_list(target_names(model));
        bail!("the model has the targets {names}: choose one with --target");
    };
    Ok(output)
}

pub fn input_named(model: &Model, name: &str) -> Result<usize> {
    position("input", model.inputs().iter().map(|input| input.name.clone()).collect(), name)
}

fn target_names(model: &Model) -> Vec<String> {
    model.outputs().iter().map(|output| output.target().name.clone()).collect()
}

fn position(kind: &str, names: Vec<String>, name: &str) -> Result<usize> {
    let [index] = matching(&names, name)[..] else {
        bail!("{} is not one {kind} of the model, which has {}", quoted(name), quoted_list(names));
    };
    Ok(index)
}
