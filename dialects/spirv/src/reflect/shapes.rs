//! Spells out a type with its members, sizes and strides.
//!
//! A pointer is not followed, so a recursive type ends. A struct is spelled out at each use, which
//! can take exponential space, so all that is described is counted against one limit.

use super::constants::extent;
use super::lookup::{Lookup, Target, is_array};
use super::schema::{ArrayLevel, Extent, Member, Shape};
use crate::binary::{Fault, Inst};
use crate::grammar::{BuiltIn, Decoration, FPEncoding, StorageClass, op};

/// How deep structs may nest, as in the specification.
const MOST_DEPTH: usize = 255;
/// About how long the JSON may be.
const MOST_BYTES: usize = 256 << 20;
/// About how much JSON one member or array takes, and how much more for each struct around it.
const PART_BYTES: usize = 192;
const INDENT_BYTES: usize = 32;

pub(super) struct Shapes<'w> {
    pub(super) lookup: &'w Lookup<'w>,
    bytes_left: usize,
}

impl<'w> Shapes<'w> {
    pub(super) fn new(lookup: &'w Lookup<'w>) -> Self {
        Self {
            lookup,
            bytes_left: MOST_BYTES,
        }
    }

    /// Counts one part of the JSON, with `text` in it. An error is at `user`.
    pub(super) fn count(&mut self, user: Inst<'_>, text: &str, depth: usize) -> Result<(), Fault> {
        let bytes = PART_BYTES + depth * INDENT_BYTES + text.len();
        if bytes > self.bytes_left {
            let message = format!(
                "with this spelled out, the reflection passes its limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(Fault::new(user.offset, message));
        }
        self.bytes_left -= bytes;
        Ok(())
    }

    /// Describes `user`, a variable or a parameter, as something of the type `ty`.
    pub(super) fn describe(&mut self, user: Inst<'w>, ty: Inst<'w>) -> Result<Member, Fault> {
        self.member(user, user.into(), ty, 0)
    }

    fn member(
        &mut self,
        user: Inst<'w>,
        target: Target,
        ty: Inst<'w>,
        depth: usize,
    ) -> Result<Member, Fault> {
        let lookup = self.lookup;
        let name = lookup.name(target).unwrap_or_default();
        self.count(user, &name, depth)?;
        let built_in = lookup.number(target, Decoration::BuiltIn);
        let mut member = Member {
            name,
            built_in: built_in.and_then(|value| BuiltIn::DEF.name_of(value)),
            storage_class: None,
            location: lookup.number(target, Decoration::Location).map(u64::from),
            component: lookup.number(target, Decoration::Component),
            blend_source: lookup.number(target, Decoration::Index),
            offset: lookup.number(target, Decoration::Offset),
            shape: self.shape(user, target, ty, depth)?,
        };
        if member.offset.is_none() && depth > 0 {
            member.shape.size = None;
        }
        Ok(member)
    }

    /// The layout of a matrix is in the decorations of `target`, which has the type.
    fn shape(
        &mut self,
        user: Inst<'w>,
        target: Target,
        ty: Inst<'w>,
        depth: usize,
    ) -> Result<Shape, Fault> {
        let lookup = self.lookup;
        let element = lookup.without_arrays(ty);
        let mut shape = Shape {
            ty: type_text(lookup, element),
            ..Shape::default()
        };
        match element.opcode {
            op::TypeStruct => self.add_members(user, element, depth, &mut shape)?,
            op::TypeMatrix => add_matrix_layout(lookup, target, element, &mut shape),
            op::TypePointer | op::TypeUntypedPointerKHR => {
                if StorageClass(element.word(0)) == StorageClass::PhysicalStorageBuffer {
                    shape.size = Some(8);
                }
                shape.type_name = lookup.name(lookup.operand(element, 1));
                shape.locations = Some(1);
            }
            _ => {
                shape.size = numeric_size(lookup, element);
                shape.locations = shape.size.map(locations_of_vector);
            }
        }
        if let Some(name) = &shape.type_name {
            self.count(user, name, 0)?;
        }
        self.add_arrays(user, ty, depth, &mut shape)?;
        Ok(shape)
    }

    fn add_members(
        &mut self,
        user: Inst<'w>,
        ty: Inst<'w>,
        depth: usize,
        shape: &mut Shape,
    ) -> Result<(), Fault> {
        if depth >= MOST_DEPTH {
            let message = format!("this has structs nested more than {MOST_DEPTH} deep");
            return Err(Fault::new(user.offset, message));
        }
        shape.type_name = self.lookup.name(ty);
        shape.size = Some(0);
        shape.locations = Some(0);
        for (position, &id) in ty.operands.iter().enumerate() {
            let target = Target::member(ty.id, position);
            let member = self.member(user, target, self.lookup.definition(id), depth + 1)?;
            let end = sum(member.offset.map(u64::from), member.shape.size);
            shape.size = match (shape.size, end) {
                (Some(size), Some(end)) => Some(size.max(end)),
                _ => None,
            };
            shape.locations = sum(shape.locations, member.shape.locations);
            shape.members.push(member);
        }
        Ok(())
    }

    /// Turns `shape`, which is that of the element of `ty`, into that of `ty`.
    fn add_arrays(
        &mut self,
        user: Inst<'w>,
        mut ty: Inst<'w>,
        depth: usize,
        shape: &mut Shape,
    ) -> Result<(), Fault> {
        let lookup = self.lookup;
        while is_array(ty) {
            let count = array_length(lookup, ty);
            let stride = lookup.number(ty, Decoration::ArrayStride);
            match &count {
                Extent::Specialized { spec_constant, .. } => self.count(user, spec_constant, depth),
                _ => self.count(user, "", depth),
            }?;
            if shape.array.is_empty() {
                shape.size = match ty.opcode {
                    op::TypeRuntimeArray => Some(0),
                    _ => product(count.default_value(), stride.map(u64::from)),
                };
            }
            shape.locations = product(shape.locations, count.default_value());
            shape.array.push(ArrayLevel { count, stride });
            ty = lookup.operand(ty, 0);
        }
        Ok(())
    }
}

fn add_matrix_layout(lookup: &Lookup<'_>, target: Target, matrix: Inst<'_>, shape: &mut Shape) {
    let column = lookup.operand(matrix, 0);
    let columns = u64::from(matrix.word(1));
    let rows = u64::from(column.word(1));
    shape.matrix_stride = lookup.number(target, Decoration::MatrixStride);
    shape.row_major = lookup.has(target, Decoration::RowMajor);
    let vectors = if shape.row_major { rows } else { columns };
    shape.size = product(Some(vectors), shape.matrix_stride.map(u64::from));
    let per_column = numeric_size(lookup, column).map(locations_of_vector);
    shape.locations = product(Some(columns), per_column);
}

pub(super) fn array_length(lookup: &Lookup<'_>, array: Inst<'_>) -> Extent {
    extent(lookup, lookup.operand(array, 1))
}

/// The bytes of a number or a vector.
fn numeric_size(lookup: &Lookup<'_>, ty: Inst<'_>) -> Option<u64> {
    match ty.opcode {
        op::TypeInt | op::TypeFloat => Some(u64::from(ty.word(0).div_ceil(8))),
        op::TypeVector => product(
            numeric_size(lookup, lookup.operand(ty, 0)),
            Some(ty.word(1).into()),
        ),
        _ => None,
    }
}

fn locations_of_vector(bytes: u64) -> u64 {
    bytes.div_ceil(16)
}

pub(super) fn sum(first: Option<u64>, second: Option<u64>) -> Option<u64> {
    first?.checked_add(second?)
}

pub(super) fn product(first: Option<u64>, second: Option<u64>) -> Option<u64> {
    first?.checked_mul(second?)
}

/// Numbers, vectors and matrices are spelled as in the core dialect, and so as in Metal's reflection.
pub(super) fn type_text(lookup: &Lookup<'_>, ty: Inst<'_>) -> String {
    match (ty.opcode, ty.operands) {
        (op::TypeBool, _) => "i1".into(),
        (op::TypeInt, [width, 0]) => format!("ui{width}"),
        (op::TypeInt, [width, _]) => format!("si{width}"),
        (op::TypeFloat, [width]) => format!("f{width}"),
        (op::TypeFloat, &[_, encoding]) => match FPEncoding(encoding) {
            FPEncoding::BFloat16KHR => "bf16".into(),
            FPEncoding::Float8E4M3EXT => "f8E4M3FN".into(),
            _ => "f8E5M2".into(),
        },
        (op::TypeVector, [_, lanes]) => {
            let component = type_text(lookup, lookup.operand(ty, 0));
            format!("vector<{lanes}x{component}>")
        }
        (op::TypeMatrix, [_, columns]) => {
            let column = lookup.operand(ty, 0);
            let component = type_text(lookup, lookup.operand(column, 0));
            format!("!core.matrix<{columns}x{}x{component}>", column.word(1))
        }
        (op::TypeStruct, _) => "struct".into(),
        (op::TypePointer | op::TypeUntypedPointerKHR, _) => "pointer".into(),
        (opcode, _) => opcode.to_string(),
    }
}
