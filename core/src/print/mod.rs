//! Prints IR as MLIR text.

mod affine;
mod aliases;
mod attributes;
mod comments;
mod locations;
mod names;
mod numbers;
mod ops;
mod printer;
mod regions;
mod rehearsal;
mod resources;
mod spelling;
mod taken;
mod types;

pub use printer::Printer;
pub use regions::Hidden;
pub(crate) use spelling::{suggest_result_name, suggest_result_stem};

use crate::{Attr, Context, FileComments, Module, Type};
use aliases::Aliases;
use printer::Shared;
use std::io;

/// Whom the text is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// People. Values and blocks keep their names, and types that ask for an alias are declared once.
    #[default]
    Readable,
    /// Tools that expect exactly what MLIR prints. Values and blocks are renumbered.
    Mlir,
}

/// How to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    style: Style,
    is_generic: bool,
    has_locations: bool,
    is_local: bool,
    has_comments: bool,
}

impl Options {
    /// The readable style, in custom syntax, without locations or comments.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the style.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The style that is chosen.
    pub fn chosen_style(self) -> Style {
        self.style
    }

    /// Prints every op in the generic form. Only this form is safe for IR that has not been verified.
    pub fn generic(self, is_generic: bool) -> Self {
        Self { is_generic, ..self }
    }

    /// Prints the location of each op and block argument.
    pub fn locations(self, has_locations: bool) -> Self {
        Self {
            has_locations,
            ..self
        }
    }

    /// Spells out every type, attribute and location where it is used, with no aliases.
    pub fn local_scope(self, is_local: bool) -> Self {
        Self { is_local, ..self }
    }

    /// Prints the comments that the input had. [`Style::Mlir`] never does.
    pub fn comments(self, has_comments: bool) -> Self {
        Self {
            has_comments,
            ..self
        }
    }

    #[inline]
    fn shows_comments(self) -> bool {
        self.has_comments && self.style == Style::Readable
    }
}

/// Prints `module` to `out`, a piece at a time. Functions are printed on several threads.
pub fn write_module(module: &Module, options: Options, out: &mut dyn io::Write) -> io::Result<()> {
    let comments = if options.shows_comments() {
        module.comments()
    } else {
        &FileComments::default()
    };
    let shared = Shared::new(
        module.context(),
        options,
        Aliases::collect(module, options, &comments.aliases),
    );
    let mut printer = Printer::new(&shared).with_sink(out);
    printer.header(comments);
    printer.leading_aliases();
    printer.top(module.top()).text("\n").trailing_aliases();
    printer.footer(comments);
    printer.resources(module.resources());
    printer.finish()
}

/// The text of `module`.
pub fn module_to_string(module: &Module, options: Options) -> String {
    let mut bytes = Vec::new();
    write_module(module, options, &mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the printer writes strings")
}

fn snippet(
    context: &Context,
    options: Options,
    print: impl for<'p, 'a> FnOnce(&'p mut Printer<'a>) -> &'p mut Printer<'a>,
) -> String {
    let shared = Shared::uncached(context, options);
    let mut printer = Printer::new(&shared);
    print(&mut printer);
    printer.into_text()
}

impl Type {
    /// The text of the type, with no aliases. If it does not [fit](crate::Node::fits_inline), parts are `...`.
    pub fn display(self, context: &Context) -> String {
        snippet(context, Options::new(), |printer| printer.ty(self))
    }
}

impl Attr {
    /// The text of the attribute, in the way of [`Type::display`].
    pub fn display(self, context: &Context) -> String {
        snippet(context, Options::new(), |printer| printer.attr(self))
    }
}
