//! The ops that are neither operators nor [library functions](crate::Function).

use crate::types::{AddressSpace, Interface, Packed, ResourceArray, TagKind};
use koine_core::ConstantValue;
use koine_core::ops::Expression;
use koine_core::types::{Pointer, Scalar, Shape, Struct};
use koine_ir::declare::Symbol;
use koine_ir::definition::TypeConstraint;
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Builder, Context, Diagnostic, Text, Type, ValueId};

const POINTER: TypeConstraint =
    TypeConstraint::new("a pointer or an argument buffer", |context, ty| {
        Pointer::of(context, ty).is_some() || ResourceArray::is_argument_buffer(context, ty)
    });
const INTEGER: TypeConstraint = TypeConstraint::new("an integer", |context, ty| {
    Scalar::of(context, ty).is_some_and(Scalar::is_integer)
});

koine_ir::enums! {
    /// A constant of Metal's library.
    pub Name = "msl.name" {
        MemoryOrderRelaxed as "memory_order_relaxed",
        MemoryOrderSeqCst as "memory_order_seq_cst",
        ThreadScopeThreadgroup as "thread_scope_threadgroup",
        ThreadScopeDevice as "thread_scope_device",
        MemThreadgroup as "mem_threadgroup",
        MemDevice as "mem_device",
        MemTexture as "mem_texture",
        X as "x",
        Y as "y",
        Z as "z",
        W as "w",
    }
}

koine_ir::ops! {
    /// `T(value)`: converts each lane, packs or unpacks a vector, or gives the bits of a `simd_vote`.
    /// It is undefined for a float that the integer type cannot hold.
    pub Cast = "msl.cast"(value) -> (result) {
        effects(PURE),
        format("$value attr-dict `:` type($value) `to` type($result)"),
        verify(|op, _| op.require(
            can_cast(op.context(), op.value().ty(), op.result().ty()),
            "must keep the number of lanes, and their type if it packs or unpacks",
        )),
    }

    /// `reinterpret_cast`: a pointer to the same place as another type. It cannot change the address space.
    /// An argument buffer, which is a pointer in Metal, can be cast to another.
    pub PointerCast = "msl.pointer_cast"(pointer: POINTER) -> (result: POINTER) {
        effects(PURE),
        format("$pointer attr-dict `:` type($pointer) `to` type($result)"),
        verify(|op, _| verify_pointer_cast(op)),
    }

    /// The same pointer, by a way that the compiler cannot follow. It then no longer assumes, as it does of a
    /// parameter of an entry point, that no other buffer overlaps this one. It needs the mode `overlaps`.
    pub MayOverlap = "msl.may_overlap"(pointer: POINTER) -> (result = pointer) {
        effects(PURE),
        format("$pointer attr-dict `:` type($pointer)"),
    }

    /// Builds a struct from the listed `members`, in rising order, and leaves the others null.
    /// Without that list it builds a `!msl.resource_array` from all its elements.
    pub Aggregate = "msl.aggregate"(variadic elements) -> (result) {
        properties(members: Option<Vec<u32>>),
        effects(PURE),
        format("$elements attr-dict `:` functional-type($elements, results)"),
        verify(|op, _| verify_aggregate(op)),
    }

    /// A member of a `!msl.interface`, or a pointer to one if `base` is a pointer.
    pub MemberOf = "msl.member_of"(base) -> (result) {
        properties(index: u32),
        effects(PURE),
        implements(Expression::Member),
        format("$base `[` $index `]` attr-dict `:` type($base) `->` type($result)"),
        verify(|op, _| {
            let found = MemberOf::result_type(op.context(), op.base().ty(), op.index());
            let found = found.ok_or_else(|| op.error("must name a member of a `!msl.interface`"))?;
            expect_types(*op, "its result", op.results().types(), [found].into_iter())
        }),
    }

    /// An element of a `!msl.resource_array`. The index must be in bounds.
    pub Subscript = "msl.subscript"(array: ResourceArray::ANY, index: INTEGER) -> (result) {
        effects(PURE),
        implements(Expression::Name),
        format("$array `[` $index `]` attr-dict `:` functional-type(operands, results)"),
        verify(|op, _| {
            let element = ResourceArray::of(op.context(), op.array().ty()).map(|array| array.element);
            expect_types(*op, "its result", op.results().types(), element.into_iter())
        }),
    }

    /// Defines a `constant` at program scope.
    pub Table = "msl.table"() {
        properties(sym_name: Text, value_type: Type, value: Attr),
        traits(SYMBOL),
        parents(&["core.module"]),
        format("symbol($sym_name) attr-dict `:` $value_type `=` $value"),
        verify(|op, _| {
            let fits = ConstantValue::fits(op.context(), op.value(), op.value_type());
            op.require(fits, "has a value that is not of its type")
        }),
    }

    /// The value of a `msl.table`.
    pub TableValue = "msl.table_value"() -> (value) {
        properties(source: Symbol),
        effects(PURE),
        implements(Expression::Name),
        format("$source attr-dict `:` type($value)"),
        verify(|op, scope| {
            let table = scope.resolve(*op, Attr::symbol(op.context(), op.source()))?;
            let ty = Table::of(table).map(Table::value_type);
            op.require(ty == Some(op.value().ty()), "must refer to a `msl.table` of its type")
        }),
    }

    /// A constant of the library, such as `memory_order_relaxed`.
    pub Enumerant = "msl.enumerant"() -> (result) {
        properties(constant: Name),
        effects(PURE),
        implements(Expression::Name),
        format("keyword($constant) attr-dict `:` type($result)"),
        verify(|op, _| {
            let ty = op.constant().kind().ty(op.context());
            expect_types(*op, "its result", op.results().types(), [ty].into_iter())
        }),
    }
}

