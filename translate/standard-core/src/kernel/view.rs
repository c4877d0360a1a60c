//! A memref as a GPU has it: an array, and where in that each element is.

use crate::types::expect_short;
use koine_core::ops::Access;
use koine_core::types::{AddressSpace, Array, Length, Pointer, pointee};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, Op, OpId, Type, Value, ValueId};
use koine_standard::arith::{self, IntPredicate, index_constant};
use koine_standard::common::mixed::Mixed;
use koine_standard::common::{Layout, Shaped, Size};
use koine_standard::memref::{IndexIn, Strided};
use rustc_hash::FxHashMap;

/// A size, a stride or an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Known(i64),
    /// An `index`.
    Computed(ValueId),
}

impl Extent {
    pub(super) fn of(entry: Mixed<'_>) -> Self {
        match entry {
            Mixed::Dynamic(value) if entry.constant().is_none() => Self::Computed(value.id()),
            _ => Self::Known(entry.constant().unwrap_or(0)),
        }
    }

    pub(super) fn list<'a>(entries: impl IntoIterator<Item = Mixed<'a>>) -> Vec<Self> {
        entries.into_iter().map(Self::of).collect()
    }

    pub(super) fn value(self, builder: &mut Builder<'_>) -> ValueId {
        match self {
            Self::Known(number) => index_constant(builder, number),
            Self::Computed(value) => value,
        }
    }

    pub(super) fn plus(self, builder: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Known(left), Self::Known(right)) => Self::Known(left.wrapping_add(right)),
            (Self::Known(0), only) | (only, Self::Known(0)) => only,
            _ => self.computed(builder, arith::AddI::DEF, other),
        }
    }

    pub(super) fn times(self, builder: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Known(left), Self::Known(right)) => Self::Known(left.wrapping_mul(right)),
            (Self::Known(0), _) | (_, Self::Known(0)) => Self::Known(0),
            (Self::Known(1), only) | (only, Self::Known(1)) => only,
            _ => self.computed(builder, arith::MulI::DEF, other),
        }
    }

    pub(super) fn computed(
        self,
        builder: &mut Builder<'_>,
        def: &koine_ir::definition::OpDef,
        other: Self,
    ) -> Self {
        let operands = [self.value(builder), other.value(builder)];
        Self::Computed(builder.emit(def, &operands, Type::INDEX))
    }
}

impl IndexIn<Builder<'_>> for Extent {
    fn constant(number: i64) -> Self {
        Self::Known(number)
    }

    fn sum(&self, builder: &mut Builder<'_>, other: &Self) -> Self {
        self.plus(builder, *other)
    }

    fn product(&self, builder: &mut Builder<'_>, other: &Self) -> Self {
        self.times(builder, *other)
    }

    fn if_one(&self, builder: &mut Builder<'_>, then: &Self, otherwise: &Self) -> Self {
        match *self {
            Self::Known(1) => *then,
            Self::Known(_) => *otherwise,
            Self::Computed(value) => {
                let one = index_constant(builder, 1);
                let then = then.value(builder);
                let otherwise = otherwise.value(builder);
                let is_one = arith::CmpI::build(builder, value, one, IntPredicate::Eq);
                Self::Computed(arith::Select::build(builder, is_one, then, otherwise))
            }
        }
    }
}

/// What a ranked memref stands for.
#[derive(Clone, Debug)]
pub(super) struct View {
    /// A pointer to the array.
    pub(super) root: ValueId,
    /// The memref's own type of element.
    pub(super) element: Type,
    pub(super) layout: Strided<Extent>,
}

impl View {
    /// Rows one after another, from the start of `root`.
    pub(super) fn contiguous(
        builder: &mut Builder<'_>,
        root: ValueId,
        element: Type,
        sizes: Vec<Extent>,
    ) -> Self {
        Self {
            root,
            element,
            layout: Strided::contiguous(builder, sizes),
        }
    }

    /// A pointer to the element with these subscripts.
    pub(super) fn pointer(&self, builder: &mut Builder<'_>, subscripts: &[Extent]) -> ValueId {
        let context = builder.context();
        let position = self.layout.position(builder, subscripts).value(builder);
        let ty = builder.value(self.root).ty();
        let array = pointee(context, ty).and_then(|array| Array::of(context, array));
        let (root, array) = Pointer::of(context, ty)
            .zip(array)
            .expect("a root points to an array");
        Access::build(
            builder,
            self.root,
            &[position],
            root.to(array.element).ty(context),
        )
    }

    pub(super) fn load(&self, builder: &mut Builder<'_>, subscripts: &[Extent]) -> ValueId {
        let pointer = self.pointer(builder, subscripts);
        load(builder, pointer, self.element)
    }

