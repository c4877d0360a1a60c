//! The rules for builtin types and attributes, which every reader applies to what it builds.

use super::affine::AffineExpr;
use super::{Attr, AttrKind, Dimension, Type, TypeKind};
use crate::Context;
use crate::limits::INTEGER_WIDTH;

impl TypeKind {
    /// Checks the rules of a builtin type. The types inside it are taken as checked.
    pub fn check(&self, context: &Context) -> Result<(), String> {
        match self {
            Self::Integer { width, .. } if *width > INTEGER_WIDTH => {
                Err(format!("an integer type has at most {INTEGER_WIDTH} bits"))
            }
            Self::Complex(element) => self.check_element(context, "complex", *element),
            Self::Vector { shape, element } => {
                let is_positive = |size: &Dimension| {
                    matches!(size, Dimension::Fixed(1..) | Dimension::Scalable(1..))
                };
                if !shape.iter().all(is_positive) {
                    return Err("each dimension of a vector must be a number above 0".into());
                }
                check_sizes(shape)?;
                self.check_element(context, "vector", *element)
            }
            Self::Tensor {
                shape: None,
                encoding: Some(_),
                ..
            } => Err("a tensor with no rank cannot have an encoding".into()),
            Self::Tensor { shape, element, .. } => {
                check_unscaled(shape.as_deref())?;
                self.check_element(context, "tensor", *element)
            }
            Self::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => {
                check_unscaled(shape.as_deref())?;
                check_layout(context, shape.as_deref(), *layout, *memory_space)?;
                self.check_element(context, "memref", *element)
            }
            _ => Ok(()),
        }
    }

    fn check_element(&self, context: &Context, holder: &str, element: Type) -> Result<(), String> {
        let fits = match element.kind(context) {
            Self::Integer { .. } | Self::Float(_) => true,
            Self::Index | Self::Opaque { .. } => !matches!(self, Self::Complex(_)),
            Self::MemRef { .. } => matches!(self, Self::MemRef { .. }),
            Self::None | Self::Function { .. } | Self::Tensor { .. } | Self::Tuple(_) => false,
            _ => matches!(self, Self::Tensor { .. } | Self::MemRef { .. }),
        };
        if !fits {
            return Err(format!(
                "a `{holder}` cannot hold `{}`",
                element.display(context)
            ));
        }
        Ok(())
    }

    /// The one form of the type: a memref drops an identity layout and the memory space 0.
    pub fn normalized(mut self, context: &Context) -> Self {
        if let Self::MemRef {
            layout,
            memory_space,
            ..
        } = &mut self
        {
            layout.take_if(|layout| is_identity(layout.kind(context)));
            let is_default = |space: &mut Attr| space.as_int(context) == Some(0);
            memory_space.take_if(is_default);
            // Text cannot tell an unregistered layout from a memory space, unless both are there.
            if memory_space.is_none() {
                *memory_space = layout.take_if(|layout| layout.layout_rank(context).is_none());
                memory_space.take_if(is_default);
            }
        }
        self
    }
}

fn is_identity(layout: &AttrKind) -> bool {
    let AttrKind::AffineMap(map) = layout else {
        return false;
    };
    let dimensions = (0..map.dimensions).map(AffineExpr::Dimension);
    map.symbols == 0
        && map
            .results
            .iter()
            .map(AffineExpr::simplified)
            .eq(dimensions)
}

fn check_sizes(shape: &[Dimension]) -> Result<(), String> {
    for size in shape {
        if size
            .count()
            .is_some_and(|size| i64::try_from(size).is_err())
        {
            return Err(format!("a dimension is at most {}", i64::MAX));
        }
    }
    Ok(())
}

fn check_unscaled(shape: Option<&[Dimension]>) -> Result<(), String> {
    let shape = shape.unwrap_or(&[]);
    if shape
        .iter()
        .any(|size| matches!(size, Dimension::Scalable(_)))
    {
        return Err("only a vector can be scalable".into());
    }
    check_sizes(shape)
}

fn check_layout(
    context: &Context,
    shape: Option<&[Dimension]>,
    layout: Option<Attr>,
    space: Option<Attr>,
) -> Result<(), String> {
    if space.is_some_and(|space| space.layout_rank(context).is_some()) {
        return Err("a memref has one layout, before its memory space".into());
    }
    let Some(layout) = layout else { return Ok(()) };
    let rank = layout.layout_rank(context);
    match shape {
        Some(shape) if rank.is_none_or(|rank| rank == shape.len()) => Ok(()),
        _ => Err("this layout does not have the rank of its memref".into()),
    }
}

impl Dimension {
    /// The number that is written, which `?` lacks.
    pub fn count(self) -> Option<u64> {
        match self {
            Self::Fixed(size) | Self::Scalable(size) => Some(size),
            Self::Dynamic => None,
        }
    }
}

