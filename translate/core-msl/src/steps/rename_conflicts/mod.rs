//! Core's names are any text and may repeat. Each thing that Metal declares gets an identifier of its own, which
//! is the user's name wherever that is free. No local hides another name, so scopes need no thought.

mod names;
mod types;

use koine_core::References;
use koine_core::ops::{CoreModule, Func, Override, SYMBOL_NAME, WorkgroupExtent, is_declaration};
use koine_core::transforms::support::{Symbols, parameter_values, retype, sole_module};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_body};
use koine_ir::{Diagnostic, Module, Namer, Op, OpId, Text, Type, ValueId};
use koine_msl::attributes::ORIGINAL_NAME;
use koine_msl::names::STYLE;
use koine_msl::ops::{Table, TableValue};
use koine_msl::types::{Declaration, used_in};
use names::name_all;
use rustc_hash::FxHashMap;
use types::TypeRenamer;

pub(crate) static PASS: Pass = Pass::new(
    "rename-conflicts",
    "Gives every symbol, struct, member and local an identifier that nothing else in Metal has.",
    run,
)
.hidden();

/// The names that some symbols are to ask for, in place of their own.
pub(crate) type ChosenNames = FxHashMap<OpId, Text>;

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    rename(module, &ChosenNames::default())
}

/// Whether the host looks `symbol` up by its name.
pub(crate) fn is_public(symbol: Op<'_>) -> bool {
    symbol.is(Override::DEF) || is_entry_point(symbol)
}

fn is_entry_point(symbol: Op<'_>) -> bool {
    Func::of(symbol).is_some_and(Func::is_entry_point)
}

pub(crate) fn rename(module: &mut Module, chosen: &ChosenNames) -> Result<(), Vec<Diagnostic>> {
    let plan = Plan::of(CoreModule::find(module)?, chosen);
    let mut symbols = Symbols::of(module)?;
    for symbol in symbols.ids() {
        plan.rename_symbol(&mut symbols, symbol);
    }
    if !plan.types.is_empty() {
        retype(module, |_, ty| plan.types.get(&ty).copied())?;
    }
    for_each_body(module, |body| {
        let mut locals = parameter_values(body);
        for op in body.ops() {
            if is_declaration(body.op(op)) {
                locals.push(body.body().result(op, 0));
            } else {
                plan.update_references(body, op);
            }
        }
        plan.name_locals(body, &locals);
        Ok(())
    })
}

/// The new names at program scope.
struct Plan {
    globals: Namer<'static>,
    /// The symbols that change, by their old names.
    symbols: FxHashMap<Text, Text>,
    /// The types that change.
    types: FxHashMap<Type, Type>,
}

impl Plan {
    fn of(module: CoreModule<'_>, chosen: &ChosenNames) -> Self {
        let context = module.context();
        // The earlier of two keeps the name that both ask for.
        let mut in_order: Vec<_> = module.children().collect();
        in_order.sort_by_key(|&symbol| (!is_entry_point(symbol), !is_public(symbol)));
        let mut wanted = Vec::new();
        for symbol in &in_order {
            wanted.push(chosen.get(&symbol.id()).copied().or(symbol.symbol_name()));
        }
        let mut used_types = Vec::new();
        let mut declared_types = Vec::new();
        for (ty, _) in used_in(module) {
            used_types.push(ty);
            if let Some(declaration) = Declaration::of(context, ty) {
                declared_types.push(ty);
                wanted.push(Some(declaration.name));
            }
        }

        let mut globals = Namer::new(STYLE);
        let mut names = name_all(context, &mut globals, &wanted);
        let type_names = names.split_off(in_order.len());
        let mut symbols = FxHashMap::default();
        for (symbol, new) in in_order.iter().zip(names) {
            if let Some(old) = symbol.symbol_name()
                && old != new
            {
                symbols.insert(old, new);
            }
        }
        let type_names = declared_types.into_iter().zip(type_names).collect();
        let types = TypeRenamer::new(context, type_names, &symbols).rename(&used_types);
        Self {
            globals,
            symbols,
            types,
        }
    }

    fn rename_symbol(&self, symbols: &mut Symbols<'_>, symbol: OpId) {
        let view = symbols.op(symbol);
        let Some(old) = view.symbol_name() else {
            return;
        };
        let Some(&new) = self.symbols.get(&old) else {
            return;
        };
        if is_public(view) && ORIGINAL_NAME.get(view).is_none() {
            symbols.set(symbol, ORIGINAL_NAME, Some(old));
        }
        symbols.set(symbol, SYMBOL_NAME, new);
    }

    /// Points the properties of `op` at the renamed symbols and types.
    fn update_references(&self, body: &mut Rewriter<'_>, op: OpId) {
        let view = body.op(op);
        let reference = if view.is(TableValue::DEF) {
            Some(TableValue::SOURCE_KEY)
        } else {
            References::key_of(view)
        };
        if let Some(key) = reference {
            if let Some(old) = key.read(view)
                && let Some(&new) = self.symbols.get(&old)
            {
                key.set(body, op, new);
            }
        } else if let Some(table) = Table::of(view) {
            if let Some(&ty) = self.types.get(&table.value_type()) {
                Table::VALUE_TYPE_KEY.set(body, op, ty);
            }
        } else if let Some(mut extents) = Func::of(view).and_then(Func::workgroup_size) {
            for extent in &mut extents {
                if let WorkgroupExtent::Override(name) = extent
                    && let Some(&new) = self.symbols.get(name)
                {
                    *name = new;
                }
            }
            Func::WORKGROUP_SIZE_KEY.set(body, op, Some(extents));
        }
    }

    fn name_locals(&self, body: &mut Rewriter<'_>, locals: &[ValueId]) {
        let mut wanted = Vec::with_capacity(locals.len());
        for &local in locals {
            wanted.push(body.value(local).name());
        }
        let names = name_all(body.context(), &mut Namer::inside(&self.globals), &wanted);
        for (&local, name) in locals.iter().zip(names) {
            body.body_mut().set_value_name(local, Some(name));
        }
    }
}
