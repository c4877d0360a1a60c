//! Makes the files that are measured. The peers write them, so that both sides read the same bytes.

use super::measure::Workshop;
use super::shader::compute_shader;
use crate::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};

/// Writes a shader of `functions` functions in every form, and returns how many instructions it has.
pub(super) fn prepare(workshop: &Workshop, name: &str, functions: u32) -> Result<usize, Error> {
    fs::write(
        workshop.file(&format!("{name}.comp")),
        compute_shader(functions),
    )?;
    for step in [
        "glslang -V --target-env vulkan1.1 NAME.comp -o NAME.spv",
        "spirv-dis --raw-id --no-header NAME.spv -o NAME.spvasm",
        "mlir-translate -deserialize-spirv NAME.spv -o NAME.mlir",
        "mlir-opt -emit-bytecode NAME.mlir -o NAME.mlirbc",
    ] {
        workshop.sample(&step.replace("NAME", name))?;
    }
    let assembly = File::open(workshop.file(&format!("{name}.spvasm")))?;
    Ok(BufReader::new(assembly).lines().count())
}

/// Writes the folder `shaders`, with 50 copies each of shaders of 1 to 8 functions.
pub(super) fn prepare_folder(workshop: &Workshop) -> Result<(), Error> {
    let folder = workshop.file("shaders");
    fs::create_dir_all(&folder)?;
    for functions in 1..=8 {
        prepare(workshop, "member", functions)?;
        for copy in 0..50 {
            let name = format!("{functions}-{copy}.spv");
            fs::copy(workshop.file("member.spv"), folder.join(name))?;
        }
    }
    Ok(())
}
