//! The ops that give a module its structure. The rest stand for one instruction each: see
//! [`instruction`](crate::instruction).

mod annotation;
mod branch;
mod constant;
pub(crate) mod constraints;
mod entry_point;
pub(crate) mod families;
mod function;
mod global;
mod graph;
mod module;
mod spec_constant;
mod structured;
mod switch;

pub use annotation::Decorate;
pub use branch::{Branch, BranchConditional, Merges};
pub use constant::{Constant, ConstantNull, ConstantReplicate, Undef};
pub use entry_point::{ENTRY_NAME, EntryPoint, ExecutionMode, ExecutionModeId};
pub use function::Func;
pub use global::{AddressOf, GlobalVariable, INITIAL_VALUE, IdOf, ReferenceOf};
pub use graph::{Graph, GraphConstant, GraphEntryPoint, GraphOutputs};
pub use module::SpirvModule;
pub use spec_constant::{
    SpecConstant, SpecConstantComposite, SpecConstantOp, SpecConstantOperation,
    SpecConstantReplicate, Yield,
};
pub use structured::{Loop, Merge, Selection};
pub use switch::Switch;

pub use branch::CONTROL_PARAMETERS;
pub(crate) use branch::DIRECT;
pub(crate) use function::{OMITTED_PARAMETERS, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
pub(crate) use global::{ONLY_FOR_GLOBALS, symbol_type};
pub(crate) use spec_constant::{SPEC_ID, can_wrap};

use crate::attributes::{LINE, NAME};
use koine_ir::Op;
use koine_ir::definition::OpDef;

pub(crate) const STRUCTURAL: &[&OpDef] = &[
    SpirvModule::DEF,
    Func::DEF,
    EntryPoint::DEF,
    ExecutionMode::DEF,
    ExecutionModeId::DEF,
    GlobalVariable::DEF,
    AddressOf::DEF,
    ReferenceOf::DEF,
    IdOf::DEF,
    Decorate::DEF,
    Constant::DEF,
    ConstantNull::DEF,
    ConstantReplicate::DEF,
    Undef::DEF,
    SpecConstant::DEF,
    SpecConstantComposite::DEF,
    SpecConstantReplicate::DEF,
    SpecConstantOp::DEF,
    SpecConstantOperation::DEF,
    Yield::DEF,
    Branch::DEF,
    BranchConditional::DEF,
    Switch::DEF,
    Selection::DEF,
    Loop::DEF,
    Merge::DEF,
    Graph::DEF,
    GraphConstant::DEF,
    GraphEntryPoint::DEF,
    GraphOutputs::DEF,
];

/// For an op whose syntax in MLIR has no place for attributes. Ours has one, but only names and
/// lines go there: with anything else the op prints in the generic form, which MLIR still reads.
fn has_only_debug_attrs(op: Op<'_>) -> bool {
    has_only(op, &[])
}

fn has_only(op: Op<'_>, others: &[&str]) -> bool {
    let mut names = op
        .other_attrs()
        .map(|entry| entry.name.as_str(op.context()));
    names.all(|name| name == NAME || name == LINE || others.contains(&name))
}
