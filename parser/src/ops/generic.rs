//! The generic form: `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use super::OpReader;
use super::blocks::use_block;
use super::regions::generic_region;
use crate::cursor::quote;
use crate::data::by_grammar;
use crate::grammar::Rule;
use crate::scan::Piece;
use koine_ir::definition::Traits;
use koine_ir::syntax::{Parsed, Parser, Span, count_mismatch};
use koine_ir::{NewOp, closest_name};
use smallvec::SmallVec;

pub(super) fn read_generic_form<'c>(reader: &mut OpReader<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut operands = SmallVec::<[Span; 4]>::new();
    let rest = Piece {
        end: reader.cursor.source.text.len(),
        depth: 0,
    };
    let head = by_grammar(&mut reader.data(), Rule::generic_head, &rest, |_, head| {
        Ok(head.clone())
    })?;
    for part in head.children().skip(1) {
        if part.rule() == Rule::value_name {
            operands.push(part.span());
        } else {
            op.successor(use_block(reader, part.span()));
        }
    }
    if reader.cursor.sees("<") {
        read_properties(reader, op)?;
    }
    if reader.cursor.sees("(") {
        reader.cursor.advance();
        generic_region(reader, op)?;
        while reader.cursor.eat(",") {
            generic_region(reader, op)?;
        }
        reader.cursor.expect(")")?;
    }
    if reader.cursor.sees("{") {
        read_attributes(reader, op)?;
    }
    reader.cursor.expect(":")?;
    let start = reader.cursor.next.span;
    let (inputs, results) = reader.function_type()?;
    if inputs.len() != operands.len() {
        let message = count_mismatch(operands.len(), inputs.len());
        return Err(reader.cursor.fail(reader.cursor.span_from(start), message));
    }
    op.operands(operands.iter().zip(inputs).map(|(&name, &ty)| {
        reader.scope.values.resolve(
            &mut reader.cursor,
            &mut reader.scope.body,
            name,
            ty,
            &mut reader.nesting.op.has_wrong_type,
        )
    }));
    op.results(results.iter().copied());
    Ok(())
}

fn read_properties<'c>(reader: &mut OpReader<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    reader.cursor.advance();
    let context = reader.context;
    let start = reader.cursor.next.span;
    let properties = reader.attribute()?;
    let span = reader.cursor.span_from(start);
    reader.cursor.expect(">")?;
    let Some(def) = op.name().def(context) else {
        op.opaque_properties(properties);
        return Ok(());
    };
    let Some(entries) = properties.as_dictionary(context) else {
        let message = format!("the properties of `{}` are a dictionary", def.name());
        return Err(reader.cursor.fail(span, message));
    };
    let mut names = entries.iter().map(|entry| entry.name.as_str(context));
    if !def.has(Traits::PLAIN_ATTRIBUTES)
        && let Some(name) = names.find(|name| !def.is_property(name))
    {
        let help = match closest_name(
            name,
            def.property_defs().iter().map(|property| property.name()),
        ) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "other attributes go in `{...}`, after any regions".into(),
        };
        let message = format!("`{}` has no property {}", def.name(), quote(name));
        reader
            .cursor
            .report(reader.cursor.error(span, message).with_help(help));
    }
    op.attrs(entries.iter().copied());
    Ok(())
}

/// Reads the `{...}`. It may repeat a property, but not with another value.
fn read_attributes<'c>(reader: &mut OpReader<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = reader.context;
    let start = reader.cursor.next.span;
    let entries = reader.attribute()?.as_dictionary(context).unwrap_or(&[]);
    for entry in entries {
        let name = entry.name.as_str(context);
        if op.get_attr(name).is_some_and(|first| first != entry.value) {
            let message = format!("{} has another value in the `<{{...}}>`", quote(name));
            return Err(reader.cursor.fail(reader.cursor.span_from(start), message));
        }
    }
    op.attrs(entries.iter().copied());
    Ok(())
}
