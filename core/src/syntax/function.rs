//! The signature that function-like ops share: `(%a: i32 {attributes}, ...) -> results`.
//!
//! Such an op has one region, which is empty in a declaration, and the properties named here.

use super::{Argument, OpParser, Parsed, Parser, Token};
use crate::definition::{AttrConstraint, PropertyDef, SYMBOL_NAME};
use crate::print::{Printer, Style};
use crate::{Attr, Diagnostic, NewOp, Op, Type};

/// The function's name.
pub const NAME: PropertyDef = PropertyDef::new(SYMBOL_NAME, AttrConstraint::STRING);
/// The function's type.
pub const TYPE: PropertyDef = PropertyDef::new("function_type", AttrConstraint::FUNCTION_TYPE);
/// One dictionary for each parameter, if any has attributes.
pub const ARGUMENT_ATTRS: PropertyDef =
    PropertyDef::new("arg_attrs", AttrConstraint::DICTIONARIES).optional();
/// One dictionary for each result, if any has attributes.
pub const RESULT_ATTRS: PropertyDef =
    PropertyDef::new("res_attrs", AttrConstraint::DICTIONARIES).optional();

/// The parameter and result types of a function whose [`TYPE`] is a function type.
pub fn signature<'a>(op: Op<'a>) -> Option<(&'a [Type], &'a [Type])> {
    op.attr(TYPE.name())?
        .as_type(op.context())?
        .as_function(op.context())
}

/// A signature that has been read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Signature {
    /// The parameter types.
    pub inputs: Vec<Type>,
    /// The result types.
    pub results: Vec<Type>,
    /// The parameters, if they have names.
    pub arguments: Vec<Argument>,
}

/// Reads `@name(parameters) -> results`, and sets all the properties of `op` above but [`TYPE`].
pub fn parse_signature<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<Signature> {
    let context = parser.context();
    op.attr(
        SYMBOL_NAME,
        Attr::text(context, parser.symbol_definition()?),
    );
    let mut signature = Signature::default();
    let mut input_attrs = Vec::new();
    let mut result_attrs = Vec::new();
    parser.expect("(")?;
    let has_names = parser.peek() == Token::Value;
    let mut has_more = !parser.at(")");
    while has_more {
        let mut name = None;
        if has_names {
            name = Some(parser.operand()?);
            parser.expect(":")?;
        }
        let ty = typed_entry(parser, &mut input_attrs)?;
        let location = parser.optional_location()?;
        signature.inputs.push(ty);
        if let Some(name) = name {
            signature.arguments.push(Argument { name, ty, location });
        }
        has_more = parser.eat(",");
    }
    parser.expect(")")?;
    if parser.eat("->") {
        if parser.at("(") {
            parser.list("(", ")", &mut |parser| {
                signature
                    .results
                    .push(typed_entry(parser, &mut result_attrs)?);
                Ok(())
            })?;
        } else {
            signature.results.push(parser.ty()?);
        }
    }
    for (property, attrs) in [(ARGUMENT_ATTRS, input_attrs), (RESULT_ATTRS, result_attrs)] {
        if has_any_attrs(&attrs) {
            op.attr(property.name(), Attr::array(context, attrs));
        }
    }
    Ok(signature)
}

fn has_any_attrs(lists: &[Attr]) -> bool {
    lists.iter().any(|&list| list != Attr::EMPTY_DICTIONARY)
}

fn typed_entry(parser: &mut dyn Parser<'_>, attrs: &mut Vec<Attr>) -> Parsed<Type> {
    let ty = parser.ty()?;
    attrs.push(if parser.at("{") {
        parser.attribute()?
    } else {
        Attr::EMPTY_DICTIONARY
    });
    Ok(ty)
}

/// Reads `attributes {...}` and the body, if they are there.
pub fn parse_rest<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    signature: &Signature,
) -> Parsed<()> {
    parser.attr_dict_with_keyword(op)?;
    if parser.at("{") {
        return parser.region(op, &signature.arguments);
    }
    parser.empty_region(op);
    Ok(())
}

/// The dictionary that `property`, [`ARGUMENT_ATTRS`] or [`RESULT_ATTRS`], has at `index`.
pub fn attrs_at(op: Op<'_>, property: &PropertyDef, index: usize) -> Attr {
    let all = op
        .attr(property.name())
        .and_then(|all| all.as_array(op.context()));
    all.and_then(|all| all.get(index).copied())
        .unwrap_or(Attr::EMPTY_DICTIONARY)
}

