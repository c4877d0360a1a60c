//! Automatic names that follow the source: `%tint_addr_4` for an access chain, and `%tint_5` for a load.

use crate::attributes::{Decorations, NAME};
use crate::form::Form;
use crate::grammar::op;
use crate::names::given_symbol_name;
use crate::structural::{AddressOf, Constant};
use crate::types::{Pointer, Struct, constituent};
use koine_ir::{Op, Value};

const ADDRESS: &str = "_addr";
/// How many access chains are followed towards their variable. In unreachable code they may form a cycle.
const MAX_CHAINS: usize = 4;

pub(super) fn load_stem(op: Op<'_>, stem: &mut String) {
    if !has_own_name(op)
        && let Some(pointer) = op.operands().next()
        && let Some(name) = pointee_name(pointer)
    {
        stem.push_str(name);
    }
}

pub(super) fn chain_stem(op: Op<'_>, stem: &mut String) {
    if has_own_name(op) {
        return;
    }
    if let Some(name) = last_member_name(op).or_else(|| pointee_name(op.operands().next()?)) {
        stem.push_str(name);
        stem.push_str(ADDRESS);
    }
}

/// The text of a value with an `OpName` shows that name, which must not be taken for an automatic one.
fn has_own_name(op: Op<'_>) -> bool {
    op.attr(NAME).is_some()
}

/// The name of the innermost member or variable that `pointer` points to or into.
fn pointee_name(mut pointer: Value<'_>) -> Option<&str> {
    let context = pointer.context();
    for _ in 0..=MAX_CHAINS {
        if let Some(name) = pointer.name_str() {
            return Some(name.strip_suffix(ADDRESS).unwrap_or(name));
        }
        let source = pointer.defining_op()?;
        if source.is(AddressOf::DEF) {
            return given_symbol_name(AddressOf::VARIABLE_KEY.read(source)?.as_str(context));
        }
        if !matches!(
            Form::of(source)?.opcode,
            op::AccessChain | op::InBoundsAccessChain
        ) {
            return None;
        }
        if let Some(name) = last_member_name(source) {
            return Some(name);
        }
        pointer = source.operands().next()?;
    }
    None
}

/// The name of the last named member that an access chain goes through.
fn last_member_name(chain: Op<'_>) -> Option<&str> {
    let context = chain.context();
    let mut operands = chain.operands();
    let mut ty = Pointer::of(context, operands.next()?.ty())?.pointee;
    let mut name = None;
    for index in operands {
        let Some(structure) = Struct::of(context, ty) else {
            ty = constituent(context, ty, 0)?;
            continue;
        };
        let position = Constant::VALUE_KEY
            .read(*Constant::defining(index)?)?
            .as_int(context)?;
        let member = structure.member(position.try_into().ok()?)?;
        name = Decorations::new(context, member.decorations)
            .name()
            .or(name);
        ty = member.ty;
    }
    name
}
