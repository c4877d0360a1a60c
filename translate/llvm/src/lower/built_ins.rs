//! The built-in variables of a kernel.

use super::types::shape_type;
use super::{Lowered, Shared};
use crate::tree::{Global, GlobalId, GlobalKind};
use crate::types::Shape;
use koine_ir::{Attr, Context, NewOp, Text, Type};
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{BuiltIn, Decoration, StorageClass};
use koine_spirv::ops::GlobalVariable;

/// What the name of a built-in variable, or of a function that reads it, starts with.
pub(super) const PREFIX: &str = "__spirv_BuiltIn";

pub(super) fn symbol(context: &Context, built_in: BuiltIn) -> Text {
    Text::new(context, format!("{PREFIX}{built_in:?}"))
}

impl<'a> Shared<'a> {
    /// The name and the declared shape of `id`, if it stands for a built-in variable.
    pub(super) fn as_built_in(&self, id: GlobalId) -> Option<(&'a str, Shape)> {
        let Global {
            name,
            kind: GlobalKind::Variable(variable),
            ..
        } = &self.unit.globals[id.0]
        else {
            return None;
        };
        Some((
            name.given(self.context)?.strip_prefix(PREFIX)?,
            variable.ty.shape()?,
        ))
    }

    pub(super) fn built_in_named(&self, name: &str) -> Lowered<BuiltIn> {
        BuiltIn::DEF
            .value_of(name)
            .map(BuiltIn)
            .ok_or_else(|| self.error(format!("SPIR-V has no built-in variable `{name}`")))
    }

    /// Declares `built_in`, for `reader`. Gives the shape that OpenCL has for it, and the type of its address.
    pub(super) fn built_in(
        &mut self,
        built_in: BuiltIn,
        reader: GlobalId,
    ) -> Lowered<(Shape, Type)> {
        use BuiltIn as B;
        let context = self.context;
        let size = self.unit.types.size;
        let shape = match built_in {
            B::GlobalInvocationId | B::LocalInvocationId | B::WorkgroupId | B::GlobalOffset => {
                size.times(3)
            }
            B::GlobalSize | B::WorkgroupSize | B::EnqueuedWorkgroupSize | B::NumWorkgroups => {
                size.times(3)
            }
            B::GlobalLinearId | B::LocalInvocationIndex => size,
            B::WorkDim
            | B::SubgroupSize
            | B::SubgroupMaxSize
            | B::NumSubgroups
            | B::NumEnqueuedSubgroups => Shape::WORD,
            B::SubgroupId | B::SubgroupLocalInvocationId => Shape::WORD,
            B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask => Shape::WORD.times(4),
            _ => {
                return Err(self.error(format!("a kernel has no built-in variable `{built_in:?}`")));
            }
        };
        let ty = self.pointer(shape_type(context, shape), StorageClass::Input);
        let readers = self.built_ins.entry(built_in).or_insert_with(|| {
            let mut op = NewOp::new(context, GlobalVariable::DEF, self.location);
            op.attr("sym_name", Attr::text(context, symbol(context, built_in)))
                .attr("type", Attr::of_type(context, ty));
            op.attr("built_in", Attr::string(context, format!("{built_in:?}")));
            op.attr(decoration_key(Decoration::Constant), Attr::UNIT);
            self.declarations.push(op);
            Vec::new()
        });
        readers.push(reader);
        Ok((shape, ty))
    }
}
