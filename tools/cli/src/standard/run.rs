//! `run` for the standard dialects.

use super::run_flags::{STEPS, json_arguments, step_limit};
use crate::{Error, Interpreter, Job};
use koine::dialects::standard::run::Machine;
use koine_ir::Module;
use std::io::Write;

pub(super) static INTERPRETER: Interpreter = Interpreter::printing("func", run).flags(&[&STEPS]);

fn run(
    module: &Module,
    name: &str,
    arguments: &str,
    job: &mut Job<'_>,
    output: &mut dyn Write,
) -> Result<Option<String>, Error> {
    let arguments = json_arguments(arguments)?;
    let mut machine = Machine::new(module, output);
    if let Some(steps) = step_limit(job)? {
        machine.limit_steps(steps);
    }
    Ok(machine.call_with_json(name, &arguments)?)
}
