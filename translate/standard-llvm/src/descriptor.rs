//! A memref at run time, laid out as MLIR lays it out.

use crate::code::{Code, Operand};
use crate::types::{I8, I64, LlvmType};
use koine_ir::Context;
use koine_standard::common::{Layout, Shaped, Size};
use koine_standard::memref::{IndexIn, Strided};

const ALLOCATED: usize = 0;
const ALIGNED: usize = 1;
const OFFSET: usize = 2;
const SIZES: usize = 3;
const STRIDES: usize = 4;

/// The fields of a ranked memref.
#[derive(Clone, Debug)]
pub(crate) struct Descriptor {
    /// What to free.
    pub(crate) allocated: Operand,
    /// Where the buffer starts.
    pub(crate) aligned: Operand,
    pub(crate) layout: Strided<Operand>,
}

impl Descriptor {
    /// Rows one after another, from `aligned` on.
    pub(crate) fn contiguous(
        code: &mut Code<'_>,
        allocated: Operand,
        aligned: Operand,
        sizes: Vec<Operand>,
    ) -> Self {
        Self {
            allocated,
            aligned,
            layout: Strided::contiguous(code, sizes),
        }
    }

    /// The fields in order, as a call passes them.
    pub(crate) fn flattened(self) -> Vec<Operand> {
        [
            vec![self.allocated, self.aligned, self.layout.offset],
            self.layout.sizes,
            self.layout.strides,
        ]
        .concat()
    }

    /// The opposite of [`flattened`](Self::flattened).
    pub(crate) fn of_flattened(fields: &[Operand]) -> Self {
        let (sizes, strides) = fields[SIZES..].split_at((fields.len() - SIZES) / 2);
        Self {
            allocated: fields[ALLOCATED].clone(),
            aligned: fields[ALIGNED].clone(),
            layout: Strided {
                offset: fields[OFFSET].clone(),
                sizes: sizes.to_vec(),
                strides: strides.to_vec(),
            },
        }
    }

    /// The struct that holds the fields.
    pub(crate) fn pack(&self, code: &mut Code<'_>) -> Operand {
        let mut packed = Operand::poison(LlvmType::descriptor(self.layout.sizes.len()));
        for (field, value) in [
            (ALLOCATED, &self.allocated),
            (ALIGNED, &self.aligned),
            (OFFSET, &self.layout.offset),
        ] {
            packed = code.with_field(&packed, &[field], value);
        }
        for (field, values) in [(SIZES, &self.layout.sizes), (STRIDES, &self.layout.strides)] {
            for (dimension, value) in values.iter().enumerate() {
                packed = code.with_field(&packed, &[field, dimension], value);
            }
        }
        packed
    }
}

impl IndexIn<Code<'_>> for Operand {
    fn constant(number: i64) -> Self {
        Self::index(number)
    }

    fn sum(&self, code: &mut Code<'_>, other: &Self) -> Self {
        code.add(self, other)
    }

    fn product(&self, code: &mut Code<'_>, other: &Self) -> Self {
        code.multiply(self, other)
    }

    fn if_one(&self, code: &mut Code<'_>, then: &Self, otherwise: &Self) -> Self {
        let is_one = code.compare("icmp eq", self, &Self::index(1));
        code.select(&is_one, then, otherwise)
    }
}

/// A value that is a ranked memref. What its type says is never read from its struct.
#[derive(Clone, Debug)]
pub(crate) struct MemRef {
    value: Operand,
    pub(crate) element: LlvmType,
    pub(crate) sizes: Vec<Size>,
    pub(crate) layout: Layout,
}

impl MemRef {
    /// `None` unless `ty` is a ranked memref that LLVM can hold.
    pub(crate) fn new(context: &Context, ty: &Shaped<'_>, value: Operand) -> Option<Self> {
        Some(Self {
            value,
            element: LlvmType::of(context, ty.element).ok()?,
            sizes: ty.sizes(),
            layout: Layout::of(context, ty)?,
        })
    }

