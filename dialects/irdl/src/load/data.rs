//! Makes the definition of a type or an attribute.

use super::details::{Details, Key};
use super::reader::{Body, Symbols};
use crate::ops::{Parameters, TypeOp};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Context, Diagnostic, Op, Param};

/// Whether `tblgen-to-irdl` wrote `definition`. It leaves out the parameters, so whatever follows the name is kept as text.
pub(super) fn is_opaque(definition: Op<'_>) -> bool {
    let name = definition
        .symbol_name()
        .map(|name| name.as_str(definition.context()));
    name.is_some_and(|name| name.starts_with(['!', '#'])) && definition.children().next().is_none()
}

pub(super) fn build(
    definition: Op<'_>,
    name: String,
    symbols: &mut Symbols<'_, '_>,
) -> Result<DataDef, Diagnostic> {
    let details = Details::of(definition, &[Key::Summary, Key::Format])?;
    let body = Body::read(definition, symbols)?;
    let mut names = Vec::new();
    let mut variables = Vec::new();
    if let Some(list) = definition.children().find_map(Parameters::of) {
        variables = body.variables(*list)?;
        for name in list.names() {
            names.push(name.as_str(definition.context()).to_owned());
        }
    }
    let sigil = if definition.is(TypeOp::DEF) { '!' } else { '#' };
    let shown = format!("`{sigil}{name}`");
    let mut documentation = details.summary.unwrap_or_default().to_owned();
    for (name, &variable) in names.iter().zip(&variables) {
        let allowed = body.constraints.describe(variable);
        documentation += &format!("\n\nIts `{name}` must be {allowed}.");
    }
    let mut def = DataDef::new("", "");
    if details.format.is_none() {
        def = def.syntax(parse, print);
    }
    Ok(def.with_parts(|store, parts| {
        parts.name = store.text(name);
        parts.summary = store.text(format!("a {shown}"));
        parts.documentation = store.text(documentation.trim_start());
        parts.format = details.format.map(|format| store.text(format));
        for name in &names {
            parts
                .params
                .push(ParamDef::new(store.text(name), ParamKind::Attr));
        }
        parts.rule = Some(store.keep(move |context: &Context, params: &[Param]| {
            let mut checker = body.constraints.checker(context);
            for (position, param) in params.iter().filter_map(Param::as_attr).enumerate() {
                let checked = checker.check(variables[position], param);
                checked.map_err(|wanted| {
                    format!("the `{}` of {shown} must be {wanted}", names[position])
                })?;
            }
            Ok(())
        }));
    }))
}

/// `<a, b>`, or nothing. The number of parameters is checked afterwards.
fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let mut params = Vec::new();
    if parser.at("<") {
        parser.list("<", ">", &mut |parser| {
            params.push(Param::Attr(parser.attribute()?));
            Ok(())
        })?;
    }
    Ok(params)
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    if !params.is_empty() {
        let attrs = params.iter().filter_map(Param::as_attr);
        printer
            .text("<")
            .list(attrs, Printer::attr_or_alias)
            .text(">");
    }
}
