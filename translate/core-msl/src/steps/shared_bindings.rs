//! Several globals may be views of one binding, but the buffers that are parameters of an entry point may not overlap.
//!
//! So one view stays a parameter, and the others are cast from it. A texture cannot be cast, unless it is in an
//! argument buffer, so views of a texture share a parameter only if they have one type.

use crate::steps::modes::add_mode;
use koine_core::Build;
use koine_core::ops::Func;
use koine_core::transforms::support::{Symbols, sole_module};
use koine_core::types::{Pointer, pointee};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Context, Diagnostic, Module, OpId, Type, ValueId};
use koine_msl::attributes::{Modes, Resource, ResourceKind};
use koine_msl::ops::{Aggregate, PointerCast, Subscript};
use koine_msl::types::ResourceArray;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) static PASS: Pass = Pass::new(
    "msl-shared-bindings",
    "Gives the resources at one binding one parameter, which is cast for each.",
    run,
)
.hidden();

/// A parameter that has a binding.
#[derive(Clone, Copy)]
struct View {
    position: usize,
    value: ValueId,
    ty: Type,
    resource: Resource,
}

/// A view that is made from another.
struct Alias {
    view: View,
    source: View,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = sole_module(module)?;
    let mut entries = Vec::new();
    let mut changes_type = false;
    for entry in found.functions() {
        let aliases = find_aliases(entry);
        changes_type |= aliases
            .iter()
            .any(|alias| alias.changes_type_of_written_memory(entry.context()));
        if !aliases.is_empty() {
            entries.push((entry.id(), aliases));
        }
    }
    let mut symbols = Symbols::of(module)?;
    for (entry, aliases) in entries {
        merge(&mut symbols, entry, &aliases);
    }
    if changes_type {
        add_mode(module, Modes::ALIASING)
    } else {
        Ok(())
    }
}

fn find_aliases(entry: Func<'_>) -> Vec<Alias> {
    let context = entry.context();
    let mut views = Vec::new();
    for (position, parameter) in entry.block().arguments().enumerate() {
        if let Some(resource) = Resource::of_parameter(entry, position)
            && resource.binding.is_some()
        {
            views.push(View {
                position,
                value: parameter.id(),
                ty: parameter.ty(),
                resource,
            });
        }
    }
    // Those come first from which the most can be made.
    views.sort_by_key(|view| {
        (
            !ResourceArray::is_argument_buffer(context, view.ty),
            !view.is_writable(context),
        )
    });

    let mut kept_by_binding = FxHashMap::<_, Vec<View>>::default();
    let mut aliases = Vec::new();
    for view in views {
        let kept = kept_by_binding
            .entry((view.resource.group, view.resource.binding))
            .or_default();
        match kept.iter().find(|source| source.can_give(context, view)) {
            Some(&source) => aliases.push(Alias { view, source }),
            None => kept.push(view),
        }
    }
    aliases
}

impl View {
    /// The type of one resource of it.
    fn element(self, context: &Context) -> Type {
        ResourceArray::element_or_self(context, self.ty)
    }

    fn is_writable(self, context: &Context) -> bool {
        Pointer::of(context, self.element(context))
            .is_some_and(|pointer| pointer.access.can_write())
    }

    fn is_buffer(self) -> bool {
        matches!(
            self.resource.kind,
            ResourceKind::Uniform | ResourceKind::Storage
        )
    }

    /// Whether `other` can be made from this one.
    fn can_give(self, context: &Context, other: Self) -> bool {
        let are_buffers = self.is_buffer() && other.is_buffer();
        let is_same_kind = self.resource.kind == other.resource.kind;
        if ResourceArray::is_argument_buffer(context, self.ty) {
            return is_same_kind || are_buffers;
        }
        let is_same_element =
            self.resource.element.unwrap_or(0) == other.resource.element.unwrap_or(0);
        is_same_kind && is_same_element && (are_buffers || self.ty == other.ty)
    }
}

impl Alias {
    fn changes_type_of_written_memory(&self, context: &Context) -> bool {
        let contents = |view: View| pointee(context, view.element(context));
        let is_written = self.view.is_writable(context) || self.source.is_writable(context);
        is_written && contents(self.view) != contents(self.source)
    }

    fn insert(&self, entry: &mut Rewriter<'_>) -> ValueId {
        let context = entry.context();
        if !ResourceArray::is_argument_buffer(context, self.source.ty) {
            return cast(entry, self.source.value, self.view.ty);
        }
        let element = self.view.element(context);
        let argument_buffer = ResourceArray {
            element,
            length: None,
        };
        let all = cast(entry, self.source.value, argument_buffer.build(context));
        let subscript = |entry: &mut Rewriter<'_>, index: u32| {
            let index = entry.constant(index);
            Subscript::build(entry, all, index, element)
        };
        match ResourceArray::of(context, self.view.ty).map(|array| array.length) {
            None => subscript(entry, self.view.resource.element.unwrap_or(0)),
            Some(None) => all,
            Some(Some(length)) => {
                let elements: Vec<_> = (0..length).map(|index| subscript(entry, index)).collect();
                Aggregate::build(entry, &elements, self.view.ty, None)
            }
        }
    }
}

fn cast(entry: &mut Rewriter<'_>, value: ValueId, ty: Type) -> ValueId {
    if entry.type_of(value) == ty {
        value
    } else {
        PointerCast::build(entry, value, ty)
    }
}

fn merge(symbols: &mut Symbols<'_>, entry: OpId, aliases: &[Alias]) {
    let context = symbols.context;
    let function = symbols.function(entry);
    let result = function.result_type();
    let mut signature: Vec<_> = function.parameters().into_iter().map(Some).collect();

    let mut body = symbols.edit(entry);
    let mut sized = FxHashSet::default();
    for alias in aliases {
        let value = alias.insert(&mut body);
        if value != alias.source.value {
            let name = body.value(alias.view.value).name();
            body.body_mut().set_value_name(value, name);
        }
        body.body_mut().replace_uses(alias.view.value, value);
        signature[alias.view.position] = None;

        // The host must give the size of a binding if any view of it has a length.
        let size_index = alias.view.resource.size_index;
        if size_index.is_some()
            && alias.source.resource.size_index.is_none()
            && sized.insert(alias.source.position)
            && let Some(parameter) = &mut signature[alias.source.position]
        {
            let resource = Resource {
                size_index,
                ..alias.source.resource
            };
            *parameter = resource.attach(context, *parameter);
        }
    }
    let removed: FxHashSet<_> = aliases.iter().map(|alias| alias.view.value).collect();
    let block = body.entry().expect("a function has a block");
    body.body_mut()
        .retain_arguments(block, |parameter| !removed.contains(&parameter));
    let kept: Vec<_> = signature.into_iter().flatten().collect();
    symbols.set_signature(entry, &kept, result);
}