/// Prints what [`parse_signature`] reads, after a space.
pub fn print_signature(printer: &mut Printer<'_>, op: Op<'_>, inputs: &[Type], results: &[Type]) {
    let arguments = op.region(0).entry().map(|entry| entry.arguments());
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol)
        .text("(");
    printer.list(inputs.iter().enumerate(), |printer, (index, &ty)| {
        let argument = arguments
            .as_ref()
            .and_then(|arguments| arguments.get(index));
        let attrs = attrs_at(op, &ARGUMENT_ATTRS, index);
        let Some(argument) = argument else {
            print_typed_entry(printer, ty, attrs);
            return printer;
        };
        printer.value(argument).text(": ");
        printer.ty(ty);
        if attrs != Attr::EMPTY_DICTIONARY {
            printer.text(" ").argument_attrs(attrs);
        }
        printer.argument_location(argument.location());
        printer
    });
    printer.text(")");
    if results.is_empty() {
        return;
    }
    printer.text(" -> ");
    if let [ty] = *results
        && ty.as_function(op.context()).is_none()
        && attrs_at(op, &RESULT_ATTRS, 0) == Attr::EMPTY_DICTIONARY
    {
        printer.ty(ty);
        return;
    }
    printer.text("(");
    printer.list(results.iter().enumerate(), |printer, (index, &ty)| {
        print_typed_entry(printer, ty, attrs_at(op, &RESULT_ATTRS, index));
        printer
    });
    printer.text(")");
}

fn print_typed_entry(printer: &mut Printer<'_>, ty: Type, attrs: Attr) {
    printer.ty(ty);
    if attrs != Attr::EMPTY_DICTIONARY {
        printer.text(" ").attr(attrs);
    }
}

/// Prints what [`parse_rest`] reads. `shown` names the op's own properties that are already printed.
pub fn print_rest(printer: &mut Printer<'_>, op: Op<'_>, shown: &[&str]) {
    let mut shown = [&[NAME.name(), TYPE.name()], shown].concat();
    for property in [ARGUMENT_ATTRS, RESULT_ATTRS] {
        // The signature cannot show a list of empty dictionaries. MLIR drops it.
        let lists = op.attr(property.name());
        let lists = lists.and_then(|lists| lists.as_array(op.context()));
        if printer.style() == Style::Mlir || has_any_attrs(lists.unwrap_or(&[])) {
            shown.push(property.name());
        }
    }
    printer.attr_dict_with_keyword(op, &shown);
    if op.region(0).entry().is_some() {
        printer.text(" ").region_without_arguments(op.region(0));
    }
}

/// Whether the signature syntax can hold the op: it has no place for an entry block's name after parameters.
pub fn fits_syntax(op: Op<'_>) -> bool {
    op.region(0)
        .entry()
        .is_none_or(|entry| entry.name().is_none() || entry.arguments().is_empty())
}

/// Checks the attribute lists and the entry block against the function's type.
pub fn verify_signature(op: Op<'_>, inputs: &[Type], results: &[Type]) -> Result<(), Diagnostic> {
    verify_attribute_lists(op, inputs, results)?;
    match op.region(0).entry() {
        Some(entry) => crate::verify::expect_types(
            op,
            "the arguments of its entry block",
            entry.arguments().types(),
            inputs.iter().copied(),
        ),
        None => Ok(()),
    }
}

/// Checks only the attribute lists, for a function whose entry block takes more than its parameters.
pub fn verify_attribute_lists(
    op: Op<'_>,
    inputs: &[Type],
    results: &[Type],
) -> Result<(), Diagnostic> {
    let context = op.context();
    for (property, count) in [
        (ARGUMENT_ATTRS, inputs.len()),
        (RESULT_ATTRS, results.len()),
    ] {
        let Some(lists) = op
            .attr(property.name())
            .and_then(|lists| lists.as_array(context))
        else {
            continue;
        };
        if lists.len() != count {
            return Err(op.error(format_args!(
                "needs {count} dictionaries in `{}`, but has {}",
                property.name(),
                lists.len()
            )));
        }
        let entries = lists
            .iter()
            .flat_map(|list| list.as_dictionary(context).unwrap_or(&[]));
        for entry in entries {
            let name = entry.name.as_str(context);
            if !name.contains('.') {
                return Err(op.error(format_args!(
                    "has `{name}` in its signature, where an attribute needs a dialect's prefix"
                )));
            }
        }
    }
    Ok(())
}
