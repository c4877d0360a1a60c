//! What verified IR must survive.

use super::Reader;
use crate::forms::check_every_form;
use koine_ir::print::{self, Style, module_to_string};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::verify::verify;
use koine_ir::{Module, graphviz};
use koine_spirv::{ValidateOptions, WriteOptions};

/// Sends the verified `module` through every form, writer, pass and conversion.
///
/// A pass or a writer of one dialect may refuse it. What they give must be sound.
pub fn check_module(module: &Module) -> Result<(), String> {
    check_every_form(module)?;
    for options in [
        print::Options::new().style(Style::Mlir),
        print::Options::new().local_scope(true),
    ] {
        read_back(Reader::Text, module_to_string(module, options).as_bytes())
            .map_err(|why| format!("{why} ({options:?})"))?;
    }
    _ = (graphviz::op_graph(module), graphviz::control_flow(module));
    let spirv_passes: &[&Pass] = &[
        &koine_spirv::UPDATE_VCE,
        &koine_spirv::STRIP_DEBUG,
        &koine_spirv::OPTIMIZE,
    ];
    for pass in [
        koine_ir::transform::PASSES,
        koine_passes::PASSES,
        koine_core::transforms::PASSES,
        koine_core_msl::STEPS,
        koine_standard::PASSES,
        spirv_passes,
    ]
    .concat()
    {
        after(pass, module)?;
    }
    run_functions(module);
    check_routes_from_standard(module)?;
    check_spirv(module)?;
    check_routes_from_core(module)?;
    after(&koine_core_spirv::CONVERT_SPIRV_TO_CORE, module)?
        .map_or(Ok(()), |lifted| check_routes_from_core(&lifted))
}

/// Whatever a function without parameters does, the interpreter must come to an end.
fn run_functions(module: &Module) {
    const STEPS: u64 = 10_000;
    let mut printed = std::io::sink();
    let mut machine = koine_standard::run::Machine::new(module, &mut printed);
    for name in module.top().children().filter_map(|op| op.symbol_name()) {
        machine.limit_steps(STEPS);
        _ = machine.call_with_json(name.as_str(module.context()), &[]);
    }
}

fn check_routes_from_standard(module: &Module) -> Result<(), String> {
    if let Some(kernels) = after(&koine_standard_core::CONVERT_GPU_TO_CORE, module)? {
        check_routes_from_core(&kernels)?;
    }
    let mut lowered = module.clone();
    for pass in koine_standard::PASSES {
        lowered = after(pass, &lowered)?.unwrap_or(lowered);
    }
    _ = koine_standard_llvm::write(&lowered);
    Ok(())
}

fn check_routes_from_core(module: &Module) -> Result<(), String> {
    if let Some(lowered) = after(&koine_core_spirv::CONVERT_CORE_TO_SPIRV, module)? {
        check_spirv(&lowered)?;
    }
    let raised = after(&koine_core_msl::CONVERT_CORE_TO_MSL, module)?;
    for module in raised.iter().chain([module]) {
        _ = (koine_msl::print(module), koine_msl::reflect(module));
    }
    Ok(())
}

/// A copy of `module` after `pass`, unless the pass refuses it.
fn after(pass: &Pass, module: &Module) -> Result<Option<Module>, String> {
    let mut module = module.clone();
    if pass.run(&mut module, &PassOptions::default()).is_err() {
        return Ok(None);
    }
    verify(&module).map_err(|errors| {
        format!(
            "`--{}` leaves IR that does not verify: {}",
            pass.name(),
            errors[0]
        )
    })?;
    Ok(Some(module))
}

/// If `module` can be written as SPIR-V, that binary is read, and is written again as the same.
fn check_spirv(module: &Module) -> Result<(), String> {
    let Ok(binary) = koine_spirv::write(module, WriteOptions::new()) else {
        return Ok(());
    };
    // Whatever it finds, the validator must come to an end.
    binary.validate(ValidateOptions::new().environment("vulkan1.3".parse()?));
    let bytes = binary.to_bytes();
    check_binary(&bytes, &read_back(Reader::Spirv, &bytes)?)
}

/// `module`, which was read from the SPIR-V in `bytes`, is written as a binary that means the same.
pub(super) fn check_binary(bytes: &[u8], module: &Module) -> Result<(), String> {
    let binary = koine_spirv::write(module, WriteOptions::new())
        .map_err(|error| format!("SPIR-V that was read cannot be written: {error}"))?;
    koine_spirv::difference(bytes, &binary.to_bytes())
        .map_or(Ok(()), |loss| Err(format!("through SPIR-V: {loss}")))
}

fn read_back(reader: Reader, bytes: &[u8]) -> Result<Module, String> {
    let module = reader
        .read(bytes)
        .and_then(|module| verify(&module).map(|()| module));
    module.map_err(|errors| format!("{reader:?} that was written cannot be read: {}", errors[0]))
}
