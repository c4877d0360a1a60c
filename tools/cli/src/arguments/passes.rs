//! The flags that name passes.

use crate::failure::Failure;
use clap::{Arg, ArgAction, ArgMatches};
use koine::Toolchain;
use koine_ir::transform::{Pass, PassManager, PassOptions};

/// One use of a pass's flag.
struct Mention<'a> {
    /// Its place among the arguments.
    index: usize,
    pass: &'static Pass,
    options: &'a str,
}

pub(super) fn short_flag(pass: &Pass) -> Option<char> {
    std::ptr::eq(pass, &koine::OPTIMIZE).then_some('O')
}

pub(super) fn argument(pass: &Pass) -> Arg {
    let first_line = pass.summary().lines().next().unwrap_or_default();
    let mut help = first_line.trim().trim_end_matches('.').to_owned();
    for option in pass.option_defs() {
        help += &format!("\n  {}: {}", option.name(), option.summary());
    }
    Arg::new(pass.name())
        .long(pass.name())
        .short(short_flag(pass))
        .help(help)
        .help_heading(pass.group_name())
        .action(ArgAction::Append)
        .default_missing_value("")
        .value_name("OPTIONS")
        .num_args(0..=1)
        .require_equals(true)
}

/// The passes of `pipeline`, or else those whose flags are on the command line, in its order.
pub(crate) fn chosen_passes(
    toolchain: &Toolchain,
    matches: &ArgMatches,
    pipeline: Option<&str>,
) -> Result<PassManager, Failure> {
    let mentions = mentions(toolchain, matches);
    if let Some(pipeline) = pipeline {
        if let Some(mention) = mentions.first() {
            return Err(Failure::Usage(format!(
                "`--{}` cannot stand beside `--pass-pipeline`; put it inside",
                mention.pass.name()
            )));
        }
        return Ok(toolchain.pipeline(pipeline)?);
    }
    let mut passes = PassManager::new();
    for Mention { pass, options, .. } in mentions {
        let options =
            PassOptions::parse(pass, options).map_err(|error| Failure::Usage(error.to_string()))?;
        passes.add_with(pass, options);
    }
    Ok(passes)
}

fn mentions<'a>(toolchain: &Toolchain, matches: &'a ArgMatches) -> Vec<Mention<'a>> {
    let mut mentions = Vec::new();
    for &pass in toolchain.all_passes() {
        if let Ok(Some(all_options)) = matches.try_get_many::<String>(pass.name())
            && let Some(indices) = matches.indices_of(pass.name())
        {
            for (index, options) in indices.zip(all_options) {
                mentions.push(Mention {
                    index,
                    pass,
                    options,
                });
            }
        }
    }
    mentions.sort_by_key(|mention| mention.index);
    mentions
}
