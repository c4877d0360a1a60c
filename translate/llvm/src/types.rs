//! LLVM's types, and their layout in memory, which is that of OpenCL C.

use crate::shape::Shape;
use indexmap::IndexMap;
use koine_spirv::grammar::StorageClass;

/// How deeply types and brackets may nest. It is SPIR-V's limit for structs.
pub(crate) const DEPTH: u32 = 255;

/// How many types one type may hold once its names are expanded.
const WEIGHT: u32 = 1 << 20;

/// How many lanes a vector may have. An instruction on it can become a few for each.
pub(crate) const MOST_LANES: u32 = 1024;

/// SPIR-V's limit on the members of a struct.
const MEMBERS: usize = 16_383;

/// Structs with the same members are the same type, whatever their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Void,
    /// A scalar, or a vector of a length that SPIR-V has.
    Number(Shape),
    /// A vector of another length, which is split into [pieces](Shape::pieces).
    Split(Shape),
    Pointer(StorageClass),
    /// A position in [`Types`].
    Defined(u32),
}

impl Ty {
    pub(crate) fn of_shape(shape: Shape) -> Self {
        if Shape::LANES.contains(&shape.lanes) {
            Self::Number(shape)
        } else {
            Self::Split(shape)
        }
    }

    /// The shape of a scalar, or of a vector of any length.
    pub(crate) fn whole_shape(self) -> Option<Shape> {
        match self {
            Self::Number(shape) | Self::Split(shape) => Some(shape),
            _ => None,
        }
    }

    pub(crate) fn is_split(self) -> bool {
        matches!(self, Self::Split(_))
    }

    pub(crate) fn shape(self) -> Option<Shape> {
        match self {
            Self::Number(shape) => Some(shape),
            _ => None,
        }
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }
}

/// The storage class of each address space. 5 and 6 are the parts of global memory on the device and the host.
pub(crate) const ADDRESS_SPACES: [StorageClass; 8] = [
    StorageClass::Function,
    StorageClass::CrossWorkgroup,
    StorageClass::UniformConstant,
    StorageClass::Workgroup,
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::CrossWorkgroup,
    StorageClass::Input,
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Array {
        element: Ty,
        length: u32,
    },
    Struct {
        members: Vec<Ty>,
        is_packed: bool,
    },
    /// `target("spirv.Image", void, 1, ...)`, without `spirv.`.
    Handle {
        name: String,
        types: Vec<Ty>,
        numbers: Vec<u32>,
    },
    /// Integers of 65 to 128 bits. They can be only an intermediate value.
    WideInt {
        width: u32,
        lanes: u32,
    },
    /// What SPIR-V lacks, as it was written. It is an error only where it is used.
    Unsupported(String),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) size: u64,
    pub(crate) align: u64,
    /// Whether the type that it is lowered to has this layout too. If not, that one is no smaller, unless it has a split vector.
    pub(crate) is_exact: bool,
    pub(crate) has_split_vector: bool,
    /// Whether `OpConstantNull` can have the type.
    pub(crate) has_null: bool,
    depth: u32,
    weight: u32,
}

impl Layout {
    const EMPTY: Self = Self {
        size: 0,
        align: 1,
        is_exact: true,
        has_split_vector: false,
        has_null: true,
        depth: 1,
        weight: 1,
    };

    /// That of a scalar, a vector or a pointer, which is aligned to its size.
    fn plain(size: u32, is_exact: bool) -> Self {
        Self {
            size: size.into(),
            align: size.max(1).into(),
            is_exact,
            depth: 0,
            ..Self::EMPTY
        }
    }

    /// Adds `count` of `part` at the end, and returns their offset. `None` if the size overflows.
    fn append(&mut self, part: Self, count: u32) -> Option<u64> {
        let offset = self.size.checked_next_multiple_of(part.align)?;
        self.size = offset.checked_add(part.size.checked_mul(count.into())?)?;
        self.align = self.align.max(part.align);
        self.is_exact &= part.is_exact && count != 0;
        self.has_split_vector |= part.has_split_vector;
        self.has_null &= part.has_null;
        self.depth = self.depth.max(part.depth + 1);
        self.weight = self.weight.saturating_add(part.weight);
        Some(offset)
    }
}

/// How a type that has a definition lies in memory.
#[derive(Debug)]
struct LaidOut {
    layout: Layout,
    /// Those of the members of a struct.
    offsets: Vec<u64>,
}

/// A member of a struct.
pub(crate) struct Member {
    pub(crate) ty: Ty,
    pub(crate) offset: u64,
}

/// What an array or a vector holds.
pub(crate) struct Elements {
    pub(crate) ty: Ty,
    length: u32,
}

#[derive(Debug)]
pub(crate) struct Types {
    /// The integer that is as wide as a pointer.
    pub(crate) size: Shape,
    defined: IndexMap<Definition, LaidOut>,
}

impl Types {
    pub(crate) fn new(pointer_width: u32) -> Self {
        Self {
            size: Shape::int(pointer_width),
            defined: IndexMap::new(),
        }
    }

