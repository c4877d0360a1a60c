//! Chooses the output's format, and refuses a command line that asks of it what it cannot do.

use crate::arguments::Convert;
use crate::job::Session;
use crate::standard::TEXT;
use crate::{Error, Format};
use clap::parser::ValueSource;
use std::path::Path;

/// How the files of other shader languages end. Whoever names one does not want MLIR text in it.
const FOREIGN_EXTENSIONS: &[&str] = &[
    "air", "cg", "cginc", "cl", "comp", "compute", "cso", "cu", "cubin", "dxbc", "dxil", "essl",
    "frag", "fs", "fsh", "fx", "fxh", "gdshader", "geom", "glsl", "gs", "gsh", "hip", "hlsl",
    "hlsli", "mesh", "metallib", "osl", "pssl", "ptx", "rahit", "rcall", "rchit", "rgen", "rint",
    "rmiss", "shader", "sksl", "slang", "spvasm", "spvtxt", "task", "tesc", "tese", "usf", "ush",
    "vert", "vs", "vsh", "wesl", "wgsl",
];

/// The format that `--to` names, or else the output's extension, or else MLIR text.
pub(super) fn choose(session: Session<'_>, arguments: &Convert) -> Result<&'static Format, Error> {
    let target = match session.format(arguments.to.as_deref()) {
        Some(named) => named,
        None => by_extension(session, &arguments.output)?,
    };
    if target.writer.is_none() {
        return Err(Error::Usage(format!(
            "`{}` can be read but not written; choose with `--to`",
            target.name
        )));
    }
    refuse_flags_of_other_outputs(session, target)?;
    Ok(target)
}

fn by_extension(session: Session<'_>, output: &Path) -> Result<&'static Format, Error> {
    let formats = &session.driver.formats;
    if let Some(format) = formats
        .iter()
        .rfind(|format| format.has_extension_of(output))
    {
        return Ok(format);
    }
    let extension = output
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    if !FOREIGN_EXTENSIONS.contains(&extension.as_str()) {
        return Ok(&TEXT);
    }
    let mut choices = Vec::new();
    for format in formats.iter().filter(|format| format.writer.is_some()) {
        choices.push(match format.extensions.first() {
            Some(extension) => format!("{} (.{extension})", format.name),
            None => format.name.to_owned(),
        });
    }
    Err(Error::Usage(format!(
        "`.{extension}` files cannot be written; the formats are {}",
        choices.join(", ")
    )))
}

/// A flag of a format that is never read is about its output, so with another output it would do nothing.
fn refuse_flags_of_other_outputs(session: Session<'_>, target: &Format) -> Result<(), Error> {
    let formats = &session.driver.formats;
    for owner in formats {
        for flag in owner.flags {
            let is_given =
                session.matches.value_source(flag.name) == Some(ValueSource::CommandLine);
            let is_for_reading = formats
                .iter()
                .any(|format| format.reader.is_some() && format.flags.contains(flag));
            if is_given && !is_for_reading && !target.flags.contains(flag) {
                let message = format!(
                    "`--{}` is for `{}` output, and this is `{}`",
                    flag.name, owner.name, target.name
                );
                return Err(Error::Usage(message));
            }
        }
    }
    Ok(())
}
