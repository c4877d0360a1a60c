//! The ops that list the parts of a definition, each with its name and its constraint.

use super::{AttributeType, CONSTRAINT, RegionType, Variadicity, VariadicityArray};
use koine_ir::definition::TypeConstraint;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed, Token, is_bare_identifier};
use koine_ir::{Diagnostic, NewOp, Op, Text, Type};
use rustc_hash::FxHashSet;

/// `tblgen-to-irdl` constrains some regions by a C++ predicate.
const REGION_OR_PREDICATE: TypeConstraint = TypeConstraint::new("`!irdl.region`", |context, ty| {
    RegionType::of(context, ty).is_some() || AttributeType::of(context, ty).is_some()
});

koine_ir::ops! {
    /// The parameters of a type or an attribute, as in `irdl.parameters(element: %0)`.
    pub(crate) Parameters = "irdl.parameters"(variadic args: CONSTRAINT) {
        properties(names: Vec<Text>),
        parents(&["irdl.type", "irdl.attribute"]),
        syntax(parse_parameters, print_list),
        verify(|op, _| verify_names(*op, &op.names())),
    }

    /// The operands of an op, as in `irdl.operands(first: %0, rest: variadic %1)`.
    pub(crate) Operands = "irdl.operands"(variadic args: CONSTRAINT) {
        properties(names: Vec<Text>, variadicity: VariadicityArray),
        parents(&["irdl.operation"]),
        syntax(parse_values, print_list),
        verify(|op, _| verify_values(*op, &op.names(), &op.variadicity())),
    }

    /// The results of an op, as in `irdl.results(sum: %0, carry: optional %1)`.
    pub(crate) Results = "irdl.results"(variadic args: CONSTRAINT) {
        properties(names: Vec<Text>, variadicity: VariadicityArray),
        parents(&["irdl.operation"]),
        syntax(parse_values, print_list),
        verify(|op, _| verify_values(*op, &op.names(), &op.variadicity())),
    }

    /// The regions of an op, as in `irdl.regions(body: %0)`.
    pub(crate) Regions = "irdl.regions"(variadic args: REGION_OR_PREDICATE) {
        properties(names: Vec<Text>),
        parents(&["irdl.operation"]),
        syntax(parse_regions, print_list),
        fits_syntax(|op| op.operands().types().all(|ty| RegionType::of(op.context(), ty).is_some())),
        verify(|op, _| verify_names(*op, &op.names())),
    }

    /// The attributes that an op must have, as in `irdl.attributes {"value" = %0}`.
    pub(crate) Attributes = "irdl.attributes"(variadic values: CONSTRAINT) {
        properties(names as "attributeValueNames": Vec<Text>),
        parents(&["irdl.operation"]),
        syntax(parse_attributes, print_attributes),
        fits_syntax(|op| !op.operands().is_empty() || op.other_attrs().next().is_none()),
        verify(|op, _| verify_count(*op, op.names().len(), "name")),
    }
}

fn verify_count(op: Op<'_>, count: usize, what: &str) -> Result<(), Diagnostic> {
    op.require(
        count == op.operands().len(),
        format_args!("needs one {what} for each constraint"),
    )
}

fn verify_names(op: Op<'_>, names: &[Text]) -> Result<(), Diagnostic> {
    verify_count(op, names.len(), "name")?;
    let mut seen = FxHashSet::default();
    for name in names {
        let name = name.as_str(op.context());
        op.require(
            is_bare_identifier(name) && !name.contains(['.', '$']),
            format_args!(
                "needs names of letters, digits and underscores, not `{}`",
                name.escape_debug()
            ),
        )?;
        op.require(
            seen.insert(name),
            format_args!("has the name `{name}` twice"),
        )?;
    }
    Ok(())
}

fn verify_values(
    op: Op<'_>,
    names: &[Text],
    variadicity: &VariadicityArray,
) -> Result<(), Diagnostic> {
    verify_count(op, variadicity.items.len(), "variadicity")?;
    verify_names(op, names)
}

fn parse_parameters<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let ty = AttributeType {}.build(parser.context());
    parse_list(parser, op, ty, None)?;
    parser.attr_dict(op)
}

fn parse_regions<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let ty = RegionType {}.build(parser.context());
    parse_list(parser, op, ty, None)?;
    parser.attr_dict(op)
}

fn parse_values<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let ty = AttributeType {}.build(parser.context());
    let mut items = Vec::new();
    parse_list(parser, op, ty, Some(&mut items))?;
    Operands::VARIADICITY_KEY.set_on(op, VariadicityArray { items });
    parser.attr_dict(op)
}

/// `(name: %constraint, ...)`. With `variadicities`, each constraint may follow one.
fn parse_list<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    ty: Type,
    mut variadicities: Option<&mut Vec<Variadicity>>,
) -> Parsed<()> {
    let mut names = Vec::new();
    parser.expect("(")?;
    while !parser.eat(")") {
        if !names.is_empty() {
            parser.expect(",")?;
        }
        names.push(Text::new(parser.context(), parser.keyword()?));
        parser.expect(":")?;
        if let Some(variadicities) = &mut variadicities {
            let mut variadicity = None;
            if parser.peek() != Token::Value {
                variadicity = Variadicity::from_value(parser.enumerant(Variadicity::DEF)?);
            }
            variadicities.push(variadicity.unwrap_or(Variadicity::Single));
        }
        let constraint = parser.operand()?;
        op.operand(parser.resolve(constraint, ty)?);
    }
    Parameters::NAMES_KEY.set_on(op, names);
    Ok(())
}

fn print_list(printer: &mut Printer<'_>, op: Op<'_>) {
    let names = Parameters::NAMES_KEY.read(op).unwrap_or_default();
    let mut shown = vec![Parameters::NAMES_KEY.name()];
    let mut variadicities = Vec::new();
    if op.is(Operands::DEF) || op.is(Results::DEF) {
        shown.push(Operands::VARIADICITY_KEY.name());
        if let Some(array) = Operands::VARIADICITY_KEY.read(op) {
            variadicities = array.items;
        }
    }
    printer.text("(").list(
        names.into_iter().enumerate(),
        |printer, (position, name)| {
            printer.text(name.as_str(op.context())).text(": ");
            if let Some(&variadicity) = variadicities.get(position)
                && variadicity != Variadicity::Single
            {
                printer
                    .enumerant(Variadicity::DEF, variadicity.value())
                    .text(" ");
            }
            printer.value(op.operand(position))
        },
    );
    printer.text(")").attr_dict(op, &shown);
}

fn parse_attributes<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let ty = AttributeType {}.build(parser.context());
    let mut names = Vec::new();
    if parser.eat("{") {
        while !parser.eat("}") {
            if !names.is_empty() {
                parser.expect(",")?;
            }
            names.push(parser.string()?);
            parser.expect("=")?;
            let constraint = parser.operand()?;
            op.operand(parser.resolve(constraint, ty)?);
        }
    }
    Attributes::NAMES_KEY.set_on(op, names);
    parser.attr_dict(op)
}

fn print_attributes(printer: &mut Printer<'_>, op: Op<'_>) {
    let names = Attributes::NAMES_KEY.read(op).unwrap_or_default();
    if names.is_empty() {
        if printer.style() == Style::Mlir {
            printer.text(" ");
        }
        return;
    }
    printer.text(" {").list(
        names.into_iter().zip(op.operands()),
        |printer, (name, constraint)| printer.string(name).text(" = ").value(constraint),
    );
    printer
        .text("}")
        .attr_dict(op, &[Attributes::NAMES_KEY.name()]);
}
