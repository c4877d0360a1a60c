//! Global variables, and the ops that bring what stands outside a function into it.

use super::Constant;
use super::constraints::{Checked, POINTER, VALUE, expect_type};
use super::families::{parse_variable_decorations, print_variable_decorations};
use super::function::LINKAGE;
use crate::attributes::reference::check_value;
use crate::grammar::StorageClass;
use crate::instruction::Form;
use crate::types::Pointer;
use koine_ir::declare::Symbol;
use koine_ir::definition::TypeConstraint;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Linkage;
use koine_ir::verify::Scope;
use koine_ir::{Attr, NewOp, Op, Text, Type};

/// On a global variable: the [value](crate::attributes::ConstantValue) of a constant initializer.
pub const INITIAL_VALUE: &str = "initial_value";

/// The decorations that MLIR refuses on a function's variable, where their keys need a prefix.
pub(crate) const ONLY_FOR_GLOBALS: [&str; 3] = ["descriptor_set", "binding", "built_in"];

const NO_VALUE: TypeConstraint = TypeConstraint::only("`none`", |_| Type::NONE);

koine_ir::ops! {
    /// A variable outside any function. Its initializer is the symbol `initializer`, or a constant
    /// in the attribute `initial_value`.
    pub GlobalVariable = "spirv.GlobalVariable"() {
        properties(
            sym_name: Text,
            r#type: Type,
            initializer: Option<Symbol>,
            location: Option<u32>,
            binding: Option<u32>,
            descriptor_set: Option<u32>,
            built_in: Option<Text>,
            linkage_attributes: Option<Attr> where LINKAGE,
        ),
        traits(SYMBOL),
        implements(Linkage { is_discardable: |op| op.attr("linkage_attributes").is_none() }),
        syntax(parse_variable, print_variable),
        verify(verify_variable),
    }

    /// The pointer that a global variable is. It is no instruction.
    pub AddressOf = "spirv.mlir.addressof"() -> (pointer: POINTER) {
        properties(variable: Symbol),
        traits(IN_FUNCTION),
        effects(PURE),
        format("$variable attr-dict `:` type($pointer)"),
        result_name(suggest_address_name),
        verify(|op, scope| verify_reference(*op, scope, "variable", true)),
    }

    /// The value of a spec constant, or of any other symbol that has one. It is no instruction.
    pub ReferenceOf = "spirv.mlir.referenceof"() -> (reference: VALUE) {
        properties(spec_const: Symbol),
        effects(PURE),
        format("$spec_const attr-dict `:` type($reference)"),
        verify(|op, scope| verify_reference(*op, scope, "spec_const", false)),
    }

    /// The id of a type, a function or a string, for an instruction that takes one as an operand.
    /// It is no instruction.
    pub IdOf = "spirv.mlir.idof"() -> (id: NO_VALUE = _) {
        properties(target: Attr),
        effects(PURE),
        format("`(` $target `)` attr-dict"),
    }
}

/// The type of the value that a symbol stands for, if it stands for one.
pub(crate) fn symbol_type(symbol: Op<'_>) -> Option<Type> {
    let context = symbol.context();
    let declared = symbol
        .attr(Form::RESULT_TYPE)
        .or_else(|| symbol.attr("type"))
        .and_then(|ty| ty.as_type(context));
    declared
        .or_else(|| symbol.attr("default_value")?.ty(context))
        .or_else(|| Constant::of(symbol)?.results().types().next())
}

fn suggest_address_name(op: Op<'_>, name: &mut String) {
    if let Some(variable) = op
        .attr("variable")
        .and_then(|variable| variable.as_symbol(op.context()))
    {
        name.extend([variable.as_str(op.context()), "_addr"]);
    }
}

fn verify_reference(
    op: Op<'_>,
    scope: &Scope<'_>,
    property: &str,
    wants_variable: bool,
) -> Checked {
    let symbol = scope.resolve(op, op.attr(property).unwrap_or(Attr::UNIT))?;
    let checked =
        match symbol_type(symbol).filter(|_| symbol.is(GlobalVariable::DEF) == wants_variable) {
            Some(ty) => expect_type(op, "its result", op.result(0).ty(), ty),
            None => Err(op.error(if wants_variable {
                "must name a `spirv.GlobalVariable`"
            } else {
                "must name a constant"
            })),
        };
    checked.map_err(|error| error.with_label(symbol.location(), "the symbol is defined here"))
}

fn parse_variable<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    op.attr("sym_name", Attr::text(context, parser.symbol_definition()?));
    if parser.eat("initializer") {
        parser.expect("(")?;
        op.attr("initializer", Attr::symbol(context, parser.symbol()?));
        parser.expect(")")?;
    }
    let (ty, _) = parse_variable_decorations(parser, op)?;
    op.attr("type", Attr::of_type(context, ty));
    Ok(())
}

fn print_variable(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol);
    printer.optional(op.attr("initializer"), |printer, initializer| {
        printer.text(" initializer(").attr(initializer).text(")")
    });
    print_variable_decorations(
        printer,
        op,
        &["sym_name", "type", "initializer"],
        symbol_type(op).unwrap_or(Type::NONE),
    );
}

fn verify_variable(op: GlobalVariable<'_>, scope: &Scope<'_>) -> Checked {
    let pointer = Pointer::of(op.context(), op.r#type())
        .ok_or_else(|| op.error("needs a `!spirv.ptr` as its type"))?;
    let is_global = !matches!(
        pointer.storage_class,
        StorageClass::Function | StorageClass::Generic
    );
    op.require(
        is_global,
        format_args!(
            "cannot have the storage class `{:?}`",
            pointer.storage_class
        ),
    )?;
    match (op.attr("initializer"), op.attr(INITIAL_VALUE)) {
        (Some(_), Some(_)) => {
            Err(op.error("cannot have both an `initializer` and an `initial_value`"))
        }
        (Some(symbol), None) => op.require(
            symbol_type(scope.resolve(*op, symbol)?).is_some(),
            "needs a constant or a variable as its initializer",
        ),
        (None, Some(value)) => {
            check_value(op.context(), value, pointer.pointee).map_err(|mistake| op.error(mistake))
        }
        (None, None) => Ok(()),
    }
}
