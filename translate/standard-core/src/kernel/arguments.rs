//! Binds what the host gives a kernel, and the memory that the kernel declares.

use super::Globals;
use super::view::{Extent, View, Views, array_for, in_buffer, load};
use super::views::own_memory;
use crate::types::expect_short;
use crate::{VERIFIED, refusal};
use koine_core::ops::{Access, Load};
use koine_core::types::{AccessMode, AddressSpace, NewStruct, Pointer};
use koine_core::{Build, NewGlobal, builtins};
use koine_ir::syntax::function::{ARGUMENT_ATTRS, attrs_at};
use koine_ir::transform::Mapping;
use koine_ir::{Builder, Diagnostic, Op, Text, Type, Value, ValueId};
use koine_spirv::attributes::InterfaceVarAbi;
use koine_spirv::grammar::StorageClass;
use koine_standard::common::constraints::shaped_as;
use koine_standard::common::{Container, Layout, Shaped};
use koine_standard::memref::Strided;
use koine_standard::{arith, gpu, ub};

/// Builds a value for each argument of the body of `kernel`.
pub(super) fn bind(
    builder: &mut Builder<'_>,
    kernel: gpu::Func<'_>,
    globals: &mut Globals,
    views: &mut Views,
    mapping: &mut Mapping,
) -> Result<(), Diagnostic> {
    let context = kernel.context();
    let parameters = kernel.parameters().expect(VERIFIED);
    let mut pushed = Pushed::declare(builder, parameters.clone(), globals);
    let mut bindings = Vec::new();
    for parameter in parameters {
        let memref = shaped_as(context, parameter.ty(), Container::MemRef);
        let global = buffer(*kernel, parameter, memref, globals)?;
        kernel.require(
            !bindings.contains(&global.binding),
            format_args!(
                "has `{}` at the binding of another argument",
                name_of(parameter)
            ),
        )?;
        bindings.push(global.binding);
        let root = globals.add(global).address(builder);
        let value = match memref {
            Some(memref) => {
                let view = pushed.view(builder, root, &memref);
                stand_in(builder, parameter, view, views)
            }
            None => load(builder, root, parameter.ty()),
        };
        mapping.map(parameter.id(), value);
    }
    let declared = kernel.attributions().expect(VERIFIED);
    for (values, space) in [
        (declared.workgroup, AddressSpace::Workgroup),
        (declared.private, AddressSpace::Function),
    ] {
        for value in values {
            let view = own_memory(builder, *kernel, value, space, globals)?;
            mapping.map(value.id(), stand_in(builder, value, view, views));
        }
    }
    Ok(())
}

/// A value of the type of `memref` that stands for `view`, until its uses are gone.
fn stand_in(
    builder: &mut Builder<'_>,
    memref: Value<'_>,
    view: View,
    views: &mut Views,
) -> ValueId {
    let op = builder.insert(builder.start(ub::Poison::DEF).result(memref.ty()));
    views.add(builder, op, view);
    builder.body().result(op, 0)
}

/// What the reflection calls an argument.
fn name_of(parameter: Value<'_>) -> String {
    match parameter.name() {
        Some(name) => name.as_str(parameter.context()).to_owned(),
        None => format!("arg{}", parameter.position()),
    }
}

/// The buffer that holds an argument.
fn buffer(
    kernel: Op<'_>,
    parameter: Value<'_>,
    memref: Option<Shaped<'_>>,
    globals: &mut Globals,
) -> Result<NewGlobal, Diagnostic> {
    let context = kernel.context();
    let abi = attrs_at(kernel, &ARGUMENT_ATTRS, parameter.position())
        .get(context, InterfaceVarAbi::DEF.name())
        .and_then(|abi| InterfaceVarAbi::of(context, abi));
    let given = memref.map_or(parameter.ty(), |memref| memref.element);
    let stored = in_buffer(given);
    let element = expect_short(kernel, stored)?;
    if element.scalar.is_bool() {
        return Err(refusal(
            kernel,
            &format!(
                "a buffer cannot hold vectors of `i1`: give `{}` a wider type",
                name_of(parameter)
            ),
        ));
    }
    let pointer = match (memref, abi.as_ref().and_then(|abi| abi.storage_class)) {
        (Some(memref), None | Some(StorageClass::StorageBuffer)) => Pointer::new(
            AddressSpace::Storage,
            array_for(
                kernel,
                &Shaped {
                    element: stored,
                    ..memref
                },
            )?
            .ty(context),
        ),
        (None, None | Some(StorageClass::StorageBuffer)) => Pointer {
            access: AccessMode::Read,
            ..Pointer::new(AddressSpace::Storage, element.ty(context))
        },
        (None, Some(StorageClass::Uniform)) => {
            Pointer::new(AddressSpace::Uniform, element.ty(context))
        }
        _ => {
            return Err(refusal(
                kernel,
                "an argument is in a `StorageBuffer`, or if it is no memref in a `Uniform`",
            ));
        }
    };
    let global = globals.start(context, &name_of(parameter), pointer);
    let Some(abi) = abi else {
        return Ok(global.bound(0, parameter.position() as u32));
    };
    match (abi.descriptor_set.try_into(), abi.binding.try_into()) {
        (Ok(set), Ok(binding)) => Ok(global.bound(set, binding)),
        _ => Err(kernel.error("has a set or a binding that is out of range")),
    }
}

