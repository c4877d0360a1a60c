//! Inputs and outputs. In core each is a scalar or a vector, so blocks, arrays and matrices are taken apart.

use crate::lift::Unplaced;
use crate::lift::globals::{Declarer, VariableId, pointer_of};
use crate::lift::notes::{Notes, given_name, name_of};
use crate::lift::refusal::{invalid, lacks, lacks_named};
use crate::lift::types::shape_of;
use koine_core::attributes::{BuiltinValue, Interpolation, Invariant, Io, Sampling};
use koine_core::types::{AddressSpace, Pointer, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Location, Type};
use koine_spirv::grammar::{BuiltIn, Decoration};
use koine_spirv::ops::GlobalVariable;
use koine_spirv::types::{Array, Struct, constituent};

/// Into how many parts one variable may fall. Devices have 32 locations or so.
const PART_LIMIT: u32 = 512;

/// What an input or output of the source, or a part of one, has become.
pub(super) enum Node {
    Variable(VariableId),
    /// One for each constituent.
    Parts(Vec<Node>),
    /// `SubgroupEqMask` or one of its kin, which are computed.
    SubgroupMask(BuiltIn),
    /// `HelperInvocation`, which changes when the invocation is demoted.
    Helper,
    /// An error, if it is used.
    Refused(String),
}

/// The state of taking one variable apart.
struct Walk {
    space: AddressSpace,
    location: Location,
    /// The location of the next part that does not have its own.
    next: Option<u32>,
    parts: u32,
}

impl Declarer<'_, '_, '_, '_> {
    pub(super) fn interface(&mut self, source: GlobalVariable<'_>, space: AddressSpace) -> Node {
        let mut walk = Walk {
            space,
            location: (*source).location(),
            next: None,
            parts: 0,
        };
        let notes = Notes::of(*source);
        let ty = pointer_of(source).pointee;
        let is_anonymous = notes.builtin().is_some() || Struct::of(self.context, ty).is_some();
        let name = given_name(*source).or((!is_anonymous).then(|| name_of(*source)));
        self.node(&mut walk, name, ty, Some(notes), Io::NONE)
    }

    /// `outer` has what the variable and the members around this part say of it.
    fn node(
        &mut self,
        walk: &mut Walk,
        name: Option<&str>,
        ty: Type,
        notes: Option<Notes<'_>>,
        outer: Io,
    ) -> Node {
        let io = notes.map_or(outer, |notes| qualified(outer, notes));
        walk.next = notes
            .and_then(|notes| notes.number(Decoration::Location))
            .or(walk.next);
        let foreign = [Decoration::PerPrimitiveEXT, Decoration::ExplicitInterpAMD];
        let foreign = foreign
            .into_iter()
            .find(|&decoration| notes.is_some_and(|notes| notes.has(decoration)));
        let node = match (foreign, notes.and_then(Notes::builtin)) {
            (Some(decoration), _) => Err(lacks_named("decoration", decoration)),
            (None, Some(builtin)) => self.builtin_node(walk, name, ty, builtin, io),
            (None, None) => with_stack(|| self.located(walk, name, ty, io)),
        };
        node.unwrap_or_else(Node::Refused)
    }

    fn located(&mut self, walk: &mut Walk, name: Option<&str>, ty: Type, io: Io) -> Unplaced<Node> {
        let context = self.context;
        let lifted = self.types.lift(ty)?;
        let mut shape = shape_of(context, ty);
        if io.interpolation == Some(Interpolation::PerVertex) {
            shape = Array::of(context, ty).and_then(|vertices| shape_of(context, vertices.element));
            shape.ok_or_else(|| lacks("`PerVertexKHR` on other than scalars and vectors"))?;
        }
        if let Some(shape) = shape {
            let location = walk
                .next
                .ok_or_else(|| invalid("an input or output has no location"))?;
            walk.next = location.checked_add(shape.width().div_ceil(128));
            let (id, variable) = self.add(
                name.unwrap_or("value"),
                Pointer::new(walk.space, lifted),
                walk.location,
            );
            variable.new.io = Some(Io {
                location: Some(location),
                ..io
            });
            return Ok(Node::Variable(id));
        }
        let structure = Struct::of(context, ty);
        let count = structure
            .map(|found| found.members().len() as u32)
            .or(element_count(context, lifted));
        walk.parts = walk.parts.saturating_add(count.unwrap_or(u32::MAX));
        if walk.parts > PART_LIMIT {
            return Err(lacks(format_args!(
                "an input or output of over {PART_LIMIT} parts"
            )));
        }
        let part = |index: u32| {
            let member = structure.and_then(|found| found.member(index as usize));
            let notes = member.map(|member| Notes::new(context, member.decorations));
            let own = notes.and_then(Notes::name);
            let name = match (name, own) {
                _ if notes.and_then(Notes::builtin).is_some() => own.map(String::from),
                (None, Some(own)) => Some(own.into()),
                (Some(outer), Some(own)) => Some(format!("{outer}_{own}")),
                (outer, None) => Some(format!("{}_{index}", outer.unwrap_or("value"))),
            };
            self.node(
                walk,
                name.as_deref(),
                constituent(context, ty, index.into()).unwrap_or(ty),
                notes,
                io,
            )
        };
        Ok(Node::Parts((0..count.unwrap_or(0)).map(part).collect()))
    }

