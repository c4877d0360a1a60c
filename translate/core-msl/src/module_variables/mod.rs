//! Metal has no variables at module scope. Each entry point declares or takes those that it reaches.
//!
//! The ones that other functions use are gathered in a struct of pointers, which is passed along the calls.

mod handles;
mod provide;

use crate::step::{add_parameter, extend_signature, step};
use koine_core::ops::{AddressOf, Call, CoreModule, Func, Global};
use koine_core::transforms::support::{Symbols, retype, retype_values};
use koine_core::types::NewStruct;
use koine_core::{Build, References};
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Attr, Diagnostic, Module, OpId, Text, Type, ValueId};
use koine_msl::ops::Aggregate;
use provide::Variable;
use rustc_hash::{FxHashMap, FxHashSet};

step!(
    "msl-module-variables",
    "Moves globals into the entry points, and passes them on in a struct of pointers.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES | TARGET_INTERFACE | LOCAL_GLOBALS),
    adds(POINTERS_IN_STRUCTS | LOCAL_GLOBALS | TARGET_INTERFACE),
    |module, _| run(module)
);

struct Plan {
    variables: FxHashMap<Text, Variable>,
    /// The struct, and the place in it of each variable that is a member.
    whole: Type,
    members: FxHashMap<Text, u32>,
    /// The functions that take the struct.
    takers: FxHashSet<Text>,
}

enum Kind {
    /// An entry point, with the globals that it reaches.
    Entry(Vec<Text>),
    Taker,
    Other,
}

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let globals: Vec<_> = found.globals().map(|global| global.id()).collect();
    let (plan, functions) = survey(found)?;
    let kinds: FxHashMap<_, _> = functions
        .iter()
        .map(|(function, kind)| (*function, kind))
        .collect();
    for_each_function(module, |function| {
        if let Some(kind @ (Kind::Taker | Kind::Other)) =
            function.owner().map(|owner| kinds[&owner.id()])
        {
            plan.rewrite(function, kind);
        }
        Ok(())
    })?;
    let mut symbols = Symbols::of(module)?;
    for (function, kind) in functions {
        let added = match kind {
            Kind::Entry(_) => plan.rewrite(&mut symbols.edit(function), &kind),
            Kind::Taker => vec![(plan.whole, Attr::EMPTY_DICTIONARY)],
            Kind::Other => continue,
        };
        extend_signature(&mut symbols, function, added);
    }
    for global in globals {
        symbols.body.erase(global);
    }
    retype(module, handles::as_value)
}

fn survey(module: CoreModule<'_>) -> Result<(Plan, Vec<(OpId, Kind)>), Diagnostic> {
    let context = module.context();
    let references = References::of(module)?;
    let mut takers = FxHashSet::default();
    let mut shared = FxHashSet::default();
    for name in references
        .in_order()
        .filter_map(Func::of)
        .filter(|function| function.stage().is_none())
        .map(Func::sym_name)
    {
        for (used, used_name) in references
            .used_by(name)
            .filter_map(|used| Some((used, used.symbol_name()?)))
        {
            if used.is(Global::DEF) {
                shared.insert(used_name);
            }
            if used.is(Global::DEF) || takers.contains(&used_name) {
                takers.insert(name);
            }
        }
    }
    let mut whole = NewStruct::new(context, Text::new(context, "Globals"));
    let mut members = FxHashMap::default();
    let mut variables = FxHashMap::default();
    for global in module.globals() {
        let variable = Variable::new(global)?;
        if shared.contains(&variable.name) {
            members.insert(variable.name, members.len() as u32);
            whole.member(variable.name, variable.ty, None);
        }
        variables.insert(variable.name, variable);
    }
    let kind = |function: Func<'_>| match function.stage() {
        Some(_) => Kind::Entry(
            references
                .reachable_from(function.sym_name())
                .into_iter()
                .filter_map(Global::of)
                .map(Global::sym_name)
                .collect(),
        ),
        None if takers.contains(&function.sym_name()) => Kind::Taker,
        None => Kind::Other,
    };
    let functions = module
        .functions()
        .map(|function| (function.id(), kind(function)))
        .collect();
    Ok((
        Plan {
            variables,
            whole: whole.ty(),
            members,
            takers,
        },
        functions,
    ))
}

impl Plan {
    /// Gives the parameters that it added to an entry point.
    fn rewrite(&self, function: &mut Rewriter<'_>, kind: &Kind) -> Vec<(Type, Attr)> {
        let ops = function.ops();
        let handle_users = handles::users(function);
        let mut added = Vec::new();
        let mut own = FxHashMap::default();
        let mut whole = None;
        // A handle must have its new type before it is taken apart, wherever it comes from.
        retype_values(function, handles::as_value);
        match kind {
            Kind::Entry(reached) => {
                own.extend(
                    reached
                        .iter()
                        .map(|name| (*name, self.variables[name].provide(function, &mut added))),
                );
                whole = self.gather(function, reached, &own);
            }
            Kind::Taker => whole = Some(add_parameter(function, "globals", self.whole)),
            Kind::Other => {}
        }
        for op in ops {
            let view = function.op(op);
            if let Some(name) = AddressOf::of(view).map(AddressOf::global) {
                let member = || {
                    function.before(op).element(
                        whole.expect("the function takes the struct"),
                        self.members[&name],
                    )
                };
                let new = own.get(&name).copied().unwrap_or_else(member);
                let old = function.body().result(op, 0);
                function.body_mut().replace_uses(old, new);
                function.erase(op);
            } else if Call::of(view).is_some_and(|call| self.takers.contains(&call.callee())) {
                let arguments: Vec<_> = view.operands().ids().chain(whole).collect();
                function.set_operands(op, &arguments);
            }
        }
        for op in handle_users {
            handles::rewrite(function, op);
        }
        added
    }

    /// The struct, with the members that an entry point reaches.
    fn gather(
        &self,
        entry: &mut Rewriter<'_>,
        reached: &[Text],
        own: &FxHashMap<Text, ValueId>,
    ) -> Option<ValueId> {
        let (places, values): (Vec<_>, Vec<_>) = reached
            .iter()
            .filter_map(|name| Some((*self.members.get(name)?, own[name])))
            .unzip();
        let whole = (!places.is_empty())
            .then(|| Aggregate::build(entry, &values, self.whole, Some(places)))?;
        entry.set_name(whole, "globals");
        Some(whole)
    }
}
