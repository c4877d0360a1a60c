//! From the indices of the source to those of core, through memory and through values alike.
//!
//! They differ where members are in another order, and where a matrix is stored in another form.

use super::matrices;
use super::paths::{self, End, Index, Path};
use crate::lift::function::emit::{Emitter, lanes, volatile};
use crate::lift::layout::{MatrixLayout, element_type};
use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_ir::{Diagnostic, Type, ValueId};
use koine_spirv::types as spirv;

/// The way to a part of something.
pub(crate) struct Route {
    pub(super) path: Path,
    pub(super) end: End,
    /// The type in the source of what it leads to.
    pub(super) ty: Type,
    pub(super) form: Form,
    /// Whether an access to it, in memory that invocations share, is volatile.
    pub(super) is_volatile: bool,
}

/// What is at the end of a [`Route`].
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The value itself.
    Plain,
    /// A matrix, or arrays of them, as they are stored.
    Stored(MatrixLayout),
    /// The rows of a matrix, of which each has one lane of this column.
    Column(Index),
    /// Nothing: it has no bytes, and its struct leaves it out.
    Absent,
}

impl Route {
    /// Follows `indices` into the type `ty` of the source.
    pub(crate) fn follow(
        out: &mut Emitter,
        ty: Type,
        indices: &[Index],
    ) -> Result<Self, Diagnostic> {
        let context = out.context;
        let mut route = Self {
            path: Path::new(),
            end: End::Whole,
            ty,
            form: Form::Plain,
            is_volatile: false,
        };
        for &index in indices {
            if let Some((_, lane)) = route.ty.as_vector(context) {
                route.step_to_lane(index, lane);
            } else if spirv::Struct::of(context, route.ty).is_some() {
                route.step_to_member(out, index)?;
            } else if let Some(matrix) = spirv::Matrix::of(context, route.ty) {
                route.step_to_column(index, matrix.column);
            } else {
                route.path.push(index);
                route.ty =
                    out.expect(element_type(context, route.ty), "it has too many indices")?;
            }
        }
        Ok(route)
    }

    fn step_to_lane(&mut self, index: Index, lane: Type) {
        self.path.push(index);
        if let Form::Column(column) = self.form {
            self.path.push(column);
        }
        self.ty = lane;
        self.form = Form::Plain;
        self.end = End::Lane;
    }

    fn step_to_member(&mut self, out: &mut Emitter, index: Index) -> Result<(), Diagnostic> {
        let fields = out
            .types
            .fields(self.ty)
            .map_err(|why| out.source.error(why))?;
        let field = match index {
            Index::Fixed(index) => fields.get(index as usize).copied(),
            Index::Computed(_) => None,
        };
        let field = out.expect(field, "an index names no member")?;
        self.ty = field.ty;
        self.is_volatile |= field.is_volatile;
        match field.position {
            Some(position) => {
                self.path.push(Index::Fixed(position));
                self.form = field.layout.map_or(Form::Plain, Form::Stored);
            }
            None => self.form = Form::Absent,
        }
        Ok(())
    }

    fn step_to_column(&mut self, index: Index, column: Type) {
        self.ty = column;
        if matches!(self.form, Form::Stored(layout) if layout.is_row_major) {
            self.form = Form::Column(index);
        } else {
            self.path.push(index);
            self.form = Form::Plain;
        }
    }

    /// What this leads to from `base`, which is a pointer or a composite.
    pub(crate) fn read(&self, out: &mut Emitter, base: ValueId) -> Result<ValueId, Diagnostic> {
        if self.leads_nowhere(out) {
            let ty = out.lift_type(self.ty)?;
            return Ok(out.builder.zero(ty));
        }
        match self.form {
            Form::Plain | Form::Absent => self.read_at(out, base, &self.path, self.end),
            Form::Stored(layout) => {
                let stored = self.read_at(out, base, &self.path, End::Whole)?;
                matrices::from_stored(out, stored, self.ty, layout)
            }
            Form::Column(column) => {
                let mut parts = Vec::new();
                for row in 0..self.rows(out) {
                    parts.push(self.read_at(
                        out,
                        base,
                        &self.path_to_cell(row, column),
                        End::Lane,
                    )?);
                }
                lanes::join(out, &parts)
            }
        }
    }

    /// Stores `value` through the pointer `base`, or gives a copy of the composite `base` that has it.
    pub(crate) fn write(
        &self,
        out: &mut Emitter,
        mut base: ValueId,
        value: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        if self.leads_nowhere(out) {
            return Ok(base);
        }
        match self.form {
            Form::Plain | Form::Absent => self.write_at(out, base, &self.path, self.end, value),
            Form::Stored(layout) => {
                let stored = matrices::to_stored(out, value, self.ty, layout)?;
                self.write_at(out, base, &self.path, End::Whole, stored)
            }
            Form::Column(column) => {
                for row in 0..self.rows(out) {
                    let lane = paths::read(out, value, &[Index::Fixed(row)], End::Lane)?;
                    base =
                        self.write_at(out, base, &self.path_to_cell(row, column), End::Lane, lane)?;
                }
                Ok(base)
            }
        }
    }

    fn read_at(
        &self,
        out: &mut Emitter,
        base: ValueId,
        path: &[Index],
        end: End,
    ) -> Result<ValueId, Diagnostic> {
        if !self.is_volatile_from(out, base) {
            return paths::read(out, base, path, end);
        }
        let pointer = pointer_at(out, base, path, end)?;
        volatile::load(out, pointer)
    }

    fn write_at(
        &self,
        out: &mut Emitter,
        base: ValueId,
        path: &[Index],
        end: End,
        value: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        if !self.is_volatile_from(out, base) {
            return paths::write(out, base, path, end, value);
        }
        let pointer = pointer_at(out, base, path, end)?;
        volatile::store(out, pointer, value)?;
        Ok(base)
    }

    /// Only in shared memory can a shader tell a volatile access from a plain one.
    fn is_volatile_from(&self, out: &Emitter, base: ValueId) -> bool {
        self.is_volatile
            && out
                .pointer_type(base)
                .is_some_and(|pointer| pointer.space.is_shared_for_writing())
    }

    /// Whether it leads to something that has no bytes in a buffer.
    fn leads_nowhere(&self, out: &Emitter) -> bool {
        matches!(self.form, Form::Absent) || out.surroundings.buffer_types.get(self.ty).is_empty
    }

    /// How many lanes the column has that this leads to.
    fn rows(&self, out: &Emitter) -> u32 {
        self.ty.as_vector(out.context).map_or(0, |(rows, _)| rows)
    }

    fn path_to_cell(&self, row: u32, column: Index) -> Path {
        let mut path = self.path.clone();
        path.extend([Index::Fixed(row), column]);
        path
    }
}

/// A pointer to what `path` leads to, even if that is a lane.
pub(super) fn pointer_at(
    out: &mut Emitter,
    base: ValueId,
    path: &[Index],
    end: End,
) -> Result<ValueId, Diagnostic> {
    if end == End::Lane {
        out.surroundings
            .allow(Capabilities::VECTOR_ELEMENT_POINTERS);
    }
    paths::access(out, base, path)
}
