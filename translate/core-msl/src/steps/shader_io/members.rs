//! The struct of the inputs or the outputs of an entry point.

use super::entry::{Entry, Variable};
use koine_core::types::Shape;
use koine_ir::transform::Rewriter;
use koine_ir::{Context, Text, Type};
use koine_msl::attributes::{Attribute, Member};
use koine_msl::types::Interface;

/// The members of an interface under construction.
#[derive(Default)]
pub(super) struct Members(Vec<Member>);

impl Members {
    pub(super) fn add(&mut self, name: Text, ty: Type, attributes: Vec<Attribute>) -> u32 {
        self.0.push(Member {
            name,
            ty,
            attributes,
        });
        self.0.len() as u32 - 1
    }

    /// A vertex attribute is one member, whose lanes several variables may share.
    pub(super) fn add_lanes(
        &mut self,
        context: &Context,
        variable: &Variable,
        attributes: Vec<Attribute>,
    ) -> u32 {
        let scalar = |ty| Shape::of(context, ty).map(|shape| shape.scalar);
        let is_shared = |member: &Member| {
            member.attributes == attributes && scalar(member.ty) == scalar(variable.ty)
        };
        let index = match self.0.iter().position(is_shared) {
            Some(index) => index as u32,
            None => self.add(variable.name, variable.ty, attributes),
        };
        let member = &mut self.0[index as usize];
        let end = variable.lanes(context).last().map_or(1, |last| last + 1);
        if let Some(shape) = Shape::of(context, member.ty) {
            member.ty = shape.scalar.lanes(shape.lanes.max(end)).ty(context);
        }
        index
    }

    /// The member of this type and with these attributes, which is added if there is none yet.
    pub(super) fn share(&mut self, name: Text, ty: Type, attributes: Vec<Attribute>) -> u32 {
        match self
            .0
            .iter()
            .position(|member| member.attributes == attributes && member.ty == ty)
        {
            Some(index) => index as u32,
            None => self.add(name, ty, attributes),
        }
    }

    pub(super) fn finish(self, function: &Rewriter<'_>, entry: &Entry, side: &str) -> Option<Type> {
        if self.0.is_empty() {
            return None;
        }
        let context = function.context();
        let name = Text::new(context, format!("{}_{side}", entry.name.as_str(context)));
        let members = self.0;
        Some(Interface { name, members }.build(context))
    }
}
