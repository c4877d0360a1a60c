//! `!spirv.struct`

use super::structure_syntax::{parse, print};
use crate::attributes::{NAME, decoration_named};
use crate::names;
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::{Attr, Context, Param, Text, Type};

pub(super) static STRUCT: DataDef = DataDef::new("spirv.struct", "a struct")
    .params(&[
        ParamDef::new("members", ParamKind::List(&ParamKind::Type)),
        ParamDef::new("member_decorations", ParamKind::List(&ParamKind::Attr)),
        super::aggregate::DECORATIONS,
    ])
    .identified(parse, print)
    .verify(verify)
    .alias(|context, ty| {
        let given = ty
            .identity(context)
            .and_then(|identity| names::given_symbol_name(identity.as_str(context)));
        given.unwrap_or("struct").into()
    });

/// A member of a [`Struct`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its type.
    pub ty: Type,
    /// A dictionary, with its `offset` and its [name](crate::attributes::NAME) among the rest.
    pub decorations: Attr,
}

/// `!spirv.struct`
#[derive(Clone, Copy, Debug)]
pub struct Struct<'c> {
    /// What tells it from structs that look the same. It is also its name, unless it is automatic.
    pub identity: Option<Text>,
    /// A dictionary.
    pub decorations: Attr,
    types: &'c [Param],
    member_decorations: &'c [Param],
}

impl<'c> Struct<'c> {
    pub(crate) const DEF: &'static DataDef = &STRUCT;

    /// The parts of `ty`, if it is a struct whose members are known.
    pub fn of(context: &'c Context, ty: Type) -> Option<Self> {
        let [types, member_decorations, decorations] = ty.params_of(context, &STRUCT)? else {
            return None;
        };
        let types = types.items();
        let member_decorations = member_decorations.items();
        Some(Self {
            identity: ty.identity(context),
            decorations: decorations.as_attr()?,
            types,
            member_decorations,
        })
    }

    /// The struct of these members. `None` if `identity` already stands for a different one.
    pub fn build(
        context: &Context,
        identity: Option<Text>,
        members: &[Member],
        decorations: Attr,
    ) -> Option<Type> {
        let params = Self::params(members, decorations);
        let Some(identity) = identity else {
            return Some(Type::dialect(context, &STRUCT, params));
        };
        let ty = Type::identified(context, &STRUCT, identity);
        if ty.complete(context, &params) {
            Some(ty)
        } else {
            None
        }
    }

    pub(crate) fn params(members: &[Member], decorations: Attr) -> [Param; 3] {
        let types = members
            .iter()
            .map(|member| Param::Type(member.ty))
            .collect();
        [
            types,
            members
                .iter()
                .map(|member| Param::Attr(member.decorations))
                .collect(),
            Param::Attr(decorations),
        ]
    }

    /// The member at `index`.
    pub fn member(self, index: usize) -> Option<Member> {
        Some(Member {
            ty: self.types.get(index)?.as_type()?,
            decorations: self.member_decorations.get(index)?.as_attr()?,
        })
    }

    /// The members, in order.
    pub fn members(self) -> impl ExactSizeIterator<Item = Member> + Clone + use<'c> {
        let unchecked = Member {
            ty: Type::NONE,
            decorations: Attr::EMPTY_DICTIONARY,
        };
        (0..self.types.len()).map(move |index| self.member(index).unwrap_or(unchecked))
    }
}

fn verify(context: &Context, params: &[Param]) -> Result<(), String> {
    let types = params[0].items();
    let member_decorations = params[1].items();
    if types.len() != member_decorations.len() {
        return Err("a struct needs one dictionary of decorations for each member".into());
    }
    for ty in types.iter().filter_map(Param::as_type) {
        super::element::check_element(context, ty)?;
    }
    let dictionaries = member_decorations
        .iter()
        .chain(&params[2..])
        .filter_map(Param::as_attr);
    for dictionary in dictionaries {
        let entries = dictionary
            .as_dictionary(context)
            .ok_or("decorations must be a dictionary")?;
        for entry in entries {
            let key = entry.name.as_str(context);
            let is_names = key == NAME && names::explicit(context, entry.value).is_some();
            if !is_names && decoration_named(key).is_none() {
                return Err(format!(
                    "a struct has `{key}`, which is neither a decoration nor a list of names"
                ));
            }
        }
    }
    Ok(())
}
