//! For each type in a buffer, one that Metal lays out as core does.

use koine_core::types::{
    Array, BindingArray, CoreType, Layout, Length, Member, NewStruct, Pointer, Scalar, Shape,
    Struct,
};
use koine_ir::{Context, Text, Type};
use koine_msl::types::{Packed, parts};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a buffer holds in place of a type.
#[derive(Clone)]
pub(super) struct Stored {
    pub(super) ty: Type,
    /// Metal's size and alignment for it.
    size: u32,
    align: u32,
    pub(super) path: Path,
}

/// How an index into the original becomes indices into what is stored.
#[derive(Clone)]
pub(super) enum Path {
    Same,
    /// Each element is the first member of a struct that pads it.
    Wrapped,
    /// What has become of each member.
    Members(Vec<StoredMember>),
}

#[derive(Clone, Copy)]
pub(super) enum StoredMember {
    /// It is the member of this index.
    Declared(u32),
    /// It starts in the padding of another member, where C++ cannot declare it. It is the second member of this
    /// struct, which is laid over the whole.
    Overlaid(Type),
}

/// A type that lies at an address, of which only this much is known.
pub(super) struct AtAddress {
    pub(super) ty: Type,
    pub(super) align: u32,
}

pub(super) struct StoredTypes {
    /// The types that stand somewhere less aligned than Metal would have them. Their vectors are all packed.
    tight: FxHashSet<Type>,
    known: FxHashMap<Type, Stored>,
}

impl StoredTypes {
    /// `used` has each type after its parts.
    pub(super) fn new(context: &Context, used: &[Type], at_addresses: &[AtAddress]) -> Self {
        let mut in_buffers = FxHashSet::default();
        for &ty in used.iter().rev() {
            if in_buffers.contains(&ty)
                || Pointer::of(context, ty).is_some_and(|pointer| pointer.space.is_host_shared())
            {
                in_buffers.extend(parts(context, ty));
            }
        }
        let used: Vec<_> = used
            .iter()
            .copied()
            .filter(|ty| in_buffers.contains(ty))
            .collect();
        let mut types = Self {
            tight: FxHashSet::default(),
            known: FxHashMap::default(),
        };
        // The first round finds the alignments that Metal would like, and the second packs what cannot have them.
        types.add_all(context, &used);
        for found in at_addresses {
            if found.align < types.known[&found.ty].align {
                types.tight.insert(found.ty);
            }
        }
        for &ty in used.iter().rev() {
            types.find_tight(context, ty);
        }
        if !types.tight.is_empty() {
            types.add_all(context, &used);
        }
        types
    }

    /// What is stored for `ty`, if that is another type.
    pub(super) fn get(&self, ty: Type) -> Option<&Stored> {
        let stored = self.known.get(&ty)?;
        if stored.ty == ty { None } else { Some(stored) }
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.known.iter().all(|(&ty, stored)| stored.ty == ty)
    }

    fn add_all(&mut self, context: &Context, used: &[Type]) {
        for &ty in used {
            if let Some(CoreType::Matrix(matrix)) = CoreType::of(context, ty) {
                self.known.insert(
                    matrix.column().ty(context),
                    self.vector(context, matrix.column()),
                );
            }
            self.known.insert(ty, self.store(context, ty));
        }
    }

    fn find_tight(&mut self, context: &Context, ty: Type) {
        let is_misaligned = |part, offset: u32| !offset.is_multiple_of(self.known[&part].align);
        let is_tight = self.tight.contains(&ty);
        let found: Vec<_> = match CoreType::of(context, ty) {
            Some(CoreType::Matrix(matrix)) if is_tight => vec![matrix.column().ty(context)],
            Some(CoreType::Array(array))
                if is_tight || is_misaligned(array.element, array.stride) =>
            {
                vec![array.element]
            }
            Some(CoreType::Struct(structure)) => {
                let is_tight = is_tight || is_misaligned(ty, structure.layout().size);
                let mut tight = Vec::new();
                for (member, overlaps) in structure.members().zip(structure.overlaps()) {
                    // An overlaid member does not add to the alignment of the struct.
                    if is_tight || overlaps || is_misaligned(member.ty, member.offset) {
                        tight.push(member.ty);
                    }
                }
                tight
            }
            _ => Vec::new(),
        };
        self.tight.extend(found);
    }

