//! The parts of the module that is being built, which all its functions share.

use super::declarations::Declarations;
use super::names::Names;
use super::needs::Needs;
use super::pointees::{Node, Pointees};
use super::refusal::{Refusal, require};
use super::types::TypeMap;
use super::uses::Uses;
use crate::Options;
use crate::tree::{GlobalKind, Kind, Unit};
use crate::types::Ty;
use koine_ir::{Context, Location, Type};
use koine_spirv::instruction::Instructions;

pub(crate) struct ModuleBuilder<'a> {
    pub(super) context: &'a Context,
    pub(super) unit: &'a Unit,
    /// That of the statement being lowered. New ops and errors get it.
    pub(super) location: Location,
    /// SPIR-V has no `freeze`, so a module with one is given no undefined value to begin with.
    pub(super) has_freeze: bool,
    pub(super) names: Names<'a>,
    pub(super) pointees: &'a Pointees,
    pub(super) declarations: Declarations<'a>,
    pub(super) uses: Uses,
    pub(super) needs: Needs,
    pub(super) instructions: Instructions<'a>,
    types: TypeMap<'a>,
}

impl<'a> ModuleBuilder<'a> {
    pub(super) fn new(
        context: &'a Context,
        unit: &'a Unit,
        pointees: &'a Pointees,
        start: Location,
        options: Options,
    ) -> Self {
        Self {
            context,
            unit,
            location: start,
            has_freeze: has_freeze(unit),
            names: Names::new(context, options.names_every_value),
            pointees,
            declarations: Declarations::default(),
            uses: Uses::new(unit.globals.len()),
            needs: Needs::new(),
            instructions: Instructions::new(context),
            types: TypeMap::new(context, &unit.types, pointees),
        }
    }

    /// The type of a value. A pointer points to bytes.
    pub(super) fn ty(&mut self, ty: Ty) -> Result<Type, Refusal> {
        self.types.lower(ty, &mut self.needs)
    }

    /// The type of the value at `node`. A pointer points to what has been deduced.
    pub(super) fn deduced(&mut self, ty: Ty, node: Option<Node>) -> Result<Type, Refusal> {
        self.types.deduced(ty, node, &mut self.needs)
    }

    /// The type that memory is read and written as, where the pointer at `node` points to a `ty`.
    pub(super) fn deduced_contents(&mut self, ty: Ty, node: Option<Node>) -> Result<Type, Refusal> {
        self.types.deduced_contents(ty, node, &mut self.needs)
    }

    /// Refuses a type whose size is not known.
    pub(super) fn check_sized(&mut self, ty: Ty) -> Result<(), Refusal> {
        if !self.unit.types.layout(ty).is_exact {
            self.ty(ty)?;
        }
        Ok(())
    }

    /// Refuses a type whose bytes in memory would not be those that LLVM gives it.
    pub(super) fn check_layout(&mut self, ty: Ty) -> Result<(), Refusal> {
        self.check_sized(ty)?;
        let message = "SPIR-V cannot lay this type out: it holds an array of length 0, or a vector of packed bits or of an odd length";
        require(self.unit.types.layout(ty).is_exact, message)
    }
}

fn has_freeze(unit: &Unit) -> bool {
    for global in &unit.globals {
        if let GlobalKind::Function(function) = &global.kind
            && function
                .instructions()
                .any(|instruction| instruction.kind == Kind::Freeze)
        {
            return true;
        }
    }
    false
}
