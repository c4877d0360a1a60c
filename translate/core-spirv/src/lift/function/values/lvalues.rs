//! A pointer of the source is remembered as a root and indices, and is built where it is used.

use super::paths::{self, Index, Path};
use super::routes::{self, Form, Route};
use super::{addresses, interface};
use crate::lift::function::emit::{Data, Emitter, LocalId};
use crate::lift::globals::VariableId;
use crate::lift::interface::Node;
use crate::lift::refusal::{Feature, lacks};
use koine_ir::{Diagnostic, Type, ValueId};

#[derive(Clone, Copy)]
pub(crate) enum Root<'a> {
    Local(LocalId),
    /// A parameter: a pointer, or a handle.
    Parameter(ValueId),
    Global(VariableId),
    Interface(&'a Node),
    /// What lies at a buffer device address.
    Address(Data),
}

/// A variable, or a part of one, with what its declaration and the memory operands say about an access.
#[derive(Clone)]
pub(crate) struct Lvalue<'a> {
    pub(crate) root: Root<'a>,
    /// The type in the source of what the root holds.
    pub(crate) root_type: Type,
    pub(crate) indices: Path,
    pub(crate) is_volatile: bool,
    /// These two matter only at an address. The alignment is 0 if none is given.
    pub(crate) is_coherent: bool,
    pub(crate) align: u32,
}

impl<'a> Lvalue<'a> {
    pub(crate) fn new(root: Root<'a>, root_type: Type, is_volatile: bool) -> Self {
        Self {
            root,
            root_type,
            indices: Path::new(),
            is_volatile,
            is_coherent: false,
            align: 0,
        }
    }

    /// Whether its root or a member on the way to it is volatile.
    pub(crate) fn is_reached_through_volatile(
        &self,
        out: &mut Emitter,
    ) -> Result<bool, Diagnostic> {
        Ok(self.is_volatile || Route::follow(out, self.root_type, &self.indices)?.is_volatile)
    }

    fn route(&self, out: &mut Emitter) -> Result<Route, Diagnostic> {
        let mut route = Route::follow(out, self.root_type, &self.indices)?;
        route.is_volatile |=
            self.is_volatile || out.surroundings.buffer_types.get(route.ty).is_volatile;
        Ok(route)
    }

    /// What `route` starts from.
    fn base(&self, out: &mut Emitter, route: &Route) -> Result<ValueId, Diagnostic> {
        match self.root {
            Root::Local(local) => Ok(out.scopes.variable_of(&mut out.builder, local)),
            Root::Parameter(value) => Ok(value),
            Root::Global(id) => out.global(id),
            Root::Address(address) => addresses::pointer_to_root(out, address, self, route),
            Root::Interface(_) => {
                Err(out.error(lacks("passing on a pointer to an input or an output")))
            }
        }
    }

    /// A core pointer to it.
    pub(crate) fn pointer(&self, out: &mut Emitter) -> Result<ValueId, Diagnostic> {
        let route = self.route(out)?;
        match route.form {
            Form::Plain => {
                let base = self.base(out, &route)?;
                routes::pointer_at(out, base, &route.path, route.end)
            }
            // Nothing is ever read from it, so any variable will do.
            Form::Absent => {
                let ty = out.lift_type(route.ty)?;
                Ok(out.temporary(ty, None))
            }
            Form::Stored(_) | Form::Column(_) => {
                let pointers = Feature::VariablePointers;
                Err(out.error(lacks(format_args!(
                    "{pointers} to row-major or strided matrices"
                ))))
            }
        }
    }

    /// A core pointer to the array in member `index`, however the matrices in that are stored.
    pub(crate) fn pointer_to_array(
        mut self,
        out: &mut Emitter,
        index: Option<u32>,
    ) -> Result<ValueId, Diagnostic> {
        if let Some(index) = index {
            self.indices.push(Index::Fixed(index));
        }
        let route = self.route(out)?;
        let base = self.base(out, &route)?;
        paths::access(out, base, &route.path)
    }

    pub(crate) fn load(&self, out: &mut Emitter) -> Result<ValueId, Diagnostic> {
        if let Root::Interface(node) = self.root {
            return interface::read(out, node, self.root_type, &self.indices, None);
        }
        let route = self.route(out)?;
        let base = self.base(out, &route)?;
        route.read(out, base)
    }

    pub(crate) fn store(&self, out: &mut Emitter, value: ValueId) -> Result<(), Diagnostic> {
        match self.root {
            Root::Interface(node) => {
                interface::write(out, node, self.root_type, &self.indices, value)?
            }
            Root::Local(local) if self.indices.is_empty() => {
                out.scopes.assign(&mut out.builder, local, value)
            }
            _ => {
                let route = self.route(out)?;
                let base = self.base(out, &route)?;
                route.write(out, base, value)?;
            }
        }
        Ok(())
    }
}
