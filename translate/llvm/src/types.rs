//! LLVM's types, and their layout in memory, which is that of OpenCL C.

use indexmap::IndexMap;
use koine_spirv::grammar::StorageClass;
use std::fmt;

/// How deeply types and brackets may nest. It is SPIR-V's limit for structs.
pub(crate) const DEPTH: u32 = 255;

/// How many types one type may hold once its names are expanded.
const WEIGHT: u32 = 1 << 20;

/// How many lanes a vector may have. An instruction on it can become a few for each.
pub(crate) const MOST_LANES: u32 = 1024;

/// SPIR-V's limit on the members of a struct.
const MEMBERS: usize = 16_383;

/// A number, with its width in bits. An integer has 1 to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Int(u32),
    Float(u32),
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: u32,
}

impl Shape {
    pub(crate) const BOOL: Self = Self::int(1);
    pub(crate) const BYTE: Self = Self::int(8);
    pub(crate) const WORD: Self = Self::int(32);
    pub(crate) const HALF: Self = Self::float(16);
    /// The lengths that SPIR-V has.
    pub(crate) const LANES: [u32; 6] = [1, 2, 3, 4, 8, 16];

    pub(crate) const fn int(width: u32) -> Self {
        Self {
            scalar: Scalar::Int(width),
            lanes: 1,
        }
    }

    pub(crate) const fn float(width: u32) -> Self {
        Self {
            scalar: Scalar::Float(width),
            lanes: 1,
        }
    }

    pub(crate) const fn times(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub(crate) fn lane(self) -> Self {
        self.times(1)
    }

    /// The scalars and vectors of SPIR-V that hold its lanes, longest first. Each starts at a multiple of its length.
    pub(crate) fn pieces(self) -> Vec<Self> {
        if Self::LANES.contains(&self.lanes) {
            vec![self]
        } else {
            self.pieces_of_exact_size()
        }
    }

    /// The same without a vector of three lanes, which takes the room of four in memory.
    pub(crate) fn pieces_of_exact_size(self) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut left = self.lanes;
        while left != 0 {
            let lanes = 1 << left.min(16).ilog2();
            pieces.push(self.times(lanes));
            left -= lanes;
        }
        pieces
    }

    /// Integers of `width` bits, in as many lanes.
    pub(crate) fn ints(self, width: u32) -> Self {
        Self::int(width).times(self.lanes)
    }

    pub(crate) fn bools(self) -> Self {
        self.ints(1)
    }

    pub(crate) fn width(self) -> u32 {
        let (Scalar::Int(width) | Scalar::Float(width)) = self.scalar;
        width
    }

    /// The bits of all its lanes.
    pub(crate) fn bits(self) -> u32 {
        self.width() * self.lanes
    }

