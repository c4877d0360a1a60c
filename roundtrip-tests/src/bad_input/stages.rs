//! Checks of what comes after a reader. Each does one thing with its input, so a fuzzer gets many more tries at it.

use super::{REGISTRY, Reader};
use crate::random_program;
use koine_core::interpreter::Interpreter;
use koine_core::ops::{CoreModule, Func};
use koine_ir::transform::{Pass, PassManager};
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Module, Op, Severity};
use koine_spirv::ops::SpirvModule;
use koine_spirv::{ReadOptions, ValidateOptions};
use koine_standard::run::Machine;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

const STEPS: u64 = 20_000;

/// Something that works on a user's module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The rules of SPIR-V, for any environment.
    Validator,
    /// `-O`. It keeps valid SPIR-V valid, and keeps what a public function computes.
    Optimizer,
    /// The interpreters of the standard dialects and of the core dialect.
    Interpreter,
}

impl Stage {
    /// Every stage.
    pub const ALL: [Self; 3] = [Self::Validator, Self::Optimizer, Self::Interpreter];

    /// The reader of its input.
    pub fn reader(self) -> Reader {
        match self {
            Self::Validator => Reader::Spirv,
            Self::Optimizer | Self::Interpreter => Reader::Text,
        }
    }

    /// The seeds of its reader that get as far as this stage, and some random programs.
    pub fn seeds(self) -> Vec<Vec<u8>> {
        let mut seeds = self.reader().seeds();
        seeds.extend((0..100).map(|seed| random_program(seed, 1).into_bytes()));
        seeds.retain(|seed| self.check(seed) != Ok(false));
        seeds
    }

    /// Whether `bytes` give the stage anything to do. The error says which promise was broken.
    pub fn check(self, bytes: &[u8]) -> Result<bool, String> {
        if self == Self::Validator {
            return validate(bytes);
        }
        let Ok(module) = self.reader().read(bytes) else {
            return Ok(false);
        };
        if verify(&module).is_err() {
            return Ok(false);
        }
        if self == Self::Optimizer {
            return optimize(module);
        }
        Ok(!outcomes(&module, STEPS, |_| true).is_empty())
    }
}

fn validate(bytes: &[u8]) -> Result<bool, String> {
    let mut is_valid = false;
    for environment in ["spv1.6", "vulkan1.0", "vulkan1.3", "opencl2.2"] {
        let context = Context::new(&REGISTRY);
        let options = ValidateOptions::new().environment(environment.parse()?);
        match koine_spirv::read_valid(&context, "input", bytes, ReadOptions::new(), options) {
            Ok(_) => is_valid = true,
            Err(errors) if errors.is_empty() => return Err("a refusal has no error".into()),
            Err(_) => {}
        }
    }
    Ok(is_valid)
}

fn optimize(mut module: Module) -> Result<bool, String> {
    if !SpirvModule::all_in(module.top()).is_empty() {
        if first_spirv_error(&module).is_some() {
            return Ok(false);
        }
        let was_validated = is_lowered(&module);
        run(&koine_spirv::OPTIMIZE, &mut module)?;
        return match first_spirv_error(&module) {
            Some(error) if was_validated => {
                Err(format!("`-O` leaves SPIR-V that is not valid: {error}"))
            }
            _ => Ok(true),
        };
    }
    let is_public = |op: Op<'_>| !op.is_discardable();
    let before = outcomes(&module, STEPS, is_public);
    run(&koine_passes::OPTIMIZE, &mut module)?;
    let after = outcomes(&module, 10 * STEPS, is_public);
    for (name, outcome) in &before {
        // What fails, as by doing something undefined, may become anything.
        if outcome.is_ok() && after.get(name) != Some(outcome) {
            let changed = after.get(name);
            return Err(format!("`-O` turns `{outcome:?}` into `{changed:?}`"));
        }
    }
    Ok(!before.is_empty())
}

fn run(pass: &'static Pass, module: &mut Module) -> Result<(), String> {
    let outcome = PassManager::new().add(pass).run(module);
    outcome.map_err(|failure| failure.to_string())
}

/// The validator passes over a SPIR-V module with ops of other dialects, which `-O` may erase.
fn is_lowered(module: &Module) -> bool {
    let mut is_lowered = true;
    for inner in SpirvModule::all_in(module.top()) {
        inner.walk(&mut |op| is_lowered &= op.op_name().dialect(op.context()) == "spirv");
    }
    is_lowered
}

fn first_spirv_error(module: &Module) -> Option<String> {
    for inner in SpirvModule::all_in(module.top()) {
        for found in koine_spirv::validate_module(inner, ValidateOptions::new()) {
            if found.severity() == Severity::Error {
                return Some(found.to_string());
            }
        }
    }
    None
}

/// All that each function that `is_wanted` is seen to do within `steps`, by its name.
fn outcomes(
    module: &Module,
    steps: u64,
    is_wanted: fn(Op<'_>) -> bool,
) -> BTreeMap<String, Result<String, String>> {
    let core = CoreModule::find(module).ok();
    let table = core.map_or(module.top(), |core| *core);
    let mut outcomes = BTreeMap::new();
    for op in table.children().filter(|&op| is_wanted(op)) {
        let Some(name) = op.symbol_name() else {
            continue;
        };
        let name = name.as_str(module.context());
        let Some(arguments) = arguments_of(op) else {
            continue;
        };
        let outcome = match Func::of(op) {
            Some(function) => run_core(module, function, name, &arguments, steps),
            None => run_standard(module, name, &arguments, steps),
        };
        outcomes.insert(name.to_owned(), outcome.map_err(|error| error.to_string()));
    }
    outcomes
}

/// A number for each parameter, if `op` has a body.
fn arguments_of(op: Op<'_>) -> Option<Vec<Json>> {
    let entry = op.regions().next()?.entry()?;
    let count = entry.arguments().len();
    Some((0..count).map(|position| json!(3 + position)).collect())
}

fn run_standard(
    module: &Module,
    name: &str,
    arguments: &[Json],
    steps: u64,
) -> Result<String, Diagnostic> {
    let mut printed = Vec::new();
    let mut machine = Machine::new(module, &mut printed);
    machine.limit_steps(steps);
    let results = machine.call_with_json(name, arguments)?;
    drop(machine);
    Ok(format!("{results:?} {}", crate::text(printed)))
}

fn run_core(
    module: &Module,
    function: Func<'_>,
    name: &str,
    arguments: &[Json],
    steps: u64,
) -> Result<String, Diagnostic> {
    const BUFFERS: u32 = 4;
    let mut interpreter = Interpreter::new(module)?;
    interpreter.limit_steps(steps);
    for number in 0..BUFFERS {
        interpreter.bind(0, number, [1, 0, 0, 0].repeat(64));
    }
    let mut outcome = String::new();
    if function.workgroup_size().is_some() {
        interpreter.dispatch(name, [1; 3])?;
    } else {
        outcome = interpreter.call_with_json(name, arguments)?;
    }
    for number in 0..BUFFERS {
        outcome += &format!(" {:?}", interpreter.buffer(0, number));
    }
    Ok(outcome)
}
