//! The syntax of what follows the name of a type or attribute: by its format, or else the default.
//! The language is described at [`DataDef::format`].

mod compile;
mod default;
mod param;
mod run;

pub(crate) use compile::compile;

use crate::Param;
use crate::definition::DataDef;
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};

/// What stands for `?` in a list of dimensions.
pub(crate) const DYNAMIC_SIZE: i64 = -1;

/// Parameters are named by their positions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Element<'t> {
    Token(&'t str),
    Space,
    /// Forbids a space.
    Glue,
    Param(usize),
    Dimension(usize),
    Dimensions(usize),
    /// The items of a list, and the token after them.
    Items(usize, &'t str),
    Struct(Vec<usize>),
    /// The parameter that decides whether the group is there, and the group.
    Optional(usize, Vec<Element<'t>>),
}

impl DataDef {
    /// Reads what follows the name, without the hooks and without [checking](Self::check) it.
    /// A hook can call this for the part of its syntax that is regular.
    pub fn parse_params(&self, parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
        match self.elements() {
            Some(elements) => run::parse(parser, self, &elements),
            None => default::parse(parser, self),
        }
    }

    /// Prints what [`parse_params`](Self::parse_params) reads.
    pub fn print_params(&self, printer: &mut Printer<'_>, params: &[Param]) {
        if params.len() == self.param_defs().len()
            && let Some(elements) = self.elements()
        {
            run::print(printer, self, &elements, params);
        } else {
            default::print(printer, self, params);
        }
    }

    /// Each distinct type is read and printed once, so the format is not worth keeping compiled.
    /// One that does not compile is refused at registration.
    fn elements(&self) -> Option<Vec<Element<'_>>> {
        compile(self, self.format_text()?).ok()
    }
}
