//! Which functions the entry points reach, and what each does together with all that it calls.
//!
//! SPIR-V gives one type to images that core tells apart. What a function does with a parameter therefore counts
//! for each resource that it is given.

use crate::lift::entry_points::Entry;
use crate::lift::handles::Usage;
use crate::lift::refusal::{invalid, lacks};
use crate::lift::survey::{Origin, Survey};
use koine_ir::threads::map_with;
use koine_ir::{Diagnostic, Op, Text};
use koine_spirv::instruction::Instructions;
use koine_spirv::ops::Func;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;

/// What the functions that are reached do with a global.
#[derive(Clone, Copy, Default)]
pub(super) struct GlobalUse {
    pub(super) usage: Usage,
    pub(super) is_used_whole: bool,
}

/// What a function does, together with all that it calls.
pub(super) struct Summary {
    pub(super) parameters: Vec<Usage>,
    pub(super) kills: bool,
    uses_subgroups: bool,
}

/// A function of the source.
pub(super) struct Function<'a> {
    pub(super) op: Op<'a>,
    pub(super) survey: Survey,
    /// Only a function that is reached has one.
    summary: Option<Summary>,
}

impl Function<'_> {
    pub(super) fn summary(&self) -> &Summary {
        self.summary
            .as_ref()
            .expect("every function that is reached has been summarized")
    }
}

/// A function from which others are reached.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    pub(super) function: NodeIndex,
    pub(super) entry: Option<&'a Entry<'a>>,
}

pub(super) struct Plan<'a> {
    /// The call graph. Its nodes are in the order of the source.
    pub(super) functions: DiGraph<Function<'a>, ()>,
    pub(super) by_name: FxHashMap<Text, NodeIndex>,
    pub(super) roots: Vec<Root<'a>>,
    pub(super) globals: FxHashMap<Text, GlobalUse>,
    /// Whether any function has `OpIsHelperInvocationEXT`.
    pub(super) asks_for_helper: bool,
    /// The same for `OpDemoteToHelperInvocation`.
    pub(super) demotes: bool,
}

impl<'a> Plan<'a> {
    /// Follows the calls from each entry point, or from every function if there is none.
    pub(super) fn new(module: Op<'a>, entries: &'a [Entry<'a>]) -> Result<Self, Diagnostic> {
        let mut plan = Self {
            functions: DiGraph::new(),
            by_name: FxHashMap::default(),
            roots: Vec::new(),
            globals: FxHashMap::default(),
            asks_for_helper: false,
            demotes: false,
        };
        plan.survey_functions(module);
        plan.choose_roots(entries);

        let mut callees_first = DfsPostOrder::empty(&plan.functions);
        for root in plan.roots.clone() {
            callees_first.move_to(root.function);
            while let Some(function) = callees_first.next(&plan.functions) {
                plan.functions[function].summary = Some(plan.summarize(function)?);
            }
            let Some(entry) = root.entry else {
                continue;
            };
            if let Some(mode) = entry.full_quads
                && plan.functions[root.function].summary().uses_subgroups
            {
                return Err(mode.error(lacks("full quads for subgroup operations")));
            }
            for &name in &entry.outputs {
                plan.globals.entry(name).or_default();
            }
        }
        Ok(plan)
    }

    /// Builds the call graph.
    fn survey_functions(&mut self, module: Op<'a>) {
        let sources: Vec<_> = module.children().filter_map(Func::of).collect();
        let start = || Instructions::new(module.context());
        let surveys = map_with(&sources, start, |decoder, &source| {
            Survey::of(decoder, *source)
        });
        for (source, survey) in sources.into_iter().zip(surveys) {
            let node = self.functions.add_node(Function {
                op: *source,
                survey,
                summary: None,
            });
            self.by_name.insert(source.sym_name(), node);
        }
        for caller in self.functions.node_indices() {
            let calls = &self.functions[caller].survey.calls;
            let callees: Vec<_> = calls
                .iter()
                .filter_map(|call| self.by_name.get(&call.callee))
                .collect();
            for &callee in callees {
                self.functions.add_edge(caller, callee, ());
            }
        }
    }

    fn choose_roots(&mut self, entries: &'a [Entry<'a>]) {
        if entries.is_empty() {
            for function in self.functions.node_indices() {
                self.roots.push(Root {
                    function,
                    entry: None,
                });
            }
        }
        for entry in entries {
            if let Some(&function) = self.by_name.get(&entry.function) {
                self.roots.push(Root {
                    function,
                    entry: Some(entry),
                });
            }
        }
    }

    /// Also notes what the function does with globals. Its callees have been summarized, unless they lead back to it.
    fn summarize(&mut self, function: NodeIndex) -> Result<Summary, Diagnostic> {
        let Function { op, survey, .. } = &self.functions[function];
        let Some(entry) = op.region(0).entry() else {
            return Err(op.error(lacks("linking to another module")));
        };
        let mut summary = Summary {
            parameters: vec![Usage::default(); entry.arguments().len()],
            kills: survey.kills,
            uses_subgroups: survey.uses_subgroups,
        };
        let mut usages = survey.usages.clone();
        for call in &survey.calls {
            let Some(&callee) = self.by_name.get(&call.callee) else {
                return Err(entry
                    .body()
                    .op(op.context(), call.op)
                    .error(invalid("it calls no function")));
            };
            let callee = &self.functions[callee];
            let Some(callee) = &callee.summary else {
                return Err(callee.op.error(invalid("it calls itself")));
            };
            summary.kills |= callee.kills;
            summary.uses_subgroups |= callee.uses_subgroups;
            for (&argument, &usage) in call.arguments.iter().zip(&callee.parameters) {
                if let Some(origin) = argument {
                    usages.push((origin, usage));
                }
            }
        }
        for (origin, usage) in usages {
            match origin {
                Origin::Global(name) => self.globals.entry(name).or_default().usage.add(usage),
                Origin::Parameter(index) => summary.parameters[index].add(usage),
            }
        }
        for mention in &survey.globals {
            self.globals.entry(mention.name).or_default().is_used_whole |= mention.is_used_whole;
        }
        self.asks_for_helper |= survey.asks_for_helper;
        self.demotes |= survey.demotes;
        Ok(summary)
    }
}
