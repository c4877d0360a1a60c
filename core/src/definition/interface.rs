//! Behaviour that one crate asks for and others give to their ops.

use super::{OpDef, Registry};
use crate::Op;
use rustc_hash::FxBuildHasher;
use std::any::{Any, TypeId};
use std::hash::BuildHasher;

/// A table of hooks that generic code can ask any op for.
///
/// The crate that needs the behaviour defines the struct. An op's definition
/// [lists](OpDef::interfaces) a value of it, or a third crate [attaches](super::Registry::attach) one.
///
/// ```
/// use koine_ir::{Op, definition::*};
///
/// pub struct Cost {
///     pub cycles: fn(Op<'_>) -> usize,
/// }
///
/// impl Interface for Cost {
///     fn name(&self) -> &'static str {
///         "Cost"
///     }
/// }
///
/// static SUM: OpDef = OpDef::new("demo.sum", "Adds.").interfaces(&[&Cost { cycles: |op| op.operands().len() }]);
///
/// fn cycles(op: Op<'_>) -> usize {
///     op.interface::<Cost>().map_or(1, |cost| (cost.cycles)(op))
/// }
/// ```
pub trait Interface: Any + Sync {
    /// What the documentation calls it. One that is private to its dialect needs no name, and is then not listed.
    fn name(&self) -> &'static str {
        ""
    }
}

impl std::fmt::Debug for dyn Interface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl OpDef {
    /// The `I` among the definition's own [interfaces](Self::interfaces).
    pub fn interface<I: Interface>(&self) -> Option<&I> {
        self.all_interfaces()
            .iter()
            .find_map(|&interface| (interface as &dyn Any).downcast_ref())
    }

    /// Its own `I`, or else one that is attached in `registry`.
    pub(super) fn interface_in<I: Interface>(&self, registry: &Registry) -> Option<&I> {
        if let Some(own) = self.interface() {
            return Some(own);
        }
        let mut attached = registry.attached_to(self);
        attached.find_map(|interface| (interface as &dyn Any).downcast_ref())
    }
}

impl<'a> Op<'a> {
    /// How the op implements `I`, if it does.
    #[inline]
    pub fn interface<I: Interface>(self) -> Option<&'a I> {
        let compiled = self.op_name().compiled(self.context())?;
        if !compiled.interfaces.may_have(TypeId::of::<I>()) {
            return None;
        }
        compiled.def.interface_in(self.context().registry())
    }
}

/// Tells at once that an op lacks an interface, which is what passes mostly find. Each has one of 64 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct InterfaceFilter(u64);

impl InterfaceFilter {
    pub(super) fn of(def: &OpDef, registry: &Registry) -> Self {
        let mut bits = 0;
        for &interface in def.all_interfaces() {
            bits |= Self::bit((interface as &dyn Any).type_id());
        }
        for interface in registry.attached_to(def) {
            bits |= Self::bit((interface as &dyn Any).type_id());
        }
        Self(bits)
    }

    #[inline]
    fn may_have(self, interface: TypeId) -> bool {
        self.0 & Self::bit(interface) != 0
    }

    #[inline]
    fn bit(interface: TypeId) -> u64 {
        1 << (FxBuildHasher.hash_one(interface) % 64)
    }
}
