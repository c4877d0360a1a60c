//! Global variables.

use super::module::ModuleBuilder;
use super::refusal::{Refusal, limit, require};
use super::types::pointer_type;
use super::{built_ins, constants, symbols};
use crate::tree::{GlobalId, GlobalKind, Value, Variable};
use crate::types::Ty;
use koine_ir::{NewOp, Text, Type};
use koine_spirv::attributes::NewDecorations;
use koine_spirv::grammar::{Decoration, LinkageType, StorageClass};
use koine_spirv::ops::{GlobalVariable, INITIAL_VALUE};

/// Variables that only guide LLVM's own tools.
const IGNORED: [&str; 3] = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];

/// The address of a global variable.
pub(super) struct Address {
    pub(super) symbol: Text,
    /// Its type in SPIR-V, and the storage class in that.
    pub(super) lowered: Type,
    pub(super) class: StorageClass,
    /// Its type in LLVM.
    pub(super) ty: Ty,
}

pub(super) fn address(module: &mut ModuleBuilder, id: GlobalId) -> Result<Address, Refusal> {
    let id = module.unit.resolved(id);
    let GlobalKind::Variable(variable) = &module.unit.globals[id.0].kind else {
        return Err(Refusal::new("SPIR-V has no pointers to functions"));
    };
    require(
        !is_special(module, id),
        "this variable can only be loaded from, at a constant offset",
    )?;
    module.uses.add(id);
    Ok(Address {
        symbol: symbols::symbol(module, id),
        lowered: address_type(module, id, variable)?,
        class: storage_class(variable)?,
        ty: variable.pointer,
    })
}

pub(super) fn declare(
    module: &mut ModuleBuilder,
    id: GlobalId,
    variable: &Variable,
) -> Result<(), Refusal> {
    let context = module.context;
    let global = &module.unit.globals[id.0];
    let is_ignored = global
        .name
        .given(context)
        .is_some_and(|name| IGNORED.contains(&name));
    if is_ignored || built_ins::declared_by(module, id).is_some() {
        return Ok(());
    }
    require(
        !is_special(module, id),
        "this special variable is not supported",
    )?;
    let ty = address_type(module, id, variable)?;
    let mut op = NewOp::new(context, GlobalVariable::DEF, module.location);
    GlobalVariable::TYPE_KEY.set_on(&mut op, ty);
    NewDecorations::new(context)
        .flag(Decoration::Constant, variable.is_constant)
        .number(Decoration::Alignment, variable.align)
        .add_to(&mut op);
    if let Some(initializer) = &variable.initializer
        && !matches!(initializer.value, Value::Undefined)
    {
        if !matches!(initializer.value, Value::Null | Value::Splat(0)) {
            module.check_layout(variable.ty)?;
        }
        let value = constants::lower(module, initializer)?;
        if let Some(symbol) = value.as_symbol(context) {
            GlobalVariable::INITIALIZER_KEY.set_on(&mut op, Some(symbol));
        } else {
            op.attr(INITIAL_VALUE, value);
        }
    }
    let linkage = match variable.initializer {
        None => Some(LinkageType::Import),
        Some(_) if global.is_visible => Some(LinkageType::Export),
        Some(_) => None,
    };
    symbols::identify(module, &mut op, id, linkage);
    module.declarations.add_variable(op);
    let count = module.declarations.variable_count() + module.uses.built_in_count();
    limit(count, 65_535, "global variables")
}

fn is_special(module: &ModuleBuilder, id: GlobalId) -> bool {
    let name = module.unit.globals[id.0].name.given(module.context);
    name.is_some_and(|name| name.starts_with("llvm.") || name.starts_with(built_ins::PREFIX))
}

fn storage_class(variable: &Variable) -> Result<StorageClass, Refusal> {
    match variable.pointer {
        // SPIR-V has no private variable outside functions. A pointer to this one cannot be passed as private.
        Ty::Pointer(StorageClass::Function) => Ok(StorageClass::CrossWorkgroup),
        Ty::Pointer(class) if class != StorageClass::Generic && class != StorageClass::Input => {
            Ok(class)
        }
        _ => Err(Refusal::new(
            "a global variable must be in global, constant or local memory",
        )),
    }
}

fn address_type(
    module: &mut ModuleBuilder,
    id: GlobalId,
    variable: &Variable,
) -> Result<Type, Refusal> {
    let class = storage_class(variable)?;
    // A pointer in an initializer points to bytes, unless it can have any type.
    let node = match &variable.initializer {
        Some(initializer) if !matches!(initializer.value, Value::Null | Value::Undefined) => None,
        _ => Some(module.pointees.global(id)),
    };
    let pointee = module.deduced_contents(variable.ty, node)?;
    Ok(pointer_type(module.context, pointee, class))
}