    pub(super) fn store(&self, builder: &mut Builder<'_>, subscripts: &[Extent], value: ValueId) {
        let pointer = self.pointer(builder, subscripts);
        let stored = stored_type(builder, pointer, self.element);
        let value = if stored == self.element {
            value
        } else {
            builder.emit(arith::ExtUI::DEF, &[value], stored)
        };
        koine_core::ops::Store::build(builder, pointer, value);
    }
}

/// A buffer has a byte for each `i1`, as it has on the CPU.
pub(super) fn in_buffer(ty: Type) -> Type {
    if ty == Type::I1 { Type::I8 } else { ty }
}

/// What `pointer` points to, where the kernel sees `ty`.
fn stored_type(builder: &Builder<'_>, pointer: ValueId, ty: Type) -> Type {
    match Pointer::of(builder.context(), builder.value(pointer).ty()).map(|pointer| pointer.space) {
        Some(AddressSpace::Storage | AddressSpace::Uniform) => in_buffer(ty),
        _ => ty,
    }
}

/// The value of the type `ty` that `pointer` points to.
pub(super) fn load(builder: &mut Builder<'_>, pointer: ValueId, ty: Type) -> ValueId {
    let stored = stored_type(builder, pointer, ty);
    let value = builder.emit(koine_core::ops::Load::DEF, &[pointer], stored);
    if stored == ty {
        return value;
    }
    builder.emit(arith::TruncI::DEF, &[value], ty)
}

/// The array that holds a memref which `op` has. Its length is open if the type does not fix it.
pub(super) fn array_for(op: Op<'_>, memref: &Shaped<'_>) -> Result<Array, Diagnostic> {
    let context = op.context();
    let Some(layout) = Layout::of(context, memref) else {
        return Err(crate::refusal(
            op,
            "use ranked memrefs, with the default layout or with strides",
        ));
    };
    let mut last = layout.offset;
    for (size, stride) in memref.sizes().into_iter().zip(layout.strides) {
        last = last_along(last, size, stride);
    }
    let length = match last.map(|last| u32::try_from(last.saturating_add(1))) {
        Some(Ok(length @ 1..)) => Length::Fixed(length),
        Some(_) => {
            return Err(crate::refusal(
                op,
                "a memref must have fewer than 2^32 elements, since `index` has 32 bits",
            ));
        }
        None => Length::Runtime,
    };
    Ok(Array::new(
        context,
        expect_short(op, memref.element)?.ty(context),
        length,
    ))
}

/// Where the last element of a dimension lies, if the first lies at `first`.
fn last_along(first: Size, size: Size, stride: Size) -> Size {
    let distance = (size? - 1).max(0).checked_mul(stride?.max(0))?;
    first?.checked_add(distance)
}

/// What each memref of a kernel stands for.
#[derive(Debug, Default)]
pub(super) struct Views {
    of_value: FxHashMap<ValueId, View>,
    /// The ops that made them, in order.
    sources: Vec<OpId>,
}

impl Views {
    /// That of an operand of `op`.
    pub(super) fn get(&self, op: Op<'_>, memref: Value<'_>) -> Result<View, Diagnostic> {
        if let Some(view) = self.of_value.get(&memref.id()) {
            return Ok(view.clone());
        }
        // Whatever made it is no op that a kernel can have.
        let source = memref
            .defining_op()
            .or_else(|| memref.block()?.region()?.op())
            .unwrap_or(op);
        expect_short(source, memref.ty())?;
        Err(crate::refusal(op, "give it a memref"))
    }

    /// Notes that the result of `source` stands for `view`.
    pub(super) fn add(&mut self, builder: &Builder<'_>, source: OpId, view: View) {
        self.of_value.insert(builder.body().result(source, 0), view);
        self.sources.push(source);
    }

    /// Erases the ops that made memrefs, now that nothing should use those.
    pub(super) fn erase_sources(self, rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        for source in self.sources.into_iter().rev() {
            let memref = rewriter.op(source).result(0);
            if let Some(user) = memref.users().next() {
                return Err(crate::refusal(
                    user,
                    "a kernel can only load from a memref, store to it, and take views of it",
                ));
            }
            rewriter.erase(source);
        }
        Ok(())
    }
}

/// An element of a memref.
pub(super) struct Element {
    pub(super) view: View,
    pub(super) subscripts: Vec<Extent>,
}

impl Element {
    /// The one that `op` names: its memref is operand `group` of its definition, and the next has the subscripts.
    pub(super) fn of(op: Op<'_>, group: usize, views: &Views) -> Result<Self, Diagnostic> {
        Ok(Self {
            view: views.get(op, op.operand(group))?,
            subscripts: Extent::list(op.operand_group(group + 1).map(Mixed::Dynamic)),
        })
    }
}
