//! Definitions of a dialect's types and attributes.

use super::{AttrConstraint, EnumDef};
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};
use crate::{Attr, Context, Dimension, Param, Type};

/// The kind of [`Param`] that stands in one place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ParamKind {
    /// [`Param::Int`]
    Int,
    /// [`Param::Enum`], of this enumeration.
    Enum(&'static EnumDef),
    /// [`Param::Text`]
    Text,
    /// [`Param::Type`]
    Type,
    /// [`Param::Attr`]
    Attr,
    /// [`Param::List`], of this kind.
    List(&'static ParamKind),
}

impl ParamKind {
    fn allows(&self, param: &Param, is_allowed: &dyn Fn(Attr) -> bool) -> bool {
        match (self, param) {
            (Self::Int, Param::Int(_))
            | (Self::Text, Param::Text(_))
            | (Self::Type, Param::Type(_)) => true,
            (Self::Attr, Param::Attr(attr)) => is_allowed(*attr),
            (Self::Enum(def), Param::Enum(value)) => def.holds(*value),
            (Self::List(kind), Param::List(items)) => {
                items.iter().all(|item| kind.allows(item, is_allowed))
            }
            _ => false,
        }
    }
}

/// One parameter of a [`DataDef`].
#[derive(Clone, Copy, Debug)]
pub struct ParamDef {
    name: &'static str,
    kind: ParamKind,
    is_optional: bool,
    pub(crate) number: Option<Type>,
}

impl ParamDef {
    /// A parameter that is always there.
    pub const fn new(name: &'static str, kind: ParamKind) -> Self {
        Self {
            name,
            kind,
            is_optional: false,
            number: None,
        }
    }

    /// Lets the parameter be [`Param::Absent`].
    pub const fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    /// Narrows an attribute, or a list of them, to numbers of `ty`, which are written without it.
    pub const fn number(self, ty: Type) -> Self {
        Self {
            number: Some(ty),
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The kind.
    pub const fn kind(&self) -> ParamKind {
        self.kind
    }

    /// Whether it may be absent.
    pub const fn is_optional(&self) -> bool {
        self.is_optional
    }
}

type ParseParams = fn(&mut dyn Parser<'_>) -> Parsed<Vec<Param>>;
type PrintParams = fn(&mut Printer<'_>, &[Param]);
type ParseType = fn(&mut dyn Parser<'_>) -> Parsed<Type>;
type PrintType = fn(&mut Printer<'_>, Type);
type VerifyParams = fn(&Context, &[Param]) -> Result<(), String>;
type Shape = fn(&Context, &[Param]) -> Option<(Vec<Dimension>, Type)>;

/// The definition of a type or an attribute: a name and a list of parameters.
///
/// Without a format or hooks it is written `!dialect.name<a, b>` or `#dialect.name<a, b>`, or just by its name
/// if it has no parameters. Optional parameters are then written `name = value`.
#[derive(Clone, Copy)]
pub struct DataDef {
    name: &'static str,
    summary: &'static str,
    documentation: &'static str,
    params: &'static [ParamDef],
    verify: Option<VerifyParams>,
    format: Option<&'static str>,
    pub(crate) syntax: Option<(ParseParams, PrintParams)>,
    pub(crate) identified_syntax: Option<(ParseType, PrintType)>,
    pub(crate) alias: Option<fn(&Context, Type) -> String>,
    pub(crate) shape: Option<Shape>,
}

super::identified_by_name!(DataDef);

impl DataDef {
    /// A definition with no parameters. The summary completes "must be ...", as in "a pointer".
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            documentation: "",
            params: &[],
            verify: None,
            format: None,
            syntax: None,
            identified_syntax: None,
            alias: None,
            shape: None,
        }
    }

    /// Sets the documentation, in Markdown, where the summary does not say enough.
    pub const fn documented(self, documentation: &'static str) -> Self {
        Self {
            documentation,
            ..self
        }
    }

    /// Sets the parameters.
    pub const fn params(self, params: &'static [ParamDef]) -> Self {
        Self { params, ..self }
    }

    /// Adds a rule. It sees only parameters of the right number and kinds.
    pub const fn verify(self, verify: VerifyParams) -> Self {
        Self {
            verify: Some(verify),
            ..self
        }
    }

    /// Gives the syntax of what follows the name, from `` `<` `` to `` `>` ``, as a list of these elements.
    ///
    /// | Element | Stands for |
    /// |---|---|
    /// | `` `to` ``, `` `,` `` | A keyword or punctuation. `` ` ` `` forces a space, and an empty pair forbids one. |
    /// | `$name` | A parameter. A list is in square brackets. |
    /// | `items($name)` | The items of a list, separated by commas. |
    /// | `dimension($name)` | An integer as `4 x`, or `? x` if it is absent. |
    /// | `struct($a, $b)`, `struct(params)` | `a = 1, b = 2`, read in any order, without those that are absent. |
    /// | `(elements)?` | Printed if the parameter marked `^` is there or has items, and read if the token that starts it is next. |
    pub const fn format(self, format: &'static str) -> Self {
        Self {
            format: Some(format),
            ..self
        }
    }

    /// Reads and prints what follows the name, angle brackets included.
    pub const fn syntax(self, parse: ParseParams, print: PrintParams) -> Self {
        Self {
            syntax: Some((parse, print)),
            ..self
        }
    }

    /// Lets a type be [identified](Type::identified). These hooks replace those of
    /// [`syntax`](Self::syntax), and `parse` must [`check`](Self::check) what it builds.
    pub const fn identified(self, parse: ParseType, print: PrintType) -> Self {
        Self {
            identified_syntax: Some((parse, print)),
            ..self
        }
    }

    /// Has the default print style declare each such type once, as an alias named after `suggest`.
    pub const fn alias(self, suggest: fn(&Context, Type) -> String) -> Self {
        Self {
            alias: Some(suggest),
            ..self
        }
    }

    /// Gives a type dimensions and an element type, so that `dense<...>` can have it.
    pub const fn shaped(self, shape: Shape) -> Self {
        Self {
            shape: Some(shape),
            ..self
        }
    }

    /// The full name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it is.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// The documentation, which may be empty.
    pub const fn documentation(&self) -> &'static str {
        self.documentation
    }

    /// The parameters.
    pub const fn param_defs(&self) -> &'static [ParamDef] {
        self.params
    }

    /// The format, if it has one.
    pub const fn format_text(&self) -> Option<&'static str> {
        self.format
    }

    /// The error says what is wrong with the definition.
    pub(super) fn check_definition(&self) -> Result<(), String> {
        if let Some(name) = super::first_repeated(self.params.iter().map(|param| param.name)) {
            return Err(format!("it has two parameters called `{name}`"));
        }
        self.format.map_or(Ok(()), |format| {
            crate::data_format::compile(self, format).map(drop)
        })
    }

    /// Whether its types may be identified.
    pub const fn is_identifiable(&self) -> bool {
        self.identified_syntax.is_some()
    }

    /// Checks the number and kinds of `params`, and then the definition's rule. Readers call it,
    /// so that hooks can index and unwrap parameters.
    pub fn check(&self, context: &Context, params: &[Param]) -> Result<(), String> {
        if params.len() != self.params.len() {
            return Err(format!(
                "`{}` takes {} parameters, not {}",
                self.name,
                self.params.len(),
                params.len()
            ));
        }
        for (def, param) in self.params.iter().zip(params) {
            let is_allowed = |attr| {
                def.number
                    .is_none_or(|ty| AttrConstraint::number("", ty).allows(context, attr))
            };
            if !(def.kind.allows(param, &is_allowed) || def.is_optional && *param == Param::Absent)
            {
                return Err(format!(
                    "the `{}` of `{}` is not of the right kind",
                    def.name, self.name
                ));
            }
        }
        self.verify.map_or(Ok(()), |verify| verify(context, params))
    }
}
