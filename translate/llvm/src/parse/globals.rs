//! Global variables, aliases and metadata nodes.

use super::{Pair, Reader, Rule, child, children};
use crate::tree::{
    Cast, Global, GlobalId, GlobalKind, Kind, Metadata, NamedTuple, Value, Variable,
};
use koine_ir::{Diagnostic, Text};

/// The linkages of what no other module can refer to, or has its own copy of.
const HIDDEN: [&str; 3] = ["private", "internal", "available_externally"];

/// How many aliases may stand between a name and what it means.
const ALIAS_CHAIN: usize = 16;

impl<'t> Reader<'_, 't> {
    pub(super) fn variable(&mut self) -> Result<(), Diagnostic> {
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
    }

    fn alias(&mut self, pair: &Pair<'t>) -> Result<(), Diagnostic> {
        let [_, target] =
            children(child(pair, Rule::aliasee).expect("the grammar has no third form"));
        let value = match target.as_rule() {
            Rule::typed => self.typed(target.clone())?.value,
            _ => Value::Expression(Box::new(self.expression(target.clone())?)),
        };
        let id = named_by(&value).ok_or_else(|| {
            self.error(&target, "an alias must name a whole variable or function")
        })?;
        self.define_global(pair, GlobalKind::Alias(id))
    }

    /// Defines the global whose name and linkage are among the children of `pair`.
    pub(super) fn define_global(
        &mut self,
        pair: &Pair<'t>,
        kind: GlobalKind,
    ) -> Result<(), Diagnostic> {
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
        Ok(())
    }

    /// `!name = ...`
    pub(super) fn node(&mut self) -> Result<(), Diagnostic> {
        let pair = self
            .statement
            .matched(Rule::node, self.statement.text, "metadata")?;
        if let Some(tuple) = child(&pair, Rule::tuple)
            && let Metadata::Tuple(items) = self.metadata(tuple)?
        {
            let [name] = children(pair);
            let name = Text::new(self.context, &name.as_str()[1..]);
            let location = self.statement.location();
            self.unit
                .metadata
                .insert(name, NamedTuple { items, location });
        }
        Ok(())
    }

    /// Checks that every global is defined, and makes each alias name a variable or a function.
    pub(super) fn resolve_globals(&mut self) -> Result<(), Diagnostic> {
        let globals = &mut self.unit.globals;
        for index in 0..globals.len() {
            let global = &globals[index];
            let error = |mistake: &str| {
                Diagnostic::error(
                    global.location,
                    format!("`@{}` {mistake}", global.name.spelled(self.context)),
                )
            };
            // Intrinsics need no declaration.
            let is_intrinsic = global
                .name
                .given(self.context)
                .is_some_and(|name| name.starts_with("llvm."));
            match global.kind {
                GlobalKind::Undefined if !is_intrinsic => return Err(error("is not defined")),
                GlobalKind::Alias(_) => {
                    let Some(target) = follow_aliases(globals, GlobalId(index)) else {
                        return Err(error(&format!(
                            "leads through more than {ALIAS_CHAIN} aliases"
                        )));
                    };
                    globals[index].kind = GlobalKind::Alias(target);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn follow_aliases(globals: &[Global], mut id: GlobalId) -> Option<GlobalId> {
    for _ in 0..ALIAS_CHAIN {
        match globals[id.0].kind {
            GlobalKind::Alias(target) => id = target,
            _ => return Some(id),
        }
    }
    None
}

/// The global that `value` is, or is a `bitcast` of.
pub(super) fn named_by(value: &Value) -> Option<GlobalId> {
    let uncast = match value {
        Value::Expression(cast) if cast.kind == Kind::Cast(Cast::Bits) => &cast.operands[0].value,
        other => other,
    };
    match *uncast {
        Value::Global(id) => Some(id),
        _ => None,
    }
}
