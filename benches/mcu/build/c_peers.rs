//! Compiler settings for CMSIS-DSP and Eigen on the Cortex-M4F and M55.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[macro_use]
#[path = "../src/sizes.rs"]
mod sizes;

fn cpu() -> &'static [&'static str] {
    match env::var("TARGET").unwrap().as_str() {
        "thumbv7em-none-eabihf" => &["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16"],
        "thumbv8m.main-none-eabihf" => &["-mcpu=cortex-m55", "-flax-vector-conversions"],
        _ => panic!("the C peers are for the Cortex-M4F and M55"),
    }
}

const CMSIS_SOURCES: [&str; 6] = [
    "CommonTables/arm_common_tables.c",
    "BasicMathFunctions/arm_dot_prod_f32.c",
    "MatrixFunctions/arm_mat_cholesky_f32.c",
    "MatrixFunctions/arm_mat_solve_lower_triangular_f32.c",
    "MatrixFunctions/arm_mat_solve_upper_triangular_f32.c",
    "MatrixFunctions/arm_mat_vec_mult_f32.c",
];

pub fn build() {
    if cfg!(feature = "cmsis") {
        cmsis();
    }
    if cfg!(feature = "eigen") {
        eigen();
    }
    link_newlib();
}

fn cmsis() {
    println!("cargo::rerun-if-changed=scripts/fetch-cmsis");
    let root = path_from(&mut Command::new("scripts/fetch-cmsis"));
    let mut build = compiler();
    build
        .include(root.join("Include"))
        .include(root.join("PrivateInclude"))
        // Drops the dependency on CMSIS-Core, whose intrinsics the f32 routines do not use.
        .define("__GNUC_PYTHON__", None)
        .define("ARM_MATH_LOOPUNROLL", None);
    compile_peer(&build, "cmsis", "c");
    build.files(CMSIS_SOURCES.map(|file| root.join("Source").join(file))).compile("cmsis_dsp");
}

fn eigen() {
    println!("cargo::rerun-if-env-changed=EIGEN3_INCLUDE_DIR");
    let headers = env::var("EIGEN3_INCLUDE_DIR").unwrap_or("/usr/include/eigen3".into());
    let mut build = compiler();
    build
        .cpp(true)
        .cpp_link_stdlib(None)
        .std("c++17")
        .flags(["-isystem", &headers])
        .flags(["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"])
        // Without this, Eigen takes its temporaries from the heap on bare metal.
        .define("EIGEN_ALLOCA", "__builtin_alloca");
    compile_peer(&build, "eigen", "cpp");
}

fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build
        .no_default_flags(true)
        .inherit_rustflags(false)
        .flags(cpu())
        .flags(["-mthumb", "-mfloat-abi=hard"])
        .flags(["-O3", "-ffast-math", "-ffunction-sections", "-fdata-sections"])
        .define("NDEBUG", None)
        .include("c")
        .warnings(true)
        .warnings_into_errors(true);
    build
}

/// Compiles the Gaussian process once for each size, so that its loops have constant bounds.
fn compile_peer(build: &cc::Build, peer: &str, extension: &str) {
    let compile = |build: &mut cc::Build, file: &str, prefix: String| {
        build
            .define("PREFIX", prefix.as_str())
            .file(Path::new("c").join(peer).join(file).with_extension(extension))
            .compile(&prefix);
    };
    macro_rules! compile_gp {
        ($n:literal, $d:literal) => {
            compile(
                build.clone().define("POINTS", stringify!($n)).define("INPUTS", stringify!($d)),
                "gp",
                format!("{peer}_{}_{}", $n, $d),
            )
        };
    }
    for_each_size!(compile_gp);
    compile(&mut build.clone(), "linear", format!("{peer}_linear"));
}

/// Gives the peers the `memmove` that they would have in a C firmware. Their `expf` is Rust's, which is quicker
/// than newlib's.
fn link_newlib() {
    let mut gcc = compiler().get_compiler().to_command();
    let libc = path_from(gcc.arg("-print-file-name=libc.a"));
    println!("cargo::rustc-link-search={}", libc.parent().unwrap().display());
    compiler().file("c/no_heap.c").compile("no_heap");
    println!("cargo::rustc-link-lib=static=c");
}

fn path_from(command: &mut Command) -> PathBuf {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap().trim().into()
}
