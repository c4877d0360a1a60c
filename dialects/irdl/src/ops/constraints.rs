//! The ops that constrain a type, an attribute or a region.

use super::{AttributeType, CONSTRAINT, REGION, RegionType};
use koine_ir::declare::Flag;
use koine_ir::definition::AttrConstraint;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed, Token};
use koine_ir::{Attr, AttrKind, Diagnostic, NewOp, Op, Text, Type};

const DEFINITIONS: &[&str] = &["irdl.type", "irdl.attribute", "irdl.operation"];

const PATH: AttrConstraint =
    AttrConstraint::new("a symbol such as `@dialect::@name`", |context, attr| {
        matches!(attr.kind(context), AttrKind::SymbolRef { .. })
    });

koine_ir::ops! {
    /// Allows one type or attribute, as in `irdl.is f32`.
    pub(crate) Is = "irdl.is"() -> (output: CONSTRAINT = _) {
        properties(expected: Attr),
        parents(DEFINITIONS),
        effects(PURE),
        syntax(parse_is, print_is),
    }

    /// Allows a type or attribute with any parameters, as in `irdl.base @cmath::@complex` or `irdl.base "!builtin.integer"`.
    pub(crate) Base = "irdl.base"() -> (output: CONSTRAINT = _) {
        properties(base_ref: Option<Attr> where PATH, base_name: Option<Text>),
        parents(DEFINITIONS),
        syntax(parse_base, print_base),
        verify(|op, _| verify_base(op)),
    }

    /// Allows a type or attribute whose parameters meet these constraints, as in `irdl.parametric @cmath::@complex<%0>`.
    pub(crate) Parametric = "irdl.parametric"(variadic args: CONSTRAINT) -> (output: CONSTRAINT = _) {
        properties(base_type: Attr where PATH),
        parents(DEFINITIONS),
        effects(PURE),
        syntax(parse_parametric, print_parametric),
    }

    /// Allows any type or attribute.
    pub(crate) Any = "irdl.any"() -> (output: CONSTRAINT = _) {
        parents(DEFINITIONS),
        format("attr-dict"),
    }

    /// Allows what one of these constraints does, as in `irdl.any_of(%0, %1)`.
    pub(crate) AnyOf = "irdl.any_of"(variadic args: CONSTRAINT) -> (output: CONSTRAINT = _) {
        parents(DEFINITIONS),
        syntax(parse_combination, print_combination),
        verify(|op, _| op.require(!op.args().is_empty(), "needs at least one constraint")),
    }

    /// Allows what all of these constraints do, as in `irdl.all_of(%0, %1)`.
    pub(crate) AllOf = "irdl.all_of"(variadic args: CONSTRAINT) -> (output: CONSTRAINT = _) {
        parents(DEFINITIONS),
        syntax(parse_combination, print_combination),
        verify(|op, _| op.require(!op.args().is_empty(), "needs at least one constraint")),
    }

    /// A predicate in C++, as in `irdl.c_pred "isa<IntegerType>($_self)"`. It is taken as true.
    pub(crate) CPred = "irdl.c_pred"() -> (output: CONSTRAINT = _) {
        properties(pred: Text),
        syntax(parse_predicate, print_predicate),
    }

    /// Constrains the arguments of a region and the number of its blocks, as in `irdl.region(%0) with size 1`.
    pub(crate) RegionOp = "irdl.region"(variadic arguments: CONSTRAINT) -> (output: REGION = _) {
        properties(block_count as "numberOfBlocks": Option<i32>, has_arguments as "constrainedArguments": Flag),
        parents(&["irdl.operation"]),
        syntax(parse_region, print_region),
        fits_syntax(|op| op.operands().is_empty() || RegionOp::HAS_ARGUMENTS_KEY.get(op)),
        verify(|op, _| op.require(op.block_count().is_none_or(|count| count > 0), "needs a size of 1 or more")),
    }
}

fn verify_base(op: Base<'_>) -> Result<(), Diagnostic> {
    match (op.base_ref(), op.base_name()) {
        (Some(_), None) => Ok(()),
        (None, Some(name)) => op.require(
            name.as_str(op.context()).starts_with(['!', '#']),
            "needs a name that starts with `!` or `#`",
        ),
        _ => Err(op.error("needs either a symbol or a name")),
    }
}

