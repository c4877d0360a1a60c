//! Overload rows: the signatures of a builtin, as patterns over types.
//!
//! The constants here are the vocabulary of the rows, which `koine doc` shows as they are written.

use super::texture_operands::{Role, TextureSet};
use crate::types::{
    AddressSpace, Array, CoreType, Length, Matrix, Pointer, Sampler, Scalar, Shape, Texture,
};
use koine_ir::{Context, Type};
use smallvec::SmallVec;

/// The scalars that `S` may stand for in a row.
pub(super) type Scalars = fn(Scalar) -> bool;

pub(super) const ANY: Scalars = |_| true;
pub(super) const BOOL: Scalars = Scalar::is_bool;
pub(super) const FLOAT: Scalars = Scalar::is_float;
pub(super) const INTEGER: Scalars = Scalar::is_integer;
pub(super) const NUMBER: Scalars = |scalar| !scalar.is_bool();
pub(super) const SIGNED_OR_FLOAT: Scalars = |scalar| scalar.is_signed() || scalar.is_float();
pub(super) const INTEGER_OR_BOOL: Scalars = |scalar| !scalar.is_float();
pub(super) const F16_OR_F32: Scalars = |scalar| matches!(scalar, Scalar::F16 | Scalar::F32);
pub(super) const ONLY_F32: Scalars = |scalar| scalar == Scalar::F32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Lane {
    /// The row's `S`.
    Chosen,
    Only(Scalar),
    AnyInteger,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Extent {
    Only(u32),
    /// The row's variable of this index, which is at least `least`.
    Variable {
        index: usize,
        least: u32,
    },
}

/// A set of types. The variables in it have one value throughout a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Lanes(Lane, Extent),
    /// A matrix of `S`, by columns and rows.
    Matrix(Extent, Extent),
    /// A pointer to an atomic or plain `S` that invocations share.
    Atomic {
        is_written: bool,
    },
    TexelPointer,
    /// A pointer to an input that is a `T`.
    Input,
    RuntimeArray,
    /// A pointer to workgroup memory, and what a load from it gives.
    Workgroup,
    Loaded,
    Texture(TextureSet),
    Combined,
    /// What a texture op takes or gives, which follows from its texture.
    Part(Role),
}

pub(super) const N: Extent = Extent::Variable { index: 0, least: 1 };
pub(super) const C: Extent = Extent::Variable { index: 1, least: 2 };
pub(super) const R: Extent = Extent::Variable { index: 2, least: 2 };
pub(super) const K: Extent = Extent::Variable { index: 3, least: 2 };

pub(super) const fn vector(length: Extent) -> Pattern {
    Pattern::Lanes(Lane::Chosen, length)
}

pub(super) const fn matrix(columns: Extent, rows: Extent) -> Pattern {
    Pattern::Matrix(columns, rows)
}

const fn fixed(scalar: Scalar, lanes: u32) -> Pattern {
    Pattern::Lanes(Lane::Only(scalar), Extent::Only(lanes))
}

pub(super) const S: Pattern = vector(Extent::Only(1));
pub(super) const T: Pattern = vector(N);
pub(super) const V: Pattern = vector(R);
pub(super) const V3: Pattern = vector(Extent::Only(3));
pub(super) const BOOLS: Pattern = Pattern::Lanes(Lane::Only(Scalar::Bool), N);
pub(super) const I32S: Pattern = Pattern::Lanes(Lane::Only(Scalar::I32), N);
pub(super) const INTEGERS: Pattern = Pattern::Lanes(Lane::AnyInteger, N);
pub(super) const INDEX: Pattern = Pattern::Lanes(Lane::AnyInteger, Extent::Only(1));
pub(super) const I1: Pattern = fixed(Scalar::Bool, 1);
pub(super) const I32: Pattern = fixed(Scalar::I32, 1);
pub(super) const U32: Pattern = fixed(Scalar::U32, 1);
pub(super) const U64: Pattern = fixed(Scalar::U64, 1);
pub(super) const F64: Pattern = fixed(Scalar::F64, 1);
pub(super) const F16X2: Pattern = fixed(Scalar::F16, 2);
pub(super) const F32X2: Pattern = fixed(Scalar::F32, 2);
pub(super) const F32X4: Pattern = fixed(Scalar::F32, 4);
pub(super) const I32X4: Pattern = fixed(Scalar::I32, 4);
pub(super) const U32X2: Pattern = fixed(Scalar::U32, 2);
pub(super) const U32X4: Pattern = fixed(Scalar::U32, 4);
pub(super) const ATOMIC: Pattern = Pattern::Atomic { is_written: true };
pub(super) const READ_ATOMIC: Pattern = Pattern::Atomic { is_written: false };
pub(super) const INPUT: Pattern = Pattern::Input;
pub(super) const RUNTIME_ARRAY: Pattern = Pattern::RuntimeArray;
pub(super) const WORKGROUP_POINTER: Pattern = Pattern::Workgroup;
pub(super) const POINTEE: Pattern = Pattern::Loaded;

/// One signature.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overload {
    pub(super) scalars: Scalars,
    pub(super) operands: &'static [Pattern],
    pub(super) results: &'static [Pattern],
    pub(super) text: &'static str,
}

/// A row that fits some operand types, with the values that this gives its variables.
pub(super) struct Match<'c> {
    context: &'c Context,
    row: &'static Overload,
    scalar: Option<Scalar>,
    extents: [Option<u32>; 4],
    pub(super) texture: Option<Texture>,
    inner: Option<Type>,
    /// The pattern that each operand stands for.
    pub(super) operands: SmallVec<[Pattern; 8]>,
}

