//! Variables, and values that are used outside the construct that defines them.
//!
//! In SPIR-V a value can be used wherever its definition dominates, and in core only inside its block. Both kinds
//! are first taken to stay there. When a use turns up after the block has ended, a variable moves to the
//! prelude, and a value gets a variable there.

use koine_core::Build;
use koine_core::ops::{Store, Var};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{BlockId, Builder, InsertPoint, Location, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LocalId(u32);

/// A variable of the source, or a phi. It is declared where it is first used.
struct Local {
    pointee: Type,
    name: Option<Text>,
    location: Location,
    variable: Option<ValueId>,
}

/// The blocks of the new body that are being filled, and the variables in them.
pub(crate) struct Scopes {
    /// What goes before this op is in scope everywhere. The op itself is erased at the end.
    prelude_end: OpId,
    /// By the index of a new block.
    is_open: Vec<bool>,
    /// How many blocks are open inside the first.
    depth: usize,
    /// How many loops of the source are open.
    loop_depth: usize,
    locals: Vec<Local>,
    /// The variable that holds each value that has left its block.
    spills: FxHashMap<ValueId, ValueId>,
}

impl Scopes {
    /// Starts the prelude where `builder` stands.
    pub(super) fn new(builder: &mut Builder<'_>) -> Self {
        let marker = builder.constant(false);
        let marker = builder
            .value(marker)
            .defining_op()
            .expect("a constant is an op");
        let first_block = marker.block().expect("it has been inserted").id();
        let mut is_open = vec![false; first_block.index() + 1];
        is_open[first_block.index()] = true;
        Self {
            prelude_end: marker.id(),
            is_open,
            depth: 0,
            loop_depth: 0,
            locals: Vec::new(),
            spills: FxHashMap::default(),
        }
    }

    /// Where an op is in scope for the whole body.
    pub(crate) fn prelude(&self) -> InsertPoint {
        InsertPoint::Before(self.prelude_end)
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn open_block(&mut self, block: BlockId) {
        if self.is_open.len() <= block.index() {
            self.is_open.resize(block.index() + 1, false);
        }
        self.is_open[block.index()] = true;
        self.depth += 1;
    }

    pub(super) fn close_block(&mut self, block: BlockId) {
        self.is_open[block.index()] = false;
        self.depth -= 1;
    }

    pub(crate) fn enter_loop(&mut self) {
        self.loop_depth += 1;
    }

    pub(crate) fn leave_loop(&mut self) {
        self.loop_depth -= 1;
    }

    pub(super) fn is_in_scope(&self, builder: &Builder<'_>, value: ValueId) -> bool {
        let block = builder.value(value).block();
        block.is_some_and(|block| self.is_open.get(block.id().index()) == Some(&true))
    }

    pub(crate) fn add_local(
        &mut self,
        pointee: Type,
        name: Option<Text>,
        location: Location,
    ) -> LocalId {
        let id = LocalId(self.locals.len() as u32);
        self.locals.push(Local {
            pointee,
            name,
            location,
            variable: None,
        });
        id
    }

    fn local(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.0 as usize]
    }

    /// Declares a local where `builder` stands, unless it has been declared.
    pub(crate) fn declare(
        &mut self,
        builder: &mut Builder<'_>,
        id: LocalId,
        initial: Option<ValueId>,
    ) -> ValueId {
        let local = self.local(id);
        if let Some(variable) = local.variable {
            return variable;
        }
        let outer = builder.location();
        builder.set_location(local.location);
        let variable = new_variable(builder, local.pointee, initial, local.name);
        builder.set_location(outer);
        local.variable = Some(variable);
        variable
    }

    /// A pointer to a local.
    pub(crate) fn variable_of(&mut self, builder: &mut Builder<'_>, id: LocalId) -> ValueId {
        let declared = self.local(id).variable;
        match declared {
            Some(variable) if self.is_in_scope(builder, variable) => variable,
            None if self.loop_depth == 0 => self.declare(builder, id, None),
            // In a loop it may hold what the last round left.
            _ => self.move_to_prelude(builder, id),
        }
    }

    fn move_to_prelude(&mut self, builder: &mut Builder<'_>, id: LocalId) -> ValueId {
        let here = builder.point();
        let old = self.local(id).variable.take();
        let new = self.declare(builder.at(self.prelude()), id, None);
        if let Some(old) = old {
            let declaration = Var::defining(builder.value(old)).expect("a local is a variable");
            let initial = declaration.initial().map(|value| value.id());
            let declaration = declaration.id();
            if let Some(initial) = initial {
                Store::build(builder.before(declaration), new, initial);
            }
            builder.body_mut().replace_uses(old, new);
            builder.body_mut().erase(declaration);
        }
        builder.at(here);
        new
    }

    /// Sets the whole of a local. The first store declares it.
    pub(crate) fn assign(&mut self, builder: &mut Builder<'_>, id: LocalId, value: ValueId) {
        if self.local(id).variable.is_none() {
            self.declare(builder, id, Some(value));
        } else {
            let variable = self.variable_of(builder, id);
            Store::build(builder, variable, value);
        }
    }

    /// A variable in the prelude that holds `value`, whose block has ended.
    pub(super) fn spill(&mut self, builder: &mut Builder<'_>, value: ValueId) -> ValueId {
        if let Some(&variable) = self.spills.get(&value) {
            return variable;
        }
        let view = builder.value(value);
        let ty = view.ty();
        let name = view.name();
        let definition = view
            .defining_op()
            .expect("parameters are always in scope")
            .id();
        let here = builder.point();
        let variable = new_variable(builder.at(self.prelude()), ty, None, name);
        Store::build(builder.at(InsertPoint::After(definition)), variable, value);
        builder.at(here);
        self.spills.insert(value, variable);
        variable
    }
}

pub(super) fn new_variable(
    builder: &mut Builder<'_>,
    pointee: Type,
    initial: Option<ValueId>,
    name: Option<Text>,
) -> ValueId {
    let ty = Pointer::new(AddressSpace::Function, pointee).ty(builder.context());
    let variable = Var::build(builder, initial, ty, initial.is_none());
    builder.body_mut().set_value_name(variable, name);
    variable
}
