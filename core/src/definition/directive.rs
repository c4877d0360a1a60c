//! The syntax of one property, given in code.

use crate::Attr;
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};

type ParseProperty = fn(&mut dyn Parser<'_>) -> Parsed<Option<Attr>>;

/// The syntax of one property, which a format calls as `custom<Name>($property)`.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub(crate) name: &'static str,
    pub(crate) parse: ParseProperty,
    pub(crate) print: fn(&mut Printer<'_>, Attr),
}

impl Directive {
    /// `parse` gives `None` if the property is not there. `print` is called only if it is.
    pub const fn new(
        name: &'static str,
        parse: ParseProperty,
        print: fn(&mut Printer<'_>, Attr),
    ) -> Self {
        Self { name, parse, print }
    }
}