impl Name {
    /// The enumeration that it belongs to.
    pub const fn kind(self) -> TagKind {
        match self {
            Self::MemoryOrderRelaxed | Self::MemoryOrderSeqCst => TagKind::MemoryOrder,
            Self::ThreadScopeThreadgroup | Self::ThreadScopeDevice => TagKind::ThreadScope,
            Self::MemThreadgroup | Self::MemDevice | Self::MemTexture => TagKind::MemFlags,
            Self::X | Self::Y | Self::Z | Self::W => TagKind::Component,
        }
    }

    /// Inserts its `msl.enumerant`.
    pub fn insert(self, builder: &mut Builder<'_>) -> ValueId {
        Enumerant::build(builder, self.kind().ty(builder.context()), self)
    }
}

impl MemberOf<'_> {
    /// Inserts one for a member that `base` is known to have.
    ///
    /// # Panics
    /// If it has none.
    pub fn insert(builder: &mut Builder<'_>, base: ValueId, index: u32) -> ValueId {
        let ty = Self::result_type(builder.context(), builder.body().value_type(base), index);
        MemberOf::build(
            builder,
            base,
            ty.expect("the interface has the member"),
            index,
        )
    }
    /// The type of its result, if `base` is or points to an interface with such a member.
    pub fn result_type(context: &Context, base: Type, index: u32) -> Option<Type> {
        let pointer = Pointer::of(context, base);
        let interface = Interface::of(context, pointer.map_or(base, |pointer| pointer.pointee))?;
        let ty = interface.members.get(index as usize)?.ty;
        Some(pointer.map_or(ty, |pointer| pointer.to(ty).ty(context)))
    }
}

fn can_cast(context: &Context, from: Type, to: Type) -> bool {
    match (Shape::of(context, from), Shape::of(context, to)) {
        (Some(from), Some(to)) => from.lanes == to.lanes,
        (Some(from), None) => Packed::shape(context, to) == Some(from),
        (None, Some(to)) if from == TagKind::SimdVote.ty(context) => to == Scalar::U64.lanes(1),
        (None, Some(to)) => Packed::shape(context, from) == Some(to),
        (None, None) => false,
    }
}

fn verify_pointer_cast(op: PointerCast<'_>) -> Result<(), Diagnostic> {
    let from = Pointer::of(op.context(), op.pointer().ty());
    let to = Pointer::of(op.context(), op.result().ty());
    let (Some(from), Some(to)) = (from, to) else {
        return op.require(from == to, "can cast an argument buffer only to another");
    };
    let space = AddressSpace::of(from.space);
    op.require(
        space.is_some() && space == AddressSpace::of(to.space),
        "must stay in one of Metal's address spaces",
    )?;
    op.require(
        from.access.can_write() || !to.access.can_write(),
        "cannot make a read-only pointer writable",
    )
}

fn verify_aggregate(op: Aggregate<'_>) -> Result<(), Diagnostic> {
    let Some(wanted) = element_types(op) else {
        return Err(
            op.error("needs members of a struct in rising order, or each element of an array")
        );
    };
    expect_types(
        *op,
        "its elements",
        op.elements().types(),
        wanted.into_iter(),
    )
}

/// The types that the elements of `op` must have.
fn element_types(op: Aggregate<'_>) -> Option<Vec<Type>> {
    let Some(members) = op.members() else {
        let array = ResourceArray::of(op.context(), op.result().ty())?;
        let length = array.length? as usize;
        if length != op.elements().len() {
            return None;
        }
        return Some(vec![array.element; length]);
    };
    let structure = Struct::of(op.context(), op.result().ty())?;
    if !members.is_sorted_by(|earlier, later| earlier < later) {
        return None;
    }
    let mut types = Vec::new();
    for index in members {
        types.push(structure.member(index)?.ty);
    }
    Some(types)
}
