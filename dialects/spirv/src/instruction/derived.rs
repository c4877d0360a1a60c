//! The row of an op that follows from the grammar alone.
//!
//! In a function, its syntax is `spirv.Name operands : (types) -> type`, with the operands in the
//! order of the binary. Declarations and debug instructions refer mostly to what is not a value,
//! so theirs is `spirv.Name @symbol (name = operand, ...) : type`.

use super::catalog::{Form, RESULT_TYPE};
use super::{declaration_syntax, layout};
use crate::grammar::{Class, Kind, Opcode, OperandRow, Produces, op};
use crate::ops::constraints::VALUE;
use koine_ir::definition::*;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op};

/// Whether the dialect has a typed op, a type or an attribute for the opcode instead.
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
        )
        || matches!(
            opcode,
            op::String
                | op::Name
                | op::MemberName
                | op::Line
                | op::NoLine
                | op::ExtInstWithForwardRefsKHR
        )
        || matches!(
            opcode,
            op::Decorate
                | op::DecorateId
                | op::DecorateString
                | op::MemberDecorate
                | op::MemberDecorateIdEXT
                | op::MemberDecorateString
        )
        || matches!(
            opcode,
            op::DecorationGroup | op::GroupDecorate | op::GroupMemberDecorate
        )
        || matches!(
            opcode,
            op::Undef
                | op::ConstantTrue
                | op::ConstantFalse
                | op::Constant
                | op::ConstantComposite
                | op::ConstantNull
        )
        || matches!(
            opcode,
            op::ConstantCompositeReplicateEXT
                | op::ConstantCompositeContinuedINTEL
                | op::SpecConstantCompositeContinuedINTEL
        )
        || matches!(
            opcode,
            op::SpecConstantTrue
                | op::SpecConstantFalse
                | op::SpecConstant
                | op::SpecConstantComposite
                | op::SpecConstantOp
        )
        || matches!(
            opcode,
            op::SpecConstantCompositeReplicateEXT
                | op::Function
                | op::FunctionParameter
                | op::FunctionEnd
        )
        || matches!(
            opcode,
            op::Label
                | op::Phi
                | op::LoopMerge
                | op::SelectionMerge
                | op::Branch
                | op::BranchConditional
                | op::Switch
        )
        || matches!(opcode, op::GraphARM | op::GraphEntryPointARM)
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
        )
        || matches!(opcode, op::AsmINTEL | op::SamplerImageAddressingModeNV)
}

pub(super) fn definition(opcode: Opcode, name: &'static str) -> Option<OpDef> {
    let summary = match opcode.import() {
        Some(import) => format!("`{opcode}` of the extended set `{import}`."),
        None => format!("`{opcode}`."),
    };
    // A typed op has the plain name, and holds the usual uses.
    let name = if opcode == op::GraphConstantARM {
        "spirv.ARM.OpGraphConstant"
    } else {
        name
    };
    let def = OpDef::new(name, summary.leak());
    let def = if opcode.is_terminator() {
        def.traits(Traits::TERMINATOR)
    } else {
        def
    };
    let def = if opcode.row().class == Class::Computation {
        def.effects(Effects::PURE)
    } else {
        def
    };
    (!is_structural(opcode)).then(|| {
        if is_declaration(opcode) {
            declaration(opcode, def)
        } else {
            computation(opcode, def)
        }
    })
}

fn property(row: &OperandRow) -> PropertyDef {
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

const RESULT: ValueDef = ValueDef::new("result", VALUE);

fn computation(opcode: Opcode, def: OpDef) -> OpDef {
    let mut operands = Vec::new();
    let mut properties = Vec::new();
    let mut format = String::new();
    for (position, row) in opcode.operands().iter().enumerate() {
        let name = row.name;
        let comma = if position == 0 { "" } else { "`,` " };
        format += &if row.arity == Arity::One {
            format!("{comma}${name} ")
        } else {
            format!("({comma}${name}^)? ")
        };
        let value = ValueDef::new(name, VALUE);
        match (row.kind, row.arity) {
            (Kind::Id, Arity::One) => operands.push(value),
            (Kind::Id, Arity::Optional) => operands.push(value.optional()),
            (Kind::Id, Arity::Variadic) => operands.push(value.variadic()),
            _ => properties.push(property(row)),
        }
        let Kind::Enum(rows) = row.kind else { continue };
        if layout::has_number(rows) {
            properties.push(
                PropertyDef::new(format!("{name}_number").leak(), AttrConstraint::I32).optional(),
            );
            format += &format!("(`[` ${name}_number^ `]`)? ");
        }
        if layout::has_ids(rows) {
            operands.push(ValueDef::new(format!("{name}_ids").leak(), VALUE).variadic());
            format += &format!("(`(` ${name}_ids^ `)`)? ");
        }
    }
    format += match (operands.is_empty(), opcode.has_result()) {
        (true, false) => "attr-dict",
        (true, true) if opcode.import().is_none() => "attr-dict `:` type(results)",
        _ => "attr-dict `:` functional-type(operands, results)",
    };
    let results: &[ValueDef] = match opcode.has_result() {
        true if opcode.import().is_some() => const { &[RESULT.optional()] },
        true => &[RESULT],
        false => &[],
    };
    let can_disagree = !properties.is_empty()
        || operands
            .iter()
            .filter(|operand| operand.arity() != Arity::One)
            .count()
            > 1;
    let def = def
        .operands(operands.leak())
        .results(results)
        .properties(properties.leak())
        .format(format.leak());
    if can_disagree {
        def.verify(verify_operands)
    } else {
        def
    }
}

fn declaration(opcode: Opcode, def: OpDef) -> OpDef {
    const VALUES: &[ValueDef] = &[ValueDef::new("values", VALUE).variadic()];
    let mut properties: Vec<_> = opcode.operands().iter().map(property).collect();
    let has_type = opcode.row().produces == Produces::Typed;
    if opcode.has_result() {
        properties.push(PropertyDef::new(SYMBOL_NAME, AttrConstraint::STRING).optional());
    }
    if has_type {
        properties.push(PropertyDef::new(RESULT_TYPE, AttrConstraint::TYPE).optional());
    }
    let def = def.operands(VALUES).results(if opcode.has_result() {
        const { &[RESULT.optional()] }
    } else {
        &[]
    });
    let def = def
        .properties(properties.leak())
        .syntax(declaration_syntax::parse, declaration_syntax::print)
        .verify(verify_declaration);
    if opcode.has_result() {
        def.traits(Traits::SYMBOL)
    } else {
        def
    }
}

/// The rule for any op whose flags call for more operands, or that has several optional ones.
pub(crate) fn verify_operands(op: Op<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let agrees = op
        .def()
        .and_then(Form::of)
        .is_none_or(|form| form.layout.decode(op, &mut Vec::new()).is_some());
    op.require(agrees, "does not have the operands that its properties call for, or leaves out one before the last")
}

fn verify_declaration(op: Op<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    verify_operands(op, scope)?;
    op.require(
        op.symbol_name().is_none() || op.results().is_empty(),
        "cannot have both a symbol and a result",
    )?;
    op.require(
        op.symbol_name().is_some() || op.attr(RESULT_TYPE).is_none(),
        "has a `result_type`, so it needs a symbol",
    )?;
    let context = op.context();
    let items = op.attrs().iter().flat_map(|entry| {
        entry
            .value
            .as_array(context)
            .unwrap_or(std::slice::from_ref(&entry.value))
    });
    for &symbol in items.filter(|item| item.as_symbol(context).is_some()) {
        scope.resolve(op, symbol).map(drop)?;
    }
    Ok(())
}
