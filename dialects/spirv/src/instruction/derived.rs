//! The definition of an op that follows from the grammar alone.
//!
//! In a function, its syntax is `spirv.Name operands : (types) -> type`, with the operands in the
//! order of the binary. Declarations and debug instructions refer mostly to what is not a value,
//! so theirs is `spirv.Name @symbol (name = operand, ...) : type`.

use super::declaration_syntax;
use crate::constraints::VALUE;
use crate::form::{RESULT_TYPE, has_ids, has_number, verify_operands};
use crate::grammar::{Class, Kind, Opcode, OperandRow, Produces, op};
use koine_ir::definition::*;
use koine_ir::interfaces::Exit;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op};

const RESULT: ValueDef = ValueDef::new("result", VALUE);

/// Whether the dialect has a structural op, a type or an attribute for the opcode instead.
fn is_structural(opcode: Opcode) -> bool {
    opcode.row().class == Class::Type
        || matches!(
            opcode,
            op::Capability
                | op::Extension
                | op::ExtInstImport
                | op::MemoryModel
                | op::EntryPoint
                | op::ExecutionMode
                | op::ExecutionModeId
                | op::String
                | op::Name
                | op::MemberName
                | op::Line
                | op::NoLine
                | op::ExtInstWithForwardRefsKHR
                | op::Decorate
                | op::DecorateId
                | op::DecorateString
                | op::MemberDecorate
                | op::MemberDecorateIdEXT
                | op::MemberDecorateString
                | op::DecorationGroup
                | op::GroupDecorate
                | op::GroupMemberDecorate
                | op::Undef
                | op::ConstantTrue
                | op::ConstantFalse
                | op::Constant
                | op::ConstantComposite
                | op::ConstantNull
                | op::ConstantCompositeReplicateEXT
                | op::ConstantCompositeContinuedINTEL
                | op::SpecConstantCompositeContinuedINTEL
                | op::SpecConstantTrue
                | op::SpecConstantFalse
                | op::SpecConstant
                | op::SpecConstantComposite
                | op::SpecConstantOp
                | op::SpecConstantCompositeReplicateEXT
                | op::Function
                | op::FunctionParameter
                | op::FunctionEnd
                | op::Label
                | op::Phi
                | op::LoopMerge
                | op::SelectionMerge
                | op::Branch
                | op::BranchConditional
                | op::Switch
                | op::GraphARM
                | op::GraphEntryPointARM
        )
}

pub(super) fn is_declaration(opcode: Opcode) -> bool {
    opcode.row().class == Class::Declaration
        || opcode.row().produces == Produces::Untyped
        || opcode.set().is_non_semantic()
        || opcode.set().is_debug_info()
        || matches!(
            opcode,
            op::UntypedVariableKHR
                | op::PoisonKHR
                | op::GraphConstantARM
                | op::ConstantPipeStorage
                | op::ConstantFunctionPointerINTEL
                | op::AsmINTEL
                | op::SamplerImageAddressingModeNV
        )
}

/// The traits, effects and hooks of the opcode's op, if it has one. [`add_parts`] gives the rest.
pub(super) fn base(opcode: Opcode) -> Option<OpDef> {
    if is_structural(opcode) {
        return None;
    }
    let mut def = OpDef::new("", "");
    if opcode.is_terminator() {
        def = def.traits(Traits::TERMINATOR).interfaces(&[&Exit::NOWHERE]);
    }
    if opcode.row().class == Class::Computation {
        def = def.effects(Effects::PURE);
    }
    if is_declaration(opcode) {
        def = def
            .syntax(declaration_syntax::parse, declaration_syntax::print)
            .verify(verify_declaration);
        if opcode.has_result() {
            def = def.traits(Traits::SYMBOL);
        }
    } else if can_disagree(opcode.operands()) {
        def = def.verify(verify_operands);
    }
    Some(def)
}

/// Whether an op could have operands and properties that no instruction has.
fn can_disagree(rows: &[OperandRow]) -> bool {
    let has_properties = rows.iter().any(|row| !matches!(row.kind, Kind::Id));
    has_properties || rows.iter().filter(|row| row.arity != Arity::One).count() > 1
}

