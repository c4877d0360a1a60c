//! Inputs and outputs. In core each is a scalar or a vector, so blocks, arrays and matrices are taken apart.

use crate::lift::globals::{Globals, VariableId, pointer_of};
use crate::lift::names::{given_name, name_of};
use crate::lift::refusal::{Refusal, invalid, lacks, lacks_named};
use crate::lift::types::{Types, constituent_count, shape_of};
use crate::lower;
use koine_core::attributes::{BuiltinValue, Interpolation, Invariant, Io, Sampling};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AddressSpace, Pointer, Shape, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Location, Type};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{BuiltIn, Decoration};
use koine_spirv::ops::GlobalVariable;
use koine_spirv::types::{Array, Struct, constituent};

/// Into how many parts one variable may fall. Devices have 32 locations or so.
const PART_LIMIT: u32 = 512;

/// What an input or output of the source, or a part of one, has become.
pub(crate) enum Node {
    Variable(VariableId),
    /// One for each constituent.
    Parts(Vec<Node>),
    SubgroupMask(SubgroupMask),
    /// `HelperInvocation`, which changes when the invocation is demoted.
    Helper,
    /// An error, if it is used.
    Refused(Refusal),
}

/// The ballot of the invocations whose number compares so with this one's. Core computes it.
#[derive(Clone, Copy)]
pub(crate) enum SubgroupMask {
    Equal,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
}

/// Adds a variable to `globals` for each part of `source`.
pub(super) fn take_apart(
    source: GlobalVariable<'_>,
    space: AddressSpace,
    types: &mut Types<'_>,
    names: &mut Symbols<'_>,
    globals: &mut Globals<'_>,
) -> Node {
    let context = source.context();
    let decorations = Decorations::of(*source);
    let ty = pointer_of(source).pointee;
    // A builtin and the members of a block have better names than one that the reader made up.
    let name = if decorations.built_in().is_some() || Struct::of(context, ty).is_some() {
        given_name(*source)
    } else {
        Some(given_name(*source).unwrap_or(name_of(*source)))
    };
    let mut splitter = Splitter {
        context,
        types,
        names,
        globals,
        space,
        origin: (*source).location(),
        next_location: None,
        parts: 0,
    };
    splitter.node(name, ty, decorations, Io::NONE)
}

/// The state of taking one variable apart.
struct Splitter<'w, 't, 's, 'g> {
    context: &'w Context,
    types: &'w mut Types<'t>,
    names: &'w mut Symbols<'s>,
    globals: &'w mut Globals<'g>,
    space: AddressSpace,
    /// Where the variable stands in the source.
    origin: Location,
    /// The `Location` of the next part that does not have its own.
    next_location: Option<u32>,
    parts: u32,
}

impl Splitter<'_, '_, '_, '_> {
    /// `outer` has what the variable and the members around this part say of it.
    fn node(
        &mut self,
        name: Option<&str>,
        ty: Type,
        decorations: Decorations<'_>,
        outer: Io,
    ) -> Node {
        if let Some(location) = decorations.number(Decoration::Location) {
            self.next_location = Some(location);
        }
        let io = qualified(outer, decorations);
        let node = match decorations.built_in() {
            Some(builtin) => self.builtin(name, ty, builtin, io),
            None => with_stack(|| self.located(name, ty, io)),
        };
        if node.is_err() {
            // It has not been counted, so nothing that follows may take its location.
            self.next_location = None;
        }
        // These are refused only now, so that the next part gets the location after theirs.
        for foreign in [Decoration::PerPrimitiveEXT, Decoration::ExplicitInterpAMD] {
            if decorations.has(foreign) {
                return Node::Refused(lacks_named("decoration", foreign));
            }
        }
        node.unwrap_or_else(Node::Refused)
    }

    fn located(&mut self, name: Option<&str>, ty: Type, io: Io) -> Result<Node, Refusal> {
        let lifted = self.types.lift(ty)?;
        let Some(shape) = leaf_shape(self.context, ty, io)? else {
            return self.parts(name, ty, lifted, io);
        };
        let Some(location) = self.next_location else {
            return Err(invalid("an input or output has no location"));
        };
        self.next_location = location.checked_add(shape.width().div_ceil(128));
        let pointer = Pointer::new(self.space, lifted);
        let id = self
            .globals
            .add(self.names, name.unwrap_or("value"), pointer, self.origin);
        self.globals[id].new.io = Some(Io {
            location: Some(location),
            ..io
        });
        Ok(Node::Variable(id))
    }

    fn parts(
        &mut self,
        name: Option<&str>,
        ty: Type,
        lifted: Type,
        io: Io,
    ) -> Result<Node, Refusal> {
        let context = self.context;
        let count = constituent_count(context, ty, lifted).unwrap_or(u32::MAX);
        self.parts = self.parts.saturating_add(count);
        if self.parts > PART_LIMIT {
            return Err(lacks(format_args!(
                "an input or output of over {PART_LIMIT} parts"
            )));
        }
        let mut nodes = Vec::new();
        for index in 0..count {
            let member = Struct::of(context, ty).and_then(|found| found.member(index as usize));
            let decorations = Decorations::new(
                context,
                member.map_or(Attr::EMPTY_DICTIONARY, |member| member.decorations),
            );
            let part_name = part_name(name, decorations, index);
            let part_type = constituent(context, ty, index.into()).unwrap_or(ty);
            nodes.push(self.node(part_name.as_deref(), part_type, decorations, io));
        }
        Ok(Node::Parts(nodes))
    }