impl Overload {
    pub(super) fn fit<'c>(
        &'static self,
        context: &'c Context,
        types: &[Type],
    ) -> Option<Match<'c>> {
        // A gather's component comes before the texture that gives the other operands their types.
        let texture = types
            .iter()
            .take(2)
            .find_map(|&ty| Texture::of(context, ty));
        let mut found = Match {
            context,
            row: self,
            scalar: None,
            extents: [None; 4],
            texture,
            inner: None,
            operands: SmallVec::new(),
        };
        for &pattern in self.operands {
            match (pattern, types.get(found.operands.len())) {
                (Pattern::Part(role), next) if role.is_left_out(texture?, next.is_none()) => {}
                (_, Some(&ty)) if found.binds(pattern, ty) => found.operands.push(pattern),
                _ => return None,
            }
        }
        (found.operands.len() == types.len()).then_some(found)
    }
}

impl Match<'_> {
    fn binds(&mut self, pattern: Pattern, ty: Type) -> bool {
        let context = self.context;
        let Some(view) = CoreType::of(context, ty) else {
            return false;
        };
        match (pattern, view) {
            (Pattern::Lanes(lane, extent), CoreType::Scalar(scalar)) => {
                self.lane(lane, scalar) && self.extent(extent, 1)
            }
            (Pattern::Lanes(lane, extent), CoreType::Vector(Shape { scalar, lanes })) => {
                self.lane(lane, scalar) && self.extent(extent, lanes)
            }
            (Pattern::Matrix(columns, rows), CoreType::Matrix(found)) => {
                self.lane(Lane::Chosen, found.scalar)
                    && self.extent(columns, found.columns)
                    && self.extent(rows, found.rows)
            }
            (
                Pattern::Atomic { is_written },
                CoreType::Pointer(Pointer {
                    space,
                    pointee,
                    access,
                }),
            ) => {
                let scalar = match CoreType::of(context, pointee) {
                    Some(CoreType::Atomic(scalar) | CoreType::Scalar(scalar))
                        if scalar.width() >= 32 =>
                    {
                        scalar
                    }
                    _ => return false,
                };
                (space.is_shared_for_writing() || space == AddressSpace::Texel)
                    && (access.can_write() || !is_written)
                    && self.lane(Lane::Chosen, scalar)
            }
            (
                Pattern::Input,
                CoreType::Pointer(Pointer {
                    space: AddressSpace::In,
                    pointee,
                    ..
                }),
            ) => self.binds(T, pointee),
            (Pattern::RuntimeArray, CoreType::Pointer(pointer)) => {
                pointer.space == AddressSpace::Storage
                    && Array::of(context, pointer.pointee)
                        .is_some_and(|array| array.length == Length::Runtime)
            }
            (
                Pattern::Workgroup,
                CoreType::Pointer(Pointer {
                    space: AddressSpace::Workgroup,
                    pointee,
                    ..
                }),
            ) => {
                self.inner = Some(match CoreType::of(context, pointee) {
                    Some(CoreType::Atomic(scalar)) => scalar.ty(context),
                    _ => pointee,
                });
                true
            }
            (Pattern::Texture(set), CoreType::Texture(texture)) => set(texture),
            (Pattern::Combined, CoreType::Combined(texture)) => {
                self.inner = Some(texture.ty(context));
                true
            }
            (Pattern::Part(Role::Sampler), CoreType::Sampler(sampler)) => sampler == Sampler::Plain,
            (Pattern::Part(Role::ComparisonSampler), CoreType::Sampler(_)) => true,
            (Pattern::Part(role), _) => self
                .texture
                .zip(Shape::of(context, ty))
                .is_some_and(|(texture, shape)| role.allows(texture, shape)),
            _ => false,
        }
    }

    fn lane(&mut self, lane: Lane, scalar: Scalar) -> bool {
        match lane {
            Lane::Chosen => {
                (self.row.scalars)(scalar) && *self.scalar.get_or_insert(scalar) == scalar
            }
            Lane::Only(only) => scalar == only,
            Lane::AnyInteger => scalar.is_integer(),
        }
    }

    fn extent(&mut self, extent: Extent, length: u32) -> bool {
        match extent {
            Extent::Only(only) => length == only,
            Extent::Variable { index, least } => {
                length >= least && *self.extents[index].get_or_insert(length) == length
            }
        }
    }

    pub(super) fn results(&self) -> Option<SmallVec<[Type; 2]>> {
        self.row
            .results
            .iter()
            .map(|&pattern| self.build(pattern))
            .collect()
    }

    fn build(&self, pattern: Pattern) -> Option<Type> {
        let context = self.context;
        let length = |extent| match extent {
            Extent::Only(only) => Some(only),
            Extent::Variable { index, .. } => self.extents[index],
        };
        Some(match pattern {
            Pattern::Lanes(Lane::Only(scalar), extent) => scalar.lanes(length(extent)?).ty(context),
            Pattern::Lanes(_, extent) => self.scalar?.lanes(length(extent)?).ty(context),
            Pattern::Matrix(columns, rows) => Matrix {
                columns: length(columns)?,
                rows: length(rows)?,
                scalar: self.scalar?,
            }
            .ty(context),
            Pattern::TexelPointer => {
                Pointer::new(AddressSpace::Texel, self.texture?.scalar.ty(context)).ty(context)
            }
            Pattern::Part(Role::Sampler) => Sampler::Plain.ty(context),
            Pattern::Part(role) => role.shape(self.texture?)?.ty(context),
            _ => self.inner?,
        })
    }
}
