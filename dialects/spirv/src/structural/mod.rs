//! The ops that give a module its structure, rather than standing for one instruction each.

mod annotation;
mod branch;
mod constant;
mod debug_attrs;
mod entry_point;
mod function;
mod global;
mod graph;
pub(crate) mod inlining;
mod merges;
mod module;
mod spec_constant;
mod spec_operation;
mod structured;
mod switch;
mod variable_syntax;

pub use annotation::Decorate;
pub use branch::{Branch, BranchConditional};
pub use constant::{Constant, ConstantNull, ConstantReplicate, Undef};
pub use entry_point::{ENTRY_NAME, EntryPoint, ExecutionMode, ExecutionModeId};
pub use function::{Func, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
pub use global::{AddressOf, GlobalVariable, INITIAL_VALUE, IdOf, ReferenceOf, symbol_type};
pub use graph::{Graph, GraphConstant, GraphEntryPoint, GraphOutputs};
pub use merges::{CONTROL_PARAMETERS, Merges};
pub use module::SpirvModule;
pub use spec_constant::{
    SpecConstant, SpecConstantComposite, SpecConstantOp, SpecConstantReplicate,
};
pub use spec_operation::{SpecConstantOperation, Yield};
pub use structured::{Loop, Merge, Selection};
pub use switch::Switch;

pub(crate) use branch::DIRECT;
pub(crate) use constant::zero;
pub(crate) use debug_attrs::has_only_debug_attrs;
pub(crate) use function::OMITTED_PARAMETERS;
pub(crate) use spec_constant::SPEC_ID;
pub(crate) use spec_operation::can_wrap;
pub(crate) use variable_syntax::{
    ONLY_FOR_GLOBALS, parse_variable_decorations, print_variable_decorations,
};

use koine_ir::definition::OpDef;

pub(crate) const ALL: &[&OpDef] = &[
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
