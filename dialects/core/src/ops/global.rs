//! Module-scope variables and overrides. Functions are isolated, so they reach these by name.

use super::POINTER;
use crate::ConstantValue;
use crate::attributes::{ALIASED, Binding, Interpolation, Io};
use crate::types::{
    AccessMode, AddressSpace, BindingArray, Pointer, Scalar, Shape, Texture, TextureKind, element,
};
use koine_ir::declare::{Flag, Key, Symbol};
use koine_ir::definition::{AttrConstraint, Effects};
use koine_ir::transform::Linkage;
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Block, Diagnostic, Op, Text, Type};

const POINTER_TYPE: AttrConstraint = AttrConstraint::new("a pointer type", |context, attr| {
    attr.as_type(context)
        .is_some_and(|ty| Pointer::of(context, ty).is_some())
});
const SCALAR_TYPE: AttrConstraint = AttrConstraint::new("a scalar type", |context, attr| {
    attr.as_type(context)
        .is_some_and(|ty| Scalar::of(context, ty).is_some())
});

/// The property `value`, which globals and overrides both have.
const VALUE: Key<Option<Attr>> = Key::new("value");

koine_ir::ops! {
    /// Defines a variable or a resource at module scope. Buffers, textures and samplers have a `binding`.
    ///
    /// A `private` variable starts as its `value`, or as what its `initializer` yields. Otherwise it is zero, as a
    /// `workgroup` variable is, unless it is `uninitialized`: then nothing may rely on what it starts as.
    /// Writes to a `coherent` resource reach other workgroups after a fence.
    /// Two resources share memory only if they have one binding, or if both are `core.aliased`.
    pub Global = "core.global"() {
        properties(
            sym_name: Text,
            pointer_type: Type where POINTER_TYPE,
            binding: Option<Binding>,
            io: Option<Io>,
            input_attachment: Option<u32>,
            uninitialized: Flag,
            coherent: Flag,
            value: Option<Attr>,
        ),
        regions(initializer),
        traits(ISOLATED | SYMBOL | NO_REGION_ARGUMENTS),
        parents(&["core.module"]),
        format(
            "symbol($sym_name) (`binding` `` $binding^)? (`io` `` $io^)? attr-dict `:` $pointer_type \
             (`=` $value^)? (`initializer` $initializer^)?"
        ),
        implements(Linkage { is_discardable: |op| Global::IO_KEY.get(op).is_none() }),
        verify(|op, _| verify_global(op)),
        verify_regions(|op, _| verify_initializer(*op, op.pointer().pointee)),
    }

    /// Defines a scalar that the pipeline may set, by its `constant_id`. Its default is its `value`, or what its
    /// `initializer` yields. One without an id cannot be set, and only names that result.
    pub Override = "core.override"() {
        properties(sym_name: Text, value_type: Type where SCALAR_TYPE, constant_id: Option<u32>, value: Option<Attr>),
        regions(initializer),
        traits(ISOLATED | SYMBOL | NO_REGION_ARGUMENTS),
        parents(&["core.module"]),
        format(
            "symbol($sym_name) (`id` `(` $constant_id^ `)`)? attr-dict `:` $value_type \
             (`=` $value^)? (`initializer` $initializer^)?"
        ),
        verify(|op, _| op.require(op.constant_id().is_some() || op.start().is_some(), "needs an `id` or a default")),
        verify_regions(|op, _| verify_initializer(*op, op.value_type())),
    }

    /// A pointer to a global.
    pub AddressOf = "core.address_of"() -> (pointer: POINTER) {
        properties(global: Symbol),
        traits(IN_FUNCTION),
        effects(PURE),
        format("$global attr-dict `:` type($pointer)"),
        verify(|op, scope| {
            let type_of = |found: Op<'_>| Global::of(found).map(Global::pointer_type);
            verify_reference(*op, scope, op.global(), "a `core.global`", type_of)
        }),
    }

    /// The value of an override.
    pub OverrideValue = "core.override_value"() -> (value) {
        properties(source: Symbol),
        effects(PURE),
        format("$source attr-dict `:` type($value)"),
        verify(|op, scope| {
            let type_of = |found: Op<'_>| Override::of(found).map(Override::value_type);
            verify_reference(*op, scope, op.source(), "a `core.override`", type_of)
        }),
    }

    /// Ends an initializer, and gives its value. Only pure ops can come before it.
    pub Yield = "core.yield"(value) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["core.global", "core.override"]),
        format("$value attr-dict `:` type($value)"),
    }
}

/// What a global or an override starts as.
#[derive(Clone, Copy, Debug)]
pub enum Initializer<'a> {
    /// A [constant](ConstantValue).
    Constant(Attr),
    /// A block of pure ops that ends in a [`Yield`].
    Computed(Block<'a>),
}

