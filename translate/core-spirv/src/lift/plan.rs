//! Which functions are lifted, and how often.
//!
//! SPIR-V gives one type to images that core tells apart. What a function does with a parameter therefore counts
//! for each resource that it is given, and the function is lifted once for each kind of resource.

use crate::lift::Lifted;
use crate::lift::entry_points::Entry;
use crate::lift::handles::{Usage, is_handle};
use crate::lift::notes::{Notes, name_of};
use crate::lift::refusal::{invalid, lacks};
use crate::lift::survey::{Origin, Survey};
use koine_core::transforms::support::Symbols;
use koine_ir::limits::with_stack;
use koine_ir::syntax::function::signature;
use koine_ir::threads::map_with;
use koine_ir::{Op, OpId, Text};
use koine_spirv::grammar::StorageClass;
use koine_spirv::instruction::Instructions;
use koine_spirv::ops::Func;
use koine_spirv::types::Pointer;
use rustc_hash::FxHashMap;

/// How many ops the further copies of functions may have in all.
const COPY_LIMIT: usize = 1 << 21;

/// One function of the result.
pub(super) struct Instance<'a> {
    pub(super) source: Op<'a>,
    pub(super) name: Text,
    pub(super) entry: Option<&'a Entry<'a>>,
    /// For each parameter, what is done with the resource that it stands for.
    pub(super) usages: Vec<Usage>,
    pub(super) callees: FxHashMap<OpId, Callee>,
}

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) name: Text,
    /// Whether it may end the invocation.
    pub(super) kills: bool,
}

/// What the functions that are reached do with a global.
#[derive(Clone, Copy, Default)]
pub(super) struct GlobalUse {
    pub(super) usage: Usage,
    pub(super) is_used_whole: bool,
}

/// What a function does, together with all that it calls.
#[derive(Clone, Default)]
struct Summary {
    parameters: Vec<Usage>,
    kills: bool,
    uses_subgroups: bool,
}

#[derive(Clone)]
enum Progress {
    Unseen,
    Open,
    Done(Summary),
}

pub(super) struct Plan<'a> {
    functions: Vec<Op<'a>>,
    positions: FxHashMap<Text, usize>,
    surveys: Vec<Survey>,
    progress: Vec<Progress>,
    /// The functions from which all others are reached, each with its entry point.
    roots: Vec<(usize, Option<&'a Entry<'a>>)>,
    pub(super) globals: FxHashMap<Text, GlobalUse>,
    /// Whether any function has `OpIsHelperInvocationEXT`.
    pub(super) asks_for_helper: bool,
    /// The same for `OpDemoteToHelperInvocation`.
    pub(super) demotes: bool,
}

impl<'a> Plan<'a> {
    /// Follows the calls from each entry point, or from every function if there is none.
    pub(super) fn new(module: Op<'a>, entries: &'a [Entry<'a>]) -> Lifted<Self> {
        let functions: Vec<_> = module.children().filter(|op| op.is(Func::DEF)).collect();
        let positions: FxHashMap<_, _> = functions
            .iter()
            .filter_map(|op| op.symbol_name())
            .zip(0..)
            .collect();
        let surveys = map_with(
            &functions,
            || Instructions::new(module.context()),
            |known, &op| Survey::of(known, op),
        );
        let roots = match entries {
            [] => (0..functions.len())
                .map(|position| (position, None))
                .collect(),
            _ => entries
                .iter()
                .filter_map(|entry| Some((*positions.get(&entry.function)?, Some(entry))))
                .collect(),
        };
        let progress = vec![Progress::Unseen; functions.len()];
        let mut plan = Self {
            functions,
            positions,
            surveys,
            progress,
            roots,
            globals: FxHashMap::default(),
            asks_for_helper: false,
            demotes: false,
        };
        for (position, entry) in plan.roots.clone() {
            let summary = plan.summarize(position)?;
            if let Some(mode) = entry.and_then(|entry| entry.full_quads) {
                mode.require(
                    !summary.uses_subgroups,
                    lacks("full quads for subgroup operations"),
                )?;
            }
            for &name in entry.iter().flat_map(|entry| &entry.outputs) {
                plan.globals.entry(name).or_default();
            }
        }
        Ok(plan)
    }

    fn call_op(&self, caller: usize, call: OpId) -> Op<'a> {
        let function = self.functions[caller];
        function.region(0).body().op(function.context(), call)
    }

