//! Definitions of a dialect's types and attributes.

use super::store::SET_PARTS_FIRST;
use super::{AttrConstraint, ParamDef, Store, Syntax, name_hash};
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};
use crate::{Context, Dimension, Param, Type};
use std::sync::Arc;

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
#[derive(Clone)]
pub struct DataDef {
    name: &'static str,
    name_hash: u32,
    summary: &'static str,
    documentation: &'static str,
    params: &'static [ParamDef<'static>],
    verify: Option<VerifyParams>,
    format: Option<&'static str>,
    pub(crate) syntax: Option<Syntax<ParseParams, PrintParams>>,
    pub(crate) identified_syntax: Option<Syntax<ParseType, PrintType>>,
    pub(crate) alias: Option<fn(&Context, Type) -> String>,
    pub(crate) shape: Option<Shape>,
    pub(crate) is_unbracketed: bool,
    /// If it is there, its parts take the place of those above.
    made: Option<Arc<MadeData>>,
}

super::identified_by_name!(DataDef);

type ParamsRule = dyn Fn(&Context, &[Param]) -> Result<(), String> + Sync;

/// What the definition of a type or an attribute can be given [at run time](super#at-run-time).
#[non_exhaustive]
#[expect(missing_docs, reason = "the builders document them")]
pub struct DataParts<'d> {
    pub name: &'d str,
    pub summary: &'d str,
    pub documentation: &'d str,
    pub params: Vec<ParamDef<'d>>,
    pub format: Option<&'d str>,
    /// A rule that carries data. It is checked after that of [`DataDef::verify`].
    pub rule: Option<&'d ParamsRule>,
}

self_cell::self_cell!(
    struct MadeData {
        owner: Store,
        #[covariant]
        dependent: DataParts,
    }
);

impl DataDef {
    /// Changes the parts [at run time](super#at-run-time). `change` gets those that the builders have set.
    ///
    /// # Panics
    /// If it is called twice, or a builder of one of those parts is called afterwards.
    pub fn with_parts(
        mut self,
        change: impl for<'d> FnOnce(&'d Store, &mut DataParts<'d>),
    ) -> Self {
        assert!(self.made.is_none(), "{SET_PARTS_FIRST}");
        let made = MadeData::new(Store::default(), |store| {
            let mut parts = DataParts {
                name: self.name,
                summary: self.summary,
                documentation: self.documentation,
                params: self.params.to_vec(),
                format: self.format,
                rule: None,
            };
            change(store, &mut parts);
            parts
        });
        self.name_hash = name_hash(made.borrow_dependent().name);
        self.made = Some(Arc::new(made));
        self
    }

    /// The summary that [`new`](Self::new) was given, which a `const` can read.
    pub(super) const fn fixed_summary(&self) -> &'static str {
        self.summary
    }
}

