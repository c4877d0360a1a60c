//! Vectors, tensors and memrefs, seen alike.

use koine_ir::{Attr, Context, Dimension, Type, TypeKind, Value};

/// A size, stride or offset. `None` is `?`, which is known only at run time.
pub type Size = Option<i64>;

/// The kind of a shaped type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// `vector<...>`
    Vector,
    /// `tensor<...>`
    Tensor,
    /// `memref<...>`
    MemRef,
}

/// A vector, tensor or memref type, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shaped<'c> {
    /// The whole type.
    pub ty: Type,
    /// Its kind.
    pub container: Container,
    /// Its dimensions, of which an unranked type has none.
    pub shape: &'c [Dimension],
    /// Whether it says how many dimensions it has.
    pub is_ranked: bool,
    /// The type of each element.
    pub element: Type,
    /// A tensor's encoding, or a memref's layout.
    pub layout: Option<Attr>,
    /// Where a memref is.
    pub memory_space: Option<Attr>,
}

impl<'c> Shaped<'c> {
    /// The parts of `ty`, if it is shaped.
    #[inline]
    pub fn of(context: &'c Context, ty: Type) -> Option<Self> {
        let new = |container, shape: Option<&'c [Dimension]>, element: &Type| Self {
            ty,
            container,
            shape: shape.unwrap_or_default(),
            is_ranked: shape.is_some(),
            element: *element,
            layout: None,
            memory_space: None,
        };
        match ty.kind(context) {
            TypeKind::Vector { shape, element } => {
                Some(new(Container::Vector, Some(shape), element))
            }
            TypeKind::Tensor {
                shape,
                element,
                encoding,
            } => Some(Self {
                layout: *encoding,
                ..new(Container::Tensor, shape.as_deref(), element)
            }),
            TypeKind::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => Some(Self {
                layout: *layout,
                memory_space: *memory_space,
                ..new(Container::MemRef, shape.as_deref(), element)
            }),
            _ => None,
        }
    }

    /// The type of a value whose constraint says that it is shaped. Any other counts as a vector of rank 0.
    pub fn of_value(value: Value<'c>) -> Self {
        let ty = value.ty();
        Self::of(value.context(), ty).unwrap_or(Self {
            ty,
            container: Container::Vector,
            shape: &[],
            is_ranked: true,
            element: ty,
            layout: None,
            memory_space: None,
        })
    }

    /// How many dimensions it has. That is 0 for an unranked type.
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The size of one dimension. That of a scalable one is its least.
    pub fn size(&self, dimension: usize) -> Size {
        self.shape.get(dimension)?.count().map(u64::cast_signed)
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> Vec<Size> {
        (0..self.rank())
            .map(|dimension| self.size(dimension))
            .collect()
    }

    /// How many dimensions are `?`.
    pub fn dynamic_count(&self) -> usize {
        self.shape
            .iter()
            .filter(|&&size| size == Dimension::Dynamic)
            .count()
    }

    /// Whether it is ranked and has no `?`.
    pub fn is_static(&self) -> bool {
        self.is_ranked && self.dynamic_count() == 0
    }

    /// Whether a dimension is a multiple that the hardware fixes.
    pub fn is_scalable(&self) -> bool {
        self.shape
            .iter()
            .any(|size| matches!(size, Dimension::Scalable(_)))
    }

    /// How many elements it has, if it is static and that number fits.
    pub fn element_count(&self) -> Size {
        if !self.is_ranked {
            return None;
        }
        let mut count: i64 = 1;
        for dimension in 0..self.rank() {
            count = count.checked_mul(self.size(dimension)?)?;
        }
        Some(count)
    }

    /// The type with these parts, which may have been changed.
    pub fn build(&self, context: &Context) -> Type {
        let shape = if self.is_ranked {
            Some(self.shape.into())
        } else {
            None
        };
        let element = self.element;
        let kind = match self.container {
            Container::Vector => TypeKind::Vector {
                shape: self.shape.into(),
                element,
            },
            Container::Tensor => TypeKind::Tensor {
                shape,
                element,
                encoding: self.layout,
            },
            Container::MemRef => TypeKind::MemRef {
                shape,
                element,
                layout: self.layout,
                memory_space: self.memory_space,
            },
        };
        Type::new(context, kind)
    }

    /// The same type with other elements.
    pub fn with_element(&self, context: &Context, element: Type) -> Type {
        Self { element, ..*self }.build(context)
    }

    /// The same type with another shape.
    pub fn with_shape(&self, context: &Context, shape: &[Dimension]) -> Type {
        Shaped {
            shape,
            is_ranked: true,
            ..*self
        }
        .build(context)
    }

    /// Whether the two could have the same shape at run time.
    pub fn is_compatible_with(&self, other: &Shaped<'_>) -> bool {
        if !self.is_ranked || !other.is_ranked {
            return true;
        }
        self.rank() == other.rank()
            && (0..self.rank()).all(|at| are_compatible(self.size(at), other.size(at)))
    }
}

/// Whether two sizes could be equal at run time.
pub fn are_compatible(left: Size, right: Size) -> bool {
    left.is_none() || right.is_none() || left == right
}

/// The dimension of this size. A negative one is `?`.
pub fn dimension(size: Size) -> Dimension {
    match size.map(u64::try_from) {
        Some(Ok(size)) => Dimension::Fixed(size),
        _ => Dimension::Dynamic,
    }
}

/// The type of the elements of a shaped type. Any other is its own.
pub fn element_type(context: &Context, ty: Type) -> Type {
    Shaped::of(context, ty).map_or(ty, |shaped| shaped.element)
}

/// `vector<shape x element>`
pub fn vector_type(context: &Context, shape: &[Dimension], element: Type) -> Type {
    Type::new(
        context,
        TypeKind::Vector {
            shape: shape.into(),
            element,
        },
    )
}

/// `tensor<sizes x element>`
pub fn tensor_type(context: &Context, sizes: &[Size], element: Type) -> Type {
    let shape = Some(sizes.iter().copied().map(dimension).collect());
    Type::new(
        context,
        TypeKind::Tensor {
            shape,
            element,
            encoding: None,
        },
    )
}

/// `memref<sizes x element>`
pub fn memref_type(context: &Context, sizes: &[Size], element: Type) -> Type {
    let shape = Some(sizes.iter().copied().map(dimension).collect());
    Type::new(
        context,
        TypeKind::MemRef {
            shape,
            element,
            layout: None,
            memory_space: None,
        },
    )
}
