//! Global variables, aliases and metadata nodes.

use super::{Pair, Parsed, Reader, Rule, child, children};
use crate::tree::{Cast, GlobalId, GlobalKind, Kind, Metadata, Operand, Value, Variable};
use koine_ir::{Diagnostic, Text};

/// The linkages of what no other module can refer to, or has its own copy of.
const HIDDEN: [&str; 3] = ["private", "internal", "available_externally"];

/// How many aliases may stand between a name and what it means.
const ALIAS_CHAIN: usize = 16;

impl<'t> Reader<'_, 't> {
    pub(super) fn variable(&mut self) -> Parsed {
        let pair =
            self.statement
                .matched(Rule::variable, self.statement.text, "global variable")?;
        if let Some(word) = pair
            .clone()
            .into_inner()
            .find(|word| word.as_str() == "thread_local")
        {
            return Err(self.error(&word, "SPIR-V has no thread-local variables"));
        }
        let Some(contents) = child(&pair, Rule::contents) else {
            return self.alias(&pair);
        };
        let [mutability, ty] = children(contents.clone());
        let pointer = self.pointer(child(&pair, Rule::space))?;
        let ty = self.ty(ty)?;
        let is_constant = mutability.as_str() == "constant";
        let mut variable = Variable {
            pointer,
            ty,
            is_constant,
            initializer: None,
            align: None,
        };
        for part in contents.into_inner().skip(2) {
            match part.as_rule() {
                Rule::align => variable.align = Some(self.align(part)?),
                Rule::attachment | Rule::word | Rule::string | Rule::integer | Rule::pointee => {}
                _ => variable.initializer = Some(self.operand(part, ty)?),
            }
        }
        self.define_global(&pair, GlobalKind::Variable(variable))
            .map(drop)
    }

    fn alias(&mut self, pair: &Pair<'t>) -> Parsed {
        let [_, target] =
            children(child(pair, Rule::aliasee).expect("the grammar has no third form"));
        let value = match target.as_rule() {
            Rule::typed => self.typed(target.clone())?.value,
            _ => Value::Expression(Box::new(self.expression(target.clone())?)),
        };
        let id = named_by(&value).ok_or_else(|| {
            self.error(&target, "an alias must name a whole variable or function")
        })?;
        self.define_global(pair, GlobalKind::Alias(id)).map(drop)
    }

    /// Defines the global whose name and linkage are among the children of `pair`.
    pub(super) fn define_global(&mut self, pair: &Pair<'t>, kind: GlobalKind) -> Parsed<GlobalId> {
        let name = child(pair, Rule::global).expect("the grammar asks for a name");
        let id = self.global(&name)?;
        if !matches!(self.unit.globals[id.0].kind, GlobalKind::Undefined) {
            let error = self.error(&name, format!("`{}` is defined twice", name.as_str()));
            return Err(
                error.with_label(self.unit.globals[id.0].location, "it is first defined here")
            );
        }
        let global = &mut self.unit.globals[id.0];
        global.is_visible = !pair
            .clone()
            .into_inner()
            .any(|word| HIDDEN.contains(&word.as_str()));
        global.kind = kind;
        global.location = self.statement.location();
        self.unit.order.push(id);
        Ok(id)
    }

    /// `!name = ...`
    pub(super) fn node(&mut self) -> Parsed {
        let pair = self
            .statement
            .matched(Rule::node, self.statement.text, "metadata")?;
        if let Some(Metadata::Tuple(items)) = child(&pair, Rule::tuple)
            .map(|tuple| self.metadata(tuple))
            .transpose()?
        {
            let [name] = children(pair);
            self.unit.metadata.insert(
                Text::new(self.context, &name.as_str()[1..]),
                (items, self.statement.location()),
            );
        }
        Ok(())
    }

    /// Checks that every global is defined, and makes each alias name a variable or a function.
    pub(super) fn resolve_globals(&mut self) -> Parsed {
        let globals = &mut self.unit.globals;
        for id in 0..globals.len() {
            let next = |id: &GlobalId| {
                if let GlobalKind::Alias(target) = globals[id.0].kind {
                    Some(target)
                } else {
                    None
                }
            };
            let last = std::iter::successors(Some(GlobalId(id)), next)
                .take(ALIAS_CHAIN)
                .find(|id| next(id).is_none());
            let global = &mut globals[id];
            let message = match (&mut global.kind, last) {
                (GlobalKind::Alias(target), Some(last)) => {
                    *target = last;
                    continue;
                }
                (GlobalKind::Alias(_), None) => {
                    format!("leads through more than {ALIAS_CHAIN} aliases")
                }
                // Intrinsics need no declaration.
                (GlobalKind::Undefined, _)
                    if !global
                        .name
                        .given(self.context)
                        .is_some_and(|name| name.starts_with("llvm.")) =>
                {
                    "is not defined".into()
                }
                _ => continue,
            };
            return Err(Diagnostic::error(
                global.location,
                format!("`@{}` {message}", global.name.spelled(self.context)),
            ));
        }
        Ok(())
    }
}

/// The global that `value` is, or is a `bitcast` of.
pub(super) fn named_by(value: &Value) -> Option<GlobalId> {
    match value {
        Value::Global(id) => Some(*id),
        Value::Expression(cast) if cast.kind == Kind::Cast(Cast::Bits) => match cast.operands[..] {
            [
                Operand {
                    value: Value::Global(id),
                    ..
                },
            ] => Some(id),
            _ => None,
        },
        _ => None,
    }
}