    fn store(&self, context: &Context, ty: Type) -> Stored {
        let Layout { size, align } = Layout::of(context, ty);
        let same = Stored {
            ty,
            size,
            align,
            path: Path::Same,
        };
        match CoreType::of(context, ty) {
            Some(CoreType::Vector(shape)) => self.vector(context, shape),
            Some(CoreType::Matrix(matrix)) if self.get(matrix.column().ty(context)).is_some() => {
                let element = matrix.column().ty(context);
                let columns = Array {
                    element,
                    length: Length::Fixed(matrix.columns),
                    stride: matrix.column_stride(),
                };
                self.array(context, columns)
            }
            Some(CoreType::Array(array)) => self.array(context, array),
            Some(CoreType::Struct(structure)) => self.structure(context, ty, structure),
            Some(CoreType::BindingArray(array)) => {
                let element = self.known[&array.element].ty;
                let ty = BindingArray { element, ..array }.ty(context);
                Stored { ty, ..same }
            }
            _ => same,
        }
    }

    /// Metal's `float3` takes 16 bytes and a store may write them all, so three lanes are always packed.
    fn vector(&self, context: &Context, shape: Shape) -> Stored {
        let ty = shape.ty(context);
        let Layout { size, align } = shape.layout();
        if shape.lanes == 3 || self.tight.contains(&ty) {
            return Stored {
                ty: Packed::like(context, shape),
                size,
                align: shape.scalar.size(),
                path: Path::Same,
            };
        }
        Stored {
            ty,
            size,
            align,
            path: Path::Same,
        }
    }

    fn array(&self, context: &Context, array: Array) -> Stored {
        let element = &self.known[&array.element];
        let mut stored_array = Array {
            element: element.ty,
            ..array
        };
        let mut path = Path::Same;
        if element.size < array.stride {
            let mut padded = NewStruct::new(context, Text::new(context, "Padded"));
            padded.member(Text::new(context, "value"), element.ty, None);
            pad(context, &mut padded, element.size, array.stride);
            stored_array.element = padded.size(array.stride).align(element.align).ty();
            path = Path::Wrapped;
        }
        let size = array
            .stride
            .saturating_mul(array.length.fixed().unwrap_or(1));
        Stored {
            ty: stored_array.ty(context),
            size,
            align: element.align,
            path,
        }
    }

    fn structure(&self, context: &Context, ty: Type, structure: Struct<'_>) -> Stored {
        let mut places = Vec::new();
        let mut new = NewStruct::new(context, structure.name());
        let mut end = 0_u32;
        let mut align = 1;
        let mut count = 0;
        let mut is_changed = false;
        let mut is_open = false;
        for (member, overlaps) in structure.members().zip(structure.overlaps()) {
            let stored = &self.known[&member.ty];
            if overlaps {
                let overlay = overlay(context, structure, member, stored);
                places.push(StoredMember::Overlaid(overlay));
                is_changed = true;
                continue;
            }
            if needs_padding(end, stored.align, member.offset) {
                pad(context, &mut new, end, member.offset);
                count += 1;
                is_changed = true;
            }
            new.member_at(member.name, stored.ty, member.offset, None);
            places.push(StoredMember::Declared(count));
            is_changed |= stored.ty != member.ty;
            is_open = runs_to_the_end(context, member.ty);
            end = member.offset.saturating_add(stored.size);
            align = align.max(stored.align);
            count += 1;
        }
        let size = structure.layout().size;
        if !is_open && needs_padding(end, align, size) {
            pad(context, &mut new, end, size);
            is_changed = true;
        }
        let ty = if is_changed {
            new.size(size).align(align).ty()
        } else {
            ty
        };
        Stored {
            ty,
            size,
            align,
            path: Path::Members(places),
        }
    }
}

/// A struct that has only `member`, at its offset in `whole`.
fn overlay(context: &Context, whole: Struct<'_>, member: Member, stored: &Stored) -> Type {
    let name = format!(
        "{}_{}",
        whole.name().as_str(context),
        member.name.as_str(context)
    );
    let mut overlay = NewStruct::new(context, Text::new(context, name));
    pad(context, &mut overlay, 0, member.offset);
    overlay
        .member_at(member.name, stored.ty, member.offset, None)
        .align(stored.align)
        .ty()
}

/// Whether Metal, aligning from `end`, would stop short of `wanted`.
fn needs_padding(end: u32, align: u32, wanted: u32) -> bool {
    end < wanted && end.checked_next_multiple_of(align) != Some(wanted)
}

fn runs_to_the_end(context: &Context, mut ty: Type) -> bool {
    while let Some(last) = Struct::of(context, ty).and_then(Struct::last_member) {
        ty = last.ty;
    }
    Array::of(context, ty).is_some_and(|array| array.length == Length::Runtime)
}

fn pad(context: &Context, structure: &mut NewStruct<'_>, from: u32, to: u32) {
    let bytes = Array::new(context, Scalar::U8.ty(context), Length::Fixed(to - from));
    structure.member_at(Text::new(context, "padding"), bytes.ty(context), from, None);
}
