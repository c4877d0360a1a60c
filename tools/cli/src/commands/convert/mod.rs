//! `translate` and `opt`: read, run passes, write.

mod folder;
mod mirror;

use super::watch::{self, Watcher};
use crate::arguments::{Convert, chosen_passes, refuse_flags_of_other_outputs};
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, read_bytes};
use crate::project::{Project, Projects};
use crate::report::{Listing, compare_with_expected};
use crate::session::{self, Session};
use koine::files::{Output, SideFile, SideFiles, is_same_file, is_standard_stream};
use koine::formats::TEXT;
use koine::{Error, Format, Job, Message, Options, Source};
use koine_ir::print::Style;
use std::io::{self, Write};
use std::path::Path;

/// The line between the outputs of two sections, unless `--output-split-marker` gives another.
const SECTION_MARK: &str = "// -----";

pub(super) fn translate(
    session: Session<'_>,
    arguments: &Convert,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let plan = Plan::new(session, arguments)?;
    if plan.is_for_folder && arguments.to.is_none() {
        return Err(Failure::Usage(format!(
            "{} is a folder, so `--to` must name the format",
            arguments.input.display()
        )));
    }
    plan.run_all(console)
}

pub(super) fn opt(
    session: Session<'_>,
    arguments: &Convert,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let mut plan = Plan::new(session, arguments)?;
    plan.ends_with_blank_line = plan.target.name() == TEXT.name()
        && plan.options.print.chosen_style() == Style::Mlir
        && !arguments.printing.mlir_print_local_scope;
    plan.run_all(console)
}

/// Whether the input is a folder. It can be read only if the output is one too, or is yet to be made.
fn has_folders(arguments: &Convert) -> Result<bool, Failure> {
    let Convert { input, output, .. } = arguments;
    if is_standard_stream(input) || !input.is_dir() {
        return Ok(false);
    }
    if is_standard_stream(output) || output.exists() && !output.is_dir() {
        return Err(Failure::Other(format!(
            "{} is a folder, so `-o` must name a folder",
            input.display()
        )));
    }
    Ok(true)
}

struct Plan<'a> {
    session: Session<'a>,
    arguments: &'a Convert,
    options: Options,
    target: &'static Format,
    /// mlir-opt prints one unless its scope is local, and mlir-translate does not.
    ends_with_blank_line: bool,
    /// A process that is about to exit saves the time of freeing its module.
    frees_modules: bool,
    is_for_folder: bool,
}

/// What has come of a file that did not fail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    Written,
    /// Its errors were expected, and the old output stays.
    Withheld,
}

/// What has come of one section.
struct SectionResult {
    messages: Vec<Message>,
    side_files: Vec<SideFile>,
    /// What went wrong at no place in the input. It ends the command.
    failure: Option<Failure>,
}

impl<'a> Plan<'a> {
    fn new(session: Session<'a>, arguments: &'a Convert) -> Result<Self, Failure> {
        let toolchain = session.toolchain();
        let is_for_folder = has_folders(arguments)?;
        let target = match session.format(arguments.to.as_deref()) {
            Some(named) => named,
            None if is_for_folder => &TEXT,
            None => toolchain.output_format(&arguments.output)?,
        };
        if !target.can_write() {
            return Err(Failure::Usage(format!(
                "`{}` can be read but not written; choose with `--to`",
                target.name()
            )));
        }
        let mut options = session.options(&arguments.reading)?;
        refuse_flags_of_other_outputs(session.driver, &options.flags, target)?;
        watch::check_names(&arguments.watching, toolchain)?;
        options.passes = chosen_passes(
            toolchain,
            session.matches,
            arguments.pass_pipeline.as_deref(),
        )?;
        options
            .passes
            .verify_each(arguments.verify_each.unwrap_or(true));
        options.through = session.format(arguments.through.as_deref());
        options.strip_debug = arguments.strip_debug;
        options.print = arguments.printing.options();
        options.verify_steps = watch::needs_verified_steps(&arguments.watching);
        Ok(Self {
            session,
            arguments,
            options,
            target,
            ends_with_blank_line: false,
            frees_modules: true,
            is_for_folder,
        })
    }

    fn run_all(self, console: &mut Console<'_>) -> Result<(), Failure> {
        if self.is_for_folder {
            return folder::convert_folder(&self, console);
        }
        let arguments = self.arguments;
        let projects = Projects::load(self.session, [&arguments.input], console)?;
        let plan = self.within(projects.of(&arguments.input));
        plan.run(&arguments.input, &arguments.output, console)?;
        Ok(())
    }

    /// The plan for a file of `project`.
    fn within(&self, project: &'a Project) -> Self {
        Self {
            session: self.session.within(project),
            options: project.complete(&self.options),
            ..*self
        }
    }

    /// Whether `--reflect` is given.
    fn has_reflection(&self) -> bool {
        #[cfg(feature = "shaders")]
        if self.options.metal_reflection.is_some() {
            return true;
        }
        false
    }

