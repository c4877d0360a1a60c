//! The core struct that has the bytes of a struct of the source.

use crate::lift::buffer_types::Room;
use crate::lift::layout::{MatrixLayout, holds_matrices};
use crate::lift::refusal::Refusal;
use crate::lift::types::{Types, checked};
use koine_core::types::{Layout, NewStruct, data_size};
use koine_ir::{Context, Text, Type};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::Decoration;
use koine_spirv::types as spirv;

/// What a member of the source has become.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Its type in the source.
    pub(super) ty: Type,
    /// Its index in the core struct, whose members are in the order of their offsets.
    /// A member of a buffer that has no bytes is left out, since every type of core has some.
    pub(super) position: Option<u32>,
    /// Only if it holds matrices that do not lie as core's do.
    pub(super) layout: Option<MatrixLayout>,
    pub(super) is_volatile: bool,
}

pub(super) struct LiftedStruct {
    pub(super) ty: Type,
    /// In the order of the source.
    pub(super) fields: Vec<Field>,
}

/// Where the members go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offsets {
    Declared,
    Natural,
}

/// A member of the source that core keeps.
struct Kept<'c> {
    index: usize,
    ty: Type,
    decorations: Decorations<'c>,
    offset: Option<u32>,
}

/// `source` is the struct that `ty` is.
pub(super) fn lift(
    types: &mut Types<'_>,
    ty: Type,
    source: spirv::Struct<'_>,
    offsets: Offsets,
) -> Result<LiftedStruct, Refusal> {
    let context = types.surroundings.context;
    let room = types.surroundings.buffer_types.get(ty).room;
    let mut fields = Vec::new();
    for member in source.members() {
        let is_volatile = Decorations::new(context, member.decorations).has(Decoration::Volatile);
        fields.push(Field {
            ty: member.ty,
            position: None,
            layout: None,
            is_volatile,
        });
    }

    let name = source
        .identity
        .and_then(|name| koine_spirv::given_symbol_name(name.as_str(context)));
    let mut new = NewStruct::new(context, Text::new(context, name.unwrap_or("Struct")));
    let kept = kept_members(types, ty, source, offsets);
    for (position, member) in kept.iter().enumerate() {
        let field = &mut fields[member.index];
        field.position = Some(position as u32);
        let lifted = types.lift(member.ty)?;
        let mut stored = lifted;
        if offsets == Offsets::Declared
            && let Some(mut layout) = MatrixLayout::of(member.decorations)
        {
            let end = match kept.get(position + 1) {
                Some(next) => next.offset,
                None => room.map(|room| room.least_bytes),
            };
            if let (Some(start), Some(end)) = (member.offset, end) {
                let size = data_size(context, types.stored(member.ty, layout)?);
                layout.is_tight = u64::from(start) + size > u64::from(end);
            }
            stored = types.stored(member.ty, layout)?;
            if stored != lifted || layout.is_row_major && holds_matrices(context, member.ty) {
                field.layout = Some(layout);
            }
        }
        let name = match member.decorations.name() {
            Some(name) => Text::new(context, name),
            None => Text::new(context, format!("m{}", member.index)),
        };
        match member.offset {
            Some(offset) => new.member_at(name, stored, offset, None),
            None => new.member(name, stored, None),
        };
    }
    if kept.is_empty() {
        new.member(Text::new(context, "unused"), Type::UI32, None);
    }
    if let Some(room) = room {
        fit(context, &mut new, room);
    }
    Ok(LiftedStruct {
        ty: checked(context, new.ty())?,
        fields,
    })
}

/// The members that have bytes, in the order of their offsets.
fn kept_members<'a>(
    types: &Types<'a>,
    ty: Type,
    source: spirv::Struct<'_>,
    offsets: Offsets,
) -> Vec<Kept<'a>> {
    let context = types.surroundings.context;
    let buffer_types = types.surroundings.buffer_types;
    // A struct in which only some members have an offset is in no buffer.
    let has_offsets = offsets == Offsets::Declared
        && source
            .members()
            .all(|member| Decorations::new(context, member.decorations).has(Decoration::Offset));
    let mut kept = Vec::new();
    for (index, member) in source.members().enumerate() {
        if buffer_types.contains(ty) && buffer_types.get(member.ty).is_empty {
            continue;
        }
        let decorations = Decorations::new(context, member.decorations);
        let offset = if has_offsets {
            decorations.number(Decoration::Offset)
        } else {
            None
        };
        kept.push(Kept {
            index,
            ty: member.ty,
            decorations,
            offset,
        });
    }
    kept.sort_by_key(|member| member.offset);
    kept
}

/// Sizes a struct for its room. What follows it there may still stand in the padding of its last member.
fn fit(context: &Context, new: &mut NewStruct<'_>, room: Room) {
    let natural = Layout::of(context, new.ty());
    let least = Layout::of(context, new.align(1).ty()).size;
    let wanted = if room.is_element {
        room.bytes
    } else {
        room.bytes.min(natural.size)
    };
    let size = wanted.max(least);
    let align_of_size = 1 << size.trailing_zeros().min(31);
    new.size(size).align(natural.align.min(align_of_size));
}
