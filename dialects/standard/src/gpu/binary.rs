//! `gpu.binary`

use super::{Object, SelectObject};
use crate::common::syntax::print_stray_space;
use koine_ir::definition::{AttrConstraint, Directive};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Context, Text};

const OBJECTS: AttrConstraint =
    AttrConstraint::new("an array of at least one `#gpu.object`", |context, attr| {
        let objects = attr.as_array(context).unwrap_or(&[]);
        !objects.is_empty()
            && objects
                .iter()
                .all(|&object| Object::of(context, object).is_some())
    });

/// `<#handler>`, or nothing for the one that selects the first object.
const HANDLER: Directive = Directive::new("Handler", parse_handler, print_handler);

koine_ir::ops! {
    /// Holds what a `gpu.module` was compiled to, with an object for each target. A launch can name it in place of the module.
    pub Binary = "gpu.binary"() {
        properties(sym_name: Text, offloading_handler as "offloadingHandler": Option<Attr>, objects: Attr where OBJECTS),
        traits(SYMBOL),
        format("symbol($sym_name) `` custom<Handler>($offloadingHandler) attr-dict $objects"), directives(&[HANDLER]),
        fits_syntax(|op| op.attr(Binary::OFFLOADING_HANDLER_KEY.name()).is_some()),
    }
}

fn usual_handler(context: &Context) -> Attr {
    SelectObject { target: None }.build(context)
}

fn parse_handler(parser: &mut dyn Parser<'_>) -> Parsed<Option<Attr>> {
    if !parser.eat("<") {
        return Ok(Some(usual_handler(parser.context())));
    }
    let handler = parser.attribute()?;
    parser.expect(">")?;
    Ok(Some(handler))
}

fn print_handler(printer: &mut Printer<'_>, handler: Attr) {
    if handler == usual_handler(printer.context()) {
        print_stray_space(printer);
    } else {
        printer.text(" <").attr(handler).text(">");
    }
}