    /// Converts one file.
    fn run(
        mut self,
        input: &Path,
        output: &Path,
        console: &mut Console<'_>,
    ) -> Result<Delivery, Failure> {
        if self.target.is_binary() && is_standard_stream(output) && console.is_output_terminal {
            return Err(Failure::Usage(format!(
                "`{}` is binary: name a file with `-o`, or use a pipe",
                self.target.name()
            )));
        }
        let name = name_of(input);
        let bytes = read_bytes(input, console.input)?;
        let source = self.session.source(&name, &bytes, &self.options)?;
        let listing = Listing::new(&source);
        let sections = session::sections(&source, self.arguments.split_input_file.as_deref());
        let discards_output =
            sections.len() > 1 && self.discards_several_modules(&name, sections.len(), output)?;
        self.frees_modules = !console.is_whole_process || sections.len() > 1;
        let mut file = None;
        if !is_standard_stream(output) {
            file = Some(Output::create(output)?);
        }
        // A stream gets no comments unasked, because a printed `CHECK` line would satisfy FileCheck.
        if file.as_ref().is_some_and(Output::is_file) {
            self.options.print = self.options.print.comments(true);
        }

        let mut has_failed = false;
        let mut gaps = 0;
        let mut side_files = Vec::new();
        // A stream cannot take output back, so that waits until the second file is accepted.
        let mut held: Vec<u8> = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            let out: &mut dyn Write = match &mut file {
                _ if discards_output => &mut io::sink(),
                _ if self.has_reflection() => &mut held,
                Some(file) => file,
                None => console.output,
            };
            if index != 0 {
                let mark = self.arguments.output_split_marker.as_deref();
                writeln!(out, "{}", mark.unwrap_or(SECTION_MARK))?;
            }
            let mut result = self.convert(section, out, console.errors);
            if result.messages.iter().any(Message::is_error) {
                gaps += 1;
            }
            if let Some(strictness) = self.arguments.verify_diagnostics {
                result.messages = compare_with_expected(result.messages, section, strictness);
            }
            console.tell(
                &self
                    .session
                    .reporter
                    .render(&result.messages, Some(&listing)),
            );
            has_failed |= result.messages.iter().any(Message::is_error);
            side_files.append(&mut result.side_files);
            if let Some(failure) = result.failure {
                return Err(if has_failed {
                    Failure::Reported
                } else {
                    failure
                });
            }
        }
        if has_failed {
            return Err(Failure::Reported);
        }
        // An expected error leaves a gap. That may not be all of the output, nor take the place of the input.
        if gaps == sections.len() || gaps > 0 && file.is_some() && is_same_file(input, output) {
            return Ok(Delivery::Withheld);
        }
        // An extension's format may ask for one, and every input would get the same.
        if self.is_for_folder
            && let Some(side_file) = side_files.first()
        {
            return Err(Failure::Usage(format!(
                "cannot write the one file {} for each input in a folder",
                side_file.path.display()
            )));
        }
        let side_files = SideFiles::prepare(side_files, Some(input), Some(output))?;
        let written = match file {
            Some(mut file) => file.write_all(&held).and_then(|()| file.finish()),
            None => console.output.write_all(&held),
        };
        // A closed pipe is a success, so the second file is still due.
        if let Err(error) = written
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(error.into());
        }
        side_files.finish(console.output)?;
        Ok(Delivery::Written)
    }

    /// Several modules are an error where the format holds one, unless nobody wants the output.
    /// Any text may be listed on standard output, for tests.
    fn discards_several_modules(
        &self,
        name: &str,
        count: usize,
        output: &Path,
    ) -> Result<bool, Failure> {
        let is_listed = is_standard_stream(output) && !self.target.is_binary();
        if is_listed || !self.target.is_single_module() {
            return Ok(false);
        }
        let is_test = is_standard_stream(output) && self.arguments.verify_diagnostics.is_some();
        if is_test || output == Path::new("/dev/null") {
            return Ok(true);
        }
        Err(Failure::Usage(format!(
            "`--split-input-file` finds {count} modules in {name}, and a `{}` file holds one",
            self.target.name()
        )))
    }

    /// Writes one section to `out`, and what watching its passes shows to `log`.
    fn convert(
        &self,
        section: &Source<'_>,
        out: &mut dyn Write,
        log: &mut (dyn Write + Send + Sync),
    ) -> SectionResult {
        let mut watcher = Watcher::new(&self.arguments.watching, self.options.print, log);
        let mut job = Job::new(self.session.toolchain(), &self.options).observed_by(&mut watcher);
        let outcome = self.translate(&mut job, section, out);
        let mut result = SectionResult {
            messages: job.take_warnings(),
            side_files: job.take_side_files(),
            failure: None,
        };
        watcher.finish();
        match outcome {
            Ok(()) => {}
            Err(Error::Invalid(errors)) => result.messages.extend(errors),
            Err(error) => result.failure = Some(error.into()),
        }
        result
    }

    fn translate(
        &self,
        job: &mut Job<'_>,
        section: &Source<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let module = job.translate(section, self.target, out)?;
        if !self.frees_modules {
            std::mem::forget(module);
        }
        if self.ends_with_blank_line {
            writeln!(out)?;
        }
        Ok(())
    }
}
