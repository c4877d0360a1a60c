//! From the indices of the source to those of core, through memory and through values alike.
//!
//! They differ where members are in another order, and where a matrix is stored in another form.

use super::Lifter;
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::layout::{MatrixLayout, element_and_stride};
use koine_core::Build;
use koine_core::builtins::Geometry;
use koine_core::ops::{Construct, Extract, Insert, LoadElement, Store, StoreElement};
use koine_core::types::{Matrix, Pointer, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Type, ValueId};
use koine_spirv::types as spirv;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) enum Index {
    Fixed(u32),
    Computed(Item),
}

pub(super) type Path = SmallVec<[Index; 4]>;

pub(super) struct Route {
    pub(super) path: Path,
    /// Whether the last index picks a lane of a vector.
    pub(super) ends_in_lane: bool,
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

fn fixed(path: &[Index]) -> Option<Vec<u32>> {
    path.iter()
        .map(|index| {
            if let Index::Fixed(index) = *index {
                Some(index)
            } else {
                None
            }
        })
        .collect()
}

impl Lifter<'_, '_> {
    pub(super) fn index(&self, item: Item) -> Index {
        let number = self
            .number(item)
            .filter(|number| number.scalar().is_integer());
        number
            .and_then(|number| number.as_int().try_into().ok())
            .map_or(Index::Computed(item), Index::Fixed)
    }

    /// Follows `indices` into the type `ty` of the source.
    pub(super) fn route(&mut self, ty: Type, indices: &[Index]) -> Lifted<Route> {
        let context = self.context;
        let mut route = Route {
            path: Path::new(),
            ends_in_lane: false,
            ty,
            form: Form::Plain,
            is_volatile: false,
        };
        for &index in indices {
            if let Some((_, lane)) = route.ty.as_vector(context) {
                route.path.push(index);
                route.path.extend(if let Form::Column(column) = route.form {
                    Some(column)
                } else {
                    None
                });
                route.ty = lane;
                route.form = Form::Plain;
                route.ends_in_lane = true;
            } else if spirv::Struct::of(context, route.ty).is_some() {
                let position = if let Index::Fixed(position) = index {
                    position as usize
                } else {
                    usize::MAX
                };
                let field = self
                    .bench
                    .types
                    .fields(route.ty)
                    .map(|fields| fields.get(position).copied());
                let field = self.expect(self.placed(field)?, "an index names no member")?;
                route.ty = field.ty;
                route.is_volatile |= field.is_volatile;
                match field.position {
                    Some(position) => {
                        route.path.push(Index::Fixed(position));
                        route.form = field.layout.map_or(Form::Plain, Form::Stored);
                    }
                    None => route.form = Form::Absent,
                }
            } else if let Some(matrix) = spirv::Matrix::of(context, route.ty) {
                let is_row_major =
                    matches!(route.form, Form::Stored(layout) if layout.is_row_major);
                if !is_row_major {
                    route.path.push(index);
                }
                route.ty = matrix.column;
                route.form = if is_row_major {
                    Form::Column(index)
                } else {
                    Form::Plain
                };
            } else {
                route.path.push(index);
                (route.ty, _) = self.expect(
                    element_and_stride(context, route.ty),
                    "it has too many indices",
                )?;
            }
        }
        Ok(route)
    }

    /// Where each lane of `column` is, in the rows that `route` leads to.
    fn column_lanes(&self, route: &Route, column: Index) -> Vec<Path> {
        let rows = route.ty.as_vector(self.context).map_or(0, |(rows, _)| rows);
        (0..rows)
            .map(|row| {
                route
                    .path
                    .iter()
                    .copied()
                    .chain([Index::Fixed(row), column])
                    .collect()
            })
            .collect()
    }

    /// Whether `route` leads to something that has no bytes in a buffer.
    fn leads_nowhere(&self, route: &Route) -> bool {
        matches!(route.form, Form::Absent) || self.surroundings.buffer_types.get(route.ty).is_empty
    }

    /// What `route` leads to from `base`, which is a pointer or a composite.
    pub(super) fn read(&mut self, base: ValueId, route: &Route) -> Lifted<ValueId> {
        if self.leads_nowhere(route) {
            let ty = self.lift_type(route.ty)?;
            return Ok(self.builder.zero(ty));
        }
        let is_volatile = route.is_volatile && self.points_to_shared_memory(base);
        let fetch = if is_volatile {
            Self::volatile_fetch
        } else {
            Self::fetch
        };
        match route.form {
            Form::Plain | Form::Absent => fetch(self, base, &route.path, route.ends_in_lane),
            Form::Stored(layout) => {
                let stored = fetch(self, base, &route.path, false)?;
                self.unstore(stored, route.ty, layout)
            }
            Form::Column(column) => {
                let mut lanes = Vec::new();
                for path in self.column_lanes(route, column) {
                    lanes.push(fetch(self, base, &path, true)?);
                }
                self.join(&lanes)
            }
        }
    }

    /// Stores `value` through the pointer `base`, or gives a copy of the composite `base` that has it.
    pub(super) fn write(
        &mut self,
        mut base: ValueId,
        route: &Route,
        value: ValueId,
    ) -> Lifted<ValueId> {
        if self.leads_nowhere(route) {
            return Ok(base);
        }
        let is_volatile = route.is_volatile && self.points_to_shared_memory(base);
        let put = if is_volatile {
            Self::volatile_put
        } else {
            Self::put
        };
        match route.form {
            Form::Plain | Form::Absent => put(self, base, &route.path, route.ends_in_lane, value),
            Form::Stored(layout) => {
                let stored = self.store_as(value, route.ty, layout)?;
                put(self, base, &route.path, false, stored)
            }
            Form::Column(column) => {
                for (path, row) in self.column_lanes(route, column).into_iter().zip(0..) {
                    let lane = self.fetch(value, &[Index::Fixed(row)], true)?;
                    base = put(self, base, &path, true, lane)?;
                }
                Ok(base)
            }
        }
    }