    pub(crate) fn define(&mut self, definition: Definition) -> Result<Ty, String> {
        if let Some(position) = self.defined.get_index_of(&definition) {
            return Ok(Ty::Defined(position as u32));
        }
        let laid_out = self
            .lay_out(&definition)
            .ok_or("this type is too large for the address space")?;
        if laid_out.layout.depth > DEPTH {
            return Err(format!("types nest more than {DEPTH} deep here"));
        }
        if laid_out.layout.weight > WEIGHT {
            return Err(format!("this type expands to more than {WEIGHT} types"));
        }
        if laid_out.offsets.len() > MEMBERS {
            return Err(format!(
                "a struct of SPIR-V can have only {MEMBERS} members"
            ));
        }
        let (position, _) = self.defined.insert_full(definition, laid_out);
        Ok(Ty::Defined(position as u32))
    }

    fn lay_out(&self, definition: &Definition) -> Option<LaidOut> {
        let mut layout = Layout::EMPTY;
        let mut offsets = Vec::new();
        match definition {
            Definition::Array { element, length } => {
                layout.append(self.layout(*element), *length)?;
            }
            Definition::Struct { members, is_packed } => {
                for &member in members {
                    let mut part = self.layout(member);
                    if *is_packed {
                        part.align = 1;
                    }
                    offsets.push(layout.append(part, 1)?);
                }
            }
            Definition::Handle { name, .. } => {
                layout.append(self.layout(Ty::Number(self.size)), 1)?;
                layout.has_null = matches!(
                    name.as_str(),
                    "Event" | "DeviceEvent" | "Queue" | "ReserveId"
                );
            }
            Definition::WideInt { .. } | Definition::Unsupported(_) => layout.is_exact = false,
        }
        layout.size = layout.size.checked_next_multiple_of(layout.align)?;
        if layout.size > self.size.mask() / 2 {
            return None;
        }
        Some(LaidOut { layout, offsets })
    }

    pub(crate) fn definition(&self, ty: Ty) -> Option<&Definition> {
        let Ty::Defined(position) = ty else {
            return None;
        };
        self.defined
            .get_index(position as usize)
            .map(|(definition, _)| definition)
    }

    /// The width and the lanes of integers of over 64 bits.
    pub(crate) fn wide_shape(&self, ty: Ty) -> Option<Shape> {
        match *self.definition(ty)? {
            Definition::WideInt { width, lanes } => Some(Shape::int(width).times(lanes)),
            _ => None,
        }
    }

    pub(crate) fn layout(&self, ty: Ty) -> Layout {
        match ty {
            Ty::Void => Layout::plain(0, false),
            Ty::Number(shape) => {
                Layout::plain(bytes_of(shape), shape.lanes == 1 || shape.is_native())
            }
            Ty::Split(shape) => Layout {
                has_split_vector: true,
                ..Layout::plain(bytes_of(shape), false)
            },
            Ty::Pointer(_) => self.layout(Ty::Number(self.size)),
            Ty::Defined(position) => self.defined[position as usize].layout,
        }
    }

    /// Member `index` of a struct.
    pub(crate) fn member(&self, ty: Ty, index: u64) -> Option<Member> {
        let Ty::Defined(position) = ty else {
            return None;
        };
        let (Definition::Struct { members, .. }, laid_out) =
            self.defined.get_index(position as usize)?
        else {
            return None;
        };
        let index = usize::try_from(index).ok()?;
        Some(Member {
            ty: *members.get(index)?,
            offset: laid_out.offsets[index],
        })
    }

    pub(crate) fn elements(&self, ty: Ty) -> Option<Elements> {
        match (ty, self.definition(ty)) {
            (Ty::Number(shape) | Ty::Split(shape), _) if shape.lanes != 1 => Some(Elements {
                ty: Ty::Number(shape.lane()),
                length: shape.lanes,
            }),
            (_, Some(&Definition::Array { element, length })) => Some(Elements {
                ty: element,
                length,
            }),
            _ => None,
        }
    }

    /// The type of part `index` of a struct, an array or a vector, if it has so many.
    pub(crate) fn part(&self, ty: Ty, index: u64) -> Option<Ty> {
        match self.elements(ty) {
            Some(elements) if index < elements.length.into() => Some(elements.ty),
            Some(_) => None,
            None => Some(self.member(ty, index)?.ty),
        }
    }

    /// `ty` for a message.
    pub(crate) fn describe(&self, ty: Ty) -> String {
        match (ty, self.definition(ty)) {
            (Ty::Number(shape) | Ty::Split(shape), _) => format!("`{shape}`"),
            (Ty::Pointer(class), _) => {
                match ADDRESS_SPACES.iter().position(|&known| known == class) {
                    Some(0) | None => "`ptr`".into(),
                    Some(space) => format!("`ptr addrspace({space})`"),
                }
            }
            (_, Some(Definition::Array { length, .. })) => format!("an array of {length}"),
            (_, Some(Definition::Struct { members, .. })) => {
                format!("a struct of {}", members.len())
            }
            (_, Some(Definition::Handle { name, .. })) => format!("`spirv.{name}`"),
            (_, Some(Definition::WideInt { width, lanes: 1 })) => format!("`i{width}`"),
            (_, Some(Definition::WideInt { width, lanes })) => format!("`<{lanes} x i{width}>`"),
            (_, Some(Definition::Unsupported(written))) => format!("`{written}`"),
            (_, None) => "`void`".into(),
        }
    }
}

/// LLVM packs the lanes of a vector bit to bit, and rounds the size up to a power of two.
fn bytes_of(shape: Shape) -> u32 {
    shape.bits().div_ceil(8).next_power_of_two()
}
