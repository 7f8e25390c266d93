//! Does what the `wasm-bindgen` command would. That must be of exactly the binding's version, which one lock file ensures.

fn main() -> anyhow::Result<()> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path("target/wasm32-unknown-unknown/release/picogp_binding.wasm")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate("generated")
}
