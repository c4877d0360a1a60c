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
