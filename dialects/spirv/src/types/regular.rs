//! The types that need no syntax of their own: `!spirv.name<operands>`, for `OpTypeName`.

use super::{aggregate, image, pointer, shaped, structure};
use crate::grammar::{AccessQualifier, Opcode, StorageClass, op};
use koine_ir::definition::ParamKind::{self, Attr, Enum, Int, List, Text};
use koine_ir::definition::{DataDef, ParamDef};
use koine_ir::{Context, Param, Type};

/// The types that have a syntax of their own.
pub(crate) const BY_HAND: &[&DataDef] = &[
    &aggregate::ARRAY,
    &aggregate::RUNTIME_ARRAY,
    &structure::STRUCT,
    &pointer::POINTER,
    &shaped::MATRIX,
    &shaped::COOPERATIVE_MATRIX,
    &shaped::TENSOR,
    &image::IMAGE,
    &image::SAMPLED_IMAGE,
];

const DECORATIONS: ParamDef = aggregate::DECORATIONS.optional();

const fn param(name: &'static str, kind: ParamKind) -> ParamDef<'static> {
    ParamDef::new(name, kind)
}

macro_rules! regular_types {
    ($($opcode:ident, $name:literal, $summary:literal, $params:tt;)*) => {
        const OPCODES: &[Opcode] = &[$(op::$opcode),*];

        pub(crate) const REGULAR: &[&DataDef] = &[$({
            static DEF: DataDef = DataDef::new($name, $summary).params(&$params);
            &DEF
        }),*];
    };
}

include!("../grammar/generated/types.rs");

/// The type that `opcode` declares, such as `op::TypeSampler`, if it has no syntax of its own and
/// `params` are right for it. There is one for each operand, where an id is a
/// [reference](crate::attributes#references).
pub fn regular(context: &Context, opcode: Opcode, params: &[Param]) -> Option<Type> {
    let def = regular_def(opcode)?;
    let mut params = params.to_vec();
    params.resize(def.param_defs().len().max(params.len()), Param::Absent);
    def.check(context, &params).ok()?;
    Some(Type::dialect(context, def, params))
}

pub(crate) fn regular_def(opcode: Opcode) -> Option<&'static DataDef> {
    OPCODES
        .iter()
        .position(|&candidate| candidate == opcode)
        .map(|position| REGULAR[position])
}

pub(crate) fn regular_opcode(def: &DataDef) -> Option<Opcode> {
    REGULAR
        .iter()
        .position(|candidate| *candidate == def)
        .map(|position| OPCODES[position])
}

/// Whether the type rules know nothing of `ty`.
pub(crate) fn is_regular(context: &Context, ty: Type) -> bool {
    ty.as_dialect(context)
        .is_some_and(|(def, _)| !BY_HAND.contains(&def))
}
