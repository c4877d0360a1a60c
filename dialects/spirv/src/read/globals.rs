//! What each id that is declared outside functions stands for.

use super::options::ReadOptions;
use crate::attributes::{LINE, TypedConstant};
use crate::binary::{Fault, IdMap, Index, Inst, Line, Origin};
use koine_ir::{Attr, Context, Location, NewOp, Type};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug)]
pub(super) enum Global {
    Type(Type),
    /// With how many constants it is made of.
    Constant(TypedConstant, u32),
    Variable(Type),
    /// Any other symbol, with the type of its value if it has one.
    Symbol(Option<Type>),
    /// A string or an imported set.
    Name,
}

impl Global {
    /// The type that it is, or that its value has.
    pub(super) fn ty(self) -> Option<Type> {
        match self {
            Self::Type(ty) | Self::Variable(ty) | Self::Constant(TypedConstant { ty, .. }, _) => {
                Some(ty)
            }
            Self::Symbol(ty) => ty,
            Self::Name => None,
        }
    }
}

/// What an id stands for, and the attribute that refers to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Referent {
    pub(super) global: Global,
    pub(super) reference: Attr,
}

impl Referent {
    pub(super) fn of_type(context: &Context, ty: Type) -> Self {
        Self {
            global: Global::Type(ty),
            reference: Attr::of_type(context, ty),
        }
    }
}

/// The resolved ids, which functions are read against.
pub(super) struct Globals<'a> {
    pub(super) context: &'a Context,
    pub(super) index: &'a Index<'a>,
    pub(super) options: ReadOptions,
    origin: Origin<'a>,
    pub(super) resolved: IdMap<Referent>,
    /// The `OpSpecConstantOp`s and graph constants that are written out where a function uses them.
    pub(super) inlined: FxHashSet<u32>,
    /// These are kept apart, because as types of the IR they cannot be told from those of functions.
    pub(super) graph_types: FxHashMap<u32, Type>,
}

impl<'a> Globals<'a> {
    pub(super) fn new(
        context: &'a Context,
        origin: Origin<'a>,
        index: &'a Index<'a>,
        options: ReadOptions,
    ) -> Self {
        Self {
            context,
            index,
            options,
            origin,
            resolved: index.id_map(),
            inlined: FxHashSet::default(),
            graph_types: FxHashMap::default(),
        }
    }

    pub(super) fn location(&self, inst: Inst<'_>) -> Location {
        self.origin.location(inst.offset)
    }

    pub(super) fn location_of(&self, id: u32) -> Location {
        self.origin.location(self.index.offset_of(id))
    }

    #[inline]
    pub(super) fn get(&self, user: Inst<'_>, id: u32) -> Result<Referent, Fault> {
        self.resolved
            .get(id)
            .copied()
            .ok_or_else(|| user.fault(format_args!("it cannot refer to %{id}")))
    }

    #[inline]
    pub(super) fn ty(&self, user: Inst<'_>, id: u32) -> Result<Type, Fault> {
        match self.get(user, id)?.global {
            Global::Type(ty) => Ok(ty),
            _ => Err(user.fault(format_args!("%{id} is not a type"))),
        }
    }

    pub(super) fn type_if_used(&self, id: u32) -> Option<Type> {
        match self.resolved.get(id)?.global {
            Global::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// Gives `op`, which stands for `user`, the line in force there.
    #[inline]
    pub(super) fn add_line(
        &self,
        op: &mut NewOp<'_>,
        user: Inst<'_>,
        line: Option<Line>,
    ) -> Result<(), Fault> {
        let Some([file, line, column]) = line else {
            return Ok(());
        };
        let Some(name) = self.get(user, file)?.reference.as_text(self.context) else {
            return Err(user.fault(format_args!(
                "the file of its OpLine, %{file}, is not a string"
            )));
        };
        let location = Location::point(name, line, column);
        if self.options.has_lines_as_locations {
            op.at(location);
        } else {
            op.attr(LINE, location.to_attr(self.context));
        }
        Ok(())
    }
}
