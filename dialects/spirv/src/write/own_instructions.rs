//! The instructions of the typed ops that refer only to symbols and constants.

use crate::attributes::TypedConstant;
use crate::grammar::{self, Kind, Opcode, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::operand::attrs_to_operands;
use crate::ops::{self, ENTRY_NAME, INITIAL_VALUE};
use crate::types::Pointer;
use crate::word::attr_word;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Diagnostic, Op, Text};
pub(super) fn own_instruction(op: Op<'_>) -> Option<(Opcode, Vec<Operand>)> {
    let context = op.context();
    let mut operands = Vec::new();
    let opcode = if let Some(variable) = ops::GlobalVariable::of(op) {
        let pointer = Pointer::of(context, variable.r#type())?;
        operands.push(Literal(pointer.storage_class.0));
        if let Some(name) = variable.initializer() {
            operands.push(symbol(op, name));
        } else if let Some(value) = op.attr(INITIAL_VALUE) {
            let constant = TypedConstant {
                value,
                ty: pointer.pointee,
                names: None,
            };
            operands.push(Reference(constant.to_reference(context)));
        }
        op::Variable
    } else if let Some(composite) = ops::SpecConstantComposite::of(op) {
        operands.extend(composite.constituents().into_iter().map(Reference));
        op::SpecConstantComposite
    } else if let Some(replicate) = ops::SpecConstantReplicate::of(op) {
        operands.push(Reference(replicate.constituent()));
        op::SpecConstantCompositeReplicateEXT
    } else if let Some(expression) = ops::SpecConstantOp::of(op) {
        let opcode = Opcode::named(expression.opcode().as_str(context))?;
        operands.push(Literal(opcode.number().into()));
        operands.extend(attrs_to_operands(
            context,
            opcode.operands().iter(),
            &expression.constituents(),
        )?);
        op::SpecConstantOp
    } else if let Some(entry) = ops::EntryPoint::of(op) {
        operands.push(Literal(entry.execution_model().0));
        operands.extend(entry_operands(op, entry.r#fn(), entry.interface())?);
        op::EntryPoint
    } else if let Some(entry) = ops::GraphEntryPoint::of(op) {
        operands = entry_operands(op, entry.r#fn(), entry.interface())?;
        op::GraphEntryPointARM
    } else if let Some(mode) = ops::ExecutionModeId::of(op) {
        operands.extend([symbol(op, mode.r#fn()), Literal(mode.execution_mode().0)]);
        operands.extend(mode.values().into_iter().map(Reference));
        op::ExecutionModeId
    } else {
        let mode = ops::ExecutionMode::of(op)?;
        operands.extend([symbol(op, mode.r#fn()), Literal(mode.execution_mode().0)]);
        for &value in mode.values().as_array(context)? {
            operands.extend(attr_word(context, value).map(Literal));
        }
        op::ExecutionMode
    };
    Some((opcode, operands))
}

fn symbol(user: Op<'_>, name: Text) -> Operand {
    Reference(Attr::symbol(user.context(), name))
}

fn entry_operands(op: Op<'_>, function: Text, interface: Vec<Text>) -> Option<Vec<Operand>> {
    let context = op.context();
    let name = match op.attr(ENTRY_NAME) {
        Some(name) => name.as_text(context)?,
        None => Text::new(context, without_suffix(function.as_str(context))),
    };
    let mut operands = vec![symbol(op, function), Operand::Text(name)];
    for variable in interface {
        operands.push(symbol(op, variable));
    }
    Some(operands)
}

/// MLIR lets a mode have any values, and a binary has only those of the grammar.
pub(super) fn check_mode(
    op: Op<'_>,
    mode: grammar::ExecutionMode,
    values: &[Operand],
) -> Result<(), Diagnostic> {
    let are_ids: Vec<_> = grammar::ExecutionMode::ROWS
        .parameters(mode.0)
        .map(|parameter| matches!(parameter.kind, Kind::Id))
        .collect();
    let wanted = are_ids.len();
    let found = values.len();
    op.require(
        wanted == found,
        format_args!("has {found} values for `{mode:?}`, which takes {wanted}"),
    )?;
    let other = if op.is(ops::ExecutionMode::DEF) {
        ops::ExecutionModeId::DEF
    } else {
        ops::ExecutionMode::DEF
    };
    let fits = values.iter().map(|value| value.is_id()).eq(are_ids);
    op.require(
        fits,
        format_args!("cannot hold `{mode:?}`, which is for `{}`", other.name()),
    )
}
