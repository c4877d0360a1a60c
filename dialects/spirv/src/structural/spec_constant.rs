//! Specialization constants, and expressions over them.

use super::debug_attrs::{has_only, has_only_debug_attrs};
use super::global::symbol_type;
use super::module::SpirvModule;
use crate::attributes::TypedConstant;
use crate::attributes::reference::{parse_reference, print_reference};
use crate::constraints::expect_type;
use crate::grammar::{Capability, Opcode};
use crate::operand::attrs_to_operands;
use crate::types::{self, constituent, constituent_count};
use koine_ir::definition::{AttrConstraint, SYMBOL_NAME};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Text, Type};

/// MLIR reads `spec_id(1)` as an `i64`, unlike any other decoration.
pub(crate) const SPEC_ID: &str = "spec_id";
const SCALAR: AttrConstraint =
    AttrConstraint::new("a number, `true` or `false`", |context, attr| {
        attr.as_bits(context).is_some()
    });

koine_ir::ops! {
    /// A scalar constant whose value can be replaced, by its `spec_id`, when the module is loaded.
    pub SpecConstant = "spirv.SpecConstant"() {
        properties(sym_name: Text, default_value: Attr where SCALAR),
        traits(SYMBOL),
        syntax(parse_scalar, print_scalar),
        fits_mlir_syntax(|op| has_only(op, &[SPEC_ID])),
        verify(verify_scalar),
    }

    /// A composite of spec constants and other constants.
    pub SpecConstantComposite = "spirv.SpecConstantComposite"() {
        properties(sym_name: Text, r#type: Type, constituents: Vec<Attr>),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        fits_mlir_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_composite(*op, scope, op.r#type(), &op.constituents())),
    }

    /// A composite that has one spec constant in every place.
    pub SpecConstantReplicate = "spirv.EXT.SpecConstantCompositeReplicate"() {
        properties(sym_name: Text, r#type: Type, constituent: Attr),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        fits_mlir_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_constituent(*op, scope, op.r#type(), 0, op.constituent())),
    }

    /// An instruction over constants that is computed when the module is loaded, as a symbol, so
    /// that types and other declarations can refer to it.
    pub SpecConstantOp = "spirv.SpecConstantOp"() {
        properties(sym_name: Text, r#type: Type, opcode: Text, constituents: Vec<Attr>),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        verify(verify_expression),
    }
}

impl SpecConstant<'_> {
    /// The number that a client sets it by, if it can be set.
    pub fn spec_id(self) -> Option<u32> {
        Some(self.attr(SPEC_ID)?.as_int(self.context())? as u32)
    }

    /// Gives a number to a spec constant under construction.
    pub fn set_spec_id(op: &mut NewOp<'_>, id: u32) {
        op.attr(SPEC_ID, Attr::integer(op.context(), Type::I64, id.into()));
    }
}

fn parse_scalar<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    SpecConstant::SYM_NAME_KEY.set_on(op, parser.symbol_definition()?);
    if parser.eat(SPEC_ID) {
        parser.expect("(")?;
        op.attr(SPEC_ID, parser.attribute()?);
        parser.expect(")")?;
    }
    parser.expect("=")?;
    SpecConstant::DEFAULT_VALUE_KEY.set_on(op, parser.attribute()?);
    parser.attr_dict(op)
}

fn print_scalar(printer: &mut Printer<'_>, op: Op<'_>) {
    let context = op.context();
    let mut shown = vec![SYMBOL_NAME, SpecConstant::DEFAULT_VALUE_KEY.name()];
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol);
    if let Some(id) = op.attr(SPEC_ID)
        && id.as_int(context).is_some()
    {
        printer.text(" spec_id(");
        if printer.style() == Style::Mlir || id.ty(context) == Some(Type::I64) {
            printer.attr_without_type(id);
        } else {
            printer.attr(id);
        }
        printer.text(")");
        shown.push(SPEC_ID);
    }
    printer
        .text(" = ")
        .optional(SpecConstant::DEFAULT_VALUE_KEY.read(op), Printer::attr);
    printer.attr_dict(op, &shown);
}

