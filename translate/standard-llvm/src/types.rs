//! The types of LLVM, and which one holds a value of each type.

use koine_ir::{Context, Diagnostic, FloatKind, Op, Type, TypeKind};
use koine_standard::common::{Container, Layout, Shaped};
use std::fmt;

/// The widest integer and the longest vector that LLVM has.
const MOST_BITS: u32 = 1 << 23;
const MOST_LANES: i64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LlvmType {
    Void,
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    Pointer,
    Vector(u64, Box<LlvmType>),
    Array(u64, Box<LlvmType>),
    Struct(Vec<LlvmType>),
}

pub(crate) const I1: LlvmType = LlvmType::Int(1);
pub(crate) const I8: LlvmType = LlvmType::Int(8);
pub(crate) const I32: LlvmType = LlvmType::Int(32);
pub(crate) const I64: LlvmType = LlvmType::Int(64);

impl LlvmType {
    /// What holds a value of `ty`. The error says what to do instead.
    pub(crate) fn of(context: &Context, ty: Type) -> Result<Self, &'static str> {
        if let Some(shaped) = Shaped::of(context, ty) {
            return Self::of_shaped(context, &shaped);
        }
        match *ty.kind(context) {
            TypeKind::Integer {
                width: width @ 1..=MOST_BITS,
                ..
            } => Ok(Self::Int(width)),
            TypeKind::Index => Ok(I64),
            TypeKind::Float(FloatKind::F16) => Ok(Self::Half),
            TypeKind::Float(FloatKind::BF16) => Ok(Self::BFloat),
            TypeKind::Float(FloatKind::F32) => Ok(Self::Float),
            TypeKind::Float(FloatKind::F64) => Ok(Self::Double),
            TypeKind::Float(_) => Err("use `f16`, `bf16`, `f32` or `f64`"),
            TypeKind::Function { .. } => Ok(Self::Pointer),
            TypeKind::Complex(_) => Err("compute on the two parts as floats"),
            _ => Err("lower it to numbers, vectors and memrefs first"),
        }
    }

    fn of_shaped(context: &Context, shaped: &Shaped<'_>) -> Result<Self, &'static str> {
        if shaped.container == Container::Tensor {
            return Err(
                "use memrefs in place of tensors, as `mlir-opt --one-shot-bufferize` does; `koine run` takes tensors as they are",
            );
        }
        let element = koine_ir::limits::with_stack(|| Self::of(context, shaped.element))?;
        if shaped.container == Container::Vector {
            return match shaped.element_count() {
                Some(count @ ..=MOST_LANES) if shaped.rank() <= 1 && !shaped.is_scalable() => {
                    Ok(element.lanes(count as u64))
                }
                _ => Err("use vectors of one fixed dimension, with at most 65,536 lanes"),
            };
        }
        if !shaped.is_ranked {
            return Ok(Self::unranked_descriptor());
        }
        match Layout::of(context, shaped) {
            Some(_) => Ok(Self::descriptor(shaped.rank())),
            None => Err("give the memref a layout of strides"),
        }
    }

    /// A ranked memref: the pointer that was allocated, the aligned one, the offset, the sizes and the strides.
    pub(crate) fn descriptor(rank: usize) -> Self {
        let mut fields = vec![Self::Pointer, Self::Pointer, I64];
        if rank > 0 {
            fields.resize(5, Self::Array(rank as u64, Box::new(I64)));
        }
        Self::Struct(fields)
    }

    /// An unranked memref: its rank, and a pointer to its descriptor.
    pub(crate) fn unranked_descriptor() -> Self {
        Self::Struct(vec![I64, Self::Pointer])
    }

    /// A vector of this.
    pub(crate) fn lanes(self, count: u64) -> Self {
        Self::Vector(count, Box::new(self))
    }

    /// How many lanes it has, if it is a vector.
    pub(crate) fn lane_count(&self) -> Option<u64> {
        match self {
            Self::Vector(count, _) => Some(*count),
            _ => None,
        }
    }

    /// The type of a vector's lanes. Any other is its own.
    pub(crate) fn scalar(&self) -> &Self {
        match self {
            Self::Vector(_, element) => element,
            _ => self,
        }
    }

    /// `scalar`, with as many lanes as this has.
    pub(crate) fn with_scalar(&self, scalar: Self) -> Self {
        match self.lane_count() {
            Some(count) => scalar.lanes(count),
            None => scalar,
        }
    }

    /// The bits in a number, or in a lane.
    pub(crate) fn width(&self) -> u32 {
        match self.scalar() {
            Self::Int(width) => *width,
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            _ => 64,
        }
    }

    /// What the address of such a value is a multiple of, on any target.
    pub(crate) fn alignment(&self) -> u64 {
        let bits = u64::from(self.width()) * self.lane_count().unwrap_or(1);
        bits.div_ceil(8).next_power_of_two()
    }

    /// How the name of an intrinsic spells it.
    pub(crate) fn suffix(&self) -> String {
        match self {
            Self::Vector(count, element) => format!("v{count}{}", element.suffix()),
            Self::Pointer => "p0".into(),
            Self::BFloat => "bf16".into(),
            Self::Half | Self::Float | Self::Double => format!("f{}", self.width()),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for LlvmType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Half => f.write_str("half"),
            Self::BFloat => f.write_str("bfloat"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Pointer => f.write_str("ptr"),
            Self::Vector(count, element) => write!(f, "<{count} x {element}>"),
            Self::Array(count, element) => write!(f, "[{count} x {element}]"),
            Self::Struct(fields) => write!(f, "{{ {} }}", comma_separated(fields)),
        }
    }
}

pub(crate) fn comma_separated(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// What holds a value of `ty` that `op` has.
pub(crate) fn lowered(op: Op<'_>, ty: Type) -> Result<LlvmType, Diagnostic> {
    LlvmType::of(op.context(), ty).map_err(|help| {
        let ty = ty.display(op.context());
        op.error(format_args!(
            "uses `{ty}`, which cannot be written as LLVM IR"
        ))
        .with_help(help)
    })
}