    fn summarize(&mut self, position: usize) -> Lifted<Summary> {
        let function = self.functions[position];
        match &self.progress[position] {
            Progress::Done(summary) => return Ok(summary.clone()),
            Progress::Open => return Err(function.error(invalid("it calls itself"))),
            Progress::Unseen => self.progress[position] = Progress::Open,
        }
        let entry = function
            .region(0)
            .entry()
            .ok_or_else(|| function.error(lacks("linking to another module")))?;
        let survey = std::mem::take(&mut self.surveys[position]);
        let mut summary = Summary {
            parameters: vec![Usage::default(); entry.arguments().len()],
            kills: survey.kills,
            uses_subgroups: survey.uses_subgroups,
        };
        let mut usages = survey.usages.clone();
        for call in &survey.calls {
            let unknown = || {
                self.call_op(position, call.op)
                    .error(invalid("it calls no function"))
            };
            let callee = *self.positions.get(&call.callee).ok_or_else(unknown)?;
            let callee = with_stack(|| self.summarize(callee))?;
            summary.kills |= callee.kills;
            summary.uses_subgroups |= callee.uses_subgroups;
            usages.extend(
                call.arguments
                    .iter()
                    .zip(callee.parameters)
                    .filter_map(|(from, how)| from.zip(Some(how))),
            );
        }
        for (origin, usage) in usages {
            match origin {
                Origin::Global(name) => self.globals.entry(name).or_default().usage.add(usage),
                Origin::Parameter(index) => summary.parameters[index].add(usage),
            }
        }
        self.asks_for_helper |= survey.asks_for_helper;
        self.demotes |= survey.demotes;
        for &(name, is_whole) in &survey.globals {
            self.globals.entry(name).or_default().is_used_whole |= is_whole;
        }
        self.surveys[position] = survey;
        self.progress[position] = Progress::Done(summary.clone());
        Ok(summary)
    }

    fn summary(&self, position: usize) -> &Summary {
        match &self.progress[position] {
            Progress::Done(summary) => summary,
            _ => unreachable!("every function that is reached has been summarized"),
        }
    }

    /// The functions of the result, in the order of the source. `usage_of` tells how a global is declared.
    pub(super) fn instances(
        &self,
        symbols: &mut Symbols<'_>,
        usage_of: impl Fn(Text) -> Usage,
    ) -> Lifted<Vec<Instance<'a>>> {
        let mut all = Vec::new();
        let mut known = FxHashMap::default();
        let mut add = |all: &mut Vec<_>,
                       position: usize,
                       entry: Option<&'a Entry<'a>>,
                       usages: Vec<Usage>| {
            let source = self.functions[position];
            let mut add_new = |name| {
                let instance = Instance {
                    source,
                    name,
                    entry,
                    usages: usages.clone(),
                    callees: FxHashMap::default(),
                };
                all.push((position, instance));
                name
            };
            match entry {
                Some(entry) => add_new(entry.name),
                None => *known
                    .entry((position, usages.clone()))
                    .or_insert_with(|| add_new(symbols.fresh_name(unmangled(source)))),
            }
        };
        for &(position, entry) in &self.roots {
            add(
                &mut all,
                position,
                entry,
                self.summary(position).parameters.clone(),
            );
        }
        let mut next = 0;
        let mut is_lifted = vec![false; self.functions.len()];
        let mut copied = 0;
        while let Some(&(position, Instance { source, .. })) = all.get(next) {
            if std::mem::replace(&mut is_lifted[position], true) {
                copied += source.region(0).body().op_capacity();
                let rule = format_args!(
                    "is used in too many ways: its copies would have over {COPY_LIMIT} ops"
                );
                source.require(copied <= COPY_LIMIT, rule)?;
            }
            for call in &self.surveys[position].calls {
                let callee = self.positions[&call.callee];
                let given = |(origin, is_resource): (&Option<Origin>, bool)| match origin
                    .filter(|_| is_resource)
                {
                    Some(Origin::Global(name)) => usage_of(name),
                    Some(Origin::Parameter(index)) => {
                        all[next].1.usages.get(index).copied().unwrap_or_default()
                    }
                    None => Usage::default(),
                };
                let usages = call
                    .arguments
                    .iter()
                    .zip(resources(self.functions[callee]))
                    .map(given)
                    .collect();
                let name = add(&mut all, callee, None, usages);
                all[next].1.callees.insert(
                    call.op,
                    Callee {
                        name,
                        kills: self.summary(callee).kills,
                    },
                );
            }
            next += 1;
        }
        all.sort_by_key(|&(position, _)| position);
        Ok(all.into_iter().map(|(_, instance)| instance).collect())
    }
}

/// For each parameter, whether its type or its accesses in core depend on the variable that it is given.
fn resources(function: Op<'_>) -> impl Iterator<Item = bool> {
    let context = function.context();
    signature(function)
        .unwrap_or_default()
        .0
        .iter()
        .map(move |&ty| match Pointer::of(context, ty) {
            Some(pointer) => matches!(
                pointer.storage_class,
                StorageClass::UniformConstant
                    | StorageClass::StorageBuffer
                    | StorageClass::Workgroup
            ),
            None => is_handle(context, ty),
        })
}

/// glslang adds the types of the parameters to a name, as in `shade(vf3;`, and `@` to the entry point of HLSL.
fn unmangled(function: Op<'_>) -> &str {
    let name = Notes::of(function).name().unwrap_or(name_of(function));
    name.trim_start_matches('@')
        .split('(')
        .next()
        .filter(|plain| !plain.is_empty())
        .unwrap_or(name)
}
