//! The inputs and outputs of an entry point that have a location: vertex attributes, varyings and colors.

use crate::attributes::{Attribute, Member, Role};
use crate::types::{Interface, Interpolant};
use koine_core::ops::Func;
use koine_ir::{Context, Text, Type};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Variable<'a> {
    name: &'a str,
    #[serde(flatten)]
    number: Numbering,
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blend_source: Option<u32>,
    #[serde(rename = "type")]
    ty: String,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Numbering {
    Location(u32),
    /// The attachment that an input of a fragment reads.
    Color(u32),
}

/// The parameters and the result of an entry point, with their structs taken apart.
pub(super) struct Signature<'a> {
    context: &'a Context,
    inputs: Vec<Member>,
    outputs: Vec<Member>,
}

impl<'a> Signature<'a> {
    pub(super) fn of(entry: Func<'a>) -> Self {
        let context = entry.context();
        let mut inputs = Vec::new();
        for (index, parameter) in entry.block().arguments().enumerate() {
            if let Some(interface) = Interface::of(context, parameter.ty()) {
                inputs.extend(interface.members);
            } else if let Some(attribute) = Attribute::of_parameter(entry, index) {
                let name = parameter.name().unwrap_or_else(|| Text::new(context, ""));
                inputs.push(Member {
                    name,
                    ty: parameter.ty(),
                    attributes: vec![attribute],
                });
            }
        }
        let result = entry
            .result_type()
            .and_then(|ty| Interface::of(context, ty));
        Self {
            context,
            inputs,
            outputs: result
                .map(|interface| interface.members)
                .unwrap_or_default(),
        }
    }

    /// Whether any input or output has the attribute `role`.
    pub(super) fn has(&self, role: Role) -> bool {
        self.inputs
            .iter()
            .chain(&self.outputs)
            .any(|member| attribute(member, role).is_some())
    }

    pub(super) fn inputs(&self) -> Vec<Variable<'a>> {
        self.inputs
            .iter()
            .filter_map(|member| self.variable(member, Numbering::Color))
            .collect()
    }

    pub(super) fn outputs(&self) -> Vec<Variable<'a>> {
        self.outputs
            .iter()
            .filter_map(|member| self.variable(member, Numbering::Location))
            .collect()
    }

    /// `color` gives the number of a member that is a color attachment.
    fn variable(&self, member: &Member, color: fn(u32) -> Numbering) -> Option<Variable<'a>> {
        let first = member.attributes.first()?;
        let number = match first.role {
            Role::Attribute | Role::Location => Numbering::Location(first.number?),
            Role::Color => color(first.number?),
            _ => return None,
        };
        Some(Variable {
            name: member.name.as_str(self.context),
            number,
            component: first.component,
            blend_source: attribute(member, Role::Index).and_then(|index| index.number),
            ty: self.value_type(member).display(self.context),
        })
    }

    fn value_type(&self, member: &Member) -> Type {
        Interpolant::of(self.context, member.ty).map_or(member.ty, |input| input.value)
    }
}

fn attribute(member: &Member, role: Role) -> Option<Attribute> {
    member
        .attributes
        .iter()
        .copied()
        .find(|attribute| attribute.role == role)
}
