//! The syntax without a format: `<required, required, optional = value>`.

use super::param;
use crate::Param;
use crate::definition::DataDef;
use crate::print::Printer;
use crate::syntax::{Parsed, Parser, Span};

pub(super) fn parse(parser: &mut dyn Parser<'_>, def: &DataDef) -> Parsed<Vec<Param>> {
    let defs = def.param_defs();
    let mut params = vec![Param::Absent; defs.len()];
    if defs.is_empty() || defs.iter().all(|param| param.is_optional()) && !parser.at("<") {
        return Ok(params);
    }
    let mut required = (0..defs.len()).filter(|&index| !defs[index].is_optional());
    let start = parser.next_span();
    parser.list("<", ">", &mut |parser| match required.next() {
        Some(index) => param::parse(parser, &defs[index], defs[index].kind())
            .map(|param| params[index] = param),
        None if param::parse_named(parser, defs, 0..defs.len(), &mut params)? => Ok(()),
        None => Err(parser.expected("no more parameters")),
    })?;
    require_all(parser, def, start, params)
}

/// `params`, unless one that is required is absent from the text that began at `start`.
pub(super) fn require_all(
    parser: &mut dyn Parser<'_>,
    def: &DataDef,
    start: Span,
    params: Vec<Param>,
) -> Parsed<Vec<Param>> {
    match def
        .param_defs()
        .iter()
        .zip(&params)
        .find(|(def, param)| !def.is_optional() && **param == Param::Absent)
    {
        Some((missing, _)) => Err(parser.error(
            parser.span_from(start),
            format!("`{}` needs its `{}`", def.name(), missing.name()),
        )),
        None => Ok(params),
    }
}

pub(super) fn print(printer: &mut Printer<'_>, def: &DataDef, params: &[Param]) {
    let given = def
        .param_defs()
        .iter()
        .zip(params)
        .filter(|(_, param)| **param != Param::Absent);
    if given.clone().next().is_none() {
        return;
    }
    let in_order = given
        .clone()
        .filter(|(def, _)| !def.is_optional())
        .chain(given.filter(|(def, _)| def.is_optional()));
    printer.text("<").list(in_order, |printer, (def, param)| {
        if def.is_optional() {
            param::print_named(printer, def, param)
        } else {
            param::print(printer, def, def.kind(), param)
        }
    });
    printer.text(">");
}
