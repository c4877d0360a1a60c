//! The folds and rewrites of the ops that only compute.
//!
//! They hold in any module. So none rounds a float: how that is done depends on the execution modes.

mod chains;
mod composites;
mod identities;
mod vectors;

use crate::attributes::{ConstantValue, Decorations, TypedConstant};
use crate::evaluate::{compose, evaluate_constants, is_saturated_or_rounded};
use crate::form::Form;
use crate::grammar::{Decoration, Opcode, op};
use crate::ops::{CompositeExtract, Constant, SpecConstantOperation, VectorShuffle};
use crate::types::{Array, Matrix, Struct, check_value, component, constituent_count, is_scalar};
use koine_ir::definition::{Effects, Folded, Folds, OpDef};
use koine_ir::transform::Pattern;
use koine_ir::{Attr, Builder, Context, Op, Type, Value, ValueId};
use smallvec::SmallVec;

/// `def`, which is that of `opcode`, with its fold and its rewrites.
pub(crate) fn with_folds(def: OpDef, opcode: Opcode) -> OpDef {
    if def.all_effects() != Effects::PURE || def.result_defs().is_empty() {
        return def;
    }
    let patterns: &[Pattern] = match opcode {
        op::AccessChain | op::InBoundsAccessChain => {
            &[chains::join_chains, chains::drop_index_sign]
        }
        op::CompositeExtract => &[composites::extract_from_source],
        op::CompositeInsert => &[
            vectors::gather_lanes,
            composites::insert_as_construct,
            composites::skip_overwritten,
        ],
        op::CompositeConstruct => &[vectors::gather_lanes, composites::reuse_whole],
        op::VectorShuffle => &[vectors::gather_lanes],
        op::VectorExtractDynamic | op::VectorInsertDynamic => &[composites::use_constant_index],
        _ => &[],
    };
    def.fold_with(fold).patterns(patterns)
}

/// The dialect's hook for the constants that ops fold to.
pub(crate) fn build_constant(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    check_value(builder.context(), value, ty).ok()?;
    if value.as_symbol(builder.context()).is_some() {
        return None;
    }
    let constant = TypedConstant {
        value,
        ty,
        names: None,
    };
    Some(Constant::materialize(builder, constant))
}

/// Whether `op` may be replaced by other ops.
pub(crate) fn can_rewrite(op: Op<'_>) -> bool {
    let is_wrapped = op
        .parent()
        .is_some_and(|parent| parent.is(SpecConstantOperation::DEF));
    !is_wrapped && (op.attrs().is_empty() || !Decorations::of(op).has(Decoration::NonUniform))
}

/// The constant that `value` is, unless it is undefined.
pub(crate) fn constant_of(value: Value<'_>) -> Option<TypedConstant> {
    let constant = Constant::stood_for_by(value.defining_op()?)?;
    if ConstantValue::of(value.context(), constant.value)? == ConstantValue::Undef {
        return None;
    }
    Some(TypedConstant {
        names: None,
        ..constant
    })
}

fn fold(op: Op<'_>, given: &[Option<Attr>]) -> Option<Folds> {
    let opcode = Form::of(op)?.opcode;
    if !can_rewrite(op) {
        return None;
    }
    let mut constants = SmallVec::<[_; 4]>::new();
    for (operand, &given) in op.operands().zip(given) {
        constants.push(match given {
            Some(value) => Some(TypedConstant {
                value,
                ty: operand.ty(),
                names: None,
            }),
            None => constant_of(operand),
        });
    }
    let folded = match evaluate_op(op, opcode, &constants) {
        Some(value) => Folded::Constant(value),
        None => identities::simplify(op, opcode, &constants)?,
    };
    Some(folded.into())
}

fn evaluate_op(op: Op<'_>, opcode: Opcode, constants: &[Option<TypedConstant>]) -> Option<Attr> {
    let context = op.context();
    let ty = op.result(0).ty();
    let constants: SmallVec<[TypedConstant; 4]> =
        constants.iter().copied().collect::<Option<_>>()?;
    if !can_be_constant(op) {
        return None;
    }
    let literals = match opcode {
        op::FConvert | op::QuantizeToF16 => return None,
        op::UConvert | op::SConvert if is_saturated_or_rounded(op) => return None,
        op::CompositeConstruct if constituent_count(context, ty)? == constants.len() as u64 => {
            return Some(compose(
                context,
                ty,
                constants.iter().map(|part| part.value).collect(),
            ));
        }
        op::CompositeExtract | op::CompositeInsert => CompositeExtract::INDICES_KEY.read(op)?,
        op::VectorShuffle => VectorShuffle::COMPONENTS_KEY.read(op)?,
        _ => Vec::new(),
    };
    if literals.contains(&u32::MAX) {
        return None;
    }
    evaluate_constants(context, opcode, ty, &constants, &literals)
}

/// Whether a constant can stand for the result of `op`, whose operands are constants.
pub(crate) fn can_be_constant(op: Op<'_>) -> bool {
    let context = op.context();
    let ty = op.result(0).ty();
    if !is_ordinary(context, ty) || !op.operands().types().all(|ty| is_ordinary(context, ty)) {
        return false;
    }
    // A module may be allowed to convert to a narrow type and store it, but to have no constant of it.
    let lane = component(context, ty);
    let is_narrow = lane != Type::I1 && lane.bit_width(context).is_some_and(|width| width < 32);
    !is_narrow
        || op
            .operands()
            .types()
            .any(|operand| component(context, operand) == lane)
}

/// Whether constants of the type have one value for each constituent, if they have any.
fn is_ordinary(context: &Context, ty: Type) -> bool {
    is_scalar(context, ty)
        || ty.as_vector(context).is_some()
        || Matrix::of(context, ty).is_some()
        || Array::of(context, ty).is_some()
        || Struct::of(context, ty).is_some()
}
