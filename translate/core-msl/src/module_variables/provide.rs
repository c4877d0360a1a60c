//! What an entry point has in place of a global: a variable of its own, or parameters that the host binds.

use super::handles;
use crate::array_length::{BUFFER_SIZES, SIZE_INDEX};
use crate::shader_io::DRAW_INDEX;
use crate::step::add_parameter;
use koine_core::Build;
use koine_core::ops::{Constant, Global, Var};
use koine_core::types::{AddressSpace, CoreType, Pointer, Struct};
use koine_ir::declare::Property;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Diagnostic, Location, Text, Type, ValueId};
use koine_msl::attributes::{Resource, ResourceKind};
use koine_msl::ops::Aggregate;
use koine_msl::types::ResourceArray;

/// A global, as it is remembered while the module changes.
pub(super) struct Variable {
    pub(super) name: Text,
    /// The type of the value that stands for its address.
    pub(super) ty: Type,
    location: Location,
    origin: Origin,
}

enum Origin {
    Local {
        pointee: Type,
        value: Option<Attr>,
        is_uninitialized: bool,
    },
    Bound(Resource),
}

impl Variable {
    pub(super) fn new(global: Global<'_>) -> Result<Self, Diagnostic> {
        let context = global.context();
        let name = global.sym_name();
        let Pointer { space, pointee, .. } = global.pointer();
        let bound = |kind| {
            let (group, binding) = global
                .binding()
                .map(|binding| (binding.group, binding.number))
                .unzip();
            let size_index = u32::read(context, global.attr(SIZE_INDEX));
            Origin::Bound(Resource {
                name,
                kind,
                group,
                binding,
                element: None,
                size_index,
            })
        };
        global.require(
            global.initializer().entry().is_none(),
            "has an initializer, which `--expand-initializers` must move first",
        )?;
        let origin = match space {
            AddressSpace::Uniform => bound(ResourceKind::Uniform),
            AddressSpace::Storage => bound(ResourceKind::Storage),
            AddressSpace::PushConstant if global.attr(BUFFER_SIZES).is_some() => {
                bound(ResourceKind::BufferSizes)
            }
            AddressSpace::PushConstant if global.attr(DRAW_INDEX).is_some() => {
                bound(ResourceKind::DrawIndex)
            }
            AddressSpace::PushConstant => bound(ResourceKind::PushConstants),
            AddressSpace::Handle => bound(ResourceKind::Texture),
            AddressSpace::Private | AddressSpace::Workgroup => Origin::Local {
                pointee,
                value: global.value(),
                is_uninitialized: global.uninitialized(),
            },
            _ => {
                return Err(global
                    .error("is an input or output, which `--msl-shader-io` must replace first"));
            }
        };
        let ty = handles::as_value(context, global.pointer_type()).unwrap_or(global.pointer_type());
        Ok(Self {
            name,
            ty,
            location: global.location(),
            origin,
        })
    }

    /// Gives `entry` the value, and adds to `parameters` those that it needs for that.
    pub(super) fn provide(
        &self,
        entry: &mut Rewriter<'_>,
        parameters: &mut Vec<(Type, Attr)>,
    ) -> ValueId {
        entry.set_location(self.location);
        match self.origin {
            Origin::Bound(resource) => bind(entry, resource, self.ty, parameters),
            Origin::Local {
                pointee,
                value,
                is_uninitialized,
            } => {
                let initial = value.map(|value| Constant::build(entry, pointee, value));
                let variable = Var::build(entry, initial, self.ty, is_uninitialized);
                entry.body_mut().set_value_name(variable, Some(self.name));
                variable
            }
        }
    }
}

fn bind(
    entry: &mut Rewriter<'_>,
    mut resource: Resource,
    ty: Type,
    parameters: &mut Vec<(Type, Attr)>,
) -> ValueId {
    let context = entry.context();
    if let Some(pair) = Struct::of(context, ty) {
        let parts: Vec<_> = pair
            .members()
            .map(|member| bind(entry, resource, member.ty, parameters))
            .collect();
        return entry.construct(ty, &parts);
    }
    let array = ResourceArray::of(context, ty);
    let mut name = resource.name.as_str(context).to_owned();
    match (
        CoreType::of(context, array.as_ref().map_or(ty, |array| array.element)),
        array,
    ) {
        // An array of buffers cannot be one parameter.
        (
            Some(CoreType::Pointer(_)),
            Some(ResourceArray {
                element,
                length: Some(length),
            }),
        ) => {
            let one = |index| {
                let size_index = resource.size_index.map(|first| first + index);
                bind(
                    entry,
                    Resource {
                        element: Some(index),
                        size_index,
                        ..resource
                    },
                    element,
                    parameters,
                )
            };
            let buffers: Vec<_> = (0..length).map(one).collect();
            return Aggregate::build(entry, &buffers, ty, None);
        }
        (Some(CoreType::Sampler(_)), _) => {
            let last = parameters
                .last()
                .and_then(|&(_, attrs)| Resource::read(context, attrs.get(context, Resource::KEY)));
            name += if last == Some(resource) {
                "_sampler"
            } else {
                ""
            };
            resource.kind = ResourceKind::Sampler;
        }
        _ => {}
    }
    parameters.push((
        ty,
        Attr::EMPTY_DICTIONARY.with_entry(context, Resource::KEY, Some(resource.build(context))),
    ));
    add_parameter(entry, &name, ty)
}