/// Reads the attributes at the end of a constraint, and gives it its result.
fn parse_end<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    op.result(AttributeType {}.build(parser.context()));
    parser.attr_dict(op)
}

fn print_end(printer: &mut Printer<'_>, op: Op<'_>, shown: &[&str]) {
    if printer.style() == Style::Mlir {
        printer.text(" ");
    }
    printer.attr_dict(op, shown);
}

/// Constraints between `open` and `close`.
fn parse_operands<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    open: &str,
    close: &str,
) -> Parsed<()> {
    let ty = AttributeType {}.build(parser.context());
    parser.expect(open)?;
    for constraint in parser.operands()? {
        op.operand(parser.resolve(constraint, ty)?);
    }
    parser.expect(close)
}

fn parse_is<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    Is::EXPECTED_KEY.set_on(op, parser.attribute()?);
    parse_end(parser, op)
}

fn print_is(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(Is::EXPECTED_KEY.read(op), Printer::attr_or_alias);
    print_end(printer, op, &[Is::EXPECTED_KEY.name()]);
}

/// `@a::@b`, which is read name by name since a `<` may follow it.
fn parse_path(parser: &mut dyn OpParser<'_>) -> Parsed<Attr> {
    let root = parser.symbol()?;
    let mut nested = Vec::new();
    while parser.eat(":") {
        parser.expect(":")?;
        nested.push(parser.symbol()?);
    }
    let nested = nested.into();
    Ok(Attr::new(
        parser.context(),
        AttrKind::SymbolRef { root, nested },
    ))
}

fn parse_base<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    match parser.peek() {
        Token::Symbol => Base::BASE_REF_KEY.set_on(op, Some(parse_path(parser)?)),
        Token::String => Base::BASE_NAME_KEY.set_on(op, Some(parser.string()?)),
        _ => return Err(parser.expected("a symbol or a name in quotes")),
    }
    parse_end(parser, op)
}

fn print_base(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(Base::BASE_REF_KEY.get(op), Printer::attr)
        .optional(Base::BASE_NAME_KEY.get(op), Printer::string);
    print_end(
        printer,
        op,
        &[Base::BASE_REF_KEY.name(), Base::BASE_NAME_KEY.name()],
    );
}

fn parse_parametric<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    Parametric::BASE_TYPE_KEY.set_on(op, parse_path(parser)?);
    parse_operands(parser, op, "<", ">")?;
    parse_end(parser, op)
}

fn print_parametric(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(Parametric::BASE_TYPE_KEY.read(op), Printer::attr);
    printer.text("<").values(op.operands()).text(">");
    print_end(printer, op, &[Parametric::BASE_TYPE_KEY.name()]);
}

fn parse_combination<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parse_operands(parser, op, "(", ")")?;
    parse_end(parser, op)
}

fn print_combination(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text("(").values(op.operands()).text(")");
    print_end(printer, op, &[]);
}

fn parse_predicate<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    CPred::PRED_KEY.set_on(op, parser.string()?);
    parse_end(parser, op)
}

fn print_predicate(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(CPred::PRED_KEY.read(op), Printer::string);
    print_end(printer, op, &[CPred::PRED_KEY.name()]);
}

fn parse_region<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    if parser.at("(") {
        RegionOp::HAS_ARGUMENTS_KEY.set_on(op, true);
        parse_operands(parser, op, "(", ")")?;
    }
    if parser.eat("with") {
        parser.expect("size")?;
        op.attr(
            RegionOp::BLOCK_COUNT_KEY.name(),
            parser.attribute_of_type(Type::I32)?,
        );
    }
    op.result(RegionType {}.build(parser.context()));
    parser.attr_dict(op)
}

fn print_region(printer: &mut Printer<'_>, op: Op<'_>) {
    if RegionOp::HAS_ARGUMENTS_KEY.get(op) {
        printer.text("(").values(op.operands()).text(")");
    }
    if let Some(count) = RegionOp::BLOCK_COUNT_KEY.get(op) {
        printer.text(" with size ").integer(count);
    }
    printer.attr_dict(
        op,
        &[
            RegionOp::HAS_ARGUMENTS_KEY.name(),
            RegionOp::BLOCK_COUNT_KEY.name(),
        ],
    );
}