fn start(op: Op<'_>) -> Option<Initializer<'_>> {
    match VALUE.get(op) {
        Some(value) => Some(Initializer::Constant(value)),
        None => op.region(0).entry().map(Initializer::Computed),
    }
}

impl<'a> Global<'a> {
    /// The type, taken apart.
    pub fn pointer(self) -> Pointer {
        Pointer::of(self.context(), self.pointer_type())
            .expect("the view was made from an op whose properties are right")
    }

    /// The scalar or vector that an input or output is, or has for each vertex.
    pub fn io_shape(self) -> Option<Shape> {
        let mut ty = self.pointer().pointee;
        if self.io()?.interpolation == Some(Interpolation::PerVertex) {
            ty = element(self.context(), ty, 0)?.ty;
        }
        Shape::of(self.context(), ty)
    }

    /// What a shader may do with it, if it is a storage buffer, a storage texture or an array of those.
    pub fn storage_access(self) -> Option<AccessMode> {
        let pointer = self.pointer();
        if pointer.space == AddressSpace::Storage {
            return Some(pointer.access);
        }
        let array = BindingArray::of(self.context(), pointer.pointee);
        let each = array.map_or(pointer.pointee, |array| array.element);
        match Texture::of(self.context(), each) {
            Some(texture) if texture.kind == TextureKind::Storage => Some(texture.access),
            _ => None,
        }
    }

    /// Its `value` or its `initializer`.
    pub fn start(self) -> Option<Initializer<'a>> {
        start(*self)
    }
}

impl<'a> Override<'a> {
    /// Its default.
    pub fn start(self) -> Option<Initializer<'a>> {
        start(*self)
    }
}

fn verify_global(op: Global<'_>) -> Result<(), Diagnostic> {
    use AddressSpace::{Device, Function, Handle, In, Out, Private, Storage, Texel, Uniform};
    let space = op.pointer().space;
    op.require(
        !matches!(space, Function | Texel),
        "cannot be in the address space `function` or `texel`",
    )?;
    op.require(
        space != Device,
        "cannot be in the address space `device`, which only addresses lead to",
    )?;
    let is_resource = matches!(space, Uniform | Storage | Handle);
    op.require(
        op.binding().is_some() == is_resource,
        "needs a `binding` exactly if it is a buffer, texture or sampler",
    )?;
    op.require(
        is_resource || !ALIASED.get(*op),
        "can be `core.aliased` only if it is a buffer, texture or sampler",
    )?;
    op.require(
        op.io().is_none() || matches!(space, In | Out),
        "can have an `io` only in the address space `in` or `out`",
    )?;
    op.require(
        op.start().is_none() || space == Private,
        "can have a starting value only if it is `private`",
    )?;
    op.require(
        op.start().is_none() || !op.uninitialized(),
        "is `uninitialized`, but has a starting value",
    )
}

fn verify_initializer(op: Op<'_>, ty: Type) -> Result<(), Diagnostic> {
    let context = op.context();
    let region = op.region(0);
    if let Some(value) = VALUE.get(op) {
        op.require(
            region.entry().is_none(),
            "cannot have both a value and an initializer",
        )?;
        return op.require(
            ConstantValue::fits(context, value, ty),
            format_args!("needs a value of the type `{}`", ty.display(context)),
        );
    }
    op.require(
        !region.has_many_blocks(),
        "must have a single block in its initializer",
    )?;
    for inner in op.children() {
        let is_pure = inner
            .def()
            .is_some_and(|def| def.all_effects() == Effects::PURE);
        inner.require(
            is_pure,
            "cannot stand in an initializer, which holds only pure ops",
        )?;
        if inner.next().is_none() {
            inner.require(inner.is(Yield::DEF), "cannot end an initializer")?;
            expect_types(
                inner,
                "its value",
                inner.operands().types(),
                [ty].into_iter(),
            )?;
        }
    }
    Ok(())
}

fn verify_reference(
    op: Op<'_>,
    scope: &Scope<'_>,
    name: Text,
    wanted: &str,
    type_of: fn(Op<'_>) -> Option<Type>,
) -> Result<(), Diagnostic> {
    let target = scope.resolve(op, Attr::symbol(op.context(), name))?;
    let labelled =
        |error: Diagnostic| error.with_label(target.location(), "the symbol is defined here");
    let Some(ty) = type_of(target) else {
        return Err(labelled(op.error(format_args!("must refer to {wanted}"))));
    };
    expect_types(op, "its result", op.results().types(), [ty].into_iter()).map_err(labelled)
}
