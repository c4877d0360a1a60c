//! The core dialect and its interpreter.

use super::constants::FREEZE_SIZES;
use crate::{Driver, Error, Flag, Interpreter, Job};
use koine_core::interpreter;
use koine_ir::Module;
use serde_json::Value as Json;

static WORKGROUPS: Flag = Flag::new(
    "workgroups",
    "How many workgroups a compute entry point runs, 1 by default",
)
.value("X[,Y[,Z]]");
static BUFFER: Flag =
    Flag::new("buffer", "Bind a buffer that holds the bytes of a file").value("GROUP:NUMBER=FILE");
static SAVE_BUFFER: Flag =
    Flag::new("save-buffer", "Write a buffer to a file after the run").value("GROUP:NUMBER=FILE");
static PUSH_CONSTANTS: Flag =
    Flag::new("push-constants", "Take the push constants from a file").value("FILE");
static STEPS: Flag =
    Flag::new("steps", "Stop after this many steps, 10000000 by default").value("COUNT");

/// No host can set a constant after `run` has started, so its sizes may be frozen.
static RUN: Interpreter = Interpreter {
    route_switches: &[&FREEZE_SIZES],
    ..Interpreter::new("core", run).flags(&[
        &WORKGROUPS,
        &BUFFER,
        &SAVE_BUFFER,
        &PUSH_CONSTANTS,
        &STEPS,
    ])
};

pub(super) fn register(driver: Driver) -> Driver {
    driver.dialect(&koine_core::DIALECT).interpreter(&RUN)
}

fn run(module: &Module, name: &str, arguments: &str, job: &mut Job<'_>) -> Result<String, Error> {
    let arguments: Vec<Json> = serde_json::from_str(arguments)
        .map_err(|error| Error::Usage(format!("`--args` needs a JSON array: {error}")))?;
    let mut interpreter = interpreter::Interpreter::new(module)?;
    configure(&mut interpreter, job)?;
    let saved = job
        .values(&SAVE_BUFFER)
        .map(|text| binding("save-buffer", text))
        .collect::<Result<Vec<_>, _>>()?;
    let workgroups = job
        .value(&WORKGROUPS)
        .map(|text| three_counts("workgroups", text))
        .transpose()?;
    let results = match workgroups {
        Some(_) if !arguments.is_empty() => {
            return Err(Error::Usage("a dispatch takes no `--args`".into()));
        }
        None if !arguments.is_empty() || interpreter.function(name)?.workgroup_size().is_none() => {
            interpreter.call_with_json(name, &arguments)?
        }
        _ => interpreter
            .dispatch(name, workgroups.unwrap_or([1; 3]))
            .map(|()| "[]".into())?,
    };
    for (group, number, path) in saved {
        let unbound = || {
            Error::Usage(format!(
                "`--save-buffer` names {group}:{number}, which no `--buffer` binds"
            ))
        };
        job.add_file(
            path,
            interpreter
                .buffer(group, number)
                .ok_or_else(unbound)?
                .to_vec(),
        );
    }
    Ok(results)
}

fn configure(interpreter: &mut interpreter::Interpreter<'_>, job: &Job<'_>) -> Result<(), Error> {
    let read = |path: &str| {
        std::fs::read(path).map_err(|error| Error::io(format_args!("cannot read {path}"), error))
    };
    for text in job.values(&BUFFER) {
        let (group, number, path) = binding("buffer", text)?;
        interpreter.bind(group, number, read(path)?);
    }
    if let Some(path) = job.value(&PUSH_CONSTANTS) {
        interpreter.push_constants(read(path)?);
    }
    if let Some(text) = job.value(&STEPS) {
        interpreter.limit_steps(
            text.parse()
                .map_err(|_| misused("steps", "a number", text))?,
        );
    }
    Ok(())
}

fn misused(flag: &str, wanted: &str, found: &str) -> Error {
    Error::Usage(format!("`--{flag}` needs {wanted}, not `{found}`"))
}

fn binding<'t>(flag: &str, text: &'t str) -> Result<(u32, u32, &'t str), Error> {
    let parts = text.split_once('=').and_then(|(place, path)| {
        let (group, number) = place.split_once(':')?;
        Some((group.parse().ok()?, number.parse().ok()?, path))
    });
    parts.ok_or_else(|| misused(flag, "a binding and a file, as in `0:1=data.bin`", text))
}

/// Reads `X[,Y[,Z]]`, where what is left out is 1.
pub(super) fn three_counts(flag: &str, text: &str) -> Result<[u32; 3], Error> {
    let counts: Option<Vec<u32>> = text
        .split(',')
        .map(|count| count.trim().parse().ok())
        .collect();
    let counts = counts
        .filter(|counts| counts.len() <= 3)
        .ok_or_else(|| misused(flag, "one to three numbers", text))?;
    Ok(std::array::from_fn(|axis| {
        counts.get(axis).copied().unwrap_or(1)
    }))
}
