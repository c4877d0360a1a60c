//! `run` for the core dialect.

use super::values::{misused, three_counts};
use crate::standard::run_flags::{STEPS, json_arguments, step_limit};
use crate::{Error, Flag, Interpreter, Job};
use koine::dialects::core::interpreter;
use koine_ir::Module;
use std::io::Write;
use std::path::Path;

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

pub(super) static INTERPRETER: Interpreter = Interpreter::printing("core", run).flags(&[
    &WORKGROUPS,
    &BUFFER,
    &SAVE_BUFFER,
    &PUSH_CONSTANTS,
    &STEPS,
]);

/// A buffer and the file that it comes from or goes to.
struct BufferFile<'a> {
    group: u32,
    number: u32,
    path: &'a Path,
}

fn run(
    module: &Module,
    name: &str,
    arguments: &str,
    job: &mut Job<'_>,
    _: &mut dyn Write,
) -> Result<Option<String>, Error> {
    let arguments = json_arguments(arguments)?;
    let mut interpreter = interpreter::Interpreter::new(module)?;
    configure(&mut interpreter, job)?;
    let saved = buffer_files(&SAVE_BUFFER, job)?;
    // A dispatch has no results, so their empty list gives way to a buffer.
    let takes_output = saved
        .iter()
        .any(|file| koine::files::is_standard_stream(file.path));
    let mut results = (!takes_output).then(|| "[]".to_owned());
    if let Some(text) = job.value(&WORKGROUPS) {
        let workgroups = three_counts(&WORKGROUPS, text).map_err(Error::Usage)?;
        if !arguments.is_empty() {
            return Err(Error::Usage("a dispatch takes no `--args`".into()));
        }
        interpreter.dispatch(name, workgroups)?;
    } else if arguments.is_empty() && interpreter.function(name)?.workgroup_size().is_some() {
        interpreter.dispatch(name, [1; 3])?;
    } else {
        results = Some(interpreter.call_with_json(name, &arguments)?);
    }
    for BufferFile {
        group,
        number,
        path,
    } in saved
    {
        let Some(bytes) = interpreter.buffer(group, number) else {
            return Err(Error::Usage(format!(
                "`--save-buffer` names {group}:{number}, which no `--buffer` binds"
            )));
        };
        job.add_file(path, bytes.to_vec());
    }
    Ok(results)
}

fn configure(interpreter: &mut interpreter::Interpreter<'_>, job: &Job<'_>) -> Result<(), Error> {
    for buffer in buffer_files(&BUFFER, job)? {
        interpreter.bind(
            buffer.group,
            buffer.number,
            koine::files::read(buffer.path)?,
        );
    }
    if let Some(path) = job.value(&PUSH_CONSTANTS) {
        interpreter.push_constants(koine::files::read(Path::new(path))?);
    }
    if let Some(steps) = step_limit(job)? {
        interpreter.limit_steps(steps);
    }
    Ok(())
}

fn buffer_files<'a>(flag: &Flag, job: &Job<'a>) -> Result<Vec<BufferFile<'a>>, Error> {
    let mut files = Vec::new();
    for text in job.values(flag) {
        let Some(file) = BufferFile::parse(text) else {
            let wanted = "a binding and a file, as in `0:1=data.bin`";
            return Err(Error::Usage(misused(flag, wanted, text)));
        };
        files.push(file);
    }
    Ok(files)
}

impl<'a> BufferFile<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (binding, path) = text.split_once('=')?;
        let (group, number) = binding.split_once(':')?;
        Some(Self {
            group: group.parse().ok()?,
            number: number.parse().ok()?,
            path: Path::new(path),
        })
    }
}
