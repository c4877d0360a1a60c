//! The functions of the result. One of the source is lifted once for each kind of resource that it is given.

use crate::lift::entry_points::Entry;
use crate::lift::globals::Globals;
use crate::lift::handles::{Usage, is_handle};
use crate::lift::names::name_of;
use crate::lift::plan::Plan;
use crate::lift::survey::Origin;
use koine_core::transforms::support::Symbols;
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Diagnostic, Op, OpId, Text, Type};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::StorageClass;
use koine_spirv::types::Pointer;
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// How many ops the further copies of functions may have in all.
const COPY_LIMIT: usize = 1 << 21;

/// One function of the result.
pub(crate) struct Instance<'a> {
    function: NodeIndex,
    pub(super) source: Op<'a>,
    pub(super) name: Text,
    pub(super) entry: Option<&'a Entry<'a>>,
    /// For each parameter, what is done with the resource that it stands for.
    usages: Vec<Usage>,
    /// By the call in the source.
    pub(super) callees: FxHashMap<OpId, Callee>,
}

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) name: Text,
    /// Whether it may end the invocation.
    pub(super) kills: bool,
}

impl Instance<'_> {
    pub(super) fn usage_of_parameter(&self, index: usize) -> Usage {
        self.usages.get(index).copied().unwrap_or_default()
    }

    /// The type of its result in the source, unless that is `void`.
    pub(super) fn result_type(&self) -> Option<Type> {
        let (_, results) = signature(self.source)?;
        match results.first() {
            None | Some(&Type::NONE) => None,
            Some(&ty) => Some(ty),
        }
    }
}

/// Every instance that the roots of `plan` lead to, in the order of the source.
pub(super) fn all<'a>(
    plan: &Plan<'a>,
    globals: &Globals<'_>,
    names: &mut Symbols<'_>,
) -> Result<Vec<Instance<'a>>, Diagnostic> {
    let mut found = Instances {
        plan,
        all: Vec::new(),
        shared: FxHashMap::default(),
    };
    for root in &plan.roots {
        let usages = plan.functions[root.function].summary().parameters.clone();
        match root.entry {
            Some(entry) => found.add(root.function, entry.name, Some(entry), usages),
            None => {
                found.find_or_add(names, root.function, usages);
            }
        }
    }
    let mut is_lifted = vec![false; plan.functions.node_count()];
    let mut copied_ops = 0;
    let mut next = 0;
    while let Some(instance) = found.all.get(next) {
        if is_lifted[instance.function.index()] {
            copied_ops += instance.source.region(0).body().op_capacity();
            if copied_ops > COPY_LIMIT {
                return Err(instance.source.error(format_args!(
                    "is used in too many ways: its copies would have over {COPY_LIMIT} ops"
                )));
            }
        }
        is_lifted[instance.function.index()] = true;
        found.add_callees(names, globals, next);
        next += 1;
    }
    found.all.sort_by_key(|instance| instance.function);
    Ok(found.all)
}

struct Instances<'a, 'p> {
    plan: &'p Plan<'a>,
    all: Vec<Instance<'a>>,
    /// The names of those that are no entry points, by the function and what is done with its parameters.
    shared: FxHashMap<(NodeIndex, Vec<Usage>), Text>,
}

impl<'a> Instances<'a, '_> {
    fn add(
        &mut self,
        function: NodeIndex,
        name: Text,
        entry: Option<&'a Entry<'a>>,
        usages: Vec<Usage>,
    ) {
        let source = self.plan.functions[function].op;
        self.all.push(Instance {
            function,
            source,
            name,
            entry,
            usages,
            callees: FxHashMap::default(),
        });
    }

    fn find_or_add(
        &mut self,
        names: &mut Symbols<'_>,
        function: NodeIndex,
        usages: Vec<Usage>,
    ) -> Text {
        let key = (function, usages.clone());
        if let Some(&name) = self.shared.get(&key) {
            return name;
        }
        let name = names.fresh_name(unmangled(self.plan.functions[function].op));
        self.shared.insert(key, name);
        self.add(function, name, None, usages);
        name
    }

    /// Finds an instance for each call in the one at `caller`.
    fn add_callees(&mut self, names: &mut Symbols<'_>, globals: &Globals<'_>, caller: usize) {
        let plan = self.plan;
        for call in &plan.functions[self.all[caller].function].survey.calls {
            let function = plan.by_name[&call.callee];
            let callee = &plan.functions[function];
            let (parameters, _) = signature(callee.op).unwrap_or_default();
            let mut usages = Vec::new();
            for (&argument, &ty) in call.arguments.iter().zip(parameters) {
                usages.push(match argument {
                    _ if !depends_on_variable(callee.op.context(), ty) => Usage::default(),
                    Some(Origin::Global(name)) => globals.usage(name),
                    Some(Origin::Parameter(index)) => self.all[caller].usage_of_parameter(index),
                    None => Usage::default(),
                });
            }
            let name = self.find_or_add(names, function, usages);
            self.all[caller].callees.insert(
                call.op,
                Callee {
                    name,
                    kills: callee.summary().kills,
                },
            );
        }
    }
}

/// Whether the type or the accesses of a parameter of type `ty` depend, in core, on the variable that it is given.
fn depends_on_variable(context: &Context, ty: Type) -> bool {
    match Pointer::of(context, ty) {
        Some(pointer) => matches!(
            pointer.storage_class,
            StorageClass::UniformConstant | StorageClass::StorageBuffer | StorageClass::Workgroup
        ),
        None => is_handle(context, ty),
    }
}

/// glslang adds the types of the parameters to a name, as in `shade(vf3;`, and `@` to the entry point of HLSL.
fn unmangled(function: Op<'_>) -> &str {
    let name = Decorations::of(function)
        .name()
        .unwrap_or(name_of(function));
    match name.trim_start_matches('@').split('(').next() {
        None | Some("") => name,
        Some(plain) => plain,
    }
}