impl DataDef {
    /// A definition with no parameters. The summary completes "must be ...", as in "a pointer".
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            name_hash: name_hash(name),
            summary,
            documentation: "",
            params: &[],
            verify: None,
            format: None,
            syntax: None,
            identified_syntax: None,
            alias: None,
            shape: None,
            is_unbracketed: false,
            made: None,
        }
    }

    /// Sets the documentation, in Markdown, where the summary does not say enough.
    pub const fn documented(mut self, documentation: &'static str) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.documentation = documentation;
        self
    }

    /// Sets the parameters.
    pub const fn params(mut self, params: &'static [ParamDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.params = params;
        self
    }

    /// Adds a rule. It sees only parameters of the right number and kinds.
    pub const fn verify(mut self, verify: VerifyParams) -> Self {
        self.verify = Some(verify);
        self
    }

    /// Gives the syntax of what follows the name, from `` `<` `` to `` `>` ``, as a list of these elements.
    ///
    /// | Element | Stands for |
    /// |---|---|
    /// | `` `to` ``, `` `,` `` | A keyword or punctuation. `` ` ` `` forces a space, and an empty pair forbids one. |
    /// | `$name` | A parameter. A list is in square brackets. |
    /// | `items($name)` | The items of a list, separated by commas. |
    /// | `dimension($name)` | An integer as `4 x`, or `? x` if it is absent. |
    /// | `dimensions($name)` | A list of sizes as `2x?x`. |
    /// | `struct($a, $b)`, `struct(params)` | `a = 1, b = 2`, read in any order, without those that are absent. |
    /// | `(elements)?` | Printed if the parameter marked `^` is there or has items, and read if the token that starts it is next. |
    pub const fn format(mut self, format: &'static str) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.format = Some(format);
        self
    }

    /// Reads and prints what follows the name, angle brackets included.
    pub const fn syntax(mut self, parse: ParseParams, print: PrintParams) -> Self {
        self.syntax = Some(Syntax { parse, print });
        self
    }

    /// Writes an attribute as `#dialect<name ...>`, for a syntax that does not start with `<`.
    pub const fn unbracketed(mut self) -> Self {
        self.is_unbracketed = true;
        self
    }

    /// Lets a type be [identified](Type::identified). These hooks replace those of
    /// [`syntax`](Self::syntax), and `parse` must [`check`](Self::check) what it builds.
    pub const fn identified(mut self, parse: ParseType, print: PrintType) -> Self {
        self.identified_syntax = Some(Syntax { parse, print });
        self
    }

    /// Has the default print style declare each such type once, as an alias named after `suggest`.
    pub const fn alias(mut self, suggest: fn(&Context, Type) -> String) -> Self {
        self.alias = Some(suggest);
        self
    }

    /// Gives a type dimensions and an element type, so that `dense<...>` can have it.
    pub const fn shaped(mut self, shape: Shape) -> Self {
        self.shape = Some(shape);
        self
    }

    /// The full name.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().name,
            None => self.name,
        }
    }

    /// What it is.
    #[inline]
    pub fn summary(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().summary,
            None => self.summary,
        }
    }

    /// The documentation, which may be empty.
    #[inline]
    pub fn documentation(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().documentation,
            None => self.documentation,
        }
    }

    /// The parameters.
    #[inline]
    pub fn param_defs(&self) -> &[ParamDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().params,
            None => self.params,
        }
    }

    /// The format, if it has one.
    #[inline]
    pub fn format_text(&self) -> Option<&str> {
        match &self.made {
            Some(made) => made.borrow_dependent().format,
            None => self.format,
        }
    }

    /// The error says what is wrong with the definition.
    pub(super) fn check_definition(&self) -> Result<(), String> {
        if let Some(name) =
            super::first_repeated(self.param_defs().iter().map(|param| param.name()))
        {
            return Err(format!("it has two parameters called `{name}`"));
        }
        if let Some(format) = self.format_text() {
            crate::data_format::compile(self, format)?;
        }
        Ok(())
    }

    /// Whether its types may be identified.
    pub const fn is_identifiable(&self) -> bool {
        self.identified_syntax.is_some()
    }

    /// Checks the number and kinds of `params`, and then the definition's rule. Readers call it,
    /// so that hooks can index and unwrap parameters.
    pub fn check(&self, context: &Context, params: &[Param]) -> Result<(), String> {
        if params.len() != self.param_defs().len() {
            return Err(format!(
                "`{}` takes {} parameters, not {}",
                self.name(),
                self.param_defs().len(),
                params.len()
            ));
        }
        for (def, param) in self.param_defs().iter().zip(params) {
            let is_allowed = |attr| {
                def.number
                    .is_none_or(|ty| AttrConstraint::number("", ty).allows(context, attr))
            };
            let is_left_out = def.is_optional() && *param == Param::Absent;
            if !is_left_out && !def.kind().allows(param, &is_allowed) {
                return Err(format!(
                    "the `{}` of `{}` is not of the right kind",
                    def.name(),
                    self.name()
                ));
            }
        }
        if let Some(verify) = self.verify {
            verify(context, params)?;
        }
        if let Some(made) = &self.made
            && let Some(rule) = made.borrow_dependent().rule
        {
            rule(context, params)?;
        }
        Ok(())
    }
}