/// The push constants: each size, stride and offset of an argument that neither its type nor its buffer gives.
struct Pushed {
    /// A pointer to the struct, if it has members.
    root: Option<ValueId>,
    /// The member to read next.
    next: u32,
}

/// The names of the numbers that the host must give for `memref`, in the order in which [`Pushed::view`] reads them.
fn missing_numbers(context: &koine_ir::Context, memref: &Shaped<'_>) -> Vec<String> {
    let mut names = Vec::new();
    // With the default layout, the outermost size is as much as fits in the buffer.
    let first = usize::from(memref.layout.is_none());
    names.extend(
        (first..memref.rank())
            .filter(|&at| memref.size(at).is_none())
            .map(|at| format!("size{at}")),
    );
    if let Some(layout) = memref.layout.and_then(|_| Layout::of(context, memref)) {
        names.extend(
            (0..memref.rank())
                .filter(|&at| layout.strides[at].is_none())
                .map(|at| format!("stride{at}")),
        );
        if layout.offset.is_none() {
            names.push("offset".into());
        }
    }
    names
}

impl Pushed {
    fn declare(
        builder: &mut Builder<'_>,
        parameters: koine_ir::Values<'_>,
        globals: &mut Globals,
    ) -> Self {
        let context = builder.context();
        let mut members = Vec::new();
        for parameter in parameters {
            if let Some(memref) = shaped_as(context, parameter.ty(), Container::MemRef) {
                members.extend(
                    missing_numbers(context, &memref)
                        .into_iter()
                        .map(|number| format!("{}_{number}", name_of(parameter))),
                );
            }
        }
        if members.is_empty() {
            return Self {
                root: None,
                next: 0,
            };
        }
        let mut shapes = NewStruct::new(context, globals.fresh_name(context, "Shapes"));
        for member in members {
            shapes.member(Text::new(context, member), Type::UI32, None);
        }
        let global = globals.start(
            context,
            "shapes",
            Pointer::new(AddressSpace::PushConstant, shapes.ty()),
        );
        Self {
            root: Some(globals.add(global).address(builder)),
            next: 0,
        }
    }

    /// `known`, or else the next member.
    fn or_next(&mut self, builder: &mut Builder<'_>, known: Option<i64>) -> Extent {
        if let Some(number) = known {
            return Extent::Known(number);
        }
        let root = self
            .root
            .expect("it has a member for each number that is missing");
        let member = builder.constant(self.next);
        self.next += 1;
        let pointer = Access::build(
            builder,
            root,
            &[member],
            Pointer::new(AddressSpace::PushConstant, Type::UI32).ty(builder.context()),
        );
        Extent::Computed(builder.emit(Load::DEF, &[pointer], Type::INDEX))
    }

    fn view(&mut self, builder: &mut Builder<'_>, root: ValueId, memref: &Shaped<'_>) -> View {
        let is_plain = memref.layout.is_none();
        let mut sizes = Vec::new();
        for (dimension, size) in memref.sizes().into_iter().enumerate() {
            sizes.push(self.or_next(
                builder,
                if is_plain && dimension == 0 {
                    size.or(Some(0))
                } else {
                    size
                },
            ));
        }
        if !is_plain && let Some(layout) = Layout::of(builder.context(), memref) {
            let strides = layout
                .strides
                .into_iter()
                .map(|stride| self.or_next(builder, stride))
                .collect();
            return View {
                root,
                element: memref.element,
                layout: Strided {
                    offset: self.or_next(builder, layout.offset),
                    sizes,
                    strides,
                },
            };
        }
        let mut view = View::contiguous(builder, root, memref.element, sizes);
        if memref.rank() > 0 && memref.size(0).is_none() {
            let length = Extent::Computed(builder.emit(
                builtins::Builtin::from(builtins::Resource::ArrayLength).def(),
                &[root],
                Type::INDEX,
            ));
            let row = view.layout.strides[0].computed(builder, arith::MaxUI::DEF, Extent::Known(1));
            view.layout.sizes[0] = if view.layout.strides[0] == Extent::Known(1) {
                length
            } else {
                length.computed(builder, arith::DivUI::DEF, row)
            };
        }
        view
    }
}
