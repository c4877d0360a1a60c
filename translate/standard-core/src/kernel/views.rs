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
use koine_standard::common::{Layout, Shaped, Size};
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
    } else if let Some(change) = memref::ViewChange::of(op, Extent::of) {
        let mut view = views.get(op, op.operand(0))?;
        view.layout = change.apply(&mut **rewriter, &view.layout);
        view
    } else if op.is(memref::ExtractStridedMetadata::DEF) {
        let source = views.get(op, op.operand(0))?;
        take_apart(rewriter, id, source)
    } else if op.is(memref::Cast::DEF)
        || op.is(memref::MemorySpaceCast::DEF)
        || op.is(memref::AssumeAlignment::DEF)
    {
        views.get(op, op.operand(0))?
    } else {
        return Ok(());
    };
    views.add(rewriter, id, view);
    Ok(())
}

/// Replaces the offset, sizes and strides that `op` gives by those of `source`. Gives the view of its buffer.
fn take_apart(rewriter: &mut Rewriter<'_>, op: OpId, source: View) -> View {
    let layout = source.layout;
    let extents = [vec![layout.offset], layout.sizes, layout.strides].concat();
    for (result, extent) in rewriter.results(op).into_iter().skip(1).zip(extents) {
        let value = extent.value(rewriter);
        rewriter.replace_uses(result, value);
    }
    View::contiguous(rewriter, source.root, source.element, Vec::new())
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
    layout: memref::Strided<Extent>,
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
        let known = |sizes: Vec<Size>| sizes.into_iter().flatten().map(Extent::Known).collect();
        Ok(Self {
            name: memref.name_str().unwrap_or("shared").to_owned(),
            space,
            array,
            element: ty.element,
            layout: memref::Strided {
                offset: Extent::Known(layout.offset.unwrap_or(0)),
                sizes: known(ty.sizes()),
                strides: known(layout.strides),
            },
        })
    }

    fn view(&self, root: ValueId) -> View {
        View {
            root,
            element: self.element,
            layout: self.layout.clone(),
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
                // The contents are listed row by row, so that is where the layout must look for them.
                let memref = Shaped::of(context, source.ty()).expect(VERIFIED);
                if Layout::of(context, &memref) != Some(Layout::contiguous(&memref.sizes())) {
                    return Err(refusal(*source, "give a `constant` the default layout"));
                }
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