impl Type {
    /// The sizes and the element type, if the type is [shaped](Self::as_shaped) and has no `?`.
    pub fn as_fixed_shape(self, context: &Context) -> Option<(Vec<u64>, Type)> {
        let (shape, element) = self.as_shaped(context)?;
        let sizes: Option<Vec<u64>> = shape.into_iter().map(Dimension::count).collect();
        Some((sizes?, element))
    }
}

impl Attr {
    /// The rank of the memrefs that this can lay out, if it is an affine map or a strided layout.
    pub fn layout_rank(self, context: &Context) -> Option<usize> {
        match self.kind(context) {
            AttrKind::AffineMap(map) => Some(map.dimensions as usize),
            AttrKind::Strided { strides, .. } => Some(strides.len()),
            _ => None,
        }
    }
}

impl AttrKind {
    /// Checks the rules of a builtin attribute. What is inside it is taken as checked.
    pub fn check(&self, context: &Context) -> Result<(), String> {
        match self {
            Self::Integer { ty, .. } if ty.as_integer(context).is_none() && *ty != Type::INDEX => {
                Err(format!(
                    "an integer cannot have the type `{}`",
                    ty.display(context)
                ))
            }
            Self::Float { ty, .. } if ty.as_float(context).is_none() => Err(format!(
                "a float cannot have the type `{}`",
                ty.display(context)
            )),
            Self::Dictionary(entries) => {
                for entry in entries {
                    if entry.name.as_bytes(context).is_empty() {
                        return Err("the name of an attribute cannot be empty".into());
                    }
                }
                Ok(())
            }
            Self::DenseArray(elements) => match elements.element_type().bit_width(context) {
                Some(width) if width == 1 || width.is_multiple_of(8) => Ok(()),
                _ => Err("an `array` holds `i1`, or numbers that take whole bytes".into()),
            },
            Self::Dense { ty, elements } => {
                check_elements(context, *ty, elements.count(context), |element| {
                    element == elements.element_type()
                })
            }
            Self::DenseStrings { ty, strings } => {
                check_elements(context, *ty, strings.len(), |element| {
                    element.bit_width(context).is_none()
                        && !matches!(element.kind(context), TypeKind::Complex(_))
                })
            }
            Self::Sparse {
                ty,
                indices,
                values,
            } => check_sparse(context, *ty, *indices, *values),
            _ => Ok(()),
        }
    }
}

fn fixed_shape(context: &Context, ty: Type) -> Result<(Vec<u64>, Type), String> {
    ty.as_fixed_shape(context).ok_or_else(|| {
        format!(
            "elements need a type with a fixed shape, not `{}`",
            ty.display(context)
        )
    })
}

fn check_elements(
    context: &Context,
    ty: Type,
    stored: usize,
    fits: impl FnOnce(Type) -> bool,
) -> Result<(), String> {
    let (shape, element) = fixed_shape(context, ty)?;
    let count = shape.into_iter().fold(1, u64::saturating_mul);
    if !fits(element) {
        return Err(format!(
            "these elements are not values of `{}`",
            element.display(context)
        ));
    }
    if stored != 1 && stored as u64 != count {
        return Err(format!(
            "`{}` has {count} elements, not {stored}",
            ty.display(context)
        ));
    }
    Ok(())
}

fn check_sparse(context: &Context, ty: Type, indices: Attr, values: Attr) -> Result<(), String> {
    const MALFORMED: &str = "`sparse` needs dense indices and values";
    let (shape, element) = fixed_shape(context, ty)?;
    let AttrKind::Dense {
        ty: index_type,
        elements: coordinates,
    } = indices.kind(context)
    else {
        return Err(MALFORMED.into());
    };
    let value_type = match values.kind(context) {
        AttrKind::Dense { ty, .. } | AttrKind::DenseStrings { ty, .. } => *ty,
        _ => return Err(MALFORMED.into()),
    };
    let (index_shape, index) = fixed_shape(context, *index_type)?;
    let (value_shape, value) = fixed_shape(context, value_type)?;
    if value_shape.len() != 1 || index != Type::I64 || value != element {
        return Err(MALFORMED.into());
    }
    let count = value_shape[0];
    let rank = shape.len() as u64;
    let is_flat = rank == 1 && index_shape == [count];
    if index_shape != [count, rank] && !is_flat {
        return Err(format!("each index needs {rank} coordinates"));
    }
    // A single stored number stands for every coordinate, so it must fit each dimension.
    let mut checked = coordinates.numbers().len();
    if count != 0 {
        checked = checked.max(shape.len());
    }
    let sizes = shape.iter().cycle().take(checked);
    for (coordinate, &size) in coordinates.numbers().cycle().zip(sizes) {
        if coordinate.low_word() >= size {
            return Err("an index is outside the shape".into());
        }
    }
    Ok(())
}