pub(super) fn add_parts<'d>(opcode: Opcode, store: &'d Store, parts: &mut OpParts<'d>) {
    parts.summary = store.text(match opcode.import() {
        Some(import) => format!("`{opcode}` of the extended set `{import}`."),
        None => format!("`{opcode}`."),
    });
    if is_declaration(opcode) {
        add_declaration_parts(opcode, parts);
    } else {
        add_computation_parts(opcode, store, parts);
    }
}

fn property(row: &OperandRow) -> PropertyDef<'static> {
    let constraint = match (row.kind, row.arity) {
        (_, Arity::Variadic) => {
            AttrConstraint::new("an array", |context, attr| attr.as_array(context).is_some())
        }
        (Kind::Integer, _) => AttrConstraint::I32,
        (Kind::Float, _) => AttrConstraint::F32,
        (Kind::String, _) => AttrConstraint::STRING,
        (Kind::Enum(rows), _) => AttrConstraint::enumeration(rows.def()),
        (Kind::Id | Kind::Special, _) => AttrConstraint::ANY,
    };
    let property = PropertyDef::new(row.name, constraint);
    if row.arity == Arity::One {
        property
    } else {
        property.optional()
    }
}

fn add_computation_parts<'d>(opcode: Opcode, store: &'d Store, parts: &mut OpParts<'d>) {
    let mut format = String::new();
    for (position, row) in opcode.operands().iter().enumerate() {
        let name = row.name;
        let comma = if position == 0 { "" } else { "`,` " };
        if row.arity == Arity::One {
            format += &format!("{comma}${name} ");
        } else {
            format += &format!("({comma}${name}^)? ");
        }
        let value = ValueDef::new(name, VALUE);
        match (row.kind, row.arity) {
            (Kind::Id, Arity::One) => parts.operands.push(value),
            (Kind::Id, Arity::Optional) => parts.operands.push(value.optional()),
            (Kind::Id, Arity::Variadic) => parts.operands.push(value.variadic()),
            _ => parts.properties.push(property(row)),
        }
        let Kind::Enum(rows) = row.kind else { continue };
        if has_number(rows) {
            let number = store.text(format!("{name}_number"));
            parts
                .properties
                .push(PropertyDef::new(number, AttrConstraint::I32).optional());
            format += &format!("(`[` ${number}^ `]`)? ");
        }
        if has_ids(rows) {
            let ids = store.text(format!("{name}_ids"));
            parts.operands.push(ValueDef::new(ids, VALUE).variadic());
            format += &format!("(`(` ${ids}^ `)`)? ");
        }
    }
    let is_extended = opcode.import().is_some();
    format += match (parts.operands.is_empty(), opcode.has_result()) {
        (true, false) => "attr-dict",
        (true, true) if !is_extended => "attr-dict `:` type(results)",
        _ => "attr-dict `:` functional-type(operands, results)",
    };
    parts.format = Some(store.text(format));
    if opcode.has_result() {
        parts.results.push(if is_extended {
            RESULT.optional()
        } else {
            RESULT
        });
    }
}

fn add_declaration_parts(opcode: Opcode, parts: &mut OpParts<'_>) {
    parts
        .operands
        .push(ValueDef::new("values", VALUE).variadic());
    for row in opcode.operands() {
        parts.properties.push(property(row));
    }
    if opcode.has_result() {
        parts
            .properties
            .push(PropertyDef::new(SYMBOL_NAME, AttrConstraint::STRING).optional());
        parts.results.push(RESULT.optional());
    }
    if opcode.row().produces == Produces::Typed {
        parts
            .properties
            .push(PropertyDef::new(RESULT_TYPE.name(), AttrConstraint::TYPE).optional());
    }
}

fn verify_declaration(op: Op<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    verify_operands(op, scope)?;
    if op.symbol_name().is_some() {
        op.require(
            op.results().is_empty(),
            "cannot have both a symbol and a result",
        )?;
    } else {
        op.require(
            RESULT_TYPE.get(op).is_none(),
            "has a `result_type`, so it needs a symbol",
        )?;
    }
    for entry in op.attrs() {
        let items = entry
            .value
            .as_array(context)
            .unwrap_or(std::slice::from_ref(&entry.value));
        for &item in items {
            if item.as_symbol(context).is_some() {
                scope.resolve(op, item)?;
            }
        }
    }
    Ok(())
}
