//! `translate` and `opt`: read, run passes, write.

use super::target;
use crate::arguments::{Convert, passes_in_order};
use crate::console::Console;
use crate::files::{
    Output, SECTION_MARK, Section, SideFiles, Source, is_standard_stream, read_bytes,
};
use crate::job::Session;
use crate::report::{Message, compare_with_expected};
use crate::standard::TEXT;
use crate::{Error, Format, Job};
use koine_ir::print::Style;
use koine_ir::transform::PassManager;
use std::io::{self, Write};
use std::path::Path;

pub(super) fn translate(
    session: Session<'_>,
    arguments: &Convert,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    Plan::new(session, arguments)?.run(console)
}

pub(super) fn opt(
    session: Session<'_>,
    arguments: &Convert,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let mut plan = Plan::new(session, arguments)?;
    plan.ends_with_blank_line =
        plan.target.name == TEXT.name && arguments.printing.style() == Style::Mlir;
    plan.run(console)
}

struct Plan<'a> {
    session: Session<'a>,
    arguments: &'a Convert,
    passes: PassManager,
    through: Option<&'static Format>,
    target: &'static Format,
    /// mlir-opt prints one, and mlir-translate does not.
    ends_with_blank_line: bool,
}

impl<'a> Plan<'a> {
    fn new(session: Session<'a>, arguments: &'a Convert) -> Result<Self, Error> {
        let target = target::choose(session, arguments)?;
        let passes = passes_in_order(session.driver, session.matches)?;
        let through = session.format(arguments.through.as_deref());
        Ok(Self {
            session,
            arguments,
            passes,
            through,
            target,
            ends_with_blank_line: false,
        })
    }

    fn run(&self, console: &mut Console<'_>) -> Result<(), Error> {
        let Convert {
            input,
            output,
            reading,
            ..
        } = self.arguments;
        if self.target.is_binary && is_standard_stream(output) && console.is_output_terminal {
            return Err(Error::Usage(format!(
                "`{}` is binary: name a file with `-o`, or use a pipe",
                self.target.name
            )));
        }
        let bytes = read_bytes(input, console.input)?;
        let source = self.session.source(input, &bytes, reading)?;
        let sections = source.sections(self.arguments.split_input_file);
        let discards_output =
            sections.len() > 1 && self.discards_several_modules(&source, sections.len())?;
        let mut file = (!is_standard_stream(output))
            .then(|| Output::create(output))
            .transpose()?;
        let print_options = self
            .arguments
            .printing
            .options(file.as_ref().is_some_and(Output::is_file));
        let registry = self.session.registry_for(reading)?;
        let mut has_failed = false;
        let mut side_files = Vec::new();
        for (index, section) in sections.into_iter().enumerate() {
            let out: &mut dyn Write = match &mut file {
                _ if discards_output => &mut io::sink(),
                Some(file) => file,
                None => console.output,
            };
            if index != 0 {
                writeln!(out, "{SECTION_MARK}")?;
            }
            let mut job = Job::new(self.session, &registry, &source.name, reading);
            job.print = print_options;
            job.style = self.arguments.printing.style();
            job.watching = self.arguments.watching;
            job.frees_memory = !console.is_whole_process || self.arguments.split_input_file;
            let outcome = self.convert(&mut job, &source, section, out);
            side_files.append(&mut job.side_files);
            console.tell(&job.log);
            has_failed |= self.report(job.messages, &source, section, console);
            match outcome {
                Ok(()) | Err(Error::Reported) => {}
                Err(_) if has_failed => return Err(Error::Reported),
                Err(error) => return Err(error),
            }
        }
        if has_failed {
            return Err(Error::Reported);
        }
        let side_files = SideFiles::prepare(side_files, input, output)?;
        if let Some(file) = file {
            file.finish()?;
        }
        side_files.finish(console.output)
    }

    /// Several modules are an error where the format holds one, unless nobody wants the output.
    /// Any text may be listed on standard output, for tests.
    fn discards_several_modules(&self, source: &Source<'_>, count: usize) -> Result<bool, Error> {
        let output = &self.arguments.output;
        if !self.target.is_binary && (!self.target.is_single_module || is_standard_stream(output)) {
            return Ok(false);
        }
        if output == Path::new("/dev/null")
            || is_standard_stream(output) && self.arguments.verify_diagnostics
        {
            return Ok(true);
        }
        Err(Error::Usage(format!(
            "`--split-input-file` finds {count} modules in {}, and a `{}` file holds one",
            source.name, self.target.name
        )))
    }

    fn convert(
        &self,
        job: &mut Job<'_>,
        source: &Source<'_>,
        section: Section<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut module = job.read(source.format, section)?;
        job.prepare(&mut module)?;
        job.run_passes(&mut module, &self.passes)?;
        if let Some(format) = self.through {
            job.convert_to(&mut module, format.dialect)?;
            let bytes = job.encode(&module, format)?;
            module = job.decode(&bytes, format)?;
        }
        // A conversion turns debug names into symbols and members, which would be too late to drop.
        if self.arguments.strip_debug && !job.route_to(&module, self.target.dialect).is_empty() {
            job.strip_debug(&mut module, self.target)?;
        }
        job.convert_to(&mut module, self.target.dialect)?;
        if self.arguments.strip_debug {
            job.strip_debug(&mut module, self.target)?;
        }
        job.write(&module, self.target, out)?;
        if self.ends_with_blank_line {
            writeln!(out)?;
        }
        job.discard(module);
        Ok(())
    }

    /// Shows the messages about one section, and says whether they make the command fail.
    fn report(
        &self,
        mut messages: Vec<Message>,
        source: &Source<'_>,
        section: Section<'_>,
        console: &mut Console<'_>,
    ) -> bool {
        if self.arguments.verify_diagnostics {
            messages = compare_with_expected(messages, &source.name, section);
        }
        console.tell(&self.session.reporter.render(&messages, Some(source)));
        messages.iter().any(Message::is_error)
    }
}
