//! The two ways in which ops write the inputs of a map: `#map(%i)[%n]`, and `[%i + symbol(%n)]`.

use crate::common::syntax::parse_operand_list;
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::definition::Directive;
use koine_ir::print::Printer;
use koine_ir::syntax::{AffineOperands, OpParser, Parsed, Span};
use koine_ir::{Attr, Context, Type, ValueId, Values};

/// `custom<Applied>($inputs, $map)`, which is written `#map(%dimensions)[%symbols]`.
pub(super) const APPLIED: Directive = Directive::over_parts(
    "Applied",
    |parser, _, parts| {
        let applied = parse_applied(parser)?;
        parts[0].operands = applied.inputs;
        parts[1].attr = Some(applied.map);
        Ok(())
    },
    |printer, _, parts| {
        if let Some(map) = parts[1].attr {
            print_applied(printer, map, parts[0].values.clone());
        }
    },
);

/// `custom<Subscripts>($inputs, $map)`, which is written `[%i + 1, symbol(%n)]`.
pub(super) const SUBSCRIPTS: Directive = Directive::over_parts(
    "Subscripts",
    |parser, _, parts| {
        let subscripts = parse_subscripts(parser)?;
        parts[0].operands = subscripts.inputs;
        parts[1].attr = Some(subscripts.map);
        Ok(())
    },
    |printer, op, parts| {
        if let Some(map) = parts[1]
            .attr
            .and_then(|map| map.as_affine_map(op.context()))
        {
            print_subscripts(printer, map, parts[0].values.clone());
        }
    },
);

/// A map or a set that has been read, and the values that it takes.
pub(super) struct MapText {
    pub(super) map: Attr,
    pub(super) inputs: Vec<Span>,
}

impl MapText {
    /// The map with these results, which were read with `operands`.
    pub(super) fn new(
        context: &Context,
        results: Vec<AffineExpr>,
        operands: AffineOperands,
    ) -> Self {
        let map = AffineMap {
            dimensions: operands.dimensions.len() as u32,
            symbols: operands.symbols.len() as u32,
            results: results.into(),
        };
        Self {
            map: Attr::affine_map(context, map),
            inputs: [operands.dimensions, operands.symbols].concat(),
        }
    }

    pub(super) fn resolve(&self, parser: &mut dyn OpParser<'_>) -> Parsed<Vec<ValueId>> {
        parser.resolve_all(&self.inputs, &vec![Type::INDEX; self.inputs.len()])
    }
}

/// How many dimensions a map or a set has.
fn dimension_count(context: &Context, attr: Attr) -> Option<usize> {
    match attr.as_affine_map(context) {
        Some(map) => Some(map.dimensions as usize),
        None => Some(attr.as_integer_set(context)?.dimensions as usize),
    }
}

pub(super) fn parse_applied(parser: &mut dyn OpParser<'_>) -> Parsed<MapText> {
    let start = parser.next_span();
    let map = parser.attribute()?;
    let Some(dimensions) = dimension_count(parser.context(), map) else {
        return Err(parser.error(
            parser.span_from(start),
            "expected an affine map or set".into(),
        ));
    };
    let start = parser.next_span();
    let mut inputs = parse_operand_list(parser, "(", ")")?;
    if inputs.len() != dimensions {
        let message = format!(
            "expected a value for each of {dimensions} dimensions, found {}",
            inputs.len()
        );
        return Err(parser.error(parser.span_from(start), message));
    }
    if parser.at("[") {
        inputs.extend(parse_operand_list(parser, "[", "]")?);
    }
    Ok(MapText { map, inputs })
}

pub(super) fn print_applied(printer: &mut Printer<'_>, map: Attr, inputs: Values<'_>) {
    let dimensions = dimension_count(printer.context(), map).unwrap_or(0);
    printer
        .attr(map)
        .text("(")
        .values(inputs.slice(0..dimensions))
        .text(")");
    if inputs.len() > dimensions {
        printer
            .text("[")
            .values(inputs.slice(dimensions..inputs.len()))
            .text("]");
    }
}

/// Reads expressions between two brackets.
pub(super) fn parse_exprs(
    parser: &mut dyn OpParser<'_>,
    open: &str,
    close: &str,
    operands: &mut AffineOperands,
) -> Parsed<Vec<AffineExpr>> {
    let mut exprs = Vec::new();
    parser.expect(open)?;
    let mut has_more = !parser.at(close);
    while has_more {
        exprs.push(parser.affine_expr(operands)?);
        has_more = parser.eat(",");
    }
    parser.expect(close)?;
    Ok(exprs)
}

pub(super) fn parse_subscripts(parser: &mut dyn OpParser<'_>) -> Parsed<MapText> {
    let mut operands = AffineOperands::default();
    let results = parse_exprs(parser, "[", "]", &mut operands)?;
    Ok(MapText::new(parser.context(), results, operands))
}

/// Prints the results of `map`, with `inputs` in place of its variables.
pub(super) fn print_exprs(printer: &mut Printer<'_>, map: &AffineMap, inputs: Values<'_>) {
    let dimensions = inputs.slice(0..map.dimensions as usize);
    let symbols = inputs.slice(map.dimensions as usize..inputs.len());
    printer.list(&map.results, |printer, result| {
        printer.affine_expr(result, dimensions.clone(), symbols.clone())
    });
}

pub(super) fn print_subscripts(printer: &mut Printer<'_>, map: &AffineMap, inputs: Values<'_>) {
    print_exprs(printer.text("["), map, inputs);
    printer.text("]");
}
