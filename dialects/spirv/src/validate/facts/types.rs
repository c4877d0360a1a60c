//! Questions about a type.

use super::Facts;
use crate::binary::Inst;
use crate::grammar::{Decoration, FPEncoding, Opcode, StorageClass, op};
use std::fmt;

/// What the components of a numeric type are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::validate) enum Scalar {
    Bool,
    Signed,
    /// An integer of signedness 0.
    Unsigned,
    Float,
    /// A float that names an encoding.
    Encoded(FPEncoding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::validate) enum Container {
    Scalar,
    Vector,
    CooperativeMatrix,
}

/// A scalar, or a vector or cooperative matrix of them.
#[derive(Clone, Copy, Debug)]
pub(in crate::validate) struct Numeric {
    pub(in crate::validate) scalar: Scalar,
    pub(in crate::validate) width: u32,
    pub(in crate::validate) container: Container,
    /// How many components it has, if that is known.
    pub(in crate::validate) lanes: Option<u32>,
    /// The id of the scalar type.
    component: u32,
}

impl Numeric {
    pub(in crate::validate) fn is_integer(self) -> bool {
        matches!(self.scalar, Scalar::Signed | Scalar::Unsigned)
    }

    pub(in crate::validate) fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float | Scalar::Encoded(_))
    }
}

bitflags::bitflags! {
    /// What a type is or holds, without following pointers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(in crate::validate) struct Contents: u16 {
        const BOOL = 1;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const FLOAT16 = 1 << 3;
        /// Anything that cannot be interpolated.
        const INT_OR_DOUBLE = 1 << 4;
        const MATRIX = 1 << 5;
        const COOPERATIVE_MATRIX = 1 << 6;
        const RUNTIME_ARRAY = 1 << 7;
        const BLOCK = 1 << 8;
    }
}

/// What is worked out once for each type, from the types before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    opcode: Option<Opcode>,
    /// If it is a pointer.
    storage_class: Option<StorageClass>,
    /// If it is a typed pointer, and otherwise 0.
    pointee: u32,
    numeric: Option<Numeric>,
    contents: Contents,
    /// Where the first logical pointer that it is or holds points.
    held_class: Option<StorageClass>,
    /// In bytes.
    largest_scalar: u32,
}

impl Summary {
    pub(super) fn of(facts: &Facts<'_>, inst: Inst<'_>) -> Self {
        let mut summary = Self {
            opcode: Some(inst.opcode),
            numeric: numeric(facts, inst),
            ..Self::default()
        };
        let parts = match inst.opcode {
            op::TypeStruct => inst.operands,
            op::TypeVector
            | op::TypeVectorIdEXT
            | op::TypeMatrix
            | op::TypeArray
            | op::TypeRuntimeArray
            | op::TypeCooperativeMatrixKHR
            | op::TypeCooperativeMatrixNV => inst.operands.get(..1).unwrap_or_default(),
            _ => &[],
        };
        for &part in parts {
            // Only a pointer can be used before it is declared.
            let inner = facts.summaries.get(part).copied().unwrap_or(Self {
                largest_scalar: 8,
                ..Self::default()
            });
            summary.contents |= inner.contents;
            summary.held_class = summary.held_class.or(inner.held_class);
            summary.largest_scalar = summary.largest_scalar.max(inner.largest_scalar);
        }
        summary.contents |= own_contents(facts, inst);
        match inst.opcode {
            op::TypeInt | op::TypeFloat => summary.largest_scalar = inst.word(0) / 8,
            op::TypePointer | op::TypeUntypedPointerKHR => {
                summary.largest_scalar = 8;
                let class = StorageClass(inst.word(0));
                summary.storage_class = Some(class);
                if class != StorageClass::PhysicalStorageBuffer {
                    summary.held_class = Some(class);
                }
                summary.pointee = inst.word(1);
            }
            _ => {}
        }
        summary
    }
}

fn own_contents(facts: &Facts<'_>, inst: Inst<'_>) -> Contents {
    match (inst.opcode, inst.operands) {
        (op::TypeBool, _) => Contents::BOOL,
        (op::TypeInt, [8, _]) => Contents::INT8 | Contents::INT_OR_DOUBLE,
        (op::TypeInt, [16, _]) => Contents::INT16 | Contents::INT_OR_DOUBLE,
        (op::TypeInt, _) | (op::TypeFloat, [64]) => Contents::INT_OR_DOUBLE,
        (op::TypeFloat, [16]) => Contents::FLOAT16,
        (op::TypeMatrix, _) => Contents::MATRIX,
        (op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV, _) => {
            Contents::COOPERATIVE_MATRIX
        }
        (op::TypeRuntimeArray, _) => Contents::RUNTIME_ARRAY,
        (op::TypeStruct, _) if facts.ty(inst.id).is_block() => Contents::BLOCK,
        _ => Contents::empty(),
    }
}

fn numeric(facts: &Facts<'_>, inst: Inst<'_>) -> Option<Numeric> {
    let alone = |scalar, width| Numeric {
        scalar,
        width,
        container: Container::Scalar,
        lanes: Some(1),
        component: inst.id,
    };
    let several = |container, lanes| {
        let component = facts.ty(inst.word(0)).numeric()?;
        Some(Numeric {
            container,
            lanes,
            ..component
        })
    };
    match (inst.opcode, inst.operands) {
        (op::TypeBool, _) => Some(alone(Scalar::Bool, 1)),
        (op::TypeInt, &[width, 0]) => Some(alone(Scalar::Unsigned, width)),
        (op::TypeInt, &[width, _]) => Some(alone(Scalar::Signed, width)),
        (op::TypeFloat, &[width]) => Some(alone(Scalar::Float, width)),
        (op::TypeFloat, &[width, encoding]) => {
            Some(alone(Scalar::Encoded(FPEncoding(encoding)), width))
        }
        (op::TypeVector, &[_, count]) => several(Container::Vector, Some(count)),
        (op::TypeVectorIdEXT, &[_, count]) => several(
            Container::Vector,
            facts.integer(count).map(|count| count as u32),
        ),
        (op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV, _) => {
            several(Container::CooperativeMatrix, None)
        }
        _ => None,
    }
}

