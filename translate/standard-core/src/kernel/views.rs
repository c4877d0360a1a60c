//! Works out what the result of each op that makes a memref stands for.

use super::Globals;
use super::view::{Extent, View, Views, array_for};
use crate::convert::constant_value;
use crate::{VERIFIED, refusal};
use koine_core::ops::Var;
use koine_core::types::{AddressSpace, Array, Length, Pointer};
use koine_core::{ConstantValue, NewGlobal};
use koine_ir::analysis::SymbolTable;
use koine_ir::declare::Property;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Builder, Diagnostic, Op, OpId, Value, ValueId};
use koine_spirv::grammar::StorageClass;
use koine_standard::arith::{self, IntPredicate};
use koine_standard::common::mixed::Mixed;
use koine_standard::common::{Layout, Shaped, Slice};
use koine_standard::{gpu, memref};

/// The most elements that a constant table may have.
const LONGEST_TABLE: u32 = 1 << 16;

/// Adds the result of `op` to `views`, if it is a memref that a kernel can have.
pub(super) fn track(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    symbols: &SymbolTable<'_>,
    globals: &mut Globals,
    views: &mut Views,
) -> Result<(), Diagnostic> {
    let op = rewriter.op(id);
    let view = if op.is(memref::Alloca::DEF) || op.is(memref::Alloc::DEF) {
        let memory = Memory::of(op, op.result(0), space_of(op.result(0)))?;
        memory.declare(rewriter, globals)
    } else if let Some(get) = memref::GetGlobal::of(op) {
        let source = symbols
            .get(get.global())
            .and_then(memref::Global::of)
            .expect(VERIFIED);
        let memory = Memory::of(op, get.result(), space_of(get.result()))?;
        let root = globals
            .of_source(*source, |globals| memory.global_for(source, globals))?
            .address(rewriter);
        memory.view(root)
    } else if let Some(change) = Change::of(op) {
        let source = views.get(op, op.operand(0))?;
        change.apply(rewriter, source)
    } else {
        return Ok(());
    };
    views.add(rewriter, id, view);
    Ok(())
}

/// A block shares what any of MLIR's spellings puts in workgroup memory. Other memory is a thread's own.
fn space_of(memref: Value<'_>) -> AddressSpace {
    const WORKGROUP_NUMBER: i128 = 3;
    let context = memref.context();
    let is_shared = Shaped::of_value(memref).memory_space.is_some_and(|space| {
        gpu::AddressSpace::read(context, Some(space)) == Some(gpu::AddressSpace::Workgroup)
            || StorageClass::read(context, Some(space)) == Some(StorageClass::Workgroup)
            || space.as_int(context) == Some(WORKGROUP_NUMBER)
    });
    if is_shared {
        AddressSpace::Workgroup
    } else {
        AddressSpace::Function
    }
}

/// Declares the memory of `memref`, which `op` has.
pub(super) fn own_memory(
    builder: &mut Builder<'_>,
    op: Op<'_>,
    memref: Value<'_>,
    space: AddressSpace,
    globals: &mut Globals,
) -> Result<View, Diagnostic> {
    Ok(Memory::of(op, memref, space)?.declare(builder, globals))
}

/// Memory that the host does not give.
struct Memory {
    name: String,
    space: AddressSpace,
    array: Array,
    /// How it is seen, but for its root.
    element: koine_ir::Type,
    sizes: Vec<i64>,
    strides: Vec<i64>,
    offset: i64,
}

impl Memory {
    fn of(op: Op<'_>, memref: Value<'_>, space: AddressSpace) -> Result<Self, Diagnostic> {
        let context = op.context();
        let ty = Shaped::of_value(memref);
        let array = array_for(op, &ty)?;
        let Some(layout) = Layout::of(context, &ty).filter(|_| array.length != Length::Runtime)
        else {
            return Err(refusal(
                op,
                "a kernel's own memory must have sizes that are numbers",
            ));
        };
        Ok(Self {
            name: memref
                .name()
                .map_or("shared", |name| name.as_str(context))
                .to_owned(),
            space,
            array,
            element: ty.element,
            sizes: ty.sizes().into_iter().flatten().collect(),
            strides: layout.strides.into_iter().flatten().collect(),
            offset: layout.offset.unwrap_or(0),
        })
    }

    fn view(&self, root: ValueId) -> View {
        let known = |numbers: &[i64]| numbers.iter().copied().map(Extent::Known).collect();
        View {
            root,
            element: self.element,
            offset: Extent::Known(self.offset),
            sizes: known(&self.sizes),
            strides: known(&self.strides),
        }
    }

    fn declare(&self, builder: &mut Builder<'_>, globals: &mut Globals) -> View {
        let context = builder.context();
        let pointer = Pointer::new(self.space, self.array.ty(context));
        if self.space == AddressSpace::Function {
            return self.view(Var::build(builder, None, pointer.ty(context), true));
        }
        let mut global = globals.start(context, &self.name, pointer);
        global.uninitialized = true;
        self.view(globals.add(global).address(builder))
    }