    fn read(&self, code: &mut Code<'_>, known: Size, path: &[usize]) -> Operand {
        known.map_or_else(|| code.field(&self.value, path), Operand::index)
    }

    pub(crate) fn size(&self, code: &mut Code<'_>, dimension: usize) -> Operand {
        self.read(code, self.sizes[dimension], &[SIZES, dimension])
    }

    pub(crate) fn stride(&self, code: &mut Code<'_>, dimension: usize) -> Operand {
        self.read(code, self.layout.strides[dimension], &[STRIDES, dimension])
    }

    pub(crate) fn unpack(&self, code: &mut Code<'_>) -> Descriptor {
        Descriptor {
            allocated: code.field(&self.value, &[ALLOCATED]),
            aligned: code.field(&self.value, &[ALIGNED]),
            layout: Strided {
                offset: self.read(code, self.layout.offset, &[OFFSET]),
                sizes: (0..self.sizes.len())
                    .map(|dimension| self.size(code, dimension))
                    .collect(),
                strides: (0..self.sizes.len())
                    .map(|dimension| self.stride(code, dimension))
                    .collect(),
            },
        }
    }

    /// Where the element with these subscripts is. Those that are left out are 0.
    pub(crate) fn address(&self, code: &mut Code<'_>, subscripts: &[Operand]) -> Operand {
        let mut position = self.read(code, self.layout.offset, &[OFFSET]);
        for (dimension, subscript) in subscripts.iter().enumerate() {
            let stride = self.stride(code, dimension);
            let distance = code.multiply(subscript, &stride);
            position = code.add(&position, &distance);
        }
        let aligned = code.field(&self.value, &[ALIGNED]);
        code.advance(&aligned, &self.element, &position)
    }
}

/// A value that is an unranked memref.
#[derive(Clone, Debug)]
pub(crate) struct Unranked {
    pub(crate) rank: Operand,
    /// Where its descriptor is.
    pub(crate) pointer: Operand,
}

impl Unranked {
    pub(crate) fn unpack(code: &mut Code<'_>, value: &Operand) -> Self {
        Self {
            rank: code.field(value, &[0]),
            pointer: code.field(value, &[1]),
        }
    }

    pub(crate) fn pack(self, code: &mut Code<'_>) -> Operand {
        code.join(&[self.rank, self.pointer])
    }

    /// The fields that every rank has.
    pub(crate) fn head(&self, code: &mut Code<'_>) -> Descriptor {
        let head = code.load(&LlvmType::descriptor(0), &self.pointer);
        Descriptor::of_flattened(
            &[ALLOCATED, ALIGNED, OFFSET].map(|field| code.field(&head, &[field])),
        )
    }

    pub(crate) fn size(&self, code: &mut Code<'_>, dimension: &Operand) -> Operand {
        let word = code.add(dimension, &Operand::index(SIZES as i64));
        let address = code.advance(&self.pointer, &I64, &word);
        code.load(&I64, &address)
    }

    fn descriptor_bytes(&self, code: &mut Code<'_>) -> Operand {
        let lists = code.multiply(&self.rank, &Operand::index(2));
        let words = code.add(&lists, &Operand::index(SIZES as i64));
        code.size_of(&I64, &words)
    }

    /// The same, with a descriptor that outlives the function.
    pub(crate) fn copied_to_heap(self, code: &mut Code<'_>) -> Self {
        let bytes = self.descriptor_bytes(code);
        let pointer = code.allocate(&bytes);
        code.copy_bytes(&pointer, &self.pointer, &bytes);
        Self { pointer, ..self }
    }

    /// Undoes that, in the caller.
    pub(crate) fn moved_to_stack(self, code: &mut Code<'_>) -> Self {
        let bytes = self.descriptor_bytes(code);
        let pointer = code.value(
            LlvmType::Pointer,
            format_args!("alloca {I8}, {bytes}, align 8"),
        );
        code.copy_bytes(&pointer, &self.pointer, &bytes);
        code.free(&self.pointer);
        Self { pointer, ..self }
    }
}
