//! Writes calibration.h from src/lib.rs, into the folder that CMake names.

use cbindgen::{Builder, Config, EnumConfig, Language, RenameRule, Style};
use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/lib.rs");
    println!("cargo::rerun-if-env-changed=HEADER_DIR");
    let config = Config {
        language: Language::C,
        cpp_compat: true,
        style: Style::Type,
        usize_is_size_t: true,
        include_guard: Some("CALIBRATION_H".into()),
        enumeration: EnumConfig {
            rename_variants: RenameRule::QualifiedScreamingSnakeCase,
            ..EnumConfig::default()
        },
        ..Config::default()
    };
    let header = Path::new(&env::var("HEADER_DIR").or(env::var("OUT_DIR"))?).join("calibration.h");
    Builder::new().with_config(config).with_src("src/lib.rs").generate()?.write_to_file(header);
    Ok(())
}