    fn builtin_node(
        &mut self,
        walk: &Walk,
        name: Option<&str>,
        ty: Type,
        source: BuiltIn,
        io: Io,
    ) -> Unplaced<Node> {
        use BuiltIn as B;
        let mut io = match source {
            B::HelperInvocation => return Ok(Node::Helper),
            B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask => {
                return Ok(Node::SubgroupMask(source));
            }
            B::BaryCoordKHR => Io {
                sampling: io.sampling,
                ..Io::NONE
            },
            B::BaryCoordNoPerspKHR => Io {
                sampling: io.sampling,
                interpolation: Some(Interpolation::Linear),
                ..Io::NONE
            },
            _ => Io {
                invariant: io.invariant.filter(|_| walk.space == AddressSpace::Out),
                ..Io::NONE
            },
        };
        let mut all = BuiltinValue::DEF
            .cases()
            .iter()
            .filter_map(|case| BuiltinValue::from_value(case.value()));
        let value = all.find(|&value| {
            crate::lower::globals::builtin(value, io, walk.space == AddressSpace::In) == source
        });
        let value = value.ok_or_else(|| lacks_named("builtin", source))?;
        io.builtin = Some(value);
        let context = self.context;
        let declared = self.types.lift(ty)?;
        let lifted = value.shape().map_or(declared, |shape| shape.ty(context));
        let node =
            Node::Variable(self.builtin(name, Pointer::new(walk.space, lifted), io, walk.location));
        match Array::of(context, ty).filter(|_| value == BuiltinValue::SampleMask) {
            Some(_) if element_count(context, declared) != Some(1) => {
                Err(lacks("a mask of more than 32 samples"))
            }
            Some(_) => Ok(Node::Parts(vec![node])),
            None => Ok(node),
        }
    }

    /// The one variable for the builtin that `io` names.
    pub(super) fn builtin(
        &mut self,
        name: Option<&str>,
        pointer: Pointer,
        io: Io,
        location: Location,
    ) -> VariableId {
        let key = (pointer.ty(self.context), io.build(self.context));
        if let Some(&known) = self.globals.builtins.get(&key) {
            return known;
        }
        let own = io
            .builtin
            .and_then(|value| BuiltinValue::DEF.name_of(value.value()));
        let (id, variable) = self.add(name.or(own).unwrap_or_default(), pointer, location);
        variable.new.io = Some(io);
        self.globals.builtins.insert(key, id);
        id
    }
}

fn qualified(outer: Io, notes: Notes<'_>) -> Io {
    fn first<T: Copy>(notes: Notes<'_>, choices: &[(Decoration, T)]) -> Option<T> {
        choices
            .iter()
            .find(|&&(decoration, _)| notes.has(decoration))
            .map(|&(_, choice)| choice)
    }
    let interpolations = [
        (Decoration::PerVertexKHR, Interpolation::PerVertex),
        (Decoration::Flat, Interpolation::Flat),
        (Decoration::NoPerspective, Interpolation::Linear),
    ];
    let samplings = [
        (Decoration::Sample, Sampling::Sample),
        (Decoration::Centroid, Sampling::Centroid),
    ];
    Io {
        component: notes
            .number(Decoration::Component)
            .filter(|&first| first != 0)
            .or(outer.component),
        blend_source: notes.number(Decoration::Index).or(outer.blend_source),
        interpolation: first(notes, &interpolations).or(outer.interpolation),
        sampling: first(notes, &samplings).or(outer.sampling),
        invariant: first(notes, &[(Decoration::Invariant, Invariant)]).or(outer.invariant),
        ..outer
    }
}
