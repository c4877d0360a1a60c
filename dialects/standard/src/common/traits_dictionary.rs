//! The dictionary with which `vector.contract` and `linalg.generic` start. It has the kinds of the loops as strings.

use koine_ir::definition::EnumDef;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, NamedAttr, NewOp, Op};

const ITERATORS: &str = "iterator_types";

/// Reads the dictionary into `op`, with each string in `iterator_types` as that case of `kinds`.
pub(crate) fn parse_traits<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    kinds: &'static EnumDef,
) -> Parsed<()> {
    let context = parser.context();
    let start = parser.next_span();
    let dictionary = parser.attribute()?;
    let span = parser.span_from(start);
    let Some(written) = dictionary
        .get(context, ITERATORS)
        .and_then(|list| list.as_array(context))
    else {
        return Err(parser.error(
            span,
            format!("expected a dictionary with `indexing_maps` and `{ITERATORS}`"),
        ));
    };
    let mut iterators = Vec::new();
    for &item in written {
        let Some(name) = item.as_str(context) else {
            iterators.push(item);
            continue;
        };
        let Some(value) = kinds.value_of(name) else {
            return Err(parser.error(
                span,
                format!(
                    "a loop is \"parallel\" or a \"reduction\", not {}",
                    item.display(context)
                ),
            ));
        };
        iterators.push(Attr::enumerant(context, kinds, value));
    }
    let dictionary =
        dictionary.with_entry(context, ITERATORS, Some(Attr::array(context, iterators)));
    op.attrs(
        dictionary
            .as_dictionary(context)
            .unwrap_or_default()
            .iter()
            .copied(),
    );
    Ok(())
}

/// Prints a space and the attributes of `op` that have these `names`.
pub(crate) fn print_traits(printer: &mut Printer<'_>, op: Op<'_>, names: &[&str], kinds: &EnumDef) {
    let context = op.context();
    let mut entries = Vec::new();
    for &name in names {
        let Some(mut value) = op.attr(name) else {
            continue;
        };
        if name == ITERATORS {
            let mut words = Vec::new();
            for kind in value.as_array(context).unwrap_or_default() {
                let word = kind
                    .as_enum(context, kinds)
                    .and_then(|value| kinds.name_of(value));
                words.push(Attr::string(context, word.unwrap_or_default()));
            }
            value = Attr::array(context, words);
        }
        entries.push(NamedAttr::new(context, name, value));
    }
    printer.text(" ").attr(Attr::dictionary(context, entries));
}