    /// A lane with every bit set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// The number that the bits of a lane stand for, as a signed integer.
    pub(crate) fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width())).cast_signed() >> (64 - self.width())
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub(crate) fn is_bool(self) -> bool {
        self.width() == 1
    }

    /// The narrowest width that SPIR-V computes in and that holds a lane.
    pub(crate) fn native_width(self) -> u32 {
        self.width().next_power_of_two().max(8)
    }

    pub(crate) fn is_native(self) -> bool {
        self.width() == self.native_width()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar {
            _ if self.lanes != 1 => write!(f, "<{} x {}>", self.lanes, self.lane()),
            Scalar::Int(width) => write!(f, "i{width}"),
            Scalar::Float(16) => f.write_str("half"),
            Scalar::Float(32) => f.write_str("float"),
            Scalar::Float(_) => f.write_str("double"),
        }
    }
}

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
        if let Self::Number(shape) | Self::Split(shape) = self {
            Some(shape)
        } else {
            None
        }
    }

    pub(crate) fn is_split(self) -> bool {
        matches!(self, Self::Split(_))
    }

    pub(crate) fn shape(self) -> Option<Shape> {
        if let Self::Number(shape) = self {
            Some(shape)
        } else {
            None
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

#[derive(Debug)]
pub(crate) struct Types {
    /// The integer that is as wide as a pointer.
    pub(crate) size: Shape,
    /// Each with the offsets of its members.
    defined: IndexMap<Definition, (Layout, Vec<u64>)>,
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
        let (layout, offsets) = self
            .lay_out(&definition)
            .ok_or("this type is too large for the address space")?;
        if layout.depth > DEPTH {
            return Err(format!("types nest more than {DEPTH} deep here"));
        }
        if layout.weight > WEIGHT {
            return Err(format!("this type expands to more than {WEIGHT} types"));
        }
        if offsets.len() > MEMBERS {
            return Err(format!(
                "a struct of SPIR-V can have only {MEMBERS} members"
            ));
        }
        Ok(Ty::Defined(
            self.defined.insert_full(definition, (layout, offsets)).0 as u32,
        ))
    }

    fn lay_out(&self, definition: &Definition) -> Option<(Layout, Vec<u64>)> {
        let mut whole = Layout {
            size: 0,
            align: 1,
            is_exact: true,
            has_split_vector: false,
            has_null: true,
            depth: 1,
            weight: 1,
        };
        let mut offsets = Vec::new();
        let mut add = |ty: Ty, count: u32, is_packed: bool| {
            let part = self.layout(ty);
            let align = if is_packed { 1 } else { part.align };
            let offset = whole.size.checked_next_multiple_of(align)?;
            whole = Layout {
                size: offset.checked_add(part.size.checked_mul(count.into())?)?,
                align: whole.align.max(align),
                is_exact: whole.is_exact && part.is_exact && count != 0,
                has_split_vector: whole.has_split_vector || part.has_split_vector,
                has_null: whole.has_null && part.has_null,
                depth: whole.depth.max(part.depth + 1),
                weight: whole.weight.saturating_add(part.weight),
            };
            Some(offset)
        };
        match definition {
            Definition::Array { element, length } => {
                add(*element, *length, false)?;
            }
            Definition::Struct { members, is_packed } => {
                offsets = members
                    .iter()
                    .map(|&member| add(member, 1, *is_packed))
                    .collect::<Option<_>>()?
            }
            Definition::Handle { name, .. } => {
                add(Ty::Number(self.size), 1, false)?;
                whole.has_null = matches!(
                    name.as_str(),
                    "Event" | "DeviceEvent" | "Queue" | "ReserveId"
                );
            }
            Definition::WideInt { .. } | Definition::Unsupported(_) => whole.is_exact = false,
        }
        whole.size = whole.size.checked_next_multiple_of(whole.align)?;
        (whole.size <= self.size.mask() / 2).then_some((whole, offsets))
    }

    pub(crate) fn definition(&self, ty: Ty) -> Option<&Definition> {
        let Ty::Defined(position) = ty else {
            return None;
        };
        self.defined
            .get_index(position as usize)
            .map(|(definition, _)| definition)
    }

    pub(crate) fn layout(&self, ty: Ty) -> Layout {
        let plain = |size: u32, is_exact| Layout {
            size: size.into(),
            align: size.max(1).into(),
            is_exact,
            has_split_vector: ty.is_split(),
            has_null: true,
            depth: 0,
            weight: 1,
        };
        match ty {
            Ty::Void => plain(0, false),
            // LLVM packs the lanes of a vector bit to bit.
            Ty::Number(shape) => plain(
                shape.bits().div_ceil(8).next_power_of_two(),
                shape.lanes == 1 || shape.is_native(),
            ),
            Ty::Split(shape) => plain(shape.bits().div_ceil(8).next_power_of_two(), false),
            Ty::Pointer(_) => self.layout(Ty::Number(self.size)),
            Ty::Defined(position) => self.defined[position as usize].0,
        }
    }

    /// The type and offset of member `index` of a struct.
    pub(crate) fn member(&self, ty: Ty, index: u64) -> Option<(Ty, u64)> {
        let (Ty::Defined(position), Definition::Struct { members, .. }) =
            (ty, self.definition(ty)?)
        else {
            return None;
        };
        let index = usize::try_from(index).ok()?;
        Some((
            *members.get(index)?,
            self.defined[position as usize].1[index],
        ))
    }

    /// The element type and length of an array or a vector.
    pub(crate) fn elements(&self, ty: Ty) -> Option<(Ty, u32)> {
        match (ty, self.definition(ty)) {
            (Ty::Number(shape) | Ty::Split(shape), _) if shape.lanes != 1 => {
                Some((Ty::Number(shape.lane()), shape.lanes))
            }
            (_, Some(&Definition::Array { element, length })) => Some((element, length)),
            _ => None,
        }
    }

    /// The type of part `index` of a struct, an array or a vector, if it has so many.
    pub(crate) fn part(&self, ty: Ty, index: u64) -> Option<Ty> {
        let element = self
            .elements(ty)
            .filter(|&(_, length)| index < length.into())
            .map(|(element, _)| element);
        element.or_else(|| Some(self.member(ty, index)?.0))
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