fn verify_scalar(op: SpecConstant<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let ty = symbol_type(*op).unwrap_or(Type::NONE);
    let has_width =
        matches!(ty.bit_width(context), Some(1 | 8 | 16 | 32 | 64)) || allows_odd_widths(scope);
    op.require(
        types::is_scalar(context, ty) && has_width,
        format_args!("cannot have the type `{}`", ty.display(context)),
    )
}

fn allows_odd_widths(scope: &Scope<'_>) -> bool {
    let module = scope.symbol_table().and_then(SpirvModule::of);
    let Some(requirements) = module.and_then(SpirvModule::requirements) else {
        return false;
    };
    let declared = requirements.capabilities;
    declared.contains(&Capability::ArbitraryPrecisionIntegersINTEL)
        || declared.contains(&Capability::Int4TypeINTEL)
}

/// `@name (a, b) : type`, with the opcode before the bracket for an expression.
fn parse_composite<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let def = op.name().def(context);
    SpecConstantComposite::SYM_NAME_KEY.set_on(op, parser.symbol_definition()?);
    if def == Some(SpecConstantOp::DEF) {
        SpecConstantOp::OPCODE_KEY.set_on(op, Text::new(context, parser.keyword()?));
    }
    let mut parts = Vec::new();
    parser.list("(", ")", &mut |parser| {
        parts.push(parse_reference(parser)?);
        Ok(())
    })?;
    match *parts {
        [only] if def == Some(SpecConstantReplicate::DEF) => {
            SpecConstantReplicate::CONSTITUENT_KEY.set_on(op, only)
        }
        _ => SpecConstantComposite::CONSTITUENTS_KEY.set_on(op, parts),
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    SpecConstantComposite::TYPE_KEY.set_on(op, parser.ty()?);
    Ok(())
}

fn print_composite(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol)
        .text(" ");
    if let Some(expression) = SpecConstantOp::of(op) {
        printer.text(expression.opcode().as_str(op.context()));
    }
    let parts = match SpecConstantReplicate::of(op) {
        Some(replicate) => vec![replicate.constituent()],
        None => SpecConstantComposite::CONSTITUENTS_KEY.get(op),
    };
    printer.text("(").list(parts, print_reference).text(")");
    let properties = op.def().map(|def| def.property_defs()).unwrap_or_default();
    let shown: Vec<_> = properties.iter().map(|property| property.name()).collect();
    printer.attr_dict(op, &shown);
    printer.text(" : ").optional(symbol_type(op), Printer::ty);
}

fn verify_composite(
    op: Op<'_>,
    scope: &Scope<'_>,
    ty: Type,
    parts: &[Attr],
) -> Result<(), Diagnostic> {
    let context = op.context();
    let least = usize::from(!types::may_be_empty(context, ty));
    let wanted = constituent_count(context, ty).unwrap_or(parts.len().max(least) as u64);
    op.require(
        wanted == parts.len() as u64,
        format_args!(
            "has {} constituents, but its type needs {wanted}",
            parts.len()
        ),
    )?;
    for (index, &part) in parts.iter().enumerate() {
        verify_constituent(op, scope, ty, index, part)?;
    }
    Ok(())
}

fn verify_constituent(
    op: Op<'_>,
    scope: &Scope<'_>,
    ty: Type,
    index: usize,
    part: Attr,
) -> Result<(), Diagnostic> {
    let context = op.context();
    let found = match TypedConstant::of(context, part) {
        Some(constant) => Some(constant.ty),
        None => symbol_type(scope.resolve(op, part)?),
    };
    if types::has_open_constituents(context, ty) {
        return op.require(found.is_some(), "needs constants as constituents");
    }
    let wanted =
        constituent(context, ty, index as u64).ok_or_else(|| op.error("needs a composite type"))?;
    expect_type(op, "each constituent", found.unwrap_or(Type::NONE), wanted)
}

fn verify_expression(op: SpecConstantOp<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let operands = op.constituents();
    let opcode = Opcode::named(op.opcode().as_str(context))
        .ok_or_else(|| op.error("needs the name of an instruction, such as `IAdd`"))?;
    op.require(
        attrs_to_operands(context, opcode.operands().iter(), &operands).is_some(),
        format_args!("does not have the operands of `{opcode}`"),
    )?;
    for &symbol in operands
        .iter()
        .filter(|operand| operand.as_symbol(context).is_some())
    {
        scope.resolve(*op, symbol)?;
    }
    Ok(())
}
