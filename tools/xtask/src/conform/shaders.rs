//! The checks that SPIRV-Tools, a Vulkan driver and the model of Metal judge.

use super::Check;
use super::case::{Case, Miss, require};

const SPIRV: &[&str] = &["spv", "spvasm"];
const VULKAN: &str = "spirv-val --target-env vulkan1.3 --scalar-block-layout";

pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "spirv-forms",
        extensions: SPIRV,
        judge: comes_back,
    },
    Check {
        name: "spirv-invalid",
        extensions: SPIRV,
        judge: is_refused,
    },
    Check {
        name: "spirv-assembly",
        extensions: &["spvasm"],
        judge: is_assembled,
    },
    Check {
        name: "spirv-optimize",
        extensions: SPIRV,
        judge: is_optimized,
    },
    Check {
        name: "spirv-lift",
        extensions: SPIRV,
        judge: is_lifted,
    },
    Check {
        name: "spirv-optimize-agrees",
        extensions: SPIRV,
        judge: agrees_when_optimized,
    },
    Check {
        name: "spirv-lift-agrees",
        extensions: SPIRV,
        judge: agrees_when_lifted,
    },
    Check {
        name: "spirv-metal",
        extensions: SPIRV,
        judge: |case| {
            vulkan_shader(case)?;
            becomes_metal(case, "given.spv")
        },
    },
    Check {
        name: "llvm",
        extensions: &["ll"],
        judge: is_compiled,
    },
    Check {
        name: "tint-spirv",
        extensions: &["tir"],
        judge: |case| becomes_vulkan(case, "INPUT"),
    },
    Check {
        name: "tint-metal",
        extensions: &["tir"],
        judge: |case| becomes_metal(case, "INPUT"),
    },
];

/// Makes `given.spv`.
fn binary(case: &Case) -> Result<(), Miss> {
    if case.input.ends_with(".spv") {
        std::fs::copy(case.path(&case.input), case.path("given.spv"))?;
        return Ok(());
    }
    case.given(&assembler(case, &case.input, "given.spv")?)?;
    Ok(())
}

/// The command that assembles `source`. `spirv-as` takes the version from its flags, and not from the header's comment.
fn assembler(case: &Case, source: &str, output: &str) -> Result<String, Miss> {
    let text = case.text(source)?;
    let version = text
        .lines()
        .find_map(|line| line.strip_prefix("; Version: "));
    let version = version.map_or("1.6", str::trim);
    Ok(format!(
        "spirv-as --target-env spv{version} {source} -o {output}"
    ))
}

fn valid_binary(case: &Case) -> Result<(), Miss> {
    binary(case)?;
    case.given("spirv-val given.spv")?;
    Ok(())
}

/// The stage and the name of each entry point.
fn entry_points(case: &Case, file: &str) -> Result<Vec<(String, String)>, Miss> {
    let mut found = Vec::new();
    for line in case.run(&format!("spirv-dis --raw-id {file}"))?.lines() {
        if let Some(operands) = line.trim_start().strip_prefix("OpEntryPoint ") {
            let stage = operands.split(' ').next().unwrap_or_default();
            let name = operands.split('"').nth(1).unwrap_or_default();
            found.push((stage.to_owned(), name.to_owned()));
        }
    }
    Ok(found)
}

/// Skips all but the stages that Metal has.
fn vulkan_shader(case: &Case) -> Result<(), Miss> {
    binary(case)?;
    case.given(&format!("{VULKAN} given.spv"))?;
    let found = entry_points(case, "given.spv")?;
    let is_plain = |(stage, _): &(String, String)| {
        ["Vertex", "Fragment", "GLCompute"].contains(&stage.as_str())
    };
    if found.is_empty() || !found.iter().all(is_plain) {
        return Err(Miss::Skipped);
    }
    Ok(())
}

/// Skips all but a compute shader that can be run, and whose result is taken to be defined because `spirv-opt` keeps it.
fn steady_kernel(case: &Case) -> Result<(), Miss> {
    vulkan_shader(case)?;
    let main = ("GLCompute".to_owned(), "main".to_owned());
    if entry_points(case, "given.spv")? != [main] {
        return Err(Miss::Skipped);
    }
    case.given("spirv-opt --scalar-block-layout -O given.spv -o reference.spv")?;
    case.given("kernels-agree given.spv reference.spv")?;
    Ok(())
}

fn comes_back(case: &Case) -> Result<(), Miss> {
    valid_binary(case)?;
    case.run("koine roundtrip given.spv")?;
    case.run("koine translate given.spv -o text.mlir")?;
    case.run("koine translate text.mlir -o back.spv")?;
    case.run("spirv-val back.spv")?;
    case.run("koine translate back.spv -o again.mlir")?;
    let is_stable = case.text("again.mlir")? == case.text("text.mlir")?;
    require(is_stable, "a second trip gives other text")
}

fn is_refused(case: &Case) -> Result<(), Miss> {
    binary(case)?;
    if case.succeeds("spirv-val given.spv")? {
        return Err(Miss::Skipped);
    }
    if case.succeeds("koine translate given.spv -o written.spv")? {
        case.run("spirv-val written.spv")?;
    }
    Ok(())
}

fn is_assembled(case: &Case) -> Result<(), Miss> {
    valid_binary(case)?;
    case.run("koine diff given.spv INPUT")?;
    case.run("koine translate given.spv -o ours.spvasm")?;
    case.run(&assembler(case, "ours.spvasm", "theirs.spv")?)?;
    case.run("koine diff given.spv theirs.spv")?;
    Ok(())
}

fn is_optimized(case: &Case) -> Result<(), Miss> {
    valid_binary(case)?;
    case.run("koine opt -O given.spv -o fast.spv")?;
    case.run("spirv-val fast.spv")?;
    let are_kept = entry_points(case, "fast.spv")? == entry_points(case, "given.spv")?;
    require(are_kept, "the entry points have changed")
}

fn is_lifted(case: &Case) -> Result<(), Miss> {
    vulkan_shader(case)?;
    case.run("koine opt --convert-spirv-to-core given.spv -o core.mlir")?;
    becomes_vulkan(case, "core.mlir")
}

fn agrees_when_optimized(case: &Case) -> Result<(), Miss> {
    steady_kernel(case)?;
    case.run("koine opt -O given.spv -o fast.spv")?;
    case.run(&format!("{VULKAN} fast.spv"))?;
    case.run("kernels-agree given.spv fast.spv")?;
    Ok(())
}

fn agrees_when_lifted(case: &Case) -> Result<(), Miss> {
    steady_kernel(case)?;
    is_lifted(case)?;
    case.run("kernels-agree given.spv ours.spv")?;
    Ok(())
}

fn becomes_vulkan(case: &Case, file: &str) -> Result<(), Miss> {
    case.run(&format!(
        "koine translate --freeze-sizes {file} -o ours.spv"
    ))?;
    case.run(&format!("{VULKAN} ours.spv"))?;
    Ok(())
}

fn becomes_metal(case: &Case, file: &str) -> Result<(), Miss> {
    case.run(&format!(
        "koine translate --freeze-sizes {file} -o ours.metal"
    ))?;
    case.run("metal-check ours.metal")?;
    Ok(())
}

fn is_compiled(case: &Case) -> Result<(), Miss> {
    case.run("koine translate INPUT -o ours.spv")?;
    case.run("spirv-val ours.spv")?;
    Ok(())
}
