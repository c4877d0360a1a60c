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
    parser.list("<", ">", &mut |parser| {
        if let Some(index) = required.next() {
            params[index] = param::parse(parser, &defs[index], defs[index].kind())?;
        } else if !param::parse_named(parser, defs, 0..defs.len(), &mut params)? {
            return Err(parser.expected("no more parameters"));
        }
        Ok(())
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
    for (param_def, param) in def.param_defs().iter().zip(&params) {
        if !param_def.is_optional() && *param == Param::Absent {
            let message = format!("`{}` needs its `{}`", def.name(), param_def.name());
            return Err(parser.error(parser.span_from(start), message));
        }
    }
    Ok(params)
}

pub(super) fn print(printer: &mut Printer<'_>, def: &DataDef, params: &[Param]) {
    let mut given: Vec<_> = def.param_defs().iter().zip(params).collect();
    given.retain(|(_, param)| **param != Param::Absent);
    if given.is_empty() {
        return;
    }
    given.sort_by_key(|(def, _)| def.is_optional());
    printer.text("<").list(given, |printer, (def, param)| {
        if def.is_optional() {
            param::print_named(printer, def, param)
        } else {
            param::print(printer, def, def.kind(), param)
        }
    });
    printer.text(">");
}
