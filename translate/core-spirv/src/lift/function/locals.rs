//! Variables, and values that are used outside the construct that defines them.
//!
//! In SPIR-V a value can be used wherever its definition dominates, and in core only inside its block. Both kinds
//! are first taken to stay there. When a use turns up after the block has ended, a variable moves to the
//! prelude, and a value gets a variable there.

use super::Lifter;
use crate::lift::Lifted;
use koine_core::ops::{Store, Var};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{BlockId, InsertPoint, Location, Text, Type, ValueId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LocalId(u32);

/// A variable of the source, or a phi. It is declared where it is first used.
struct Local {
    pointee: Type,
    name: Option<Text>,
    location: Location,
    variable: Option<ValueId>,
}

pub(super) struct Locals {
    all: Vec<Local>,
    /// The variable that holds each value that has left its block.
    spills: FxHashMap<ValueId, ValueId>,
    /// By the index of a new block: whether it is being filled.
    is_open: Vec<bool>,
}

impl Locals {
    pub(super) fn new(root: BlockId) -> Self {
        let mut locals = Self {
            all: Vec::new(),
            spills: FxHashMap::default(),
            is_open: Vec::new(),
        };
        locals.set_open(root, true);
        locals
    }

    pub(super) fn set_open(&mut self, block: BlockId, is_open: bool) {
        self.is_open
            .resize(self.is_open.len().max(block.index() + 1), false);
        self.is_open[block.index()] = is_open;
    }

    pub(super) fn add(&mut self, pointee: Type, name: Option<Text>, location: Location) -> LocalId {
        self.all.push(Local {
            pointee,
            name,
            location,
            variable: None,
        });
        LocalId(self.all.len() as u32 - 1)
    }
}

impl Lifter<'_, '_> {
    fn is_in_scope(&self, value: ValueId) -> bool {
        let block = self.builder.value(value).block();
        block.is_some_and(|block| self.locals.is_open.get(block.id().index()) == Some(&true))
    }

    pub(super) fn new_variable(
        &mut self,
        pointee: Type,
        initial: Option<ValueId>,
        name: Option<Text>,
    ) -> ValueId {
        let ty = Pointer::new(AddressSpace::Function, pointee).ty(self.context);
        let variable = Var::build(&mut self.builder, initial, ty, initial.is_none());
        self.builder.body_mut().set_value_name(variable, name);
        variable
    }

    /// Declares `local` here, unless it has been declared.
    pub(super) fn declare(&mut self, local: LocalId, initial: Option<ValueId>) -> ValueId {
        let Local {
            pointee,
            name,
            location,
            variable,
        } = self.locals.all[local.0 as usize];
        variable.unwrap_or_else(|| {
            let outer = self.builder.location();
            self.builder.set_location(location);
            let variable = self.new_variable(pointee, initial, name);
            self.builder.set_location(outer);
            *self.locals.all[local.0 as usize].variable.insert(variable)
        })
    }

    /// A pointer to `local`.
    pub(super) fn variable_of(&mut self, local: LocalId) -> ValueId {
        let old = match self.locals.all[local.0 as usize].variable {
            Some(variable) if self.is_in_scope(variable) => return variable,
            // In a loop it may hold what the last round left.
            None if !self.flow.is_in_loop() => return self.declare(local, None),
            _ => self.locals.all[local.0 as usize].variable.take(),
        };
        let new = self.in_prelude(|this| this.declare(local, None));
        if let Some((old, op)) =
            old.and_then(|old| Some((old, self.builder.value(old).defining_op()?)))
        {
            let initial = op.operands().ids().next();
            let op = op.id();
            if let Some(initial) = initial {
                self.at(InsertPoint::Before(op), |this| {
                    Store::build(&mut this.builder, new, initial)
                });
            }
            self.builder.body_mut().replace_uses(old, new);
            self.builder.body_mut().erase(op);
        }
        new
    }

    /// Sets the whole of `local`. The first store declares it.
    pub(super) fn assign(&mut self, local: LocalId, value: ValueId) {
        if self.locals.all[local.0 as usize].variable.is_none() {
            self.declare(local, Some(value));
        } else {
            let variable = self.variable_of(local);
            Store::build(&mut self.builder, variable, value);
        }
    }

    /// `value`, or a load of it if its block has ended.
    pub(super) fn in_scope(&mut self, value: ValueId) -> Lifted<ValueId> {
        if self.is_in_scope(value) {
            return Ok(value);
        }
        if let Some(&variable) = self.locals.spills.get(&value) {
            return self.load(variable);
        }
        let view = self.builder.value(value);
        let ty = view.ty();
        let name = view.name();
        let op = view
            .defining_op()
            .expect("parameters are always in scope")
            .id();
        let variable = self.in_prelude(|this| this.new_variable(ty, None, name));
        self.at(InsertPoint::After(op), |this| {
            Store::build(&mut this.builder, variable, value)
        });
        self.locals.spills.insert(value, variable);
        self.load(variable)
    }
}
