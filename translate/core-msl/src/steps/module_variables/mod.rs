//! Metal has no variables at module scope. Each entry point declares or takes those that it reaches.
//!
//! The ones that other functions use are gathered in a struct of pointers, which is passed along the calls.

mod handles;
mod provide;

use koine_core::attributes::Capabilities;
use koine_core::ops::{AddressOf, Call, CoreModule, Func, Global};
use koine_core::transforms::support::{
    Symbols, add_parameter, allow, check_input, retype, retype_values, sole_module,
};
use koine_core::types::NewStruct;
use koine_core::{Build, FunctionParameter, References};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Diagnostic, Module, OpId, Text, Type, ValueId};
use koine_msl::ops::Aggregate;
use provide::Variable;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) static PASS: Pass = Pass::new(
    "msl-module-variables",
    "Moves globals into the entry points, and passes them on in a struct of pointers.",
    run,
)
.hidden();

struct Plan {
    variables: FxHashMap<Text, Variable>,
    /// The struct, and the place in it of each variable that is a member.
    whole: Type,
    members: FxHashMap<Text, u32>,
    /// The functions that take the struct.
    takers: FxHashSet<Text>,
    kinds: FxHashMap<OpId, Kind>,
    /// Whether any type gives way to a [value](handles::as_value).
    has_handles: bool,
}

/// How a function gets at the globals.
enum Kind {
    /// An entry point, with the globals that it reaches.
    Entry(Vec<Text>),
    /// It takes the struct.
    Taker,
    /// It reaches none.
    Other,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    let plan = survey(check_input(module, Capabilities::POINTERS_IN_STRUCTS)?)?;
    allow(
        module,
        Capabilities::POINTERS_IN_STRUCTS
            | Capabilities::LOCAL_GLOBALS
            | Capabilities::TARGET_INTERFACE,
    )?;
    // An entry point waits, because its new signature is known only once its body has changed.
    for_each_function(module, |function| {
        if let Some(owner) = function.owner()
            && let kind @ (Kind::Taker | Kind::Other) = &plan.kinds[&owner.id()]
        {
            plan.rewrite(function, kind);
        }
        Ok(())
    })?;
    let mut symbols = Symbols::of(module)?;
    for function in symbols.function_ids() {
        let kind = &plan.kinds[&function];
        let added = match kind {
            Kind::Entry(_) => plan.rewrite(&mut symbols.edit(function), kind),
            Kind::Taker => vec![FunctionParameter::new(plan.whole)],
            Kind::Other => continue,
        };
        symbols.extend_signature(function, &added);
    }
    for symbol in symbols.ids() {
        if symbols.op(symbol).is(Global::DEF) {
            symbols.body.erase(symbol);
        }
    }
    if plan.has_handles {
        retype(module, handles::as_value)?;
    }
    Ok(())
}

fn survey(module: CoreModule<'_>) -> Result<Plan, Diagnostic> {
    let context = module.context();
    let references = References::of(module)?;
    let mut takers = FxHashSet::default();
    let mut shared = FxHashSet::default();
    for function in references.in_order().filter_map(Func::of) {
        if function.is_entry_point() {
            continue;
        }
        for used in references.used_by(function.sym_name()) {
            let Some(name) = used.symbol_name() else {
                continue;
            };
            if used.is(Global::DEF) {
                shared.insert(name);
            }
            if used.is(Global::DEF) || takers.contains(&name) {
                takers.insert(function.sym_name());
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
    let mut kinds = FxHashMap::default();
    for function in module.functions() {
        let kind = if function.is_entry_point() {
            let reached = references.globals_of(function);
            Kind::Entry(reached.into_iter().map(Global::sym_name).collect())
        } else if takers.contains(&function.sym_name()) {
            Kind::Taker
        } else {
            Kind::Other
        };
        kinds.insert(function.id(), kind);
    }
    let has_handles = module
        .value_types()
        .iter()
        .any(|&(ty, _)| handles::as_value(context, ty).is_some());
    Ok(Plan {
        has_handles,
        variables,
        whole: whole.ty(),
        members,
        takers,
        kinds,
    })
}

impl Plan {
    /// Gives the parameters that it added to an entry point.
    fn rewrite(&self, function: &mut Rewriter<'_>, kind: &Kind) -> Vec<FunctionParameter> {
        let ops = function.ops();
        let mut handle_users = Vec::new();
        if self.has_handles {
            handle_users = handles::users(function);
            // A handle must have its new type before it is taken apart, wherever it comes from.
            retype_values(function, handles::as_value);
        }
        let mut added = Vec::new();
        let mut own = FxHashMap::default();
        let mut whole = None;
        match kind {
            Kind::Entry(reached) => {
                for name in reached {
                    own.insert(*name, self.variables[name].provide(function, &mut added));
                }
                whole = self.gather(function, reached, &own);
            }
            Kind::Taker => whole = Some(add_parameter(function, "globals", self.whole)),
            Kind::Other => {}
        }
        for op in ops {
            let view = function.op(op);
            if let Some(name) = AddressOf::of(view).map(AddressOf::global) {
                let new = match own.get(&name) {
                    Some(&own) => own,
                    None => {
                        let whole = whole.expect("the function takes the struct");
                        function.before(op).element(whole, self.members[&name])
                    }
                };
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
        let mut members = Vec::new();
        let mut values = Vec::new();
        for name in reached {
            if let Some(&member) = self.members.get(name) {
                members.push(member);
                values.push(own[name]);
            }
        }
        if members.is_empty() {
            return None;
        }
        let whole = Aggregate::build(entry, &values, self.whole, Some(members));
        entry.set_name(whole, "globals");
        Some(whole)
    }
}
