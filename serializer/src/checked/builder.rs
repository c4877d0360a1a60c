//! Builds the types, attributes and aliases of one file.

use super::{Mistake, moved};
use crate::TextParser;
use koine_ir::definition::DataDef;
use koine_ir::limits::DATA_DEPTH;
use koine_ir::{
    Alias, Attr, AttrKind, Context, Diagnostic, Location, NamedAttr, Node, Param, Text, TooLarge,
    Type, TypeKind,
};
use rustc_hash::FxHashSet;

pub(crate) struct Builder<'a> {
    pub(crate) context: &'a Context,
    parser: &'a dyn TextParser,
    /// How many entries are being built, one inside another.
    depth: u32,
    /// What has been searched for identified types with no body.
    searched: FxHashSet<Node>,
    type_aliases: FxHashSet<Text>,
    attr_aliases: FxHashSet<Text>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(context: &'a Context, parser: &'a dyn TextParser) -> Self {
        Self {
            context,
            parser,
            depth: 0,
            searched: FxHashSet::default(),
            type_aliases: FxHashSet::default(),
            attr_aliases: FxHashSet::default(),
        }
    }

    /// Steps into an entry that another refers to. This is also what stops a cycle.
    pub(crate) fn enter(&mut self) -> Result<(), Mistake> {
        /// Keys and file names can be entries of their own, below the deepest level that counts.
        const SLACK: u32 = 8;
        self.depth += 1;
        if self.depth > DATA_DEPTH + SLACK {
            return Err(format!("{}, or one holds itself", TooLarge::Depth).into());
        }
        Ok(())
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(crate) fn parse_type(&self, text: &str) -> Result<Type, Mistake> {
        self.parser.parse_type(self.context, text).map_err(unplaced)
    }

    pub(crate) fn parse_attr(&self, text: &str) -> Result<Attr, Mistake> {
        self.parser
            .parse_attribute(self.context, text)
            .map_err(unplaced)
    }

    pub(crate) fn ty(&self, kind: TypeKind) -> Result<Type, Mistake> {
        kind.check(self.context)?;
        if let TypeKind::Dialect { def, params } = &kind {
            def.check(self.context, params)?;
        }
        self.within_limits(Type::new(self.context, kind.normalized(self.context)))
    }

    pub(crate) fn attr(&self, kind: AttrKind) -> Result<Attr, Mistake> {
        let context = self.context;
        kind.check(context)?;
        self.within_limits(match kind {
            AttrKind::Dialect { def, params } => {
                def.check(context, &params)?;
                Attr::dialect(context, &def, params)
            }
            AttrKind::Dense { ty, elements } => Attr::dense(context, ty, elements),
            AttrKind::DenseStrings { ty, strings }
                if strings.len() > 1 && strings.iter().all(|&s| s == strings[0]) =>
            {
                Attr::new(
                    context,
                    AttrKind::DenseStrings {
                        ty,
                        strings: strings[..1].into(),
                    },
                )
            }
            AttrKind::String {
                text,
                ty: Some(Type::NONE),
            } => Attr::text(context, text),
            kind => Attr::new(context, kind),
        })
    }

    fn within_limits<T: Into<Node> + Copy>(&self, node: T) -> Result<T, Mistake> {
        node.into().check_limits(self.context)?;
        Ok(node)
    }

    /// The limits are for its values, because the dictionary of an op is not a level of nesting.
    pub(crate) fn dictionary(&self, entries: &[NamedAttr]) -> Result<Attr, Mistake> {
        let context = self.context;
        for entry in entries {
            self.within_limits(entry.value)?;
        }
        if entries
            .iter()
            .any(|entry| entry.name.as_bytes(context).is_empty())
        {
            return Err("the name of an attribute cannot be empty".into());
        }
        let dictionary = Attr::dictionary(context, entries.iter().copied());
        if dictionary
            .as_dictionary(context)
            .is_some_and(|kept| kept.len() != entries.len())
        {
            return Err("a dictionary has the same name twice".into());
        }
        Ok(dictionary)
    }

    /// The unregistered attribute `untyped`, with a type.
    pub(crate) fn typed_opaque(&self, untyped: Attr, ty: Type) -> Result<Attr, Mistake> {
        let AttrKind::Opaque { dialect, body, .. } = *untyped.kind(self.context) else {
            return Err("only an attribute of an unregistered dialect can be given a type".into());
        };
        let ty = if ty == Type::NONE { None } else { Some(ty) };
        self.attr(AttrKind::Opaque { dialect, body, ty })
    }

    /// Gives the identified `ty`, of `def`, its parameters.
    pub(crate) fn complete(
        &self,
        ty: Type,
        def: &DataDef,
        params: &[Param],
    ) -> Result<Type, Mistake> {
        if !def.is_identifiable() {
            return Err(format!("`!{}` cannot be an identified type", def.name()).into());
        }
        def.check(self.context, params)?;
        if !ty.complete(self.context, params) {
            return Err(format!("two different `!{}` have the same name", def.name()).into());
        }
        self.within_limits(ty)
    }

    /// Text may mention an identified type whose body is in another entry. Once all are built,
    /// this finds any inside `node` that still has none.
    pub(crate) fn check_bodies(&mut self, node: Node) -> Result<(), Mistake> {
        let context = self.context;
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if let Node::Type(ty) = node
                && matches!(ty.kind(context), TypeKind::Identified(identified) if identified.params().is_none())
            {
                return Err(format!("`{}` is never given a body", ty.display(context)).into());
            }
            node.for_each_child(context, |child| {
                if self.searched.insert(child) {
                    pending.push(child);
                }
            });
        }
        Ok(())
    }

    pub(crate) fn type_def(&self, name: &str) -> Result<&'a DataDef, Mistake> {
        self.context
            .registry()
            .type_def(name)
            .ok_or_else(|| format!("`!{name}` is not a registered type").into())
    }

    pub(crate) fn attr_def(&self, name: &str) -> Result<&'a DataDef, Mistake> {
        self.context
            .registry()
            .attr_def(name)
            .ok_or_else(|| format!("`#{name}` is not a registered attribute").into())
    }

    pub(crate) fn alias(&mut self, name: Text, target: Node) -> Result<Alias, Mistake> {
        let spelled = name.as_str(self.context);
        let is_number = !spelled.is_empty() && spelled.bytes().all(|byte| byte.is_ascii_digit());
        if !(is_number || koine_ir::syntax::is_value_name(spelled)) || spelled.contains('.') {
            return Err(format!("`{spelled}` cannot be the name of an alias").into());
        }
        let names = match target {
            Node::Type(_) => &mut self.type_aliases,
            Node::Attr(_) => &mut self.attr_aliases,
        };
        if !names.insert(name) {
            return Err(format!("the alias `{spelled}` is defined twice").into());
        }
        Ok(Alias { name, target })
    }
}

/// The parser's place is in the text alone, which means nothing to the user.
fn unplaced(error: Diagnostic) -> Mistake {
    Mistake(moved(&error, Location::Unknown))
}
