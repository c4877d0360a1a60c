//! What an entry point has in place of a global: a variable of its own, or parameters that the host binds.

use super::handles;
use crate::steps::array_length::{BUFFER_SIZES, SIZE_INDEX};
use crate::steps::overlaps::MAY_OVERLAP;
use crate::steps::shader_io::DRAW_INDEX;
use koine_core::ops::{Constant, Global, Var};
use koine_core::transforms::support::add_parameter;
use koine_core::types::{AddressSpace, CoreType, Pointer, Struct};
use koine_core::{Build, FunctionParameter};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Diagnostic, Location, Text, Type, ValueId};
use koine_msl::attributes::{Resource, ResourceKind};
use koine_msl::ops::{Aggregate, MayOverlap};
use koine_msl::types::ResourceArray;

/// A global, as it is remembered while the module changes.
pub(super) struct Variable {
    pub(super) name: Text,
    /// The type of the value that stands for its address.
    pub(super) ty: Type,
    location: Location,
    origin: Origin,
    may_overlap: bool,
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
        let bound = |kind| Origin::Bound(resource(global, kind));
        global.require(
            global.initializer().entry().is_none(),
            "has an initializer, which `--expand-initializers` must move first",
        )?;
        let origin = match space {
            AddressSpace::Uniform => bound(ResourceKind::Uniform),
            AddressSpace::Storage => bound(ResourceKind::Storage),
            AddressSpace::PushConstant if BUFFER_SIZES.get(*global) => {
                bound(ResourceKind::BufferSizes)
            }
            AddressSpace::PushConstant if DRAW_INDEX.get(*global) => bound(ResourceKind::DrawIndex),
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
            may_overlap: MAY_OVERLAP.get(*global),
        })
    }

    /// Gives `entry` the value, and adds to `parameters` those that it needs for that.
    pub(super) fn provide(
        &self,
        entry: &mut Rewriter<'_>,
        parameters: &mut Vec<FunctionParameter>,
    ) -> ValueId {
        entry.set_location(self.location);
        match self.origin {
            Origin::Bound(resource) => self.bind(entry, resource, parameters),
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

    /// Adds the parameters from which a value of its type is made, and gives that value.
    fn bind(
        &self,
        entry: &mut Rewriter<'_>,
        resource: Resource,
        parameters: &mut Vec<FunctionParameter>,
    ) -> ValueId {
        let context = entry.context();
        let ty = self.ty;
        let name = resource.name.as_str(context);
        if let Some(pair) = Struct::of(context, ty) {
            let mut parts = Vec::new();
            for (member, suffix) in pair.members().zip(["", "_sampler"]) {
                parts.push(self.bind_one(
                    entry,
                    resource,
                    &format!("{name}{suffix}"),
                    member.ty,
                    parameters,
                ));
            }
            return entry.construct(ty, &parts);
        }
        // An array of buffers cannot be one parameter.
        if let Some(ResourceArray {
            element,
            length: Some(length),
        }) = ResourceArray::of(context, ty)
            && Pointer::of(context, element).is_some()
        {
            let mut buffers = Vec::new();
            for index in 0..length {
                let one = Resource {
                    element: Some(index),
                    size_index: resource.size_index.map(|first| first + index),
                    ..resource
                };
                buffers.push(self.bind_one(entry, one, name, element, parameters));
            }
            return Aggregate::build(entry, &buffers, ty, None);
        }
        self.bind_one(entry, resource, name, ty, parameters)
    }

    fn bind_one(
        &self,
        entry: &mut Rewriter<'_>,
        mut resource: Resource,
        name: &str,
        ty: Type,
        parameters: &mut Vec<FunctionParameter>,
    ) -> ValueId {
        let context = entry.context();
        let element = ResourceArray::element_or_self(context, ty);
        if let Some(CoreType::Sampler(_)) = CoreType::of(context, element) {
            resource.kind = ResourceKind::Sampler;
        }
        parameters.push(resource.attach(context, FunctionParameter::new(ty)));
        let parameter = add_parameter(entry, name, ty);
        // Metal assumes nothing of the pointers in an argument buffer.
        if !self.may_overlap || ResourceArray::is_argument_buffer(context, ty) {
            return parameter;
        }
        let hidden = MayOverlap::build(entry, parameter);
        entry.set_name(hidden, name);
        hidden
    }
}

fn resource(global: Global<'_>, kind: ResourceKind) -> Resource {
    Resource {
        name: global.sym_name(),
        kind,
        group: global.binding().map(|binding| binding.group),
        binding: global.binding().map(|binding| binding.number),
        element: None,
        size_index: SIZE_INDEX.get(*global),
    }
}