    /// A constant, or workgroup memory without contents.
    fn global_for(
        &self,
        source: memref::Global<'_>,
        globals: &mut Globals,
    ) -> Result<NewGlobal, Diagnostic> {
        let context = source.context();
        let name = source.sym_name().as_str(context);
        let ty = self.array.ty(context);
        match (source.initial_value(), self.array.length) {
            (None | Some(Attr::UNIT), _) if self.space == AddressSpace::Workgroup => {
                let mut global = globals.start(context, name, Pointer::new(self.space, ty));
                global.uninitialized = true;
                Ok(global)
            }
            (Some(contents), Length::Fixed(length @ ..=LONGEST_TABLE)) if source.is_constant() => {
                let elements: Result<Vec<_>, _> = (0..length as usize)
                    .map(|at| constant_value(*source, contents, at, self.element))
                    .collect();
                let mut global =
                    globals.start(context, name, Pointer::new(AddressSpace::Private, ty));
                global.value = Some(ConstantValue::composite(context, ty, &elements?));
                Ok(global)
            }
            _ => Err(refusal(
                *source,
                "a global must be a small `constant`, or `uninitialized` in workgroup memory: pass any other as an argument",
            )),
        }
    }
}

/// How an op sees a memref anew.
enum Change {
    None,
    Slice {
        offsets: Vec<Extent>,
        sizes: Vec<Extent>,
        steps: Vec<Extent>,
        kept: Vec<usize>,
    },
    Reinterpret {
        offset: Extent,
        sizes: Vec<Extent>,
        strides: Vec<Extent>,
    },
    Transpose(Vec<usize>),
    Expand {
        groups: Vec<Vec<i64>>,
        sizes: Vec<Extent>,
    },
    Collapse(Vec<Vec<i64>>),
}

impl Change {
    fn of(op: Op<'_>) -> Option<Self> {
        if let Some(view) = memref::SubView::of(op) {
            let slice = Slice::of(op);
            let [offsets, sizes, steps] = [slice.offsets, slice.sizes, slice.strides]
                .map(|list| Extent::list(list.entries()));
            return Some(Self::Slice {
                offsets,
                sizes,
                steps,
                kept: view.kept_dimensions()?,
            });
        }
        if op.is(memref::ReinterpretCast::DEF) {
            let slice = Slice::of(op);
            let [offsets, sizes, strides] = [slice.offsets, slice.sizes, slice.strides]
                .map(|list| Extent::list(list.entries()));
            return Some(Self::Reinterpret {
                offset: *offsets.first()?,
                sizes,
                strides,
            });
        }
        if let Some(op) = memref::Transpose::of(op) {
            return Some(Self::Transpose(op.permutation().as_projection()?));
        }
        if let Some(op) = memref::ExpandShape::of(op) {
            return Some(Self::Expand {
                groups: op.reassociation(),
                sizes: Extent::list(Mixed::list(&op.static_output_shape(), op.output_shape())),
            });
        }
        if let Some(op) = memref::CollapseShape::of(op) {
            return Some(Self::Collapse(op.reassociation()));
        }
        let is_same = [
            memref::Cast::DEF,
            memref::MemorySpaceCast::DEF,
            memref::AssumeAlignment::DEF,
        ]
        .iter()
        .any(|def| op.is(def));
        if is_same { Some(Self::None) } else { None }
    }

    fn apply(self, builder: &mut Builder<'_>, source: View) -> View {
        let mut view = View {
            sizes: Vec::new(),
            strides: Vec::new(),
            ..source
        };
        match self {
            Self::None => return source,
            Self::Reinterpret {
                offset,
                sizes,
                strides,
            } => {
                return View {
                    offset,
                    sizes,
                    strides,
                    ..source
                };
            }
            Self::Slice {
                offsets,
                sizes,
                steps,
                kept,
            } => {
                view.offset = source.position(builder, &offsets);
                for dimension in kept {
                    view.sizes.push(sizes[dimension]);
                    view.strides
                        .push(steps[dimension].times(builder, source.strides[dimension]));
                }
            }
            Self::Transpose(order) => {
                view.sizes
                    .extend(order.iter().map(|&from| source.sizes[from]));
                view.strides
                    .extend(order.iter().map(|&from| source.strides[from]));
            }
            Self::Expand { groups, sizes } => {
                view.strides = vec![Extent::Known(1); sizes.len()];
                for (group, mut stride) in groups.into_iter().zip(source.strides) {
                    for dimension in group.into_iter().rev() {
                        view.strides[dimension as usize] = stride;
                        stride = stride.times(builder, sizes[dimension as usize]);
                    }
                }
                view.sizes = sizes;
            }
            Self::Collapse(groups) => {
                for group in groups {
                    let mut size = source.sizes[group[0] as usize];
                    let mut stride = source.strides[group[0] as usize];
                    for &inner in &group[1..] {
                        size = size.times(builder, source.sizes[inner as usize]);
                        stride = inner_stride(
                            builder,
                            stride,
                            source.sizes[inner as usize],
                            source.strides[inner as usize],
                        );
                    }
                    view.sizes.push(size);
                    view.strides.push(stride);
                }
            }
        }
        view
    }
}

/// `stride`, unless its dimension has the size 1. Then that can be anything, and `outer` counts.
fn inner_stride(builder: &mut Builder<'_>, outer: Extent, size: Extent, stride: Extent) -> Extent {
    match size {
        Extent::Known(1) => outer,
        Extent::Known(_) => stride,
        Extent::Computed(size) => {
            let [one, outer, stride] =
                [Extent::Known(1), outer, stride].map(|extent| extent.value(builder));
            let is_unit = arith::CmpI::build(builder, size, one, IntPredicate::Eq);
            Extent::Computed(arith::Select::build(builder, is_unit, outer, stride))
        }
    }
}