/// A type, or the lack of one.
#[derive(Clone, Copy)]
pub(in crate::validate) struct Ty<'f> {
    pub(super) facts: &'f Facts<'f>,
    pub(in crate::validate) id: u32,
}

impl PartialEq for Ty<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'f> Ty<'f> {
    #[inline]
    pub(in crate::validate) fn inst(self) -> Inst<'f> {
        self.facts.definition(self.id)
    }

    #[inline]
    pub(in crate::validate) fn opcode(self) -> Opcode {
        self.facts
            .summaries
            .get(self.id)
            .and_then(|summary| summary.opcode)
            .unwrap_or(op::Nop)
    }

    /// Whether the id declares a type.
    pub(in crate::validate) fn exists(self) -> bool {
        self.facts.summaries.get(self.id).is_some()
    }

    /// The type that one of its operands names: its element at 0, or a member.
    pub(in crate::validate) fn part(self, position: usize) -> Self {
        self.facts.ty(self.inst().word(position))
    }

    /// The value of the constant that one of its operands names, such as an array's length at 1.
    pub(in crate::validate) fn size(self, position: usize) -> Option<u64> {
        self.facts.integer(self.inst().word(position))
    }

    #[inline]
    pub(in crate::validate) fn numeric(self) -> Option<Numeric> {
        self.facts.summaries.get(self.id)?.numeric
    }

    /// How many components a scalar or vector has.
    pub(in crate::validate) fn lanes(self) -> Option<u32> {
        self.numeric()?.lanes
    }

    /// The scalar type of a numeric type, and any other type itself.
    pub(in crate::validate) fn component(self) -> Self {
        self.numeric()
            .map_or(self, |numeric| self.facts.ty(numeric.component))
    }

    #[inline]
    pub(in crate::validate) fn contents(self) -> Contents {
        self.facts
            .summaries
            .get(self.id)
            .map_or(Contents::empty(), |summary| summary.contents)
    }

    /// Where the first logical pointer that it is or holds points.
    pub(in crate::validate) fn held_class(self) -> Option<StorageClass> {
        self.facts.summaries.get(self.id)?.held_class
    }

    /// The size in bytes of the largest scalar in it.
    pub(in crate::validate) fn largest_scalar(self) -> u32 {
        self.facts
            .summaries
            .get(self.id)
            .map_or(0, |summary| summary.largest_scalar)
    }

    /// Where it points, if it is a pointer.
    #[inline]
    pub(in crate::validate) fn storage_class(self) -> Option<StorageClass> {
        self.facts.summaries.get(self.id)?.storage_class
    }

    #[inline]
    pub(in crate::validate) fn is_logical_pointer(self) -> bool {
        self.storage_class()
            .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
    }

    /// What a typed pointer points to. For any other type, it does not exist.
    #[inline]
    pub(in crate::validate) fn pointee(self) -> Self {
        self.facts.ty(self
            .facts
            .summaries
            .get(self.id)
            .map_or(0, |summary| summary.pointee))
    }

    pub(in crate::validate) fn is_array(self) -> bool {
        matches!(self.opcode(), op::TypeArray | op::TypeRuntimeArray)
    }

    /// The element of an array, and any other type itself.
    pub(in crate::validate) fn without_array(self) -> Self {
        if self.is_array() { self.part(0) } else { self }
    }

    /// The same, through any number of arrays.
    pub(in crate::validate) fn without_arrays(self) -> Self {
        let mut ty = self;
        while ty.is_array() && ty.part(0).inst().offset < ty.inst().offset {
            ty = ty.part(0);
        }
        ty
    }

    /// Whether it is a `Block` or a `BufferBlock`.
    pub(in crate::validate) fn is_block(self) -> bool {
        self.facts.is_decorated(self.id, Decoration::Block)
            || self.facts.is_decorated(self.id, Decoration::BufferBlock)
    }
}

/// A number or a vector as the text spells it, and any other type by its instruction.
impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Numeric {
            scalar,
            width,
            container,
            lanes: Some(lanes),
            ..
        }) = self.numeric()
        else {
            return match self.storage_class() {
                Some(class) => write!(f, "a pointer into `{class:?}`"),
                None if self.exists() => write!(f, "an `{}`", self.opcode()),
                None => f.write_str("something that is no value"),
            };
        };
        let component = match scalar {
            Scalar::Bool | Scalar::Unsigned => format!("i{width}"),
            Scalar::Signed => format!("si{width}"),
            Scalar::Float => format!("f{width}"),
            Scalar::Encoded(FPEncoding::BFloat16KHR) => "bf16".into(),
            Scalar::Encoded(FPEncoding::Float8E4M3EXT) => "f8E4M3FN".into(),
            Scalar::Encoded(_) => "f8E5M2".into(),
        };
        match container {
            Container::Vector => write!(f, "`vector<{lanes}x{component}>`"),
            _ => write!(f, "`{component}`"),
        }
    }
}
