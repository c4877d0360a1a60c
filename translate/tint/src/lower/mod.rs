//! Turns the tree into core IR. It rejects what it cannot translate, and leaves the rest to the verifier.

mod attributes;
mod body;
mod builtins;
mod constants;
mod continuing;
mod control;
mod function;
mod grid_index;
mod instructions;
mod root;
mod types;

use crate::tree::{Dump, Instruction, Token};
use koine_core::NewGlobal;
use koine_core::attributes::Capabilities;
use koine_core::ops::CoreModule;
use koine_core::transforms::support::allow;
use koine_ir::{Builder, Context, Diagnostic, Module, Text, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a name at module scope stands for.
#[derive(Clone, Copy)]
enum Symbol<'d> {
    Global(NewGlobal),
    Override(Text, Type),
    Function(Text),
    /// A computation on overrides. It is repeated in each body that uses it.
    Expression(&'d Instruction<'d>),
}

/// What has been lowered at module scope.
struct Unit<'d> {
    context: &'d Context,
    structs: FxHashMap<&'d str, Type>,
    symbols: FxHashMap<&'d str, Symbol<'d>>,
    /// The names in the dump that a made-up symbol name must avoid.
    written_names: FxHashSet<&'d str>,
    capabilities: Capabilities,
}

pub(crate) fn lower(context: &Context, dump: &Dump<'_>) -> Result<Module, Diagnostic> {
    let mut written_names = FxHashSet::default();
    for instruction in &dump.root {
        for result in &instruction.results {
            written_names.insert(&result.name.text[1..]);
        }
    }
    for function in &dump.functions {
        written_names.insert(&function.result.name.text[1..]);
    }
    let mut unit = Unit {
        context,
        structs: FxHashMap::default(),
        symbols: FxHashMap::default(),
        written_names,
        capabilities: Capabilities::NONE,
    };
    let mut outcome = Ok(());
    let mut module = CoreModule::new_module(context, dump.location, Capabilities::NONE, |module| {
        outcome = unit.fill(module, dump)
    });
    outcome?;
    allow(&mut module, unit.capabilities)?;
    Ok(module)
}

impl<'d> Unit<'d> {
    fn fill(&mut self, module: &mut Builder<'_>, dump: &'d Dump<'d>) -> Result<(), Diagnostic> {
        for structure in &dump.structures {
            self.structure(structure)?;
        }
        for instruction in &dump.root {
            self.root_instruction(module, instruction)?;
        }
        for name in dump.functions.iter().map(|function| function.result.name) {
            self.define(name, Symbol::Function(self.symbol_name(name, "function")))?;
        }
        for function in &dump.functions {
            self.function(module, function)?;
        }
        Ok(())
    }

    fn define(&mut self, name: Token<'d>, symbol: Symbol<'d>) -> Result<(), Diagnostic> {
        if self.symbols.insert(name.text, symbol).is_some() {
            return Err(defined_twice(name));
        }
        Ok(())
    }

    /// The symbol for `%name`. One that Tint only numbered is called after its `kind`.
    fn symbol_name(&self, name: Token<'_>, kind: &str) -> Text {
        let written = &name.text[1..];
        if !written.starts_with(|first: char| first.is_ascii_digit()) {
            return Text::new(self.context, written);
        }
        let mut made_up = format!("{kind}_{written}");
        while self.written_names.contains(made_up.as_str()) {
            made_up.insert(0, '_');
        }
        Text::new(self.context, made_up)
    }

    fn allow(&mut self, capability: Capabilities) {
        self.capabilities = self.capabilities | capability;
    }
}

fn defined_twice(name: Token<'_>) -> Diagnostic {
    name.error(format!("`{}` is defined twice", name.text))
}

fn undefined(name: Token<'_>) -> Diagnostic {
    name.error(format!("`{}` is not defined before this", name.text))
}

/// Exactly `N` operands or arguments of `owner`.
fn exactly<'t, T, const N: usize>(
    owner: Token<'_>,
    items: &'t [T],
    noun: &str,
) -> Result<&'t [T; N], Diagnostic> {
    let plural = if N == 1 { "" } else { "s" };
    items.try_into().map_err(|_| {
        owner.error(format!(
            "`{}` takes {N} {noun}{plural}, not {}",
            owner.text,
            items.len()
        ))
    })
}