    pub(super) fn index_value(&mut self, index: Index) -> Lifted<ValueId> {
        match index {
            Index::Fixed(index) => Ok(self.builder.constant(index)),
            Index::Computed(item) => self.materialize(item),
        }
    }

    pub(super) fn access(&mut self, base: ValueId, path: &[Index]) -> Lifted<ValueId> {
        let indices = path
            .iter()
            .map(|&index| self.index_value(index))
            .collect::<Lifted<SmallVec<[_; 4]>>>()?;
        Ok(self.builder.access(base, &indices))
    }

    pub(super) fn fetch(
        &mut self,
        mut base: ValueId,
        mut path: &[Index],
        ends_in_lane: bool,
    ) -> Lifted<ValueId> {
        let context = self.context;
        if Pointer::of(context, self.type_of(base)).is_some() {
            let Some((&lane, path)) = path.split_last().filter(|_| ends_in_lane) else {
                return self
                    .access(base, path)
                    .and_then(|pointer| self.load(pointer));
            };
            let vector = self.access(base, path)?;
            let lane = self.index_value(lane)?;
            let ty = Pointer::of(context, self.type_of(vector))
                .and_then(|to| to.pointee.as_vector(context));
            let (_, ty) = self.expect(ty, "it has too many indices")?;
            return Ok(self.builder.emit(LoadElement::DEF, &[vector, lane], ty));
        }
        while let [Index::Fixed(index), rest @ ..] = path
            && self.builder.shape_of(base).is_none()
            && let Some(element) = self.constructed_from(base, *index)
        {
            base = element;
            path = rest;
        }
        if let ([Index::Fixed(lane)], Some(shape)) = (path, self.builder.shape_of(base))
            && *lane < shape.lanes
        {
            return self.lanes(base, *lane, 1);
        }
        let ty = fixed(path).and_then(|indices| {
            Some((
                Extract::result_type(context, self.type_of(base), &indices)?,
                indices,
            ))
        });
        match ty {
            Some((ty, indices)) if !indices.is_empty() => {
                Ok(Extract::build(&mut self.builder, base, ty, indices))
            }
            _ => self.access(base, path),
        }
    }

    /// Element `index` of a matrix, an array or a struct, if it has just been built from its elements.
    fn constructed_from(&self, composite: ValueId, index: u32) -> Option<ValueId> {
        Some(
            Construct::defining(self.builder.value(composite))?
                .elements()
                .get(index as usize)?
                .id(),
        )
    }

    fn put(
        &mut self,
        base: ValueId,
        path: &[Index],
        ends_in_lane: bool,
        value: ValueId,
    ) -> Lifted<ValueId> {
        if Pointer::of(self.context, self.type_of(base)).is_none() {
            let indices = self.expect(fixed(path), "an operand is no pointer")?;
            return match *indices {
                [] => Ok(value),
                [lane] if ends_in_lane => self.with_lane(base, lane, value),
                _ => Ok(Insert::build(&mut self.builder, base, value, indices)),
            };
        }
        if let Some((&lane, path)) = path.split_last().filter(|_| ends_in_lane) {
            let vector = self.access(base, path)?;
            let lane = self.index_value(lane)?;
            StoreElement::build(&mut self.builder, vector, lane, value);
        } else {
            let pointer = self.access(base, path)?;
            Store::build(&mut self.builder, pointer, value);
        }
        Ok(base)
    }

    /// The matrix, or the arrays of them, of the source's type `ty` that `stored` holds.
    fn unstore(&mut self, stored: ValueId, ty: Type, layout: MatrixLayout) -> Lifted<ValueId> {
        let context = self.context;
        let lifted = self.lift_type(ty)?;
        if let Some((element, _)) = element_and_stride(context, ty) {
            return self.map_array(stored, lifted, &|this, part| {
                with_stack(|| this.unstore(part, element, layout))
            });
        }
        let wanted = self.expect(
            Matrix::of(context, lifted),
            "a matrix stride is on no matrix",
        )?;
        let matrix = self.reshape(stored, layout.oriented(wanted).ty(context));
        Ok(if layout.is_row_major {
            self.apply(Geometry::Transpose, &[matrix])
        } else {
            matrix
        })
    }

    /// The opposite of [`unstore`](Self::unstore).
    pub(super) fn store_as(
        &mut self,
        value: ValueId,
        ty: Type,
        layout: MatrixLayout,
    ) -> Lifted<ValueId> {
        let stored = self.bench.types.stored(ty, layout);
        let stored = self.placed(stored)?;
        if let Some((element, _)) = element_and_stride(self.context, ty) {
            return self.map_array(value, stored, &|this, part| {
                with_stack(|| this.store_as(part, element, layout))
            });
        }
        let matrix = if layout.is_row_major {
            self.apply(Geometry::Transpose, &[value])
        } else {
            value
        };
        Ok(self.reshape(matrix, stored))
    }

    /// The vectors of a matrix as an array, or the other way round.
    fn reshape(&mut self, value: ValueId, ty: Type) -> ValueId {
        if ty == self.type_of(value) {
            return value;
        }
        let count = element_count(self.context, ty).unwrap_or(0);
        let vectors: Vec<_> = (0..count)
            .map(|index| self.builder.element(value, index))
            .collect();
        self.builder.construct(ty, &vectors)
    }
}
