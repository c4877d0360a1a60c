//! Global variables, and the ops that bring what stands outside a function into it.

use super::constant::Constant;
use super::function::LINKAGE;
use super::variable_syntax::{parse_variable_decorations, print_variable_decorations};
use crate::constraints::{POINTER, VALUE, expect_type};
use crate::form::RESULT_TYPE;
use crate::grammar::StorageClass;
use crate::types::Pointer;
use crate::types::check_value;
use koine_ir::declare::{Key, Symbol};
use koine_ir::definition::{SYMBOL_NAME, TypeConstraint};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Linkage;
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Text, Type};

/// On a global variable: the [value](crate::attributes::ConstantValue) of a constant initializer.
pub const INITIAL_VALUE: &str = "initial_value";

/// The value of a `spirv.SpecConstant`.
const DEFAULT_VALUE: Key<Attr> = Key::new("default_value");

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
        implements(Linkage { is_discardable: |op| GlobalVariable::LINKAGE_ATTRIBUTES_KEY.get(op).is_none() }),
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
        verify(|op, scope| verify_reference(*op, scope, AddressOf::VARIABLE_KEY)),
    }

    /// The value of a spec constant, or of any other symbol that has one. It is no instruction.
    pub ReferenceOf = "spirv.mlir.referenceof"() -> (reference: VALUE) {
        properties(spec_const: Symbol),
        effects(PURE),
        format("$spec_const attr-dict `:` type($reference)"),
        verify(|op, scope| verify_reference(*op, scope, ReferenceOf::SPEC_CONST_KEY)),
    }

    /// The id of a type, a function or a string, for an instruction that takes one as an operand.
    /// It is no instruction.
    pub IdOf = "spirv.mlir.idof"() -> (id: NO_VALUE = _) {
        properties(target: Attr),
        effects(PURE),
        format("`(` $target `)` attr-dict"),
    }
}

impl GlobalVariable<'_> {
    /// The symbol `initializer`, or else the constant `initial_value`.
    pub fn initial_reference(self) -> Option<Attr> {
        self.attr(Self::INITIALIZER_KEY.name())
            .or(self.attr(INITIAL_VALUE))
    }
}

/// The type of the value that a symbol stands for, if it stands for one.
pub fn symbol_type(symbol: Op<'_>) -> Option<Type> {
    // Composite spec constants have the same key as a variable.
    if let Some(declared) = RESULT_TYPE
        .get(symbol)
        .or(GlobalVariable::TYPE_KEY.read(symbol))
    {
        return Some(declared);
    }
    match DEFAULT_VALUE.read(symbol) {
        Some(value) => value.ty(symbol.context()),
        None => Some(Constant::of(symbol)?.constant().ty()),
    }
}

fn suggest_address_name(op: Op<'_>, name: &mut String) {
    if let Some(variable) = AddressOf::VARIABLE_KEY.read(op) {
        name.extend([variable.as_str(op.context()), "_addr"]);
    }
}

fn verify_reference(op: Op<'_>, scope: &Scope<'_>, key: Key<Symbol>) -> Result<(), Diagnostic> {
    let symbol = scope.resolve(op, op.attr(key.name()).unwrap_or(Attr::UNIT))?;
    let wants_variable = op.is(AddressOf::DEF);
    let checked = match symbol_type(symbol) {
        Some(ty) if symbol.is(GlobalVariable::DEF) == wants_variable => {
            expect_type(op, "its result", op.result(0).ty(), ty)
        }
        _ if wants_variable => Err(op.error("must name a `spirv.GlobalVariable`")),
        _ => Err(op.error("must name a constant")),
    };
    checked.map_err(|error| error.with_label(symbol.location(), "the symbol is defined here"))
}

fn parse_variable<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    GlobalVariable::SYM_NAME_KEY.set_on(op, parser.symbol_definition()?);
    if parser.eat("initializer") {
        parser.expect("(")?;
        GlobalVariable::INITIALIZER_KEY.set_on(op, Some(parser.symbol()?));
        parser.expect(")")?;
    }
    let (ty, _) = parse_variable_decorations(parser, op)?;
    GlobalVariable::TYPE_KEY.set_on(op, ty);
    Ok(())
}

fn print_variable(printer: &mut Printer<'_>, op: Op<'_>) {
    let initializer = GlobalVariable::INITIALIZER_KEY.name();
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol);
    if let Some(symbol) = op.attr(initializer) {
        printer.text(" initializer(").attr(symbol).text(")");
    }
    let shown = [SYMBOL_NAME, GlobalVariable::TYPE_KEY.name(), initializer];
    print_variable_decorations(printer, op, &shown, symbol_type(op).unwrap_or(Type::NONE));
}

fn verify_variable(op: GlobalVariable<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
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
    match (
        op.attr(GlobalVariable::INITIALIZER_KEY.name()),
        op.attr(INITIAL_VALUE),
    ) {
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