    fn builtin(
        &mut self,
        name: Option<&str>,
        ty: Type,
        source: BuiltIn,
        qualifiers: Io,
    ) -> Result<Node, Refusal> {
        // Most qualifiers mean nothing on a builtin.
        let mut io = Io::NONE;
        match source {
            BuiltIn::HelperInvocation => return Ok(Node::Helper),
            BuiltIn::SubgroupEqMask => return Ok(Node::SubgroupMask(SubgroupMask::Equal)),
            BuiltIn::SubgroupGtMask => return Ok(Node::SubgroupMask(SubgroupMask::Greater)),
            BuiltIn::SubgroupGeMask => return Ok(Node::SubgroupMask(SubgroupMask::GreaterOrEqual)),
            BuiltIn::SubgroupLtMask => return Ok(Node::SubgroupMask(SubgroupMask::Less)),
            BuiltIn::SubgroupLeMask => return Ok(Node::SubgroupMask(SubgroupMask::LessOrEqual)),
            BuiltIn::BaryCoordKHR => io.sampling = qualifiers.sampling,
            BuiltIn::BaryCoordNoPerspKHR => {
                io.sampling = qualifiers.sampling;
                io.interpolation = Some(Interpolation::Linear);
            }
            _ if self.space == AddressSpace::Out => io.invariant = qualifiers.invariant,
            _ => {}
        }
        let value =
            builtin_value(source, io, self.space).ok_or_else(|| lacks_named("builtin", source))?;
        io.builtin = Some(value);

        let context = self.context;
        let declared = self.types.lift(ty)?;
        let pointee = value.shape().map_or(declared, |shape| shape.ty(context));
        let id = self.globals.builtin(
            self.names,
            name,
            Pointer::new(self.space, pointee),
            io,
            self.origin,
        );
        if value != BuiltinValue::SampleMask || Array::of(context, ty).is_none() {
            return Ok(Node::Variable(id));
        }
        if element_count(context, declared) != Some(1) {
            return Err(lacks("a mask of more than 32 samples"));
        }
        Ok(Node::Parts(vec![Node::Variable(id)]))
    }
}

/// The shape of what stays in one piece: a scalar, a vector, or an array of one for each vertex.
fn leaf_shape(context: &Context, ty: Type, io: Io) -> Result<Option<Shape>, Refusal> {
    if io.interpolation != Some(Interpolation::PerVertex) {
        return Ok(shape_of(context, ty));
    }
    match Array::of(context, ty).and_then(|vertices| shape_of(context, vertices.element)) {
        Some(shape) => Ok(Some(shape)),
        None => Err(lacks("`PerVertexKHR` on other than scalars and vectors")),
    }
}

fn part_name(whole: Option<&str>, decorations: Decorations<'_>, index: u32) -> Option<String> {
    if decorations.built_in().is_some() {
        return decorations.name().map(String::from);
    }
    Some(match (whole, decorations.name()) {
        (Some(whole), Some(own)) => format!("{whole}_{own}"),
        (None, Some(own)) => own.to_owned(),
        (_, None) => format!("{}_{index}", whole.unwrap_or("value")),
    })
}

/// The builtin of core that is lowered to `source`.
fn builtin_value(source: BuiltIn, io: Io, space: AddressSpace) -> Option<BuiltinValue> {
    for case in BuiltinValue::DEF.cases() {
        let value = BuiltinValue::from_value(case.value())?;
        if lower::io::builtin(value, io, space) == source {
            return Some(value);
        }
    }
    None
}

/// `io`, with what `decorations` add to it.
fn qualified(mut io: Io, decorations: Decorations<'_>) -> Io {
    if let Some(component @ 1..) = decorations.number(Decoration::Component) {
        io.component = Some(component);
    }
    if let Some(index) = decorations.number(Decoration::Index) {
        io.blend_source = Some(index);
    }
    if decorations.has(Decoration::PerVertexKHR) {
        io.interpolation = Some(Interpolation::PerVertex);
    } else if decorations.has(Decoration::Flat) {
        io.interpolation = Some(Interpolation::Flat);
    } else if decorations.has(Decoration::NoPerspective) {
        io.interpolation = Some(Interpolation::Linear);
    }
    if decorations.has(Decoration::Sample) {
        io.sampling = Some(Sampling::Sample);
    } else if decorations.has(Decoration::Centroid) {
        io.sampling = Some(Sampling::Centroid);
    }
    if decorations.has(Decoration::Invariant) {
        io.invariant = Some(Invariant);
    }
    io
}
